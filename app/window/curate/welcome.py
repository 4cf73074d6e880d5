"""What a new library shows: somewhere to drop a folder."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from app.window.look.controls import column, restyle
from app.window.look.placeholder import Placeholder


class Welcome(QWidget):
    def __init__(self, choose_folder: Callable[[], object]) -> None:
        super().__init__()
        self._target = Placeholder()
        self._target.setProperty("role", "target")
        self._target.title.setProperty("role", "display")
        self._target.present(
            "image",
            "Drop a folder of photos here",
            "Keepsake suggests the ones worth keeping,\nand never changes, moves or uploads them.",
            ("Choose Folder…", choose_folder),
        )
        self.setLayout(column(self._target, margins=40))

    def light_up(self, on: bool) -> None:
        restyle(self._target, "active", on)
