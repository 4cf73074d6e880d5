import numpy as np
import pytest

from core.vision.graph import Graph
from core.vision.merging import Merge, Tokens, merged
from core.vision.runtime import open_session

WIDTH = 32


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def merge(values, *keeps, importance=None, least_worth=1e6):
    graph = Graph()
    tokens = Tokens(graph.input("x", np.float32, [1, "n", WIDTH]))
    importance = normal(WIDTH, seed=9) / 100 if importance is None else importance
    for keep in keeps:
        tokens = merged(
            graph, tokens, Merge(least_worth, keep, importance, np.ones(WIDTH, np.float32))
        )
    session = open_session(graph.finish(tokens._asdict()))
    means, sizes = session.run(["values", "sizes"], {"x": values[None]})
    return means[0], sizes[0]


@pytest.mark.parametrize("keeps", [(3,), (8, 3)])
def test_each_group_of_like_tokens_becomes_its_mean(keeps):
    groups = [
        kind + normal(count, WIDTH, seed=count) / 20
        for kind, count in zip(normal(3, WIDTH), (1, 4, 11), strict=True)
    ]
    means, sizes = merge(np.random.default_rng(0).permutation(np.vstack(groups)), *keeps)
    assert sorted(sizes) == [1, 4, 11]
    expected = [group.mean(axis=0) for group in groups]
    np.testing.assert_allclose(means[np.argsort(sizes)], expected, atol=1e-5)


@pytest.mark.parametrize("kinds", [1, 4, 12])
def test_as_many_tokens_stay_as_the_picture_has_different_things(kinds):
    values = np.repeat(normal(kinds, WIDTH), 24 // kinds, axis=0) + normal(24, WIDTH, seed=1) / 50
    _, sizes = merge(values, 1, least_worth=0.1)
    assert sizes.tolist() == [24 // kinds] * kinds


def test_important_tokens_stay_apart_where_equally_alike_others_merge():
    one, other, step = normal(3, WIDTH)
    values = np.stack([one, one + step / 5, other, other + step / 5])
    for favoured, rest in ((one, other), (other, one)):
        means, sizes = merge(values, 3, importance=(favoured - rest) / 10)
        np.testing.assert_allclose(means[sizes == 2][0], rest + step / 10, atol=1e-5)


@pytest.mark.parametrize("difference", [0, 1e-6])
def test_identical_tokens_leave_no_empty_one(difference):
    means, sizes = merge(normal(WIDTH) + difference * normal(12, WIDTH), 8, 5)
    assert sizes.min() >= 1
    assert sizes.sum() == 12
    np.testing.assert_allclose(means, np.tile(normal(WIDTH), (len(means), 1)), atol=1e-5)


def test_fewer_tokens_than_are_to_be_kept_all_stay():
    values = normal(6, WIDTH)
    means, sizes = merge(values, 10)
    assert sizes.tolist() == [1] * 6
    assert sorted(means.tolist()) == sorted(values.tolist())
