"""Scanning collections one after another, once the models are ready."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.window.work.tasks import Job, Tasks
from core.errors import CancelledError
from core.library import Library
from core.log import describe
from core.progress import Progress
from core.scanning.report import ScanReport
from core.store.collections import Collection

_LONG_WALK = 500  # files


class Scans(QObject):
    changed = Signal()  # in what is being scanned, or in how the models are coming on
    found = Signal(object, object)  # a Collection, and the ids of a batch just stored
    finished = Signal(object, object)  # a Collection, and its ScanReport, or None if cut short

    def __init__(self, library: Library, tasks: Tasks) -> None:
        super().__init__(tasks)
        self.preparing: Job | None = None
        self.models_failure: str | None = None
        self._library = library
        self._tasks = tasks
        self._models_ready = False
        self._checking = False
        self._waiting: list[Collection] = []
        self._running: tuple[Collection, Job] | None = None

    @property
    def running(self) -> bool:
        return self._running is not None

    @property
    def unfinished(self) -> list[int]:
        """The ids of the collections being scanned, or waiting to be."""
        running = [self._running[0]] if self._running else []
        return [collection.id for collection in running + self._waiting]

    def includes(self, collection: Collection) -> bool:
        return collection.id in self.unfinished

    def scan(self, collection: Collection) -> None:
        """It goes first, as it is the one on screen. A scan that it interrupts resumes later."""
        if self._running and self._running[0] == collection and not self._stopping:
            return
        if self._running and not self._stopping:
            self._waiting.insert(0, self._running[0])
            self._running[1].progress.cancel()
        self._waiting = [collection, *(each for each in self._waiting if each.id != collection.id)]
        self._advance()

    def enqueue(self, *collections: Collection) -> None:
        unfinished = set(self.unfinished)
        if new := [each for each in collections if each.id not in unfinished]:
            self._waiting += new
            self._advance()

    def stop(self, collection: Collection) -> None:
        self._waiting = [each for each in self._waiting if each.id != collection.id]
        if self._running and self._running[0].id == collection.id:
            self._running[1].progress.cancel()

    def warm_up(self) -> None:
        """Load the models ahead of the first drop. This downloads nothing."""

        def load() -> None:
            if self._library.models.ready:
                self._library.scanner.warm_up()
                self._library.curator.retrain()  # its imports would stall the first thumbnails

        if not self._running:
            self._tasks.bulk(self, load)

    def prepare_models(self, source: Path | None = None) -> None:
        """Download the models, or take them from `source`, in place of any attempt under way."""
        if self.preparing:
            self.preparing.progress.cancel()

        def end(error: BaseException | None) -> None:
            if self.preparing is job:
                self.preparing = None
                self._models_ready = error is None
                self.models_failure = None if error is None else describe(error)
                self._advance()

        self.models_failure = None
        prepare = partial(self._library.models.prepare, source=source)
        job = self.preparing = self._tasks.start_job(self, "Getting ready", prepare, end, end)
        self.changed.emit()

    @property
    def _stopping(self) -> bool:
        return bool(self._running and self._running[1].progress.cancelled)

    def _advance(self) -> None:
        if self._waiting and not self._running:
            if self._models_ready:
                self._start(self._waiting.pop(0))
            elif not (self._checking or self.preparing or self.models_failure):
                self._checking = True
                self._tasks.run(self, lambda: self._library.models.ready, self._checked)
        self.changed.emit()

    def _checked(self, ready: bool) -> None:
        self._checking = False
        self._models_ready = ready
        if ready:
            self._advance()
        else:
            self.prepare_models()

    def _start(self, collection: Collection) -> None:
        def scan(progress: Progress) -> ScanReport:
            # A walk lets go of the interpreter at every file. Beside another busy thread it crawls,
            # and the two pass the lock back and forth for so long that the window misses frames.
            if self._library.store.photos.count(collection.roots) >= _LONG_WALK:
                self._tasks.wait_for_lull(progress)
            return self._library.scan(collection, progress, partial(self.found.emit, collection))

        def end(report: ScanReport | None) -> None:
            self._running = None
            self.finished.emit(collection, report)
            self._advance()

        def fail(error: BaseException) -> None:
            end(None)
            if not isinstance(error, CancelledError):
                raise error

        self._running = collection, self._tasks.start_job(self, collection.name, scan, end, fail)
