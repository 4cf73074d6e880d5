import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.photos.own_files import EXPORT_MARKER
from core.photos.walk import ONLINE_ONLY, is_placeholder, list_folder, walk
from tests.photo_files import encoded, load, quarters

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def found(root):
    paths = (Path(file.path) for listing in walk(str(root)) for file in listing.files)
    return [path.relative_to(root).as_posix() for path in paths]


def skipped(root):
    return {Path(s.path).name: s.reason for listing in walk(str(root)) for s in listing.skipped}


def test_folders_come_depth_first_in_name_order(tmp_path):
    make(tmp_path, "z.jpg", "b/2.jpg", "b/1.jpg", "a/deep/3.jpg")
    assert [Path(listing.folder).name for listing in walk(str(tmp_path))][1:] == ["a", "deep", "b"]
    assert found(tmp_path) == ["z.jpg", "a/deep/3.jpg", "b/1.jpg", "b/2.jpg"]
    assert list_folder(str(tmp_path)) == next(walk(str(tmp_path)))


def test_system_litter_is_neither_listed_nor_reported(tmp_path):
    make(
        tmp_path, "a.jpg", "._a.jpg", ".DS_Store", "Thumbs.db", ".trashed-17-b.jpg", "@eaDir/a.jpg",
        ".thumbnails/a.jpg", "$RECYCLE.BIN/a.jpg", "#recycle/a.jpg", ".Trash-1000/a.jpg",
        "Catalog Previews.lrdata/a.jpg", "P.photoslibrary/resources/a.jpg",
        "P.photoslibrary/originals/a.jpg",
    )  # fmt: skip
    assert found(tmp_path) == ["a.jpg", "P.photoslibrary/originals/a.jpg"]
    assert skipped(tmp_path) == {}


@pytest.mark.parametrize("marker", [EXPORT_MARKER, "CACHEDIR.TAG"])
def test_a_marked_folder_is_skipped_unless_it_is_the_root(tmp_path, marker):
    make(tmp_path, f"out/{marker}", "out/2024/a.jpg")
    assert (found(tmp_path), list(skipped(tmp_path))) == ([], ["out"])
    assert "2024/a.jpg" in found(tmp_path / "out")


def test_a_missing_folder_is_incomplete_not_empty(tmp_path):
    (listing,) = walk(str(tmp_path / "unplugged"))
    assert not listing.complete
    assert "cannot be read" in listing.skipped[0].reason


@posix
def test_links_make_no_duplicates_and_loops_end(tmp_path):
    root = tmp_path / "root"
    make(tmp_path, "root/real/a.jpg", "outside/b.jpg", "outside/c.jpg", "sibling/d.jpg")
    for name, target in {
        "root/0.jpg": "root/real/a.jpg", "root/1.jpg": "outside/c.jpg", "root/alias": "root/real",
        "root/real/loop": "root", "root/up": ".", "root/x": "outside", "root/y": "outside",
        "outside/self": "outside", "outside/back": "root/real", "root/gone.jpg": "nowhere",
        "root/knot.jpg": "root/knot.jpg",
    }.items():  # fmt: skip
        (tmp_path / name).symlink_to(tmp_path / target)
    (root / "real/hard.jpg").hardlink_to(root / "real/a.jpg")
    assert found(root) == ["1.jpg", "real/a.jpg", "x/b.jpg"]
    assert skipped(root).keys() == {"0.jpg", "gone.jpg", "knot.jpg", "hard.jpg", "c.jpg"}


@posix
def test_a_link_into_a_hidden_store_is_the_photo(tmp_path):
    make(tmp_path, ".store/1234.jpg")
    (tmp_path / "a.jpg").symlink_to(tmp_path / ".store/1234.jpg")
    assert found(tmp_path) == ["a.jpg"]


@posix
def test_a_pipe_is_named_and_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    assert skipped(tmp_path) == {"pipe.jpg": "Not an ordinary file"}


def test_placeholders_are_counted_but_sparse_files_are_not_placeholders(tmp_path):
    make(tmp_path, ".a.jpg.icloud", "sparse.jpg")
    os.truncate(tmp_path / "sparse.jpg", 0)
    os.truncate(tmp_path / "sparse.jpg", 1_000_000)
    assert (found(tmp_path), skipped(tmp_path)) == (["sparse.jpg"], {".a.jpg.icloud": ONLINE_ONLY})
    assert is_placeholder(SimpleNamespace(st_file_attributes=0x400020))
    assert is_placeholder(SimpleNamespace(st_flags=0x40000000))
    assert not is_placeholder(SimpleNamespace(st_file_attributes=0x20, st_flags=0))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems restrict names")
@pytest.mark.parametrize(
    "name", ["e\u0301te\u0301.JPG", "写真.Jpeg", os.fsdecode(b"caf\xe9.jpg"), "a\n\\b.jpg"]
)
def test_any_name_loads_from_a_long_path(tmp_path, name):
    folder = tmp_path.joinpath(*["long" * 50] * 5)
    folder.mkdir(parents=True)
    assert load(folder, {name: encoded(quarters())}).width == 96
