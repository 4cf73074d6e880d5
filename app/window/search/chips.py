"""A line of interests, each with its name and a cover photo."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea

from app.window.context import Context
from app.window.look.controls import button, empty, frame, row
from app.window.look.words import menu_text, tooltip
from app.window.photos.covers import Covers
from core.search.records import Interest, Stance
from core.wording import counted

_COVER = 30
_YOURS = 0.3  # the weight from which a chip is marked as one of the profile's own
_SIGNS = {Stance.NORMAL: "", Stance.BOOSTED: "  ↑", Stance.MUTED: "  (muted)"}


class Chips(QScrollArea):
    chosen = Signal(object)  # a name, or None
    stance_chosen = Signal(str, object)  # a name and a Stance

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.interests: dict[str, Interest] = {}
        self._context = context
        self._chips: dict[str, QPushButton] = {}
        self._line = row(spacing=6)
        self.setAccessibleName("Interests")
        self.setWidget(frame("", row(self._line, None)))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFixedHeight(_COVER + 22)
        self.hide()

    def present(self, interests: Sequence[Interest]) -> None:
        if list(interests) == list(self.interests.values()):
            return
        self.interests = {each.name: each for each in interests}
        empty(self._line)
        self._chips = {each.name: self._make_chip(each) for each in interests}
        for chip in self._chips.values():
            self._line.addWidget(chip)
        self.setVisible(bool(interests))

    def select(self, name: str | None) -> None:
        for each, chip in self._chips.items():
            chip.setChecked(each == name)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turn = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (turn.x() or turn.y()))

    def _make_chip(self, interest: Interest) -> QPushButton:
        name = interest.name
        text = menu_text(name) + _SIGNS[interest.stance]
        chip = button(
            text, lambda: self.chosen.emit(name if chip.isChecked() else None), "interest"
        )
        chip.setCheckable(True)
        chip.setAccessibleName(name)
        chip.setFixedHeight(_COVER + 8)
        chip.setProperty("yours", interest.weight >= _YOURS)
        chip.setProperty("muted", interest.stance is Stance.MUTED)
        lines = [counted(interest.photos, "photo"), ", ".join(interest.tags)]
        lines.append("One of your interests" if interest.weight >= _YOURS else "")
        chip.setToolTip(tooltip("\n".join(filter(None, lines))))
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        chip.customContextMenuRequested.connect(
            lambda at: self._offer(interest, chip.mapToGlobal(at))
        )
        cover = Covers(self._context, [interest.cover], _COVER)
        cover.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        cover.setParent(chip)
        cover.setGeometry(4, 4, _COVER, _COVER)
        return chip

    def _offer(self, interest: Interest, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, stance in (("Boost", Stance.BOOSTED), ("Mute", Stance.MUTED)):
            entry = menu.addAction(text)
            entry.setCheckable(True)
            entry.setChecked(interest.stance is stance)
            entry.triggered.connect(
                lambda on, stance=stance: self.stance_chosen.emit(
                    interest.name, stance if on else Stance.NORMAL
                )
            )
        menu.popup(point)
