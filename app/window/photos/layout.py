"""Where each photo lies in the grid: lines of equal width, in which no photo is cropped."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRect

from core.store.table import Numbers, Rows

MARGIN = 20
GAP = 16
HEADING_HEIGHT = 56
_NARROWEST_HEADING = 215
_SECTION_GAP = 32
# Beyond these, a panorama or a long screenshot is fitted inside its place.
_NARROWEST, _WIDEST = 0.45, 3.5


class GridLayout:
    """Array arithmetic, bar one step for each line, so that 100,000 photos cause no stall."""

    def __init__(self, aspects: Numbers, section_starts: Rows, width: int, height: int) -> None:
        """`height` is what a line should be near; a full one is scaled to fill `width` exactly."""
        count = len(aspects)
        self._aspects = aspects.clip(_NARROWEST, _WIDEST)
        self._room = room = max(1, width - 2 * MARGIN)
        self._section_starts = section_starts
        edges = np.append(0, np.cumsum(self._aspects * height + GAP))
        self._indents = _share_lines(np.diff(edges[np.append(section_starts, count)]) - GAP, room)
        breaks = np.append(section_starts[self._indents == 0], count)
        self._starts = _break_lines(edges, breaks, room)
        self._ends = np.append(self._starts[1:], count)[: len(self._starts)]
        # The sections that begin on a line are those from its number here to the next line's.
        self._sections = np.searchsorted(section_starts, np.append(self._starts, count))
        headings = np.diff(self._sections)

        gaps = GAP * (self._ends - self._starts)
        natural = edges[self._ends] - edges[self._starts] - gaps
        filling = height * np.maximum(1, room + GAP - gaps) / natural
        ragged = (headings > 1) | (np.isin(self._ends, breaks) & (filling > height * 1.1))
        self._scales = np.where(ragged, height, np.minimum(filling, height * 1.6))
        self._heights = np.maximum(1, self._scales.round().astype(np.int64))
        bottoms = np.cumsum(self._heights + GAP + (headings > 0) * HEADING_HEIGHT)
        bottoms += (6 if len(section_starts) else MARGIN) - GAP
        self._tops = bottoms - self._heights
        self.height = int(bottoms[-1]) + MARGIN if count else 0

    def tiles(self, top: int, bottom: int) -> Iterator[tuple[int, QRect]]:
        """The position and place of every photo on a line between those heights."""
        for line in range(self._line_at(top), np.searchsorted(self._tops, bottom + GAP)):
            yield from self._line(line)

    def headings(self, top: int, bottom: int) -> Iterator[tuple[int, QRect]]:
        for line in range(*np.searchsorted(self._tops, (top, bottom + HEADING_HEIGHT))):
            first, end = self._sections[line : line + 2].tolist()
            y, lefts = int(self._tops[line]) - HEADING_HEIGHT, self._indents[first:end].tolist()
            for section, (left, right) in enumerate(pairwise([*lefts, self._room + GAP]), first):
                yield section, QRect(MARGIN + left, y, right - left - GAP, HEADING_HEIGHT)

    def rect(self, position: int) -> QRect:
        return dict(self._line(self._line_of(position)))[position]

    def line_towards(self, position: int, x: int, distance: int) -> int:
        """The photo nearest `x`, on the line that is `distance` pixels away or at least one."""
        here = self._line_of(position)
        line = self._line_at(int(self._tops[here]) + distance)
        if line == here:
            line += 1 if distance > 0 else -1
        if not 0 <= line < len(self._starts):
            return position
        return min(self._line(line), key=lambda tile: abs(tile[1].center().x() - x))[0]

    def _line_of(self, position: int) -> int:
        return int(np.searchsorted(self._starts, position, "right")) - 1

    def _line_at(self, y: int) -> int:
        return max(0, int(np.searchsorted(self._tops, y, "right")) - 1)

    def _line(self, line: int) -> Iterator[tuple[int, QRect]]:
        first, top, height = (int(each[line]) for each in (self._starts, self._tops, self._heights))
        widths = self._aspects[first : self._ends[line]] * self._scales[line]
        here = slice(*self._sections[line : line + 2])
        indents = dict(
            zip(self._section_starts[here].tolist(), self._indents[here].tolist(), strict=True)
        )
        left = 0.0
        for position, width in enumerate(widths.tolist(), first):
            left = indents.get(position, left)
            x = round(left)
            yield position, QRect(MARGIN + x, top, round(left + width) - x, height)
            left += width + GAP


def _share_lines(widths: Numbers, room: int) -> Rows:
    """How far in each section begins. Small ones stand side by side, to leave less bare."""
    indents, left = [], 0
    for width in np.maximum(np.ceil(widths), _NARROWEST_HEADING).astype(int).tolist():
        left = left if left + width <= room else 0
        indents.append(left)
        left += width + _SECTION_GAP
    return np.array(indents, np.intp)


def _break_lines(edges: Numbers, breaks: Rows, room: int) -> Rows:
    """The first position of each line, which ends at a break or nearest to filling `room`."""
    count = len(edges) - 1
    ends = np.searchsorted((edges[:-1] + edges[1:]) / 2, edges[:-1] + room + GAP)
    next_break = np.repeat(breaks, np.diff(breaks, prepend=0))
    following = np.minimum(np.maximum(ends, np.arange(1, count + 1)), next_break).data
    starts, position = [], 0
    while position < count:
        starts.append(position)
        position = following[position]
    return np.array(starts, np.intp)
