"""Suggesting keepers for one profile, and remembering what was shown."""

from contextlib import suppress
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

import numpy as np

from core.curation import frames
from core.curation.amount import DEFAULT_AMOUNT, Amount
from core.curation.arrays import are_among, blocks
from core.curation.decisions import Decisions
from core.curation.features import features_of
from core.curation.layout import Layout, read_layout
from core.curation.learner import Scores
from core.curation.parallel import in_parallel, unthreaded_algebra
from core.curation.ranking import Ranking, rank
from core.curation.review import Review
from core.curation.training import Learned, Trainer
from core.curation.verdicts import verdicts_of
from core.store.collections import Collection
from core.store.marks import Marks
from core.store.profiles import Profile
from core.store.selections import Selection
from core.store.store import Store
from core.store.table import Ids
from core.vision.records import Floats

_FORMAT = 1


@dataclass(frozen=True, eq=False)
class _SavedRanking(Ranking):
    taste_key: np.ndarray
    format: np.ndarray


class Curator(Decisions):
    """May be shared between threads. Every method may wait on a disk."""

    def __init__(self, store: Store, profile: Profile) -> None:
        super().__init__(store, profile)
        self._trainer = Trainer(store, profile)
        # While a review is on show, ranking it again shares its table, which may be large.
        self._layouts: WeakValueDictionary[object, Layout] = WeakValueDictionary()

    def open(self, collection: Collection) -> Review:
        """The highlights as last shown. New photos fill vacancies, and move no other."""
        layout, marks = self._read(collection)
        saved = self._selections.get(self._profile, collection)
        if saved is None:
            return self._saved(self._ranked(collection, layout, marks, DEFAULT_AMOUNT))
        amount, ids = Amount.parse(saved.amount), layout.table.ids
        suggested = are_among(ids, saved.suggested)
        earlier, taste_key = _ranking_in(saved)
        new = ~are_among(ids, earlier.ids) if earlier else np.zeros(len(ids), bool)
        if earlier and not new.any():
            by_id = np.argsort(earlier.ids)
            ranking = earlier.take(by_id[np.searchsorted(earlier.ids, ids, sorter=by_id)])
            return Review.of(collection, layout, ranking, taste_key, amount, marks, suggested)
        ranking = self._rank(layout, marks, self._trainer.newest())
        # No key: the highlights that stay may not be those that the newest taste would give.
        review = Review.of(collection, layout, ranking, "", amount, marks, suggested)
        stack = layout.grouping.bursts.stack
        new &= ~np.isin(stack, stack[review.keep])
        return self._saved(review.resized(amount, among=new))

    def suggest(self, collection: Collection, amount: Amount | None = None) -> Review:
        """Rank afresh with the newest taste. The amount is the last one used, unless given."""
        saved = self._selections.get(self._profile, collection)
        amount = amount or (Amount.parse(saved.amount) if saved else DEFAULT_AMOUNT)
        shown = saved.suggested if saved else None
        return self._saved(self._ranked(collection, *self._read(collection), amount, shown))

    def resize(self, review: Review, amount: Amount) -> Review:
        """`Review.resized`, saved."""
        review = review.resized(amount)
        self._selections.resize(
            self._profile, review.collection, str(amount), review.table.ids[review.suggested]
        )
        return review

    def retrain(self) -> None:
        """Learn from the latest decisions now, so that the next ranking need not wait."""
        self._trainer.newest()

    def has_better_suggestions(self, review: Review) -> bool:
        """Whether `suggest` would now highlight other photos. Saves nothing."""
        if review.verdicts.all():
            return False
        fresh = review
        if str(self._trainer.newest().key) != review.taste_key:
            fresh = self._ranked(review.collection, review.layout, review.marks, review.amount)
        return not np.array_equal(fresh.resized(review.amount).keep, review.keep)

    def event_places(self, review: Review) -> list[str | None]:
        """A town for each of `review.events` that has one. The first call takes a second."""
        from core.photos.places import place_names

        found = iter(place_names([event.position for event in review.events if event.position]))
        places = (next(found) if event.position else None for event in review.events)
        return [place.label if place else None for place in places]

    def _read(self, collection: Collection) -> tuple[Layout, Marks]:
        state = collection.roots, self._store.photos.generation()
        if (shown := self._layouts.get(state)) is None:
            shown = read_layout(self._store, collection.roots)
        marks = self._store.revisions.marks(self._profile, shown.table.ids.tolist())
        if shown.stacks != marks.stacks:
            shown = Layout(shown.table, shown.found, marks.stacks)
        self._layouts[state] = shown
        return shown, marks

    def _ranked(
        self,
        collection: Collection,
        layout: Layout,
        marks: Marks,
        amount: Amount,
        shown: Ids | None = None,
    ) -> Review:
        learned = self._trainer.newest()
        ranking = self._rank(layout, marks, learned)
        suggested = are_among(layout.table.ids, [] if shown is None else shown)
        review = Review.of(collection, layout, ranking, str(learned.key), amount, marks, suggested)
        return review.resized(amount)

    @unthreaded_algebra()
    def _rank(self, layout: Layout, marks: Marks, learned: Learned) -> Ranking:
        photos, grouping, taste = self._store.photos, layout.grouping, learned.taste
        ids = layout.table.ids
        embedding, style = photos.on_demand("embedding", ids), photos.on_demand("style", ids)
        table = replace(layout.table, embedding=embedding, style=style)
        features = features_of(table, grouping)

        def judge(block: slice) -> tuple[Scores, Floats]:
            some = features.take(block)
            return taste.score(some), taste.general.looks(some)

        judged = [(Scores.blank(0), np.empty(0, np.float32)), *in_parallel(judge, blocks(len(ids)))]
        scores, looks = zip(*judged, strict=True)
        verdicts, _ = verdicts_of(table, marks)
        # A frame that was weeded out in another program gives way to the next.
        weeded = (verdicts < 0) & ((table.rating < 0) | (table.pick == 0))
        traits = frames.traits_of(table, features, grouping.bursts.stack, np.concatenate(looks))
        merit = frames.merit_of(
            traits, grouping.bursts.lesser_copy + 2 * weeded, learned.frame_weights
        )
        return rank(ids, features, grouping, Scores.join(list(scores)), merit, verdicts)

    def _saved(self, review: Review) -> Review:
        ranking = _SavedRanking(
            **review.ranking.arrays(),
            taste_key=np.array(review.taste_key),
            format=np.array(_FORMAT),
        )
        selection = Selection(
            str(review.amount), review.table.ids[review.suggested], ranking.to_bytes()
        )
        self._selections.put(self._profile, review.collection, selection)
        return review


def _ranking_in(saved: Selection) -> tuple[Ranking | None, str]:
    """None for a ranking in another release's format. Its highlights are stored apart, and stay."""
    with suppress(TypeError):
        arrays = _SavedRanking.from_bytes(saved.ranking).arrays()
        if arrays.pop("format") == _FORMAT:
            taste_key = str(arrays.pop("taste_key"))
            return Ranking(**arrays), taste_key
    return None, ""
