"""Every key, read from the commands themselves so that the sheet cannot go out of date."""

from collections.abc import Iterator, Mapping

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from app.window.look.controls import Entries, Label, action, column, row
from app.window.look.dialogs import Dialog

_MOVING = (
    ("Move", "← ↑ ↓ →"),
    ("First, last", "Home End"),
    ("Select a range", "Shift+Arrow"),
    ("Add to the selection", "Ctrl+Click"),
    ("Choose and move on", "Shift+P/X/U"),
    ("Move about at 100%", "Shift+Arrow"),
)
_COLUMNS = (("Photo",), ("View",), ("Moving", "Edit"), ("File", "Go"))


class KeysSheet(Dialog):
    def __init__(self, parent: QWidget, menus: Mapping[str, Entries]) -> None:
        super().__init__(parent, "Keys")
        action(self, "Close", self.close, "?")
        self.keys = {title: list(_keys(entries)) for title, entries in menus.items()}
        self.keys["Moving"] = list(_MOVING)
        columns = row(spacing=36)
        for titles in _COLUMNS:
            lines = column(spacing=6)
            for title in titles:
                lines.addSpacing(10)
                lines.addWidget(Label(title, "caption"))
                for text, keys in self.keys[title]:
                    caps = (Label(key, "key") for key in keys.split())
                    lines.addLayout(row(Label(text), 10, None, *caps, spacing=3))
            lines.addStretch()
            columns.addLayout(lines)
        self.lay_out(columns)


def _keys(entries: Entries) -> Iterator[tuple[str, str]]:
    native = QKeySequence.SequenceFormat.NativeText
    for entry in entries:
        if entry is None:
            continue
        if isinstance(entry, QMenu):
            keys = [each.shortcut().toString(native) for each in entry.actions()]
            if keys and all(keys):
                yield entry.title(), f"{keys[0]}–{keys[-1]}"
        elif not entry.shortcut().isEmpty():
            yield entry.iconText().rstrip("…"), entry.shortcut().toString(native)
