"""Files from real devices and programs, against what exiftool reads in them."""

import csv
from datetime import datetime, timedelta
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms

from core.photos.decode import open_picture
from core.photos.kinds import is_raw
from core.photos.load import load_photo
from core.photos.pairing import pair
from core.photos.walk import walk

# These carry no time of their own, so theirs comes from the name.
NAMED = {
    "Screenshot 2019-05-21 at 10.45.52.png": "2019-05-21T10:45:52",
    "telegram_2020-01-30_09-57-18.jpg": "2020-01-30T09:57:18",
}


@pytest.fixture(scope="module")
def formats(shared_data):
    return shared_data / "formats"


def rows(path):
    with path.open(encoding="utf-8") as file:
        return {row["path"]: row for row in csv.DictReader(file) if row["path"]}


def faults(photo, row):
    """The fields in which a loaded photo differs from its row."""
    facts = photo.metadata
    taken = facts.taken and facts.taken.isoformat()
    if row["taken"].endswith("Z"):
        taken = f"{(facts.taken - timedelta(minutes=facts.utc_offset)).isoformat()}Z"
    size = int(row["width"]), int(row["height"])
    comparisons = {
        "size": (
            (photo.width, photo.height),
            pytest.approx(size, rel=0.03) if is_raw(row["path"]) else size,
        ),
        "shape": (photo.image.width / photo.image.height, pytest.approx(size[0] / size[1], 0.01)),
        "taken": (taken, row["taken"] or NAMED.get(Path(row["path"]).name)),
        "lat": (facts.lat, pytest.approx(float(row["lat"]), abs=1e-5) if row["lat"] else None),
        "lon": (facts.lon, pytest.approx(float(row["lon"]), abs=1e-5) if row["lon"] else None),
        "rating": (facts.rating or 0, int(row["rating"] or 0)),
        "keywords": (set(facts.keywords), set(filter(None, row["keywords"].split("|")))),
    }
    return {name: pair for name, pair in comparisons.items() if pair[0] != pair[1]}


def test_every_file_gives_its_expected_facts(formats):
    inside, beside = rows(formats / "expected.csv"), rows(formats / "expected_sidecars.csv")
    photos = {
        Path(photo.primary.path).relative_to(formats).as_posix(): photo
        for listing in walk(str(formats))
        for photo in pair(listing)[0]
    }
    assert photos.keys() == inside.keys()
    found = {}
    for path, files in photos.items():
        row = inside[path]
        if path in beside:
            assert str(formats / beside[path]["sidecar"]) in [f.path for f in files.companions]
            if row["taken"]:
                found[f"{path} alone"] = faults(load_photo(files._replace(companions=())), row)
            row = row | {name: value for name, value in beside[path].items() if value}
        found[path] = faults(load_photo(files), row)
    assert {path: wrong for path, wrong in found.items() if wrong} == {}


def test_takeout_keeps_the_wall_clock(formats):
    listing = next(listing for listing in walk(str(formats / "immich-go")) if listing.files[1:])
    facts = load_photo(pair(listing)[0][0]).metadata
    assert (facts.taken, facts.utc_offset) == (datetime(2023, 10, 6, 8, 30), 120)


@pytest.mark.parametrize(
    ("first", "second", "tolerance"),
    [
        ("libavif/seine_hdr_rec2020.avif", "libavif/seine_sdr_gainmap_srgb.avif", 12),
        *[
            (f"orientation-examples/Landscape_{n}.jpg", "orientation-examples/Landscape_1.jpg", 3)
            for n in (0, 2, 3, 4, 5, 6, 7, 8)
        ],
    ],
)
def test_twins_look_alike(formats, first, second, tolerance):
    one, other = (np.asarray(open_picture(str(formats / n), 150), float) for n in (first, second))
    assert np.abs(one - other).mean() < tolerance


@pytest.mark.parametrize("name", ["Iceland-P3.jpg", "ladybug.jpg"])
def test_wide_gamut_photos_agree_with_littlecms(formats, name):
    path = formats / "photoprism" / name
    with Image.open(path) as stored:
        profile = BytesIO(stored.info["icc_profile"])
        wanted = ImageCms.profileToProfile(stored, profile, ImageCms.createProfile("sRGB"))
        assert np.abs(np.asarray(stored, int) - np.asarray(wanted)).mean() > 2
    assert np.abs(np.asarray(open_picture(str(path)), int) - np.asarray(wanted)).mean() < 0.3
