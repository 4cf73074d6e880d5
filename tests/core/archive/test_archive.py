import os
import shutil

import bagit
import pytest

from core.errors import KeepsakeError
from tests.core.archive.shelf import (
    DARKTABLE,
    OLD_TIME_NS,
    PHOTOS,
    assert_valid,
    catalogue,
    contents,
    counts,
    flip,
    looks_complete,
)
from tests.pictures import blotches, save


def test_an_archive_is_a_valid_bag_of_identical_originals(shelf):
    before = contents(shelf.folder)
    report = shelf.export()
    assert (counts(report), report.location) == ((PHOTOS, 0, 0), shelf.out)
    assert_valid(shelf.out)
    archived = {
        "2023/Trip/IMG_1.JPG": "a/IMG_1.JPG",
        **{f"2023/Trip/img_1 (2).{end}": f"b/img_1.{end}" for end in ("jpg", "CR2", "mov", "AAE")},
        "2023/Trip/twice.jpg": "twice.jpg",
        "2023/Trip/placed.jpg": "placed.jpg",
        "2024/Trip/edited.jpg": "edited.jpg",
        "2024/Trip/edited.jpg.xmp": "edited.jpg.xmp",
        "Undated/Trip/undated.png": "undated.png",
    }
    held = contents(shelf.out / "data")
    for path, source in archived.items():
        assert held.pop(path) == before[source]
        assert (shelf.out / "data" / path).stat().st_mtime_ns == OLD_TIME_NS
    assert {os.path.basename(path) for path in held} == {
        *("IMG_1.JPG.xmp", "img_1 (2).jpg.xmp", "img_1 (2).xmp", "twice.jpg.xmp"),
        *("placed.jpg.xmp", "edited.jpg.keepsake.xmp", "undated.png.xmp"),
    }
    assert contents(shelf.folder) == before
    assert shelf.archiver.archived()[shelf.collection.id][0].location == shelf.out


def test_a_repeat_writes_nothing_even_where_times_are_not_kept(shelf):
    shelf.export()
    files = [path for path in shelf.out.rglob("*") if path.is_file() and path.name != "lock"]
    for path in files:
        os.utime(path, (1e9, 1e9))
    assert counts(shelf.export()) == (0, PHOTOS, 0)
    assert {path.stat().st_mtime for path in files} == {1e9}


def test_extending_adds_what_is_new_and_deletes_nothing(shelf):
    shelf.curator.decide([shelf.id("a/IMG_1.JPG")], False)
    assert counts(shelf.export()) == (PHOTOS - 1, 0, 0)
    before = contents(shelf.out / "data")
    shelf.curator.decide([shelf.id("a/IMG_1.JPG")], True)
    shelf.curator.decide([shelf.id("placed.jpg")], False)
    assert counts(shelf.export()) == (1, PHOTOS - 2, 0)
    after = contents(shelf.out / "data")
    assert [path for path in before if after[path] != before[path]] == ["2023/Trip/placed.jpg.xmp"]
    assert after["2023/Trip/IMG_1 (2).JPG"] == (shelf.folder / "a/IMG_1.JPG").read_bytes()
    assert catalogue(shelf.out)["placed.jpg"]["selection"] == "rejected by the user"
    assert not (shelf.out / "set-aside").exists()
    assert_valid(shelf.out)


def test_later_companions_and_versions_join_their_photo(shelf):
    shelf.export()
    (shelf.folder / "placed.dng").write_bytes(b"a negative")
    (shelf.folder / "edited.jpg.xmp").write_bytes(DARKTABLE.replace(b"00ff", b"ff00"))
    assert counts(shelf.export()) == (2, PHOTOS - 2, 0)
    held = contents(shelf.out / "data")
    assert held["2023/Trip/placed.dng"] == b"a negative"
    assert held["2024/Trip/edited.jpg.xmp"] == DARKTABLE
    assert b"ff00" in held["2024/Trip/edited.jpg.v2.xmp"]
    assert counts(shelf.export()) == (0, PHOTOS, 0)
    assert_valid(shelf.out)


def test_a_repeat_needs_no_originals_and_puts_back_what_has_gone(shelf):
    shelf.export()
    (shelf.out / "data/2023/Trip/img_1 (2).mov").unlink()
    assert counts(shelf.export()) == (1, PHOTOS - 1, 0)
    shutil.rmtree(shelf.folder)
    assert counts(shelf.export()) == (0, PHOTOS, 0)
    assert_valid(shelf.out)


@pytest.mark.parametrize(
    ("name", "harm", "reason"),
    [
        ("b/img_1.jpg", flip, "changed since it was scanned"),
        ("b/img_1.CR2", lambda path: path.write_bytes(b"ra"), "changed since it was scanned"),
        ("b/img_1.mov", os.remove, "no longer there"),
    ],
)
def test_a_changed_source_fails_its_whole_photo_and_no_other(
    shelf, scanned_shelf, name, harm, reason
):
    harm(shelf.folder / name)
    report = shelf.export()
    assert counts(report) == (PHOTOS - 1, 0, 1)
    assert report.failed[0].path == str(shelf.folder / name)
    assert reason in report.failed[0].reason
    assert not list(shelf.out.rglob("img_1*"))
    assert_valid(shelf.out)
    assert shelf.verify().left_out == report.failed
    assert name in (shelf.out / "README.txt").read_text(encoding="utf-8")
    assert shelf.archiver.archived() == {}

    shutil.copy2(scanned_shelf / "Trip" / name, shelf.folder / name)
    assert counts(shelf.export()) == (1, PHOTOS - 1, 0)
    assert shelf.verify().left_out == []


