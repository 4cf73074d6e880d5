"""Small questions. Each returns at once, and calls back if the user goes ahead."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from app.window.look.controls import Item, Label, button, column, row


class Dialog(QDialog):
    """Deleted once closed. `show` it, and the window goes on working beside it."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._title = Label(title, "title", wrap=True)

    def lay_out(self, *items: Item) -> None:
        """Put `items` in a column under the title."""
        self.setLayout(column(self._title, *items, spacing=12, margins=24))


def confirm(parent: QWidget, title: str, detail: str, verb: str, run: Callable[[], object]) -> None:
    """Ask before something that Undo cannot take back."""
    dialog = Dialog(parent, title)
    cancel = button("Cancel", dialog.reject)
    cancel.setDefault(True)
    buttons = row(None, cancel, button(verb, dialog.accept, "danger"))
    dialog.lay_out(Label(detail, "muted", wrap=True), 4, buttons)
    dialog.accepted.connect(run)
    dialog.setFixedWidth(440)
    dialog.open()


def ask_name(
    parent: QWidget, title: str, verb: str, name: str, run: Callable[[str], object]
) -> None:
    dialog = Dialog(parent, title)
    entry = QLineEdit(name, placeholderText="Name")
    entry.setAccessibleName("Name")
    entry.selectAll()
    accept = button(verb, dialog.accept, "primary")
    accept.setDefault(True)
    accept.setEnabled(bool(name))
    entry.textChanged.connect(lambda text: accept.setEnabled(bool(text.strip())))
    dialog.lay_out(entry, 4, row(None, button("Cancel", dialog.reject), accept))
    dialog.accepted.connect(lambda: run(entry.text()))
    dialog.setFixedWidth(400)
    dialog.open()


def choose_folder(parent: QWidget, title: str, run: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent.window(), title, str(Path.home()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: run(Path(dialog.selectedFiles()[0])))
    dialog.open()
