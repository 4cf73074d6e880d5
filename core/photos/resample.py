"""Resizing pixels with OpenCV, in a fraction of the time that Pillow's filters take."""

import math
from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from core.photos.pixels import Size, fitted

Pixels = NDArray[np.uint8]  # rows × columns, and perhaps × channels
Taps = NDArray[np.float64]

_HARMLESS_STEP = 1.1
_LOBES = 2
_EVEN_BLUR = 0.09  # a variance, in pixels of the result


def shrink(pixels: Pixels, long_edge: int) -> Pixels:
    """For people to look at: as sharp as Pillow's bicubic filter, and as free of moiré."""
    height, width = pixels.shape[:2]
    size = fitted((width, height), long_edge)
    step = max(height, width) / long_edge
    if step <= 1:
        return pixels
    if step > _HARMLESS_STEP:
        # OpenCV's filter does not widen with the step, so what is too fine is taken out first.
        reach = math.ceil(_LOBES * step)
        offsets = np.arange(1 - reach, reach)
        taps = np.sinc(offsets / step) * np.sinc(offsets / reach)
        taps /= taps.sum()
        pixels = np.asarray(cv2.sepFilter2D(pixels, -1, taps, taps), np.uint8)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC), np.uint8)


def smoothly(pixels: Pixels, size: Size) -> Pixels:
    """As Pillow's bilinear filter, whose triangle widens with the step along each axis."""
    across, down = (
        _triangle(old / new) for old, new in zip(pixels.shape[1::-1], size, strict=True)
    )
    return _filtered(pixels, across, down, size, cv2.INTER_LINEAR)


def evenly(pixels: Pixels, size: Size) -> Pixels:
    """For measuring sharpness: edges come out equally wide, whatever the step down."""
    # Halving first would be quicker, but would leave edges wider than smaller steps do.
    variance = _EVEN_BLUR * (pixels.shape[1] / size[0]) ** 2
    passes = math.ceil(2 * variance)  # three taps give a variance of up to a half
    each = variance / passes
    taps = reduce(np.convolve, [np.array([each / 2, 1 - each, each / 2])] * passes)
    return _filtered(pixels, taps, taps, size, cv2.INTER_CUBIC)


def quickly(pixels: Pixels, size: Size) -> Pixels:
    """Halve, then interpolate: nearly what averaging areas gives."""
    return np.asarray(cv2.resize(halved(pixels, size), size), np.uint8)


def halved(pixels: Pixels, least: Size) -> Pixels:
    """As often as leaves at least this size."""
    while pixels.shape[1] >= 2 * least[0] and pixels.shape[0] >= 2 * least[1]:
        even = pixels[: pixels.shape[0] // 2 * 2, : pixels.shape[1] // 2 * 2]
        pixels = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return pixels


def _filtered(pixels: Pixels, across: Taps, down: Taps, size: Size, interpolation: int) -> Pixels:
    blurred = cv2.sepFilter2D(pixels, -1, across, down)
    return np.asarray(cv2.resize(blurred, size, interpolation=interpolation), np.uint8)


def _triangle(step: float) -> Taps:
    """Narrower than the step, since the interpolation that follows blurs too."""
    reach = math.sqrt(max(step**2 - 0.5, 1))
    taps = 1 - np.abs(np.arange(-math.floor(reach), math.floor(reach) + 1)) / reach
    return np.asarray(taps / taps.sum())
