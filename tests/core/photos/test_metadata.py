import json
import struct
from datetime import UTC, datetime

import pytest
from PIL.ExifTags import Base
from PIL.PngImagePlugin import PngInfo
from PIL.TiffImagePlugin import IFDRational

from core.photos import dates, xmp
from core.photos.records import Metadata
from tests.photo_files import bag, dng, encoded, exif_block, load, packet, quarters, shot_at

MORNING = datetime(2024, 6, 1, 9, 30, 15)


def jpeg(**options):
    return encoded(quarters(), **options)


def facts(folder, files):
    return load(folder, files).metadata


def takeout(utc, **more):
    seconds = int(utc.replace(tzinfo=UTC).timestamp())
    return json.dumps({"photoTakenTime": {"timestamp": str(seconds)}} | more).encode()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_camera_data_is_read_from_each_format(tmp_path, kind):
    exif = exif_block(
        {Base.Make: "NIKON CORPORATION", Base.Model: "NIKON D750 ", Base.Rating: 4},
        {
            Base.DateTimeOriginal: "2024:06:01 09:30:15",
            Base.OffsetTimeOriginal: "-03:30",
            Base.LensModel: "50mm f/1.8",
            Base.ExposureTime: IFDRational(1, 250),
            Base.FNumber: IFDRational(18, 10),
            Base.ISOSpeedRatings: 200,
            Base.FocalLength: IFDRational(50),
            Base.ExposureBiasValue: IFDRational(-1, 2),
        },
        {1: "S", 2: (33.0, 30.0, 0.0), 3: "W", 4: (70.0, 15.0, 0.0)},
    )
    assert facts(tmp_path, {"a.jpg": encoded(quarters(), kind, exif=exif)}) == Metadata(
        MORNING, -210, -33.5, -70.25, "NIKON D750", "50mm f/1.8", 0.004, 1.8, 200, 50, -0.5, 4
    )


@pytest.mark.parametrize("zero", [IFDRational(0, 1), IFDRational(0, 0)])
def test_a_position_without_a_fix_is_none(tmp_path, zero):
    exif = exif_block(gps={1: "N", 2: (zero,) * 3, 3: "E", 4: (zero,) * 3})
    found = facts(tmp_path, {"a.jpg": jpeg(exif=exif)})
    assert (found.lat, found.lon) == (None, None)


@pytest.mark.parametrize(
    "clock", ["0000:00:00 00:00:00", "    :  :     :  :  ", "1970:01:01 00:00:00", "soon"]
)
def test_a_zero_date_gives_way_to_the_name_or_to_none(tmp_path, clock):
    picture = jpeg(exif=shot_at(clock))
    assert facts(tmp_path, {"b.jpg": picture}).taken is None
    assert facts(tmp_path, {"a_20240601_093015.jpg": picture}).taken == MORNING


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("IMG_20240601_093015.jpg", (MORNING, None)),
        ("IMG20240601093015.jpg", (MORNING, None)),
        ("PXL_20240601_093015123.jpg", (MORNING, 0)),
        ("signal-2024-06-01-09-30-15-123.jpg", (MORNING, None)),
        ("Bildschirmfoto 2024-06-01 um 09.30.15.png", (MORNING, None)),
        ("Screenshot 2024-06-01 at 9.30.15\u202fPM.png", (MORNING.replace(hour=21), None)),
        ("IMG-20240601-WA0003.jpg", (datetime(2024, 6, 1), None)),
        ("1962-06-01 wedding.jpg", (datetime(1962, 6, 1), None)),
        ("FB_IMG_1717234215000.jpg", (MORNING, 0)),
        ("IMG_2024.jpg", None),
        ("20241301.jpg", None),
        ("3201406011_abc.jpg", None),
        ("20120304-12ab-4c56-8d90-123456789abc.jpg", None),
    ],
)
def test_times_in_names(name, expected):
    assert dates.from_name(name) == expected


def test_no_offset_is_not_utc(tmp_path):
    found = facts(tmp_path, {"a.jpg": jpeg(exif=shot_at("2024:06:01 09:30:15"))})
    assert (found.taken, found.utc_offset) == (MORNING, None)


@pytest.mark.parametrize(
    ("exif", "utc", "expected"),
    [
        (shot_at("2024:06:01 09:30:15"), datetime(2024, 6, 1, 3, 45, 15), (MORNING, 345)),
        (b"", MORNING, (MORNING, 0)),
        (shot_at("2001:01:01 12:00:00", "+02:00"), MORNING.replace(hour=7), (MORNING, 120)),
    ],
    ids=["same moment", "undated", "corrected"],
)
def test_takeout_times_are_utc(tmp_path, exif, utc, expected):
    found = facts(tmp_path, {"a.jpg": jpeg(exif=exif), "a.jpg.json": takeout(utc)})
    assert (found.taken, found.utc_offset) == expected


def test_an_edited_copy_has_its_originals_takeout_facts(tmp_path):
    sidecar = takeout(
        MORNING,
        geoData={"latitude": 0.0, "longitude": 0.0},
        geoDataExif={"latitude": 1.5, "longitude": -2.5},
        description="Beach",
        favorited=True,
        people=[{"name": "Gran"}],
    )
    found = facts(tmp_path, {"a-edited.jpg": jpeg(), "a.jpg": jpeg(), "a.jpg.json": sidecar})
    assert found == Metadata(MORNING, 0, 1.5, -2.5, pick=True, caption="Beach", keywords=("Gran",))


