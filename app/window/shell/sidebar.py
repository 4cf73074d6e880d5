"""The left of the window: the tabs, the collections and the profile."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu

from app.window.context import Context
from app.window.look.controls import Label, button, column, row, tool_button
from app.window.shell.collection_commands import CollectionCommands
from app.window.shell.collection_list import CollectionList
from app.window.shell.profile_button import ProfileButton

_WIDTH = 228


class Sidebar(QFrame):
    def __init__(self, context: Context, commands: CollectionCommands) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH)
        self._commands = commands
        self._tabs = column(spacing=2)
        self.collections = CollectionList(context)
        self.collections.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.collections.customContextMenuRequested.connect(self._offer_commands)
        self.profile = ProfileButton(context)
        caption = row(10, Label("Collections", "caption"), None, tool_button(commands.add_action))
        self.setLayout(
            column(self._tabs, 10, caption, self.collections, self.profile, spacing=4, margins=10)
        )

    def add_tab(self, command: QAction) -> None:
        def choose() -> None:
            command.trigger()
            tab.setChecked(command.isChecked())

        tab = button(f" {command.text()}", choose, "tab")
        tab.setIcon(command.icon())
        tab.setToolTip(command.toolTip())
        tab.setCheckable(True)
        command.toggled.connect(tab.setChecked)
        self._tabs.addWidget(tab)

    def _offer_commands(self, point: QPoint) -> None:
        index = self.collections.indexAt(point)
        if not index.isValid():
            return
        collection = self.collections.summaries[index.row()].collection
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, run in self._commands.commands.items():
            menu.addAction(text, partial(run, collection))
        menu.popup(self.collections.viewport().mapToGlobal(point))
