"""Where each photo lies in the grid: lines of equal width, in which no photo is cropped."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QRect

from core.store.table import Numbers, Rows

MARGIN = 20
GAP = 16
HEADING_HEIGHT = 44
# Beyond these, a panorama or a long screenshot is fitted inside its place.
_NARROWEST, _WIDEST = 0.45, 3.5


class GridLayout:
    """Array arithmetic, bar one addition for each line, so that 100,000 photos cause no stall."""

    def __init__(self, aspects: Numbers, section_starts: Rows, width: int, height: int) -> None:
        """`height` is what a line should be near; each is scaled to fill `width` exactly."""
        self._aspects = aspects.clip(_NARROWEST, _WIDEST)
        self._room = max(1, width - 2 * MARGIN)
        count = len(aspects)
        self._starts = _break_lines(self._aspects * height + GAP, section_starts, self._room + GAP)
        ends = np.append(self._starts[1:], count)[: len(self._starts)]
        summed = np.concatenate([[0], np.cumsum(self._aspects)])
        room = np.maximum(1, self._room - GAP * (ends - self._starts - 1))
        filling = room / (summed[ends] - summed[self._starts])
        ragged = np.isin(ends, np.append(section_starts, count)) & (filling > height * 1.1)
        self._scales = np.where(ragged, height, np.minimum(filling, height * 1.6))
        self._heights = np.maximum(1, self._scales.round().astype(np.int64))
        headed = np.isin(self._starts, section_starts)
        bottoms = np.cumsum(self._heights + GAP + headed * HEADING_HEIGHT)
        bottoms -= GAP - 4 if len(section_starts) else GAP - MARGIN
        self._ends = ends
        self._tops = bottoms - self._heights
        self._heading_tops = self._tops[headed] - HEADING_HEIGHT
        self.height = int(bottoms[-1]) + MARGIN if count else 0

    def tiles(self, top: int, bottom: int) -> Iterator[tuple[int, QRect]]:
        """The position and place of every photo on a line between those heights."""
        for line in range(self._line_at(top), np.searchsorted(self._tops, bottom + GAP)):
            yield from self._line(line)

    def headings(self, top: int, bottom: int) -> Iterator[tuple[int, QRect]]:
        first, end = np.searchsorted(self._heading_tops, (top - HEADING_HEIGHT, bottom))
        for section in range(first, end):
            y = int(self._heading_tops[section])
            yield section, QRect(MARGIN, y, self._room, HEADING_HEIGHT)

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
        left = float(MARGIN)
        for position, width in enumerate(widths.tolist(), first):
            yield position, QRect(round(left), top, round(left + width) - round(left), height)
            left += width + GAP


def _break_lines(widths: Numbers, section_starts: Rows, room: int) -> Rows:
    """The first position of each line. A line ends where it comes nearest to filling `room`."""
    count = len(widths)
    here = np.arange(count)
    lefts = np.cumsum(widths) - widths
    ends = np.searchsorted(lefts + widths / 2, lefts + room)
    bounds = np.unique(np.concatenate([[0], section_starts, [count]]))
    section_ends = np.repeat(bounds[1:], np.diff(bounds))
    following = memoryview(np.minimum(np.maximum(ends, here + 1), section_ends))
    starts, position = [], 0
    while position < count:
        starts.append(position)
        position = following[position]
    return np.array(starts, np.intp)
