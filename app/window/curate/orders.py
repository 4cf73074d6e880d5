"""The orders and filters in which a review can be shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from app.window.look.words import day
from app.window.photos.photo_set import Arrangement, Heading, PhotoSet
from core.curation.arrays import Flags
from core.store.table import Rows

if TYPE_CHECKING:
    from core.curation.events import Event
    from core.curation.layout import Layout
    from core.curation.review import Review


class Filter(NamedTuple):
    passes: "Callable[[Review], Flags]"
    when_empty: str
    stacked: bool = False


ALL, CHECK = "All photos", "Check these"
FILTERS = {
    ALL: Filter(lambda review: np.ones_like(review.keep), "", stacked=True),
    "Keepers": Filter(lambda review: review.keep, "No photo is kept yet"),
    "The rest": Filter(lambda review: ~review.keep, "Every photo is kept", stacked=True),
    CHECK: Filter(lambda review: review.check, "Nothing is left to check"),
    "Blurry": Filter(lambda review: review.blurry, "No photo looks blurry"),
    "Closed eyes": Filter(lambda review: review.eyes_closed, "No closed eyes were found"),
    "Screenshots": Filter(lambda review: review.screenshots, "No screenshots or documents here"),
}
BY_TIME, BEST_FIRST = ORDERS = "By time", "Best first"
_JUST_READ = Heading("Just read", "no suggestions yet")


@dataclass(frozen=True, eq=False)
class Orders:
    """Sorted once, off the window's thread, so that no decision moves a photo."""

    layout: "Layout"
    by_time: Rows
    best_first: Rows
    headings: list[Heading]

    @classmethod
    def of(cls, review: "Review", places: Sequence[str | None] = ()) -> Self:
        from core.curation import timeline

        stack = review.layout.grouping.bursts.stack
        moment = np.argsort(timeline.in_order(review.table, timeline.instants(review.table)))
        start, best = np.full(len(stack), len(stack)), np.full(len(stack), -np.inf)
        np.minimum.at(start, stack, moment)
        np.maximum.at(best, stack, review.score + 4 * review.keep)
        events = review.events
        return cls(
            review.layout,
            np.lexsort((moment, start[stack], review.event)),
            np.lexsort((moment, stack, -best[stack])),
            list(map(_heading, events, places or [None] * len(events))),
        )

    def arrange(self, photos: PhotoSet, show: str, order: str) -> Arrangement:
        review = photos.review
        assert review
        rows = self.best_first if order == BEST_FIRST else self.by_time
        rows = rows[FILTERS[show].passes(review)[rows]]
        just_read = np.arange(photos.ranked, len(photos) if show == ALL else 0)
        headings = self.headings if order == BY_TIME else [Heading(BEST_FIRST)]
        section = np.full(len(photos), len(headings))
        section[: photos.ranked] = self.layout.grouping.event if order == BY_TIME else 0
        return Arrangement(
            np.append(rows, just_read), section, [*headings, _JUST_READ], FILTERS[show].stacked
        )


def _heading(event: "Event", place: str | None) -> Heading:
    first, last = event.first, event.last
    if first is None or last is None:
        return Heading("No date", place or "")
    if first.date() != last.date():
        span = f"until {last.day} {last:%B}" + (f" {last.year}" if last.year != first.year else "")
    else:
        span = "–".join(dict.fromkeys((f"{first:%H:%M}", f"{last:%H:%M}")))
    return Heading(day(first), " · ".join(filter(None, (place, span))))
