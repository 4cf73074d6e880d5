"""An icon on its own, which stays sharp and follows the theme."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame


class Glyph(QFrame):
    def __init__(self, icon: QIcon, edge: int = 16) -> None:
        super().__init__()
        self._icon = icon
        self._edge = edge
        self.setFixedSize(edge, edge)

    def set_icon(self, icon: QIcon) -> None:
        self._icon = icon
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        place = QRect(0, 0, self._edge, self._edge)
        place.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            self._icon.paint(painter, place)
