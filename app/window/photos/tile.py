"""Drawing one thumbnail with its frame and badges, for the grid and the filmstrip."""

from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.window.look.icons import icon
from app.window.look.theme import colours
from app.window.photos.model import PhotoModel
from app.window.photos.photo_set import State
from app.window.work.image_cache import Wish
from app.window.work.images import thumbnail_wish

HALO = 8  # how far beyond its photo a tile draws
_BADGE = 22
_INSET = 6
# Badges lie on the photo, so they are the same in both themes.
_SCRIM = QColor(16, 17, 18, 190)
_ON_SCRIM = QColor("white")


class Part(Enum):
    PHOTO = auto()
    TICK = auto()
    DETAILS = auto()
    STACK = auto()


class Tile(NamedTuple):
    """All that decides how a tile looks, so that an unchanged one need not be drawn again."""

    photo_id: int
    rect: QRect
    state: State
    stars: int
    stack: str  # the badge's text; empty for a lone photo
    closed: bool
    selected: bool
    current: bool
    hovered: bool
    note: str

    @classmethod
    def at(cls, model: PhotoModel, position: int, rect: QRect, hovered: bool = False) -> "Tile":
        photos, row = model.photos, int(model.rows[position])
        photo_id, depth = int(photos.ids[row]), int(model.depth[position])
        closed, number, stack = bool(model.are_closed(row)), int(model.frame_number[position]), ""
        if closed:
            kept, _ = model.kept_in(position, position + 1)
            stack = f"{kept} of {depth} kept" if kept > photos.keep[row] else str(depth)
        elif depth > 1:
            stack = f"{number}/{depth}"
        return cls(
            photo_id,
            rect,
            photos.state(row),
            photos.stars(row),
            stack,
            closed,
            bool(model.selected[row]),
            position == model.position,
            hovered,
            photos.notes.get(photo_id, ""),
        )

    @property
    def bounds(self) -> QRect:
        return self.rect.adjusted(-HALO, -HALO, HALO, HALO)

    def wish(self, pixel_ratio: float) -> Wish:
        return thumbnail_wish(self.photo_id, self.rect.size() * pixel_ratio)

    def part_at(self, point: QPoint) -> Part:
        reach = _BADGE + 2 * _INSET
        left, right = point.x() - self.rect.left(), self.rect.right() - point.x()
        if point.y() - self.rect.top() < reach and min(left, right) < reach:
            return Part.TICK if left < right else Part.DETAILS
        if self.stack and self.rect.bottom() - point.y() < reach:
            return Part.STACK if right < reach + 8 * len(self.stack) else Part.PHOTO
        return Part.PHOTO


def paint_tile(painter: QPainter, tile: Tile, image: QImage | None) -> None:
    rect = QRectF(tile.rect)
    _paint_behind(painter, tile, rect)
    painter.setOpacity(0.35 if tile.state is State.REJECTED else 1)
    if image:
        painter.drawImage(fitted(image.size(), tile.rect), image)
    else:
        painter.fillRect(rect, colours.line)
    painter.setOpacity(1)
    paint_frame(painter, rect, tile.state)
    if tile.state is not State.PASSED or tile.hovered:
        paint_mark(
            painter, QRectF(rect.left() + _INSET, rect.top() + _INSET, _BADGE, _BADGE), tile.state
        )
    if tile.hovered:
        corner = QRectF(rect.right() - _INSET - _BADGE, rect.top() + _INSET, _BADGE, _BADGE)
        _paint_pill(painter, corner, "", "info-bold")
    _paint_footer(painter, tile, rect.adjusted(_INSET, _INSET, -_INSET, -_INSET))


def prepare(painter: QPainter) -> None:
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )


