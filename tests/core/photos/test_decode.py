from io import BytesIO

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms
from PIL.ExifTags import IFD, Base

from core.photos.colour import to_srgb
from core.photos.decode import open_picture
from core.photos.load import ANALYSIS_EDGE
from core.photos.pixels import ColourTags
from core.photos.thumbnail import make_thumbnail
from tests.photo_files import (
    GREEN,
    UPRIGHT,
    WHITE,
    corners,
    encoded,
    exif_block,
    load,
    packet,
    quarters,
)
from tests.pictures import blotches, real

T = Image.Transpose
STORED_AS = {
    2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE, 6: T.ROTATE_90,
    7: T.TRANSVERSE, 8: T.ROTATE_270,
}  # fmt: skip


@pytest.fixture(autouse=True)
def _heif_writer():
    pillow_heif.register_heif_opener()


def colour_of(folder, content):
    return pytest.approx(load(folder, {"a.jpg": content}).image.getpixel((5, 5)), abs=3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_upright_exactly_once_whatever_the_extension(tmp_path, kind, orientation):
    stored = quarters().transpose(STORED_AS[orientation])
    exif = exif_block({Base.Orientation: orientation})
    photo = load(tmp_path, {"a.jpg": encoded(stored, kind, exif=exif)})
    assert (photo.width, photo.height) == photo.image.size == (96, 64)
    assert corners(photo.image) == corners(open_picture(str(tmp_path / "a.jpg"))) == UPRIGHT


@pytest.mark.parametrize(("shot_size", "expected"), [((96, 64), (64, 96)), ((64, 96), (96, 64))])
def test_a_heic_with_only_exif_rotation_turns_unless_a_converter_did(tmp_path, shot_size, expected):
    sizes = dict(zip((Base.ExifImageWidth, Base.ExifImageHeight), shot_size, strict=True))
    level, turned = (exif_block({Base.Orientation: n}, sizes)[6:] for n in (1, 6))
    content = encoded(quarters(), "HEIF", exif=b"Exif\0\0" + level).replace(level, turned)
    assert load(tmp_path, {"a.heic": content}).image.size == expected


def test_a_large_heif_preview_is_used_and_agrees_with_the_picture(tmp_path):
    stored = quarters((1400, 700)).transpose(STORED_AS[6])
    content = encoded(
        stored, "HEIF", exif=exif_block({Base.Orientation: 6}), thumbnails=[800],
        enc_params={"preset": "ultrafast"},
    )  # fmt: skip
    photo = load(tmp_path, {"a.hif": content})
    assert ((photo.width, photo.height), photo.image.size) == ((1400, 700), (800, 400))
    assert corners(photo.image) == UPRIGHT


@pytest.mark.parametrize("kind", ["JPEG", "BMP", "GIF"])
@pytest.mark.parametrize("size", [(3264, 2448), (1499, 1100), (9000, 3), (1, 1)])
def test_sizes(tmp_path, kind, size):
    photo = load(tmp_path, {"a.jpg": encoded(Image.new("L", size, 90), kind)})
    assert (photo.width, photo.height, photo.image.mode) == (*size, "RGB")
    assert min(750, size[0]) <= photo.image.width <= min(ANALYSIS_EDGE, size[0])
    assert open_picture(str(tmp_path / "a.jpg"), 1200).width == min(1200, size[0])


@pytest.mark.parametrize(
    ("image", "kind", "expected"),
    [
        (Image.new("I;16", (16, 16), 0x8000), "PNG", (128, 128, 128)),
        (Image.new("I;16B", (16, 16), 0x4000), "TIFF", (64, 64, 64)),
        (Image.new("F", (16, 16), 0.25), "TIFF", (64, 64, 64)),
        (Image.new("1", (16, 16), 1), "TIFF", WHITE),
        (Image.new("CMYK", (16, 16), (255, 0, 255, 0)), "JPEG", GREEN),
        (Image.new("RGBA", (16, 16), (255, 0, 0, 0)), "PNG", WHITE),
        (Image.new("RGBA", (16, 16), (0, 0, 0, 128)), "WEBP", (127, 127, 127)),
        (Image.new("RGBA", (16, 16), (255, 0, 0, 0)), "GIF", WHITE),
        (Image.new("LA", (16, 16), (0, 0)), "PNG", WHITE),
    ],
)
def test_depths_inks_and_transparency(tmp_path, image, kind, expected):
    assert colour_of(tmp_path, encoded(image, kind)) == expected


def test_an_icc_profile_is_obeyed(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"gXYZ", b"rXYZ").replace(b"....", b"gXYZ")
    assert colour_of(tmp_path, encoded(quarters(), "PNG", icc_profile=swapped)) == GREEN


def test_a_cameras_adobe_rgb_is_known_without_a_profile(tmp_path):
    exif = exif_block(details={IFD.Interop: {1: "R03"}})
    # sRGB's pure green, as Adobe RGB writes it.
    picture = encoded(Image.new("RGB", (16, 16), (144, 255, 60)), "PNG", exif=exif)
    assert load(tmp_path, {"a.png": picture}).image.getpixel((0, 0)) == pytest.approx(GREEN, abs=6)


@pytest.mark.parametrize(("transfer", "level"), [(16, 105), (18, 112)], ids=["PQ", "HLG"])
def test_hdr_middle_grey_stays_middle_grey(tmp_path, transfer, level):
    # The level is 18% of a white of 203 nits.
    content = encoded(
        Image.new("RGB", (64, 64), (level,) * 3), "HEIF", color_primaries=9,
        transfer_characteristics=transfer,
    )  # fmt: skip
    assert colour_of(tmp_path, content) == (118, 118, 118)


def test_display_p3_becomes_srgb_in_every_strip():
    picture = to_srgb(Image.new("RGB", (2000, 1500), (234, 51, 35)), ColourTags(codes=(12, 13)))
    assert np.abs(np.asarray(picture, int) - (255, 0, 0)).max() <= 4


def test_an_opened_picture_carries_no_tags_into_a_copy(tmp_path):
    exif = exif_block(gps={1: "N", 2: (1.0, 2.0, 3.0)})
    (tmp_path / "a.jpg").write_bytes(encoded(quarters(), exif=exif, xmp=packet(), comment="x"))
    picture = open_picture(str(tmp_path / "a.jpg"))
    assert (picture.info, dict(picture.getexif())) == ({}, {})


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_the_pixel_key_follows_the_picture_not_the_tags(tmp_path, kind):
    tags = {"exif": exif_block({Base.Orientation: 6, Base.Rating: 5}), "xmp": packet()}
    plain, retagged, other = (
        load(tmp_path, {"a.jpg": encoded(blotches(seed), kind, **options)})
        for seed, options in ((1, {}), (1, tags), (2, {}))
    )
    assert plain.pixel_key == retagged.pixel_key != other.pixel_key
    assert plain.sha256 != retagged.sha256


def test_thumbnails_are_uncropped_and_never_enlarged():
    large, small = (make_thumbnail(real("cat").resize(size)) for size in ((500, 1000), (30, 20)))
    assert [Image.open(BytesIO(data)).size for data in (large, small)] == [(200, 400), (30, 20)]
    assert len(large) < 25_000
