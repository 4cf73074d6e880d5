"""The one way by which the window changes decisions, and undoes them."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Signal

from app.window.work.tasks import Done, Tasks
from core.library import Library
from core.store.revisions import Change

if TYPE_CHECKING:
    from core.curation.curator import Curator

T = TypeVar("T")


class Edits(QObject):
    """Each edit starts only once the one before is on disk and on screen.

    So an edit may read what the window shows, and two quick toggles of a photo cancel out.
    """

    changed = Signal(object)  # a Change that is on disk
    replayed = Signal(object, str)  # the same again if it was undone or redone, with "Undid" or so
    labels_changed = Signal()

    def __init__(self, library: Library, tasks: Tasks) -> None:
        super().__init__(tasks)
        self.labels: tuple[str | None, str | None] = None, None  # of the next undo and redo
        self._library = library
        self._tasks = tasks
        self._queue: deque[tuple[Callable[[Curator], Any], Done[Any]]] = deque()
        self._seen = library.store.revisions.latest()
        self._changed_elsewhere = False

    def submit(self, edit: "Callable[[Curator], T]", done: Done[T] = None) -> None:
        """Run `edit` on the writing thread. Every view takes in its `Change` before `done` runs."""
        if self._tasks.closed:
            return
        self._queue.append((edit, done))
        if len(self._queue) == 1:
            self._start()

    def interject(self, work: Callable[[], T], done: Done[T]) -> None:
        """For a slot of `changed`: take in a large change off this thread, before the next edit."""
        self._queue.insert(1, (lambda _: work(), done))

    def undo(self) -> None:
        self.submit(lambda curator: curator.undo(), lambda change: self._tell(change, "Undid"))

    def redo(self) -> None:
        self.submit(lambda curator: curator.redo(), lambda change: self._tell(change, "Redid"))

    def changed_elsewhere(self) -> bool:
        """Whether another process has written since the last call. For the writing thread."""
        self._look_for_others()
        changed, self._changed_elsewhere = self._changed_elsewhere, False
        return changed

    def refresh_labels(self) -> None:
        self._tasks.write(self, self._read_labels, self._show_labels)

    def finish(self) -> None:
        while self._queue:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def _start(self) -> None:
        edit, _ = self._queue[0]

        def write() -> object:
            self._look_for_others()
            result = edit(self._library.curator)
            self._seen = self._library.store.revisions.latest()
            if isinstance(result, Change):
                _ = result.photo_ids  # so that the window's thread need not gather them
            return result

        self._tasks.write(self, write, self._written, self._failed)

    def _written(self, result: object) -> None:
        done, waiting = self._queue[0][1], len(self._queue)
        try:
            if isinstance(result, Change) and result.values:
                self.changed.emit(result)
                self.refresh_labels()
            if done and (interjected := len(self._queue) - waiting):
                self._queue.insert(1 + interjected, (lambda _: None, lambda _: done(result)))
            elif done:
                done(result)
        finally:
            self._next()

    def _failed(self, error: BaseException) -> None:
        self._next()
        raise error

    def _next(self) -> None:
        self._queue.popleft()
        if self._queue:
            self._start()

    def _look_for_others(self) -> None:
        latest = self._library.store.revisions.latest()
        self._changed_elsewhere |= latest != self._seen
        self._seen = latest

    def _read_labels(self) -> tuple[str | None, str | None]:
        return self._library.store.revisions.next_labels(self._library.profile)

    def _show_labels(self, labels: tuple[str | None, str | None]) -> None:
        self.labels = labels
        self.labels_changed.emit()

    def _tell(self, change: Change | None, verb: str) -> None:
        if change:
            self.replayed.emit(change, verb)
