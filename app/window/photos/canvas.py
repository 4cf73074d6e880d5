"""One photo, large: at once from its thumbnail, then sharp from the original."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QHideEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from app.window.context import Context
from app.window.look.theme import colours
from app.window.photos.photo_set import PhotoSet, State
from app.window.photos.tile import paint_frame, prepare
from app.window.photos.zoom import Zoom
from app.window.work.image_cache import Wish
from app.window.work.images import FULL_SIZE_EDGE

_PADDING = 8  # leaves room for a keeper's frame
_STAND_IN_EDGE = 400


class PhotoCanvas(QWidget):
    pressed = Signal()

    def __init__(self, context: Context, zoom: Zoom) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.photo_id: int | None = None
        self.click_zooms = True
        self._images = context.images
        self._zoom = zoom
        self._size = QSizeF(1, 1)
        self._state = State.PASSED
        self._neighbours: Sequence[int] = ()
        # Held here as well, since the cache may drop what is on screen to make room.
        self._sharp: dict[Wish, QImage] = {}
        self._grip: tuple[QPointF, QPointF] | None = None  # where a drag began, and the centre
        self._dragged = False
        self._resizing = QTimer(self, singleShot=True, interval=120)
        self._resizing.timeout.connect(self.update)
        zoom.changed.connect(self.update)
        self._images.originals.arrived.connect(self._take)
        self._images.thumbnails.arrived.connect(self._take)

    @property
    def is_sharp(self) -> bool:
        return self.photo_id is not None and self._wish(self.photo_id) in self._sharp

    @property
    def failure(self) -> str | None:
        if self.photo_id is None:
            return None
        return self._images.originals.failure(self._wish(self.photo_id))

    def show_photo(self, photos: PhotoSet, row: int, neighbours: Sequence[int] = ()) -> None:
        """`neighbours` are the ids to load ahead, the likeliest first."""
        if self.photo_id != int(photos.ids[row]):
            self._sharp = {}
        self.photo_id = int(photos.ids[row])
        self._size = QSizeF(photos.width[row], photos.height[row])
        self._state = photos.state(row)
        self._neighbours = neighbours
        self.setAccessibleName(photos.name(row))
        self.update()

    def photo_rect(self) -> QRectF:
        ratio = self.devicePixelRatioF()
        size = self._size * ((self._zoom.scale or self._fitting_scale()) / ratio)
        centre = self._bounded(self._zoom.centre, size)
        x = self.width() / 2 - centre.x() * size.width()
        y = self.height() / 2 - centre.y() * size.height()
        # On whole device pixels, or 100% would be blurred.
        return QRectF(QPointF(round(x * ratio), round(y * ratio)) / ratio, size)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        fitting = self._fitting_scale()
        before = self._zoom.scale or fitting
        scale = 1.0 if (before - 1) * (before * factor - 1) < 0 else before * factor
        self._zoom_to(scale if scale > fitting * 1.01 else None, about)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.photo_id is None:
            return
        image, rect = self._best_image(self.photo_id), self.photo_rect()
        with QPainter(self) as painter:
            prepare(painter)
            if image is None:
                painter.fillRect(rect, colours.line)
            elif abs(image.width() - rect.width() * self.devicePixelRatioF()) < 2:
                rect.setSize(QSizeF(image.size()) / self.devicePixelRatioF())
                painter.drawImage(rect, image)
            else:
                painter.drawImage(rect, image)
            if not self._zoom.scale:
                paint_frame(painter, rect, self._state)
            if self.failure:
                self._paint_notice(painter, f"Showing a small copy. {self.failure.rstrip('.')}.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._sharp:
            self._resizing.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._sharp = {}
        self._images.originals.want(self, [])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip = (
                event.position(),
                self._bounded(self._zoom.centre, self.photo_rect().size()),
            )
            self._dragged = not self.click_zooms
        self.pressed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip and self._zoom.scale:
            start, centre = self._grip
            moved, size = event.position() - start, self.photo_rect().size()
            self._dragged |= moved.manhattanLength() > QApplication.startDragDistance()
            centre = centre - QPointF(moved.x() / size.width(), moved.y() / size.height())
            self._zoom.set(self._zoom.scale, self._bounded(centre, size))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip and not self._dragged:
            self._zoom_to(None if self._zoom.scale else 1.0, event.position())
        self._grip = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.002 ** event.angleDelta().y(), event.position())

    def _zoom_to(self, scale: float | None, about: QPointF | None) -> None:
        """What lies under `about` stays there."""
        if scale is None or about is None:
            self._zoom.set(scale)
            return
        before, after = self.photo_rect(), self._size * (scale / self.devicePixelRatioF())
        within, offset = about - before.topLeft(), about - QRectF(self.rect()).center()
        centre = QPointF(
            within.x() / before.width() - offset.x() / after.width(),
            within.y() / before.height() - offset.y() / after.height(),
        )
        self._zoom.set(scale, self._bounded(centre, after))

    def _bounded(self, centre: QPointF, size: QSizeF) -> QPointF:
        """The nearest centre at which a photo of that size leaves no needless border."""
        x, y = (
            min(0.5, self.width() / 2 / size.width()),
            min(0.5, self.height() / 2 / size.height()),
        )
        return QPointF(min(max(centre.x(), x), 1 - x), min(max(centre.y(), y), 1 - y))

    def _room(self) -> QSizeF:
        room = QSizeF(self.size()) - QSizeF(2 * _PADDING, 2 * _PADDING)
        return room.expandedTo(QSizeF(1, 1)) * self.devicePixelRatioF()

    def _fitting_scale(self) -> float:
        room = self._room()
        return min(room.width() / self._size.width(), room.height() / self._size.height())

    def _wish(self, photo_id: int) -> Wish:
        if self._zoom.scale:
            return Wish(photo_id, FULL_SIZE_EDGE, FULL_SIZE_EDGE)
        return Wish(photo_id, round(self._room().width()), round(self._room().height()))

    def _best_image(self, photo_id: int) -> QImage | None:
        originals, thumbnails = self._images.originals, self._images.thumbnails
        wish = self._wish(photo_id)
        if image := self._sharp.get(wish) or originals.get(wish):
            self._sharp = {wish: image}
        if not self._resizing.isActive():
            # Full-size pictures are so large that only the next is worth its memory.
            ahead = self._neighbours[:1] if self._zoom.scale else self._neighbours
            originals.want(self, ([] if image else [wish]) + [self._wish(each) for each in ahead])
        if image := image or next(iter(self._sharp.values()), None):
            return image
        stand_in = Wish(photo_id, _STAND_IN_EDGE, _STAND_IN_EDGE)
        thumbnails.want(self, [stand_in])
        return thumbnails.get(stand_in) or thumbnails.any_size(photo_id)

    def _take(self, wish: Wish) -> None:
        if wish.photo_id == self.photo_id and self.isVisible() and not self.is_sharp:
            if wish == self._wish(wish.photo_id) and (image := self._images.originals.get(wish)):
                self._sharp = {wish: image}
            self.update()

    def _paint_notice(self, painter: QPainter, text: str) -> None:
        metrics = self.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 56)
        width = metrics.horizontalAdvance(text) + 28
        pill = QRectF((self.width() - width) / 2, self.height() - 52, width, 30)
        painter.setPen(colours.outline)
        painter.setBrush(colours.raised)
        painter.drawRoundedRect(pill, 15, 15)
        painter.setPen(colours.text)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
