"""Five stars to click."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from app.window.look.controls import row
from app.window.look.icons import icon
from app.window.look.theme import colours
from core.wording import counted


class Stars(QWidget):
    chosen = Signal(int)  # clicking the last lit star gives 0

    def __init__(self) -> None:
        super().__init__()
        self.value = 0
        self.buttons = [QToolButton() for _ in range(5)]
        for number, star in enumerate(self.buttons, start=1):
            star.setProperty("role", "star")
            star.setIconSize(QSize(18, 18))
            star.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the number keys do the same
            star.setAccessibleName(counted(number, "star"))
            star.setToolTip(f"{counted(number, 'star')} ({number})")
            star.clicked.connect(partial(self._choose, number))
        self.setLayout(row(*self.buttons, spacing=0))
        self.show_stars(0)

    def show_stars(self, value: int) -> None:
        self.value = value
        for number, star in enumerate(self.buttons, start=1):
            star.setIcon(icon("star-fill") if number <= value else icon("star", colours.faint))

    def _choose(self, number: int) -> None:
        self.chosen.emit(0 if number == self.value else number)
