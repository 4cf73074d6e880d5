import zipfile

import pytest
from PIL import ExifTags, Image

from core.archive.records import Form, Options
from core.errors import CancelledError, KeepsakeError
from core.progress import Progress
from tests.core.archive.shelf import (
    OLD_TIME_NS,
    PHOTOS,
    contents,
    counts,
    exiftool,
    flip,
)

FOLDER, ZIP = Options(Form.FOLDER), Options(Form.ZIP)
SHARING = Options(Form.SHARING, long_edge=300)


def visible(folder):
    return {path: content for path, content in contents(folder).items() if path[0] != "."}


def test_a_folder_holds_the_originals_and_a_repeat_adds_only_what_is_missing(shelf):
    assert counts(shelf.export(None, FOLDER)) == (PHOTOS, 0, 0)
    held = visible(shelf.out)
    assert sorted(held.values()) == sorted(set(contents(shelf.folder).values()))
    assert (shelf.out / "img_1 (2).CR2").stat().st_mtime_ns == OLD_TIME_NS
    (shelf.out / "img_1 (2).mov").unlink()
    assert counts(shelf.export(None, FOLDER)) == (1, PHOTOS - 1, 0)
    assert visible(shelf.out) == held


def test_a_folder_never_overwrites(shelf):
    shelf.export(None, FOLDER)
    flip(shelf.out / "twice.jpg")
    before = contents(shelf.out)
    assert counts(shelf.export(None, FOLDER)) == (1, PHOTOS - 1, 0)
    assert contents(shelf.out) == before | {
        "twice (2).jpg": (shelf.folder / "twice.jpg").read_bytes()
    }


@pytest.mark.parametrize("options", [FOLDER, SHARING])
def test_plain_exports_in_a_scanned_folder_do_not_come_back(shelf, options):
    assert shelf.export(shelf.folder, options).location.parent == shelf.folder
    shelf.library.scan(shelf.collection)
    assert len(shelf.library.store.photos.files()) == PHOTOS + 1


def test_a_zip_holds_the_originals_and_never_replaces_a_file(shelf):
    shelf.out.mkdir()
    (shelf.out / "Best.zip").write_bytes(b"theirs")
    flip(shelf.folder / "placed.jpg")
    report = shelf.export(shelf.out / "Best.zip", ZIP)
    assert counts(report) == (PHOTOS - 1, 0, 1)
    assert sorted(path.name for path in shelf.out.iterdir()) == ["Best (2).zip", "Best.zip"]
    with zipfile.ZipFile(report.location) as archive:
        assert len(archive.namelist()) == 9
        assert archive.read("img_1 (2).CR2") == (shelf.folder / "b/img_1.CR2").read_bytes()
        assert archive.getinfo("twice.jpg").date_time[:2] == (2017, 7)


def test_a_cancelled_zip_leaves_nothing(shelf):
    progress = Progress(lambda step: step.label == "Checking" and progress.cancel())
    with pytest.raises(CancelledError):
        shelf.export(shelf.out / "Best.zip", ZIP, progress)
    assert list(shelf.out.iterdir()) == []


def test_sharing_copies_are_small_upright_srgb_and_say_only_when(shelf):
    assert counts(shelf.export(None, SHARING)) == (PHOTOS, 0, 0)
    assert {path[-4:] for path in visible(shelf.out)} == {".jpg"}
    with Image.open(shelf.out / "placed.jpg") as copy:
        exif = copy.getexif()
        assert (copy.format, copy.size) == ("JPEG", (200, 300))
        assert "sRGB".encode("utf-16-be") in copy.info["icc_profile"]
        assert (
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] == "2023:05:06 13:00:00"
        )
        assert not exif.get_ifd(ExifTags.IFD.GPSInfo)
    with Image.open(shelf.out / "undated.jpg") as copy:
        assert copy.size == (160, 120)
    assert b"private name" not in (shelf.out / "placed.jpg").read_bytes()
    assert counts(shelf.export(None, SHARING)) == (0, PHOTOS, 0)


def test_copies_with_a_location_never_land_among_those_without(shelf):
    shelf.export(None, SHARING)
    with_location = Options(Form.SHARING, 300, with_location=True)
    for options in (with_location, FOLDER, Options()):
        with pytest.raises(KeepsakeError, match="another kind of export"):
            shelf.export(None, options)
    located = shelf.export(shelf.out.with_name("located"), with_location).location
    tags = exiftool(located / "placed.jpg")
    assert tags["Composite:GPSLatitude"] == pytest.approx(-33.867778)
    assert tags["Composite:GPSLongitude"] == pytest.approx(151.21)
