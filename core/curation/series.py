"""Deliberate sets, which look like bursts but must stay whole: brackets and panoramas."""

from collections.abc import Iterator

import numpy as np

from core.curation.arrays import Flags, Groups, cosines
from core.curation.neighbours import bits_apart
from core.curation.panoramas import Thumbnail, sweeps
from core.store.table import Numbers, PhotoTable, Rows
from core.vision.records import Face, Quality

_FEWEST_FRAMES = 3
_BRACKET_GAP = 3  # seconds, beyond the exposure itself
_BRACKET_STEP = 0.25  # stops; cameras go down to a third
_MANUAL_STEP = 0.6  # stops; automatic exposure drifts by less within a burst
_PAN_GAP = 20
_PAN_BITS = 16  # the layout moves from frame to frame
_PAN_COSINES = (0.6, 0.985)  # and each frame shares a part of its subject with the next


def find_series(
    table: PhotoTable, order: Rows, times: Numbers, thumbnail: Thumbnail | None
) -> Groups:
    """A number for each set, and -1 outside any. `order` holds the dated rows, by time."""
    series = np.full(len(table), -1, np.intp)
    numbers = {name: n for n, name in enumerate(sorted({each or "" for each in table.camera}))}
    cameras = np.array([numbers[camera or ""] for camera in table.camera], np.intp)
    order = order[np.argsort(cameras[order], kind="stable")]
    first, second = order[:-1], order[1:]
    gap = times[second] - times[first]
    same_camera = (cameras[first] == cameras[second]) & (table.width[first] == table.width[second])
    exposures = np.nan_to_num(table.exposure_time[first]) + np.nan_to_num(
        table.exposure_time[second]
    )
    quick = same_camera & (gap <= _BRACKET_GAP + exposures)
    sets = list(_brackets(table, order, quick))
    if thumbnail:
        sets += _panoramas(table, order, same_camera & (gap <= _PAN_GAP), times, thumbnail)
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


def _panoramas(
    table: PhotoTable, order: Rows, steady: Flags, times: Numbers, thumbnail: Thumbnail
) -> Iterator[Rows]:
    """Thumbnails are slow to read, so whatever can be ruled out without them is."""
    first, second = order[:-1], order[1:]
    posed = np.array(
        [any(map(_is_posing, faces)) if faces else False for faces in table.faces], bool
    )
    panned = steady & ~posed[first] & ~posed[second]
    panned &= bits_apart(table, first, second) >= _PAN_BITS
    cosine = cosines(table.embedding, first[panned], second[panned])
    panned[panned] = (cosine >= _PAN_COSINES[0]) & (cosine <= _PAN_COSINES[1])
    for rows in _runs(order, panned):
        # Several frames a second are a camera following something that moves.
        if np.ptp(times[rows]) >= len(rows) - 1:
            yield from (rows[sweep] for sweep in sweeps(table.ids[rows], thumbnail))


def _is_posing(face: Face) -> bool:
    return face.width > 0.05 and face.confidence > 0.8


def _runs(order: Rows, linked: Flags) -> Iterator[Rows]:
    """The stretches of `order` in which each row is linked to the next."""
    edges = np.flatnonzero(np.diff(linked, prepend=False, append=False)).reshape(-1, 2)
    return (order[start : end + 1] for start, end in edges if end + 1 - start >= _FEWEST_FRAMES)


def _or_one(values: Numbers) -> Numbers:
    return np.where(values > 0, values, 1)
