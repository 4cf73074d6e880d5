"""Letting interests reorder what a query found."""

import numpy as np

from core.curation.arrays import Flags, ramp, rank_in_group
from core.search.relevance import ordinary_photo
from core.search.topics import Mixtures
from core.search.users import UserProfile
from core.vision.records import Floats

PAPER_MU = 0.6
PAPER_RHO = 0.4
RHO = 0.15

FULL_LIFT = 0.14  # in cosine, with the control at its most personal
# The better the query describes some photo, the closer a topic must come to count as a match.
_GATE_BELOW_BEST = 0.09
_GATE_WIDTH = 0.02
_BEST_PHOTOS = 3
_LONE_BEST = 0.01
# Above an ordinary photo's cosine: where a query starts to mean something, and a photo to fit it.
_MEANINGFUL = (0.03, 0.05)
_PLAUSIBLE = (-0.015, 0.0)
_DESCRIBES = 0.015


def topic_interest(user: UserProfile, rho: float = RHO) -> Floats:
    """The bracket of equation 6, for each topic."""
    return rho * user.similar + (1 - rho) * user.own


def equation_6(scores: Floats, interest: Floats, mu: float = PAPER_MU) -> Floats:
    """The paper's ranking, with both terms scaled from 0 to 1. `interest` is for each photo."""

    def scaled(values: Floats) -> Floats:
        return np.asarray((values - values.min()) / (np.ptp(values) or 1), np.float32)

    return mu * scaled(scores) + (1 - mu) * scaled(interest)


def gates(
    text: Floats, cosines: Floats, has_words: Flags, centroids: Floats
) -> tuple[Floats, Floats]:
    """From 0 to 1, how far each topic, and each photo, is one that the query could mean.

    Most rests on the topic's mean photo, since one photo's score for "vehicle" is mostly noise.
    """
    ordinary = float(ordinary_photo() @ text)
    if has_words.any() and cosines[has_words].mean() < ordinary + _DESCRIBES:
        # The words are a name or a place rather than a look: only their bearers match.
        return np.ones(len(centroids), np.float32), has_words.astype(np.float32)
    leaders = np.partition(cosines, -min(_BEST_PHOTOS, len(cosines)))[-_BEST_PHOTOS:]
    best = max(leaders.mean(), leaders.max() - _LONE_BEST)
    gate = ordinary + max(0, best - _GATE_BELOW_BEST)
    meaningful = ramp(np.array(best - ordinary), *_MEANINGFUL)
    return (
        meaningful * ramp(centroids @ text, gate, gate + _GATE_WIDTH),
        ramp(cosines - ordinary, *_PLAUSIBLE),
    )


def for_you(photos: Mixtures, interest: Floats, merit: Floats) -> Floats:
    """Scores under which the strongest interests take turns, each with its best photos first."""
    liking = photos.spread(interest)
    turn = rank_in_group(photos.topics[:, 0].astype(np.intp), liking * merit)
    return np.asarray(liking / np.sqrt(1 + turn), np.float32)
