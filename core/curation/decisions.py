"""The things that a profile can say about photos. Each is one step of undo, on disk on return."""

import secrets
from collections.abc import Iterable, Mapping

import numpy as np

from core.curation.arrays import are_among
from core.curation.review import Review
from core.curation.verdicts import KEEPING_STARS
from core.errors import KeepsakeError
from core.store.marks import Decision, Field, Value
from core.store.profiles import Profile
from core.store.revisions import Change, Revision
from core.store.selections import Selections
from core.store.store import Store
from core.wording import counted


class Decisions:
    """Give the `review` in which the photos are shown, if any: it says what was suggested."""

    def __init__(self, store: Store, profile: Profile) -> None:
        self._store = store
        self._profile = profile
        self._selections = Selections(store.database)

    def decide(
        self, photo_ids: Iterable[int], keep: bool | None, review: Review | None = None
    ) -> Change:
        """None takes the decision back."""
        verb, decision = {
            True: ("Keep", Decision.KEEP),
            False: ("Reject", Decision.REJECT),
            None: ("Clear", None),
        }[keep]
        values = dict.fromkeys(photo_ids, decision)
        return self._record(f"{verb} {counted(len(values), 'photo')}", review, decision=values)

    def rate(self, photo_ids: Iterable[int], stars: int, review: Review | None = None) -> Change:
        """Four or five stars make a keeper, so they also take back a rejection."""
        if not 0 <= stars <= 5:
            raise KeepsakeError("A photo can have 0 to 5 stars.")
        values = dict.fromkeys(photo_ids, stars)
        decisions = self._store.revisions.marks(self._profile, values).decisions
        rejected = [each for each in decisions if decisions[each] is Decision.REJECT]
        return self._record(
            f"Give {counted(len(values), 'photo')} {counted(stars, 'star')}",
            review,
            stars=values,
            decision=dict.fromkeys(rejected if stars >= KEEPING_STARS else ()),
        )

    def set_keywords(
        self, keywords: Mapping[int, Iterable[str]], review: Review | None = None
    ) -> Change:
        """For each photo, the whole list that stands in place of its file's."""
        values = {
            photo_id: tuple(dict.fromkeys(filter(None, (" ".join(word.split()) for word in words))))
            for photo_id, words in keywords.items()
        }
        label = f"Set the keywords of {counted(len(values), 'photo')}"
        return self._record(label, review, keywords=values)

    def split(self, review: Review, photo_ids: Iterable[int]) -> Change:
        """Make each of these stand alone. The rest of a stack stays together."""
        values = {photo_id: secrets.randbits(62) for photo_id in photo_ids}
        return self._record(f"Unstack {counted(len(values), 'photo')}", review, stack=values)

    def merge(self, review: Review, photo_ids: Iterable[int]) -> Change:
        """Make one stack of these photos and all that are stacked with them."""
        stack = review.layout.grouping.bursts.stack
        members = review.table.ids[np.isin(stack, stack[review.table.rows_of(photo_ids)])]
        values = dict.fromkeys(members.tolist(), secrets.randbits(62))
        return self._record(f"Stack {counted(len(values), 'photo')}", review, stack=values)

    def choose_frame(
        self, review: Review | None, photo_id: int, among: Iterable[int] | None = None
    ) -> Change:
        """Keep this photo and reject the others `among`: by default, those it takes over from."""
        if among is None and review:
            frames = review.frames(review.table.row_of[photo_id])
            among = review.table.ids[frames[(review.keep | review.leads)[frames]]].tolist()
        values = {**dict.fromkeys(among or (), Decision.REJECT), photo_id: Decision.KEEP}
        return self._record("Choose a frame", review, decision=values)

    def confirm(self, review: Review, only: Iterable[int] | None = None) -> Change:
        """End the review with its keepers, or with exactly these. Every photo becomes a label."""
        ids = review.table.ids
        keep = review.keep if only is None else are_among(ids, only)
        values = {}
        for photo_id, kept, shown in zip(
            ids.tolist(), keep.tolist(), review.keep.tolist(), strict=True
        ):
            earlier = review.marks.decisions.get(photo_id)
            if kept != shown or (earlier and earlier.by_hand):
                values[photo_id] = Decision.KEEP if kept else Decision.REJECT
            else:
                values[photo_id] = Decision.CONFIRMED_KEEP if kept else Decision.CONFIRMED_REJECT
        return self._record("Finish the review", review, ends_review=True, decision=values)

    def reopen(self, review: Review) -> Change:
        """Make suggestions again of all that was only left standing when the review ended."""
        decisions = review.marks.decisions
        standing = [each for each in decisions if not decisions[each].by_hand]
        return self._record("Reopen the review", review, decision=dict.fromkeys(standing))

    def undo(self) -> Change | None:
        return self._store.revisions.undo(self._profile)

    def redo(self) -> Change | None:
        return self._store.revisions.redo(self._profile)

    def _record(
        self,
        label: str,
        review: Review | None,
        *,
        ends_review: bool = False,
        **values: Mapping[int, Value],
    ) -> Change:
        highlighted = None if review else self._selections.highlighted(self._profile)

        def suggested(photo_id: int) -> bool | None:
            if review and (row := review.table.row_of.get(photo_id)) is not None:
                return bool(review.suggested[row])
            return photo_id in highlighted if highlighted else None

        revisions = (
            Revision(photo_id, field, value, suggested(photo_id))
            for field in map(Field, values)
            for photo_id, value in values[field].items()
        )
        collection_id = review.collection.id if review else None
        return self._store.revisions.record(
            self._profile, label, revisions, collection_id, ends_review=ends_review
        )
