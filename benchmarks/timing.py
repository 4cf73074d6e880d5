"""The clock that the benchmarks share."""

import statistics
import timeit
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    return typical_seconds(work, repeats=1)


def typical_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    # timeit would switch the garbage collector off, which users do not.
    return statistics.median(timeit.repeat(work, "gc.enable()", number=1, repeat=repeats))
