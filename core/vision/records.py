"""The plain values that analysis produces."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

EMBEDDING_SIZE = 768
STYLE_SIZE = 768


class Face(NamedTuple):
    """Position and size are fractions of the upright picture."""

    x: float
    y: float
    width: float
    height: float
    confidence: float
    sharpness: float  # on the scale of `Quality.subject_sharpness`
    eyes_closed: float | None  # a probability; None where it was not worth measuring


class Quality(NamedTuple):
    """Measures from 0 to 1 that do not depend on the picture's pixel count."""

    subject_sharpness: float  # of the sharpest part, so a soft background costs nothing
    overall_sharpness: float
    shake: float  # blur along one direction
    brightness: float
    clipped_shadows: float
    clipped_highlights: float
    contrast: float
    noise: float
    colourfulness: float
    thirds: float  # how near the subject is to a third line
    balance: float
    simplicity: float


@dataclass(frozen=True, slots=True)
class Analysis:
    embedding: Floats  # unit length: what the picture shows
    style: Floats  # unit length, from a middle layer: light, colour and composition
    quality: Quality
    faces: tuple[Face, ...] | None  # largest first; None while faces are off
    perceptual_hash: int  # 64 bits, unsigned
