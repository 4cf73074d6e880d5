"""The grid's mouse and keys."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from app.window.context import Context
from app.window.look.words import tooltip
from app.window.photos.grid_view import GridView
from app.window.photos.model import NOWHERE, PhotoModel
from app.window.photos.tile import Part

SMALLEST_THUMBNAIL, LARGEST_THUMBNAIL = 90, 420
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_CONTROL = Qt.KeyboardModifier.ControlModifier


class PhotoGrid(GridView):
    toggle_clicked = Signal(int)  # a row
    click_withdrawn = Signal()  # the last toggle was only the first half of a double click
    loupe_requested = Signal()
    details_requested = Signal()

    def __init__(self, context: Context, model: PhotoModel) -> None:
        super().__init__(context, model)
        self.setAccessibleName("Photos")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self._pressed = NOWHERE, Part.PHOTO
        self._click_toggled = False
        self._column: int | None = None  # the x that a run of Up and Down keeps to

    def resize_thumbnails(self, factor: float) -> None:
        height = round(self.context.settings.thumbnail_height * factor)
        height = min(max(height, SMALLEST_THUMBNAIL), LARGEST_THUMBNAIL)
        self.context.change_settings(thumbnail_height=height)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        model, key, page = self.model, Qt.Key, self.viewport().height()
        here = model.position
        along: dict[int, int] = {
            key.Key_Left: here - 1,
            key.Key_Right: here + 1,
            key.Key_Home: 0,
            key.Key_End: len(model) - 1,
        }
        across: dict[int, int] = {
            key.Key_Up: -1,
            key.Key_Down: 1,
            key.Key_PageUp: -page,
            key.Key_PageDown: page,
        }
        if here != NOWHERE and event.key() in along:
            self._column, position = None, along[event.key()]
        elif here != NOWHERE and event.key() in across:
            self._column = self._column or self.place(here).center().x()
            position = self.places.line_towards(here, self._column, across[event.key()])
        else:
            event.ignore()
            return
        model.go_to(position, extend=bool(event.modifiers() & _SHIFT))
        self.scroll_to_current()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position, part = self._hit(event.position().toPoint())
        self._pressed, self._click_toggled, self._column = (NOWHERE, part), False, None
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if position == NOWHERE:
            self.model.go_to(self.model.position)
        elif event.modifiers() & _CONTROL:
            self.model.toggle_selected(position)
        elif event.modifiers() & _SHIFT:
            self.model.go_to(position, extend=True)
        else:
            self.model.go_to(position)
            self._pressed = position, part

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        (position, part), self._pressed = self._pressed, (NOWHERE, Part.PHOTO)
        if position == NOWHERE or self._hit(event.position().toPoint()) != (position, part):
            return
        row = int(self.model.rows[position])
        if part is Part.STACK:
            self.model.toggle_stack(row)
        elif part is Part.DETAILS:
            self.details_requested.emit()
        elif part is Part.TICK or self.context.settings.click_toggles:
            self._click_toggled = part is Part.PHOTO
            self.toggle_clicked.emit(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position, part = self._hit(event.position().toPoint())
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if not (plain and part is Part.PHOTO and position == self.model.position != NOWHERE):
            self.mousePressEvent(event)
            return
        # Waiting to see whether a second click follows would make every toggle late.
        if self._click_toggled:
            self._click_toggled = False
            self.click_withdrawn.emit()
        self.loupe_requested.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, part = self._hit(event.position().toPoint())
        shape = Qt.CursorShape
        self.viewport().setCursor(
            shape.ArrowCursor if part is Part.PHOTO else shape.PointingHandCursor
        )
        self._hover(position)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & _CONTROL:
            self.resize_thumbnails(1.001 ** event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Aim at the photo, and leave the menu to the browser."""
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            position = self.position_at(event.pos())
            if position == NOWHERE:
                return
            if not self.tiles[position].selected:
                self.model.go_to(position)
            self.model.make_current(int(self.model.rows[position]))
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(NOWHERE)
        elif isinstance(event, QHelpEvent):
            text = self._tip(*self._hit(event.pos()))
            QToolTip.showText(event.globalPos(), text and tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def _tip(self, position: int, part: Part) -> str:
        if position == NOWHERE:
            return ""
        tile = self.tiles[position]
        return {
            Part.PHOTO: tile.note,
            Part.TICK: f"{tile.state.value}. Click to change (Space)",
            Part.DETAILS: "See why, without changing anything",
            Part.STACK: "Show the similar shots (S)" if tile.closed else "Close this stack (S)",
        }[part]

    def _hit(self, point: QPoint) -> tuple[int, Part]:
        position = self.position_at(point)
        if position == NOWHERE:
            return position, Part.PHOTO
        return position, self.tiles[position].part_at(point + QPoint(0, self.top))

    def _hover(self, position: int) -> None:
        if position != self.hovered:
            self.hovered = position
            self.refresh()