@pytest.mark.parametrize("harm", [flip, os.remove])
def test_another_copy_stands_in(shelf, harm):
    harm(shelf.folder / "twice.jpg")
    assert counts(shelf.export()) == (PHOTOS, 0, 0)
    assert catalogue(shelf.out)["twice again.jpg"]["origin"] == str(
        shelf.folder / "b/twice again.jpg"
    )


def test_a_copy_without_the_raw_does_not_stand_in(shelf):
    shutil.copy2(shelf.folder / "b/img_1.jpg", shelf.folder / "bare.jpg")
    shelf.library.scan(shelf.collection)
    (shelf.folder / "b/img_1.CR2").unlink()
    assert [failure.path for failure in shelf.export().failed] == [
        str(shelf.folder / "b/img_1.CR2")
    ]


def test_photos_can_be_exported_by_id(shelf):
    ids = [shelf.id("placed.jpg"), shelf.id("undated.png")]
    shelf.curator.decide(ids[1:], None)
    assert counts(shelf.archiver.export(shelf.archiver.photos(ids * 2), shelf.out)) == (2, 0, 0)
    rows = catalogue(shelf.out)
    assert rows["undated.png"]["selection"] == "undecided"
    assert rows["placed.jpg"]["file"] == "data/2023/Trip/placed.jpg"
    assert shelf.archiver.archived() == {}


def test_the_summary_tells_what_would_happen_and_writes_nothing(shelf):
    shelf.curator.decide(shelf.library.store.photos.ids(), None)
    keepers = int(shelf.curator.suggest(shelf.collection).keep.sum())
    selection = shelf.archiver.keepers_of([shelf.collection])
    summary = shelf.archiver.summarise(selection, shelf.out / "deep")
    assert (summary.photos, summary.unreviewed, summary.already_there) == (keepers, keepers, 0)
    assert 0 < summary.size < summary.needed < summary.free
    assert not shelf.out.exists()
    shelf.export()
    assert {row["selection"] for row in catalogue(shelf.out).values()} == {"suggested"}
    summary = shelf.archiver.summarise(selection, shelf.out)
    assert (summary.already_there, summary.needed) == (keepers, 0)


def test_no_keepers_is_a_clear_error(shelf):
    shelf.curator.decide(shelf.library.store.photos.ids(), False)
    with pytest.raises(KeepsakeError, match="nothing to export"):
        shelf.export()
    assert not shelf.out.exists()


@pytest.mark.parametrize("as_bag", [False, True])
def test_a_folder_with_other_files_gets_a_folder_of_our_own(shelf, as_bag):
    save(blotches(9), shelf.out / "Keepsake Archive/theirs.jpg")
    (shelf.out / "index.html").write_text("theirs")
    if as_bag:
        bagit.make_bag(str(shelf.out))
    before = contents(shelf.out)
    location = shelf.export().location
    assert location == shelf.out / ("Keepsake Archive" if as_bag else "Keepsake Archive 2")
    assert before.items() <= contents(shelf.out).items()
    assert_valid(location)
    assert counts(shelf.export()) == (0, PHOTOS, 0)
    assert (shelf.verify().location, shelf.verify().ok) == (location, True)
    if as_bag:
        assert looks_complete(shelf.out)
        with pytest.raises(KeepsakeError, match="part of the archive"):
            shelf.export(shelf.out / "data/new")


def test_files_that_others_put_in_an_archive_stay_and_the_bag_stays_valid(shelf):
    shelf.curator.decide([shelf.id("placed.jpg")], False)
    shelf.export()
    theirs = {"notes.txt": b"one", "data/2023/Trip/PLACED.JPG": b"two"}
    for path, content in {**theirs, "catalogue.csv": b"edited"}.items():
        (shelf.out / path).write_bytes(content)
    assert shelf.verify().unlisted == [str(shelf.out / "data/2023/Trip/PLACED.JPG")]
    shelf.curator.decide([shelf.id("placed.jpg")], True)
    shelf.export()
    assert theirs.items() <= contents(shelf.out).items()
    assert "placed (2).jpg" in catalogue(shelf.out)
    assert [path.read_bytes() for path in shelf.out.glob("set-aside/*/catalogue.csv")] == [
        b"edited"
    ]
    assert_valid(shelf.out)


@pytest.mark.parametrize("within", ["", "a/Best"])
def test_an_archive_in_a_scanned_folder_does_not_come_back(shelf, within):
    files = shelf.library.store.photos.files()
    assert_valid(shelf.export(shelf.folder / within).location)
    shelf.library.scan(shelf.collection)
    assert shelf.library.store.photos.files() == files


def test_a_file_is_no_destination(shelf):
    for place in (shelf.folder / "twice.jpg", shelf.folder / "twice.jpg/below"):
        with pytest.raises(KeepsakeError, match="is a file"):
            shelf.export(place)


def test_raw_and_heic_are_archived_and_can_be_seen(library, shared_data, tmp_path):
    folder = tmp_path / "Formats"
    folder.mkdir()
    for pattern in ("canon_eos_6d.*", "iphone_7.*", "2015-02-04*"):
        for path in (shared_data / "formats/photoprism").glob(pattern):
            shutil.copy2(path, folder)
    [collection] = library.add([folder])
    photos = library.scan(collection).photos
    library.curator.decide(library.store.photos.ids(), True)
    report = library.archiver.export(library.archiver.keepers_of([collection]), tmp_path / "out")
    assert counts(report) == (photos, 0, 0)
    assert set(contents(folder).values()) <= set(contents(tmp_path / "out/data").values())
    assert len(list(tmp_path.glob("out/gallery/previews/*/*.jpg"))) == photos
    assert_valid(tmp_path / "out")
