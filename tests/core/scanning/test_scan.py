import os
import shutil
import sys
import threading
from datetime import datetime

import pytest

from core.errors import CancelledError, KeepsakeError
from core.library import Library
from core.progress import Progress
from tests.pictures import blotches, save


def scan(library, *paths, **options):
    [collection] = library.add(paths)
    return library.scan(collection, **options)


def names(library, folder):
    files = library.store.photos.files([str(folder)])
    return sorted(os.path.relpath(file.path, folder) for file in files)


def test_a_scan_stores_each_photo_and_changes_no_original(library, album):
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in album.iterdir()}
    announced = []
    report = scan(library, album, on_photos=announced.extend)
    table = library.store.photos.table()
    assert (report.photos, report.analysed, report.skipped) == (10, 10, [])
    assert sorted(announced) == sorted(table.ids)
    [cat] = library.store.photos.files([str(album / "cat.jpg")])
    assert (cat.width, cat.height, cat.metadata.taken) == (451, 300, datetime(2024, 6, 1, 9))
    assert library.thumbnail(cat.photo_id).startswith(b"\xff\xd8")
    assert before == {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in album.iterdir()}


def test_a_rescan_reads_only_what_is_new_or_changed(library, tmp_path):
    folder = tmp_path / "trip"
    paths = [save(blotches(n), folder / f"day{n % 2}" / f"{n}.jpg") for n in range(4)]
    scan(library, folder)
    unchanged = scan(library, folder)
    assert (unchanged.photos, unchanged.analysed, unchanged.changed) == (4, 0, False)

    save(blotches(10), paths[0])
    save(blotches(11), folder / "new.jpg")
    shutil.rmtree(folder / "day1")
    assert scan(library, folder).analysed == 2
    assert names(library, folder) == ["day0/0.jpg", "day0/2.jpg", "new.jpg"]


def test_every_file_is_shown_grouped_or_skipped_with_a_reason(library, tmp_path):
    folder = tmp_path / "mixed"
    good = save(blotches(1, (800, 600)), folder / "good.jpg")
    (folder / "good.aae").write_text("<plist/>")
    (folder / "good.xmp").write_text("<broken")
    (folder / "truncated.jpg").write_bytes(good.read_bytes()[:300])
    (folder / "truncated.mov").write_bytes(b"live")
    (folder / "empty.jpg").touch()
    (folder / "film.mp4").write_bytes(b"film")
    report = scan(library, folder)
    reasons = {os.path.basename(path): reason for path, reason in report.skipped}
    assert set(reasons) == {"truncated.jpg", "truncated.mov", "empty.jpg", "film.mp4", "good.xmp"}
    assert "empty" in reasons["empty.jpg"]
    [file] = library.store.photos.files()
    assert str(folder / "good.aae") in [each.path for each in file.companions]
    assert scan(library, folder).skipped == report.skipped

    save(blotches(2), folder / "empty.jpg")
    for name in ("good.xmp", "truncated.jpg", "truncated.mov", "film.mp4"):
        (folder / name).unlink()
    mended = scan(library, folder)
    assert (mended.photos, mended.skipped) == (2, [])


def test_a_file_removed_during_the_scan_stops_nothing(library, tmp_path):
    paths = [save(blotches(n), tmp_path / "trip" / f"{n}.jpg") for n in range(3)]
    progress = Progress(lambda step: paths[2].unlink(missing_ok=True))
    report = scan(library, tmp_path / "trip", progress=progress)
    assert (report.photos, [each.path for each in report.skipped]) == (2, [str(paths[2])])
    assert scan(library, tmp_path / "trip").skipped == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
def test_any_file_name_comes_back_as_it_is(library, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9 100%_'")
    odd = ["é.jpg", "e\u0301.jpg", "写真.JPG", os.fsdecode(b"\xff\xfe.jpg"), "a\nb.jpeg"]
    odd.append(os.path.join(*["deep" * 50] * 6, "x.jpg"))
    for seed, name in enumerate(odd):
        save(blotches(seed), folder / name)
    folder.chmod(0o555)
    assert scan(library, folder).photos == len(odd)
    assert names(library, folder) == sorted(odd)
    assert all(map(os.path.exists, library.store.photos.table().paths))


def test_a_paused_scan_reads_nothing_and_a_cancelled_one_resumes(library, tmp_path):
    folder = tmp_path / "trip"
    total = 2 * os.cpu_count() + 10
    for seed in range(total):
        save(blotches(seed), folder / f"{seed}.jpg")
    progress = Progress(lambda step: step.done and progress.pause())
    timer = threading.Timer(1, progress.cancel)
    with pytest.raises(CancelledError):
        scan(library, folder, progress=progress, on_photos=lambda _: timer.ident or timer.start())
    stored = len(names(library, folder))
    assert 0 < stored < total
    resumed = scan(library, folder)
    assert (resumed.photos, resumed.analysed) == (total, total - stored)


def test_loose_files_are_one_collection_without_their_neighbours(library, album):
    (album / "cat.aae").write_text("<plist/>")
    [loose] = library.add([album / "cat.aae", album / "coffee.jpg"])
    assert library.scan(loose).photos == 2
    assert names(library, album) == ["cat.jpg", "coffee.jpg"]


def test_a_missing_folder_adds_nothing(library, album):
    with pytest.raises(KeepsakeError, match="no folder"):
        library.add([album, album / "nowhere"])
    assert library.store.collections.all() == []


def test_deleting_the_cache_loses_nothing(library, tmp_path, models):
    save(blotches(1), tmp_path / "trip" / "a.jpg")
    scan(library, tmp_path / "trip")
    library.close()
    shutil.rmtree(library.store.cache)
    with Library(library.store.folder, models=models) as again:
        assert scan(again, tmp_path / "trip").analysed == 0
        assert again.thumbnail(*again.store.photos.ids()).startswith(b"\xff\xd8")
