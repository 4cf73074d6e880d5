"""How long work reports to, and is steered by, whoever started it."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from core.errors import CancelledError

Unit = Literal["items", "bytes"]


@dataclass(frozen=True, slots=True)
class Step:
    label: str
    done: int
    total: int | None
    unit: Unit = "items"


class Progress:
    """The worker calls `report` and `checkpoint`; any other thread may pause or cancel."""

    def __init__(self, listener: Callable[[Step], None] | None = None) -> None:
        self._listener = listener
        self._running = threading.Event()
        self._running.set()
        self.cancelled = False

    @property
    def paused(self) -> bool:
        return not self._running.is_set()

    def report(self, label: str, done: int, total: int | None, unit: Unit = "items") -> None:
        if self._listener:
            self._listener(Step(label, done, total, unit))

    def checkpoint(self) -> None:
        """Wait while paused; raise `CancelledError` once cancelled."""
        self._running.wait()
        if self.cancelled:
            raise CancelledError

    def pause(self) -> None:
        if not self.cancelled:
            self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def cancel(self) -> None:
        self.cancelled = True
        self._running.set()
