"""The arithmetic that the towers are built from, on small made-up weights."""

import numpy as np
import onnx
import pytest

from core.vision import linear
from core.vision.graph import Graph
from core.vision.linear import Affine
from core.vision.runtime import open_session


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


LAYER = Affine(normal(256, 64), normal(64, seed=1))


def built(kind):
    graph = Graph()
    return graph.finish({"y": kind(graph, graph.input("x", np.float32, [1, "n", 256]), LAYER)})


def worst_error(kind, x):
    (result,) = open_session(built(kind)).run(None, {"x": x})
    expected = x @ LAYER.weight + LAYER.bias
    return np.max(np.linalg.norm(result - expected, axis=2) / np.linalg.norm(expected, axis=2))


@pytest.mark.parametrize("kind", [linear.int8_per_tensor, linear.int8_per_block])
def test_8_bit_layers_are_close_to_exact(kind):
    assert worst_error(kind, normal(1, 20, 256, seed=2)) < 0.03


def test_one_huge_token_does_not_wipe_out_the_others():
    x = np.maximum(normal(1, 20, 256, seed=2), -0.17)
    x[0, 3, 7] = 1700
    assert worst_error(linear.int8_per_token, x) < 0.03
    assert worst_error(linear.int8_per_tensor, x) > 0.5


@pytest.mark.parametrize("kind", [linear.int8_per_tensor, linear.int8_per_token])
def test_weights_cannot_saturate_a_processor_without_vnni(kind):
    constants = map(
        onnx.numpy_helper.to_array, onnx.load_from_string(built(kind)).graph.initializer
    )
    (levels,) = (array.astype(int) for array in constants if array.shape == LAYER.weight.shape)
    assert 255 * np.abs(levels[0::2] + levels[1::2]).max() < 2**15


def test_smoothing_leaves_the_product_unchanged():
    x, norm = normal(5, 256), Affine(normal(256, seed=3), normal(256, seed=4))

    def product(norm, layer):
        return (x * norm.weight + norm.bias) @ layer.weight + layer.bias

    smoothed = linear.smooth(norm, LAYER, normal(256, seed=5), np.exp(3 * normal(256, seed=6)))
    np.testing.assert_allclose(product(*smoothed), product(norm, LAYER), atol=1e-3)
