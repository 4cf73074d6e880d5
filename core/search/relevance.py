"""How well each photo answers a query, whoever asks: the paper's Score(q, d)."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from core.curation.arrays import Flags, blocks
from core.search.ordinary import likeness_to_a_concept, ordinary_photos
from core.search.words import WordMatches
from core.store.table import Vectors
from core.vision.records import Floats

# The cosine that a match needs. More photos hold more chance likenesses, so it rises with them.
_LIBRARY_SIZES = (math.log(20), math.log(500), math.log(50_000))
_BARS = (0.072, 0.084, 0.090)
# Nonsense and bare names score fairly well with any photo, and must do better than that.
_ABOVE_LOW = 0.062
# Beside a clear match, the benefit of the doubt that a small library gets is not needed.
_CLEAR_LEAD = 0.04
# Once a sentence has a very good match, photos that fit half of it are no longer worth showing.
_BELOW_BEST = 0.07
# "Vehicle" describes no photo well, though it fits many. Such a query names no one concept.
_NAMES_A_CONCEPT = 0.55
_BROAD_EVIDENCE = 0.072
_BROAD_BELOW_BEST = 0.03
_BROAD_ABOVE_LOW = 0.052

SAME_PICTURE = 0.999
_EXAMPLE_BAR = 0.73
# An unusual picture is far from every other, even from those of its own kind.
_EXAMPLE_BELOW_NEAREST = 0.07
_LOWEST_EXAMPLE_BARS = (0.73, 0.64, 0.64)  # a small library may well hold none of its kind
# Cosines between pictures spread five times as widely as those between text and picture.
_EXAMPLE_WEIGHT = 0.2
_BAR_WITH_EXAMPLE = 0.05

_TOWARDS_BEST = 0.7
_ALL_WORDS_BONUS = 0.035
_SOME_WORDS_BONUS = 0.06


@dataclass(frozen=True, eq=False)
class Relevance:
    scores: Floats
    matches: Flags


def cosines_to(vector: Floats, embeddings: Vectors) -> Floats:
    """OpenCV widens half precision several times as fast as NumPy does."""
    cosines = np.empty(len(embeddings), np.float32)
    for block in blocks(len(embeddings), 512):
        cosines[block] = cv2.multiply(embeddings[block], np.ones(1), dtype=cv2.CV_32F) @ vector
    return cosines


def to_text(text: Floats, cosines: Floats, scope: Flags) -> Relevance:
    """`cosines` are between the embedding `text` and every photo."""
    best, low = float(cosines.max(where=scope, initial=-1)), ordinary_photos().low_cosine(text)
    bar = max(_by_size(scope, _BARS), low + _ABOVE_LOW)
    if best >= max(bar, low + _BROAD_EVIDENCE) and likeness_to_a_concept(text) < _NAMES_A_CONCEPT:
        bar = min(bar, max(best - _BROAD_BELOW_BEST, low + _BROAD_ABOVE_LOW))
    bar = max(bar, min(best - _CLEAR_LEAD, _BARS[-1]))
    return Relevance(cosines, cosines >= max(bar, best - _BELOW_BEST))


def to_example(likeness: Floats, scope: Flags) -> Relevance:
    nearest = likeness.max(where=scope & (likeness < SAME_PICTURE), initial=0)
    bar = np.clip(
        nearest - _EXAMPLE_BELOW_NEAREST, _by_size(scope, _LOWEST_EXAMPLE_BARS), _EXAMPLE_BAR
    )
    return Relevance(likeness, likeness >= bar)


def to_both(text: Relevance, likeness: Floats) -> Relevance:
    """A photo may be less like the example for fitting the text better, and the reverse."""
    scores = text.scores + _EXAMPLE_WEIGHT * (likeness - _EXAMPLE_BAR)
    fits_text = text.matches | (text.scores >= _BAR_WITH_EXAMPLE)
    return Relevance(scores, fits_text & (scores >= _BAR_WITH_EXAMPLE))


def with_words(seen: Relevance, words: WordMatches, scope: Flags) -> Relevance:
    """A photo that has all the words is a match, and goes among the best whatever it shows."""
    best = seen.scores.max(where=scope, initial=-1)
    bonus = np.where(
        words.complete,
        _TOWARDS_BEST * (best - seen.scores) + _ALL_WORDS_BONUS,
        _SOME_WORDS_BONUS * words.partial,
    )
    scores = seen.scores + bonus
    # Some of the words make a match of a near miss: "Sam" as a keyword, "beach" in the picture.
    near_miss = (words.partial > 0) & (scores >= max(_BARS[1], best - _CLEAR_LEAD))
    return Relevance(scores, seen.matches | words.complete | near_miss)


def _by_size(scope: Flags, values: tuple[float, ...]) -> float:
    return float(np.interp(math.log(max(1, int(scope.sum()))), _LIBRARY_SIZES, values))
