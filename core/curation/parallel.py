"""Using several cores, with a block of photos for each.

The linear algebra library's own threads share out every small product and spin until all are done.
That gains little, and takes several times as long whenever a scan has one of their cores.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from core.cores import usable_cores

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 4  # more would only wait for the interpreter


class _Limit:
    """The library's setting is the whole process's, so the last thread to leave puts it back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._undo = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._undo.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._undo.close()


unthreaded_algebra = _Limit()


def in_parallel(work: Callable[[T], R], parts: Iterable[T]) -> Iterator[R]:
    """As `map`."""
    parts = list(parts)
    threads = min(len(parts), usable_cores(), _MOST_THREADS)
    if threads < 2:
        yield from map(work, parts)
        return
    with unthreaded_algebra(), ThreadPoolExecutor(threads, "blocks") as pool:
        yield from pool.map(work, parts)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
