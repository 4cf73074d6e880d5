"""Work of which only the newest request matters."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject

from app.window.work.tasks import Done, Failed

T = TypeVar("T")
Pool = Callable[[QObject, Callable[[], Any], Done[Any], Failed], None]


class Latest(QObject):
    """Runs one request at a time in `pool`, such as `tasks.run`. A newer one replaces the rest."""

    def __init__(self, owner: QObject, pool: Pool) -> None:
        super().__init__(owner)
        self._pool = pool
        self._newest: tuple[Callable[[], Any], Done[Any], Failed] | None = None
        self._running = False

    @property
    def busy(self) -> bool:
        return self._newest is not None

    def request(self, work: Callable[[], T], done: Done[T] = None, failed: Failed = None) -> None:
        self._newest = work, done, failed
        self._start()

    def drop(self) -> None:
        self._newest = None

    def _start(self) -> None:
        if self._running or (request := self._newest) is None:
            return
        work, done, failed = request

        def end(callback: Callable[[Any], object] | None, outcome: object) -> None:
            self._running = False
            if self._newest is not request:
                self._start()
                return
            self._newest = None
            if callback:
                callback(outcome)

        self._running = True
        self._pool(
            self, work, lambda result: end(done, result), lambda error: end(failed or _raise, error)
        )


def _raise(error: BaseException) -> None:
    raise error
