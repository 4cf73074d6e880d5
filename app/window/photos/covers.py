"""Small square crops that stand for something: a collection, a reason, a taste."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from app.window.context import Context
from app.window.look.theme import colours
from app.window.photos.tile import prepare
from app.window.work.image_cache import Wish
from app.window.work.images import thumbnail_wish

_GAP = 6


def cover_wish(photo_id: int, device_pixels: float) -> Wish:
    """Large enough that the short side of an ordinary photo fills the square."""
    edge = round(device_pixels * 1.5)
    return thumbnail_wish(photo_id, QSize(edge, edge))


def paint_cover(painter: QPainter, place: QRect, image: QImage | None) -> None:
    brush = QBrush(image) if image else QBrush(colours.line)
    if image:
        scale = max(place.width() / image.width(), place.height() / image.height())
        left = place.left() + (place.width() - image.width() * scale) / 2
        top = place.top() + (place.height() - image.height() * scale) / 2
        brush.setTransform(QTransform(scale, 0, 0, scale, left, top))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(place, 6, 6)


class Covers(QWidget):
    """A line of example photos: as many as fit."""

    def __init__(self, context: Context, photo_ids: Sequence[int], edge: int = 56) -> None:
        super().__init__()
        self.setAccessibleName("Example photos")
        self.setFixedHeight(edge)
        self.setMinimumWidth(edge)
        self.photo_ids = [int(each) for each in photo_ids]
        self._images = context.images
        self._images.thumbnails.arrived.connect(self._repaint_photo)
        self._images.enlargements.arrived.connect(self._repaint_photo)

    def sizeHint(self) -> QSize:
        return QSize(len(self.photo_ids) * (self.height() + _GAP) - _GAP, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        edge = self.height()
        shown = self.photo_ids[: (self.width() + _GAP) // (edge + _GAP)]
        wishes = [cover_wish(each, edge * self.devicePixelRatioF()) for each in shown]
        with QPainter(self) as painter:
            prepare(painter)
            for number, image in enumerate(self._images.small(self, wishes)):
                paint_cover(painter, QRect(number * (edge + _GAP), 0, edge, edge), image)

    def _repaint_photo(self, wish: Wish) -> None:
        if wish.photo_id in self.photo_ids:
            self.update()
