"""How crisp the edges are in each part of a picture, and how much grain lies over them.

Across an edge, the energy of the second difference over that of the first depends on how wide
the edge is and not on its contrast. So a dim or plain subject is not mistaken for a blurred one.
"""

from functools import cached_property

import cv2
import numpy as np

from core.photos.resample import Pixels
from core.vision.records import Floats

_CELL = 8  # pixels
_REGION = 5  # cells
_SUBJECT_SHARE = 0.06
# In grey levels squared. Edges fainter than this are rounding and JPEG blocks, not detail.
_FAINT = 6.0
# Steps right, down and along both diagonals, as (rows, columns).
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
# A diagonal step is longer, so the same edge looks crisper along it.
_STEP_CORRECTION = np.array([1, 1, 0.72, 0.72], np.float32)
_CRISPEST = 2.2
_NOISE_KERNEL = np.array([1, -2, 1], np.float32) / 6**0.5
_NOISIEST = 8.0  # grey levels


class Detail:
    """Every result runs from 0 to 1."""

    def __init__(self, grey: Pixels) -> None:
        height, width = (side // _CELL * _CELL for side in grey.shape)
        padded = cv2.copyMakeBorder(grey[:height, :width], 1, 1, 1, 1, cv2.BORDER_REPLICATE)
        levels = padded.astype(np.float32)

        def shifted(rows: int, columns: int) -> Floats:
            return levels[1 + rows : 1 + rows + height, 1 + columns : 1 + columns + width]

        here = shifted(0, 0)
        ahead, bend = np.empty((2, height, width), np.float32)  # used again, to stay in the cache
        slopes, bends = [], []
        for rows, columns in _DIRECTIONS:
            cv2.subtract(shifted(rows, columns), here, ahead)
            cv2.subtract(shifted(-rows, -columns), here, bend)
            bend += ahead
            slopes.append(_cell_energy(ahead))
            bends.append(_cell_energy(bend))

        grain = _cell_energy(np.asarray(cv2.sepFilter2D(here, -1, _NOISE_KERNEL, _NOISE_KERNEL)))
        level = _cell_means(here)
        unclipped = grain[(level > 8) & (level < 247)]
        variance = float(np.quantile(unclipped, 0.15)) if unclipped.size else 0.0
        self.noise = min(variance**0.5 / _NOISIEST, 1.0)
        # Grain alone gives these energies, and would pass for detail.
        self._slopes = np.maximum(np.stack(slopes, axis=-1) - 2 * variance, 0)
        self._bends = np.maximum(np.stack(bends, axis=-1) - 6 * variance, 0)
        self._faint = _FAINT + 4 * variance

    def overall_sharpness(self) -> float:
        return _sharpness(self._region_crispness.mean(axis=0))

    def subject_sharpness(self) -> float:
        """Of the sharpest few regions, wherever they are."""
        crispness = self._region_crispness
        count = max(1, round(len(crispness) * _SUBJECT_SHARE))
        return _sharpness(crispness[np.argsort(crispness.min(axis=1))[-count:]].mean(axis=0))

    def shake(self) -> float:
        """How much softer the picture is along its worst direction than along its best."""
        best = np.quantile(self._region_crispness, 1 - _SUBJECT_SHARE / 2, axis=0)
        return float(1 - (best.min() + 0.02) / (best.max() + 0.02))

    def sharpness_within(self, x: float, y: float, width: float, height: float) -> float:
        """Of a box given in fractions of the picture."""
        rows, columns = self._slopes.shape[:2]
        top, left = min(int(y * rows), rows - 1), min(int(x * columns), columns - 1)
        box = np.s_[top : int((y + height) * rows) + 1, left : int((x + width) * columns) + 1]
        slopes, bends = self._slopes[box].mean(axis=(0, 1)), self._bends[box].mean(axis=(0, 1))
        return _sharpness(self._crispness(slopes, bends))

    @cached_property
    def _region_crispness(self) -> Floats:
        slopes, bends = (
            cv2.blur(cells, (_REGION, _REGION))[::2, ::2].reshape(-1, len(_DIRECTIONS))
            for cells in (self._slopes, self._bends)
        )
        return self._crispness(slopes, bends)

    def _crispness(self, slopes: Floats, bends: Floats) -> Floats:
        return bends / (slopes + self._faint) * _STEP_CORRECTION


def _sharpness(crispness: Floats) -> float:
    """The worst direction counts, so that shake cannot pass for sharpness."""
    return float(np.clip(crispness.min() / _CRISPEST, 0, 1) ** 0.5)


def _cell_means(values: Floats) -> Floats:
    size = (values.shape[1] // _CELL, values.shape[0] // _CELL)
    return np.asarray(cv2.resize(values, size, interpolation=cv2.INTER_AREA))


def _cell_energy(values: Floats) -> Floats:
    bands = values.reshape(-1, _CELL, values.shape[1])
    columns = np.einsum("brc,brc->bc", bands, bands).reshape(len(bands), -1, _CELL)
    return np.asarray(columns @ np.full(_CELL, _CELL**-2, np.float32))
