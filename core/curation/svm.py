"""The learner of Fu and others: an RBF support vector machine, retrained on everything."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import sklearn
from sklearn.svm import SVC

from core.curation.arrays import Flags, blocks
from core.curation.features import Features
from core.curation.general import General
from core.curation.learner import Scores
from core.curation.lessons import Lessons
from core.curation.process import squared_distances
from core.vision.records import Floats

# The paper found C = 1.5 and gamma = 0.25 for its own features.
_COSTS = (0.4, 1.5, 6.0)
_GAMMAS = (0.08, 0.25, 0.8)
_FOLDS = 10
_SCORE_SPREAD = 0.15
_MOST_SEARCHED = 300  # labels that the grid search sees; the last are the user's own
_MOST_LABELS = 6000


@dataclass(frozen=True, eq=False)
class Svm:
    general: General  # only for its feature space, which is the default learner's too
    support: Floats
    coefficients: Floats
    gamma: float

    def score(self, features: Features) -> Scores:
        margin = np.zeros(len(features), np.float32)
        for block in blocks(len(features)):
            distances = squared_distances(self.general.points(features.take(block)), self.support)
            margin[block] = np.exp(-self.gamma * distances) @ self.coefficients
        # In place of Platt's probabilities, which on few labels can turn the order over. With the
        # default learner's range, spreading over events and subjects costs both the same.
        scores = Scores.blank(len(features))
        scores.parts[:, -1] = _SCORE_SPREAD * (margin - margin.mean()) / (margin.std() + 1e-12)
        return scores


def learn_svm(general: General, lessons: Lessons, start: Lessons | None = None) -> Svm:
    """Stand-alone on `lessons`, or collaborative when `start` holds other people's labels."""
    own = lessons.take(np.random.default_rng(0).permutation(len(lessons)))
    both = Lessons.join([start, own]) if start else own
    both = both.take(slice(-_MOST_LABELS, None))
    points, kept = general.points(both), both.target > 0.5
    if kept.all() or not kept.any():
        return Svm(general, points[:0], np.empty(0, np.float32), 1)
    distances = squared_distances(points, points).astype(np.float64)
    searched = slice(-_MOST_SEARCHED, None)
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        gamma, cost = _grid_search(distances[searched, searched], kept[searched])
        machine = _fitted(np.exp(-gamma * distances), kept, cost)
    coefficients = machine.dual_coef_[0].astype(np.float32)
    return Svm(general, points[machine.support_], coefficients, gamma)


def _grid_search(distances: np.ndarray, kept: Flags) -> tuple[float, float]:
    """By stratified ten-fold cross-validation of how well kept photos are ranked first."""
    if min(kept.sum(), (~kept).sum()) < 2:
        return _GAMMAS[1], _COSTS[1]
    fold = np.argsort(np.argsort(kept, kind="stable")) % _FOLDS
    margins = {setting: np.zeros(len(kept)) for setting in product(_GAMMAS, _COSTS)}
    for gamma, number in product(_GAMMAS, np.unique(fold)):
        held = fold == number
        kernel = np.exp(-gamma * distances[:, ~held])
        training, testing = kernel[~held], kernel[held]
        for cost in _COSTS:
            machine = _fitted(training, kept[~held], cost)
            margin = testing[:, machine.support_] @ machine.dual_coef_[0] + machine.intercept_[0]
            margins[gamma, cost][held] = margin
    # The sum of the kept photos' ranks orders the settings as the area under the ROC curve does.
    return max(margins, key=lambda setting: margins[setting].argsort().argsort()[kept].sum())


def _fitted(kernel: np.ndarray, kept: Flags, cost: float) -> SVC:
    share = kept.mean()
    balance = {0: 0.5 / (1 - share), 1: 0.5 / share}
    return SVC(C=cost, kernel="precomputed", class_weight=balance).fit(kernel, kept.astype(int))
