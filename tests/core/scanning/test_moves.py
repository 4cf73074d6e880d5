import shutil
from datetime import datetime

import pytest
from PIL import ExifTags, Image

from core.errors import KeepsakeError
from core.photos.own_files import EXPORT_MARKER
from core.progress import Progress
from tests.pictures import blotches, real, save

NOON = datetime(2024, 6, 1, 12)


@pytest.fixture
def trip(library, tmp_path):
    """A scanned collection in which a.jpg is kept."""
    folder = tmp_path / "drive" / "trip"
    save(blotches(1), folder / "a.jpg", NOON)
    save(blotches(2), folder / "inner" / "b.jpg")
    [collection] = library.add([folder])
    library.scan(collection)
    library.curator.decide([library.photo_at(folder / "a.jpg")], True)
    return collection, folder


def is_kept(library, path):
    return library.photo_at(path) in library.store.revisions.marks(library.profile).decisions


def test_a_decision_follows_a_moved_and_renamed_file(library, trip, tmp_path):
    _, folder = trip
    moved = folder.rename(tmp_path / "a much longer new name")
    (moved / "a.jpg").rename(moved / "renamed.jpg")
    library.scan(*library.add([moved]))
    assert is_kept(library, moved / "renamed.jpg")
    assert all(path.startswith(str(moved)) for path in library.store.photos.table().paths)


def test_a_decision_survives_retagging_even_with_a_move(library, trip):
    collection, folder = trip
    (folder / "a.jpg").unlink()
    retagged = save(blotches(1), folder / "retagged.jpg", datetime(1999, 1, 1))
    library.scan(collection)
    assert is_kept(library, retagged)


def test_a_decision_survives_an_edit_but_not_a_reused_name(library, trip):
    collection, folder = trip
    save(blotches(1).rotate(90, expand=True), folder / "a.jpg", NOON)
    library.scan(collection)
    assert is_kept(library, folder / "a.jpg")
    save(blotches(9), folder / "a.jpg", datetime(2025, 1, 1))
    assert not is_kept(library, folder / "a.jpg")


def test_an_undated_photo_keeps_its_decision_when_turned_but_not_when_replaced(library, trip):
    _, folder = trip
    path = save(real("rocket"), folder / "undated.jpg")
    library.curator.decide([library.photo_at(path)], True)
    assert is_kept(library, save(real("rocket").rotate(90, expand=True), path))
    assert not is_kept(library, save(real("coffee"), path))


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_drive_is_offline_not_deleted(library, trip, tmp_path, mount_point_stays):
    collection, folder = trip
    folder.rename(tmp_path / "away")
    if mount_point_stays:
        folder.mkdir()
    report = library.scan(collection)
    assert (report.offline, report.photos) == (True, 2)
    assert is_kept(library, folder / "a.jpg")
    assert all(map(library.thumbnail, library.store.photos.ids()))
    (tmp_path / "away").rename(folder)
    back = library.scan(collection)
    assert (back.offline, back.analysed) == (False, 0)


def test_locate_repairs_a_move_without_reading_again(library, trip, tmp_path):
    collection, folder = trip
    moved = folder.rename(tmp_path / "moved")
    with pytest.raises(KeepsakeError, match="None of the photos"):
        library.locate(collection, tmp_path / "drive")
    located = library.locate(collection, moved)
    report = library.scan(located)
    assert (located.id, report.photos, report.analysed) == (collection.id, 2, 0)
    assert is_kept(library, moved / "a.jpg")


