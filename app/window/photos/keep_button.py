"""A button that says whether a photo is kept, and changes that."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton

from app.window.photos.photo_set import State
from app.window.photos.tile import paint_mark, prepare

_MARK = 18


class KeepButton(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self._state: State | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(_MARK, _MARK))
        self.setToolTip("Keep it or leave it (Space)")
        self.setProperty("role", "state")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._state:
            self._draw(self._state)  # the theme's colours are in the icon
        super().changeEvent(event)

    def show_state(self, state: State) -> None:
        if state is not self._state:
            self._state = state
            self._draw(state)

    def _draw(self, state: State) -> None:
        ratio = self.devicePixelRatioF()
        mark = QPixmap(self.iconSize() * ratio)
        mark.setDevicePixelRatio(ratio)
        mark.fill(Qt.GlobalColor.transparent)
        with QPainter(mark) as painter:
            prepare(painter)
            paint_mark(painter, QRectF(0, 0, _MARK, _MARK), state, on_photo=False)
        self.setIcon(QIcon(mark))
        self.setText(f" {state.value}")
        self.setAccessibleName(f"{state.value}. Keep it or leave it")
