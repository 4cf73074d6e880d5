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
# Enough to keep every core decoding while other pictures are flushed.
DECODE_THREADS = usable_cores() + DISK_THREADS
_decoders = ThreadPoolExecutor(usable_cores(), thread_name_prefix="decoder")
# Handing a small file to a thread costs more than reading it.
_BATCH_BYTES = 1 << 20
_BATCH_ITEMS = 32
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


def on_a_free_core(work: Callable[[], R]) -> R:
    """Always on the same few threads, since each keeps the memory of its largest picture."""
    return _decoders.submit(work).result()


@contextmanager
def in_order(
    work: Callable[[T], R],
    items: Iterable[T],
    threads: int = DISK_THREADS,
    size: Callable[[T], int] = lambda _: _BATCH_BYTES,
) -> Iterator[Iterator[tuple[T, R]]]:
    """Each item with its result, worked only a little ahead. No thread outlives the block.

    Items whose `size`, in bytes to be read, is small go to a thread several at a time.
    """
    pool = ThreadPoolExecutor(threads, thread_name_prefix="export")
    ahead: deque[tuple[Future[None], list[tuple[T, R]]]] = deque()

    def run(batch: list[T], done: list[tuple[T, R]]) -> None:
        for item in batch:
            done.append((item, work(item)))

    def oldest() -> Iterator[tuple[T, R]]:
        future, done = ahead.popleft()
        error = future.exception()
        yield from done  # what was finished before an error still counts
        if error:
            raise error

    def results() -> Iterator[tuple[T, R]]:
        for batch in _batches(items, size):
            done: list[tuple[T, R]] = []
            ahead.append((pool.submit(run, batch, done), done))
            if len(ahead) > 2 * threads:
                yield from oldest()
        while ahead:
            yield from oldest()

    try:
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= _BATCH_BYTES or len(batch) == _BATCH_ITEMS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
