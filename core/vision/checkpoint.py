"""SigLIP 2's weights, read one layer at a time from its safetensors file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from core.vision.linear import Affine, side_by_side
from core.vision.records import Floats

LAYERS = 12
HEADS = 12
WIDTH = 768
HEAD_WIDTH = WIDTH // HEADS


class Block(NamedTuple):
    """One transformer layer."""

    attention_norm: Affine
    attention_in: Affine  # the queries, keys and values, side by side
    attention_out: Affine
    mlp_norm: Affine
    mlp_in: Affine
    mlp_out: Affine


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path = path

    def tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        # Opened for each tensor, so that pages already read do not pile up in memory.
        with safe_open(self._path, framework="numpy") as file:
            return np.asarray(file.get_slice(name)[rows])

    def affine(self, name: str) -> Affine:
        return Affine(self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias"))

    def blocks(self, tower: str, indices: Iterable[int] = range(LAYERS)) -> Iterator[Block]:
        for index in indices:
            yield self._block(f"{tower}.encoder.layers.{index}")

    def _block(self, prefix: str) -> Block:
        return Block(
            self.affine(f"{prefix}.layer_norm1"),
            side_by_side([self.affine(f"{prefix}.self_attn.{part}_proj") for part in "qkv"]),
            self.affine(f"{prefix}.self_attn.out_proj"),
            self.affine(f"{prefix}.layer_norm2"),
            self.affine(f"{prefix}.mlp.fc1"),
            self.affine(f"{prefix}.mlp.fc2"),
        )
