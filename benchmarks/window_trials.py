"""The measurements that `benchmarks.window` takes inside a running window."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from app.window.launch import settle_in, start_application
from benchmarks.timing import seconds, typical_seconds
from core.library import Library
from tests.app.window.driver import Driver

_FRAME_SECONDS = 1 / 60


class Stalls:
    """The longest time for which the event loop has not come round."""

    def __init__(self) -> None:
        self._longest, self._last = 0.0, time.perf_counter()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()

    def take(self) -> float:
        longest, self._longest, self._last = self._longest, 0.0, time.perf_counter()
        return longest

    def _beat(self) -> None:
        now = time.perf_counter()
        self._longest, self._last = max(self._longest, now - self._last), now


class Memory(threading.Thread):
    """The most that this process and its children have held at once."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.peak = 0
        self.start()

    def run(self) -> None:
        process = psutil.Process()
        while True:
            with suppress(psutil.NoSuchProcess):
                family = (process, *process.children(recursive=True))
                self.peak = max(self.peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)


def drop_and_export(library: Path, photos: Path) -> dict[str, float]:
    memory, app = Memory(), _open(library)
    app.settle()
    app.rest(3)  # nobody drops a folder sooner, and the models load meanwhile
    stalls, start, thumbnails = Stalls(), time.perf_counter(), app.context.images.thumbnails
    app.drop(photos, settle=False)
    grid = app.views.grid
    app.wait(lambda: any(thumbnails.any_size(tile.photo_id) for tile in grid.tiles.values()))
    result = {"thumbnail": time.perf_counter() - start}
    app.wait(lambda: app.model.photos.keep.any())
    result["highlights"] = time.perf_counter() - start
    app.settle()
    result["scan"] = stalls.take()

    archiver, collection = app.library.archiver, app.context.collection
    app.context.tasks.start_job(
        app.window,
        "Export",
        lambda progress: archiver.export(
            archiver.keepers_of([collection]), library / "archive", progress=progress
        ),
    )
    app.settle()
    result |= {"export": stalls.take(), "memory": memory.peak}
    app.close()
    return result


def loupe(library: Path, photos: Path) -> dict[str, float]:
    app = _open(library)
    app.drop(photos)
    canvas = app.views.loupe.canvas

    def next_photo() -> float:
        app.rest(0.1)
        app.settle()
        before = canvas.photo_id
        taken = _until_painted(app, "Right", lambda: canvas.photo_id != before)
        assert canvas.is_sharp
        return taken

    def decode() -> None:
        with Image.open(next(photos.iterdir())) as picture:
            picture.load()

    result = {"decode": typical_seconds(decode)}
    for name, key in (("fit", "E"), ("zoomed", "Z")):
        app.press("Home", key)
        result[name] = max(next_photo() for _ in range(min(8, len(app.model) - 1)))
    app.close()
    return result


def browse(library: Path) -> dict[str, float]:
    memory, app = Memory(), _open(library)
    stalls = Stalls()
    app.settle()
    result = {"opening": stalls.take()}
    bar = app.views.grid.verticalScrollBar()

    def frame(top: int) -> float:
        """With the thumbnails that arrived since the last one, as in a real scroll."""
        time.sleep(_FRAME_SECONDS / 2)
        return seconds(lambda: (bar.setValue(top), QApplication.processEvents()))

    result["scroll"] = _p95([frame(top % bar.maximum()) for top in range(0, 24_000, 40)])
    result["drag"] = _p95([frame(bar.maximum() * step // 200) for step in range(200)])

    def toggle() -> float:
        app.press("Right", settle=False)
        app.rest(0.12)
        before = app.model.photos
        return _until_painted(app, "Space", lambda: app.model.photos is not before)

    app.press("Home")
    result["toggle"] = _p95([toggle() for _ in range(60)])

    result["memory"] = memory.peak

    learned = []
    app.context.taste_changed.connect(lambda: learned.append(True))
    app.wait(lambda: learned)  # from here, the whole collection is ranked again in the background
    result["ranking"] = _p95([frame(top % bar.maximum()) for top in range(0, 4000, 40)])
    app.settle()

    stalls.take()
    for key in ("Space", "Ctrl+Shift+D"):
        app.press(key)
        app.rest(1.5)  # retraining begins after a pause
        app.settle()
    result |= {"retrain": stalls.take(), "memory after": memory.peak}
    app.close()
    return result


def commands(library: Path) -> dict[str, tuple[float, float]]:
    """For each, the time until its work ends, and the longest stall until any retraining has."""
    app = _open(library)
    app.settle()
    stalls, result = Stalls(), {}
    context, [whole] = app.context, app.library.store.collections.all()
    profiles = app.window.sidebar.profile

    def step(name: str, command: Callable[[], object]) -> None:
        stalls.take()
        taken = seconds(lambda: (command(), app.settle()))
        app.rest(1)  # retraining begins after a pause
        app.settle()
        result[name] = taken, stalls.take()

    def keys(*keys: str) -> Callable[[], object]:
        return lambda: [app.press(key) for key in keys]

    def remove() -> None:
        app.window.collections.remove(whole)
        app.push("Remove", app.dialog())

    step("Change the amount", lambda: app.curate.amount.slider.setValue(30))
    step("Go through the seven filters", keys(*["\\"] * 7))
    step("Open every stack", keys("Shift+S"))
    step("Select all", keys("Ctrl+A"))
    step("Survey them", keys("N"))
    app.press("G")
    app.press("Ctrl+A")
    step("Reject them all", keys("X"))
    step("Undo that", keys("Ctrl+Z"))
    step("Stack two photos", keys("Home", "Shift+Right", "Ctrl+G"))
    step("Done", keys("Ctrl+Shift+D"))
    step("Open My taste", keys("Ctrl+3"))
    step("Open Search", keys("Ctrl+2"))
    app.press("Ctrl+1")
    step("Switch to a new profile", lambda: profiles.switch_to_name("Guest"))
    trips = app.library.add(sorted(Path(whole.roots[0]).iterdir()))
    step("List each folder of 500 as a collection", context.collections_changed.emit)
    step("Open one of those", lambda: context.open_collection(trips[0]))
    step("Remove the whole collection", remove)
    app.close()
    return result


def _open(library: Path) -> Driver:
    start_application()
    app = Driver(Library(library), size=(1920, 1080))
    app.patience = 1800
    settle_in(app.window)
    return app


def _until_painted(app: Driver, key: str, answered: Callable[[], bool]) -> float:
    def press() -> None:
        app.press(key, settle=False)
        app.wait(answered)
        QApplication.processEvents()

    return seconds(press)


def _p95(times: list[float]) -> float:
    return float(np.percentile(times, 95))
