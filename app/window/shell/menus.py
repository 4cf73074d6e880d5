"""The menu bar: the window's own commands, and those of the page on show."""

from importlib.metadata import version

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from app.window.context import Context
from app.window.look.controls import Entries, Label, action, button, fill_menu, row
from app.window.look.dialogs import Dialog
from app.window.look.words import menu_text
from app.window.photos.browser import PhotoBrowser
from app.window.shell.collection_commands import CollectionCommands
from app.window.shell.keys_sheet import KeysSheet
from app.window.shell.preferences_dialog import PreferencesDialog
from app.window.shell.tabs import Tabs
from app.window.work.desktop import open_folder

_KEY = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        context: Context,
        tabs: Tabs,
        collections: CollectionCommands,
        profiles: QMenu,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._context = context
        self._tabs = tabs
        self._collections = collections
        self._profiles = profiles
        self.archive: list[QAction] = []  # shown in the File menu
        self.undo = action(window, "Undo", context.edits.undo, _KEY.Undo)
        self.redo = action(window, "Redo", context.edits.redo, "Ctrl+Shift+Z", _KEY.Redo)
        self._preferences = action(
            window, "Preferences…", lambda: PreferencesDialog(window, context).show(), "Ctrl+,"
        )
        self._quit = action(window, "Quit", window.close, "Ctrl+Q")
        self._help = [
            action(window, "Keys", self._show_keys, "?", "F1"),
            action(window, "Open Log Folder", lambda: open_folder(context.library.store.folder)),
            action(window, "About Keepsake", self._about),
        ]
        self._menus = {
            title: window.menuBar().addMenu(f"&{title}")
            for title in ("File", "Edit", "Photo", "View", "Go", "Help")
        }
        context.edits.labels_changed.connect(self._name_steps)
        tabs.switched.connect(self._fill)
        self._name_steps()

    def _entries(self, browser: PhotoBrowser | None) -> dict[str, Entries]:
        page = self._tabs.page
        of_photos = browser.menu_entries() if browser else {"Edit": [], "Photo": [], "View": []}
        return {
            "File": [
                *(self._collections.add_action, None, *self._collections.actions, None),
                *(*page.actions(), *self.archive, None, self._profiles, None, self._quit),
            ],
            "Edit": [self.undo, self.redo, None, *of_photos["Edit"], None, self._preferences],
            "Photo": of_photos["Photo"],
            "View": of_photos["View"],
            "Go": list(self._tabs.commands.values()),
            "Help": self._help,
        }

    def _fill(self) -> None:
        """A key works for as long as its command is in a menu, even if its photos are hidden."""
        for title, entries in self._entries(self._tabs.page.findChild(PhotoBrowser)).items():
            fill_menu(self._menus[title], entries)
            self._menus[title].setEnabled(bool(entries))

    def _show_keys(self) -> None:
        browser = self._tabs.page.findChild(PhotoBrowser) or self._tabs.findChild(PhotoBrowser)
        KeysSheet(self._window, self._entries(browser)).show()

    def _name_steps(self) -> None:
        commands = {"Undo": self.undo, "Redo": self.redo}
        for (verb, command), label in zip(
            commands.items(), self._context.edits.labels, strict=True
        ):
            # Always enabled: the label lags a moment behind a decision, and Ctrl+Z must not.
            command.setText(menu_text(f"{verb} {label}") if label else f"Nothing to {verb}")
            command.setIconText(verb)

    def _about(self) -> None:
        dialog = Dialog(self._window, f"Keepsake {version('keepsake-photos')}")
        dialog.lay_out(
            Label("Suggests the keepers, learns your taste and archives them."),
            Label("Your photos never leave this computer, and are never changed.", "muted"),
            Label("Free software under the Apache License 2.0.", "muted"),
            row(None, button("Close", dialog.close, "primary")),
        )
        dialog.show()
