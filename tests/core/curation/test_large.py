"""The short cuts that large collections take must give what the plain way gives."""

import shutil
import threading
from dataclasses import fields

import numpy as np
import pytest
from PIL import Image
from threadpoolctl import threadpool_info, threadpool_limits

from core.curation import parallel, snapshot
from core.curation.arrays import are_among, widened
from core.curation.layout import read_layout
from core.curation.snapshot import Scope, Snapshot, read_table
from core.store.photos import Photos
from core.vision.records import Face


def assert_same(one, other):
    for field in fields(one):
        mine, theirs = getattr(one, field.name), getattr(other, field.name)
        if isinstance(mine, list):
            assert mine == theirs
        else:
            np.testing.assert_array_equal(mine, theirs, strict=True)


def test_every_finite_half_is_widened_exactly():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)].reshape(-1, 2)[:, ::-1]
    assert widened(halves).tobytes() == halves.astype(np.float32).tobytes()


@pytest.mark.parametrize("count", [0, 3, 500])
def test_ids_are_found_among_others_as_numpy_finds_them(count):
    random = np.random.default_rng(0)
    ids, wanted = (2**63 - 1 - random.integers(800, size=size) for size in (1000, count))
    assert np.array_equal(are_among(ids, wanted), np.isin(ids, wanted))
    assert np.array_equal(are_among(ids, set(wanted.tolist())), np.isin(ids, wanted))


def test_blocks_come_back_in_order_and_leave_the_algebra_threads_as_they_were(monkeypatch):
    def threads():
        [own] = [each for each in threadpool_info() if "numpy" in each["filepath"]]
        return own["num_threads"]

    if not any("numpy" in each["filepath"] for each in threadpool_info()):
        pytest.skip("This NumPy has no threads to limit")
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    both_running = threading.Barrier(2, timeout=30)

    def work(number):
        both_running.wait()
        with parallel.unthreaded_algebra():
            pass
        return number, threads()

    with threadpool_limits(2):
        assert list(parallel.in_parallel(work, range(6))) == [(n, 1) for n in range(6)]
        assert threads() == 2
        with pytest.raises(ZeroDivisionError):
            list(parallel.in_parallel(lambda number: 1 / number, range(3)))
        assert threads() == 2


@pytest.fixture
def collection(library, album, monkeypatch):
    monkeypatch.setattr(snapshot, "_FEWEST_ROWS", 1)
    [collection] = library.add([album])
    library.scan(collection)
    return collection


def snapshots(library):
    return list(library.store.cache.rglob("snapshot*"))


def test_a_snapshot_keeps_awkward_values(library, collection):
    table = library.store.photos.table(embedding=False, style=False).take([0] * 600)
    table.paths[1], table.caption[2] = "/a\n\udcff.jpg", 'two\n"lines" é'
    table.keywords[599] = ("Smith, Jane", "猫")
    table.faces[:3] = None, (), (Face(0.1, 0.2, 0.3, 1 / 3, 0.9, 0.5, None),)
    again = Snapshot.from_bytes(Snapshot.of(table, "").to_bytes()).table()
    assert_same(again, table)
    assert again.faces[2][0].height == 1 / 3


def test_a_snapshot_stands_in_until_a_scan_changes_something(
    library, album, collection, monkeypatch
):
    store = library.store

    def read():
        return read_table(store, Scope.of(store, collection.roots))

    first = read()
    with monkeypatch.context() as patch:
        patch.delattr(Photos, "table")
        assert_same(read(), first)
    Image.new("RGB", (640, 480), "red").save(album / "red.jpg")
    library.scan(collection)
    assert len(read()) == len(first) + 1
    [saved] = snapshots(library)
    saved.write_bytes(saved.read_bytes()[:1000])
    assert_same(read(), store.photos.table(collection.roots, style=False))


def test_folders_that_share_a_place_in_the_cache_do_not_share_photos(library, album, collection):
    for name, photo in zip("ab", sorted(album.glob("*.*")), strict=False):
        (album / name).mkdir()
        shutil.move(photo, album / name)
    library.scan(collection)
    for name in "aba":
        [path] = read_layout(library.store, [str(album / name)]).table.paths
        assert path.startswith(str(album / name))


def test_a_removed_collection_leaves_no_snapshot(library, collection):
    library.curator.open(collection)
    assert snapshots(library)
    library.remove(collection)
    assert not snapshots(library)