def fitted(size: QSize, area: QRect) -> QRect:
    """The middle of `area`, in the shape of `size`; all of it, if only rounding is in the way."""
    size = size.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    spare = area.size() - size
    if max(spare.width(), spare.height()) <= 3:
        return area
    return QRect(area.topLeft() + QPoint(spare.width() // 2, spare.height() // 2), size)


def paint_frame(painter: QPainter, photo: QRectF, state: State) -> None:
    """Solid round the user's own keeper, and dashed round a suggestion."""
    if state not in (State.KEPT, State.SUGGESTED):
        return
    pen = QPen(colours.accent, 3)
    if state is State.SUGGESTED:
        pen.setDashPattern([3, 1.5])
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(photo.adjusted(-2.5, -2.5, 2.5, 2.5), 3, 3)


def paint_mark(painter: QPainter, disc: QRectF, state: State, *, on_photo: bool = True) -> None:
    """A filled tick for kept, a hollow one for suggested, and a cross for rejected."""
    fill, rim, ink = {
        State.KEPT: (colours.accent, colours.accent, colours.on_accent),
        State.SUGGESTED: (colours.canvas, colours.accent, colours.accent),
        State.PASSED: (_SCRIM, _ON_SCRIM, _ON_SCRIM),
        State.REJECTED: (_SCRIM, _SCRIM, _ON_SCRIM),
    }[state]
    if state is State.PASSED and not on_photo:
        fill, rim = colours.raised, colours.muted
    painter.setPen(QPen(rim, 1.5))
    painter.setBrush(fill)
    painter.drawEllipse(disc.adjusted(0.75, 0.75, -0.75, -0.75))
    pen = QPen(ink, disc.width() / 11)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    strokes = {
        State.REJECTED: [[(0.35, 0.35), (0.65, 0.65)], [(0.65, 0.35), (0.35, 0.65)]],
        State.PASSED: [],
    }.get(state, [[(0.29, 0.52), (0.44, 0.67), (0.71, 0.36)]])
    for stroke in strokes:
        painter.drawPolyline([disc.topLeft() + QPointF(x, y) * disc.width() for x, y in stroke])


def _paint_behind(painter: QPainter, tile: Tile, rect: QRectF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    if tile.stack and not tile.closed:
        painter.fillRect(tile.bounds, colours.hover)
    if tile.selected:
        painter.setBrush(colours.selection)
        painter.drawRoundedRect(rect.adjusted(-7, -7, 7, 7), 6, 6)
    if tile.closed:  # the edges of the frames underneath
        painter.setBrush(colours.faint)
        painter.drawRoundedRect(QRectF(rect.left() + 8, rect.top() - 4, rect.width() - 16, 3), 1, 1)
        painter.setBrush(colours.outline)
        painter.drawRoundedRect(
            QRectF(rect.left() + 16, rect.top() - 7, rect.width() - 32, 2), 1, 1
        )
    if tile.current:
        painter.setPen(QPen(colours.text, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect.adjusted(-6.75, -6.75, 6.75, 6.75), 6, 6)


def _paint_footer(painter: QPainter, tile: Tile, area: QRectF) -> None:
    metrics = painter.fontMetrics()
    top, room = area.bottom() - _BADGE, area.width()
    if tile.stack:
        width = min(room, metrics.horizontalAdvance(tile.stack) + _BADGE + 10)
        pill = QRectF(area.right() - width, top, width, _BADGE)
        _paint_pill(painter, pill, tile.stack, "stack-bold" if tile.closed else "caret-left-bold")
        room -= width + 4
    left = area.left()
    # The note's words are in the tooltip and the inspector, where they cover no picture.
    badges = (tile.stars, str(tile.stars), "star-fill"), (tile.note, "", "sparkle-fill")
    for shown, text, icon_name in badges:
        if shown:
            width = metrics.horizontalAdvance(text) + _BADGE + (10 if text else 0)
            if left + width > area.left() + room:
                top, left, room = top - _BADGE - 4, area.left(), area.width()
            _paint_pill(painter, QRectF(left, top, width, _BADGE), text, icon_name)
            left += width + 4


def _paint_pill(painter: QPainter, pill: QRectF, text: str, icon_name: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SCRIM)
    painter.drawRoundedRect(pill, _BADGE / 2, _BADGE / 2)
    glyph = QRect(round(pill.left()) + (7 if text else 4), round(pill.top()) + 4, 14, 14)
    icon(icon_name, _ON_SCRIM).paint(painter, glyph)
    painter.setPen(_ON_SCRIM)
    words = pill.adjusted(_BADGE + 2, 0, 0, 0)
    painter.drawText(words, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
