"""One photo at a time, over a filmstrip."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.window.context import Context
from app.window.look.controls import Label, action, button, column, frame, row, tool_button
from app.window.look.line_label import LineLabel
from app.window.photos.arrows import pan_by_key, step_of
from app.window.photos.canvas import PhotoCanvas
from app.window.photos.filmstrip import Filmstrip
from app.window.photos.keep_button import KeepButton
from app.window.photos.model import NOWHERE, PhotoModel
from app.window.photos.stars import Stars
from app.window.photos.zoom import Zoom

_AHEAD = (1, -1, 2, 3)  # in the direction of travel


class Loupe(QWidget):
    def __init__(self, context: Context, model: PhotoModel, zoom: Zoom) -> None:
        super().__init__()
        self.setAccessibleName("Loupe")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._model = model
        self._zoom = zoom
        self._direction = 1
        self.canvas = PhotoCanvas(context, zoom)
        self.filmstrip = Filmstrip(context, model)
        self.keep_button = KeepButton()
        self.stars = Stars()
        self._name = LineLabel(role="muted")
        self._counter = Label(role="muted")
        self._zoom_button = button("", zoom.toggle, "quiet", "magnifying-glass-plus")
        self._zoom_button.setToolTip("Switch between the whole photo and 100% (Z)")
        previous = action(self, "Previous photo", lambda: self.step(-1), icon_name="caret-left")
        following = action(self, "Next photo", lambda: self.step(1), icon_name="caret-right")
        caption = row(
            *(self.keep_button, self.stars, self._name, None, self._zoom_button),
            *(tool_button(previous), self._counter, tool_button(following)),
            margins=(16, 2, 12, 8),
        )
        self.setLayout(
            column(frame("", column(self.canvas, margins=4)), caption, self.filmstrip, spacing=0)
        )
        for signal in (model.cursor_moved, model.marks_changed, zoom.changed):
            signal.connect(self._refresh)

    def step(self, by: int) -> None:
        self._direction = 1 if by > 0 else -1
        self._model.go_to(self._model.position + by)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (pan_by_key(self._zoom, event) or self._step_by_key(event)):
            event.ignore()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _step_by_key(self, event: QKeyEvent) -> bool:
        ends: dict[int, int] = {
            Qt.Key.Key_Home: -len(self._model),
            Qt.Key.Key_End: len(self._model),
        }
        if by := ends.get(event.key()) or step_of(event):
            self.step(by)
        return bool(by)

    def _refresh(self) -> None:
        model, photos, here = self._model, self._model.photos, self._model.position
        if here == NOWHERE or not self.isVisible():
            return
        ahead = [here + self._direction * step for step in _AHEAD]
        neighbours = [int(photos.ids[model.rows[at]]) for at in ahead if 0 <= at < len(model)]
        self.canvas.show_photo(photos, model.current, neighbours)
        self.keep_button.show_state(photos.state(model.current))
        self.stars.show_stars(photos.stars(model.current))
        self._name.setText(photos.name(model.current))
        self._counter.setText(f"{here + 1:,} of {len(model):,}")
        self._zoom_button.setText(f"{self._zoom.scale:.0%}" if self._zoom.scale else "Fit")
