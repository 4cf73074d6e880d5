"""The default learner: a Gaussian process on one person's labels, with the general model as mean.

It needs no minimum of labels. Its kernel is likeness to labelled photos plus linear terms: broad
kinds of subject, a rescaling of each part of the general score, and the directions along which
tastes differ. Past `_MOST_ANCHORS` labels it is the Nyström approximation, whose cost is linear.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Record, blocks, widened
from core.curation.features import Features
from core.curation.general import General
from core.curation.judgement import JUDGEMENTS, judge
from core.curation.learner import EXAMPLES, NO_EXAMPLE, Scores
from core.curation.lessons import USUAL_SHARE, Lessons
from core.curation.parallel import in_parallel
from core.store.table import Ids, Rows
from core.vision.concepts import concepts
from core.vision.records import Floats

_MOST_ANCHORS = 512
_JITTER = 1e-3
_FAINT_LIKENESS = 0.15


@dataclass(frozen=True, slots=True)
class Settings:
    """Standard deviations, unless they say otherwise."""

    gamma: float = 0.7  # of the RBF kernel
    noise: float = 0.36
    # How personal a taste may be. Each is weighed by how well it explains the labels.
    likeness: tuple[float, ...] = (0.15, 0.25, 0.45, 0.8)
    kinds: float = 0.5  # for liking animals, say, as a whole; a multiple of the likeness scale
    looks: float = 0.25
    judgements: float = 0.4
    differences: float = 0.09
    level: float = 0.03
    borrowed: float = 0.3  # the share of other people's tastes that a newcomer starts with
    others: float = 0.5
    one_sided: float = 8  # the most that labels count for while they are all of one kind


@dataclass(frozen=True, eq=False)
class Posterior(Record):
    anchors: Floats  # the points of the labelled photos that likeness is measured to
    anchor_ids: Ids
    anchor_target: Floats
    others: Floats  # a column for each other person's taste
    weights: Floats  # for the likeness to each anchor, then for each linear term
    covariance: Floats  # with `unexplained`, gives the variance of a score
    unexplained: Floats


@dataclass(frozen=True, eq=False)
class Taste:
    general: General
    posterior: Posterior
    settings: Settings = Settings()

    def score(self, features: Features) -> Scores:
        fitted = self.posterior
        scores = Scores.blank(len(features))
        anchors, stated = len(fitted.anchors), 1 + len(JUDGEMENTS)
        others = slice(anchors + stated, anchors + stated + fitted.others.shape[1])
        for block in blocks(len(features)):
            some = features.take(block)
            terms = _terms(self.general, fitted.anchors, fitted.others, some, self.settings)
            shares = terms * fitted.weights
            parts = scores.parts[block]
            parts[:, :stated] = shares[:, anchors : anchors + stated]
            # To score by the opposite of someone's taste is the owner's doing, and not theirs.
            followed = fitted.weights[others] > 0
            parts[:, -2] = shares[:, others][:, followed].sum(axis=1)
            parts[:, -1] = shares[:, :anchors].sum(axis=1) + shares[:, others.stop :].sum(axis=1)
            parts[:, -1] += shares[:, others][:, ~followed].sum(axis=1)
            variance = fitted.unexplained + np.vecdot(terms @ fitted.covariance, terms)
            scores.doubt[block] = np.sqrt(np.maximum(variance, 0))
            if anchors:
                self._name_examples(terms[:, :anchors], parts[:, -1] > 0, scores.examples[block])
        return scores

    def _name_examples(self, likeness: Floats, raised: NDArray[np.bool_], examples: Ids) -> None:
        fitted = self.posterior
        # Middling stars teach, but their photos were neither kept nor passed over.
        likeness = likeness * (fitted.anchor_target == raised[:, None])
        likeness[likeness > 0.999] = 0  # a photo is no example for itself
        rows = np.arange(len(likeness))
        floor = np.maximum(likeness.max(axis=1) * 0.7, _FAINT_LIKENESS)
        for place in range(EXAMPLES):
            best = likeness.argmax(axis=1)
            close = likeness[rows, best] >= floor
            examples[:, place] = np.where(close, fitted.anchor_ids[best], NO_EXAMPLE)
            likeness[rows, best] = 0


def learn(
    general: General,
    lessons: Lessons,
    others: Floats | None = None,
    settings: Settings = Settings(),
) -> Taste:
    """`others` has a column from `leaning` for each other person who may be learned from."""
    if others is None:
        others = np.zeros((len(general.weights), 0), np.float32)
    chosen = lessons.take(_anchor_rows(lessons))
    anchors = general.points(chosen)
    count, weight = len(anchors), _balanced(lessons, settings.one_sided)
    mean, spread = _linear_prior(others.shape[1], general.differences.shape[1], settings)

    # Whitened, every weight has a standard normal prior, and single precision is enough.
    kernel = _likeness(anchors, anchors, settings.gamma) + _JITTER * np.eye(count)
    whiten = np.diag(np.concatenate([np.zeros(count), spread])).astype(np.float32)
    whiten[:count, :count] = np.linalg.inv(np.linalg.cholesky(kernel)).T

    def sums(block: slice) -> tuple[np.ndarray, np.ndarray]:
        some = lessons.take(block)
        terms = _terms(general, anchors, others, some, settings)
        surprise = some.target - USUAL_SHARE - terms[:, count:] @ mean
        certainty = np.sqrt(weight[block]) / settings.noise
        white = (terms @ whiten) * certainty[:, None]
        return white.T @ white, (surprise * certainty) @ white

    gram, pull = np.zeros(whiten.shape), np.zeros(len(whiten))
    for more_gram, more_pull in in_parallel(sums, blocks(len(lessons))):
        gram += more_gram
        pull += more_pull

    shift, covariance, likeness = _averaged_posterior(gram, pull, count, settings.likeness)
    covariance[:count, :count] -= likeness**2 * np.eye(count)
    weights = whiten @ shift
    weights[count:] += mean
    posterior = Posterior(
        anchors,
        chosen.ids,
        chosen.target,
        others,
        weights.astype(np.float32),
        whiten @ covariance.astype(np.float32) @ whiten.T,
        np.array(likeness**2, np.float32),
    )
    return Taste(general, posterior, settings)


def leaning(general: General, lessons: Lessons) -> Floats:
    """How someone departs from the general model, as one direction that others can borrow."""
    some = lessons.take(_anchor_rows(lessons))
    points = general.points(some)
    surprise = some.target - USUAL_SHARE - points @ general.weights - judge(some).sum(axis=1)
    gram = points @ points.T + np.diag(5 / some.weight)
    return (np.linalg.solve(gram, surprise) @ points).astype(np.float32)


def _balanced(lessons: Lessons, allowance: float) -> Floats:
    """Weights under which a thousand starred photos do not teach that every photo is a keeper.

    Keeps count fully only as far as rejects bear them out, and the other way round.
    """
    kept = lessons.target > USUAL_SHARE
    keeps, rejects = lessons.weight[kept].sum() + 1e-9, lessons.weight[~kept].sum() + 1e-9
    shares = (allowance + 3 * rejects) / keeps, (allowance + 20 * keeps) / rejects
    return np.asarray(lessons.weight * np.where(kept, *shares).clip(max=1), np.float32)


def _averaged_posterior(
    gram: NDArray[np.float64], pull: NDArray[np.float64], anchors: int, scales: tuple[float, ...]
) -> tuple[NDArray[np.float64], NDArray[np.float64], float]:
    """The mean weights over the likeness scales, then the covariance at the typical scale."""

    scaled = np.arange(len(gram)) < anchors
    scaled[-_kinds().shape[1] :] = True

    def precision(scale: float) -> NDArray[np.float64]:
        return np.asarray(gram + np.diag(np.where(scaled, scale**-2, 1)))

    shifts, evidence = [], []
    for scale in scales:
        shifts.append(np.linalg.solve(precision(scale), pull))
        volume = np.log(np.linalg.cholesky(precision(scale)).diagonal()).sum()
        evidence.append(pull @ shifts[-1] / 2 - volume - scaled.sum() * np.log(scale))
    belief = np.exp(np.array(evidence) - max(evidence))
    belief /= belief.sum()
    typical = float(np.exp(belief @ np.log(scales)))
    return belief @ np.array(shifts), np.asarray(np.linalg.inv(precision(typical)), float), typical


def _linear_prior(others: int, differences: int, settings: Settings) -> tuple[Floats, Floats]:
    """The mean and the standard deviation of each linear term's weight, in `_terms` order."""
    groups = [
        (1, 1, settings.looks),
        (len(JUDGEMENTS), 1, settings.judgements),
        (others, settings.borrowed / max(others, 1), settings.others / max(others, 1) ** 0.5),
        (differences, 0, settings.differences),
        (1, 0, settings.level),
        (_kinds().shape[1], 0, settings.kinds),
    ]
    counts, means, spreads = zip(*groups, strict=True)
    return np.repeat(np.float32(means), counts), np.repeat(np.float32(spreads), counts)


