"""Array types, and the few operations on groups of rows that the rest of curation shares."""

import io
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.store.table import Ids, Rows, Vectors
from core.vision.records import Floats

Flags = NDArray[np.bool_]
Groups = NDArray[np.intp]  # a number for each row, from 0 up; rows that share one belong together

# Small enough that a block of features stays in the processor's cache.
_BLOCK = 512
_FEW = 10


class Record:
    """For a dataclass whose fields are all arrays. It is stored as .npz, without pickle."""

    def arrays(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **self.arrays())
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content)) as file:
            return cls(**file)


class Columns(Record):
    """A record whose arrays all have one row for each photo."""

    def __len__(self) -> int:
        return len(next(iter(self.arrays().values())))

    def take(self, rows: Rows | Flags | slice) -> Self:
        return type(self)(**{name: column[rows] for name, column in self.arrays().items()})

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        names = parts[0].arrays()
        return cls(**{name: np.concatenate([getattr(p, name) for p in parts]) for name in names})


def blocks(count: int, size: int = _BLOCK) -> Iterator[slice]:
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def widened(halves: NDArray[np.floating]) -> Floats:
    """In single precision: exact for finite numbers, and six times as fast as NumPy's `astype`."""
    if halves.dtype != np.float16:
        return halves.astype(np.float32)
    bits = halves.view(np.int16).astype(np.int32)
    bits <<= 13
    bits &= ~0x7000_0000  # where the sign has spread into the exponent
    singles = bits.view(np.float32)
    singles *= 2.0**112  # from the one exponent's bias to the other's
    return singles


def are_among(ids: Ids, wanted: Ids | Iterable[int]) -> Flags:
    """As `np.isin`, which takes ten times as long over many ids, and holds the interpreter."""
    wanted = np.sort(wanted if isinstance(wanted, np.ndarray) else np.fromiter(wanted, np.int64))
    if len(wanted) < _FEW:
        return np.isin(ids, wanted)
    order, flags = np.argsort(ids), np.empty(len(ids), bool)
    rising = ids[order]
    flags[order] = wanted.take(np.searchsorted(wanted, rising), mode="clip") == rising
    return flags


def renumbered(labels: NDArray[Any]) -> Groups:
    """The same groups, numbered from 0 in the order in which they first appear."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def numbered(labels: Iterable[Hashable]) -> Groups:
    """As `renumbered`, for text, which NumPy would sort slowly while holding the interpreter."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)


def sizes(groups: Groups) -> NDArray[np.intp]:
    """For each row, the size of its group."""
    return np.bincount(groups)[groups]


def any_in_group(groups: Groups, flags: Flags) -> Flags:
    return np.bincount(groups, weights=flags)[groups] > 0


def rank_in_group(groups: Groups, *merits: NDArray[Any]) -> NDArray[np.intp]:
    """0 for the best row of each group, 1 for the next. Later merits break ties, then the row."""
    order = np.lexsort((*(-merit.astype(np.float64) for merit in reversed(merits)), groups))
    ranks = np.empty(len(groups), np.intp)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def best_in_group(groups: Groups, *merits: NDArray[Any]) -> Rows:
    """For each row, the row that is the best of its group."""
    best = np.flatnonzero(rank_in_group(groups, *merits) == 0)
    by_group = np.zeros(groups.max(initial=-1) + 1, np.intp)
    by_group[groups[best]] = best
    return by_group[groups]


def median_in_group(groups: Groups, values: Floats) -> Floats:
    """For each row, the median of its group."""
    order = np.lexsort((values, groups))
    start, size = np.searchsorted(groups[order], groups), sizes(groups)
    lower, upper = order[start + (size - 1) // 2], order[start + size // 2]
    return np.asarray((values[lower] + values[upper]) / 2)


def cosines(embedding: Vectors, first: Rows, second: Rows) -> Floats:
    """Between each row in `first` and its counterpart in `second`."""
    result = np.empty(len(first), np.float32)
    for block in blocks(len(first)):
        pair = (widened(embedding[rows[block]]) for rows in (first, second))
        result[block] = np.vecdot(*pair)
    return result


def ramp(values: NDArray[Any], start: float, end: float) -> Floats:
    """0 at `start`, 1 at `end`, straight between them and level beyond."""
    return np.asarray(np.clip((values - start) / (end - start), 0, 1), np.float32)
