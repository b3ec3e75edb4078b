"""Rounding makes no new points and splits no ties, and far points cost nothing."""

import numpy as np
import pytest
from oracles import assert_same_barcodes
from scipy.spatial.distance import cdist

import lhgudhi as lh
from lhgudhi.geometry.search import index_of
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.geometry.twins import find_twins

GRID = np.indices((10, 10)).reshape(2, -1).T


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock"])
def test_rounded_copies_are_twins(metric, rng):
    X = rng.normal(size=(60, 3))
    copies = [X.astype(np.float32), *(X * (1 + k * 2e-16) for k in range(1, 7))]
    model = lh.LocalHomology(metric=metric).fit(np.vstack([X, *copies]))
    assert model.representatives_.tolist() == [*range(60)] * 8


@pytest.mark.parametrize("shift", [0, 0.3])
def test_a_near_copy_leaves_the_cross_its_homology(shift):
    cross = np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [0.1 + 0.2 - 0.3, 0]]) + shift
    assert lh.LocalHomology(1.2).fit(cross).betti_[0].tolist() == [0, 3, 0, 0]


@pytest.mark.parametrize("metric", ["euclidean", "angular", "cityblock"])
def test_rounded_guests_get_the_bars_of_their_points(metric, rng):
    X, model = rng.normal(size=(100, 10)), lh.PersistentLocalHomology(n_neighbors=15, metric=metric)
    expected = model.fit_transform(X)
    for rounded in X.astype(np.float32), X.astype(np.float16), X.round(5):
        assert_same_barcodes(model.transform(rounded), expected)


def test_distinct_points_stay_distinct(rng):
    X, line = rng.random((3000, 3)), rng.random((10**6, 1))
    filled = np.where(rng.random(X.shape) < [0.3, 0, 0], 1e20, X)
    times = 1.7e9 + rng.integers(1, 3000, (3000, 1)).cumsum(axis=0)
    for points in X + 1e9, filled, np.r_[X, X + 1e7], line, line[:1000] + 1e9, times:
        lowest = find_twins(VectorSpace(points, "euclidean")).lowest
        assert np.array_equal(lowest, np.arange(len(points)))


def test_integers_that_float64_would_merge_are_refused():
    steps = np.arange(10)[:, None]
    with pytest.raises(ValueError, match=r"above 2\*\*53"):
        lh.LocalHomology(10).fit(17 * 10**17 + steps * 10)
    assert len(lh.LocalHomology(1.5e9).fit(17 * 10**17 + steps * 10**9).edges_) == 9


@pytest.mark.parametrize("X", [GRID * 0.1, GRID * 0.1 + 1e6, (GRID * 0.1).astype(np.float32)])
def test_a_scale_includes_its_ties(X):
    assert len(lh.LocalHomology(0.1).fit(X).edges_) == 180


def test_ties_do_not_depend_on_the_order_of_a_sum(rng):
    steps = rng.integers(0, 3, (150, 12))
    X, expected = steps * 0.1, lh.LocalHomology(np.sqrt(10.5)).fit(steps)
    for data, metric in (X, "euclidean"), (cdist(X, X), "precomputed"):
        found = lh.LocalHomology(np.sqrt(0.1), metric=metric).fit(data)
        assert np.array_equal(found.edges_, expected.edges_)


@pytest.mark.parametrize("dimension", [3, 20])
@pytest.mark.parametrize("far, moved", [(1e12, 1), (1e20, 1), (1e4, 600), (1e9, 600)])
def test_far_points_leave_the_search_exact_and_selective(dimension, far, moved, rng):
    X = rng.random((1200, dimension))
    X[:moved, 0] += far
    distances = cdist(X, X)
    horizons = lh.PersistentLocalHomology(n_neighbors=8).fit(X).horizons_
    np.testing.assert_allclose(horizons, np.sort(distances)[:, 8], rtol=1e-12)
    model = lh.LocalHomology(max_degree=1, link="rips").fit(X)
    space = VectorSpace(X, "euclidean")
    inside = distances <= space.rounding.reach(model.epsilon_)
    assert np.array_equal(model.edges_, np.argwhere(np.triu(inside, 1)))
    assert len(index_of(space).around(space, np.full(1200, model.epsilon_))[0]) < 50 * 1200
