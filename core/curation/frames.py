"""Which frame of a burst is the best. Only differences within a burst mean anything here."""

import numpy as np
from numpy.typing import NDArray

from core.curation.arrays import Flags, Groups, median_in_group
from core.curation.features import QUALITY, Features
from core.store.table import PhotoTable
from core.vision.records import Floats

# Judgement, in log odds of being preferred. Those at zero are there for a profile to learn.
TRAITS = {
    "sharpness": 5.0,
    "face_sharpness": 2.0,
    "steadiness": 1.5,
    "light": 8.0,
    "highlights": 8.0,
    "usual_exposure": 3.0,
    "cleanness": 2.0,
    "open_eyes": 3.0,
    "faces": 1.0,
    "looks": 3.0,
    "pixels": 0.5,
    "detail": 0.2,
    "brightness": 0.0,
    "colour": 0.0,
    "closeness": 0.0,
}
JUDGED_WEIGHTS = np.array(list(TRAITS.values()), np.float32)

_DOUBT = 4.0  # how far a profile's weights may be expected to lie from the judged ones
# A frame may be chosen for a smile, in spite of a gross fault. So one choice closes only this much
# of the gap between two frames, and it takes several to teach a liking for the fault.
_MOST_FROM_ONE = 2.5
_NEWTON_STEPS = 12
_FAR_BEHIND = 500


def traits_of(table: PhotoTable, features: Features, stack: Groups, looks: Floats) -> Floats:
    """A column for each of `TRAITS`. `looks` is the general model's opinion."""
    pixels = np.fmax(table.width * table.height, 1)
    exposure = np.log(features["brightness"] + 0.01)
    columns = {
        **_technique(table.quality),
        "face_sharpness": features["face_sharpness"],
        # The exposure that most frames share is likely to be the one that was meant.
        "usual_exposure": -np.abs(exposure - median_in_group(stack, exposure)),
        "open_eyes": -features["eyes_closed"],
        "faces": features["face_count"],
        "looks": looks,
        "pixels": np.log(pixels),
        "detail": np.log(np.fmax(table.file_size, 1) / pixels),
        "brightness": 3 * features["brightness"],
        "colour": 3 * features["colourfulness"],
        "closeness": 3 * features["face_size"],
    }
    return np.column_stack([columns[name] for name in TRAITS]).astype(np.float32)


def technical_merits(quality: Floats) -> dict[str, Floats]:
    """What the traits that need only `PhotoTable.quality` add to a merit, as judged."""
    return {name: TRAITS[name] * trait for name, trait in _technique(quality).items()}


def _technique(quality: Floats) -> dict[str, Floats]:
    measured = dict(zip(QUALITY, quality.T, strict=True))
    # A dim scene with bright lights is well exposed; one whose brightest tones are grey is not.
    white_point = measured["brightness"] + measured["contrast"]
    return {
        "sharpness": np.log(measured["subject_sharpness"] + 0.1),
        "steadiness": -measured["shake"],
        "light": np.log(np.clip(white_point, 0.02, 0.6)),
        "highlights": -np.sqrt(measured["clipped_highlights"] + 0.02),
        "cleanness": -measured["noise"],
    }


def merit_of(
    traits: Floats, behind: NDArray[np.integer] | Flags, weights: Floats = JUDGED_WEIGHTS
) -> Floats:
    """Frames that are further `behind`, such as copies, lose whatever their traits."""
    return (traits @ weights - _FAR_BEHIND * behind).astype(np.float32)


def learn_weights(preferences: Floats) -> Floats:
    """Logistic regression, drawn towards the judged weights.

    Each row is the traits of a chosen frame less those of a frame that was passed over.
    """
    weights = JUDGED_WEIGHTS.astype(np.float64)
    reach = _DOUBT**2 * np.vecdot(preferences, preferences)
    weighted = preferences * (_MOST_FROM_ONE / np.maximum(reach, _MOST_FROM_ONE))[:, None]
    # The logistic loss curves by at most a quarter, so steps of this size always descend.
    curvature = weighted.T @ preferences / 4 + np.eye(len(weights)) / _DOUBT**2
    for _ in range(_NEWTON_STEPS):
        surprise = (1 - np.tanh(preferences @ weights / 2)) / 2
        slope = surprise @ weighted - (weights - JUDGED_WEIGHTS) / _DOUBT**2
        weights += np.linalg.solve(curvature, slope)
    return weights.astype(np.float32)
