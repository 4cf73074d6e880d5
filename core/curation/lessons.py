"""Turning what the owner said into training data. A suggestion alone teaches nothing."""

from dataclasses import dataclass

import numpy as np

from core.curation.arrays import (
    Flags,
    Groups,
    any_in_group,
    are_among,
    best_in_group,
    rank_in_group,
    sizes,
)
from core.curation.features import Features
from core.curation.frames import JUDGED_WEIGHTS
from core.curation.verdicts import Verdicts, stars_of, verdicts_of
from core.store.marks import Marks
from core.store.table import Ids, PhotoTable
from core.vision.records import Floats

USUAL_SHARE = 0.2
_COMPLETE = 0.9  # the share of an event's photos that have a label
_SINGLED_OUT = 2.0
_CORRECTIONS = 5.0
# One star in a file is no judgement: darktable gives it to every import.
_STAR_TARGETS = {1: 0.0, 2: 0.25, 3: 0.5}


@dataclass(frozen=True, eq=False)
class Lessons(Features):
    """One row for each scene with a label. A burst is one scene."""

    ids: Ids
    target: Floats  # 1 kept, 0 not kept; middling stars lie between
    weight: Floats


def targets_of(table: PhotoTable, marks: Marks) -> Floats:
    """NaN where a photo has no label."""
    verdicts, _ = verdicts_of(table, marks)
    stars = stars_of(table, marks)
    own_stars = are_among(table.ids, marks.stars)
    target = np.full(len(table), np.nan, np.float32)
    for count, level in _STAR_TARGETS.items():
        target[(stars == count) & (own_stars | (count > 1))] = level
    target[verdicts != 0] = verdicts[verdicts != 0] > 0
    return target


def weights_of(target: Floats, event: Groups, corrections: Flags) -> Floats:
    """How much each label counts. `corrections` are decisions that went against a highlight.

    Until a review is finished, its labels are mostly the model's mistakes and none of its
    successes. Taken at face value they would teach the opposite of whatever it believes, so
    together they count only so far as other labels balance them.
    """
    labelled = np.isfinite(target)
    complete = np.bincount(event, weights=labelled)[event] >= _COMPLETE * sizes(event)
    weight = np.where(complete, 1, _SINGLED_OUT) * labelled
    loose = corrections & ~complete
    allowed = _CORRECTIONS + weight[~loose & ~complete].sum() + USUAL_SHARE * weight[complete].sum()
    return np.where(loose, weight * min(allowed / (weight[loose].sum() + 1e-9), 1), weight).astype(
        np.float32
    )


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
    """For each burst, the traits of the frame that the owner chose less those of its best rival."""
    chosen = (verdicts > 0) & ~by_default
    beaten = any_in_group(stack, chosen) & (verdicts <= 0)
    rivals = np.flatnonzero(beaten & (rank_in_group(stack, beaten, traits @ JUDGED_WEIGHTS) == 0))
    return traits[best_in_group(stack, chosen)[rivals]] - traits[rivals]
