"""SigLIP 2's image and text towers, written as ONNX graphs straight from the weights."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from core.vision import linear
from core.vision.checkpoint import HEAD_WIDTH, HEADS, WIDTH, Block, Checkpoint
from core.vision.graph import Graph
from core.vision.linear import Affine, Linear
from core.vision.records import Floats

_STYLE_LAYER = 8  # counted from 0

# For each "layer.place" that `image_tower` can expose: the centre and spread of each channel.
Calibration = Mapping[str, Floats]


class _Arithmetic(NamedTuple):
    usual: Linear
    after_gelu: Linear


_EXACT = _Arithmetic(linear.exact, linear.exact)
_CALIBRATED = _Arithmetic(linear.int8_per_tensor, linear.int8_per_token)
_BLOCKWISE = _Arithmetic(linear.int8_per_block, linear.int8_per_block)


def image_tower(
    checkpoint: Checkpoint, calibration: Calibration | None = None, expose: bool = False
) -> bytes:
    """`pixel_values` (1 × 3 × height × width, from -1 to 1) → `embedding` and `style`.

    The graph is 8-bit when given a calibration, and exact otherwise. With `expose`, the
    activations that a calibration describes are outputs too.
    """
    graph = Graph()
    x = _patches(graph, checkpoint)
    outputs = {}
    for index, block in enumerate(checkpoint.blocks("vision_model")):
        if calibration:
            x, places = _layer(graph, x, _smoothed(block, calibration, index), _CALIBRATED)
        else:
            x, places = _layer(graph, x, block, _EXACT)
        if index == _STYLE_LAYER:
            outputs["style"] = _style(graph, x)
        if expose:
            outputs |= {f"{index}.{place}": value for place, value in places.items()}
    x = _norm(graph, x, checkpoint.affine("vision_model.post_layernorm"))
    return graph.finish({"embedding": _pooling_head(graph, checkpoint, x), **outputs})


def text_tower(checkpoint: Checkpoint, int8: bool) -> bytes:
    """`tokens` (texts × 64 × 768, rows of the token table) → `embedding`."""
    graph = Graph()
    positions = checkpoint.tensor("text_model.embeddings.position_embedding.weight")
    x = graph("Add", graph.input("tokens", np.float32, ["texts", *positions.shape]), positions)
    for block in checkpoint.blocks("text_model"):
        x, _ = _layer(graph, x, block, _BLOCKWISE if int8 else _EXACT)
    last = graph("Gather", x, -1, axis=1)
    last = _norm(graph, last, checkpoint.affine("text_model.final_layer_norm"))
    head = checkpoint.affine("text_model.head")
    return graph.finish({"embedding": linear.exact(graph, last, head)})


def _layer(
    graph: Graph, x: str, block: Block, arithmetic: _Arithmetic
) -> tuple[str, dict[str, str]]:
    """A transformer layer's result, and the inputs of those linear layers that can be smoothed."""
    apply = arithmetic.usual
    attention_in = _norm(graph, x, block.attention_norm)
    projections = [
        apply(graph, attention_in, part) for part in (block.query, block.key, block.value)
    ]
    attention_out = graph("MultiHeadAttention", *projections, num_heads=HEADS)
    x = graph("Add", x, apply(graph, attention_out, block.attention_out))
    mlp_in = _norm(graph, x, block.mlp_norm)
    hidden = graph("FastGelu", apply(graph, mlp_in, block.mlp_in))
    x = graph("Add", x, arithmetic.after_gelu(graph, hidden, block.mlp_out))
    return x, {"attention_in": attention_in, "attention_out": attention_out, "mlp_in": mlp_in}


def _norm(graph: Graph, x: str, norm: Affine) -> str:
    return graph("LayerNormalization", x, norm.weight, norm.bias, epsilon=1e-6)


def _style(graph: Graph, x: str) -> str:
    """The mean of the tokens, each normalised so that the few huge tokens do not drown it."""
    plain = Affine(np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32))
    return graph("ReduceMean", _norm(graph, x, plain), [1], keepdims=0)


def _smoothed(block: Block, calibration: Calibration, index: int) -> Block:
    def smooth(source: Affine, layer: Affine, place: str) -> tuple[Affine, Affine]:
        return linear.smooth(source, layer, *calibration[f"{index}.{place}"])

    projections = (block.query, block.key, block.value)
    joined = Affine(*(np.concatenate(part, axis=-1) for part in zip(*projections, strict=True)))
    attention_norm, joined = smooth(block.attention_norm, joined, "attention_in")
    query, key, value = map(Affine, np.split(joined.weight, 3, axis=1), np.split(joined.bias, 3))
    # Attention takes weighted means of the values, so scaling and shifting pass through it.
    value, attention_out = smooth(value, block.attention_out, "attention_out")
    mlp_norm, mlp_in = smooth(block.mlp_norm, block.mlp_in, "mlp_in")
    return Block(attention_norm, query, key, value, attention_out, mlp_norm, mlp_in, block.mlp_out)


def _patches(graph: Graph, checkpoint: Checkpoint) -> str:
    """Pictures smaller than 224 pixels get fewer tokens, with the positions shrunk to fit."""
    prefix = "vision_model.embeddings"
    pixels = graph.input("pixel_values", np.float32, [1, 3, "height", "width"])
    kernel = checkpoint.tensor(f"{prefix}.patch_embedding.weight")
    bias = checkpoint.tensor(f"{prefix}.patch_embedding.bias")
    grid = graph("Conv", pixels, kernel, bias, strides=kernel.shape[2:])
    positions = checkpoint.tensor(f"{prefix}.position_embedding.weight").T.reshape(1, WIDTH, 14, 14)
    fitted = graph("Resize", positions, "", "", graph("Shape", grid), mode="linear")
    tokens = graph("Reshape", graph("Add", grid, fitted), [1, WIDTH, -1])
    return graph("Transpose", tokens, perm=[0, 2, 1])


def _pooling_head(graph: Graph, checkpoint: Checkpoint, x: str) -> str:
    """Attention from one learned probe.

    The probe is constant, so it is folded into the keys; and the tokens are pooled before the
    value projection, not after it. The result is the same for a fraction of the work.
    """
    prefix = "vision_model.head"
    weights = checkpoint.tensor(f"{prefix}.attention.in_proj_weight")
    biases = checkpoint.tensor(f"{prefix}.attention.in_proj_bias")
    to_query, to_key, to_value = weights.reshape(3, HEADS, HEAD_WIDTH, WIDTH)
    query_bias, _, value_bias = biases.reshape(3, HEADS, HEAD_WIDTH)
    query = to_query @ checkpoint.tensor(f"{prefix}.probe").ravel() + query_bias
    to_scores = np.einsum("hd,hdw->wh", query, to_key) / HEAD_WIDTH**0.5

    scores = graph("Transpose", graph("MatMul", x, to_scores), perm=[0, 2, 1])
    pooled = graph("MatMul", graph("Softmax", scores), x)
    values = graph("MatMul", graph("Reshape", pooled, [HEADS, 1, WIDTH]), to_value.swapaxes(1, 2))
    values = graph("Add", graph("Reshape", values, [1, WIDTH]), value_bias.ravel())
    x = linear.exact(graph, values, checkpoint.affine(f"{prefix}.attention.out_proj"))
    normed = _norm(graph, x, checkpoint.affine(f"{prefix}.layernorm"))
    hidden = graph("FastGelu", linear.exact(graph, normed, checkpoint.affine(f"{prefix}.mlp.fc1")))
    return graph("Add", x, linear.exact(graph, hidden, checkpoint.affine(f"{prefix}.mlp.fc2")))
