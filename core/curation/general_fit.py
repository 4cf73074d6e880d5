"""Fitting a general model to many people's labels."""

from collections.abc import Mapping

import numpy as np

from core.curation.arrays import renumbered
from core.curation.features import CONTEXT, FACES, KINDS, QUALITY, Features
from core.curation.general import General, side_by_side
from core.store.table import Ids
from core.vision.concepts import concepts
from core.vision.records import Floats

# Each family's share of the distance between two photos.
FAMILIES = {
    "embedding": 0.55,
    "style": 0.25,
    "concepts": 0.1,
    "quality": 0.05,
    "faces": 0.05,
    "context": 0.04,
}
_RIDGE = 0.8
_ONE_RATER_NOISE = 5.0
_APPEAL = 0.1  # the share taken from the prompts for good and bad photos
_DIFFERENCES = 24
_DIFFERENCE_RIDGE = 0.5
_MOST_OF_ONE_RATER = 1000


def fit_general(
    ids: Ids, features: Features, opinions: Floats, families: Mapping[str, float] = FAMILIES
) -> General:
    """`opinions` has a row for each person and a column for each photo, NaN where unseen.

    An opinion is near 1 for a photo that they kept and near 0 for one that they did not.
    """
    raw = side_by_side(features)
    centre, scale = raw.mean(axis=0), _scale(raw, features, families)
    points = (raw - centre) * scale
    # Bursts and events of strangers' photos say nothing of anyone's albums.
    points[:, -len(CONTEXT) :] = 0

    raters = np.isfinite(opinions).sum(axis=0)
    consensus = np.nanmean(opinions, axis=0)
    level = consensus.mean()
    weights = _ridge(points, consensus - level, _RIDGE + _ONE_RATER_NOISE / raters)
    if families["embedding"]:
        appeal = np.zeros_like(weights)
        size = features.embedding.shape[1]
        appeal[:size] = concepts().appeal / scale[:size]
        appeal *= (points @ weights).std() / ((points @ appeal).std() + 1e-9)
        weights = (1 - _APPEAL) * weights + _APPEAL * appeal

    # What the other raters of each photo thought, or the model where there are few.
    expected = raters * consensus - opinions + 2 * (level + points @ weights)
    departures = opinions - expected / (raters + 1)
    return General(centre, scale, weights, _differences(points, departures), ids)


def _scale(raw: Floats, features: Features, families: Mapping[str, float]) -> Floats:
    widths = {
        "embedding": features.embedding.shape[1],
        "style": features.style.shape[1],
        "concepts": features.concepts.shape[1],
        "quality": len(QUALITY),
        "faces": len(FACES) + len(KINDS),
        "context": len(CONTEXT),
    }
    deviations = np.split(raw.std(axis=0), np.cumsum(list(widths.values()))[:-1])
    scales = []
    for family, deviation in zip(widths, deviations, strict=True):
        pooled = max(float(np.sqrt(np.mean(deviation**2))), 1e-4)
        # A few style channels would drown the rest. The floors keep a measure that barely
        # varies among these photos from dominating in an album where it does.
        unit = {
            "style": np.maximum(deviation, pooled / 4),
            "quality": np.maximum(deviation, 0.08),
            "faces": max(pooled, 0.2),
            "context": 0.3,
        }.get(family, pooled)
        scales.append(np.full_like(deviation, (families[family] / len(deviation)) ** 0.5) / unit)
    return np.concatenate(scales)


def _ridge(points: Floats, targets: Floats, noise: np.ndarray) -> Floats:
    """Solved in whichever is smaller: the number of photos, or of features."""
    if len(points) <= points.shape[1]:
        weights = points.T @ np.linalg.solve(points @ points.T + np.diag(noise), targets)
    else:
        weighted = points.T / noise
        weights = np.linalg.solve(weighted @ points + np.eye(len(weighted)), weighted @ targets)
    return np.asarray(weights, np.float32)


def _differences(points: Floats, departures: Floats) -> Floats:
    """The principal directions of the raters' own departures from the consensus."""
    seen = np.isfinite(departures)
    cohorts = renumbered(np.array([row.tobytes().hex() for row in np.packbits(seen, axis=1)]))
    leanings = []
    for cohort in range(cohorts.max() + 1):
        theirs = departures[cohorts == cohort]
        photos = np.flatnonzero(np.isfinite(theirs[0]))[:_MOST_OF_ONE_RATER]
        centred = theirs[:, photos] - theirs[:, photos].mean(axis=1, keepdims=True)
        noise = np.full(len(photos), _DIFFERENCE_RIDGE)
        # Each set of photos counts alike, however many people rated it.
        leanings.append(_ridge(points[photos], centred.T, noise) / len(theirs) ** 0.5)
    every = np.hstack(leanings)
    effects = points @ every
    directions = every @ np.linalg.eigh(effects.T @ effects)[1][:, -_DIFFERENCES:]
    size = np.sqrt(np.square(points @ directions).sum(axis=1).mean())
    return np.asarray(directions / (size + 1e-9), np.float32)
