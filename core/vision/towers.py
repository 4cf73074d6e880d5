"""SigLIP 2's image and text towers, written as ONNX graphs straight from the weights."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from core.vision import linear
from core.vision.checkpoint import HEAD_WIDTH, HEADS, LAYERS, WIDTH, Block, Checkpoint
from core.vision.graph import Graph
from core.vision.linear import Affine, Linear
from core.vision.merging import Merge, Tokens, merged
from core.vision.records import Floats

# Layers are counted from 0.
_STYLE_LAYER = 8
# The layers after whose attention tokens are merged, and the least worth that keeps a token.
MERGES = {4: 5.2, 6: 5.0, 8: 6.5}
_FEWEST_TOKENS = 40  # a close-up of the eyes has 36, and is left alone
_IMPORTANCE = 0.5  # the power to which a token's predicted share of the embedding is raised

# For each "layer.place" that is smoothed, the centre and spread of each channel; and for each
# layer that merges, "layer.importance".
Calibration = Mapping[str, Floats]


class _Arithmetic(NamedTuple):
    usual: Linear
    after_attention: Linear
    after_gelu: Linear
    gelu: str = "FastGelu"  # the tanh form, which the model was trained with


_EXACT = _Arithmetic(linear.exact, linear.exact, linear.exact)
# The erf form of GELU has a quicker kernel, and differs by far less than one 8-bit step.
_CALIBRATED = _Arithmetic(
    linear.int8_per_tensor, linear.int8_per_tensor, linear.int8_per_token, "Gelu"
)
# With a single scale, this one product would cause a quarter of all the 8-bit error.
_FIRST_LAYER = _CALIBRATED._replace(after_attention=linear.int8_per_block)
_BLOCKWISE = _Arithmetic(linear.int8_per_block, linear.int8_per_block, linear.int8_per_block)


def image_tower(
    checkpoint: Checkpoint,
    calibration: Calibration | None = None,
    merges: Mapping[int, float] = MERGES,
    expose: bool = False,
) -> bytes:
    """`pixel_values` (1 × 3 × height × width, from -1 to 1) → `embedding` and `style`.

    Given a calibration, the graph is 8-bit and merges tokens as `merges` says. Otherwise it is
    exact. With `expose`, what a calibration is made from are outputs too.
    """
    graph = Graph()
    tokens = Tokens(_patches(graph, checkpoint))
    outputs = {}
    for index, block in enumerate(checkpoint.blocks("vision_model")):
        arithmetic, merge = _EXACT, None
        if calibration:
            block = _smoothed(block, calibration, index)
            arithmetic = _CALIBRATED if index else _FIRST_LAYER
            if index in merges:
                importance = _IMPORTANCE * calibration[f"{index}.importance"]
                emphasis = _emphasis(checkpoint, index)
                merge = Merge(merges[index], _FEWEST_TOKENS, importance, emphasis)
        tokens, places = _layer(graph, tokens, block, arithmetic, merge)
        if index == _STYLE_LAYER:
            outputs["style"] = _style(graph, tokens)
        if expose:
            outputs |= {f"{index}.{place}": value for place, value in places.items()}
    apply = linear.int8_per_block if calibration else linear.exact
    outputs["embedding"], pooling = _pooling_head(graph, checkpoint, tokens, apply)
    return graph.finish(outputs | {"pooling": pooling} if expose else outputs)


def text_tower(checkpoint: Checkpoint, int8: bool) -> bytes:
    """`tokens` (texts × 64 × 768, rows of the token table) → `embedding`."""
    graph = Graph()
    positions = checkpoint.tensor("text_model.embeddings.position_embedding.weight")
    rows = graph.input("tokens", np.float32, ["texts", *positions.shape])
    tokens = Tokens(graph("Add", rows, positions))
    for block in checkpoint.blocks("text_model"):
        tokens, _ = _layer(graph, tokens, block, _BLOCKWISE if int8 else _EXACT)
    last = graph("Gather", tokens.values, -1, axis=1)
    last = _norm(graph, last, checkpoint.affine("text_model.final_layer_norm"))
    head = checkpoint.affine("text_model.head")
    return graph.finish({"embedding": linear.exact(graph, last, head)})


def _layer(
    graph: Graph, tokens: Tokens, block: Block, arithmetic: _Arithmetic, merge: Merge | None = None
) -> tuple[Tokens, dict[str, str]]:
    """A transformer layer's result, and the values inside it that a calibration describes."""
    apply = arithmetic.usual
    attention_in = _norm(graph, tokens.values, block.attention_norm)
    attention_out = _attention(graph, apply(graph, attention_in, block.attention_in), tokens.sizes)
    heard = arithmetic.after_attention(graph, attention_out, block.attention_out)
    midway = Tokens(graph("Add", tokens.values, heard), tokens.sizes)
    x, sizes = merged(graph, midway, merge) if merge else midway
    mlp_in = _norm(graph, x, block.mlp_norm)
    hidden = graph(arithmetic.gelu, apply(graph, mlp_in, block.mlp_in))
    x = graph("Add", x, arithmetic.after_gelu(graph, hidden, block.mlp_out))
    return Tokens(x, sizes), {
        "attention_in": attention_in,
        "attention_out": attention_out,
        "midway": midway.values,
        "mlp_in": mlp_in,
    }


