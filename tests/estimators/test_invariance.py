"""Results are exactly the same for any row order, block size, thread count or memory layout."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import assert_same_barcodes, by_first_row, cloud, lattice
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

import lhgudhi as lh


def fit_all(X, **options):
    return (
        lh.LocalHomology(**options, link="rips").fit(X),
        lh.PersistentLocalHomology(n_neighbors=20, **options, link="rips").fit(X),
        lh.PersistentLocalClustering(**options, link="rips").fit(X),
    )


def assert_same_results(found, expected, order):
    """Row i of the input behind `found` is row order[i] of the input behind `expected`."""
    ours, theirs = found[0], expected[0]
    assert ours.epsilon_ == theirs.epsilon_
    np.testing.assert_array_equal(ours.betti_, theirs.betti_[order])
    assert ours.labels_.tolist() == by_first_row(theirs.labels_[order])
    edges = np.sort(theirs.representatives_[order[ours.edges_]], axis=1)
    by_edge = np.lexsort(edges.T[::-1])
    np.testing.assert_array_equal(edges[by_edge], theirs.edges_)
    np.testing.assert_array_equal(ours.edge_betti_[by_edge], theirs.edge_betti_)

    ours, theirs = found[1], expected[1]
    np.testing.assert_array_equal(ours.horizons_, theirs.horizons_[order])
    assert_same_barcodes(ours.barcodes_, [theirs.barcodes_[row] for row in order], atol=0)

    ours, theirs = found[2], expected[2]
    assert (tuple(ours.window_), ours.tolerance_) == (tuple(theirs.window_), theirs.tolerance_)
    assert ours.labels_.tolist() == by_first_row(theirs.labels_[order])
    heights = squareform(cophenet(theirs.linkage_))[np.ix_(order, order)]
    assert np.array_equal(cophenet(ours.linkage_), squareform(heights))


@pytest.fixture(scope="module", params=["skipgram", "glove", "lattice", "twins", "far from the origin"])
def case(request):
    """Points, their metric, and the fitted estimators."""
    if request.param == "lattice":
        X, metric = lattice(0, side=4, dimension=4, n=120) * 0.1, "euclidean"
    elif request.param == "twins":
        X, metric = cloud(0, n=80)[np.random.default_rng(0).integers(80, size=130)], "angular"
    elif request.param == "far from the origin":
        X, metric = cloud(1, n=120) + 1e5, "euclidean"
    else:
        X, metric = request.getfixturevalue("paper_clouds")[request.param].vectors, "angular"
    return X, metric, fit_all(X, metric=metric)


def test_row_order_does_not_matter(case):
    X, metric, expected = case
    order = np.random.default_rng(0).permutation(len(X))
    assert_same_results(fit_all(X[order], metric=metric), expected, order)


@pytest.mark.parametrize(("block_size", "n_jobs"), [(7, 2), (64, 3), (10_000, -1)])
def test_block_size_and_threads_do_not_matter(case, block_size, n_jobs):
    X, metric, expected = case
    found = fit_all(X, metric=metric, block_size=block_size, n_jobs=n_jobs)
    assert_same_results(found, expected, np.arange(len(X)))


def test_blocks_of_one_point_do_not_matter(case):
    X, metric = case[0][:40], case[1]
    expected = fit_all(X, metric=metric)
    assert expected[0].edge_betti_.any()
    assert_same_results(fit_all(X, metric=metric, block_size=1, n_jobs=1), expected, np.arange(len(X)))


def test_memory_layout_and_float_width_do_not_matter(case):
    X, metric, expected = case
    Y = np.asfortranarray(X, dtype=np.float64)
    Y.flags.writeable = False
    assert_same_results(fit_all(Y, metric=metric), expected, np.arange(len(X)))


def test_sweep_does_not_depend_on_block_size_or_threads():
    X, scales = cloud(2, n=100), [1.5, 2.0, 2.5]
    found, expected = lh.sweep(X, scales, block_size=9, n_jobs=2), lh.sweep(X, scales, n_jobs=1)
    np.testing.assert_array_equal(found.betti, expected.betti)
    np.testing.assert_array_equal(found.labels, expected.labels)


def test_real_words_do_not_depend_on_row_order_block_size_or_threads(real_words):
    X = real_words.vectors
    order = np.random.default_rng(0).permutation(len(X))
    found = fit_all(X[order], metric="angular", block_size=333, n_jobs=2)
    assert_same_results(found, fit_all(X, metric="angular", n_jobs=1), order)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, 1000),
    dimension=st.integers(2, 4),
    on_lattice=st.booleans(),
    unit=st.floats(1e-6, 1e6),
    offset=st.floats(-100, 100),
    copies=st.integers(0, 60),
)
def test_unit_offset_order_and_rounded_copies_do_not_matter(
    seed, dimension, on_lattice, unit, offset, copies
):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(80, dimension)) * 2
    X = np.unique(X.round(), axis=0) if on_lattice else X
    order = rng.permutation(len(X))
    Y = (X[order] + offset) * unit
    rows = np.r_[order, order[:copies]]
    found, expected = fit_all(np.r_[Y, Y[:copies].astype(np.float32)]), fit_all(X)

    assert found[0].epsilon_ / unit == pytest.approx(expected[0].epsilon_)
    np.testing.assert_array_equal(found[0].betti_, expected[0].betti_[rows])
    np.testing.assert_allclose(found[1].horizons_ / unit, expected[1].horizons_[rows])
    barcodes = [[(bars / unit).round(7) for bars in barcode] for barcode in found[1].barcodes_]
    unmoved = [[bars.round(7) for bars in expected[1].barcodes_[row]] for row in rows]
    assert_same_barcodes(barcodes, unmoved, atol=1e-6)
    np.testing.assert_allclose(np.divide(found[2].window_, unit), expected[2].window_)
    for ours, theirs in zip(found[::2], expected[::2]):
        assert ours.labels_.tolist() == by_first_row(theirs.labels_[rows])


def test_barcodes_and_sparse_graphs_keep_ties_too():
    from sklearn.neighbors import radius_neighbors_graph

    grid = np.indices((10, 10)).reshape(2, -1).T
    expected = lh.LocalHomology(1, 2).fit(grid).betti_.tolist()
    assert lh.PersistentLocalHomology().fit(grid * 0.1).betti(0.1).tolist() == expected
    graph = radius_neighbors_graph(grid * 0.1, 0.25, mode="distance")
    assert lh.LocalHomology(0.1, 2, metric="precomputed").fit(graph).betti_.tolist() == expected
