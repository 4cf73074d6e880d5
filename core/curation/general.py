"""The general model: what most people keep, and the ways in which people differ."""

from dataclasses import dataclass
from functools import cache

import numpy as np

import resources
from core.curation.arrays import Record, blocks, widened
from core.curation.features import Features
from core.curation.parallel import in_parallel
from core.store.table import Ids
from core.vision.records import Floats

MODEL_FILE = resources.FOLDER / "general_model.npz"


def side_by_side(features: Features) -> Floats:
    concepts = np.sqrt(widened(features.concepts))
    columns = [widened(features.embedding), widened(features.style), concepts, features.measures]
    return np.concatenate(columns, axis=1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class General(Record):
    centre: Floats
    scale: Floats  # with `centre`, puts the features in the space where all learners work
    weights: Floats  # in that space, what adds to the chance of being kept
    differences: Floats  # a column for each direction along which people's tastes vary
    fitted_on: Ids  # so that a test on the same photos can say so

    def points(self, features: Features) -> Floats:
        """Large, so take a block of photos at a time."""
        points = side_by_side(features)
        points -= self.centre
        points *= self.scale
        return points

    def looks(self, features: Features) -> Floats:
        def of(block: slice) -> Floats:
            return self.points(features.take(block)) @ self.weights

        return np.concatenate([np.empty(0, np.float32), *in_parallel(of, blocks(len(features)))])


@cache
def shipped_general() -> General:
    return General.from_bytes(MODEL_FILE.read_bytes())
