"""One collection as one profile sees it."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from core.curation.amount import Amount
from core.curation.arrays import Flags, Groups, rank_in_group
from core.curation.events import Event
from core.curation.layout import Layout
from core.curation.ranking import Ranking
from core.curation.reasons import Reason, explain
from core.curation.selection import priority, select
from core.curation.verdicts import Verdicts, verdicts_of
from core.store.collections import Collection
from core.store.marks import Field, Marks
from core.store.revisions import Change
from core.store.table import Numbers, PhotoTable, Rows

_MOST_TO_CHECK = 12


@dataclass(frozen=True, eq=False)
class Review:
    """Never changed in place, and touches no disk. Every array has a row for each in `table`."""

    collection: Collection
    layout: Layout
    ranking: Ranking
    taste_key: str  # tells apart the tastes that rankings came from
    amount: Amount
    marks: Marks
    verdicts: Verdicts  # the owner's say, through decisions, stars and picks
    by_default: Flags  # the verdict is only a suggestion left standing at Done
    suggested: Flags  # for a photo with a verdict: whether it was highlighted when it got it
    leads: Flags  # the frame that stands for its stack; true for a lone photo
    check: Flags  # the few where a decision teaches most

    @classmethod
    def of(
        cls,
        collection: Collection,
        layout: Layout,
        ranking: Ranking,
        taste_key: str,
        amount: Amount,
        marks: Marks,
        suggested: Flags,
    ) -> Self:
        verdicts, by_default = verdicts_of(layout.table, marks)
        none = np.zeros(len(suggested), bool)
        parts = collection, layout, ranking, taste_key, amount, marks, verdicts, by_default
        return cls(*parts, suggested, none, none)._settled()

    @property
    def table(self) -> PhotoTable:
        return self.layout.table

    @cached_property
    def keep(self) -> Flags:
        keep: Flags = (self.verdicts > 0) | (self.suggested & (self.verdicts == 0))
        return keep

    @property
    def burst(self) -> Groups:
        """A number for each burst, and -1 for a lone photo."""
        return self.layout.burst

    @property
    def series(self) -> Groups:
        """A number for each bracket or panorama, and -1 outside any."""
        return self.layout.grouping.bursts.series

    @property
    def event(self) -> Groups:
        """An index into `events`, which are in order of time."""
        return self.layout.grouping.event

    @property
    def events(self) -> list[Event]:
        return self.layout.events

    @property
    def blurry(self) -> Flags:
        return self.ranking.blurry

    @property
    def eyes_closed(self) -> Flags:
        return self.ranking.eyes_closed

    @property
    def screenshots(self) -> Flags:
        """Receipts and other documents too."""
        return self.ranking.document

    @cached_property
    def score(self) -> Numbers:
        """From 0 to 1; one more for the owner's keeps, and one less for their rejects."""
        return priority(self.ranking, self.layout.grouping.bursts, self.verdicts) + self.verdicts

    @property
    def best_first(self) -> Rows:
        """Every row, keepers first."""
        return np.lexsort((-self.score, ~self.keep))

    def frames(self, row: int) -> Rows:
        """The rows of that photo's stack, best first."""
        stack = self.layout.grouping.bursts.stack
        rows = np.flatnonzero(stack == stack[row])
        return rows[np.argsort(-self.ranking.merit[rows], kind="stable")]

    def keywords(self, row: int) -> tuple[str, ...]:
        return self.marks.keywords.get(int(self.table.ids[row]), self.table.keywords[row])

    def reasons(self, row: int) -> list[Reason]:
        """Weightiest first, and never none. For many rows, `all_reasons` is far quicker."""
        return explain(self, self.frames(row))[int(row)]

    def all_reasons(self) -> list[list[Reason]]:
        stack = self.layout.grouping.bursts.stack
        order = np.lexsort((-self.ranking.merit, stack))
        reasons: dict[int, list[Reason]] = {}
        for start, end in pairwise([0, *np.cumsum(np.bincount(stack)).tolist()]):
            reasons.update(explain(self, order[start:end]))
        return [reasons[row] for row in range(len(stack))]

    @cached_property
    def usual_parts(self) -> Numbers:
        """What the middling photo of this collection gets from each part of the score."""
        usual: Numbers = np.median(self.ranking.parts, axis=0)
        return usual

    def resized(self, amount: Amount, among: Flags | None = None) -> Self:
        """The same scores with another number to keep. Only rows `among` may change."""
        offered = self.verdicts == 0 if among is None else among & (self.verdicts == 0)
        vacancies = amount.of(len(self.table)) - int((self.keep & ~offered).sum())
        chosen = select(self.score, self.layout.grouping.bursts, offered, vacancies)
        suggested = np.where(offered, chosen, self.suggested)
        return replace(self, amount=amount, suggested=suggested)._settled()

    def with_change(self, change: Change | None) -> Self:
        """After a write, an undo or a redo. No other photo's highlight moves."""
        row_of = self.table.row_of
        values = [each for each in (change.values if change else []) if each[0] in row_of]
        if not values:
            return self
        touched = {name for _, name, _ in values}
        old = self.marks
        marks = Marks(
            old.decisions.copy() if Field.DECISION in touched else old.decisions,
            old.stars.copy() if Field.STARS in touched else old.stars,
            old.keywords.copy() if Field.KEYWORDS in touched else old.keywords,
            old.stacks.copy() if Field.STACK in touched else old.stacks,
        )
        marks.apply(values)
        rows = self.table.rows_of(photo_id for photo_id, _, _ in values)
        verdicts, by_default = self.verdicts.copy(), self.by_default.copy()
        verdicts[rows], by_default[rows] = verdicts_of(self.table, marks, rows)
        changed = replace(self, marks=marks, verdicts=verdicts, by_default=by_default)
        if Field.STACK in touched:
            layout = Layout(self.table, self.layout.found, marks.stacks)
            return replace(changed, layout=layout)._settled()
        stack = self.layout.grouping.bursts.stack
        frames = np.flatnonzero(np.isin(stack, stack[rows]))
        leads = self.leads.copy()
        leads[frames] = changed._leads_among(frames)
        return replace(changed, leads=leads)

    def _leads_among(self, rows: Rows) -> Flags:
        stack = self.layout.grouping.bursts.stack[rows]
        merits = self.keep[rows], self.suggested[rows], self.ranking.merit[rows]
        leads: Flags = rank_in_group(stack, *merits) == 0
        return leads

    def _settled(self) -> Self:
        leads = self._leads_among(np.arange(len(self.table)))
        return replace(self, leads=leads, check=self._worth_checking(leads))

    def _worth_checking(self, leads: Flags) -> Flags:
        """Where the taste is unsure, and its doubt reaches across the line between in and out."""
        check = np.zeros(len(leads), bool)
        rows = np.flatnonzero(leads & (self.verdicts == 0) & ~self.ranking.no_memory)
        if len(rows):
            worth, doubt = self.ranking.worth[rows], self.ranking.doubt[rows] + 1e-6
            line = np.quantile(worth, 1 - self.keep[rows].mean())
            lesson = doubt * np.exp(-(((worth - line) / doubt) ** 2) / 2)
            count = min(_MOST_TO_CHECK, len(rows) // 5 + 1)
            check[rows[np.argsort(-lesson, kind="stable")[:count]]] = True
        return check
