"""A profile's taste put into words and examples, and how well suggestions have met it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from core.curation.lessons import USUAL_SHARE, Lessons
from core.curation.training import gather
from core.store.profiles import Profile
from core.store.revisions import FinishedReview
from core.store.store import Store
from core.store.tastes import Tastes
from core.vision.concepts import concepts
from core.vision.records import Floats

_MOST_LEANINGS = 6
_MOST_EXAMPLES = 8
_FEWEST_PHOTOS = 2
_LEAST_LIFT = 0.1
_CAUTION = 3  # imaginary ordinary photos added to each subject, so that two photos say little
_CLEAR_SHARE = 0.25
_KINDS = ("animals", "nature", "places", "food", "transport", "activities", "occasions", "things")
_KIND_NAMES = {
    "places": "Towns and buildings",
    "things": "Objects",
    "activities": "Sport and hobbies",
}
# A measure, and the value above which (or, if negative, below which) a photo has the trait.
_TRAITS = {
    "People": ("people", 0.5),
    "Close-ups of faces": ("face_size", 0.7),
    "Screenshots and documents": ("document", 0.5),
    "Vivid colour": ("colourfulness", 0.55),
    "Black and white": ("colourfulness", -0.02),
    "Dark pictures": ("brightness", -0.22),
    "Bright pictures": ("brightness", 0.68),
    "Soft pictures": ("subject_sharpness", -0.45),
    "Moments shot several times": ("burst_size", 0.1),
}


@dataclass(frozen=True, slots=True)
class Leaning:
    name: str
    kept: int
    seen: int
    examples: tuple[int, ...]  # photo ids: kept ones for a liking, the others for a dislike


@dataclass(frozen=True, slots=True)
class Agreement:
    collection: str
    finished: datetime
    kept: int  # of those suggested
    suggested: int

    @property
    def share(self) -> float:
        return self.kept / self.suggested


@dataclass(frozen=True, slots=True)
class Portrait:
    choices: int  # a burst is one
    kept: int
    more: list[Leaning]
    less: list[Leaning]
    agreements: list[Agreement]  # oldest first
    imported: list[str]


def portray(store: Store, profile: Profile) -> Portrait:
    lessons, _ = gather(store, profile)
    names = {collection.id: collection.name for collection in store.collections.all()}
    agreements = [
        Agreement(
            names.get(review.collection_id or 0, "A removed collection"),
            review.finished,
            sum(kept and shown for kept, shown in zip(review.kept, review.suggested, strict=True)),
            sum(review.suggested),
        )
        for review in last_reviews(store, profile)
        if any(review.suggested)
    ]
    return Portrait(
        len(lessons),
        int((lessons.target > 0.5).sum()),
        _leanings(lessons, liked=True),
        _leanings(lessons, liked=False),
        agreements,
        [taste.name for taste in Tastes(store.database).all()],
    )


def last_reviews(store: Store, profile: Profile) -> list[FinishedReview]:
    """Each collection as it was last finished, in the order in which they were first finished."""
    reviews = store.revisions.finished_reviews(profile)
    return list(
        {each.collection_id or frozenset(each.photo_ids): each for each in reviews}.values()
    )


def _leanings(lessons: Lessons, *, liked: bool) -> list[Leaning]:
    """The subjects whose rate of keeping lies furthest from the profile's own usual rate."""
    kept = lessons.target > 0.5
    usual = (kept.sum() + USUAL_SHARE * _CAUTION) / (len(kept) + _CAUTION)
    found = []
    for name, strength in _subjects(lessons):
        rows = np.flatnonzero(strength > 0)
        examples = rows[kept[rows] == liked]
        lift = (
            (kept[rows].sum() - usual * len(rows)) / (len(rows) + _CAUTION) * (1 if liked else -1)
        )
        # Against what is possible: where a fifth is kept, no rate can fall by more than that.
        if len(examples) >= _FEWEST_PHOTOS and lift >= _LEAST_LIFT * min(1, 4 * usual):
            examples = examples[np.argsort(-strength[examples], kind="stable")]
            found.append((lift * len(rows) ** 0.25, name, rows, examples))
    leanings: list[Leaning] = []
    shown = np.zeros(len(kept), bool)
    for _, name, rows, examples in sorted(found, key=lambda each: -each[0]):
        if len(leanings) < _MOST_LEANINGS and shown[examples].mean() < 0.6:
            first = examples[np.argsort(shown[examples], kind="stable")][:_MOST_EXAMPLES]
            ids = tuple(lessons.ids[first].tolist())
            leanings.append(Leaning(name, int(kept[rows].sum()), len(rows), ids))
            shown[examples] = True
    return leanings


def _subjects(lessons: Lessons) -> Iterator[tuple[str, Floats]]:
    """Each subject's name, and for each photo a strength that is above 0 if it is of that."""
    known = concepts()
    for name, shares in zip(known.names, lessons.concepts.T, strict=True):
        bare = re.sub(r"^(an?|the) ", "", name)
        yield bare[0].upper() + bare[1:], shares.astype(np.float32) - _CLEAR_SHARE
    for kind in _KINDS:
        yield _KIND_NAMES.get(kind, kind.title()), known.share_of_kind(lessons.concepts, kind) - 0.5
    for name, (measure, edge) in _TRAITS.items():
        yield name, lessons[measure] - edge if edge > 0 else -edge - lessons[measure]
