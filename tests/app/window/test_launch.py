"""The real command, in a process of its own."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from app.window.work.handover import hand_over
from core.library import Library

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="ends the window with a signal")


def command(library, *arguments):
    run = "import sys; from app.cli.main import run; run(sys.argv[1:])"
    return [sys.executable, "-c", run, "--library", library, *arguments]


def test_a_second_launch_leaves_its_folder_with_the_first(qtbot, library, tmp_path):
    home, folder = library.store.folder, tmp_path / "Later"
    folder.mkdir()
    with subprocess.Popen(command(home)) as first:
        try:
            qtbot.waitUntil(lambda: hand_over(home, [], None), timeout=60_000)
            assert subprocess.run(command(home, folder), timeout=60).returncode == 0
            qtbot.waitUntil(lambda: bool(library.store.collections.all()), timeout=60_000)
            assert first.poll() is None
        finally:
            first.terminate()
    assert first.returncode == 0
    assert [each.name for each in library.store.collections.all()] == ["Later"]


def test_a_library_that_cannot_be_opened_is_explained(tmp_path):
    Library(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "library.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 999")
    with subprocess.Popen(command(tmp_path), stderr=subprocess.PIPE, text=True) as window:
        try:
            assert any("made by a newer Keepsake" in line for line in window.stderr)
        finally:
            window.terminate()
