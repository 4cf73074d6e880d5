"""What a browser's views show: the photos in order, the current one and the selection.

A *row* indexes the `PhotoSet`. A *position* counts the photos on show, which leaves out those
that are filtered away or lie inside a closed stack.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from app.window.photos.photo_set import ALONE, Arrangement, Heading, PhotoSet
from core.curation.arrays import Flags, are_among
from core.store.table import Rows

NOWHERE = -1


class PhotoModel(QObject):
    about_to_rearrange = Signal()
    rearranged = Signal()  # positions have changed
    marks_changed = Signal()
    cursor_moved = Signal()  # the current photo or the selection

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.photos = PhotoSet()
        self.arrangement = Arrangement(np.empty(0, np.intp))
        self.current = NOWHERE  # a row; while comparing, it may lie inside a closed stack
        self.pointed = False
        self.selected: Flags = np.zeros(0, bool)  # by row
        self._opened: Flags = np.zeros(0, bool)  # by row
        self._anchor = NOWHERE  # the row from which a range is selected
        self._fold()

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def position(self) -> int:
        return NOWHERE if self.current == NOWHERE else int(self.position_of[self.current])

    @property
    def current_id(self) -> int | None:
        return None if self.current == NOWHERE else int(self.photos.ids[self.current])

    def selection(self) -> Rows:
        """The selected rows, in the order shown."""
        return self.rows[self.selected[self.rows]]

    def are_closed(self, rows: Rows | int) -> Flags:
        """Whether each row is shown for, or hidden in, a closed stack."""
        position = self.position_of[rows]
        closed: Flags = (position != NOWHERE) & (self.depth[position] > 1) & ~self._opened[rows]
        return closed

    def heading(self, section: int) -> Heading:
        assert self.arrangement.section is not None
        row = self.rows[self.section_starts[section]]
        return self.arrangement.headings[int(self.arrangement.section[row])]

    def kept_in(self, first: int, end: int) -> tuple[int, int]:
        """How many photos are kept, and of how many, at these positions and inside them."""
        rows = self.arrangement.order[self._span_starts[first] : self._span_starts[end]]
        return int(self.photos.keep[rows].sum()), len(rows)

    def show(self, photos: PhotoSet, arrangement: Arrangement) -> None:
        """The current photo, the selection and open stacks carry over where they can."""
        self.about_to_rearrange.emit()
        # Until a photo has been pointed out, the current one is simply the first.
        before, current_id = self.photos, self.current_id if self.pointed else None
        self.selected = are_among(photos.ids, before.ids[self.selected])
        self._opened = are_among(photos.ids, before.ids[self._opened])
        self.photos, self.arrangement = photos, arrangement
        found = photos.rows_of([] if current_id is None else [current_id])
        self.current = self._anchor = int(found[0]) if len(found) else NOWHERE
        self._fold()
        self.pointed = self.position != NOWHERE
        if not self.pointed:
            self.current = self._anchor = int(self.rows[0]) if len(self) else NOWHERE
        self.selected &= self.position_of != NOWHERE
        self.rearranged.emit()
        self.marks_changed.emit()
        self.cursor_moved.emit()

    def update(self, photos: PhotoSet) -> None:
        """The same rows with other marks. Nothing moves, unless a hidden frame is now kept."""
        newly_kept = np.flatnonzero(photos.keep & ~self.photos.keep)
        self.photos = photos
        positions = self.position_of[newly_kept]
        if not photos.keep[self.rows[positions[positions != NOWHERE]]].all():
            self._refold()
        self.marks_changed.emit()

    def retitle(self, headings: list[Heading]) -> None:
        """Put these in place of the first headings."""
        rest = self.arrangement.headings[len(headings) :]
        self.arrangement = replace(self.arrangement, headings=[*headings, *rest])
        self.marks_changed.emit()

    def go_to(self, position: int, *, extend: bool = False) -> None:
        """Make a photo current. `extend` selects the range up to it, as Shift does."""
        if not len(self):
            return
        position = min(max(position, 0), len(self) - 1)
        self.current = int(self.rows[position])
        if not extend:
            self._anchor = self.current
        first, last = sorted((int(self.position_of[self._anchor]), position))
        self.select(self.rows[first : last + 1])

    def toggle_selected(self, position: int) -> None:
        self.current = self._anchor = int(self.rows[position])
        self.selected[self.current] ^= True
        self.pointed = True
        self.cursor_moved.emit()

    def select(self, rows: Rows) -> None:
        self.selected = np.zeros(len(self.photos), bool)
        self.selected[rows] = True
        self.pointed = True
        self.cursor_moved.emit()

    def make_current(self, row: int) -> None:
        """Leaves the selection as it is."""
        self.current, self.pointed = row, True
        self.cursor_moved.emit()

    def reveal(self, rows: Rows) -> bool:
        """Select those of `rows` that are not filtered away, and say whether there were any."""
        rows = rows[self.position_of[rows] != NOWHERE]
        if not len(rows):
            return False
        if len(rows) == 1 and self.rows[self.position_of[rows[0]]] != rows[0]:
            self.toggle_stack(int(rows[0]))
        self.current = self._anchor = int(self.rows[self.position_of[rows].min()])
        # After undoing a bulk change, the next key must not hit all of those photos unawares.
        self.select(np.array([self.current]))
        return True

    def toggle_stack(self, row: int) -> None:
        if self.depth[self.position_of[row]] > 1:
            self._opened[self.photos.frames(row)] = not self._opened[row]
            self._refold()
            self.go_to(int(self.position_of[row]))

    def opened_ids(self) -> list[int]:
        """The photos in open stacks, for `open_stacks`."""
        return [int(each) for each in self.photos.ids[self._opened & (self.photos.stack != ALONE)]]

    def open_stacks(self, photo_ids: Iterable[int]) -> None:
        self._opened[self.photos.rows_of(photo_ids)] = True
        self._refold()

    def toggle_all_stacks(self) -> None:
        self._opened[:] = not self._opened[self.photos.stack != ALONE].any()
        self._refold()
        self.go_to(self.position)

    def go_to_stack(self, direction: int) -> bool:
        """Go to the next stack or the one before, and say whether there was one."""
        stack = self.photos.stack[self.rows]
        positions = np.flatnonzero((self.depth > 1) & (stack != self.photos.stack[self.current]))
        ahead = positions[(positions - self.position) * direction > 0][::direction]
        if len(ahead):
            self.go_to(int(ahead[0]))
        return len(ahead) > 0

    def _refold(self) -> None:
        self.about_to_rearrange.emit()
        self._fold()
        self.rearranged.emit()

    def _fold(self) -> None:
        """Work out what is on show: of a closed stack, only its kept or else its best frame."""
        photos, order = self.photos, self.arrangement.order
        stack = photos.stack[order] if self.arrangement.stacked else np.full(len(order), ALONE)
        starts_group = (stack == ALONE) | _differs_from_previous(stack)
        group = np.cumsum(starts_group) - 1
        self._opened[order] = np.bincount(group, self._opened[order])[group] > 0
        starts_span = starts_group | self._opened[order]
        starts = np.flatnonzero(starts_span)
        merit = 2 * photos.keep.astype(np.int64)
        if photos.review:
            merit += photos.padded(photos.review.leads)
        # The index rides in the low digits, so that the maximum also says where it was found.
        count = max(1, len(order))
        best = np.maximum.reduceat(merit[order] * count + np.arange(len(order))[::-1], starts)

        self.rows: Rows = order[count - 1 - best % count]  # by position
        self.depth = np.bincount(group)[group[starts]]  # by position: frames in its stack
        self.frame_number = starts - np.flatnonzero(starts_group)[group[starts]] + 1
        self.position_of: Rows = np.full(len(photos), NOWHERE)  # by row
        self.position_of[order] = np.cumsum(starts_span) - 1
        self._span_starts = np.append(starts, len(order))
        section = self.arrangement.section
        self.section_starts: Rows = np.flatnonzero(
            [] if section is None else _differs_from_previous(section[self.rows])
        )


def _differs_from_previous(values: Rows) -> Flags:
    return np.not_equal(np.diff(values, prepend=values[:1] - 1), 0)
