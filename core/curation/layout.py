"""A collection's photos, stacks and events: the part of a review that needs no taste."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Groups
from core.curation.bursts import Bursts
from core.curation.cache import Cache
from core.curation.events import Event, describe_events
from core.curation.grouping import Grouping, group
from core.store.collections import Collection
from core.store.store import Store
from core.store.table import Ids, PhotoTable


@dataclass(frozen=True, eq=False)
class Layout:
    """Only a split or a merge makes a new one."""

    table: PhotoTable
    found: Grouping  # by analysis alone
    stacks: dict[int, int]

    @cached_property
    def grouping(self) -> Grouping:
        return self.found.overruled(self.table, self.stacks)

    @cached_property
    def burst(self) -> Groups:
        return self.grouping.burst

    @cached_property
    def events(self) -> list[Event]:
        return describe_events(self.table, self.grouping.event)


@dataclass(frozen=True, eq=False)
class Found(Bursts):
    event: Groups
    ids: Ids
    generation: NDArray[np.int64]


def read_layout(store: Store, collection: Collection) -> Layout:
    """The table has no embedding or style: they are most of its size, and only ranking needs them.

    The groups are found again only after a scan has changed something.
    """
    generation = store.photos.generation()
    table = store.photos.table(collection.roots, style=False)
    cache = Cache(store)
    saved = cache.read(Found, collection.id)
    if saved and saved.generation == generation and np.array_equal(saved.ids, table.ids):
        found = Grouping(Bursts(saved.stack, saved.series, saved.lesser_copy), saved.event)
    else:
        found = group(table, thumbnail=store.thumbnails.get)
        arrays = found.bursts.arrays()
        saved = Found(**arrays, event=found.event, ids=table.ids, generation=np.array(generation))
        cache.write(saved, collection.id)
    return Layout(replace(table, embedding=table.style), found, {})
