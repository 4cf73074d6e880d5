"""Showing a model's photos under their headings. Only what is on screen costs anything."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from app.window.context import Context
from app.window.look.theme import colours, scaled_font
from app.window.photos.layout import HEADING_HEIGHT, MARGIN, GridLayout
from app.window.photos.model import NOWHERE, PhotoModel
from app.window.photos.tile import Tile, paint_tile, prepare
from app.window.work.image_cache import Wish
from app.window.work.images import thumbnail_wish


class _Banner(NamedTuple):
    rect: QRect
    title: str
    detail: str


class GridView(QAbstractScrollArea):
    """Places are kept in the coordinates of the whole grid, of which `top` is the first on show."""

    def __init__(self, context: Context, model: PhotoModel) -> None:
        super().__init__()
        self.context = context
        self.model = model
        self.tiles: dict[int, Tile] = {}  # those on screen, by position
        self.hovered = NOWHERE
        self._banners: list[_Banner] = []
        self._pinned: tuple[int, int] | None = None  # a photo's id, and its height on screen
        self._measures = 0, 0
        self._looking_ahead = QTimer(self, singleShot=True, interval=60)
        self._looking_ahead.timeout.connect(self._load_ahead)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and with it every line.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(36)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._lay_out()
        model.about_to_rearrange.connect(self._pin)
        model.rearranged.connect(self._lay_out)
        model.marks_changed.connect(self.refresh)
        model.cursor_moved.connect(self.refresh)
        context.settings_changed.connect(self._fit)
        context.images.thumbnails.arrived.connect(self._repaint_photo)
        context.images.enlargements.arrived.connect(self._repaint_photo)

    @property
    def top(self) -> int:
        return self.verticalScrollBar().value()

    def place(self, position: int) -> QRect:
        """Where a photo is, in the viewport's coordinates."""
        return self.places.rect(position).translated(0, -self.top)

    def position_at(self, point: QPoint) -> int:
        point = point + QPoint(0, self.top)
        return next((at for at, tile in self.tiles.items() if tile.rect.contains(point)), NOWHERE)

    def scroll_to_current(self) -> None:
        if self.model.position == NOWHERE:
            return
        rect = self.places.rect(self.model.position)
        lowest = rect.bottom() + MARGIN - self.viewport().height()
        highest = rect.top() - HEADING_HEIGHT - 6
        self.verticalScrollBar().setValue(min(max(self.top, lowest), highest))

    def refresh(self) -> None:
        """Work out what is on screen, and have whatever differs drawn again."""
        top, model = self.top, self.model
        bottom = top + self.viewport().height()
        tiles = {
            position: Tile.at(model, position, rect, position == self.hovered)
            for position, rect in self.places.tiles(top, bottom)
        }
        banners = [self._banner(*each) for each in self.places.headings(top, bottom)]
        stale = [tile.bounds for at, tile in tiles.items() if self.tiles.get(at) != tile]
        stale += [banner.rect for banner in banners if banner not in self._banners]
        self.tiles, self._banners = tiles, banners
        for rect in stale:
            self.viewport().update(rect.translated(0, -top))

    def paintEvent(self, event: QPaintEvent) -> None:
        dirty = event.region().translated(0, self.top)
        ratio = self.devicePixelRatioF()
        images = self.context.images.small(self, [tile.wish(ratio) for tile in self.tiles.values()])
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colours.canvas)
            painter.translate(0, -self.top)
            prepare(painter)
            for banner in self._banners:
                if dirty.intersects(banner.rect):
                    self._paint_banner(painter, banner)
            painter.setFont(scaled_font(self.font(), 0.88, bold=True))
            for tile, image in zip(self.tiles.values(), images, strict=True):
                if dirty.intersects(tile.bounds):
                    paint_tile(painter, tile, image)
        self._looking_ahead.start()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.hovered = NOWHERE
        self.viewport().scroll(0, dy)
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        self._set_range()
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._looking_ahead.stop()
        self.context.images.small(self, [])

    def _wanted_measures(self) -> tuple[int, int]:
        return self.viewport().width(), self.context.settings.thumbnail_height

    def _fit(self) -> None:
        if self._measures != self._wanted_measures():
            self._pin()
            self._lay_out()

    def _pin(self) -> None:
        """Note a photo that must stay at its height: the one pointed at, current or first."""
        tile = self.tiles.get(self.hovered) or self.tiles.get(self.model.position)
        if self.top == 0 and self.hovered == NOWHERE:
            self._pinned = None
        elif tile := tile or next(iter(self.tiles.values()), None):
            self._pinned = tile.photo_id, tile.rect.top() - self.top

    def _lay_out(self) -> None:
        model, photos = self.model, self.model.photos
        self._measures = self._wanted_measures()
        aspects = photos.width[model.rows] / photos.height[model.rows]
        self.places = GridLayout(aspects, model.section_starts, *self._measures)
        self.hovered, top = NOWHERE, 0
        if self._pinned:
            photo_id, y = self._pinned
            for position in model.position_of[photos.rows_of([photo_id])]:
                top = 0 if position == NOWHERE else self.places.rect(position).top() - y
        self._pinned = None
        self._set_range()
        self.verticalScrollBar().setValue(top)
        self.refresh()
        self.viewport().update()

    def _set_range(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, self.places.height - height))
        bar.setPageStep(height)
        bar.setEnabled(bar.maximum() > 0)

    def _banner(self, section: int, rect: QRect) -> _Banner:
        starts = self.model.section_starts
        end = starts[section + 1] if section + 1 < len(starts) else len(self.model)
        kept, total = self.model.kept_in(starts[section], end)
        title, detail = self.model.heading(section)
        return _Banner(
            rect, title, " · ".join(filter(None, (f"{kept:,} of {total:,} kept", detail)))
        )

    def _paint_banner(self, painter: QPainter, banner: _Banner) -> None:
        rect = banner.rect
        for text, font, colour, rise in (
            (banner.title, scaled_font(self.font(), 1.08, bold=True), colours.text, 33),
            (banner.detail, scaled_font(self.font(), 0.92), colours.muted, 16),
        ):
            painter.setFont(font)
            painter.setPen(colour)
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
            painter.drawText(rect.left(), rect.bottom() - rise, text)

    def _load_ahead(self) -> None:
        """Once scrolling rests, fetch half a screen in each direction."""
        half, ratio = self.viewport().height() // 2, self.devicePixelRatioF()
        ids, rows = self.model.photos.ids, self.model.rows
        ahead = [
            thumbnail_wish(int(ids[rows[position]]), rect.size() * ratio)
            for position, rect in self.places.tiles(self.top - half, self.top + 3 * half)
        ]
        self.context.images.small(self, [tile.wish(ratio) for tile in self.tiles.values()], ahead)

    def _repaint_photo(self, wish: Wish) -> None:
        for tile in self.tiles.values():
            if tile.photo_id == wish.photo_id:
                self.viewport().update(tile.bounds.translated(0, -self.top))
