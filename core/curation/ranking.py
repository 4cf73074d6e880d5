"""From a learner's scores to an order that does not depend on how many are kept."""

from dataclasses import dataclass

import numpy as np

from core.curation.arrays import Columns, Flags, best_in_group, renumbered
from core.curation.features import Features
from core.curation.grouping import Grouping
from core.curation.judgement import blur
from core.curation.learner import Scores
from core.curation.lessons import USUAL_SHARE
from core.curation.spread import event_spread, subject_spread
from core.curation.verdicts import Verdicts
from core.store.table import Ids
from core.vision.records import Floats

_FAR_AHEAD = 10  # of any score


@dataclass(frozen=True, eq=False)
class Ranking(Columns):
    """Saved whole, so that highlights and reasons outlive the model that gave them."""

    ids: Ids
    worth: Floats  # the scene's score after spreading
    merit: Floats  # of a frame, against the others in its stack
    parts: Floats  # as in `Scores`
    doubt: Floats
    examples: Ids
    spread: Floats  # what spreading added: a column for subjects, and one for events
    no_memory: Flags  # a document that this profile has shown no liking for
    blurry: Flags
    eyes_closed: Flags
    document: Flags


def rank(
    ids: Ids,
    features: Features,
    grouping: Grouping,
    scores: Scores,
    merit: Floats,
    verdicts: Verdicts,
) -> Ranking:
    stack, series = grouping.bursts.stack, grouping.bursts.series
    total = scores.total
    document = features["document"] > 0.5
    no_memory = document & (total < USUAL_SHARE)

    # A scene is a stack or a deliberate set, and one frame speaks for it.
    in_series = series >= 0
    scene = renumbered(np.where(in_series, -1 - series, stack))
    speaker = best_in_group(scene, verdicts > 0, np.where(in_series, total, merit))
    rows = np.flatnonzero((speaker == np.arange(len(ids))) & ~no_memory)
    # The owner's keeps take the first places in their subjects and events; rejects take none.
    said = _FAR_AHEAD * verdicts[rows].astype(np.float32)
    event = renumbered(grouping.event[rows])
    spread = np.zeros((len(ids), 2), np.float32)
    spread[rows, 0] = subject_spread(total[rows] + said, event, features, rows)
    spread[rows, 1] = event_spread(total[rows] + said + spread[rows, 0], event)
    return Ranking(
        ids=ids,
        worth=(total + spread.sum(axis=1))[speaker],
        merit=merit,
        **scores.arrays(),
        spread=spread[speaker],
        no_memory=no_memory,
        blurry=blur(features) > 0.5,
        eyes_closed=features["eyes_closed"] > 0.5,
        document=document,
    )