@pytest.mark.parametrize("sidecar", ["a.xmp", "a.jpg.xmp", "A.XMP"])
def test_a_sidecar_wins_field_by_field(tmp_path, sidecar):
    picture = jpeg(
        exif=shot_at("2024:06:01 09:30:15", "+02:00"),
        xmp=packet('xmp:Rating="5"', bag("dc:subject", "inside")),
    )
    beside = packet('xmp:Rating="-1" photoshop:DateCreated="2024-06-01"')
    assert facts(tmp_path, {"a.jpg": picture, sidecar: beside}) == Metadata(
        MORNING, 120, rating=-1, keywords=("inside",)
    )


@pytest.mark.parametrize(("on_jpeg", "expected"), [(2, 2), (1, 4)])
def test_the_closest_sidecar_wins_unless_it_holds_an_imports_one_star(tmp_path, on_jpeg, expected):
    files = {
        "a.jpg": jpeg(),
        "a.cr2": b"raw",
        "a.cr2.xmp": packet('xmp:Rating="4"'),
        "a.jpg.xmp": packet(f'xmp:Rating="{on_jpeg}"'),
    }
    assert facts(tmp_path, files).rating == expected


def test_stars_given_to_the_dng_count_for_the_pair(tmp_path):
    negative = dng(quarters(), packet=packet('xmp:Rating="4"'))
    assert facts(tmp_path, {"a.jpg": jpeg(), "a.dng": negative}).rating == 4


def test_a_sidecars_creation_date_counts_only_for_an_undated_photo(tmp_path):
    files = {"a.jpg": jpeg(), "a.xmp": packet('xmp:CreateDate="2024-06-01T09:30:15"')}
    assert facts(tmp_path, files).taken == MORNING
    assert facts(tmp_path, {"a.jpg": jpeg(exif=shot_at("1999:01:02 03:04:05"))}).taken.year == 1999


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ('xmpDM:pick="1"', Metadata(pick=True)),
        ('xmpDM:pick="-1"', Metadata(pick=False)),
        ('xmpDM:pick="0"', Metadata()),
        ('xmpDM:good="True"', Metadata(pick=True)),
        ('digiKam:PickLabel="3"', Metadata(pick=True)),
        ('digiKam:PickLabel="1"', Metadata(pick=False)),
        ('digiKam:PickLabel="2"', Metadata()),
        ('xmp:Rating="3.0"', Metadata(rating=3)),
        ('xmp:Rating="99"', Metadata()),
        ('exif:GPSLatitude="33,30S" exif:GPSLongitude="7,15,0E"', Metadata(lat=-33.5, lon=7.25)),
        (
            'exif:GPSLatitude="3.5" exif:GPSLongitude="7.25" exif:GPSLongitudeRef="W"',
            Metadata(lat=3.5, lon=-7.25),
        ),
    ],
)
def test_xmp_values(attributes, expected):
    assert xmp.read(packet(attributes)) == expected


def test_values_inside_a_structure_are_not_the_photos():
    assert xmp.read(packet("", '<lr:x><rdf:Description xmp:Rating="5"/></lr:x>')) == Metadata()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_sidecars_in_each_encoding(encoding):
    text = packet("", bag("dc:subject", "e\u0301té", "&lt;b&gt;", "été")).decode()
    assert xmp.read(f"\r\n{text}\r\n".encode(encoding)).keywords == ("été", "<b>")


def test_entities_are_refused(tmp_path):
    (tmp_path / "other").write_text("private")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(xmp.UnreadableXmpError):
        xmp.parse(doctype.encode() + packet("", bag("dc:subject", "&e;")))


@pytest.mark.parametrize("name", ["a.xmp", "a.jpg.json"])
@pytest.mark.parametrize("content", [b"", b"<x:xmpmeta", b"[" * 5000, b"\xff\xfe\x00"])
def test_a_damaged_sidecar_is_named_and_the_photo_stays(tmp_path, name, content):
    photo = load(tmp_path, {"a.jpg": jpeg(exif=shot_at("2024:06:01 09:30:15")), name: content})
    assert photo.metadata.taken == MORNING
    assert [skip.path for skip in photo.unread_sidecars] == [str(tmp_path / name)]


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_damaged_tags_do_not_lose_the_photo(tmp_path):
    picture = jpeg(exif=b"Exif\0\0II*\0\xff\xff\xff\x7f", xmp=b"<broken", icc_profile=b"none")
    assert facts(tmp_path, {"a.jpg": picture}) == Metadata()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_iptc(tmp_path, encoding):
    fields = [(25, "Zoë"), (25, "sea"), (120, "Café"), (55, "20240601"), (60, "093015+0000")]
    block = b"".join(
        struct.pack(">BBBH", 0x1C, 2, number, len(text.encode(encoding))) + text.encode(encoding)
        for number, text in fields
    )
    content = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(block)) + block
    picture = jpeg(extra=b"\xff\xed" + struct.pack(">H", len(content) + 2) + content)
    assert facts(tmp_path, {"a.jpg": picture}) == Metadata(
        MORNING, caption="Café", keywords=("Zoë", "sea")
    )


def test_windows_keywords_are_read_and_a_cameras_stock_caption_is_not(tmp_path):
    main = {
        Base.XPKeywords: "Zoë;海\0".encode("utf-16-le"),
        Base.ImageDescription: "OLYMPUS DIGITAL CAMERA   ",
    }
    found = facts(tmp_path, {"a.jpg": jpeg(exif=exif_block(main))})
    assert found == Metadata(keywords=("Zoë", "海"))


def test_exif_as_hexadecimal_text_in_a_png(tmp_path):
    block, info = shot_at("2024:06:01 09:30:15"), PngInfo()
    info.add_text("Raw profile type exif", f"\nexif\n{len(block)}\n{block.hex()}\n", zip=True)
    assert facts(tmp_path, {"a.png": encoded(quarters(), "PNG", pnginfo=info)}).taken == MORNING
