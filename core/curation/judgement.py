"""What counts for and against a photo in a personal album.

No public labels cover faces, bursts or defects in people's own albums, so these weights are
judgement, not fitted. They are on the scale of the general model: a change in the chance of being
kept, where the ordinary photo has 0.2. A profile's decisions rescale each of them.
"""

import numpy as np

from core.curation.arrays import ramp
from core.curation.features import Features
from core.vision.records import Floats

JUDGEMENTS = ("people", "repeated", "blurred", "dark", "blown", "eyes_closed", "document")


def blur(features: Features) -> Floats:
    """From 0 to 1. Only the sharpest part counts, so a soft background costs nothing."""
    sharpness = features["subject_sharpness"]
    shaken = ramp(features["shake"], 0.4, 0.55) * ramp(sharpness, 0.62, 0.5)
    return ramp(sharpness, 0.48, 0.32).clip(min=shaken)


def darkness(features: Features) -> Floats:
    """A night scene has lights, and so contrast; a frame that failed has none."""
    return ramp(features["brightness"], 0.16, 0.06) * ramp(features["contrast"], 0.2, 0.1)


def glare(features: Features) -> Floats:
    return ramp(features["clipped_highlights"], 0.3, 0.6) * (1 - features["document"])


def judge(features: Features) -> Floats:
    """A column for each of `JUDGEMENTS`."""
    blurred = blur(features)
    # Raters of stock photos put landscapes above strangers. The owner's people go above both.
    closeness = ramp(features["face_size"], 0.15, 0.5)
    worth = 0.02 + features["personal"] * (0.24 + 0.16 * closeness)
    people = features["people"] * (1 - blurred) * worth
    return np.column_stack(
        [
            people,
            0.12 * features["burst_size"],
            -0.25 * blurred,
            -0.2 * darkness(features),
            -0.1 * glare(features),
            -0.08 * ramp(features["eyes_closed"], 0.5, 0.9),
            -0.5 * features["document"],
        ]
    )
