"""The keepers, full screen, one fading into the next."""

from PySide6.QtCore import QRect, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import (
    QCloseEvent,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from app.window.context import Context
from app.window.photos.arrows import step_of
from app.window.photos.tile import fitted, prepare
from app.window.work.image_cache import Wish

_FADE_MS = 500
_HINT_MS = 3000


class Slideshow(QWidget):
    def __init__(self, context: Context, photo_ids: list[int], parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Slideshow")
        self.setAccessibleName("Slideshow")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowModality(Qt.WindowModality.WindowModal)  # so P and X change nothing behind
        self.setMouseTracking(True)
        self.photo_ids = photo_ids
        self.index = 0
        self.paused = False
        self.image: QImage | None = None
        self._previous: QImage | None = None
        self._on_show: Wish | None = None
        self._images = context.images
        self._dwell = QTimer(self, singleShot=True, interval=context.settings.slide_seconds * 1000)
        self._dwell.timeout.connect(lambda: self.step(1))
        self._hint = QTimer(self, singleShot=True, interval=_HINT_MS)
        self._hint.timeout.connect(self._hide_hint)
        self._fade = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_FADE_MS)
        self._fade.valueChanged.connect(lambda _: self.update())
        self._images.originals.arrived.connect(self._load)
        self._images.thumbnails.arrived.connect(self._load)
        self._show_hint()

    def step(self, by: int) -> None:
        self.index = (self.index + by) % len(self.photo_ids)
        self._dwell.stop()
        self._load()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif by := step_of(event):
            self.step(by)
        else:
            if event.key() == Qt.Key.Key_Space:
                self.paused = not self.paused
                self._wait()
            self._show_hint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._show_hint()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._load()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._images.originals.want(self, [])

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = float(self._fade.currentValue())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            prepare(painter)
            # Added, not laid over each other, or the picture would dim half-way.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
            for image, opacity in ((self._previous, 1 - shown), (self.image, shown)):
                if image and opacity > 0:
                    painter.setOpacity(opacity)
                    painter.drawImage(fitted(image.size(), self.rect()), image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.setOpacity(1)
            if self._hint.isActive() or self.paused:
                self._paint_hint(painter)

    def _wish(self, index: int) -> Wish:
        size = self.size() * self.devicePixelRatioF()
        return Wish(self.photo_ids[index % len(self.photo_ids)], size.width(), size.height())

    def _load(self) -> None:
        """A slide waits for its picture, and falls back on the thumbnail if it is offline."""
        wish, cache = self._wish(self.index), self._images.originals
        if wish == self._on_show:
            return
        cache.want(self, [wish, self._wish(self.index + 1)])
        if cache.failure(wish):
            cache = self._images.thumbnails
            cache.want(self, [wish])
        if (image := cache.get(wish)) or cache.failure(wish):
            self._on_show, self._previous, self.image = wish, self.image, image
            self._fade.stop()
            self._fade.start()
            self._wait()

    def _wait(self) -> None:
        if self.paused:
            self._dwell.stop()
        else:
            self._dwell.start()

    def _show_hint(self) -> None:
        self._hint.start()
        self.unsetCursor()
        self.update()

    def _hide_hint(self) -> None:
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.update()

    def _paint_hint(self, painter: QPainter) -> None:
        text = (
            f"{self.index + 1:,} of {len(self.photo_ids):,}   ·   "
            f"Space {'plays' if self.paused else 'pauses'}   ·   ← → step   ·   Esc or a click ends"
        )
        width = self.fontMetrics().horizontalAdvance(text) + 40
        pill = QRect((self.width() - width) // 2, self.height() - 72, width, 36)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(16, 17, 18, 210))
        painter.drawRoundedRect(pill, 18, 18)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
