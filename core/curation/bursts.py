"""Stacking the frames of one shot, and the copies of one picture."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.curation import neighbours, timeline
from core.curation.arrays import Flags, Groups, Record, ramp, renumbered, sizes
from core.curation.neighbours import Pairs
from core.curation.panoramas import Thumbnail
from core.curation.series import find_series
from core.store.table import Numbers, PhotoTable, Rows
from core.vision.concepts import DOCUMENTS, concepts
from core.vision.records import Floats, Quality

# The longer the pause between two frames, the more alike they must be.
_PAUSES = (2, 10, 60, 300)  # seconds
_COSINES = (0.885, 0.915, 0.94, 0.965)
# With no time to go by, the layout stands in for it.
_UNDATED_BITS = (8, 12, 20, 24)
_UNDATED_COSINES = (0.8, 0.95, 0.97, 0.98)
# A frame that is blurred or badly exposed means less to the encoder, but keeps its layout.
_SAME_LAYOUT_BITS = 12
_SAME_LAYOUT_COSINE = 0.65
_CLIPPING_BITS = 10  # of the hash, that burnt-out highlights may flip
_SAME_LAYOUT_PAUSE = 30
_SAME_DOCUMENT_COSINE = 0.98
_COPY_BITS = 6
_COPY_COSINE = 0.85
# How far below the bar the two ends of a stack may fall. More would let look-alikes chain.
_SLACK = 0.04
_DATED_REACH = 16
_UNDATED_REACH = 512


@dataclass(frozen=True, eq=False)
class Bursts(Record):
    stack: Groups  # a lone photo is a stack of one
    series: Groups  # brackets and panoramas, which are not stacked; -1 outside any
    lesser_copy: Flags  # a smaller or stripped copy of another photo in its stack

    @property
    def numbers(self) -> Groups:
        """A number for each burst, and -1 for a lone photo."""
        numbers = np.full(len(self.stack), -1, np.intp)
        stacked = sizes(self.stack) > 1
        numbers[stacked] = renumbered(self.stack[stacked])
        return numbers

    def overruled(self, table: PhotoTable, stacks: Mapping[int, int]) -> Self:
        """With the user's own splits and merges, which are `Marks.stacks`."""
        own = {table.row_of[each]: stacks[each] for each in stacks if each in table.row_of}
        if not own:
            return self
        rows = list(own)
        stack, series = self.stack.copy(), self.series.copy()
        stack[rows] = len(table) + renumbered(np.array(list(own.values())))
        series[rows] = -1
        has_original = np.bincount(stack, weights=~self.lesser_copy)[stack] > 0
        return replace(
            self,
            stack=renumbered(stack),
            series=series,
            lesser_copy=self.lesser_copy & has_original,
        )


def find_bursts(table: PhotoTable, thumbnail: Thumbnail | None = None) -> Bursts:
    times = timeline.shutter_times(table)
    order = timeline.in_order(table, times)
    dated = np.isfinite(times[order])
    series = find_series(table, order[dated], times, thumbnail)
    pairs = neighbours.joined(
        neighbours.alike_along(table.embedding, order[dated], _DATED_REACH, _SAME_LAYOUT_COSINE),
        neighbours.alike_along(table.embedding, order[~dated], _UNDATED_REACH, _UNDATED_COSINES[0]),
        neighbours.alike_by_hash(table, _UNDATED_BITS[0]),
    )
    first, second, cosine = pairs
    bits = neighbours.bits_apart(table, first, second)
    lesser = _lesser_of(table, pairs, bits)
    margin = cosine - _least_cosine(
        np.abs(times[first] - times[second]), _layout_gap(table, first, second)
    )
    linked = (margin >= 0) & (series[first] < 0) & (series[second] < 0)
    # To the encoder all receipts are much alike, so for documents the layout must agree too.
    loose = np.flatnonzero(linked & (bits > _COPY_BITS) & (cosine < _SAME_DOCUMENT_COSINE))
    linked[loose] = ~_are_documents(table, first[loose])

    lesser_copy = np.zeros(len(table), bool)
    lesser_copy[lesser[lesser >= 0]] = True
    linked &= ~lesser_copy[first] & ~lesser_copy[second]
    strongest = np.flatnonzero(linked)[np.argsort(-margin[linked], kind="stable")]
    stack = _stack(table, times, first[strongest], second[strongest])

    # A copy follows the one photo that it is closest to, so it cannot tie two shots together.
    copies = np.flatnonzero(lesser >= 0)
    copies = copies[np.argsort(cosine[copies], kind="stable")]
    source = np.arange(len(table))
    source[lesser[copies]] = (first + second - lesser)[copies]
    while not np.array_equal(source, source[source]):
        source = source[source]
    return Bursts(renumbered(stack[source]), series, lesser_copy)


