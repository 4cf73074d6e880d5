"""The whole library in memory, as one scan left it."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Flags, Groups, Record, blocks
from core.curation.bursts import Bursts, find_bursts
from core.curation.cache import Cache
from core.curation.frames import technical_merits
from core.curation.snapshot import Scope, read_table
from core.photos.places import place_names
from core.search.words import Texts
from core.store.store import Store
from core.store.table import Rows
from core.store.values import is_within
from core.vision.concepts import PEOPLE, concepts
from core.vision.records import Floats

_LEAST_PEOPLE_SHARE = 0.5
# A parade is of people and fireworks are not, so these count for half and never suffice alone.
_DOINGS = ("activities", "occasions")


@dataclass(frozen=True, eq=False)
class Places(Record):
    key: NDArray[np.str_]  # a digest of the positions
    names: NDArray[np.str_]  # "Lyon, Auvergne-Rhône-Alpes, France"
    rows: Rows
    which: Rows  # for each of `rows`, its place among `names`


@dataclass(frozen=True, eq=False)
class Stacks(Bursts):
    generation: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Words(Texts):
    key: NDArray[np.str_]  # the generation, and the collections' roots


class Catalogue:
    """Places and bursts take seconds in a large library. Until `name_places` and `find_stacks`
    have run, here or in an earlier process, they are None."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache = Cache(store)
        # Read first: if a scan overtakes the reading, the catalogue counts as out of date.
        self.generation = store.photos.generation()
        self.table = table = read_table(store, Scope.of(store, None))
        self._positions = hashlib.sha256(np.stack([table.lat, table.lon]).data).hexdigest()
        self._scope: tuple[tuple[str, ...], Flags] | None = None

        self.places: Texts | None = None
        self.place_names: list[str] = []
        if (places := self._cache.read(Places)) and places.key == self._positions:
            self._adopt(places)
        self._bursts: Bursts | None = None
        stacks = self._cache.read(Stacks)
        if stacks and stacks.generation == self.generation and len(stacks.stack) == len(table):
            self._bursts = Bursts(stacks.stack, stacks.series, stacks.lesser_copy)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def complete(self) -> bool:
        return self.places is not None and self._bursts is not None

    def name_places(self) -> None:
        if self.places is not None:
            return
        located = np.flatnonzero(np.isfinite(self.table.lat + self.table.lon))
        positions = np.column_stack([self.table.lat[located], self.table.lon[located]])
        found = place_names(positions.tolist())
        spelt = {each: ", ".join(dict.fromkeys(filter(None, each))) for each in set(found) if each}
        numbers = {place: number for number, place in enumerate(spelt)}
        places = Places(
            np.array(self._positions),
            np.array(list(spelt.values()), np.str_),
            located[np.array([each is not None for each in found], bool)],
            np.array([numbers[each] for each in found if each], np.intp),
        )
        self._cache.write(places)
        self._adopt(places)

    def find_stacks(self) -> None:
        if self._bursts is None and len(self):
            self._bursts = find_bursts(self.table)
            self._cache.write(Stacks(**self._bursts.arrays(), generation=np.array(self.generation)))

    def stacks_among(self, rows: Rows, own_stacks: dict[int, int]) -> tuple[Groups, Floats]:
        """A number that the frames of one burst share, and each frame's merit against the others.

        `own_stacks` overrule.
        """
        known = self._bursts
        table = self.table if known else self.table.take(rows)
        bursts = (known or find_bursts(table)).overruled(table, own_stacks)
        among = rows if known else slice(None)
        merit = np.sum(list(technical_merits(table.quality[among]).values()), axis=0)
        return bursts.stack[among], np.where(bursts.lesser_copy[among], -np.inf, merit)

    def within(self, roots: tuple[str, ...]) -> Flags:
        scope = self._scope
        if scope is None or scope[0] != roots:
            inside = np.zeros(len(self), bool)
            inside[self.table.rows_of(self._store.photos.ids(roots))] = True
            scope = self._scope = roots, inside
        return scope[1]

    @cached_property
    def words(self) -> Texts:
        """Captions, years, and every copy's file name and folders. Keywords go with the marks."""
        roots = sorted((r for each in self._store.collections.all() for r in each.roots), key=len)
        key = json.dumps([self.generation, len(self), roots])
        words = self._cache.read(Words)
        if not (words and words.key == key):
            words = Words(**self._gather_words(roots).arrays(), key=np.array(key))
            self._cache.write(words)
        return words

    @cached_property
    def has_people(self) -> Flags:
        """A face was found, or else the picture is about people."""
        flags = np.array([bool(faces) for faces in self.table.faces], bool)
        faceless, known = np.flatnonzero(~flags), concepts()
        for block in blocks(len(faceless)):
            shares = known.shares(self.table.embedding[faceless[block]])
            doings = sum(known.share_of_kind(shares, kind) for kind in _DOINGS)
            share = known.share_of_kind(shares, PEOPLE) + doings / 2
            flags[faceless[block]] = share > _LEAST_PEOPLE_SHARE
        return flags

    def _gather_words(self, roots: list[str]) -> Texts:
        table, row_of = self.table, self.table.row_of
        captioned = [row for row, caption in enumerate(table.caption) if caption]
        dated = np.flatnonzero(np.isfinite(table.taken))
        years = table.taken[dated].astype("datetime64[s]").astype("datetime64[Y]").astype(int)
        files = [each for each in self._store.photos.paths() if each[0] in row_of]
        rows = [row_of[photo_id] for photo_id, _ in files]
        parts = [path.rpartition(os.sep) for _, path in files]

        @cache
        def own_part(folder: str) -> str:
            # "home" and "Pictures" lie above the collection, and say nothing about it.
            top = next((root for root in roots if is_within(folder, root)), folder)
            return folder[len(os.path.dirname(top)) :]

        return Texts.of(
            [*captioned, *dated.tolist(), *rows, *rows],
            [
                *filter(None, table.caption),
                *map(cache(str), (years + 1970).tolist()),
                *(name for _, _, name in parts),
                *(own_part(folder) for folder, _, _ in parts),
            ],
        )

    def _adopt(self, places: Places) -> None:
        names = places.names.tolist()
        self.place_names = sorted(names)
        self.places = Texts.of(places.rows, [names[n] for n in places.which.tolist()])
