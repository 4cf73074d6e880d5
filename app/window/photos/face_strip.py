"""Close-ups of the faces in one photo, for checking eyes and focus."""

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.window.context import Context
from app.window.photos.covers import paint_cover
from app.window.photos.tile import prepare
from app.window.work.latest import Latest
from core.vision.records import Face

_MOST = 8
_GAP = 6


class FaceStrip(QWidget):
    face_clicked = Signal(QPointF)  # its centre, as fractions of the photo

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("Faces")
        self.setToolTip("Click a face to see it at 100%")
        self.faces: list[tuple[Face, QImage]] = []
        self._images = context.images
        self._loading = Latest(self, context.tasks.decode)
        self._photo_id: int | None = None

    def show_photo(self, photo_id: int) -> None:
        if photo_id == self._photo_id:
            return
        self._photo_id = photo_id
        self._take([])
        edge = round(self.maximumHeight() * self.devicePixelRatioF())
        self._loading.request(
            lambda: self._images.close_ups(photo_id, _MOST, edge),
            self._take,
            failed=lambda _: None,  # the canvas above says why the original cannot be read
        )

    def places(self) -> list[QRect]:
        count = len(self.faces)
        edge = min(self.height(), (self.width() + _GAP) // max(1, count) - _GAP)
        left = (self.width() - count * (edge + _GAP) + _GAP) // 2
        return [QRect(left + number * (edge + _GAP), 0, edge, edge) for number in range(count)]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            prepare(painter)
            for place, (_, image) in zip(self.places(), self.faces, strict=True):
                paint_cover(painter, place, image)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, (face, _) in zip(self.places(), self.faces, strict=True):
            if place.contains(event.position().toPoint()):
                self.face_clicked.emit(QPointF(face.x + face.width / 2, face.y + face.height / 2))
        event.ignore()

    def _take(self, faces: list[tuple[Face, QImage]]) -> None:
        self.faces = faces
        self.setCursor(Qt.CursorShape.PointingHandCursor if faces else Qt.CursorShape.ArrowCursor)
        self.update()
