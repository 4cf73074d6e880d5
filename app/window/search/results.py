"""Putting a search's answers into the photo browser."""

from collections.abc import Callable
from typing import NamedTuple, Self

from PySide6.QtCore import QObject

from app.window.context import Context
from app.window.photos.browser import PhotoBrowser
from app.window.photos.views import View
from app.window.search.session import Session
from app.window.search.summary import Summary
from core.errors import KeepsakeError
from core.search.records import Answer, Filters, Results

# Each photo shown is read from the library, which must keep up with typing.
FIRST_PAGE = 200


class _Page(NamedTuple):
    """The first results, as the browser takes them."""

    length: int
    photo_ids: list[int]
    stacks: dict[int, int]

    @classmethod
    def of(cls, results: Results, length: int) -> Self:
        stacks = {
            frame: number
            for number, front in enumerate(results.first_ids(length))
            if front in results.behind
            for frame in (front, *results.behind[front])
        }
        return cls(length, results.with_frames(length), stacks)


class ResultsView(QObject):
    def __init__(
        self, context: Context, session: Session, clear_filters: Callable[[], None]
    ) -> None:
        super().__init__(session)
        self._tasks = context.tasks
        self._session = session
        self._clear_filters = clear_filters
        self._results: Results | None = None
        self._count = 0  # of the results that are on show
        self.browser = PhotoBrowser(context)
        self.summary = Summary(lambda: self.with_all_shown(None))
        self.browser.banners.addWidget(self.summary)
        self.browser.placeholder.present("magnifying-glass", "Getting ready to search", busy=True)
        self.browser.looked_at.connect(session.note_opened)
        session.answered.connect(self._take)
        session.failed.connect(self._explain)

    def with_all_shown(self, then: Callable[[], object] | None) -> None:
        results = self._results
        if results and self._count < len(results):

            def show(page: _Page) -> None:
                if self._results is results:
                    self._show(results, page, then)

            self._tasks.run(self, lambda: _Page.of(results, len(results)), show)
        elif then:
            then()

    def _take(self, results: Results, asked: bool) -> None:
        before, browser = self._results, self.browser
        if before and not asked:
            # Nothing moves under someone who is working through the photos.
            in_use = browser.views.view is not View.GRID or browser.views.hasFocus()
            if in_use or before.first_ids(self._count + 1) == results.first_ids(self._count + 1):
                return
        self._results = results
        self._show(results, _Page.of(results, min(len(results), FIRST_PAGE)))
        if not results:
            self._say_why_none(results)

    def _show(
        self, results: Results, page: _Page, then: Callable[[], object] | None = None
    ) -> None:
        self._count = page.length
        notes = {
            photo_id: f"Lifted by your interest: {name}" if name else "Lifted by your interests"
            for photo_id, name in results.lifted_by.items()
        }
        self.browser.show_ranked(page.photo_ids, notes, then, stacks=page.stacks)
        self.summary.present(self._session.query, results, page.length)

    def _say_why_none(self, results: Results) -> None:
        query, present = self._session.query, self.browser.placeholder.present
        if results.answer is Answer.EMPTY_LIBRARY:
            present("image", "No photos to search yet", "Drop a folder here to add its photos.")
        elif query.filters != Filters():
            detail = "There may be some that the filters leave out."
            present("funnel", "No photos match", detail, ("Clear Filters", self._clear_filters))
        else:
            detail = "Try other words, in any language, or a keyword, a folder or a place."
            if query.example is not None:
                detail = "Nothing in the library looks much like that."
            present("magnifying-glass", "No photos match", detail)

    def _explain(self, error: BaseException) -> None:
        if not isinstance(error, KeepsakeError):
            raise error
        self._results = None
        self.browser.show_ranked([])
        self.summary.hide()
        self.browser.placeholder.present("warning", "Search is not available", str(error))
