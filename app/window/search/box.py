"""The search box."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from app.window.look.icons import icon
from app.window.look.theme import colours
from app.window.search.examples import offers_picture

_HINT = "Describe a photo, or drop or paste one here"
_HINT_WITH_EXAMPLE = "Add words to narrow it down"


class SearchBox(QLineEdit):
    picture_pasted = Signal()
    left = Signal()  # for the results
    cleared = Signal()  # Esc or Backspace, with no text left to remove

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Search")
        self.setProperty("role", "search")
        self.setClearButtonEnabled(True)
        self.setAcceptDrops(False)  # a dropped file is an example for the page, not a path to type
        self.addAction(icon("magnifying-glass", colours.muted), self.ActionPosition.LeadingPosition)
        self.set_has_example(False)

    def set_has_example(self, has_example: bool) -> None:
        self.setPlaceholderText(_HINT_WITH_EXAMPLE if has_example else _HINT)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, clipboard = event.key(), QGuiApplication.clipboard().mimeData
        if event.matches(QKeySequence.StandardKey.Paste) and offers_picture(clipboard()):
            self.picture_pasted.emit()
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.left.emit()
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_Backspace) and not self.text():
            if not event.isAutoRepeat():
                self.cleared.emit()
        elif key == Qt.Key.Key_Escape:
            self.clear()
        else:
            super().keyPressEvent(event)