def _layout_gap(table: PhotoTable, first: Rows, second: Rows) -> Floats:
    """Bits of the hash that differ, less those that one frame's clipping would explain."""
    clipped = table.quality[:, Quality._fields.index("clipped_highlights")]
    excused = _CLIPPING_BITS * ramp(np.abs(clipped[first] - clipped[second]), 0.05, 0.4)
    return np.asarray(neighbours.bits_apart(table, first, second) - excused)


def _least_cosine(pause: Numbers, bits: np.ndarray) -> Floats:
    """How alike two photos must look to be one shot. A pause of NaN is unknown."""
    same_layout = bits <= _SAME_LAYOUT_BITS
    dated = np.interp(pause, _PAUSES, _COSINES, right=np.inf)
    dated = np.where(same_layout & (pause <= _SAME_LAYOUT_PAUSE), _SAME_LAYOUT_COSINE, dated)
    undated = np.interp(bits, _UNDATED_BITS, _UNDATED_COSINES)
    return np.where(np.isnan(pause), undated, dated).astype(np.float32)


def _lesser_of(table: PhotoTable, pairs: Pairs, bits: np.ndarray) -> Rows:
    """For each pair, the row that is a reduced copy of the other, or -1.

    Time does not count here: a copy from a messenger is dated when it was sent, if at all.
    """
    first, second, cosine = pairs
    pixels = table.width * table.height
    shape = np.log(table.width / table.height)
    from_camera = np.array([camera is not None for camera in table.camera], bool)
    same = (bits <= _COPY_BITS) & (cosine >= _COPY_COSINE)
    same &= np.abs(shape[first] - shape[second]) < 0.03
    # Two cameras' own times that disagree mean two visits to one view.
    pause = np.abs(table.taken[first] - table.taken[second])
    same &= ~(from_camera[first] & from_camera[second] & (pause > _PAUSES[0]))
    standing = pixels * np.where(from_camera, 100, 1) * np.where(np.isnan(table.taken), 1, 1.2)
    lesser = np.where(standing[first] < standing[second], first, second)
    return np.where(same & (np.abs(np.log(standing[first] / standing[second])) > 0.1), lesser, -1)


def _are_documents(table: PhotoTable, rows: Rows) -> Flags:
    distinct, inverse = np.unique(rows, return_inverse=True)
    known = concepts()
    return known.share_of_kind(known.shares(table.embedding[distinct]), DOCUMENTS)[inverse] > 0.5


def _stack(table: PhotoTable, times: Numbers, first: Rows, second: Rows) -> Groups:
    """Join the pairs in the order given, unless that would put unlike photos in one stack.

    Each stack is held to the frame that founded it, and to a short stretch of time.
    """
    parent = list(range(len(table)))
    count = [1] * len(table)
    earliest, latest = times.tolist(), times.tolist()
    refused = set()

    def founder(row: int) -> int:
        while parent[row] != row:
            row = parent[row]
        return row

    for pair in zip(first.tolist(), second.tolist(), strict=True):
        one, other = founder(pair[0]), founder(pair[1])
        if one == other or (one, other) in refused:
            continue
        moments = [
            t for t in (earliest[one], latest[one], earliest[other], latest[other]) if t == t
        ]
        if (moments and max(moments) - min(moments) > _PAUSES[-1]) or (
            (one, other) != pair and not _founders_agree(table, times, one, other)
        ):
            refused.add((one, other))
            continue
        if count[one] < count[other]:
            one, other = other, one
        parent[other] = one
        count[one] += count[other]
        if moments:
            earliest[one], latest[one] = min(moments), max(moments)
    return np.array([founder(row) for row in range(len(table))], np.intp)


def _founders_agree(table: PhotoTable, times: Numbers, one: int, other: int) -> bool:
    cosine = table.embedding[one].astype(np.float32) @ table.embedding[other].astype(np.float32)
    undated = np.isnan(times[one] - times[other])
    if cosine >= (_UNDATED_COSINES[-1] if undated else _COSINES[1]) - _SLACK:
        return True
    return bool(_layout_gap(table, np.array([one]), np.array([other]))[0] <= _SAME_LAYOUT_BITS + 4)
