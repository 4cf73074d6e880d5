"""What a profile keeps more and less of, and whether the suggestions are getting better."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QStackedWidget

from app.window.context import Context
from app.window.look.controls import Item, Label, button, column, frame, row
from app.window.look.placeholder import Placeholder
from app.window.photos.covers import Covers
from app.window.taste.chart import AgreementChart
from app.window.taste.sharing import Sharing
from app.window.work.latest import Latest
from core.curation.portrait import Leaning, Portrait, portray
from core.wording import counted


class TastePage(QStackedWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.portrait: Portrait | None = None
        self._context = context
        self._sharing = Sharing(context, self)
        self._reading = Latest(self, context.tasks.run)
        self._placeholder = Placeholder()
        self._placeholder.present("heart", "Looking over your choices…", busy=True)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("My taste")
        self.addWidget(self._placeholder)
        self.addWidget(self._scroll)
        self.setFocusProxy(self._scroll)
        context.taste_changed.connect(self._refresh)
        context.marks_replaced.connect(self._refresh)
        context.collections_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            library = self._context.library
            self._reading.request(partial(portray, library.store, library.profile), self._show)

    def _show(self, portrait: Portrait) -> None:
        if portrait == self.portrait:
            return
        self.portrait = portrait
        if not (portrait.choices or portrait.imported):
            self._placeholder.present(
                "heart",
                "Your taste will show here",
                "Keep or reject a few photos in Curate, and Keepsake starts to learn what you "
                "like. You can also begin from someone else's taste.",
                ("Import a Taste…", self._sharing.ask_import),
            )
            self.setCurrentWidget(self._placeholder)
            return
        sides = row(
            self._leanings("You keep more of", portrait.more),
            self._leanings("You keep less of", portrait.less),
            spacing=16,
        )
        cards: list[Item] = [sides, _agreement(portrait)]
        if portrait.imported:
            cards.append(self._imported(portrait.imported))
        place = self._scroll.verticalScrollBar().value()
        content = column(self._header(portrait), *cards, None, spacing=16, margins=24)
        if old := self._scroll.takeWidget():
            old.deleteLater()
        self._scroll.setWidget(frame("", content))
        self._scroll.verticalScrollBar().setValue(place)
        self.setCurrentWidget(self._scroll)

    def _header(self, portrait: Portrait) -> Item:
        learned = (
            f"Learned from {counted(portrait.choices, 'choice')}, {portrait.kept:,} of them kept"
        )
        export = button("Export My Taste…", self._sharing.ask_export, icon_name="export")
        export.setToolTip(
            "A file that another Keepsake can learn from. It holds no photos or names."
        )
        export.setEnabled(portrait.choices > 0)
        return row(
            column(Label("My taste", "title"), Label(learned, "muted"), spacing=2),
            None,
            button("Import a Taste…", self._sharing.ask_import, icon_name="download-simple"),
            export,
        )

    def _leanings(self, title: str, leanings: list[Leaning]) -> QFrame:
        lines: list[Item] = []
        for leaning in leanings:
            name = Label(leaning.name, wrap=True)
            name.setFixedWidth(130)
            rate = Label(f"{leaning.kept:,} of {leaning.seen:,} kept", "caption")
            covers = Covers(self._context, leaning.examples, 64)
            covers.setAccessibleName(f"Examples of {leaning.name}")
            covers.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            lines.append(frame("", row(column(None, name, rate, None, spacing=2), covers)))
        nothing = Label("Nothing stands out yet. More choices will tell.", "muted", wrap=True)
        card = _card(title, *(lines or [nothing]), None)
        # Halves of equal width, whatever is in them.
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return card

    def _imported(self, names: list[str]) -> QFrame:
        lines = []
        for name in names:
            remove = button("Remove", partial(self._sharing.remove, name), "quiet")
            remove.setAccessibleName(f"Remove {name}")
            lines.append(row(Label(name), None, remove))
        detail = "They give every profile a start, and count for less as your own choices grow."
        return _card("Imported tastes", Label(detail, "muted", wrap=True), *lines)


def _agreement(portrait: Portrait) -> QFrame:
    title = "Are the suggestions getting better?"
    if not portrait.agreements:
        hint = (
            "Press Done in a collection, and the share of its suggestions that you kept shows here."
        )
        return _card(title, Label(hint, "muted", wrap=True))
    detail = Label(
        "The share of the suggestions that you kept, in each finished collection.", "muted"
    )
    return _card(title, detail, AgreementChart(portrait.agreements))


def _card(title: str, *items: Item) -> QFrame:
    return frame("card", column(Label(title, "heading"), *items, spacing=10, margins=18))
