"""The collections, each with its cover, its count and how far it has got."""

from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from app.window.context import Context
from app.window.look.icons import icon
from app.window.look.theme import colours, scaled_font
from app.window.look.words import tooltip
from app.window.photos.covers import cover_wish, paint_cover
from app.window.photos.tile import prepare
from app.window.work.image_cache import Wish
from app.window.work.latest import Latest
from core.curation.verdicts import own_keeps
from core.library import Library
from core.scanning.report import ScanReport
from core.store.collections import Collection
from core.wording import counted

_COVER = 40
_ROW_HEIGHT = 54
_ROOTS_IN_TOOLTIP = 5


@dataclass(frozen=True, slots=True)
class Summary:
    collection: Collection
    count: int
    cover: int | None
    state: str


def summarise(library: Library) -> list[Summary]:
    store = library.store
    reviewed = store.revisions.reviewed_collections(library.profile)
    archived = library.archiver.archived()
    kept = set(own_keeps(store, library.profile))
    summaries = []
    for collection in store.collections.all():
        ids = store.photos.ids(collection.roots)
        keepers = (each for each in ids if each in kept)
        state = "Reviewed" if collection.id in reviewed else "New"
        state = "Archived" if collection.id in archived else state
        summaries.append(
            Summary(collection, len(ids), next(keepers, ids[len(ids) // 2] if ids else None), state)
        )
    return summaries


class CollectionList(QListWidget):
    chosen = Signal(object)  # a Collection

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("Collections")
        self.setItemDelegate(_Delegate(self, context))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.summaries: list[Summary] = []
        self._offline: set[int] = set()
        self._unfinished: set[int] = set()
        self._context = context
        self._reading = Latest(self, context.tasks.bulk)
        # Apart from the rest, because a lost network drive can take a minute to answer.
        self._probing = Latest(self, context.tasks.bulk)
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(lambda item: self.chosen.emit(self.summaries[self.row(item)].collection))
        for signal in (context.collections_changed, context.photos_changed, context.marks_replaced):
            signal.connect(self.reload)
        context.edits.replayed.connect(lambda *_: self.reload())
        context.scans.finished.connect(self._note_scan)
        context.scans.changed.connect(self._describe)
        context.collection_opened.connect(self._mark_open)
        context.images.thumbnails.arrived.connect(self._repaint_cover)
        self.reload()

    def reload(self) -> None:
        self._reading.request(lambda: summarise(self._context.library), self._fill)

    def status(self, summary: Summary) -> str:
        if summary.collection.id in self._offline:
            state = "Offline"
        elif summary.collection.id in self._unfinished and summary.state == "New":
            state = "Reading…" if self._context.scans.running else "Waiting"
        else:
            state = summary.state if summary.count else "No photos"
        return f"{counted(summary.count, 'photo')} · {state}" if summary.count else state

    def is_offline(self, summary: Summary) -> bool:
        return summary.collection.id in self._offline

    def _fill(self, summaries: list[Summary]) -> None:
        self.summaries = summaries
        while self.count() > len(summaries):
            self.takeItem(self.count() - 1)
        while self.count() < len(summaries):
            self.addItem(QListWidgetItem())
        for number, summary in enumerate(summaries):
            roots = summary.collection.roots[:_ROOTS_IN_TOOLTIP]
            self.item(number).setToolTip(tooltip("\n".join(roots)))
        self._describe()
        self._mark_open()
        self._probe()

    def _note_scan(self, collection: Collection, report: ScanReport | None) -> None:
        """In a long queue of scans, look at every drive again only when there is news."""
        news = report and report.offline != (collection.id in self._offline)
        if news or not self._context.scans.unfinished:
            self._probe()

    def _probe(self) -> None:
        library, summaries = self._context.library, self.summaries
        self._probing.request(
            lambda: {
                each.collection.id for each in summaries if library.is_offline(each.collection)
            },
            self._show_offline,
        )

    def _show_offline(self, offline: set[int]) -> None:
        self._offline = offline
        self._describe()

    def _describe(self) -> None:
        self._unfinished = set(self._context.scans.unfinished)
        for number, summary in enumerate(self.summaries):
            self.item(number).setText(f"{summary.collection.name}, {self.status(summary)}")
        self.viewport().update()

    def _mark_open(self) -> None:
        ids, opened = [each.collection.id for each in self.summaries], self._context.collection
        self.setCurrentRow(ids.index(opened.id) if opened and opened.id in ids else -1)

    def _repaint_cover(self, wish: Wish) -> None:
        if any(summary.cover == wish.photo_id for summary in self.summaries):
            self.viewport().update()


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: CollectionList, context: Context) -> None:
        super().__init__(view)
        self._view = view
        self._context = context

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return QSize(0, _ROW_HEIGHT)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        view, area = self._view, option.rect.adjusted(1, 1, -1, -1)
        summary, opened = view.summaries[index.row()], self._context.collection
        painter.save()
        prepare(painter)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(colours.accent if focused else Qt.GlobalColor.transparent)
        if (opened and opened.id == summary.collection.id) or (
            option.state & QStyle.StateFlag.State_MouseOver
        ):
            painter.setBrush(colours.hover)
        painter.drawRoundedRect(area, 7, 7)
        left = area.left() + _COVER + 16
        for text, font, colour, baseline in (
            (summary.collection.name, scaled_font(view.font(), bold=True), colours.text, 23),
            (view.status(summary), scaled_font(view.font(), 0.9), colours.muted, 40),
        ):
            painter.setFont(font)
            painter.setPen(colour)
            room = area.right() - left - 4
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(left, area.top() + baseline, text)
        self._paint_cover(painter, QRect(area.left() + 6, area.top() + 6, _COVER, _COVER), summary)
        painter.restore()

    def _paint_cover(self, painter: QPainter, cover: QRect, summary: Summary) -> None:
        image = None
        if summary.cover is not None:
            wish = cover_wish(summary.cover, _COVER * self._view.devicePixelRatioF())
            [image] = self._context.images.small(summary.collection, [wish])
        painter.setOpacity(0.4 if self._view.is_offline(summary) else 1)
        paint_cover(painter, cover, image)
        if not image:
            icon("folder", colours.muted).paint(painter, cover.adjusted(10, 10, -10, -10))
