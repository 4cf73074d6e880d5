"""One sentence above the photos, with something to do about it."""

from PySide6.QtWidgets import QFrame

from app.window.look.controls import Label, button, empty, row
from app.window.look.glyph import Glyph
from app.window.look.icons import icon
from app.window.look.placeholder import Offer
from app.window.look.theme import colours


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._icon = Glyph(icon("info"), 18)
        self.text = Label(wrap=True)
        self._offers = row()
        layout = row(self._icon, self.text, self._offers, spacing=10, margins=(20, 8, 12, 8))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()

    def present(self, icon_name: str, text: str, *offers: Offer) -> None:
        if text != self.text.text():
            self._icon.set_icon(icon(icon_name, colours.accent))
            self.text.setText(text)
            empty(self._offers)
            for offer in offers:
                self._offers.addWidget(button(*offer))
        self.show()