def test_overlapping_folders_and_links_share_their_files(library, trip, tmp_path):
    collection, folder = trip
    (tmp_path / "link").symlink_to(folder)
    (folder / "inner" / "loop").symlink_to(folder)
    assert library.add([tmp_path / "link"]) == [collection]
    assert library.scan(collection).photos == 2
    assert is_kept(library, tmp_path / "link" / "a.jpg")
    (folder / "inner" / "loop").unlink()
    [inner] = library.add([folder / "inner"])
    assert library.scan(inner).analysed == 0

    library.remove(collection)
    assert [file.path for file in library.store.photos.files()] == [str(folder / "inner/b.jpg")]
    assert library.scan(*library.add([folder])).photos == 2
    assert is_kept(library, folder / "a.jpg")


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_renamed_inner_collection_is_offline_and_not_seen_twice(library, trip, mount_point_stays):
    outer, folder = trip
    [inner] = library.add([folder / "inner"])
    (folder / "inner").rename(folder / "renamed")
    if mount_point_stays:
        (folder / "inner").mkdir()
    assert library.scan(outer).photos == 2
    report = library.scan(inner)
    assert (report.offline, report.photos) == (True, 1)
    (folder / "renamed").rename(folder / "inner")
    report = library.scan(outer)
    assert (report.photos, report.analysed) == (2, 0)


def test_an_export_inside_a_collection_stays_apart_from_it(library, trip):
    outer, folder = trip
    shutil.copytree(folder / "inner", folder / "export")
    (folder / "export" / EXPORT_MARKER).touch()
    [export] = library.add([folder / "export"])
    assert library.scan(export).photos == 1
    report = library.scan(outer)
    assert (report.photos, len(report.skipped)) == (2, 1)
    report = library.scan(export)
    assert (report.photos, report.analysed, report.skipped) == (1, 0, [])
    assert not library.scan(outer).changed
    shutil.rmtree(folder / "export")
    assert library.scan(outer).skipped == []


def test_photos_behind_a_link_to_an_unplugged_drive_stay(library, trip, tmp_path):
    collection, folder = trip
    save(blotches(3), tmp_path / "other drive" / "day" / "c.jpg")
    (folder / "more").symlink_to(tmp_path / "other drive")
    assert library.scan(collection).photos == 3
    (tmp_path / "other drive").rename(tmp_path / "away")
    assert library.scan(collection).photos == 3
    (folder / "more").unlink()
    assert library.scan(collection).photos == 2


def test_a_photo_turned_by_its_tag_keeps_its_decision_and_is_analysed_upright(library, trip):
    collection, folder = trip
    photo_id = library.photo_at(folder / "a.jpg")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    blotches(1).save(folder / "a.jpg", quality=90, exif=exif)
    turned = blotches(1).rotate(-90, expand=True)
    save(turned, folder / "turned.jpg")
    before = library.store.photos.table_of([photo_id]).embedding[0]
    library.scan(collection)
    assert library.photo_at(folder / "a.jpg") == photo_id
    assert is_kept(library, folder / "a.jpg")
    ids = [photo_id, library.photo_at(folder / "turned.jpg")]
    after, upright = library.store.photos.table_of(ids).embedding
    assert after @ upright > before @ upright


@pytest.mark.parametrize("fate", ["damaged", "deleted"])
def test_a_raw_stands_in_for_its_jpeg_with_its_decision(library, trip, fate):
    collection, folder = trip
    jpeg, raw = folder / "a.jpg", folder / "a.cr2"
    whole = jpeg.read_bytes()
    raw.write_bytes(
        b"an unknown camera" + save(blotches(1, (320, 240)), folder / "p.jpg").read_bytes()
    )
    (folder / "p.jpg").unlink()
    library.scan(collection)
    jpeg.write_bytes(whole[:300]) if fate == "damaged" else jpeg.unlink()
    report = library.scan(collection)
    assert [each.path for each in report.skipped] == [str(jpeg)] * (fate == "damaged")
    assert library.store.photos.count([str(raw)]) == 1
    assert is_kept(library, raw)
    (folder / "notes.txt").touch()
    assert library.scan(collection).analysed == 0

    library.curator.rate([library.photo_at(raw)], 3)
    jpeg.write_bytes(whole)
    library.scanner.close()  # so that the JPEG goes before the reader is ready for it
    library.scan(collection, Progress(lambda _: jpeg.unlink(missing_ok=True)))
    assert library.store.photos.count([str(raw)]) == 1
    jpeg.write_bytes(whole)
    assert library.scan(collection).photos == 2
    assert library.store.revisions.marks(library.profile).stars[library.photo_at(jpeg)] == 3
