"""What the arrow keys mean wherever photos are shown large."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from app.window.photos.zoom import Zoom

_DIRECTIONS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
    Qt.Key.Key_PageUp: (0, -1),
    Qt.Key.Key_PageDown: (0, 1),
}
_PAN = 0.06  # of the photo, at 100%


def step_of(event: QKeyEvent) -> int:
    """1 for the next photo, -1 for the one before, and 0 for any other key."""
    return sum(_DIRECTIONS.get(event.key(), ()))


def pan_by_key(zoom: Zoom, event: QKeyEvent) -> bool:
    """Shift and an arrow move about a zoomed photo. Returns whether the key was that."""
    shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
    if not (zoom.scale and shifted and event.key() in _DIRECTIONS):
        return False
    centre = zoom.centre + QPointF(*_DIRECTIONS[event.key()]) * (_PAN / zoom.scale)
    zoom.set(zoom.scale, QPointF(min(max(centre.x(), 0), 1), min(max(centre.y(), 0), 1)))
    return True
