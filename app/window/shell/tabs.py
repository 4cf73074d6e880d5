"""The pages of the window. Each is built when it is first opened."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.window.context import Context
from app.window.look.controls import Keys, action


class Tabs(QStackedWidget):
    switched = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.commands: dict[str, QAction] = {}
        self._context = context
        self._makers: dict[str, Callable[[Context], QWidget]] = {}
        self._pages: dict[str, QWidget] = {}
        self._group = QActionGroup(self)

    @property
    def page(self) -> QWidget:
        return self.currentWidget() or self

    def add(
        self, name: str, icon_name: str, make: Callable[[Context], QWidget], *keys: Keys
    ) -> QAction:
        command = action(
            self, name, lambda: self.open(name), *keys, icon_name=icon_name, checked=False
        )
        self.commands[name], self._makers[name] = self._group.addAction(command), make
        return command

    def open(self, name: str) -> QWidget:
        """Show a page, and give it the keyboard."""
        if name not in self._pages:
            self._pages[name] = self._makers[name](self._context)
            self.addWidget(self._pages[name])
        page = self._pages[name]
        self.commands[name].setChecked(True)
        self.setCurrentWidget(page)
        page.setFocus()
        self.switched.emit()
        return page
