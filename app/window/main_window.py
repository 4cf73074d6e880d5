"""The window: a sidebar, the tabs and a status bar, joined by one `Context`."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDropEvent,
    QGuiApplication,
)
from PySide6.QtWidgets import QMainWindow

from app.window.archive.commands import connect_archive
from app.window.context import Context
from app.window.curate.page import CuratePage
from app.window.look.controls import column, frame, row
from app.window.look.focus import move_focus
from app.window.look.theme import apply_theme
from app.window.photos.browser import PhotoBrowser
from app.window.shell.collection_commands import CollectionCommands
from app.window.shell.menus import Menus
from app.window.shell.sidebar import Sidebar
from app.window.shell.status_bar import StatusBar
from app.window.shell.tabs import Tabs
from app.window.shell.toasts import Toasts
from app.window.work.desktop import local_paths
from app.window.work.settings import Settings
from core.library import Library
from core.store.collections import Collection
from core.store.revisions import Change

if TYPE_CHECKING:
    from app.window.search.page import SearchPage
    from app.window.taste.page import TastePage

_FIRST_SIZE = QSize(1440, 900)


class MainWindow(QMainWindow):
    """Whoever opened `library` closes it, after this window."""

    closing = Signal()  # work that is under way may yet take a moment to stop

    def __init__(self, library: Library, settings: Settings) -> None:
        super().__init__()
        apply_theme(settings.theme)
        self.context = context = Context(library, settings, self)
        self.collections = CollectionCommands(context, self)
        self.sidebar = Sidebar(context, self.collections)
        self.tabs = Tabs(context)
        self.curate = CuratePage(context, self.collections)
        self.status = StatusBar(context)
        self.menus = Menus(self, context, self.tabs, self.collections, self.sidebar.profile.choices)
        page = frame("", column(self.tabs))
        self.toasts = Toasts(page)
        self.setCentralWidget(
            frame("", row(self.sidebar, column(page, self.status, spacing=0), spacing=0))
        )
        self.setAcceptDrops(True)
        self.setMinimumSize(1080, 600)
        if not self.restoreGeometry(QByteArray.fromHex(settings.geometry.encode())):
            room = self.screen().availableSize()
            self.resize(room.boundedTo(_FIRST_SIZE))
            if room.height() < _FIRST_SIZE.height() + 60:  # no room for the title bar as well
                self.setWindowState(Qt.WindowState.WindowMaximized)

        self._add_tabs()
        self._connect()
        self.tabs.open("Curate")
        for notice in library.notices:
            context.toast(notice, lasting=True)
        self._open_last_collection()

    def receive(self, paths: list[Path], profile: str | None = None) -> None:
        """Take what was dropped, named at launch or handed over by a second launch."""
        if profile is not None:
            self.sidebar.profile.switch_to_name(profile)
        if paths:
            self.collections.add(paths)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()):
            # Any other answer could make the file manager delete what it thinks has moved.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.curate.welcome.light_up(True)
            self.context.scans.warm_up()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.curate.welcome.light_up(False)

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.curate.welcome.light_up(False)
        self.receive(local_paths(event.mimeData()))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        move_focus(self, forwards=forwards)
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        if typing := self.focusWidget():
            typing.clearFocus()  # which saves a keyword that was still being typed
        self._immerse(False)
        self.curate.remember_view()
        self.context.settings.geometry = bytes(self.saveGeometry().toHex().data()).decode()
        self.hide()
        self.context.close()

    def _add_tabs(self) -> None:
        self.tabs.add("Curate", "squares-four", lambda _: self.curate, "Ctrl+1")
        self.tabs.add("Search", "magnifying-glass", _search_page, "Ctrl+F", "Ctrl+2")
        self.tabs.add("My taste", "heart", _taste_page, "Ctrl+3")
        for command in self.tabs.commands.values():
            self.sidebar.add_tab(command)

    def _connect(self) -> None:
        context = self.context
        context.message_posted.connect(self.toasts.post)
        context.immersion_changed.connect(self._immerse)
        context.close_look_changed.connect(self.sidebar.setHidden)
        context.collection_opened.connect(self._retitle)
        context.settings_changed.connect(self._apply_theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.collections.added.connect(lambda: self.tabs.open("Curate"))
        self.sidebar.collections.chosen.connect(self._show_collection)
        context.edits.replayed.connect(self._show_replayed)
        context.similar_requested.connect(self._find_similar)
        self.menus.archive += connect_archive(self, context)

    def _open_last_collection(self) -> None:
        collections = self.context.library.store.collections.all()
        last = [each for each in collections if each.id == self.context.settings.collection]
        unfinished = set(self.context.settings.unfinished_scans)
        self.context.open_collection(next(iter(last or collections), None))
        # Those that a crash or a quit cut short are finished without being opened.
        self.context.scans.enqueue(*(each for each in collections if each.id in unfinished))

    def _show_collection(self, collection: Collection) -> None:
        self.context.open_collection(collection)
        self.tabs.open("Curate")

    def _find_similar(self, photo_id: int) -> None:
        cast("SearchPage", self.tabs.open("Search")).find_like(photo_id)

    def _show_replayed(self, change: Change, verb: str) -> None:
        """Say what was undone or redone, and bring its photos into view."""
        self.context.toast(f"{verb}: {change.label}")
        page = self.tabs.page
        browser = page.findChild(PhotoBrowser)
        if not (browser and browser.reveal(change.photo_ids)) and (
            page is self.curate or change.collection_id is not None
        ):
            self.tabs.open("Curate")
            self.curate.reveal(change)

    def _immerse(self, immersed: bool) -> None:
        if immersed == self.status.isHidden():
            return
        for part in (self.status, self.menuBar()):
            part.setVisible(not immersed)
        state, full_screen = self.windowState(), Qt.WindowState.WindowFullScreen
        self.setWindowState(state | full_screen if immersed else state & ~full_screen)

    def _retitle(self) -> None:
        collection = self.context.collection
        self.setWindowTitle(f"{collection.name} – Keepsake" if collection else "Keepsake")

    def _apply_theme(self) -> None:
        apply_theme(self.context.settings.theme)


def _search_page(context: Context) -> "SearchPage":
    from app.window.search.page import SearchPage

    return SearchPage(context)


def _taste_page(context: Context) -> "TastePage":
    from app.window.taste.page import TastePage

    return TastePage(context)
