import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.photos.limits import MAX_SIDECAR_BYTES
from core.photos.pairing import pair
from core.photos.records import Listing, Skipped, SourceFile


def paired(names, sizes=None):
    files = [SourceFile(f"/p/{name}", (sizes or {}).get(name, 1), 0) for name in sorted(names)]
    return pair(Listing("/p", files, []))


def groups(names, sizes=None):
    photos, _ = paired(names, sizes)
    return {p.primary.path[3:]: sorted(c.path[3:] for c in p.companions) for p in photos}


LONG = "A very long name that someone typed for this one"


@pytest.mark.parametrize(
    "expected",
    [
        {"a.JPG": ["A.cr3", "a.CR3.xmp", "a.JPG.xmp", "a.xmp"]},
        {"a.HIF": ["a.ARW"], "b.NEF": ["b.NEF.pp3", "b.xmp", "b_01.NEF.xmp"]},
        {"a.cr2": ["a.dng"]},
        {"IMG_1.HEIC": ["IMG_1.AAE", "IMG_1.MOV", "IMG_O1.AAE"], "IMG_E1.HEIC": ["IMG_E1.MOV"]},
        {"IMG_1.HEIC": ["IMG_1_HEVC.MOV"]},
        {"PXL_1.RAW-01.MP.COVER.jpg": ["PXL_1.RAW-02.ORIGINAL.dng"], "PXL_2.MP.jpg": ["PXL_2.MP"]},
        {"6.png": [], "6.tiff": ["6.tiff.xmp"]},
        {"a.nef": ["a.xmp"], "a.tif": []},
        {"A.jpg": ["A.jpg.xmp"], "a.jpg": ["a.jpg.xmp"]},
        {"\u00e9.jpg": ["e\u0301.raf"]},
        {"a.jpg": ["a.jpg.json"], "a(1).jpg": ["a.jpg(1).json"], "a(2).jpg": ["a(2).jpg.json"]},
        {"a.jpg": ["a.jpg.supplemental-metadata.json"], "a(1).jpg": ["a.jpg.supplemen(1).json"]},
        {"a.jpg": ["a.json"], "b.jpg": ["b.jpg..json"], "c.heic": ["c.mp4", "c.mp4.s.json"]},
        {
            f"{LONG[:47]}.jpg": [f"{LONG[:46]}.json"],
            f"{LONG[:47]}(1).jpg": [f"{LONG[:46]}(1).json"],
        },
        {f"{LONG[:44]}.jpg": [f"{LONG[:44]}.j.json"]},
        {"a-edited.jpg": ["a.jpg.json"]},
    ],
)
def test_files_of_one_shot_are_one_photo(expected):
    assert groups([*expected, *(name for names in expected.values() for name in names)]) == expected


@pytest.mark.parametrize("edited", ["a-edited.jpg", "a-bearbeitet.jpg", "a-modifie\u0301.jpg"])
def test_an_edited_copy_borrows_its_originals_sidecar(edited):
    (copy, original), _ = paired(["a.jpg", "a.jpg.json", edited])
    assert copy.borrowed == original.companions != ()
    assert copy.companions == ()


def test_what_is_not_a_photo_is_named():
    sizes = {"a.mov": 10**9, "a.xmp": MAX_SIDECAR_BYTES + 1}
    _, skipped = paired(["a.jpg", "a.mov", "a.xmp", "b.AVI", "c.xmp", "d.psd", "notes"], sizes)
    for skip, word in zip(
        skipped, ["video", "16 MB", "video", "sidecar", "PSD", "Not a photo"], strict=True
    ):
        assert word in skip.reason


def test_an_empty_jpeg_does_not_hide_its_raw():
    assert groups(["a.jpg", "a.orf"], {"a.jpg": 0}) == {"a.jpg": [], "a.orf": []}


def test_the_walks_skips_are_passed_on():
    skip = Skipped("/p/a.jpg", "why")
    assert pair(Listing("/p", [], [skip])) == ([], [skip])


STEMS = ["a", "A", "a(1)", "a-edited", "a.jpg", "a.cr2", "a.jpg(1)", "a_01.cr2", "a.mov", "a_HEVC"]
ENDINGS = ["", ".jpg", ".JPG", ".png", ".cr2", ".dng", ".mov", ".xmp", ".json", ".aae", ".txt"]


@given(st.sets(st.sampled_from([stem + ending for stem in STEMS for ending in ENDINGS])))
def test_every_file_is_accounted_for_exactly_once(names):
    photos, skipped = paired(names)
    files = [file for photo in photos for file in (photo.primary, *photo.companions)]
    assert sorted(item.path[3:] for item in files + skipped) == sorted(names)
