"""The photos to export, each with its copies on disk and what is known about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from core.archive.description import Choice, Description
from core.archive.presence import Presence
from core.archive.sources import is_sidecar
from core.curation.verdicts import KEEPING_STARS
from core.store.collections import Collection
from core.store.marks import Field, Marks
from core.store.photos import PhotoFile
from core.store.profiles import Profile
from core.store.store import Store
from core.store.table import to_wall_clock

if TYPE_CHECKING:
    from core.curation.review import Review

SEARCH_TITLE = "Search results"


@dataclass(frozen=True, slots=True)
class Keeper:
    photo_id: int
    description: Description
    copies: list[PhotoFile]  # never empty; the one to prefer comes first
    marked: frozenset[Field]  # what the profile has ever marked, even if it then cleared it

    @property
    def size(self) -> int:
        copy = self.copies[0]
        return sum(file.size for file in (copy.source, *copy.companions))


class _Place(NamedTuple):
    collection: Collection | None
    event: str | None
    highlighted: bool


class Selection:
    """The keepers of some collections, or some photos by id. Identical copies count once."""

    def __init__(self, store: Store, profile: Profile) -> None:
        self.collections: list[Collection] = []
        self._store = store
        self._profile = profile
        self._wanted: list[int] = []
        self._places: dict[int, _Place] = {}

    def with_keepers(self, reviews: Iterable["Review"]) -> Self:
        for review in reviews:
            self.collections.append(review.collection)
            events = review.event.tolist()
            starts = _event_starts(events, review.table.taken.tolist())
            for photo_id, event, keep in zip(
                review.table.ids.tolist(), events, review.keep.tolist(), strict=True
            ):
                known = self._places.get(photo_id)
                if known is None or (keep and not known.highlighted):
                    self._places[photo_id] = _Place(review.collection, starts.get(event), keep)
                    self._wanted += [photo_id] * keep
        return self

    def with_photos(self, photo_ids: Iterable[int]) -> Self:
        self._wanted += dict.fromkeys(map(int, photo_ids))
        return self

    @property
    def titles(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.collections)) or [SEARCH_TITLE]

    @cached_property
    def keepers(self) -> list[Keeper]:
        """In order of time, so that of two photos with one name the earlier keeps it."""
        return sorted(
            self._describe(self._wanted),
            key=lambda keeper: (keeper.description.taken or "~", keeper.copies[0].path),
        )

    @property
    def unreviewed(self) -> int:
        return sum(keeper.description.choice is Choice.SUGGESTED for keeper in self.keepers)

    def is_all_there(self) -> bool:
        """Whether each keeper's picture is still on disk, though perhaps moved or retagged."""
        presence = Presence([root for each in self.collections for root in each.roots])
        return all(any(map(presence.has, keeper.copies)) for keeper in self.keepers)

    def others(self, photo_ids: Iterable[int]) -> list[Keeper]:
        """Those of the photos that are in the collections but are not keepers."""
        places = self._places
        return self._describe([n for n in photo_ids if n in places and not places[n].highlighted])

    def _describe(self, photo_ids: Sequence[int]) -> list[Keeper]:
        files = self._store.photos.files_of(photo_ids)
        marks = self._store.revisions.marks(self._profile, photo_ids)
        marked = self._store.revisions.ever_marked(self._profile, photo_ids)
        owners = _Owners(self._store.collections.all())
        keepers = []
        for photo_id in filter(files.__contains__, photo_ids):
            copies = files[photo_id]
            place = self._places.get(photo_id)
            place = place or _Place(next(iter(owners.of(copies[0].path)), None), None, False)
            if len(copies) > 1:
                own = {c.path for c in copies if place.collection in owners.of(c.path)}
                copies = _worth_using(copies, own)
            description = _description(copies[0], place, marks)
            keepers.append(Keeper(photo_id, description, copies, marked.get(photo_id, frozenset())))
        return keepers


class _Owners:
    def __init__(self, collections: Iterable[Collection]) -> None:
        self._by_root = {Path(root): each for each in collections for root in each.roots}

    def of(self, path: str) -> list[Collection]:
        """The collections that hold a file, the innermost first."""
        file = Path(path)
        return [self._by_root[root] for root in (file, *file.parents) if root in self._by_root]


def _worth_using(copies: list[PhotoFile], own: set[str]) -> list[PhotoFile]:
    """Best first. None stands in that lacks a RAW file or video which the collection's own has."""
    media = {c.path: sum(not is_sidecar(file.path) for file in c.companions) for c in copies}
    least = max((media[path] for path in own), default=0)
    usable = [copy for copy in copies if media[copy.path] >= least]
    return sorted(usable, key=lambda copy: (-media[copy.path], copy.path not in own))


def _event_starts(events: Sequence[int], times: Sequence[float]) -> dict[int, str]:
    starts: dict[int, float] = {}
    for event, taken in zip(events, times, strict=True):
        if not isnan(taken):
            starts[event] = min(taken, starts.get(event, taken))
    return {event: to_wall_clock(start).isoformat() for event, start in starts.items()}


def _description(copy: PhotoFile, place: _Place, marks: Marks) -> Description:
    photo_id, facts = copy.photo_id, copy.metadata
    stars = marks.stars.get(photo_id, max(facts.rating or 0, 0) or None)
    decision = marks.decisions.get(photo_id)
    # Stars or a pick can make a keeper of a photo that a review passed over.
    if decision and (decision.keeps or not place.highlighted):
        choice = Choice.of(decision)
    elif facts.pick or (stars or 0) >= KEEPING_STARS:
        choice = Choice.FLAGGED
    else:
        choice = Choice.SUGGESTED if place.highlighted else Choice.UNDECIDED
    return Description(
        collection=place.collection.name if place.collection else SEARCH_TITLE,
        choice=choice,
        stars=stars,
        keywords=marks.keywords.get(photo_id, facts.keywords),
        own_stars=photo_id in marks.stars,
        own_keywords=photo_id in marks.keywords,
        caption=facts.caption,
        camera=facts.camera,
        taken=facts.taken.isoformat(timespec="seconds") if facts.taken else None,
        utc_offset=facts.utc_offset,
        lat=facts.lat,
        lon=facts.lon,
        event=(place.event or facts.taken.date().isoformat()) if facts.taken else "",
    )
