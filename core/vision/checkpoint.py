"""SigLIP 2's weights, read one layer at a time from its safetensors file."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from core.vision.linear import Affine
from core.vision.records import Floats

LAYERS = 12
HEADS = 12
WIDTH = 768
HEAD_WIDTH = WIDTH // HEADS


class Block(NamedTuple):
    """One transformer layer."""

    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    attention_out: Affine
    mlp_norm: Affine
    mlp_in: Affine
    mlp_out: Affine


_BLOCK_PARTS = (
    "layer_norm1",
    "self_attn.q_proj",
    "self_attn.k_proj",
    "self_attn.v_proj",
    "self_attn.out_proj",
    "layer_norm2",
    "mlp.fc1",
    "mlp.fc2",
)


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path = path

    def tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        # Opened for each tensor, so that pages already read do not pile up in memory.
        with safe_open(self._path, framework="numpy") as file:
            return np.asarray(file.get_slice(name)[rows])

    def affine(self, name: str) -> Affine:
        return Affine(self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias"))

    def blocks(self, tower: str) -> Iterator[Block]:
        for index in range(LAYERS):
            prefix = f"{tower}.encoder.layers.{index}"
            yield Block(*(self.affine(f"{prefix}.{part}") for part in _BLOCK_PARTS))
