"""Telling a sweep across a view from a burst, by how one thumbnail overlaps the next."""

import io
from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image

from core.store.table import Ids
from core.vision.records import Floats

Thumbnail = Callable[[int], bytes | None]  # a JPEG, by photo id

_SIDE = 40
_LEAST_OVERLAP = 0.22
_LEAST_STEP = 0.15  # of the frame; a hand drifts by less
_LEAST_MATCH = 0.4
_SHIFTS = np.fft.fftfreq(2 * _SIDE) * 2
_OVERLAP = np.outer(1 - np.abs(_SHIFTS), 1 - np.abs(_SHIFTS))
# Correlation over few pixels is chancy, so a small overlap must match better.
_WEIGHT = np.where(_OVERLAP >= _LEAST_OVERLAP, np.maximum(_OVERLAP, 0.01) ** -0.75, 0)


def sweeps(photo_ids: Ids, thumbnail: Thumbnail) -> Iterator[slice]:
    """The stretches of three or more frames in which the view moves steadily one way."""
    spectra = [_spectrum(thumbnail(photo_id)) for photo_id in photo_ids.tolist()]
    headings = [*map(_heading, spectra, spectra[1:]), None]
    start = 0
    for end, heading in enumerate(headings):
        if heading is None or heading != headings[start]:
            if end - start >= 2:
                yield slice(start, end + 1)
            start = end


def _spectrum(jpeg: bytes | None) -> np.ndarray | None:
    if not jpeg:
        return None
    with Image.open(io.BytesIO(jpeg)) as image:
        image.draft("L", (_SIDE, _SIDE))
        small = image.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
        coarse = small.reduce(5).resize(small.size, Image.Resampling.BILINEAR)
    detail: Floats = np.asarray(small, np.float32) - np.asarray(coarse, np.float32)
    # A horizon or a pillar matches itself at any shift along its length.
    detail -= detail.mean(axis=0)
    detail -= detail.mean(axis=1, keepdims=True)
    detail = np.tanh(detail / 6)
    return np.fft.rfft2(detail / (np.linalg.norm(detail) + 1), (2 * _SIDE, 2 * _SIDE))


def _heading(one: np.ndarray | None, other: np.ndarray | None) -> tuple[int, bool] | None:
    """The axis and direction in which the view moved, if it moved by a good part of the frame."""
    if one is None or other is None:
        return None
    match = np.fft.irfft2(one * other.conj()) * _WEIGHT
    shift = _SHIFTS[list(np.unravel_index(match.argmax(), match.shape))]
    axis = int(np.abs(shift).argmax())
    straight = abs(shift[axis]) >= max(_LEAST_STEP, 2 * abs(shift[1 - axis]))
    return (axis, bool(shift[axis] > 0)) if straight and match.max() >= _LEAST_MATCH else None
