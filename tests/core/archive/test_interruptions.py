import errno
import itertools
import os
import shutil
import sys

import pytest
from filelock import FileLock

from core.archive import staging, summary
from core.archive.derived import PREVIEWS
from core.archive.working import COPYING
from core.errors import CancelledError, KeepsakeError
from core.progress import Progress
from tests.core.archive.shelf import (
    PHOTOS,
    assert_valid,
    contents,
    counts,
    flip,
    looks_complete,
)


def assert_resumes(shelf):
    report = shelf.export()
    assert (report.copied + report.unchanged, report.failed) == (PHOTOS, [])
    assert_valid(shelf.out)
    assert len(contents(shelf.out / "data")) == 17
    assert not list(shelf.out.rglob("*partial"))
    assert (shelf.verify().ok, shelf.verify().left_out) == (True, [])


@pytest.mark.parametrize("writes", range(0, 48, 4))
def test_a_full_disk_stops_the_export_and_it_resumes(shelf, monkeypatch, writes):
    calls, fsync = itertools.count(), os.fsync

    def filling(descriptor):
        if not os.path.isdir(descriptor) and next(calls) >= writes:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", filling)
        report = shelf.export()
    assert "disk is full" in report.stopped
    assert report.failed
    assert sum(counts(report)) >= PHOTOS
    assert not looks_complete(shelf.out)
    assert shelf.verify().unfinished
    assert shelf.archiver.archived() == {}
    assert_resumes(shelf)


def test_an_export_that_cannot_fit_is_not_begun(shelf, monkeypatch):
    monkeypatch.setattr(summary, "free_space", lambda _: 1000)
    report = shelf.export()
    assert (counts(report), "too full" in report.stopped) == ((0, 0, PHOTOS), True)
    assert not shelf.out.exists()


@pytest.mark.parametrize("phase", [COPYING, PREVIEWS])
def test_a_cancelled_export_is_plainly_unfinished(shelf, phase):
    progress = Progress(lambda step: step.label == phase and progress.cancel())
    with pytest.raises(CancelledError):
        shelf.export(progress=progress)
    assert not looks_complete(shelf.out)
    assert (shelf.out / "EXPORT-UNFINISHED.txt").exists()
    with pytest.raises(KeepsakeError, match="not finished"):
        shelf.archiver.repair(shelf.verify())
    assert_resumes(shelf)
    assert not (shelf.out / "EXPORT-UNFINISHED.txt").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not move a folder in use")
@pytest.mark.parametrize("phase", [COPYING, PREVIEWS])
def test_a_pulled_drive_is_not_replaced_by_its_mount_point(shelf, tmp_path, phase):
    def pull(step):
        if step.label == phase and not (tmp_path / "drive").exists():
            shelf.out.rename(tmp_path / "drive")
            shelf.out.mkdir()

    assert "Connect its drive" in shelf.export(progress=Progress(pull)).stopped
    assert list(shelf.out.iterdir()) == []
    shelf.out.rmdir()
    shutil.move(tmp_path / "drive", shelf.out)
    assert not looks_complete(shelf.out)
    assert_resumes(shelf)


def test_a_copy_that_reads_back_wrong_never_gets_a_name(shelf, monkeypatch):
    checksum = staging.checksum
    monkeypatch.setattr(staging, "checksum", lambda path: flip(path) or checksum(path))
    report = shelf.export()
    assert (counts(report), "read back" in report.stopped) == ((0, 0, PHOTOS), True)
    assert contents(shelf.out / "data") == {}


def test_two_exports_do_not_write_to_one_archive(shelf):
    shelf.export()
    with (
        FileLock(shelf.out / "keepsake-records/lock"),
        pytest.raises(KeepsakeError, match="Another"),
    ):
        shelf.export()


@pytest.mark.skipif(not shutil.which("sha256sum") or os.name != "posix", reason="needs sha256sum")
def test_killed_exports_lose_nothing(tmp_path, models):
    from benchmarks.export import kill_trial, prepare_kills

    prepare_kills(tmp_path)
    for seed in range(4):
        kill_trial(tmp_path, seed)
