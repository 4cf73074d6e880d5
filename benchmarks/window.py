"""How quickly the window answers: `python -m benchmarks.window [COUNT ...]`.

It draws 1920 × 1080 off screen, with the same software painter as on a screen. Each part runs in a
process of its own, so that its memory and its imports are its own.
"""

import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image

from benchmarks import window_trials
from benchmarks.camera_photos import camera_photos
from benchmarks.data import CACHE, ROOT
from benchmarks.synthetic import synthetic_library
from benchmarks.timing import typical_seconds

_COUNTS = (1000, 10_000, 100_000)
_BARE_WINDOW = (
    "from PySide6.QtWidgets import QApplication, QWidget\n"
    "app, window = QApplication(), QWidget(); window.show(); app.processEvents()"
)
# The real command, with a listener that reports the first paint and the first photos.
_LAUNCH = """
import json, signal, sys, time
from app.cli.main import run
from app.window.main_window import MainWindow
from app.window.photos.grid_view import GridView
seen, paint = {}, GridView.paintEvent
def window_painted(window, event):
    seen.setdefault("window", time.time())
def grid_painted(grid, event):
    paint(grid, event)
    if "photos" not in seen:
        seen["photos"] = time.time()
        print(json.dumps(seen))
        signal.raise_signal(signal.SIGINT)
MainWindow.paintEvent, GridView.paintEvent = window_painted, grid_painted
run(sys.argv[1:])
"""


def main(counts: Sequence[int] = _COUNTS) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        _real_photos(Path(scratch))
        _synthetic(Path(scratch), counts)
        _commands(Path(scratch), max(counts))


def _real_photos(scratch: Path) -> None:
    drop = _apart(window_trials.drop_and_export, scratch / "drop", camera_photos(169))
    loupe = _apart(window_trials.loupe, scratch / "loupe", _large_photos())
    _table(
        ["169 camera JPEGs, or 12 of 24 MP", "Target", "Measured"],
        ["Drop to first thumbnail", "0.5 s", f"{drop['thumbnail']:.2f} s"],
        ["Drop to first highlights", "3 s", f"{drop['highlights']:.2f} s"],
        ["Longest stall during the scan", "50 ms", _ms(drop["scan"])],
        ["Longest stall during an export", "50 ms", _ms(drop["export"])],
        ["Peak memory, with the scanning process", "800 MB", _mb(drop["memory"])],
        [
            "Next 24 MP photo sharp, prefetched (slowest)",
            "50 ms",
            f"{_ms(loupe['fit'])} ({loupe['fit'] / loupe['decode']:.2f}× a plain decode)",
        ],
        ["The same at 100%", "50 ms", _ms(loupe["zoomed"])],
    )


def _synthetic(scratch: Path, counts: Sequence[int]) -> None:
    bare = typical_seconds(lambda: subprocess.run([sys.executable, "-c", _BARE_WINDOW], check=True))
    results = []
    for count in counts:
        folder = _fresh_copy(scratch, count)
        first = {"first": _launch(folder)["photos"]}
        results.append(first | _launch(folder) | _apart(window_trials.browse, folder))

    def line(title: str, target: str, key: str, unit: Callable[[float], str]) -> list[str]:
        return [title, target, *(unit(result[key]) for result in results)]

    _table(
        ["One synthetic collection", "Target", *(f"{count:,}" for count in counts)],
        line("Launch to a usable window", "1.5 s", "window", "{:.2f} s".format),
        line("The same, against a bare Qt window", "", "window", lambda s: f"{s / bare:.1f}×"),
        line("Launch to its photos and highlights", "", "photos", "{:.2f} s".format),
        line("The same the first time, with nothing ranked", "", "first", "{:.2f} s".format),
        line("Frame while scrolling, 95th percentile", "16 ms", "scroll", _ms),
        line("The same while it is ranked again, after a decision", "16 ms", "ranking", _ms),
        line("Frame while dragging the scroll bar, 95th percentile", "16 ms", "drag", _ms),
        line("Toggle to paint, with its write, 95th percentile", "16 ms", "toggle", _ms),
        line("Longest stall while it opens and is rescanned", "50 ms", "opening", _ms),
        line("Longest stall during Done and the retraining", "50 ms", "retrain", _ms),
        line("Peak memory while browsing", "800 MB", "memory", _mb),
        line("Peak memory after learning from every photo", "800 MB", "memory after", _mb),
    )


def _commands(scratch: Path, count: int) -> None:
    results = _apart(window_trials.commands, _fresh_copy(scratch, count))
    _table(
        [f"Among {count:,} synthetic photos", "Until its work ends", "Longest stall"],
        *([name, f"{taken:.2f} s", _ms(stall)] for name, (taken, stall) in results.items()),
    )


def _fresh_copy(scratch: Path, count: int) -> Path:
    shutil.rmtree(scratch / "synthetic", ignore_errors=True)
    return shutil.copytree(synthetic_library(count), scratch / "synthetic")


def _launch(folder: Path) -> dict[str, float]:
    start = time.time()
    command = [sys.executable, "-c", _LAUNCH, "--library", str(folder)]
    ran = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return {name: moment - start for name, moment in json.loads(ran.stdout).items()}


def _large_photos() -> Path:
    folder = CACHE / "camera-24mp"
    folder.mkdir(exist_ok=True)
    for source in sorted(camera_photos(169).iterdir())[:12]:
        if not (folder / source.name).exists():
            with Image.open(source) as picture:
                large = picture.resize((6000, 4000))
                large.save(folder / source.name, quality=95, exif=picture.getexif())
    return folder


def _apart(trial: Callable[..., Any], *arguments: Path) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(trial, *arguments).result()


def _table(header: list[str], *lines: list[str]) -> None:
    for line in (header, ["---"] * len(header), *lines):
        print("| " + " | ".join(line) + " |")
    print(flush=True)


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms"


def _mb(size: float) -> str:
    return f"{size / 1e6:.0f} MB"


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or _COUNTS)
