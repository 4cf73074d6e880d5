"""DNG goes through LibRaw. The other makers' files here are only their containers, which LibRaw
refuses as it would a camera that is too new."""

from datetime import datetime

import pytest
from PIL import Image
from PIL.ExifTags import Base

from core.photos.decode import open_picture
from core.photos.records import UnreadablePhotoError
from tests.photo_files import (
    BLUE,
    UPRIGHT,
    box,
    corners,
    dng,
    encoded,
    exif_block,
    load,
    packet,
    quarters,
)

SIDEWAYS = quarters((800, 1200)).transpose(Image.Transpose.ROTATE_90)
MAIN = {Base.Make: "Maker", Base.Model: "One", Base.Orientation: 6}
DETAILS = {Base.DateTimeOriginal: "2024:06:01 09:30:15"}
GPS = {1: "N", 2: (1.0, 30.0, 0.0), 3: "E", 4: (2.0, 0.0, 0.0)}


@pytest.mark.parametrize(
    "preview",
    [None, Image.new("RGB", (160, 120)), SIDEWAYS, quarters((800, 1200))],
    ids=["no preview", "small preview", "preview as shot", "preview upright"],
)
def test_a_raw_is_upright_and_full_size(tmp_path, preview):
    photo = load(tmp_path, {"a.dng": dng(SIDEWAYS, preview, orientation=6)})
    assert (photo.width, photo.height) == open_picture(str(tmp_path / "a.dng")).size == (800, 1200)
    assert (photo.image.height, corners(photo.image)) == (1024, UPRIGHT)


def test_the_preview_is_used_only_where_it_is_large_enough(tmp_path):
    content = dng(quarters((1200, 800)), Image.new("RGB", (900, 600), BLUE))
    assert corners(load(tmp_path, {"a.dng": content}).image) == [BLUE] * 4
    assert corners(open_picture(str(tmp_path / "a.dng"))) == UPRIGHT


def test_a_dng_named_as_a_tiff_is_not_taken_for_its_thumbnail(tmp_path):
    assert load(tmp_path, {"a.tif": dng(SIDEWAYS, quarters())}).width == 1200


def test_a_raw_that_cannot_be_developed_shows_its_preview(tmp_path):
    content = dng(quarters((1200, 800)), quarters((300, 200)))[:-1_000_000]
    photo = load(tmp_path, {"a.dng": content})
    assert (photo.image.size, corners(photo.image)) == ((300, 200), UPRIGHT)


def previews():
    return encoded(Image.new("RGB", (160, 120))) + b"\0" * 99 + encoded(SIDEWAYS)


def like_tiff(magic):
    tiff = exif_block(MAIN | {Base.XMLPacket: packet('xmp:Rating="3"')}, DETAILS, GPS)[6:]
    return tiff[:2] + magic + tiff[4:] + previews()


def cr3():
    tables = zip((b"CMT1", b"CMT2", b"CMT4"), (MAIN, DETAILS, GPS), strict=True)
    canon = b"".join(box(kind, exif_block(table)[6:]) for kind, table in tables)
    return (
        box(b"ftyp", b"crx \0\0\0\1crx isom")
        + box(b"moov", box(b"uuid", bytes.fromhex("85c0b687820f11e08111f4ce462b6a48") + canon))
        + box(b"uuid", bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + packet('xmp:Rating="3"'))
        + box(b"mdat", previews())
    )


def raf():
    tags = {"exif": exif_block(MAIN, DETAILS, GPS), "xmp": packet('xmp:Rating="3"')}
    header = b"FUJIFILMCCD-RAW ".ljust(84, b"\0") + (88).to_bytes(4)
    return header + encoded(quarters(), **tags) + previews()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.NEF", lambda: like_tiff(b"\0*")),
        ("a.ORF", lambda: like_tiff(b"OR")),
        ("a.RW2", lambda: like_tiff(b"\0U")),
        ("a.CR3", cr3),
        ("a.RAF", raf),
    ],
)
def test_an_unknown_camera_gives_its_largest_preview_and_its_tags(tmp_path, name, make):
    photo = load(tmp_path, {name: make()})
    facts = photo.metadata
    assert (photo.width, photo.height, corners(photo.image)) == (800, 1200, UPRIGHT)
    assert (facts.taken, facts.camera) == (datetime(2024, 6, 1, 9, 30, 15), "Maker One")
    assert (facts.lat, facts.lon, facts.rating) == (1.5, 2, 3)


def test_a_raw_with_nothing_to_show_says_so(tmp_path):
    with pytest.raises(UnreadablePhotoError, match="no preview"):
        load(tmp_path, {"a.cr2": b"nothing" * 999})