def _terms(
    general: General, anchors: Floats, others: Floats, features: Features, settings: Settings
) -> Floats:
    points = general.points(features)
    columns = [
        _likeness(points, anchors, settings.gamma),
        points @ general.weights,
        judge(features),
        points @ others,
        points @ general.differences,
        np.ones(len(points), np.float32),
        widened(features.concepts) @ _kinds(),
    ]
    return np.column_stack(columns)


@cache
def _kinds() -> Floats:
    """Sums the shares of concepts into the shares of their kinds."""
    kinds = concepts().kinds
    return np.asarray(kinds[:, None] == np.unique(kinds), np.float32)


def _likeness(points: Floats, anchors: Floats, gamma: float) -> Floats:
    distances = squared_distances(points, anchors)
    return np.asarray(np.exp(np.maximum(-gamma * distances, -30)))


def squared_distances(points: Floats, others: Floats) -> Floats:
    distances = points @ others.T
    distances *= -2
    distances += np.vecdot(points, points)[:, None]
    distances += np.vecdot(others, others)
    return distances.clip(min=0)


def _anchor_rows(lessons: Lessons) -> Rows:
    """All the lessons or a fixed draw of them, which favours keeps and weighty labels."""
    if len(lessons) <= _MOST_ANCHORS:
        return np.arange(len(lessons))
    favour = lessons.weight**2 * (1 + 2 * lessons.target)
    draw = np.random.default_rng(0).exponential(size=len(lessons)) / favour
    return np.sort(np.argpartition(draw, _MOST_ANCHORS)[:_MOST_ANCHORS])
