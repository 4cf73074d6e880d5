"""What a text scores with photos in general, and how specific it is, whatever the library."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

import resources
from core.curation.arrays import Record
from core.vision.concepts import concepts
from core.vision.records import Floats
from core.vision.runtime import unit_length

ORDINARY_PHOTOS_FILE = resources.FOLDER / "ordinary_photos.npz"

_LOW_DEVIATIONS = 1.3


@dataclass(frozen=True, eq=False)
class OrdinaryPhotos(Record):
    """The mean and spread of the embeddings of many unrelated photos."""

    mean: Floats
    axes: NDArray[np.floating]  # principal axes, each as long as its standard deviation

    def usual_cosine(self, text: Floats) -> float:
        return float(self.mean @ text)

    def low_cosine(self, text: Floats) -> float:
        """What photos that have nothing to do with the text score."""
        return self.usual_cosine(text) - _LOW_DEVIATIONS * float(np.linalg.norm(self.axes @ text))


@cache
def ordinary_photos() -> OrdinaryPhotos:
    stored = OrdinaryPhotos.from_bytes(ORDINARY_PHOTOS_FILE.read_bytes())
    return OrdinaryPhotos(stored.mean, stored.axes.astype(np.float32))


def likeness_to_a_concept(text: Floats) -> float:
    """About 0.8 for "dog", which is one of the concepts, and 0.3 for "animal"."""
    centre, vectors = _centred_concepts()
    return float((vectors @ unit_length(text - centre)).max())


@cache
def _centred_concepts() -> tuple[Floats, Floats]:
    centre = concepts().vectors.mean(axis=0)
    return centre, unit_length(concepts().vectors - centre)
