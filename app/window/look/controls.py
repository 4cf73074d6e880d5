"""Short ways to make styled, named controls. `role` selects a rule in the style sheet."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.window.look.icons import icon
from app.window.look.theme import colours
from core.store.values import storable

Keys = str | QKeySequence.StandardKey
Margins = int | tuple[int, int, int, int]
# An int is a gap of that many pixels, and None is a gap that stretches.
Item = QWidget | QLayout | int | None
Entries = Sequence[QAction | QMenu | None]  # of a menu; None is a separator


class Label(QLabel):
    """Never reads its text as HTML. Roles: display, title, heading, caption, muted, danger."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(storable(text))


def action(
    owner: QWidget,
    text: str,
    run: Callable[[], object],
    *keys: Keys,
    icon_name: str | None = None,
    checked: bool | None = None,
) -> QAction:
    """A command whose keys work while `owner` is showing. `checked` makes it a switch."""
    made = QAction(text, owner)
    sequences: list[QKeySequence] = []
    for key in keys:
        sequences += [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
    # Qt ignores a key that is bound twice, even to the same action.
    made.setShortcuts(list({each.toString(): each for each in sequences}.values()))
    if sequences:
        key_name = sequences[0].toString(QKeySequence.SequenceFormat.NativeText)
        made.setToolTip(f"{made.toolTip()} ({key_name})")
    if icon_name:
        made.setIcon(icon(icon_name))
        made.setIconVisibleInMenu(False)
    if checked is not None:
        made.setCheckable(True)
        made.setChecked(checked)
    made.triggered.connect(lambda: run())
    owner.addAction(made)
    return made


def fill_menu(menu: QMenu, entries: Entries) -> None:
    # PySide's `clear` would also delete those actions that only their parent holds.
    for old in menu.actions():
        menu.removeAction(old)
        if old.isSeparator():
            old.deleteLater()
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        else:
            menu.addAction(entry.menuAction() if isinstance(entry, QMenu) else entry)


def button(
    text: str, run: Callable[[], object], role: str = "", icon_name: str | None = None
) -> QPushButton:
    """Roles: primary, quiet, danger. A click leaves the keyboard with the photos."""
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    if icon_name:
        made.setIcon(icon(icon_name, colours.on_accent if role == "primary" else colours.text))
    made.clicked.connect(lambda: run())
    return made


def tool_button(command: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(command)
    made.setAccessibleName(command.iconText())
    made.setIconSize(QSize(18, 18))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def choice(name: str, options: Iterable[str]) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    made.setItemDelegate(QStyledItemDelegate(made))  # the default one ignores the style sheet
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    made.addItems(list(options))
    return made


def frame(role: str, layout: QLayout) -> QFrame:
    """Roles: card, bar, banner; or none, for a plain holder."""
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def row(*items: Item, spacing: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def restyle(widget: QWidget, name: str, value: bool | str) -> None:
    """Change a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def empty(layout: QLayout) -> None:
    """Delete the widgets in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _filled(box: QBoxLayout, items: Iterable[Item], spacing: int, margins: Margins) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box
