"""Keeping a model filled with the open collection, through scans, edits and learning."""

import time
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from app.window.context import Context
from app.window.curate.orders import ALL, BY_TIME, FILTERS, ORDERS, Orders
from app.window.photos.model import PhotoModel
from app.window.photos.photo_set import Arrangement, PhotoSet, Unranked
from app.window.work.latest import Latest
from core.log import describe
from core.scanning.report import ScanReport
from core.store.collections import Collection
from core.store.revisions import Change

if TYPE_CHECKING:
    from core.curation.review import Review

# While a scan runs, each ranking waits longer than the last, as each has more to rank.
_FIRST_WAIT_SECONDS = 0.8
_WAIT_GROWTH = 1.6


class Session(QObject):
    changed = Signal()  # anything that the page shows around the photos
    loaded = Signal()

    def __init__(self, context: Context, model: PhotoModel) -> None:
        super().__init__(model)
        self.collection: Collection | None = None
        self.report: ScanReport | None = None  # of the last scan since it was opened
        self.failure: str | None = None
        self.growing = False  # a scan has found photos that are not all ranked yet
        self.can_update = False  # "Update suggestions" would change something
        settings = context.settings
        self.show = settings.show if settings.show in FILTERS else ALL
        self.order = settings.order if settings.order in ORDERS else BY_TIME
        self._context = context
        self._library = context.library
        self._model = model
        self._orders: Orders | None = None
        self._missed: list[Change] = []  # made while a review was being read
        self._found: list[int] = []  # stored by the scan, and not on show yet
        self._wait, self._ranked_at = _FIRST_WAIT_SECONDS, 0.0
        self._places_loaded = False
        self._touched = False
        self._loading = Latest(self, context.tasks.run)
        self._arriving = Latest(self, context.tasks.run)
        self._sorting = Latest(self, self._sort_in_pool)
        self._judging = Latest(self, context.tasks.idle)
        context.collection_opened.connect(self._open)
        context.photos_changed.connect(self._reload)
        context.profile_changed.connect(self._clear)
        context.marks_replaced.connect(self._reload)
        context.taste_changed.connect(self._judge)
        context.edits.changed.connect(self._note_change)
        context.scans.found.connect(self._note_found)
        context.scans.finished.connect(self._note_report)
        model.marks_changed.connect(self._follow_stacks)

    @property
    def review(self) -> "Review | None":
        return self._model.photos.review

    @property
    def loading(self) -> bool:
        return self._loading.busy

    def arrange(self, show: str | None = None, order: str | None = None) -> None:
        """Apply the filter afresh. Until then, a photo that no longer passes it stays in place."""
        self.show, self.order = show or self.show, order or self.order
        self._context.change_settings(show=self.show, order=self.order)
        self._present(self._model.photos)

    def update_suggestions(self) -> None:
        self._load(rank=True)

    def take_resized(self, review: "Review") -> None:
        """Show the same review with other highlights."""
        self._touched = True
        photos = replace(self._model.photos, review=review)
        if self.show == ALL:
            self._model.update(photos)
        else:
            self._present(photos)
        self.can_update = False
        self._judge()

    def _open(self) -> None:
        before, self.collection = self.collection, self._context.collection
        self.report = None
        if not (before and self.collection and before.id == self.collection.id):
            self.show = ALL if before else self.show
            self._clear()
        self._load(rank=False)

    def _clear(self) -> None:
        self.growing = self.can_update = self._touched = False
        self._orders, self._found = None, []
        self._wait, self._ranked_at = _FIRST_WAIT_SECONDS, 0.0
        for work in (self._loading, self._arriving, self._sorting, self._judging):
            work.drop()
        self._model.show(PhotoSet(), Arrangement(np.empty(0, np.intp)))

    @property
    def _revising(self) -> bool:
        """From the user's first choice on, highlights move only when the user asks."""
        return self._touched or bool(self.review and self.review.marks.decisions)

    def _reload(self) -> None:
        self._load(rank=self.growing and not self._revising, unasked=True)

    def _load(self, *, rank: bool, unasked: bool = False) -> None:
        collection, shown, self.failure = self.collection, self.review, None
        with_places = self._places_loaded

        def read(collection: Collection) -> tuple["Review", Orders]:
            curator = self._library.curator
            review = curator.suggest(collection) if rank else curator.open(collection)
            if shown is None and not review.taste_key and not review.marks.decisions:
                # It was last shown part-way through its scan, and nobody has begun on it.
                review = curator.suggest(collection)
            _ = review.table.row_of  # so that the first click need not build it
            if len(review.table):
                review.reasons(0)  # its first use is slow, and would compete with the first paint
            return review, Orders.of(review, curator.event_places(review) if with_places else ())

        def take(result: tuple["Review", Orders]) -> None:
            if rank and unasked and self._revising and shown:
                # The user began while this was being ranked, so put back what they were shown.
                self._context.edits.submit(
                    lambda curator: curator.resize(shown, shown.amount), lambda _: self._reload()
                )
            else:
                self._take(*result, complete=complete)

        if collection:
            complete = not self._context.scans.includes(collection)
            self._missed = []
            self._loading.request(partial(read, collection), take, self._fail)
        self.changed.emit()

    def _take(self, review: "Review", orders: Orders, *, complete: bool) -> None:
        photos = reduce(PhotoSet.with_change, self._missed, PhotoSet(review))
        if not complete and (unranked := self._model.photos.unranked):
            photos = photos.followed_by(unranked)
        self.growing &= not complete
        self._orders, self._missed, self.can_update = orders, [], False
        self._ranked_at = time.monotonic() if len(review.table) else 0.0
        self._sorting.drop()
        self._present(photos)
        self.loaded.emit()
        if self._lacks_places:
            self._sort()
        self._judge()
        self._show_found()

    def _fail(self, error: BaseException) -> None:
        self.failure = describe(error)
        self.changed.emit()
        raise error

    def _present(self, photos: PhotoSet) -> None:
        if self._orders and photos.review:
            self._model.show(photos, self._orders.arrange(photos, self.show, self.order))
        self.changed.emit()

    def _follow_stacks(self) -> None:
        if self._orders and self.review and self.review.layout is not self._orders.layout:
            self._sort()

    def _sort(self) -> None:
        """After a split or a merge; and once for the names of places, which are slow to load."""
        review = self.review
        assert review

        def take(orders: Orders) -> None:
            before, self._orders = self._orders, orders
            self._places_loaded |= any(event.position for event in orders.layout.events)
            if before and before.layout is orders.layout:
                self._orders = replace(before, headings=orders.headings)
                if self.order == BY_TIME:
                    self._model.retitle(orders.headings)
            else:
                self._present(self._model.photos)

        self._sorting.request(
            lambda: Orders.of(review, self._library.curator.event_places(review)), take
        )

    def _sort_in_pool(self, *task: Any) -> None:
        tasks = self._context.tasks
        (tasks.idle if self._lacks_places else tasks.run)(*task)

    @property
    def _lacks_places(self) -> bool:
        events = self._orders.layout.events if self._orders and not self._places_loaded else []
        return any(event.position for event in events)

    def _judge(self) -> None:
        def take(better: bool) -> None:
            self.can_update = better
            self.changed.emit()

        review = self.review
        if review and len(review.table) and not self.growing:
            self._judging.request(
                lambda: self._library.curator.has_better_suggestions(review), take
            )

    def _note_change(self, change: Change) -> None:
        self._touched |= bool(self.collection and change.collection_id == self.collection.id)
        if self.loading:
            self._missed.append(change)

    def _note_report(self, collection: Collection, report: ScanReport | None) -> None:
        if collection == self.collection:
            self.report = report
            self.changed.emit()

    def _note_found(self, collection: Collection, photo_ids: list[int]) -> None:
        if collection == self.collection:
            self.growing = True
            self._found += photo_ids
            self._show_found()

    def _show_found(self) -> None:
        def take(unranked: Unranked) -> None:
            self._present(self._model.photos.followed_by(unranked))
            if self._revising:
                self.can_update = True
            elif not self.loading and time.monotonic() - self._ranked_at > self._wait:
                self._wait *= _WAIT_GROWTH
                self._reload()
            self._show_found()

        if self._found and self.review and not self._arriving.busy:
            found, self._found = self._found, []
            self._arriving.request(partial(Unranked.read, self._library, found), take)
