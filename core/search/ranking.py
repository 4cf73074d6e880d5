"""Letting interests reorder what a query found."""

import numpy as np

from core.curation.arrays import Flags, ramp, rank_in_group
from core.search.ordinary import likeness_to_a_concept, ordinary_photos
from core.search.topics import Mixtures
from core.search.users import UserProfile
from core.vision.records import Floats

PAPER_MU = 0.6
PAPER_RHO = 0.4
RHO = 0.1

FULL_LIFT = 0.17  # in cosine, with the control at its most personal
# The better the query describes some photo, the closer a topic must come to count as a match.
_GATE_BELOW_BEST = 0.093
_GATE_WIDTH = 0.02
_BEST_PHOTOS = 3
_LONE_BEST = 0.01
# A query that names one concept is specific, even if the library holds only a poor photo of it.
_NAMED = (0.55, 0.65)
_GATE_WHEN_NAMED = 0.04
# Above an ordinary photo's cosine: where a query starts to mean something, and a photo to fit it.
_MEANINGFUL = (0.04, 0.055)
_PLAUSIBLE = (-0.005, 0.01)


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
    ordinary = ordinary_photos().usual_cosine(text)
    leaders = np.partition(cosines, -min(_BEST_PHOTOS, len(cosines)))[-_BEST_PHOTOS:]
    best = max(leaders.mean(), leaders.max() - _LONE_BEST)
    meaningful = ramp(np.array(best - ordinary), *_MEANINGFUL)
    if has_words.any() and meaningful < 0.5:
        # The words are a name or a place rather than a look: only their bearers match.
        return np.ones(len(centroids), np.float32), has_words.astype(np.float32)
    named = _GATE_WHEN_NAMED * float(ramp(np.array(likeness_to_a_concept(text)), *_NAMED))
    gate = ordinary + max(named, best - _GATE_BELOW_BEST)
    return (
        meaningful * ramp(centroids @ text, gate, gate + _GATE_WIDTH),
        ramp(cosines - ordinary, *_PLAUSIBLE),
    )


def for_you(photos: Mixtures, interest: Floats, merit: Floats) -> Floats:
    """Scores under which the strongest interests take turns, each with its best photos first."""
    liking = photos.spread(interest)
    turn = rank_in_group(photos.topics[:, 0].astype(np.intp), liking * merit)
    return np.asarray(liking / np.sqrt(1 + turn), np.float32)
