"""What a page shows in place of photos: empty, loading, offline or failed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar

from app.window.look.controls import Label, button, column, empty, frame, row
from app.window.look.glyph import Glyph
from app.window.look.icons import icon
from app.window.look.theme import colours
from app.window.look.words import menu_text

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does


class Placeholder(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._icon = Glyph(icon("image"), 38)
        self._icon.setProperty("role", "emblem")
        self._icon.setFixedSize(76, 76)
        self.title = Label(role="title", wrap=True)
        self.detail = Label(role="muted", wrap=True)
        for label in (self.title, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(280)
        self._offers = row()
        content = frame(
            "",
            column(
                None,
                row(None, self._icon, None),
                6,
                self.title,
                self.detail,
                8,
                row(None, self.progress, None),
                row(None, self._offers, None),
                40,
                None,
                spacing=10,
            ),
        )
        content.setFixedWidth(460)
        self.setLayout(row(None, content, None))

    def present(
        self, icon_name: str, title: str, detail: str = "", *offers: Offer, busy: bool = False
    ) -> None:
        """The first offer is the main one. `busy` shows `progress`, with no end in sight."""
        self._icon.set_icon(icon(icon_name, colours.accent))
        self.title.setText(title)
        self.detail.setText(detail)
        self.detail.setVisible(bool(detail))
        self.progress.setRange(0, 0)
        self.progress.setVisible(busy)
        empty(self._offers)
        for number, (text, run) in enumerate(offers):
            role = "" if number or busy else "primary"
            self._offers.addWidget(button(menu_text(text), run, role))
