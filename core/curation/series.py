"""Deliberate sets, which look like bursts but must stay whole: brackets and panoramas."""

from collections.abc import Iterator

import numpy as np

from core.curation.arrays import Flags, Groups, cosines
from core.curation.neighbours import bits_apart
from core.store.table import Numbers, PhotoTable, Rows
from core.vision.records import Quality

_FEWEST_FRAMES = 3
_BRACKET_GAP = 3  # seconds, beyond the exposure itself
_BRACKET_STEP = 0.25  # stops; cameras go down to a third
_MANUAL_STEP = 0.6  # stops; automatic exposure drifts by less within a burst
_PAN_GAP = 12
_PAN_BITS = 16  # the layout moves from frame to frame
_PAN_OVERLAP = 0.82  # yet each shares its subject with the next
_PAN_DRIFT = 0.02  # and the ends are less alike than any neighbours


def find_series(table: PhotoTable, order: Rows, times: Numbers) -> Groups:
    """A number for each set, and -1 outside any. `order` holds the dated rows, by time."""
    series = np.full(len(table), -1, np.intp)
    cameras = np.unique([camera or "" for camera in table.camera], return_inverse=True)[1]
    order = order[np.argsort(cameras[order], kind="stable")]
    first, second = order[:-1], order[1:]
    gap = times[second] - times[first]
    same_camera = (cameras[first] == cameras[second]) & (table.width[first] == table.width[second])
    exposures = np.nan_to_num(table.exposure_time[first]) + np.nan_to_num(
        table.exposure_time[second]
    )
    quick = same_camera & (gap <= _BRACKET_GAP + exposures)
    sets = [
        *_brackets(table, order, quick),
        *_panoramas(table, order, same_camera & (gap <= _PAN_GAP)),
    ]
    for number, rows in enumerate(sets):
        series[rows] = number
    return series


def _brackets(table: PhotoTable, order: Rows, quick: Flags) -> Iterator[Rows]:
    first, second = order[:-1], order[1:]
    with np.errstate(divide="ignore", invalid="ignore"):
        light = np.log2(table.exposure_time * _or_one(table.iso) / _or_one(table.aperture) ** 2)
        stepped = np.abs(light[second] - light[first]) >= _MANUAL_STEP
    # In manual mode the bias may stay at zero. More light must then show as a brighter picture.
    brightness = table.quality[:, Quality._fields.index("brightness")]
    stepped &= (
        np.sign(light[second] - light[first]) * (brightness[second] - brightness[first]) > 0.04
    )
    biased = np.abs(table.exposure_bias[second] - table.exposure_bias[first]) >= _BRACKET_STEP
    for rows in _runs(order, quick & (biased | stepped)):
        if cosines(table.embedding, rows[:-1], rows[1:]).min() < 0.6:
            continue
        bias = table.exposure_bias[rows]
        levels = np.round(3 * (bias if np.ptp(bias) > 0 else light[rows])).tolist()
        # A level that comes round again starts the next bracket.
        start = 0
        for end in range(1, len(rows) + 1):
            if end == len(rows) or levels[end] in levels[start:end]:
                if end - start >= _FEWEST_FRAMES:
                    yield rows[start:end]
                start = end


def _panoramas(table: PhotoTable, order: Rows, steady: Flags) -> Iterator[Rows]:
    first, second = order[:-1], order[1:]
    posed = np.array([faces[0].width if faces else 0 for faces in table.faces]) > 0.05
    panned = steady & ~posed[first] & ~posed[second]
    panned &= bits_apart(table, first, second) >= _PAN_BITS
    # Stitching needs one exposure throughout.
    for setting in (table.exposure_time, table.aperture, table.iso):
        panned &= np.nan_to_num(setting[first]) == np.nan_to_num(setting[second])
    cosine = np.zeros(len(first), np.float32)
    cosine[panned] = cosines(table.embedding, first[panned], second[panned])
    for rows in _runs(order, cosine >= _PAN_OVERLAP):
        vectors = table.embedding[rows].astype(np.float32)
        if vectors[0] @ vectors[-1] <= np.vecdot(vectors[:-1], vectors[1:]).mean() - _PAN_DRIFT:
            yield rows


def _runs(order: Rows, linked: Flags) -> Iterator[Rows]:
    """The stretches of `order` in which each row is linked to the next."""
    edges = np.flatnonzero(np.diff(linked, prepend=False, append=False)).reshape(-1, 2)
    return (order[start : end + 1] for start, end in edges if end + 1 - start >= _FEWEST_FRAMES)


def _or_one(values: Numbers) -> Numbers:
    return np.where(values > 0, values, 1)
