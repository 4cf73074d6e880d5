"""Choosing exactly as many photos as were asked for."""

import numpy as np

from core.curation.arrays import Flags, any_in_group, best_in_group, rank_in_group
from core.curation.bursts import Bursts
from core.curation.ranking import Ranking
from core.curation.verdicts import Verdicts
from core.store.table import Numbers

# Each band is used up before the next is touched.
_COPY, _DOCUMENT, _SPARE_FRAME, _SCENE = range(4)
_BAND_EDGES = np.array([0, 0.02, 0.05, 0.1, 1])
_SOFTNESS = 0.4


def priority(ranking: Ranking, bursts: Bursts, verdicts: Verdicts) -> Numbers:
    """From 0 to 1: how soon each photo would be suggested."""
    stack, series = bursts.stack, bursts.series
    place = rank_in_group(stack, verdicts > 0, ranking.merit)
    # To reject a burst's best frame and keep no other is to reject the scene.
    dismissed = verdicts[best_in_group(stack, verdicts > 0, ranking.merit)] < 0
    band = np.where(place > 0, _SPARE_FRAME, _SCENE)
    band[ranking.no_memory | (dismissed & (place > 0))] = _DOCUMENT
    band[bursts.lesser_copy & (place > 0)] = _COPY
    worth = ranking.worth.astype(np.float64) - np.log1p(place)
    # Keeping one frame of a deliberate set asks for the rest.
    worth[(series >= 0) & any_in_group(series + 1, verdicts > 0)] += 2
    within = (1 + np.tanh((worth - 0.3) / _SOFTNESS / 2)) / 2
    result: Numbers = _BAND_EDGES[band] + within * np.diff(_BAND_EDGES)[band]
    return result


def select(priority: Numbers, bursts: Bursts, offered: Flags, count: int) -> Flags:
    """The `count` best of those on offer. A deliberate set is taken whole or passed over.

    Only when no other scene is left is a set cut to make up the number.
    """
    rows = np.flatnonzero(offered)
    rows = rows[np.lexsort((bursts.series[rows], -priority[rows]))]
    series = bursts.series[rows]
    count = max(count, 0)
    passed_over = np.zeros(len(rows), bool)
    numbers, starts, lengths = np.unique(series, return_index=True, return_counts=True)
    skipped = 0
    for start, length, number in sorted(zip(starts, lengths, numbers, strict=True)):
        if number >= 0 and start - skipped < count < start - skipped + length:
            passed_over[series == number] = True
            skipped += length
    scenes = priority[rows] >= _BAND_EDGES[_SCENE]
    rows = rows[np.argsort(np.where(passed_over, 1, np.where(scenes, 0, 2)), kind="stable")]
    chosen = np.zeros(len(offered), bool)
    chosen[rows[:count]] = True
    return chosen
