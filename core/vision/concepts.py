"""Named subjects, scored from an embedding with text vectors that ship ready-made."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

import resources
from core.vision.records import Floats

VECTORS_FILE = resources.FOLDER / "concepts.npz"
PEOPLE = "people"
DOCUMENTS = "documents"

# Near the model's own logit scale, which leaves a photo with a handful of concepts.
_SHARPNESS = 100
_BLOCK = 4096


@dataclass(frozen=True, eq=False)
class Concepts:
    names: list[str]  # as they read in a sentence: "a dog", "mountains"
    kinds: NDArray[np.str_]  # "people", "animals", "documents" and so on, one for each name
    vectors: Floats  # a row of unit length for each name
    appeal: Floats  # the direction from descriptions of bad photos to those of good ones

    def shares(self, embeddings: NDArray[np.floating]) -> NDArray[np.float16]:
        """How much each photo (row) is of each concept (column). A row sums to 1."""
        shares = np.empty((len(embeddings), len(self.names)), np.float16)
        for start in range(0, len(embeddings), _BLOCK):
            block = slice(start, start + _BLOCK)
            logits = embeddings[block].astype(np.float32) @ (_SHARPNESS * self.vectors.T)
            # Subnormal numbers are slow, so the smallest are floored and then dropped.
            odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30))
            odds /= odds.sum(axis=1, keepdims=True)
            shares[block] = odds * (odds > 1e-4)
        return shares

    def share_of_kind(self, shares: NDArray[np.float16], kind: str) -> Floats:
        return np.asarray(shares[:, self.kinds == kind].sum(axis=1, dtype=np.float32))


@cache
def concepts() -> Concepts:
    with np.load(VECTORS_FILE) as file:
        return Concepts(
            file["names"].tolist(),
            file["kinds"],
            file["vectors"].astype(np.float32),
            file["appeal"],
        )
