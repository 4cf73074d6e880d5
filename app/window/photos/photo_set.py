"""The photos that a browser holds, and what has been said about each."""

import os
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from core.curation.arrays import Flags, are_among
from core.curation.verdicts import Verdicts, verdicts_of
from core.library import Library
from core.store.marks import Marks
from core.store.revisions import Change
from core.store.table import Ids, Numbers, PhotoTable, Rows
from core.store.values import storable

if TYPE_CHECKING:
    from core.curation.review import Review

ALONE = -1


class State(Enum):
    KEPT = "Kept"
    SUGGESTED = "Suggested"
    PASSED = "Not kept"
    REJECTED = "Rejected"


class Heading(NamedTuple):
    title: str
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Unranked:
    """Photos outside any review: search results, or those that a scan has only just read."""

    table: PhotoTable
    marks: Marks
    verdicts: Verdicts
    by_default: Flags

    @classmethod
    def read(cls, library: Library, photo_ids: Iterable[int]) -> Self:
        """In the order given. This waits on the disk."""
        table = library.store.photos.table_of(photo_ids, embedding=False, style=False)
        marks = library.store.revisions.marks(library.profile, table.ids.tolist())
        return cls(table, marks, *verdicts_of(table, marks))

    @property
    def keep(self) -> Flags:
        return np.greater(self.verdicts, 0)

    def with_change(self, change: Change) -> Self:
        marks = Marks(*(copy(getattr(self.marks, each.name)) for each in fields(Marks)))
        marks.apply(change.values)
        rows = np.flatnonzero(are_among(self.table.ids, change.photo_ids))
        verdicts, by_default = self.verdicts.copy(), self.by_default.copy()
        verdicts[rows], by_default[rows] = verdicts_of(self.table, marks, rows)
        return type(self)(self.table, marks, verdicts, by_default)

    def only(self, wanted: Flags) -> Self:
        rows = np.flatnonzero(wanted)
        return type(self)(
            self.table.take(rows), self.marks, self.verdicts[rows], self.by_default[rows]
        )

    def followed_by(self, more: Self) -> Self:
        def both(name: str, mine: object, theirs: object) -> Any:
            return _joined([getattr(mine, name), getattr(theirs, name)])

        return type(self)(
            PhotoTable(*(both(each.name, self.table, more.table) for each in fields(PhotoTable))),
            Marks(
                *(
                    getattr(self.marks, each.name) | getattr(more.marks, each.name)
                    for each in fields(Marks)
                )
            ),
            both("verdicts", self, more),
            both("by_default", self, more),
        )


@dataclass(frozen=True, eq=False)
class PhotoSet:
    """The rows of `review`, then those of `unranked`. Never changed, so any thread may read it."""

    review: "Review | None" = None
    unranked: Unranked | None = None
    notes: Mapping[int, str] = field(default_factory=dict)  # by photo id
    stacks: Mapping[int, int] = field(default_factory=dict)  # of unranked photos, by photo id

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ranked(self) -> int:
        """How many rows `review` covers."""
        return len(self.review.table) if self.review else 0

    @cached_property
    def ids(self) -> Ids:
        return np.asarray(_joined([part.table.ids for part in self._parts]), np.int64)

    @cached_property
    def width(self) -> Numbers:
        return np.asarray(_joined([part.table.width for part in self._parts]), float)

    @cached_property
    def height(self) -> Numbers:
        return np.asarray(_joined([part.table.height for part in self._parts]), float)

    @cached_property
    def keep(self) -> Flags:
        return np.asarray(_joined([part.keep for part in self._parts]), bool)

    @cached_property
    def stack(self) -> Ids:
        stack = np.full(len(self), ALONE, np.int64)
        if self.review:
            stack[: self.ranked] = self.review.burst
        if self.stacks:
            stack[self.ranked :] = [
                self.stacks.get(each, ALONE) for each in self.ids[self.ranked :].tolist()
            ]
        return stack

    def padded(self, flags: Flags) -> Flags:
        """One of the review's columns, made as long as this set."""
        return np.pad(flags, (0, len(self) - len(flags)))

    def state(self, row: int) -> State:
        part, row = self._locate(row)
        if not part.verdicts[row]:
            return State.SUGGESTED if part.keep[row] else State.PASSED
        if part.verdicts[row] > 0:
            return State.KEPT
        return State.PASSED if part.by_default[row] else State.REJECTED

    def stars(self, row: int) -> int:
        part, row = self._locate(row)
        stars = part.marks.stars.get(int(part.table.ids[row]), part.table.rating[row])
        return int(stars) if stars > 0 else 0

    def keywords(self, row: int) -> tuple[str, ...]:
        part, row = self._locate(row)
        return part.marks.keywords.get(int(part.table.ids[row]), part.table.keywords[row])

    def path(self, row: int) -> str:
        part, row = self._locate(row)
        return part.table.paths[row]

    def name(self, row: int) -> str:
        return storable(os.path.basename(self.path(row)))

    def has_faces(self, row: int) -> bool:
        part, row = self._locate(row)
        return bool(part.table.faces[row])

    def frames(self, row: int) -> Rows:
        """The rows in the same stack, or just this one."""
        alone = self.stack[row] == ALONE
        return np.array([row]) if alone else np.flatnonzero(self.stack == self.stack[row])

    def rows_of(self, photo_ids: Iterable[int]) -> Rows:
        """In row order, without those that are not here."""
        return np.flatnonzero(are_among(self.ids, photo_ids))

    def with_change(self, change: Change) -> Self:
        review = self.review and self.review.with_change(change)
        return replace(
            self, review=review, unranked=self.unranked and self.unranked.with_change(change)
        )

    def followed_by(self, more: Unranked) -> Self:
        """With those of `more` that are new added at the end."""
        more = more.only(~are_among(more.table.ids, self.ids))
        return replace(self, unranked=self.unranked.followed_by(more) if self.unranked else more)

    @property
    def _parts(self) -> "list[Review | Unranked]":
        return [part for part in (self.review, self.unranked) if part]

    def _locate(self, row: int) -> "tuple[Review | Unranked, int]":
        ranked = self.ranked
        part = self.review if row < ranked else self.unranked
        assert part
        return part, row if row < ranked else row - ranked


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Which rows of a `PhotoSet` to show, in what order, and under which headings."""

    order: Rows  # the frames of a stack are next to each other
    section: Ids | None = None  # by row: an index into `headings`
    headings: Sequence[Heading] = ()
    stacked: bool = False  # whether a stack shows as one photo until it is opened


def _joined(columns: list[Any]) -> Any:
    if len(columns) < 2:
        return columns[0] if columns else []
    first, second = columns
    return first + second if isinstance(first, list) else np.concatenate(columns)
