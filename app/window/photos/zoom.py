"""How far in, and at what place, one or more photos are being looked at."""

from PySide6.QtCore import QObject, QPointF, Signal

_CLOSEST = 8.0


class Zoom(QObject):
    """Canvases that share one move together, and it stays as it is from photo to photo."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.scale: float | None = None  # screen pixels for each of the photo's; None is to fit
        self.centre = QPointF(0.5, 0.5)  # as fractions of the photo

    def set(self, scale: float | None, centre: QPointF | None = None) -> None:
        self.scale = scale and min(scale, _CLOSEST)
        if centre is not None:
            self.centre = centre
        self.changed.emit()

    def toggle(self) -> None:
        self.set(None if self.scale else 1.0)
