"""Adding, opening, renaming, locating and removing collections."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from app.window.context import Context
from app.window.look.controls import action
from app.window.look.dialogs import ask_name, choose_folder, confirm
from app.window.work.desktop import show_in_folder
from core.store.collections import Collection


class CollectionCommands(QObject):
    added = Signal()

    def __init__(self, context: Context, window: QWidget) -> None:
        super().__init__(window)
        self._context = context
        self._library = context.library
        self._window = window
        self._removing: Collection | None = None
        self.add_action = action(
            window, "Add Folder…", self.choose, QKeySequence.StandardKey.Open, icon_name="plus"
        )
        self.commands: dict[str, Callable[[Collection], object]] = {
            "Refresh": context.scans.scan,
            "Rename…": self.rename,
            "Locate Folder…": self.locate,
            "Show in Folder": lambda collection: show_in_folder(collection.roots[0]),
            "Remove from Keepsake…": self.remove,
        }
        self.actions: list[QAction] = [
            action(window, text, partial(self._on_open_one, run))
            for text, run in self.commands.items()
        ]
        self.actions[0].setShortcut("F5")
        context.collection_opened.connect(self._enable)
        context.collections_changed.connect(self._follow_changes)
        context.scans.changed.connect(self._remove_once_idle)
        self._enable()

    def choose(self) -> None:
        self._context.scans.warm_up()
        choose_folder(self._window, "Choose a folder of photos", lambda folder: self.add([folder]))

    def add(self, paths: Sequence[Path]) -> None:
        def open_first(collections: list[Collection]) -> None:
            if collections:
                self._context.open_collection(collections[0])
                self.added.emit()
            self._context.scans.enqueue(*collections[1:])
            self._context.collections_changed.emit()

        self._context.tasks.run(self, lambda: self._library.add(paths), open_first)

    def rename(self, collection: Collection) -> None:
        def save(name: str) -> None:
            self._write(lambda: self._library.store.collections.rename(collection, name))

        ask_name(self._window, "Rename this collection", "Rename", collection.name, save)

    def locate(self, collection: Collection) -> None:
        choose_folder(
            self._window, f"Where is {collection.name} now?", partial(self.move_to, collection)
        )

    def move_to(self, collection: Collection, folder: Path) -> None:
        def reopen(moved: Collection) -> None:
            self._context.open_collection(moved)
            self._context.collections_changed.emit()

        self._context.tasks.run(self, lambda: self._library.locate(collection, folder), reopen)

    def remove(self, collection: Collection) -> None:
        def stop_then_remove() -> None:
            self._removing = collection
            self._context.scans.stop(collection)
            self._remove_once_idle()

        confirm(
            self._window,
            f"Remove “{collection.name}”?",
            "It is only taken off the list. No file is touched, and your choices come back if "
            "you add it again.",
            "Remove",
            stop_then_remove,
        )

    def _remove_once_idle(self) -> None:
        """A scan that is still winding up would put its photos back."""
        if (collection := self._removing) and not self._context.scans.includes(collection):
            self._removing = None
            self._write(lambda: self._library.remove(collection))

    def _write(self, work: Callable[[], object]) -> None:
        self._context.tasks.write(self, work, lambda _: self._context.collections_changed.emit())

    def _follow_changes(self) -> None:
        """The open collection may have been renamed, moved or removed, here or by a command."""
        context, was = self._context, self._context.collection

        def follow(collections: list[Collection]) -> None:
            now = next((each for each in collections if was and each.id == was.id), None)
            now = now or next(iter(collections), None)
            if context.collection is was and now != was:
                context.open_collection(now)

        context.tasks.run(self, self._library.store.collections.all, follow)

    def _on_open_one(self, run: Callable[[Collection], object]) -> None:
        if self._context.collection:
            run(self._context.collection)

    def _enable(self) -> None:
        for each in self.actions:
            each.setEnabled(self._context.collection is not None)
