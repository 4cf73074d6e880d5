"""Turning what the owner said into training data. A suggestion alone teaches nothing."""

from dataclasses import dataclass

import numpy as np

from core.curation.arrays import Flags, Groups, any_in_group, best_in_group
from core.curation.features import Features
from core.curation.verdicts import Verdicts, stars_of, verdicts_of
from core.store.marks import Marks
from core.store.table import Ids, PhotoTable
from core.vision.records import Floats

USUAL_SHARE = 0.2
# A decision made by hand says more than a suggestion that was left standing.
_BY_HAND = 2.0
# One star in a file is no judgement: darktable gives it to every import.
_STAR_TARGETS = {1: 0.0, 2: 0.25, 3: 0.55}


@dataclass(frozen=True, eq=False)
class Lessons(Features):
    """One row for each scene with a label. A burst is one scene."""

    ids: Ids
    target: Floats  # 1 kept, 0 not kept; middling stars lie between
    weight: Floats


def labels_of(table: PhotoTable, marks: Marks) -> tuple[Floats, Floats]:
    """Each photo's target, NaN where there is none, and how much it counts."""
    verdicts, by_default = verdicts_of(table, marks)
    stars = stars_of(table, marks)
    own_stars = np.isin(table.ids, list(marks.stars))
    target = np.full(len(table), np.nan, np.float32)
    for count, level in _STAR_TARGETS.items():
        target[(stars == count) & (own_stars | (count > 1))] = level
    target[verdicts != 0] = verdicts[verdicts != 0] > 0
    return target, np.where((verdicts != 0) & ~by_default, _BY_HAND, 1).astype(np.float32)


def lessons_of(
    ids: Ids, features: Features, stack: Groups, merit: Floats, target: Floats, weight: Floats
) -> Lessons:
    """A burst counts as kept if any frame is, and as rejected only if its best frame is.

    So weeding out a weak frame, or choosing another, never teaches a dislike of the scene.
    """
    speaker = best_in_group(stack, np.where(target > USUAL_SHARE, target, 0), merit)
    rows = np.flatnonzero((speaker == np.arange(len(ids))) & np.isfinite(target))
    return Lessons(
        **features.take(rows).arrays(), ids=ids[rows], target=target[rows], weight=weight[rows]
    )


def frame_preferences(
    traits: Floats, stack: Groups, verdicts: Verdicts, by_default: Flags
) -> Floats:
    """The traits of each frame that the owner chose, less those of each that it beat."""
    chosen = (verdicts > 0) & ~by_default
    beaten = np.flatnonzero(any_in_group(stack, chosen) & (verdicts <= 0))
    return traits[best_in_group(stack, chosen)[beaten]] - traits[beaten]
