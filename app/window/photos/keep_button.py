"""A button that says whether a photo is kept, and changes that."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton

from app.window.photos.photo_set import State
from app.window.photos.tile import paint_mark, prepare

_MARK = 18


class KeepButton(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(_MARK, _MARK))
        self.setToolTip("Keep it or leave it (Space)")
        self.setProperty("role", "state")

    def show_state(self, state: State) -> None:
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
