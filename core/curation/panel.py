"""People's finished selections, with the features of their photos: what evaluation works on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from core.curation.arrays import Flags, are_among
from core.curation.features import Features, features_of
from core.curation.general import General
from core.curation.general_fit import FAMILIES, fit_general
from core.curation.grouping import Grouping, group
from core.curation.labels_file import Label
from core.curation.lessons import USUAL_SHARE, Lessons
from core.curation.portrait import last_reviews
from core.errors import KeepsakeError
from core.store.profiles import Profile
from core.store.store import Store
from core.store.table import Ids, PhotoTable
from core.vision.records import Floats

_RATING_SPREAD = 0.3  # makes standardised ratings vary from photo to photo as selections do
_MOST_FOR_SVM = 1000


@dataclass(frozen=True, eq=False)
class Album:
    """The photos of a collection. People who labelled the same photos share one."""

    table: PhotoTable

    @cached_property
    def grouping(self) -> Grouping:
        return group(self.table)

    @cached_property
    def features(self) -> Features:
        return features_of(self.table, self.grouping)


@dataclass(frozen=True, eq=False)
class Choice:
    album: Album
    selected: Flags
    rating: Floats  # NaN where there is none


Panel = dict[str, list[Choice]]  # by person


def panel_of(labels: Iterable[Label], store: Store) -> Panel:
    """The labelled photos must have been scanned into `store`."""
    id_of = {
        source.path: file.photo_id
        for file in store.photos.files()
        for source in (*file.companions, file.source)
    }
    said: dict[tuple[str, str], dict[int, Label]] = defaultdict(dict)
    for label in labels:
        if label.photo not in id_of:
            reason = dict(store.photos.skipped()).get(label.photo, "It is not a photo")
            raise KeepsakeError(f"{label.photo} is labelled but cannot be read. {reason}.")
        photos = said[label.user, label.collection]
        if label.selected or id_of[label.photo] not in photos:
            photos[id_of[label.photo]] = label
    albums: dict[frozenset[int], Album] = {}
    panel: Panel = defaultdict(list)
    # Sorted, so that no result depends on the order of the rows.
    for (user, _), photos in sorted(said.items()):
        if (key := frozenset(photos)) not in albums:
            albums[key] = Album(store.photos.table_of(sorted(photos)))
        rows = [photos[photo_id] for photo_id in albums[key].table.ids.tolist()]
        selected = np.array([row.selected for row in rows])
        rating = np.array([row.rating for row in rows], np.float32)
        panel[user].append(Choice(albums[key], selected, rating))
    return dict(panel)


def own_panel(store: Store, profile: Profile) -> Panel:
    """The profile's reviewed collections, each as it was last finished."""
    choices = []
    for review in last_reviews(store, profile):
        table = store.photos.table_of(review.photo_ids)
        selected = are_among(table.ids, np.array(review.photo_ids, np.int64)[review.kept])
        if selected.any():
            choices.append(Choice(Album(table), selected, np.full(len(table), np.nan, np.float32)))
    if not choices:
        raise KeepsakeError(
            "There is nothing to evaluate yet. Finish a review first, or give a labels file."
        )
    return {profile.name: choices}


def photos_of(choices: Iterable[Choice]) -> Ids:
    return np.unique(np.concatenate([choice.album.table.ids for choice in choices]))


@dataclass(frozen=True, eq=False)
class Votes:
    """A panel as one table, with a row for each person and a column for each photo."""

    ids: Ids
    features: Features
    selected: Floats  # NaN where the person did not see the photo
    opinions: Floats  # the same, blended with their ratings, which hold less chance

    @classmethod
    def of(cls, panel: Panel) -> Self:
        albums = list(dict.fromkeys(each.album for choices in panel.values() for each in choices))
        ids, first = np.unique(np.concatenate([a.table.ids for a in albums]), return_index=True)
        selected, ratings = np.full((2, len(panel), len(ids)), np.nan, np.float32)
        for row, choices in enumerate(panel.values()):
            for choice in choices:
                columns = np.searchsorted(ids, choice.album.table.ids)
                selected[row, columns], ratings[row, columns] = choice.selected, choice.rating
            if len(given := ratings[row][np.isfinite(ratings[row])]) and given.std():
                ratings[row] = (
                    USUAL_SHARE + _RATING_SPREAD * (ratings[row] - given.mean()) / given.std()
                )
            else:
                ratings[row] = np.nan
        opinions = np.where(np.isfinite(ratings), (selected + ratings) / 2, selected)
        return cls(ids, Features.join([a.features for a in albums]).take(first), selected, opinions)

    def without(self, photo_ids: Ids) -> Self:
        """Without these photos, and without everyone who labelled one of them."""
        seen = np.isfinite(self.selected)
        people = ~seen[:, np.isin(self.ids, photo_ids)].any(axis=1)
        photos = np.flatnonzero(seen[people].any(axis=0))
        if len(photos) < 2:
            raise KeepsakeError(
                "The general labels hold nothing but the photos and people under test. "
                "They need other people's labels of other photos."
            )
        part = np.ix_(np.flatnonzero(people), photos)
        return type(self)(
            self.ids[photos], self.features.take(photos), self.selected[part], self.opinions[part]
        )

    def general(self, families: Mapping[str, float] = FAMILIES) -> General:
        return fit_general(self.ids, self.features, self.opinions, families)

    def consensus(self) -> Lessons:
        """One label for each photo, in random order: whether it is among the most selected."""
        share = np.nanmean(self.selected, axis=0)
        kept = (share >= np.quantile(share, 1 - share.mean())) & (share > 0)
        lessons = Lessons(
            **self.features.arrays(),
            ids=self.ids,
            target=kept.astype(np.float32),
            weight=np.ones(len(kept), np.float32),
        )
        return lessons.take(np.random.default_rng(0).permutation(len(kept))[:_MOST_FOR_SVM])
