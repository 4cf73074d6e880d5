"""Finding the pairs of photos that may be the same shot, without comparing all with all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import blocks, cosines, widened
from core.curation.parallel import in_parallel
from core.store.table import PhotoTable, Rows, Vectors
from core.vision.records import Floats

_MOST_A_PHOTO = 8
_HASH_REACH = 3


class Pairs(NamedTuple):
    first: Rows
    second: Rows
    cosine: Floats


def joined(*parts: Pairs) -> Pairs:
    """Each pair once, with its lower row first."""
    none = Pairs(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.float32))
    first, second, cosine = (np.concatenate(column) for column in zip(none, *parts, strict=True))
    first, second = np.minimum(first, second), np.maximum(first, second)
    _, once = np.unique(first.astype(np.int64) << 32 | second, return_index=True)
    return Pairs(first[once], second[once], cosine[once])


def alike_along(embedding: Vectors, order: Rows, reach: int, least_cosine: float) -> Pairs:
    """Pairs at most `reach` apart in `order`: for each photo, its few closest that follow it."""

    def alike(block: slice) -> Pairs:
        rows = order[block.start : block.stop + reach]
        vectors = widened(embedding[rows])
        cosine = np.tril(np.triu(vectors[: block.stop - block.start] @ vectors.T, 1), reach)
        close = cosine >= least_cosine
        if (crowded := close.sum(axis=1) > _MOST_A_PHOTO).any():
            best = np.argpartition(cosine[crowded], -_MOST_A_PHOTO)[:, -_MOST_A_PHOTO:]
            close[crowded] = False
            close[np.flatnonzero(crowded)[:, None], best] = True
        first, second = np.nonzero(close)
        return Pairs(rows[first], rows[second], cosine[first, second])

    return joined(*in_parallel(alike, blocks(len(order), max(reach, 128))))


def alike_by_hash(table: PhotoTable, most_bits: int) -> Pairs:
    """Pairs with nearly the same perceptual hash, wherever they are in the table.

    Sorting by the hash, rotated a byte at a time, makes neighbours of those that share a run.
    """
    hashes = table.perceptual_hash
    found = []
    for shift in range(0, 64, 8):
        rotated = hashes << np.uint64(shift) | hashes >> np.uint64(-shift % 64)
        order = np.argsort(rotated, kind="stable")
        for step in range(1, _HASH_REACH + 1):
            first, second = order[:-step], order[step:]
            near = bits_apart(table, first, second) <= most_bits
            found.append(Pairs(first[near], second[near], np.empty(near.sum(), np.float32)))
    first, second, _ = joined(*found)
    return Pairs(first, second, cosines(table.embedding, first, second))


def bits_apart(table: PhotoTable, first: Rows, second: Rows) -> NDArray[np.uint8]:
    hashes = table.perceptual_hash
    return np.asarray(np.bitwise_count(hashes[first] ^ hashes[second]))
