"""Graphs that lack pairs, and complexes whose whole is not the shape of their points."""

import gudhi
import numpy as np
import pytest
from oracles import closure, cloud, tree_of
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import kneighbors_graph, radius_neighbors_graph

import lhgudhi as lh
from lhgudhi.data import simplex_trees

X = np.random.default_rng(0).normal(size=(300, 5))
GIVEN = {"metric": "precomputed"}


def sphere(count, dimension, noise=0.0):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(count, dimension + 1))
    return points / np.linalg.norm(points, axis=1, keepdims=True) + noise * rng.normal(size=points.shape)


def alpha(points):
    return gudhi.AlphaComplex(points=points).create_simplex_tree()


@pytest.mark.parametrize(
    "graph",
    [radius_neighbors_graph(X, 1.2, mode="distance"), gudhi.RipsComplex(points=X, max_edge_length=1.2)],
)
def test_a_radius_graph_answers_up_to_its_radius(graph, tmp_path):
    lh.PersistentLocalHomology(**GIVEN).fit(graph).save(tmp_path / "graph.lhg")
    model = lh.load(tmp_path / "graph.lhg")
    assert np.array_equal(model.betti(1.2), lh.LocalHomology(1.2, 2).fit(X).betti_)
    with pytest.raises(ValueError, match="horizon"):
        model.betti(1.25)
    for estimator in lh.LocalHomology(2), lh.PersistentLocalClustering((1, 2)), lh.PersistentLocalHomology(2):
        with pytest.raises(ValueError, match="longest edge.*SimplexTree"):
            estimator.set_params(**GIVEN).fit(graph)
    assert len(lh.sweep(graph, **GIVEN).betti)


@pytest.mark.parametrize("points", [X, cloud(0, 300, 100)])
def test_a_symmetrised_neighbour_graph_answers_only_where_it_is_complete(points):
    graph = kneighbors_graph(points, 15, mode="distance")
    graph, sure = graph.maximum(graph.T), graph.max(axis=1).toarray().min() * 0.999
    with pytest.raises(ValueError, match="k-neighbour"):
        lh.LocalHomology(**GIVEN).fit(graph)
    found = lh.LocalHomology(sure, **GIVEN).fit(graph)
    assert np.array_equal(found.betti_, lh.LocalHomology(sure).fit(points).betti_)


def test_mutual_and_averaged_neighbour_graphs_are_refused():
    graph = kneighbors_graph(X, 15, mode="distance")
    for symmetric in graph.minimum(graph.T), (graph + graph.T) / 2:
        with pytest.raises(ValueError, match="k-neighbour"):
            lh.LocalHomology(**GIVEN).fit(symmetric)


@pytest.mark.parametrize("measure", [lambda Y: cdist(Y, Y), pairwise_distances])
@pytest.mark.parametrize("radius", [2.5, np.inf])
def test_copies_are_twins_without_their_zeros(measure, radius):
    D = measure(np.r_[X[:100], X[:20], X[:5]])
    model = lh.LocalHomology(1.5, **GIVEN).fit(csr_matrix(D * (radius >= D)))
    assert model.representatives_.tolist() == [*range(100), *range(20), *range(5)]


def test_opposite_corners_are_no_copies():
    square = csr_matrix(np.roll(np.eye(4), 1, 0) + np.roll(np.eye(4), -1, 0))
    assert lh.LocalHomology(1.2, **GIVEN).fit(square).betti_[:, 1].tolist() == [1] * 4


def test_the_annulus_refuses_a_short_graph():
    points = sphere(500, 2)
    rips = gudhi.RipsComplex(points=points, max_edge_length=0.7)
    for graph in radius_neighbors_graph(points, 0.7, mode="distance"), rips, rips.create_simplex_tree(1):
        with pytest.raises(ValueError, match="every pair up to 1"):
            lh.AnnulusHomology((0.3, 0.5), **GIVEN).fit(graph)


def test_the_annulus_refuses_large_samples_of_high_dimension():
    for points in sphere(2000, 10), lh.load_embedding("sample:words"):
        with pytest.raises(ValueError, match="grows as in dimension"):
            lh.AnnulusHomology().fit(points)


@pytest.mark.parametrize("dimension, assumed", [(10, 1), (10, 2), (4, 2)])
def test_the_annulus_warns_of_small_ones(dimension, assumed):
    with pytest.warns(UserWarning, match=f"does not look like a space of dimension {assumed}"):
        lh.AnnulusHomology(dimension=assumed).fit(sphere(250, dimension))


def test_shells_do_not_shrink_to_nothing():
    with pytest.raises(lh.BudgetError, match="too small"):
        lh.AnnulusHomology(dimension=6, max_edges=1000).fit(cloud(0, 200, 10))


def test_an_uncut_rips_complex_gets_the_scales_of_its_points():
    found, expected = lh.compare(gudhi.RipsComplex(points=X[:80])), lh.compare(X[:80])
    assert found.fixed.epsilon_ == pytest.approx(expected.fixed.epsilon_)
    assert np.array_equal(found.fixed.betti_, expected.fixed.betti_)


@pytest.mark.parametrize(
    "points, dimension",
    [
        (sphere(100, 1, 0.001), 1),
        (lh.make_figure_eight(300), 1),
        (sphere(400, 2), 2),
        (sphere(400, 2, 0.002), 2),
    ],
)
def test_an_alpha_complex_shows_the_shape_of_its_points(points, dimension):
    both = lh.compare(alpha(points), n_scales=0)
    assert np.mean((both.fixed.betti_ == np.eye(4)[dimension]).all(axis=1)) > 0.7
    low, high = both.persistent.window_
    spans = [any(d - b > (high - low) / 2 for b, d in bars[dimension]) for bars in both.barcodes_]
    assert np.mean(spans) > 0.7


def test_an_alpha_complex_without_such_a_shape():
    assert lh.LocalHomology().fit(alpha(cloud(0, 200, 2))).epsilon_ == np.inf
    for thick in sphere(300, 1, 0.05), sphere(500, 2, 0.08):
        with pytest.raises(ValueError, match="give epsilon"):
            lh.LocalHomology().fit(alpha(thick))


def test_local_betti_reads_only_the_surroundings(monkeypatch):
    monkeypatch.delattr(simplex_trees, "read_cells")
    tree = alpha(cloud(0, 100, 3))
    assert {tuple(lh.local_betti(tree, [v])) for v in range(100)} == {(0, 0, 0, 0), (0, 0, 0, 1)}
    fan = tree_of(closure([(0, 1, 2), (0, 2, 3), (0, 1, 3)]))
    assert lh.local_betti(fan, [0]).tolist() == [0, 0, 1]
