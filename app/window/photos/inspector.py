"""The current photo in words: why it stands where it does, and what its file says."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QScrollArea, QWidget

from app.window.context import Context
from app.window.look.controls import Label, action, column, empty, frame, row
from app.window.look.glyph import Glyph
from app.window.look.icons import icon
from app.window.look.line_label import LineLabel
from app.window.look.theme import colours
from app.window.look.words import tooltip
from app.window.photos.covers import Covers
from app.window.photos.facts import Fact, facts_of
from app.window.photos.keep_button import KeepButton
from app.window.photos.model import NOWHERE, PhotoModel
from app.window.photos.photo_set import PhotoSet
from app.window.photos.stars import Stars
from app.window.work.latest import Latest
from core.store.table import Rows
from core.store.values import storable

if TYPE_CHECKING:
    from core.curation.reasons import Reason

_WIDTH = 280
_PADDING = 16
_TEXT_WIDTH = _WIDTH - 2 * _PADDING - 36
_SETTLE_MS = 40  # so that the photo is drawn first, and a held arrow key costs nothing here


class Inspector(QFrame):
    keywords_edited = Signal(object, object, object)  # photo ids, the words before, and after
    finished_typing = Signal()

    def __init__(self, context: Context, model: PhotoModel, targets: Callable[[], Rows]) -> None:
        """`targets` gives the rows that an edit would apply to."""
        super().__init__()
        self.setAccessibleName("Inspector")
        self.setFixedWidth(_WIDTH)
        self._context = context
        self._model = model
        self._targets = targets
        self._explaining = Latest(self, context.tasks.run)
        self._describing = Latest(self, context.tasks.run)
        self._naming = Latest(self, context.tasks.idle)
        self._described: int | None = None
        self._places_loaded = False
        self._keywords_of: tuple[list[int], tuple[str, ...]] = [], ()
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._refresh)
        self.name = LineLabel(role="heading")
        self._selected = Label(role="muted")
        self.keep_button = KeepButton()
        self.stars = Stars()
        self.keywords = QLineEdit(placeholderText="Separate them with commas")
        self.keywords.setAccessibleName("Keywords")
        self.keywords.editingFinished.connect(self._save_keywords)
        self.keywords.returnPressed.connect(self.finished_typing)
        cancel = action(self.keywords, "Cancel", self._abandon_keywords, "Esc")
        cancel.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._reasons, self._facts = column(), column()
        self._why = frame("", column(Label("Why", "caption"), self._reasons, margins=(0, 14, 0, 0)))
        self._why.hide()
        self._content = frame(
            "",
            column(
                *(self.name, self._selected, row(self.keep_button, None, self.stars), self._why),
                *(14, Label("Keywords", "caption"), self.keywords),
                *(14, Label("Details", "caption"), self._facts, None),
                margins=_PADDING,
            ),
        )
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(self._content)
        self._content.setAutoFillBackground(False)
        scroller.viewport().setAutoFillBackground(False)
        self.setLayout(column(scroller))
        model.cursor_moved.connect(self._settling.start)
        model.marks_changed.connect(self._settling.start)

    def edit_keywords(self) -> None:
        self._refresh()
        self.keywords.setFocus()
        self.keywords.end(False)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        photos, current = self._model.photos, self._model.current
        self._content.setVisible(current != NOWHERE)
        if current == NOWHERE or not self.isVisible():
            return
        targets, photo_id = photos.ids[self._targets()].tolist(), int(photos.ids[current])
        self.name.setText(photos.name(current))
        self.name.setToolTip(tooltip(photos.path(current)))
        self._selected.setText(f"Changes apply to all {len(targets):,} selected")
        self._selected.setVisible(len(targets) > 1)
        self.keep_button.show_state(photos.state(current))
        self.stars.show_stars(photos.stars(current))
        if not self.keywords.isModified():
            self._keywords_of = targets, photos.keywords(current)
            self.keywords.setText(storable(", ".join(photos.keywords(current))))
        note = photos.notes.get(photo_id)
        self._explaining.request(partial(_reasons, photos, current), partial(self._explain, note))
        if photo_id != self._described:
            self._described = photo_id
            self._describe(photo_id, photos.path(current))

    def _explain(self, note: str | None, reasons: "list[Reason]") -> None:
        empty(self._reasons)
        if note:
            self._reasons.addWidget(_line(icon("sparkle", colours.accent), note))
        for text, favourable, examples in reasons:
            mark = (
                icon("plus-circle", colours.accent)
                if favourable
                else icon("minus-circle", colours.muted)
            )
            self._reasons.addWidget(_line(mark, text[:1].upper() + text[1:]))
            if examples:
                self._reasons.addWidget(
                    frame("", row(24, Covers(self._context, examples, 64), spacing=0))
                )
        self._why.setVisible(bool(note or reasons))

    def _describe(self, photo_id: int, path: str) -> None:
        """Twice for the first photo with a position, since the first place name takes a second."""
        store = self._context.library.store

        def read() -> tuple[list[Fact], tuple[float, float] | None]:
            copies = store.photos.files_of([photo_id]).get(photo_id, [])
            if not copies:
                return [], None
            file = next((each for each in copies if each.path == path), copies[0])
            lat, lon = file.metadata.lat, file.metadata.lon
            position = None if lat is None or lon is None else (lat, lon)
            if position and self._places_loaded:
                return facts_of(file, len(copies), _place(position)), None
            return facts_of(file, len(copies), None), position

        def show(result: tuple[list[Fact], tuple[float, float] | None]) -> None:
            facts, unnamed = result
            empty(self._facts)
            for icon_name, text in facts:
                self._facts.addWidget(_line(icon(icon_name, colours.muted), text))
            if unnamed:
                self._naming.request(partial(_place, unnamed), self._describe_again)

        self._describing.request(read, show)

    def _describe_again(self, _: object) -> None:
        self._places_loaded, self._described = True, None
        self._refresh()

    def _save_keywords(self) -> None:
        if self.keywords.isModified():
            self.keywords.setModified(False)
            photo_ids, before = self._keywords_of
            after = _split(self.keywords.text(), before)
            if after != list(before):
                self.keywords_edited.emit(photo_ids, before, after)

    def _abandon_keywords(self) -> None:
        self.keywords.setModified(False)
        self._refresh()
        self.finished_typing.emit()


def _reasons(photos: PhotoSet, row: int) -> "list[Reason]":
    return photos.review.reasons(row) if photos.review and row < photos.ranked else []


def _place(position: tuple[float, float]) -> str | None:
    from core.photos.places import place_names

    [place] = place_names([position])
    return place.label if place else None


def _split(text: str, known: tuple[str, ...]) -> list[str]:
    """At commas, except inside a keyword that came with one, such as "Smith, Jane"."""
    whole = "".join(f"{re.escape(word)}(?=\\s*(?:,|$))|" for word in known if "," in word)
    return [word.strip() for word in re.findall(rf"{whole}[^,\s][^,]*", text)]


def _line(mark: QIcon, text: str) -> QWidget:
    label = Label(text, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    label.setFixedWidth(_TEXT_WIDTH)
    return frame("", row(column(Glyph(mark), None), label, None))
