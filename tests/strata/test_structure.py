"""The graph of the strata, their curves, their Betti numbers, and the labels of new points."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import lhgudhi as lh

THETA = lh.make_theta_graph(1500, 0.02)


@pytest.fixture(scope="module")
def theta():
    return lh.PersistentLocalClustering().fit(THETA)


def test_three_arcs_join_two_junctions(theta):
    graph = theta.graph_
    assert nx.is_isomorphic(graph, nx.complete_bipartite_graph(2, 3))
    junctions = sorted(node["position"] for node in graph.nodes.values() if node["kind"] == "singular")
    np.testing.assert_allclose(junctions, [[-1, 0], [1, 0]], atol=0.1)


def test_curves_run_in_order_from_junction_to_junction(theta):
    lengths = [np.linalg.norm(np.diff(curve, axis=0), axis=1).sum() for curve in theta.curves_.values()]
    np.testing.assert_allclose(sorted(lengths), [2, np.pi, np.pi], rtol=0.1)


def test_a_singular_circle_is_a_closed_curve_that_every_sheet_touches():
    model = lh.PersistentLocalClustering().fit(lh.make_crossing_spheres(5000))
    ((label, circle),) = model.curves_.items()
    assert nx.is_isomorphic(model.graph_, nx.star_graph(4)) and model.graph_.degree[label] == 4
    assert (circle[0] == circle[-1]).all()
    assert np.hypot(circle[:, 0], np.linalg.norm(circle[:, 1:], axis=1) - 0.8).max() < model.radii_.max() / 2
    assert np.linalg.norm(np.diff(circle, axis=0), axis=1).sum() == pytest.approx(1.6 * np.pi, rel=0.2)
    assert model.betti_numbers(label) == [1, 1]


def test_singular_curves_meet_in_a_point_of_its_own():
    model = lh.PersistentLocalClustering().fit(lh.make_three_planes())
    assert model.headline().startswith("12 surfaces, meeting in 6 singular curves and 1 singular point;")


@pytest.mark.parametrize(
    "X, betti", [(THETA, [1, 2]), (lh.make_torus(4000), [1, 2, 1]), (lh.make_sphere(2000, 0.02), [1, 0, 1])]
)
def test_betti_numbers_are_those_of_the_shape(X, betti):
    model = lh.PersistentLocalClustering().fit(X)
    assert model.betti_numbers() == betti
    assert model.to_simplex_tree().num_vertices() < len(X)


def test_new_points_take_the_nearest_stratum_or_none(theta):
    assert theta.predict(THETA[:200]).tolist() == theta.labels_[:200].tolist()
    top = theta.labels_[cdist([[0, 1]], THETA).argmin()]
    assert theta.predict([[0, 1.01], [0, 0.5], [9, 9]]).tolist() == [top, -1, -1]
    given = lh.PersistentLocalClustering().fit(cdist(THETA, THETA))
    assert given.predict(cdist([[0, 1.01], [9, 9]], THETA)).tolist() == [top, -1]
    assert not hasattr(lh.LocalHomology(0.1).fit(THETA[:50]), "predict")


@pytest.mark.parametrize("count", [100, 200, 5000])
@pytest.mark.parametrize("seed", range(3))
def test_the_gaps_of_a_random_sample_do_not_break_a_circle(count, seed):
    model = lh.PersistentLocalClustering().fit(lh.make_circle(count, random_state=seed))
    assert model.headline().startswith("1 curve;") and model.betti_numbers() == [1, 1]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_small_random_circle_is_closed_or_doubted():
    models = [lh.PersistentLocalClustering().fit(lh.make_circle(60, random_state=seed)) for seed in range(30)]
    wrong = [model for model in models if model.betti_numbers() != [1, 1]]
    assert len(wrong) <= 6 and all(model.doubt_ for model in wrong)


def test_sixty_points_show_a_circle():
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    assert lh.PersistentLocalClustering().fit(np.c_[np.cos(angles), np.sin(angles)]).betti_numbers() == [1, 1]


def test_a_grid_of_streets_has_every_crossing():
    rng = np.random.default_rng(0)
    streets = np.c_[rng.uniform(0, 5, 6000), rng.integers(1, 5, 6000)]
    streets[::2] = streets[::2, ::-1]
    model = lh.PersistentLocalClustering().fit(streets + rng.normal(0, 0.04, streets.shape))
    assert model.headline().startswith("40 curves, meeting in 16 singular points;")
    assert model.betti_numbers() == [1, 9]


def test_a_fork_inside_thick_noise_is_found_with_a_warning():
    rng = np.random.default_rng(0)
    arms = rng.integers(3, size=1500)
    X = np.eye(20)[arms] * rng.uniform(0, 14, (1500, 1)) + rng.normal(size=(1500, 20)) * np.geomspace(
        1.2, 0.5, 20
    )
    with pytest.warns(UserWarning, match="thick"):
        assert (
            lh.PersistentLocalClustering()
            .fit(X)
            .headline()
            .startswith("3 curves, meeting in 1 singular point")
        )
