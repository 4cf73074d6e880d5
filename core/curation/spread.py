"""Keeping one subject or one event from taking over. Both results are added to the score."""

import numpy as np

from core.curation.arrays import Groups, ramp, rank_in_group, sizes, widened
from core.curation.features import Features
from core.curation.parallel import in_parallel
from core.store.table import Rows
from core.vision.records import Floats

_SUBJECT_COST = 0.08
_ALIKE, _SAME = 0.8, 0.92  # cosines
_FREE = 2
_PART = 600  # scenes compared with each other; more than this are taken in stretches of time
_EVENT_COST = 0.09
# Below 1, so that a short event gets more than its share, and a long one still gets more photos.
_EVENT_GROWTH = 0.75


def subject_spread(score: Floats, event: Groups, features: Features, scenes: Rows) -> Floats:
    """A cost that grows with the number of better scenes that look much the same.

    Outside a personal album, look-alikes are of different things, so the first few are free.
    `score` and `event` are those of the rows `scenes` of `features`.
    """
    cost, personal = np.zeros(len(score), np.float32), features["personal"][scenes]

    def count_ahead(rows: Rows) -> tuple[Rows, Floats]:
        rows = rows[np.argsort(-score[rows], kind="stable")]
        vectors = widened(features.embedding[scenes[rows]])
        return rows, np.tril(ramp(vectors @ vectors.T, _ALIKE, _SAME), -1).sum(axis=1)

    parts = np.array_split(np.argsort(event, kind="stable"), len(score) // _PART + 1)
    for rows, ahead in in_parallel(count_ahead, parts):
        cost[rows] = -_SUBJECT_COST * np.log1p(np.maximum(ahead - _FREE * (1 - personal[rows]), 0))
    return cost


def event_spread(score: Floats, event: Groups) -> Floats:
    """Like seats in an election: each scene that an event is given weakens its next claim."""
    if not event.any():
        return np.zeros(len(score), np.float32)
    share = sizes(event) ** _EVENT_GROWTH
    claim = np.log(share / (rank_in_group(event, score) + 0.5))
    # Measured against the claim of the same place in one undivided collection.
    place = rank_in_group(np.zeros_like(event), score) + 0.5
    undivided = np.log((np.bincount(event) ** _EVENT_GROWTH).sum() / place)
    return np.asarray(_EVENT_COST * (claim - undivided), np.float32)
