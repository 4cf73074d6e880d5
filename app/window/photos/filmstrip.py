"""The photos on either side of the current one."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from app.window.context import Context
from app.window.look.theme import colours, scaled_font
from app.window.photos.layout import GAP
from app.window.photos.model import NOWHERE, PhotoModel
from app.window.photos.tile import Part, Tile, paint_tile, prepare

_TILE_HEIGHT = 64
_PADDING = 14
_WHEEL_NOTCH = 120


class Filmstrip(QWidget):
    def __init__(self, context: Context, model: PhotoModel) -> None:
        super().__init__()
        self.setAccessibleName("Filmstrip")
        self.setFixedHeight(_TILE_HEIGHT + 2 * _PADDING)
        self._images = context.images
        self._model = model
        self._wheeled = 0
        for signal in (model.rearranged, model.marks_changed, model.cursor_moved):
            signal.connect(self.update)
        context.images.thumbnails.arrived.connect(lambda _: self.update())

    def tiles(self) -> dict[int, Tile]:
        """By position, with the current photo in the middle."""
        model, here = self._model, self._model.position
        if here == NOWHERE:
            return {}
        middle = (self.width() - self._size(here).width()) // 2
        lefts = {}
        position, left = here, middle
        while position < len(model) and left < self.width():
            lefts[position] = left
            position, left = position + 1, left + self._size(position).width() + GAP
        position, left = here - 1, middle
        while position >= 0 and left > 0:
            lefts[position] = left = left - self._size(position).width() - GAP
            position -= 1
        return {
            position: Tile.at(model, position, self._rect(position, left))._replace(
                note="", stars=0
            )
            for position, left in lefts.items()
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        tiles = self.tiles().values()
        images = self._images.small(self, [tile.wish(self.devicePixelRatioF()) for tile in tiles])
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.panel)
            painter.fillRect(0, 0, self.width(), 1, colours.line)
            prepare(painter)
            painter.setFont(scaled_font(self.font(), 0.85, bold=True))
            for tile, image in zip(tiles, images, strict=True):
                paint_tile(painter, tile, image)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        for position, tile in self.tiles().items():
            if tile.bounds.contains(point):
                self._model.go_to(position)
                if (
                    event.button() == Qt.MouseButton.LeftButton
                    and tile.part_at(point) is Part.STACK
                ):
                    self._model.toggle_stack(self._model.current)
                return

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheeled += event.angleDelta().y() + event.angleDelta().x()
        if steps := int(self._wheeled / _WHEEL_NOTCH):
            self._wheeled = 0
            self._model.go_to(self._model.position - steps)

    def _rect(self, position: int, left: int) -> QRect:
        return QRect(left, _PADDING, self._size(position).width(), _TILE_HEIGHT)

    def _size(self, position: int) -> QSize:
        photos, row = self._model.photos, self._model.rows[position]
        aspect = min(max(photos.width[row] / photos.height[row], 0.66), 2)
        return QSize(round(_TILE_HEIGHT * aspect), _TILE_HEIGHT)
