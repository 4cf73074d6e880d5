"""A collection's bursts and events, which need no ranking and save nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.curation.arrays import Groups, best_in_group
from core.curation.bursts import Bursts, find_bursts
from core.curation.events import find_events
from core.curation.panoramas import Thumbnail
from core.curation.parallel import unthreaded_algebra
from core.store.table import PhotoTable


@dataclass(frozen=True, eq=False)
class Grouping:
    bursts: Bursts
    event: Groups

    @property
    def burst(self) -> Groups:
        """A number for each burst, and -1 for a lone photo."""
        return self.bursts.numbers

    def overruled(self, table: PhotoTable, stacks: Mapping[int, int]) -> Self:
        """With the user's splits and merges. A stack across events joins the earliest."""
        bursts = self.bursts.overruled(table, stacks)
        if bursts is self.bursts:
            return self
        event = self.event[best_in_group(bursts.stack, -self.event)]
        return type(self)(bursts, np.unique(event, return_inverse=True)[1])


@unthreaded_algebra()
def group(
    table: PhotoTable, stacks: Mapping[int, int] | None = None, thumbnail: Thumbnail | None = None
) -> Grouping:
    """`stacks` is `Marks.stacks`. The table needs no style. Panoramas need `thumbnail`."""
    bursts = find_bursts(table, thumbnail)
    return Grouping(bursts, find_events(table, bursts.stack)).overruled(table, stacks or {})
