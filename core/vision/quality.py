"""Technical quality and composition, measured from the pixels."""

import cv2
import numpy as np
from numpy.typing import NDArray

from core.photos.resample import Pixels
from core.vision.detail import Detail
from core.vision.pyramid import Pyramid
from core.vision.records import Floats, Quality

_LEVELS = np.arange(256) / 255
_BLACK, _WHITE = 8, 250
_MOST_COLOURFUL = 120.0


def measure_quality(pyramid: Pyramid, detail: Detail) -> Quality:
    shares = cv2.calcHist([pyramid.grey], [0], None, [256], [0, 256]).ravel() / pyramid.grey.size
    brightness = float(shares @ _LEVELS)
    deviation = float(shares @ (_LEVELS - brightness) ** 2) ** 0.5
    saliency = _saliency(pyramid.tiny)
    measures = Quality(
        subject_sharpness=detail.subject_sharpness(),
        overall_sharpness=detail.overall_sharpness(),
        shake=detail.shake(),
        brightness=brightness,
        clipped_shadows=shares[: _BLACK + 1].sum(),
        clipped_highlights=shares[_WHITE:].sum(),
        contrast=2 * deviation,
        noise=detail.noise,
        colourfulness=_colourfulness(pyramid.tiny),
        thirds=_thirds(saliency),
        balance=_balance(saliency),
        simplicity=_simplicity(saliency),
    )
    return Quality(*np.clip(measures, 0, 1).tolist())


def _colourfulness(rgb: Pixels) -> float:
    """Hasler and Süsstrunk's measure: the spread and the strength of the opponent colours."""
    red, green, blue = rgb.reshape(-1, 3).T.astype(np.float32)
    opponents = np.stack([red - green, (red + green) / 2 - blue])
    spread, strength = np.hypot(*opponents.std(axis=1)), np.hypot(*opponents.mean(axis=1))
    return float(spread + 0.3 * strength) / _MOST_COLOURFUL


def _saliency(rgb: Pixels) -> Floats:
    """Where the eye goes, as shares that add up to 1: whatever differs from its surroundings."""
    colours = cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb), (3, 3), 0).astype(np.float32)
    surround = cv2.blur(colours, (len(rgb) // 2 | 1,) * 2)
    weights = np.array([1, 4, 4], np.float32)  # chroma has half the range of luma
    energy = np.square(colours - surround) @ weights + 1
    return np.asarray(energy / energy.sum())


def _centres(count: int) -> NDArray[np.float64]:
    return (np.arange(count) + 0.5) / count


def _thirds(saliency: Floats) -> float:
    """1 when the subject's centre is on a third line; 0 when it is a sixth or more from all."""
    subject = saliency**2 / np.sum(saliency**2)
    centre = np.array([subject.sum(axis) @ _centres(len(subject)) for axis in (0, 1)])
    return float(1 - 6 * np.abs(np.abs(centre - 0.5) - 1 / 6).min())


def _balance(saliency: Floats) -> float:
    """1 when left and right weigh the same."""
    return float(1 - 3 * abs(saliency.sum(axis=0) @ _centres(len(saliency)) - 0.5))


def _simplicity(saliency: Floats) -> float:
    """The share of the frame left over once nine tenths of the interest are accounted for."""
    return float(np.mean(np.cumsum(np.sort(saliency, axis=None)) < 0.1))
