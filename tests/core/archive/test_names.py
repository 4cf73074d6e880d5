import posixpath
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pathvalidate import validate_filename

from core.archive.names import Names, companion_path

PIECES = ["a", "A", "é", "e\u0301", "É", "ß", "ss", "ı", "I", "con", "NUL", " ", ".", " (2)", ".v2"]
PIECES += ["?", ":", "_", "%0A", "\n", "\u2028", "\\", "\udcff", "長" * 40, ".jpg"]
stems = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join) | st.text(min_size=1)
endings = st.lists(st.sampled_from([".xmp", ".XMP", ".jpg.xmp", ".CR2", "_HEVC.mov", ".json"]))
photos = st.tuples(
    stems, stems, st.sampled_from([".jpg", ".JPG", ".heic"]), endings, st.lists(stems, max_size=1)
)


def spellings(path):
    """As macOS compares names, and as Windows does."""
    return {("mac", unicodedata.normalize("NFD", path).casefold()), ("windows", path.upper())}


@settings(max_examples=200)
@given(st.lists(photos, max_size=12), st.integers(0, 12), st.booleans())
def test_names_never_clash_and_suit_every_system(planned, reopened_at, one_folder):
    names, files, folders, seen = Names(), [], set(), set()
    for number, (collection, stem, extension, companions, strays) in enumerate(planned):
        if number == reopened_at:
            names = Names(files, folders)
        folder = names.folder("data", "Trip" if one_folder else collection)
        folders.add(folder)
        others = [stem + ending for ending in companions] + [f"{stray}.aae" for stray in strays]
        paths = names.claim(folder, stem + extension, others)
        assert len(paths) == 1 + len(others)
        for path in paths:
            assert seen.isdisjoint(spellings(path))
            seen |= spellings(path)
            assert posixpath.dirname(path) == folder
            assert len(path.splitlines()) == 1
            for part in path.split("/"):
                validate_filename(part, platform="universal")
                assert part == part.strip()
                assert "%" not in part
                assert not part.startswith(".")
        files += paths
    assert len({frozenset(spellings(folder)) for folder in folders}) == len(folders)


def test_companions_are_renamed_with_their_photo():
    names = Names(["Café.JPG"])
    claimed = names.claim("", "cafe\u0301.heic", ["cafe\u0301.MOV", "cafe\u0301.heic.xmp"])
    assert claimed == ["café (2).heic", "café (2).MOV", "café (2).heic.xmp"]


@pytest.mark.parametrize(
    ("primary", "companion", "clashing"),
    [
        ("P.RAW-01.jpg", "P.RAW-02.dng", ["P (2).RAW-01.jpg", "P (2).RAW-02.dng"]),
        ("IMG_1.HEIC", "IMG_1_HEVC.MOV", ["IMG_1 (2).HEIC", "IMG_1 (2)_HEVC.MOV"]),
        ("IMG_1.HEIC", "IMG_O1.AAE", ["IMG_1 (2).HEIC", "IMG_1 (2).AAE"]),
        ("at 10.30.15.png", "at 10.30.15.xmp", ["at 10.30.15 (2).png", "at 10.30.15 (2).xmp"]),
    ],
)
def test_names_are_kept_until_they_clash(primary, companion, clashing):
    names = Names()
    assert names.claim("", primary, [companion]) == [primary, companion]
    assert names.claim("", primary, [companion]) == clashing


def test_a_takeout_sidecar_is_named_plainly_after_its_photo():
    assert companion_path("x/a(1).jpg", "a(1).jpg", "a.jpg(1).json") == "x/a(1).jpg.json"


def test_folders_that_differ_only_by_case_are_one_and_avoid_files():
    names = Names(files=["data/2024"], folders=["data/Trip"])
    assert names.folder("data", "TRIP") == "data/Trip"
    assert names.folder("data", "2024") == "data/2024 (2)"
