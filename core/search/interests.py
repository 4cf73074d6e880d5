"""Topics as one profile sees them: named, weighted, boosted or muted."""

from collections.abc import Sequence
from functools import cached_property
from typing import TypedDict

import numpy as np

from core.curation.arrays import Flags, best_in_group
from core.search.marked import Marked
from core.search.ranking import topic_interest
from core.search.records import Interest, Stance
from core.search.topics import Topics
from core.search.users import UserProfile
from core.search.words import fold
from core.vision.records import Floats, Quality

_BOOST = 1.3
_SAME_TOPIC = 0.85
_MEMBER_SHARE = 0.4


class Adjustment(TypedDict):
    """A boost or mute as it is stored. The centroid finds the topic again after a refit."""

    name: str
    stance: str
    centroid: list[float]


class Interests:
    def __init__(
        self, topics: Topics, user: UserProfile, adjustments: Sequence[Adjustment], marked: Marked
    ) -> None:
        self.topics = topics
        self.user = user
        self._adjustments = adjustments
        self._marked = marked
        self._stances = np.full(len(topics), Stance.NORMAL, object)
        for each in adjustments:
            self._stances[self._reach(each)] = Stance(each["stance"])
        self.muted: Flags = self._stances == Stance.MUTED
        learned = np.where(self.muted, 0, topic_interest(user))
        self.weights: Floats = np.where(self._stances == Stance.BOOSTED, _BOOST, learned)

    def named(self, name: str) -> Flags:
        """Which topics bear the name."""
        return np.array([fold(each) == fold(name.strip()) for each in self.topics.names], bool)

    def membership(self, name: str) -> tuple[Floats, Flags]:
        """How much each photo is of an interest, and whether that is enough to belong to it."""
        share = self.topics.photos.spread(self.named(name).astype(np.float32))
        return share, (share >= _MEMBER_SHARE) | self.named(name)[self.topics.photo_topics[:, 0]]

    def adjusted(self, name: str, stance: Stance) -> list[Adjustment]:
        """The adjustments to store, for that interest to have that stance."""
        named = self.named(name)
        kept = [each for each in self._adjustments if not (self._reach(each) & named).any()]
        if stance is Stance.NORMAL:
            return kept
        largest = int(np.argmax(self.topics.sizes * named))
        centroid = self.topics.centroids[largest].astype(float).round(4).tolist()
        return [
            *kept,
            Adjustment(name=self.topics.names[largest], stance=stance, centroid=centroid),
        ]

    @cached_property
    def merit(self) -> Floats:
        """Which of a topic's photos to show first: typical, sharp and liked ones."""
        marked = self._marked
        sharpness = marked.catalogue.table.quality[:, Quality._fields.index("subject_sharpness")]
        merit = self.topics.photo_shares[:, 0] + 0.3 * sharpness + 0.3 * (marked.verdicts > 0)
        return np.asarray(np.where(marked.rejected, 0, merit), np.float32)

    @cached_property
    def listing(self) -> list[Interest]:
        """The strongest first, then the largest; muted ones last."""
        names, of_topic = np.unique(self.topics.names, return_inverse=True)
        of_photo = of_topic[self.topics.photo_topics[:, 0]]
        covers = np.unique(best_in_group(of_photo, self.merit))
        found = []
        for cover in covers.tolist():
            name, topics = str(names[of_photo[cover]]), np.flatnonzero(of_topic == of_photo[cover])
            found.append(
                Interest(
                    name,
                    int(self.topics.ids[cover]),
                    int(self.membership(name)[1].sum()),
                    float(self.weights[topics].max()),
                    self._stances[topics[self.topics.sizes[topics].argmax()]],
                    self.topics.main_tags(topics),
                )
            )
        return sorted(
            found,
            key=lambda each: (each.stance is Stance.MUTED, -round(each.weight, 1), -each.photos),
        )

    def _reach(self, adjustment: Adjustment) -> Flags:
        if (named := self.named(adjustment["name"])).any():
            return named
        direction = np.array(adjustment["centroid"], np.float32) - self.topics.centre
        likeness = self.topics.directions @ direction
        return np.asarray(likeness > _SAME_TOPIC * np.linalg.norm(direction), bool)
