"""Merging look-alike tokens between layers, so that later layers have less to do.

This is ToMe (Bolya et al. 2023) with one change: a merge costs more the more attention its
two tokens receive, so sky and walls go first and the subject keeps its detail.
"""

from typing import NamedTuple

import numpy as np

from core.vision.graph import Graph

_END = [2**31]


class Tokens(NamedTuple):
    values: str  # 1 × tokens × width
    sizes: str  # 1 × tokens × 1: how many patches each token stands for


def merge(graph: Graph, tokens: Tokens, keys: str, attention: str, count: str) -> Tokens:
    """Fold `count` of the even tokens each into the odd token that is cheapest to join."""

    def halves(values: str) -> list[str]:
        return [graph("Slice", values, [start], _END, [1], [2]) for start in (0, 1)]

    def transposed(values: str) -> str:
        return graph("Transpose", values, perm=[0, 2, 1])

    even_keys, odd_keys = halves(graph("LpNormalization", keys))
    # Just over 1, so that identical tokens too are ordered by their attention.
    distances = graph("Sub", 1.0001, graph("MatMul", even_keys, transposed(odd_keys)))
    by_head = graph("MatMul", transposed(tokens.sizes), attention)
    received = transposed(graph("ReduceSum", by_head, [1], keepdims=0))
    even_slack, odd_slack = halves(graph("Div", graph("Sqrt", tokens.sizes), received))
    costs = graph("Div", distances, graph("Add", even_slack, transposed(odd_slack)))

    cheapest = graph("Reshape", graph("ReduceMin", costs, [2]), [-1])
    _, order = graph.several(2, "TopK", cheapest, graph("Shape", cheapest), largest=0)
    merged, kept = graph("Slice", order, [0], count), graph("Slice", order, count, _END)
    partners = graph("Gather", graph("Reshape", graph("ArgMin", costs, axis=2), [-1, 1]), merged)

    def summed(values: str) -> str:
        even, odd = (graph("Squeeze", half, [0]) for half in halves(values))
        odd = graph("ScatterND", odd, partners, graph("Gather", even, merged), reduction="add")
        return graph("Unsqueeze", graph("Concat", graph("Gather", even, kept), odd, axis=0), [0])

    sizes = summed(tokens.sizes)
    return Tokens(graph("Div", summed(graph("Mul", tokens.values, tokens.sizes)), sizes), sizes)


def unmerged(graph: Graph, values: str) -> Tokens:
    shape = graph("Concat", graph("Shape", values, end=2), [1], axis=0)
    return Tokens(values, graph("Expand", np.float32(1), shape))


def attention_bias(graph: Graph, tokens: Tokens) -> str:
    """Added to attention scores, it makes a merged token count as all of its patches."""
    return graph("Reshape", graph("Log", tokens.sizes), [1, 1, -1])
