"""A collection's photos, stacks and events: the part of a review that needs no taste."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Groups
from core.curation.bursts import Bursts
from core.curation.cache import Cache
from core.curation.events import Event, describe_events
from core.curation.frames import technical_merits
from core.curation.grouping import Grouping, group
from core.curation.snapshot import Scope, Snapshot, read_table
from core.store.collections import Collection
from core.store.store import Store
from core.store.table import Ids, PhotoTable
from core.vision.records import Floats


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

    @cached_property
    def technique(self) -> dict[str, Floats]:
        return technical_merits(self.table.quality)


@dataclass(frozen=True, eq=False)
class Found(Bursts):
    event: Groups
    ids: Ids
    key: NDArray[np.str_]


def read_layout(store: Store, roots: Sequence[str] | None) -> Layout:
    """The table has no embedding or style: they are most of its size, and only ranking needs them.

    The groups are found again only after a scan has changed something.
    """
    scope, cache = Scope.of(store, roots), Cache(store)
    saved = cache.read(Found, scope.owner)
    if saved and saved.key == scope.key:
        table = read_table(store, scope, embedding=False)
        if np.array_equal(saved.ids, table.ids):
            bursts = Bursts(saved.stack, saved.series, saved.lesser_copy)
            return Layout(table, Grouping(bursts, saved.event), {})
    table = read_table(store, scope)
    found = group(table, thumbnail=store.thumbnails.get)
    saved = Found(
        **found.bursts.arrays(), event=found.event, ids=table.ids, key=np.array(scope.key)
    )
    cache.write(saved, scope.owner)
    return Layout(replace(table, embedding=table.style), found, {})


def forget_layout(store: Store, collection: Collection) -> None:
    for kind in (Found, Snapshot):
        Cache(store).forget(kind, collection.id)
