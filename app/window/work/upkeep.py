"""What goes on unasked: learning, backups, and noticing what a command has changed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from app.window.work.latest import Latest

if TYPE_CHECKING:
    from app.window.context import Context

_LOOK_EVERY_MS = 1500
_BACK_UP_EVERY_MS = 3 * 60_000
_LEARN_AFTER_MS = 700  # of quiet, so that a run of decisions is learned at once


class Upkeep(QObject):
    def __init__(self, context: "Context") -> None:
        super().__init__(context)
        self._context = context
        self._store = context.library.store
        self._learning = Latest(self, context.tasks.idle)
        self._looking = Latest(self, context.tasks.write)
        self._generation = self._store.photos.generation()
        self._collections = self._store.collections.all()
        self._learn_soon = self._timer(_LEARN_AFTER_MS, self._learn)
        self._learn_soon.setSingleShot(True)
        self._timer(_LOOK_EVERY_MS, self.look).start()
        self._timer(_BACK_UP_EVERY_MS, self.back_up).start()
        context.edits.changed.connect(lambda _: self._learn_soon.start())
        context.marks_replaced.connect(self._learn_soon.start)
        context.scans.finished.connect(self._note_own_scan)

    def look(self) -> None:
        """Tell the views of whatever another process has changed."""
        if not self._looking.busy:
            # A failing disk is reported by whatever the user does next, not every second.
            self._looking.request(self._look, failed=lambda _: None)

    def back_up(self) -> None:
        self._context.tasks.bulk(self, self._store.back_up)

    def _look(self) -> None:
        context = self._context
        if context.edits.changed_elsewhere():
            context.tasks.post(context.marks_replaced.emit)
        if (collections := self._store.collections.all()) != self._collections:
            self._collections = collections
            context.tasks.post(context.collections_changed.emit)
        if not context.scans.running and self._note_generation():
            context.tasks.post(context.photos_changed.emit)

    def _note_generation(self) -> bool:
        before, self._generation = self._generation, self._store.photos.generation()
        return before != self._generation

    def _note_own_scan(self) -> None:
        def tell(changed: bool) -> None:
            if changed:
                self._context.photos_changed.emit()

        self._context.tasks.write(self, self._note_generation, tell)

    def _learn(self) -> None:
        context = self._context
        self._learning.request(
            lambda: context.library.curator.retrain(), lambda _: context.taste_changed.emit()
        )

    def _timer(self, interval: int, run: Callable[[], None]) -> QTimer:
        timer = QTimer(self, interval=interval)
        timer.timeout.connect(run)
        return timer
