"""Linear layers in an ONNX graph: exact, and in three kinds of 8-bit arithmetic."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.vision.graph import Graph
from core.vision.records import Floats

_BLOCK = 128
_GELU_FLOOR = 0.17  # GELU never falls further below zero than this
_GELU_ZERO = 12  # of the 256 levels, those left for its negative side


class Affine(NamedTuple):
    """`x @ weight + bias`, or `x * weight + bias` where the weight is a vector."""

    weight: Floats
    bias: Floats

    def split(self, parts: int) -> list["Affine"]:
        return list(map(Affine, np.hsplit(self.weight, parts), np.split(self.bias, parts)))


Linear = Callable[[Graph, str, Affine], str]


def side_by_side(layers: Sequence[Affine]) -> Affine:
    return Affine(*map(np.hstack, zip(*layers, strict=True)))


def to_int8(values: Floats, axis: int) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and the step that each line along `axis` must be multiplied by."""
    step = np.maximum(np.abs(values).max(axis=axis, keepdims=True), 1e-12) / 127
    return np.rint(values / step).astype(np.int8), step.squeeze(axis)


def smooth(source: Affine, layer: Affine, centre: Floats, spread: Floats) -> tuple[Affine, Affine]:
    """Centre and even out the channels between two layers, leaving their product unchanged.

    A few channels are far louder than the rest, and would use up all 256 levels. Half of that
    imbalance is moved into the weights (SmoothQuant), at no cost when the graph runs.
    """
    scale = np.sqrt(np.maximum(spread, 1e-4) / np.linalg.norm(layer.weight, axis=1).clip(1e-4))
    return (
        Affine(source.weight / scale, (source.bias - centre) / scale),
        Affine(layer.weight * scale[:, None], layer.bias + centre @ layer.weight),
    )


def exact(graph: Graph, x: str, layer: Affine) -> str:
    return graph("Add", graph("MatMul", x, layer.weight), layer.bias)


def int8_per_tensor(graph: Graph, x: str, layer: Affine) -> str:
    """The fastest kind: one scale for all of `x`, whose channels must have been smoothed."""
    weight, step = _unsaturating_int8(layer.weight)
    return graph("DynamicQuantizeMatMul", x, weight, step, np.int8(0), layer.bias)


def int8_per_token(graph: Graph, x: str, layer: Affine) -> str:
    """For the output of GELU, where a few tokens are a thousand times larger than the rest."""
    weight, step = _unsaturating_int8(layer.weight)
    peak = graph("ReduceMax", x, [2])
    token_step = graph("Max", graph("Div", peak, 255.0 - _GELU_ZERO), _GELU_FLOOR / _GELU_ZERO)
    steps = graph("Reshape", token_step, [-1])
    zero = np.uint8(_GELU_ZERO)
    zeros = graph("Expand", zero, graph("Shape", steps))
    levels = graph("QuantizeLinear", x, steps, zeros, axis=1)
    product = graph("MatMulIntegerToFloat", levels, weight, 1.0, step, zero, np.int8(0))
    return graph("Add", graph("Mul", product, token_step), layer.bias)


def int8_per_block(graph: Graph, x: str, layer: Affine) -> str:
    """Slower, but needs no calibration: each short run of channels has its own scale."""
    inputs, outputs = layer.weight.shape
    weight, step = to_int8(layer.weight.T.reshape(outputs, -1, _BLOCK), axis=2)
    unsigned = (weight.astype(np.int16) + 128).astype(np.uint8)
    shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": _BLOCK}
    product = graph("MatMulNBits", x, unsigned, step, accuracy_level=4, **shape)
    return graph("Add", product, layer.bias)


def _unsaturating_int8(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Levels and steps by column, which give the same sums on every processor.

    x86 without VNNI adds the products of neighbouring rows in 16 bits, and clips. That cannot
    happen while each pair of levels adds up to at most 128, which costs half a bit where plain
    7-bit weights would cost a whole one.
    """
    pairs = weight[0::2] + weight[1::2]
    levels, step = to_int8(np.concatenate([weight, pairs]), axis=0)
    return levels[: len(weight)], step
