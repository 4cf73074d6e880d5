"""What every learner gives back, so that one selection serves them all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from core.curation.arrays import Columns
from core.curation.features import Features
from core.curation.judgement import JUDGEMENTS
from core.curation.lessons import USUAL_SHARE, Lessons
from core.store.table import Ids
from core.vision.records import Floats

PARTS = ("looks", *JUDGEMENTS, "others", "yours")
EXAMPLES = 3
NO_EXAMPLE = -1


@dataclass(frozen=True, eq=False)
class Scores(Columns):
    parts: Floats  # a column for each of `PARTS`: what it adds to the chance of being kept
    doubt: Floats  # the standard deviation of their sum
    examples: Ids  # the labelled photos that did most to make "yours" what it is

    @classmethod
    def blank(cls, count: int) -> "Scores":
        return cls(
            np.zeros((count, len(PARTS)), np.float32),
            np.zeros(count, np.float32),
            np.full((count, EXAMPLES), NO_EXAMPLE, np.int64),
        )

    @property
    def total(self) -> Floats:
        """Roughly the chance of being kept, though it may pass 0 or 1."""
        total: Floats = USUAL_SHARE + self.parts.sum(axis=1)
        return total


class Scorer(Protocol):
    def score(self, features: Features, /) -> Scores: ...


Learner = Callable[[Lessons], Scorer]
