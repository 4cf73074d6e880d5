"""Merging the image tower's tokens, so that later layers have fewer to work on.

Patches of sky, wall or grass come to say the same thing, and one token can stand for them all.
A token's worth is its share of the importance times its squared distance from the nearest token
that is more important, as in density-peak clustering. Tokens of little worth join the kept one
that is most like them, so a plain picture ends with fewer tokens than a busy one.
"""

from typing import NamedTuple

import numpy as np

from core.vision.graph import Graph
from core.vision.records import Floats

_FAR = 1e9


class Tokens(NamedTuple):
    values: str  # 1 × tokens × width
    sizes: str | None = None  # 1 × tokens: how many patches each stands for, once any are merged


class Merge(NamedTuple):
    least_worth: float
    fewest: int  # so many are kept whatever their worth
    # Both apply to a token's normalised channels.
    importance: Floats  # its product with them is the log of how much a patch matters
    emphasis: Floats  # how much each of them counts when tokens are compared


def merged(graph: Graph, tokens: Tokens, merge: Merge) -> Tokens:
    """The tokens that are left, in no particular order."""
    x = graph("Squeeze", tokens.values, [0])
    count = graph("Shape", x, end=1)
    sizes = tokens.sizes or graph("Expand", 1.0, graph("Shape", tokens.values, end=2))
    looks = graph("LayerNormalization", x, merge.emphasis, epsilon=1e-6)
    distances = _squared_distances(graph, looks)
    importance = graph("Gemm", (merge.importance / merge.emphasis)[None], looks, transB=1)
    worth = _worth(graph, graph("Add", importance, graph("Log", sizes)), distances)

    worthy = graph("ReduceSum", graph("CastLike", graph("Greater", worth, merge.least_worth), 0))
    keep = graph("Min", count, graph("Max", worthy, merge.fewest))
    _, kept = graph.many(2, "TopK", worth, keep)

    # Even among identical tokens, each kept one must be nearest to itself.
    itself = graph("OneHot", kept, count, np.array([0, _FAR]))
    nearest = graph("Hardmax", graph("Sub", itself, graph("Gather", distances, kept)), axis=0)
    members = graph("Mul", nearest, sizes)
    new_sizes = graph("ReduceSum", members, [1])
    means = graph("MatMul", graph("Div", members, new_sizes), tokens.values)
    return Tokens(means, graph("Transpose", new_sizes))


def _worth(graph: Graph, log_importance: str, distances: str) -> str:
    no_better = graph("LessOrEqual", log_importance, graph("Transpose", log_importance))
    to_betters = graph("Add", distances, graph("Mul", graph("CastLike", no_better, _FAR), _FAR))
    novelty = graph("ReduceMin", to_betters, [1], keepdims=0)
    return graph("Mul", graph("Squeeze", graph("Softmax", log_importance), [0]), novelty)


def _squared_distances(graph: Graph, rows: str) -> str:
    squares = graph("ReduceSumSquare", rows, [1])
    sums = graph("Add", squares, graph("Transpose", squares))
    return graph("Gemm", rows, rows, sums, alpha=-2.0, transB=1)
