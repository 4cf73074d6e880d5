"""The few things that can be set. Each takes effect at once."""

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from app.window.context import Context
from app.window.look.controls import Label, button, choice, row
from app.window.look.dialogs import Dialog
from app.window.look.line_label import LineLabel
from app.window.work.desktop import open_folder

_THEMES = {"system": "Same as the system", "dark": "Dark", "light": "Light"}


class PreferencesDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Preferences")
        self._context = context
        settings, folder = context.settings, context.library.store.folder
        self.theme = choice("Appearance", _THEMES.values())
        self.theme.setCurrentText(_THEMES.get(settings.theme, ""))
        self.theme.currentIndexChanged.connect(
            lambda index: context.change_settings(theme=list(_THEMES)[index])
        )
        self.seconds = QSpinBox(minimum=1, maximum=60, suffix=" s", value=settings.slide_seconds)
        self.seconds.setAccessibleName("Seconds for each slide")
        self.seconds.valueChanged.connect(
            lambda value: context.change_settings(slide_seconds=value)
        )
        self.click_toggles = self._switch(
            "A click on a photo keeps it or leaves it", "click_toggles"
        )
        self.auto_advance = self._switch("Go to the next photo after each choice", "auto_advance")
        self.lay_out(
            row(Label("Appearance"), None, self.theme),
            row(Label("Time for each slide"), None, self.seconds),
            8,
            self.click_toggles,
            row(26, Label("When this is off, a click only selects.", "muted"), spacing=0),
            self.auto_advance,
            8,
            Label("Your choices, backups and the log are kept in", "caption"),
            row(LineLabel(str(folder), "muted"), None, button("Open", lambda: open_folder(folder))),
            8,
            row(None, button("Close", self.close, "primary")),
        )
        self.setFixedWidth(480)

    def _switch(self, text: str, setting: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setChecked(getattr(self._context.settings, setting))
        box.toggled.connect(lambda on: self._context.change_settings(**{setting: on}))
        return box
