"""Running an export's work on a few threads, in order and with progress."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from core.cores import usable_cores
from core.progress import Progress, Unit

T = TypeVar("T")
R = TypeVar("R")

# Enough to hash one file while another is flushed; more would make a hard disk seek.
DISK_THREADS = 4
DECODE_THREADS = min(usable_cores(), 8)
_REPORT_SECONDS = 0.05
COPYING = "Copying and checking"


class Meter:
    """One phase's progress. Any thread may advance it, and so learns of a cancellation."""

    def __init__(self, progress: Progress, label: str, total: int, unit: Unit = "items") -> None:
        self._progress = progress
        self._label = label
        self._total = total
        self._unit = unit
        self._done = 0
        self._reported = 0.0
        self._lock = threading.Lock()
        self.advance(0)

    def advance(self, amount: int = 1) -> None:
        self._progress.checkpoint()
        with self._lock:
            # A photo that is read again from a second copy would pass the total.
            before, self._done = self._done, min(self._done + amount, self._total)
            now = time.monotonic()
            if now - self._reported >= _REPORT_SECONDS or before < self._done == self._total:
                self._reported = now
                self._progress.report(self._label, self._done, self._total, self._unit)


@contextmanager
def in_order(
    work: Callable[[T], R], items: Iterable[T], threads: int = DISK_THREADS
) -> Iterator[Iterator[tuple[T, R]]]:
    """Each item with its result, worked only a little ahead. No thread outlives the block."""
    pool = ThreadPoolExecutor(threads, thread_name_prefix="export")

    def results() -> Iterator[tuple[T, R]]:
        ahead: deque[tuple[T, Future[R]]] = deque()
        for item in items:
            ahead.append((item, pool.submit(work, item)))
            if len(ahead) > 2 * threads:
                oldest, future = ahead.popleft()
                yield oldest, future.result()
        for oldest, future in ahead:
            yield oldest, future.result()

    try:
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)