def _attention(graph: Graph, projections: str, sizes: str | None) -> str:
    by_head = graph("Reshape", projections, [0, 0, 3 * HEADS, HEAD_WIDTH])
    by_head = graph("Transpose", by_head, perm=[0, 2, 1, 3])
    queries, keys, values = graph.many(3, "Split", by_head, axis=1, num_outputs=3)
    scores = graph("FusedMatMul", queries, keys, transB=1, alpha=HEAD_WIDTH**-0.5)
    mixed = graph("MatMul", _attended(graph, scores, sizes), values)
    return graph("Reshape", graph("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, WIDTH])


def _attended(graph: Graph, scores: str, sizes: str | None) -> str:
    """A merged token draws the attention of all its patches."""
    return graph("Softmax", graph("Add", scores, graph("Log", sizes)) if sizes else scores)


def _norm(graph: Graph, x: str, norm: Affine) -> str:
    return graph("LayerNormalization", x, norm.weight, norm.bias, epsilon=1e-6)


def _style(graph: Graph, tokens: Tokens) -> str:
    """The mean of the patches, each normalised so that the few huge tokens do not drown it."""
    plain = Affine(np.ones(WIDTH, np.float32), np.zeros(WIDTH, np.float32))
    normed = _norm(graph, tokens.values, plain)
    if tokens.sizes:
        shares = graph("LpNormalization", tokens.sizes, p=1)
        return graph("MatMul", shares, graph("Squeeze", normed, [0]))
    return graph("ReduceMean", normed, [1], keepdims=0)


def _emphasis(checkpoint: Checkpoint, index: int) -> Floats:
    """How closely the next few layers read each channel."""

    def share(norm: Affine, layer: Affine) -> Floats:
        energy = norm.weight**2 * np.square(layer.weight).sum(axis=1)
        return np.asarray(energy / energy.mean())

    here, *later = checkpoint.blocks("vision_model", range(LAYERS)[index : index + 3])
    total = share(here.mlp_norm, here.mlp_in)
    for block in later:
        _, key, value = block.attention_in.split(3)
        total += share(block.attention_norm, key) / 2 + share(block.attention_norm, value)
        total += share(block.mlp_norm, block.mlp_in)
    return np.asarray(np.sqrt(total))


def _smoothed(block: Block, calibration: Calibration, index: int) -> Block:
    def smooth(source: Affine, layer: Affine, place: str) -> tuple[Affine, Affine]:
        return linear.smooth(source, layer, *calibration[f"{index}.{place}"])

    attention_norm, joined = smooth(block.attention_norm, block.attention_in, "attention_in")
    query, key, value = joined.split(3)
    # Attention takes weighted means of the values, so scaling and shifting pass through it.
    value, attention_out = smooth(value, block.attention_out, "attention_out")
    mlp_norm, mlp_in = smooth(block.mlp_norm, block.mlp_in, "mlp_in")
    attention_in = linear.side_by_side([query, key, value])
    return Block(attention_norm, attention_in, attention_out, mlp_norm, mlp_in, block.mlp_out)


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


def _pooling_head(
    graph: Graph, checkpoint: Checkpoint, tokens: Tokens, apply: Linear
) -> tuple[str, str]:
    """The embedding, and the attention from one learned probe that it was pooled by.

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

    x = _norm(graph, tokens.values, checkpoint.affine("vision_model.post_layernorm"))
    scores = graph("Transpose", graph("MatMul", x, to_scores), perm=[0, 2, 1])
    pooling = _attended(graph, scores, tokens.sizes)
    pooled = graph("Reshape", graph("MatMul", pooling, x), [HEADS, 1, WIDTH])
    values = graph("MatMul", pooled, to_value.swapaxes(1, 2))
    values = graph("Add", graph("Reshape", values, [1, WIDTH]), value_bias.ravel())
    x = apply(graph, values, checkpoint.affine(f"{prefix}.attention.out_proj"))
    normed = _norm(graph, x, checkpoint.affine(f"{prefix}.layernorm"))
    hidden = graph("FastGelu", apply(graph, normed, checkpoint.affine(f"{prefix}.mlp.fc1")))
    return graph("Add", x, apply(graph, hidden, checkpoint.affine(f"{prefix}.mlp.fc2"))), pooling
