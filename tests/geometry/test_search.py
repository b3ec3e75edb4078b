"""The screened search against brute force, where float32 cannot tell neighbours apart."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import lhgudhi as lh
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import VectorSpace


def clouds(name):
    rng = np.random.default_rng(0)
    if name == "ties":
        return np.unique(rng.integers(0, 3, (1500, 10)), axis=0).astype(float)
    if name == "tight clumps":
        return rng.normal(size=(12, 20)).repeat(100, axis=0) + rng.normal(size=(1200, 20)) * 1e-5
    return rng.normal(size=(2500, 30 if name == "random" else 3))


@pytest.mark.parametrize("name", ["random", "ties", "tight clumps", "low dimension"])
@pytest.mark.parametrize("k, block_size", [(1, None), (20, 300), (70, None)])
def test_horizons_and_graphs_equal_brute_force(name, k, block_size):
    points = clouds(name)
    distances = cdist(points, points)
    model = lh.PersistentLocalHomology(n_neighbors=k, max_degree=0, block_size=block_size).fit(points)
    np.testing.assert_allclose(model.horizons_, np.sort(distances)[:, k], rtol=1e-12)
    epsilon = model.horizons_.min() * (1 + 1e-9)
    edges = lh.LocalHomology(epsilon, 1, block_size=block_size).fit(points).edges_
    assert np.array_equal(edges, np.argwhere(np.triu(distances <= epsilon, 1)))


@pytest.mark.parametrize(
    "metric, stretch, shift", [("euclidean", 1e3, 0), ("cosine", 1, 1e4), ("cosine", 1, 1e7)]
)
def test_one_large_coordinate_does_not_defeat_the_screen(metric, stretch, shift):
    points = np.random.default_rng(0).normal(size=(1500, 400))
    points[:, 0] = points[:, 0] * stretch + shift
    unit = points / np.linalg.norm(points, axis=1, keepdims=True)
    distances = cdist(points, points) if metric == "euclidean" else cdist(unit, unit, "sqeuclidean") / 2
    horizons, space = np.sort(distances)[:, 10], VectorSpace(points, metric)
    found = search.nearest(space, space, 10, np.arange(1500), Work())[1]
    np.testing.assert_allclose(found, horizons, rtol=1e-7)
    if shift < 1e7:  # beyond, not even float64 products tell the directions apart
        assert len(search.index_of(space).around(space, horizons)[0]) < 2 * 10 * 1500


def test_chosen_points_get_the_barcodes_of_the_whole_fit():
    words = lh.load_embedding("sample:words", limit=1200)
    whole, part = (lh.PersistentLocalHomology().fit(words, points=asked) for asked in (None, ["money", 7]))
    assert part.words_ == ["money", words.words[7]]
    assert part.bars_frame().equals(whole.bars_frame().loc[part.words_])
