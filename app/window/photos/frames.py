"""A burst or a selection side by side: two at a time to compare, or many to survey."""

import math

import numpy as np
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.window.context import Context
from app.window.look.controls import Label, action, column, row, tool_button
from app.window.look.line_label import LineLabel
from app.window.photos.arrows import pan_by_key, step_of
from app.window.photos.model import NOWHERE, PhotoModel
from app.window.photos.pane import Pane
from app.window.photos.zoom import Zoom
from core.store.table import Ids

_SURVEY_PAGE = 9
_FOOTER_HEIGHT = 60
_FACE_EDGES = {True: 96, False: 64}  # by whether there are only two panes
_HINTS = {
    True: "← → change the right-hand photo · ↑ ↓ switch sides · K keeps only the outlined one",
    False: "Arrow keys move the outline · K keeps only the outlined one · Z zooms them all",
}


class Frames(QWidget):
    toggle_clicked = Signal(int)  # a row
    choose_clicked = Signal(int)

    def __init__(self, context: Context, model: PhotoModel, zoom: Zoom) -> None:
        super().__init__()
        self.setAccessibleName("Compare")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.rows: list[int] = []
        self._context = context
        self._model = model
        self._zoom = zoom
        self._ids: Ids = np.empty(0, np.int64)
        self._pairwise = True
        self._pair = [0, 1]  # indices into `rows`
        self._panes: list[Pane] = []
        self._stage = QWidget()
        self._hint = LineLabel(role="muted")
        self._counter = Label(role="muted")
        previous = action(self, "Previous frame", lambda: self.step(-1), icon_name="caret-left")
        following = action(self, "Next frame", lambda: self.step(1), icon_name="caret-right")
        footer = row(
            *(self._hint, None, tool_button(previous), self._counter, tool_button(following)),
            margins=(10, 0, 4, 0),
        )
        layout = column(self._stage, footer, spacing=4, margins=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        model.rearranged.connect(self._find_rows)
        model.marks_changed.connect(self._refresh)
        model.cursor_moved.connect(self._refresh)

    @property
    def panes(self) -> list[Pane]:
        return [pane for pane in self._panes if not pane.isHidden()]

    def present(self, rows: list[int], *, pairwise: bool) -> None:
        self.rows, self._pairwise = rows, pairwise
        self._ids = self._model.photos.ids[rows]
        first = rows.index(self._model.current) if self._model.current in rows else 0
        self._pair = [first, (first + 1) % len(rows)]
        self.setAccessibleName("Compare" if pairwise else "Survey")
        self._hint.setText(_HINTS[pairwise])
        self._model.make_current(rows[first])

    def clear(self) -> None:
        self.rows, self._ids = [], np.empty(0, np.int64)

    def step(self, by: int) -> None:
        index = self._index()
        if not self._pairwise:
            index = min(max(index + by, 0), len(self.rows) - 1)
        elif len(self.rows) == 2:
            index = self._pair[by > 0]
        else:
            index = (self._pair[1] + by) % len(self.rows)
            if index == self._pair[0]:
                index = (index + by) % len(self.rows)
            self._pair[1] = index
        self._model.make_current(self.rows[index])

    def hold(self, row: int) -> None:
        """Move the frame just chosen to the left, for the others to be compared with."""
        if row == self.rows[self._pair[1]] and len(self.rows) > 2:
            self._pair.reverse()
            self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = step_of(event)
        if pan_by_key(self._zoom, event):
            return
        if not by:
            event.ignore()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.step(by)
        elif self._pairwise:
            self._model.make_current(self.rows[self._pair[self._index() == self._pair[0]]])
        else:
            self.step(by * self._columns(self._shown()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._showing():
            self._place(self._shown())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _index(self) -> int:
        return self.rows.index(self._model.current) if self._model.current in self.rows else 0

    def _shown(self) -> list[int]:
        if self._pairwise:
            return [self.rows[index] for index in self._pair]
        start = self._index() // _SURVEY_PAGE * _SURVEY_PAGE
        return self.rows[start : start + _SURVEY_PAGE]

    def _find_rows(self) -> None:
        """Rows are numbered afresh when the photos are read again."""
        photos = self._model.photos
        rows = photos.rows_of(self._ids)
        row_of = dict(zip(photos.ids[rows].tolist(), rows.tolist(), strict=True))
        self.rows = [row_of[each] for each in self._ids.tolist() if each in row_of]
        if max(self._pair) >= len(self.rows):
            self._pair = [0, 1]

    def _face_edge(self, rows: list[int]) -> int:
        return _FACE_EDGES[len(rows) <= 2] if any(map(self._model.photos.has_faces, rows)) else 0

    def _columns(self, rows: list[int]) -> int:
        """As many as make the photos largest."""
        photos, count = self._model.photos, len(rows)
        aspect = float(np.median(photos.width[rows] / photos.height[rows]))
        below = _FOOTER_HEIGHT + self._face_edge(rows)

        def photo_height(columns: int) -> float:
            height = self._stage.height() / math.ceil(count / columns) - below
            return min(height, self._stage.width() / columns / aspect)

        return 2 if self._pairwise else max(range(1, count + 1), key=photo_height)

    def _showing(self) -> bool:
        return len(self.rows) > 1 and self._model.current != NOWHERE and self.isVisible()

    def _refresh(self) -> None:
        if not self._showing():
            return
        if self._pairwise and self._index() not in self._pair:
            self._pair[1] = self._index()
        shown = self._shown()
        while len(self._panes) < len(shown):
            self._panes.append(self._new_pane())
        self._place(shown)
        photos, face_edge = self._model.photos, self._face_edge(shown)
        for pane, each in zip(self._panes, shown, strict=False):
            pane.show_photo(photos, each, current=each == self._model.current, face_edge=face_edge)
        for number, pane in enumerate(self._panes):
            pane.setVisible(number < len(shown))
        self._counter.setText(f"{self._index() + 1:,} of {len(self.rows):,}")

    def _place(self, shown: list[int]) -> None:
        columns = self._columns(shown)
        width = self._stage.width() // columns
        height = self._stage.height() // math.ceil(len(shown) / columns)
        for number, pane in enumerate(self._panes[: len(shown)]):
            line, place = divmod(number, columns)
            pane.setGeometry(QRect(place * width, line * height, width, height))

    def _new_pane(self) -> Pane:
        pane = Pane(self._context, self._zoom)
        pane.setParent(self._stage)
        pane.pressed.connect(self._model.make_current)
        pane.toggle_clicked.connect(self.toggle_clicked)
        pane.choose_clicked.connect(self.choose_clicked)
        return pane
