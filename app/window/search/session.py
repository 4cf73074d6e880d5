"""The question being asked, and the work of answering it off the window's thread."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from app.window.context import Context
from app.window.work.latest import Latest
from core.search.records import Interest, Query, Results, Stance
from core.store.collections import Collection

if TYPE_CHECKING:
    from core.search.searcher import Searcher


class Choices(NamedTuple):
    """What the controls have to offer."""

    interests: list[Interest]
    places: list[str]
    collections: list[Collection]


class Session(QObject):
    """A search never waits for the slow work. It is asked again when that has finished."""

    answered = Signal(object, bool)  # Results, and whether the user asked for them just now
    failed = Signal(object)  # an exception
    choices_changed = Signal(object)  # Choices
    personal_read = Signal(float)

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.query = Query()
        self._context = context
        self._searching = Latest(self, context.tasks.run)
        self._listing = Latest(self, context.tasks.run)
        self._refreshing = Latest(self, context.tasks.bulk)
        self._saving = Latest(self, context.tasks.write)
        self._unanswered = False
        self._refresh_due = False
        self._outdated = False  # the search under way began before the last refresh ended

    def start(self) -> None:
        """Take up where this profile left the control, and answer."""

        def begin(personal: float) -> None:
            self.personal_read.emit(personal)
            if personal != self.query.personal or not self._searching.busy:
                self.ask(personal=personal)
            self.refresh()

        self._unanswered = True
        self._context.tasks.run(self, lambda: self._searcher.personal(), begin)

    def ask(self, **changes: Any) -> None:
        self.query = replace(self.query, **changes)
        self._unanswered = True
        self._search()

    def set_personal(self, personal: float) -> None:
        if personal != self.query.personal:
            self.ask(personal=personal)
        self._saving.request(lambda: self._searcher.set_personal(personal))

    def refresh(self) -> None:
        """Catch up with new photos and decisions, once nobody is waiting for an answer."""
        self._refresh_due = self._unanswered
        if self._refresh_due:
            return

        def caught_up(_: bool) -> None:
            if self._searching.busy:
                self._outdated = True  # its answer is still worth showing meanwhile
            else:
                self._search()
            self._list_choices()

        self._refreshing.request(lambda: self._searcher.refresh(), caught_up, self.failed.emit)

    def set_stance(self, interest: str, stance: Stance) -> None:
        self._change(lambda: self._searcher.set_stance(interest, stance))

    def clear_history(self, done: Callable[[], object]) -> None:
        self._change(lambda: self._searcher.clear_history(), done)

    def note_opened(self, photo_id: int) -> None:
        self._context.tasks.write(self, lambda: self._searcher.note_opened(photo_id))

    @property
    def _searcher(self) -> "Searcher":
        """For other threads only: the first use imports the search."""
        return self._context.library.searcher

    def _change(self, write: Callable[[], None], done: Callable[[], object] | None = None) -> None:
        def written(_: None) -> None:
            self.ask()
            self._list_choices()
            if done:
                done()

        self._context.tasks.write(self, write, written)

    def _search(self) -> None:
        query, self._outdated = self.query, False

        def tell(results: Results) -> None:
            asked, self._unanswered = self._unanswered, False
            self.answered.emit(results, asked)
            self._follow_answer()

        def fail(error: BaseException) -> None:
            self._unanswered = False
            self._follow_answer()
            self.failed.emit(error)

        self._spare_cores()
        self._searching.request(lambda: self._searcher.search(query, wait=False), tell, fail)

    def _follow_answer(self) -> None:
        # In line behind the reading of the answer's photos.
        self._context.tasks.write(self, lambda: None, lambda _: self._spare_cores())
        if self._refresh_due:
            self.refresh()
        if self._outdated:
            self._search()

    def _spare_cores(self) -> None:
        """The thumbnails of an answer that is about to be replaced would only slow the next."""
        self._context.images.thumbnails.pause(self._unanswered)

    def _list_choices(self) -> None:
        def read() -> Choices:
            searcher, store = self._searcher, self._context.library.store
            return Choices(
                searcher.interests(wait=False), searcher.places(), store.collections.all()
            )

        self._listing.request(read, self.choices_changed.emit)
