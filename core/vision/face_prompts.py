"""The questions that face analysis puts to SigLIP.

Their embeddings ship in `resources/`, so that a scan needs no text tower. After changing a
prompt, run `python -m scripts.embed_face_prompts`.
"""

from functools import cache

import numpy as np

import resources
from core.vision.records import Floats

VECTORS_FILE = resources.FOLDER / "face_prompts.npz"

_PEOPLE = ("a person", "people", "a child", "a baby", "a man", "a woman")
_WITH_PETS = ("a person with a dog", "a person with a cat", "a person with a horse")
_ANIMALS = ("an animal", "a dog", "a cat", "a bird", "a horse", "a bear", "a wild animal", "a fish")
PROMPTS = {
    "closed": (
        "a photo of a face with closed eyes",
        "a person with their eyes closed",
        "eyes shut, blinking",
        "a close-up of closed eyes",
    ),
    "open": (
        "a photo of a face with open eyes",
        "a person with their eyes open",
        "eyes open, looking at the camera",
        "a close-up of open eyes",
    ),
    "people": tuple(f"a photo of {subject}" for subject in (*_PEOPLE, *_WITH_PETS)),
    "wildlife": tuple(f"a photo of {subject}" for subject in (*_ANIMALS, "a flower")),
}


def closed_eyes_logit(close_up: Floats) -> float:
    return float(_logits("closed", close_up).mean() - _logits("open", close_up).mean())


def wildlife_logit(picture: Floats) -> float:
    """Above 0 when a picture looks more like animals or plants alone than like people."""
    return float(_logits("wildlife", picture).max() - _logits("people", picture).max())


def _logits(name: str, embedding: Floats) -> Floats:
    return _vectors()[name] @ embedding


@cache
def _vectors() -> dict[str, Floats]:
    with np.load(VECTORS_FILE) as vectors:
        return dict(vectors)
