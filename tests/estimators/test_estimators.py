"""The contracts of LocalHomology, sweep, PersistentLocalHomology and PersistentLocalClustering."""

import math
import pickle
import tracemalloc
import warnings

import gudhi
import numpy as np
import pandas as pd
import pytest
from gudhi.representations import DimensionSelector, Landscape
from oracles import (
    assert_same_barcode,
    assert_same_barcodes,
    by_first_row,
    cells_of,
    clip,
    cloud,
    cross_polytope,
    distances,
    edges_within,
    lattice,
    merge_heights,
    names,
    rips_barcode,
    rips_betti,
    rips_tree,
    scale_for,
    tree_of,
    trimmed,
)
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, is_monotonic, is_valid_linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lhgudhi as lh

ESTIMATORS = [lh.LocalHomology, lh.PersistentLocalHomology, lh.PersistentLocalClustering]
CLUSTERERS = [lh.LocalHomology, lh.PersistentLocalClustering]
every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS)


@pytest.fixture
def X():
    return cloud(0, n=50)


@pytest.fixture
def emb(X):
    return lh.Embedding(names(len(X)), X)


def on_window(estimator, window, **options):
    """An estimator whose scales come from a window."""
    scales = {
        lh.LocalHomology: {"epsilon": window[1]},
        lh.PersistentLocalHomology: {"max_epsilon": window[1]},
        lh.PersistentLocalClustering: {"window": window},
    }
    return estimator(**scales[estimator], **options)


def window_of(D):
    return scale_for(D, 5), scale_for(D, 14)


def assert_same_fit(found, expected):
    if isinstance(expected, lh.LocalHomology):
        for name in ("betti_", "edges_", "edge_betti_", "labels_"):
            np.testing.assert_array_equal(getattr(found, name), getattr(expected, name), err_msg=name)
    elif isinstance(expected, lh.PersistentLocalHomology):
        assert_same_barcodes(found.barcodes_, expected.barcodes_)
    else:
        heights = merge_heights(expected.linkage_)
        np.testing.assert_allclose(merge_heights(found.linkage_), heights, rtol=0, atol=1e-8)


# Kinds of input and metrics


def radius_graph(D, radius):
    return sparse.csr_matrix(np.where(radius >= D, D, 0))


def with_sparse_ids(tree):
    return tree_of({tuple(7 * v + 3 for v in cell): value for cell, value in cells_of(tree).items()})


EUCLIDEAN_INPUTS = {
    "list": lambda X, D, r: (X.tolist(), {}),
    "DataFrame": lambda X, D, r: (pd.DataFrame(X), {}),
    "Embedding": lambda X, D, r: (lh.Embedding(names(len(X)), X), {"metric": "euclidean"}),
    "dense distances": lambda X, D, r: (D, {"metric": "precomputed"}),
    "csr_matrix": lambda X, D, r: (radius_graph(D, r), {"metric": "precomputed"}),
    "coo_array": lambda X, D, r: (sparse.coo_array(radius_graph(D, r)), {"metric": "precomputed"}),
    "RipsComplex of points": lambda X, D, r: (gudhi.RipsComplex(points=X, max_edge_length=r), {}),
    "RipsComplex of distances": lambda X, D, r: (gudhi.RipsComplex(distance_matrix=D), {}),
    "SimplexTree": lambda X, D, r: (rips_tree(D, r, 4), {}),
    "graph with sparse ids": lambda X, D, r: (with_sparse_ids(rips_tree(D, r, 1)), {"flag": True}),
}


@every_estimator
@pytest.mark.parametrize("convert", EUCLIDEAN_INPUTS.values(), ids=EUCLIDEAN_INPUTS)
def test_every_kind_of_input_gives_the_result_of_the_array(estimator, convert):
    X = cloud(0, n=30).astype(np.float32).astype(float)
    D = distances(X)
    window = window_of(D)
    other, options = convert(X, D, window[1])
    found = on_window(estimator, window, **options).fit(other)
    assert_same_fit(found, on_window(estimator, window, metric="euclidean").fit(X))


@every_estimator
def test_embeddings_and_keyed_vectors_are_angular_by_default(estimator, X):
    from gensim.models import KeyedVectors

    X = X.astype(np.float32)
    keyed = KeyedVectors(X.shape[1])
    keyed.add_vectors(names(len(X)), X)
    D = distances(X, "angular")
    expected = on_window(estimator, window_of(D), metric="precomputed").fit(D)
    for words in (keyed, lh.load_embedding(keyed), lh.Embedding(names(len(X)), X)):
        assert_same_fit(on_window(estimator, window_of(D)).fit(words), expected)


@every_estimator
@pytest.mark.parametrize(
    "metric", ["cityblock", "chebyshev", "sqeuclidean", "cosine", "correlation", "seuclidean", "mahalanobis"]
)
def test_scipy_metrics_are_fitted_once_on_all_the_points(estimator, metric, X):
    D = distances(X, metric)
    found = on_window(estimator, window_of(D), metric=metric, block_size=11).fit(X)
    assert_same_fit(found, on_window(estimator, window_of(D), metric="precomputed").fit(D))


@pytest.mark.parametrize(("angle", "partner"), [(60, [1, 0, 1]), (90, [0, 0, 5]), (180, [-2, -2, 0])])
def test_an_edge_at_exactly_epsilon_degrees_is_present(angle, partner):
    X = np.array([[1, 1, 0], partner])
    assert len(lh.LocalHomology(epsilon=angle, metric="angular").fit(X).edges_) == 1
    assert len(lh.LocalHomology(epsilon=angle - 1e-9, metric="angular").fit(X).edges_) == 0


def test_small_angles_keep_their_precision():
    turns = np.radians([0, 1e-3, 3e-3])
    est = lh.PersistentLocalHomology(n_neighbors=1, metric="angular").fit(np.c_[np.cos(turns), np.sin(turns)])
    np.testing.assert_allclose(est.horizons_, [1e-3, 1e-3, 2e-3], rtol=0, atol=1e-9)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e6), (1e-30, 0), (1e30, 0)])
def test_neighbours_are_decided_in_double_precision(X, scale, shift):
    X = X * scale + shift
    D = distances(X)
    length = np.sort(pdist(X))[200]
    for epsilon in (length * (1 - 1e-8), length * (1 + 1e-12)):
        assert lh.LocalHomology(epsilon=epsilon).fit(X).edges_.tolist() == edges_within(D, epsilon)


def test_an_infinite_entry_is_never_joined():
    square = distances([[0, 0], [0, 1], [1, 1], [1, 0]])
    square[square > 1] = np.inf
    fixed = lh.LocalHomology(epsilon=1e9, metric="precomputed").fit(square)
    persistent = lh.PersistentLocalHomology(max_epsilon=1e9, metric="precomputed").fit(square)
    assert fixed.betti_.tolist() == [[0, 1, 0, 0]] * 4
    assert persistent.barcodes_[0][1].tolist() == [[1, math.inf]]


def test_a_complete_graph_on_a_bare_array_suggests_the_angular_metric(X):
    with pytest.warns(UserWarning, match="angular"):
        lh.LocalHomology(epsilon=70).fit(X)
    with warnings.catch_warnings(action="error"):
        lh.LocalHomology(epsilon=70, metric="angular").fit(X)
        lh.LocalHomology(epsilon=2).fit(X)


# Twins


@pytest.fixture(params=["euclidean", "angular", "precomputed"])
def twinned(request, X):
    """A metric, distinct points, the same points with repeats, and the distinct point on each row."""
    rows = np.array(by_first_row(np.random.default_rng(0).permutation(np.r_[0:50, 0:20, 0:5])))
    if request.param == "precomputed":
        return request.param, distances(X), distances(X[rows]), rows
    lengths = np.arange(1, len(rows) + 1)[:, None] if request.param == "angular" else 1
    return request.param, X, X[rows] * lengths, rows


def test_twins_share_their_fixed_scale_results(twinned):
    metric, distinct, repeated, rows = twinned
    expected, found = (lh.LocalHomology(metric=metric).fit(X) for X in (distinct, repeated))
    first = np.unique(rows, return_index=True)[1]
    assert found.epsilon_ == pytest.approx(expected.epsilon_)
    np.testing.assert_array_equal(found.representatives_, first[rows])
    np.testing.assert_array_equal(found.betti_, expected.betti_[rows])
    np.testing.assert_array_equal(found.labels_, expected.labels_[rows])
    np.testing.assert_array_equal(found.edges_, first[expected.edges_])
    np.testing.assert_array_equal(found.edge_betti_, expected.edge_betti_)
    swept = lh.sweep(repeated, [found.epsilon_], metric=metric)
    np.testing.assert_array_equal(swept.betti[0], found.betti_)
    np.testing.assert_array_equal(swept.labels[0], found.labels_)


def test_twins_share_a_barcode_and_count_as_one_neighbour(twinned):
    metric, distinct, repeated, rows = twinned
    expected, found = (
        lh.PersistentLocalHomology(n_neighbors=12, metric=metric).fit(X) for X in (distinct, repeated)
    )
    np.testing.assert_allclose(found.horizons_, expected.horizons_[rows], rtol=0, atol=1e-8)
    assert_same_barcodes(found.barcodes_, [expected.barcodes_[row] for row in rows])


def test_twins_merge_at_height_zero(twinned):
    metric, distinct, repeated, rows = twinned
    expected, found = (lh.PersistentLocalClustering(metric=metric).fit(X) for X in (distinct, repeated))
    assert is_valid_linkage(found.linkage_)
    heights = merge_heights(expected.linkage_)[np.ix_(rows, rows)]
    np.testing.assert_allclose(merge_heights(found.linkage_), heights, rtol=0, atol=1e-8)
    np.testing.assert_array_equal(found.labels_at(0), expected.labels_at(0)[rows])


@every_estimator
def test_angular_twins_are_closed_transitively(estimator):
    turns = np.array([1.6e-6, 1.0, 0.0, 0.8e-6, 2.8e-6])
    est = on_window(estimator, (10, 70), metric="angular").fit(np.c_[np.cos(turns), np.sin(turns)])
    assert est.representatives_.tolist() == [0, 1, 0, 0, 4]


def test_euclidean_twins_differ_in_the_last_digits_at_most():
    X = np.array([[0.0, 1], [1e-5, 1], [-0.0, 1], [5, 5]])
    assert lh.LocalHomology(epsilon=1).fit(X).representatives_.tolist() == [0, 1, 0, 3]


def test_a_stored_zero_in_a_sparse_matrix_makes_twins():
    D = distances([[0], [0], [1], [-1]])
    pairs = np.nonzero((D <= 1) & ~np.eye(4, dtype=bool))
    est = lh.LocalHomology(epsilon=1, metric="precomputed").fit(sparse.csr_matrix((D[pairs], pairs)))
    assert est.representatives_.tolist() == [0, 0, 2, 3]
    assert est.betti_[:, 1].tolist() == [1, 1, 0, 0]


def test_gudhi_complexes_are_never_merged():
    rips = gudhi.RipsComplex(points=[[0], [0], [1], [-1]], max_edge_length=1)
    for complex_ in (rips, rips.create_simplex_tree(3)):
        est = lh.LocalHomology().fit(complex_)
        assert est.representatives_.tolist() == [0, 1, 2, 3]
        assert [0, 1] in est.edges_.tolist()
        assert not est.betti_.any()


# Fixed scales


@pytest.mark.parametrize("max_degree", [1, 2, 4])
def test_max_degree_truncates_the_answer_and_not_the_complex(X, max_degree):
    D = distances(X)
    epsilon = scale_for(D, 12)
    est = lh.LocalHomology(epsilon=epsilon, max_degree=max_degree).fit(X)
    assert est.betti_.tolist() == [rips_betti(D, [v], epsilon, max_degree) for v in range(len(X))]
    assert est.edge_betti_.shape == (len(est.edges_), max_degree + 1)
    assert {array.dtype.kind for array in (est.betti_, est.edges_, est.edge_betti_, est.labels_)} == {"i"}


def test_a_scale_below_every_distance_leaves_isolated_points(X):
    est = lh.LocalHomology(epsilon=1e-3).fit(X)
    assert est.betti_.tolist() == [[1, 0, 0, 0]] * len(X)
    assert (est.edges_.shape, est.edge_betti_.shape) == ((0, 2), (0, 4))
    assert est.labels_.tolist() == list(range(len(X)))


def test_clusters_are_the_strata_of_a_tripod():
    legs = [step * direction for direction in np.eye(3) for step in (1, 2, 3)]
    est = lh.LocalHomology(epsilon=1).fit(np.array([np.zeros(3), *legs]))
    assert est.labels_.tolist() == [0, 1, 1, 2, 3, 3, 4, 5, 5, 6]


def test_sweep_is_local_homology_at_each_scale_in_the_order_given(X):
    scales = [2.5, 0.1, 3.0, 2.0, 2.5]
    result = lh.sweep(X, scales, max_degree=2)
    fits = [lh.LocalHomology(epsilon=scale, max_degree=2).fit(X) for scale in scales]
    np.testing.assert_array_equal(result.betti, [est.betti_ for est in fits])
    np.testing.assert_array_equal(result.labels, [est.labels_ for est in fits])


# Horizons and transform


def test_horizon_is_the_smaller_of_max_epsilon_and_the_neighbour_distance(X):
    D = distances(X)
    tenth = np.sort(D, axis=1)[:, 10]
    cap = np.quantile(tenth, 0.5) + 1e-6
    est = lh.PersistentLocalHomology(max_epsilon=cap, n_neighbors=10).fit(X)
    horizons = np.minimum(tenth, cap)
    np.testing.assert_allclose(est.horizons_, horizons, rtol=1e-12)
    assert_same_barcodes(est.barcodes_, [rips_barcode(D, [v], horizons[v], 2) for v in range(len(X))])


def test_all_the_ties_at_the_horizon_enter_the_link():
    star = np.vstack([np.zeros(20), cross_polytope(20)])
    est = lh.PersistentLocalHomology(n_neighbors=2).fit(star)
    assert est.horizons_[0] == 1
    assert est.barcodes_[0][1].tolist() == [[1, math.inf]] * 39


def test_betti_curves_equal_the_fixed_scale_betti_numbers():
    X = lattice(0, side=4, n=45)
    est = lh.PersistentLocalHomology(max_epsilon=2, max_degree=3).fit(X)
    for epsilon in (0.5, 1, 1.2, math.sqrt(2), math.sqrt(3), 2):
        np.testing.assert_array_equal(est.betti(epsilon), lh.LocalHomology(epsilon=epsilon).fit(X).betti_)


def test_a_scale_beyond_a_requested_horizon_is_an_error(X):
    est = lh.PersistentLocalHomology(n_neighbors=8).fit(X)
    near, far = int(est.horizons_.argmin()), int(est.horizons_.argmax())
    epsilon = est.horizons_[[near, far]].mean()
    assert est.betti(epsilon, points=[far]).tolist() == [rips_betti(distances(X), [far], epsilon, 2)]
    for points in (None, [near], [far, near]):
        with pytest.raises(ValueError, match="horizon"):
            est.betti(epsilon, points=points)


def test_diagrams_follow_gudhi(X):
    est = lh.PersistentLocalHomology(n_neighbors=10, max_degree=5).fit(X)
    for barcode in [est.barcodes_[v] for v in range(len(X))] + list(est.transform(X)):
        assert len(barcode) == 6
        assert barcode[5].shape == (0, 2)
        for diagram in barcode:
            assert diagram.dtype == np.float64 and diagram.shape[1:] == (2,)
            assert np.all(diagram[:, 0] < diagram[:, 1])


def test_transform_of_the_fitted_points_is_their_clipped_barcodes(twinned):
    metric, _, X, _ = twinned
    est = lh.PersistentLocalHomology(n_neighbors=12, metric=metric)
    at_once = est.fit_transform(X)
    assert isinstance(at_once, list)
    assert_same_barcodes(at_once, [clip(est.barcodes_[v], 0, est.horizons_[v]) for v in range(len(X))])
    assert_same_barcodes(clone(est).fit(X).transform(X), at_once)


@pytest.mark.parametrize("metric", ["euclidean", "angular", "cityblock"])
@pytest.mark.parametrize("limit", ["n_neighbors", "max_epsilon"])
def test_transform_links_each_new_point_against_the_fitted_points_alone(X, metric, limit):
    new = X[:6].mean(axis=0) + 0.3 * cloud(1, n=6)
    options = {limit: 12 if limit == "n_neighbors" else scale_for(distances(X, metric), 6)}
    found = lh.PersistentLocalHomology(metric=metric, **options).fit(X).transform(new)
    for point, barcode in zip(new, found, strict=True):
        D = distances(np.vstack([point, X]), metric)
        horizon = options.get("max_epsilon", np.sort(D[0])[12])
        assert_same_barcode(barcode, clip(rips_barcode(D, [0], horizon, 2), 0, horizon))


def test_transform_leaves_out_the_twin_of_a_new_point(X):
    est = lh.PersistentLocalHomology(n_neighbors=12, metric="angular")
    expected = est.fit_transform(X)
    assert_same_barcodes(est.transform(3 * X[[7, 2]]), [expected[7], expected[2]])


def test_transform_keeps_the_metric_parameters_of_the_fit(X):
    new = 0.5 * cloud(1, n=3)
    found = lh.PersistentLocalHomology(n_neighbors=12, metric="seuclidean").fit(X).transform(new)
    for point, barcode in zip(new, found, strict=True):
        D = squareform(pdist(np.vstack([point, X]), "seuclidean", V=X.var(axis=0, ddof=1)))
        horizon = np.sort(D[0])[12]
        assert_same_barcode(barcode, clip(rips_barcode(D, [0], horizon, 2), 0, horizon))


def test_transform_feeds_gudhis_vectorizers(X):
    pipeline = make_pipeline(
        lh.PersistentLocalHomology(n_neighbors=15),
        DimensionSelector(1),
        Landscape(num_landscapes=2, resolution=20),
    )
    features = pipeline.fit_transform(X)
    assert features.shape == (len(X), 40)
    assert np.isfinite(features).all() and features.any()


# The merge tree


def test_labels_are_cuts_of_a_scipy_linkage(X):
    est = lh.PersistentLocalClustering(window=(1.8, 3.0), tolerance=0.2).fit(X)
    assert est.linkage_.shape == (len(X) - 1, 4)
    assert is_valid_linkage(est.linkage_) and is_monotonic(est.linkage_)
    np.testing.assert_array_equal(est.labels_, est.labels_at(0.2))
    for tolerance in (0, 0.2, *est.linkage_[:, 2]):
        expected = by_first_row(fcluster(est.linkage_, tolerance, criterion="distance"))
        assert est.labels_at(tolerance).tolist() == expected


def test_pairs_that_are_not_edges_merge_at_half_the_window():
    est = lh.PersistentLocalClustering(window=(1, 4), tolerance=1).fit([[0.0], [10], [20]])
    assert est.linkage_[:, 2].tolist() == [1.5, 1.5]
    assert est.labels_.tolist() == [0, 1, 2]
    assert est.labels_at(1.5).tolist() == [0, 0, 0]


def test_an_edge_is_charged_for_the_part_of_the_window_that_it_misses():
    """The sides of a hexagon agree with their ends from birth on, so only the charge is left."""
    gaps = np.abs(np.subtract.outer(np.arange(6), np.arange(6)))
    D = 3.0 * np.minimum(gaps, 6 - gaps)
    est = lh.PersistentLocalClustering(window=(2, 5), metric="precomputed").fit(D)
    assert est.linkage_[:, 2].tolist() == [0.5] * 5


# "auto"


@pytest.mark.parametrize(
    "X",
    [cloud(0, n=37), cloud(1, n=81), lattice(0, side=5, n=100), cloud(2, n=19), cloud(3, n=10)],
    ids=["37 points", "81 points", "ties", "19 points", "10 points"],
)
def test_auto_scales_lie_midway_after_a_mean_number_of_neighbours(X):
    D, shrink = distances(X), min(1, (len(X) - 1) / 36)
    assert lh.LocalHomology().fit(X).epsilon_ == pytest.approx(scale_for(D, 12 * shrink))
    window = lh.PersistentLocalClustering().fit(X).window_
    assert tuple(window) == pytest.approx((scale_for(D, 6 * shrink), scale_for(D, 18 * shrink)))


@pytest.mark.parametrize(
    ("estimator", "kept"),
    [(lh.LocalHomology, ["epsilon"]), (lh.PersistentLocalClustering, ["window", "tolerance"])],
)
def test_auto_values_are_kept_and_reproduce_the_fit(estimator, kept, emb):
    auto = estimator().fit(emb)
    explicit = estimator(**{name: getattr(auto, f"{name}_") for name in kept}).fit(emb)
    assert [getattr(auto, name) for name in kept] == ["auto"] * len(kept)
    assert_same_fit(explicit, auto)
    np.testing.assert_array_equal(explicit.labels_, auto.labels_)


def test_auto_epsilon_takes_the_whole_of_a_gudhi_complex(X):
    D = distances(X)
    radius = scale_for(D, 20)
    est = lh.LocalHomology().fit(gudhi.RipsComplex(distance_matrix=D, max_edge_length=radius))
    assert est.edges_.tolist() == edges_within(D, radius)


def test_auto_window_asks_for_explicit_values_when_ties_close_it():
    with pytest.raises(ValueError, match="window"):
        lh.PersistentLocalClustering(max_degree=1).fit(cross_polytope(20))


@pytest.mark.parametrize("seed", range(3))
def test_auto_tolerance_cuts_where_the_tree_is_flattest(seed):
    est = lh.PersistentLocalClustering().fit(cloud(seed, n=150))
    width = est.window_[1] - est.window_[0]

    def flatness(tolerance):
        beside = [est.labels_at(tolerance + step) for step in (-width / 40, width / 40)]
        return np.mean([adjusted_rand_score(est.labels_at(tolerance), labels) for labels in beside])

    assert width / 12 - 1e-12 <= est.tolerance_ <= width / 4 + 1e-12
    # The candidates are a grid of the package's choosing, hence the allowance.
    assert flatness(est.tolerance_) >= max(map(flatness, np.linspace(width / 12, width / 4, 9))) - 0.02


@pytest.mark.parametrize(
    ("n", "options", "neighbor"), [(70, {}, 50), (20, {}, 19), (20, {"n_neighbors": 500}, 19)]
)
def test_n_neighbors_is_50_by_default_and_capped_by_the_cloud(n, options, neighbor):
    X = cloud(0, n=n)
    horizons = lh.PersistentLocalHomology(**options).fit(X).horizons_
    np.testing.assert_allclose(horizons, np.sort(distances(X), axis=1)[:, neighbor], rtol=1e-12)


def test_auto_n_neighbors_is_no_cap_when_max_epsilon_is_given():
    X = cloud(0, n=90)
    radius = scale_for(distances(X), 60)
    assert lh.PersistentLocalHomology(max_epsilon=radius).fit(X).horizons_.tolist() == [radius] * 90


# Budgets


@every_estimator
def test_a_link_over_budget_is_refused_naming_the_point_and_the_options(estimator):
    emb = lh.Embedding(names(16), cross_polytope(8))
    with pytest.raises(lh.BudgetError, match=r"word\d+") as refusal:
        on_window(estimator, (80, 100), max_degree=None, max_simplices=100).fit(emb)
    assert isinstance(refusal.value, ValueError)
    assert "max_simplices" in str(refusal.value) and "max_degree" in str(refusal.value)


def test_a_larger_budget_or_a_lower_degree_lifts_the_refusal():
    X = cross_polytope(8)
    with pytest.raises(lh.BudgetError):
        lh.sweep(X, [1.5], max_degree=None, max_simplices=500)
    assert trimmed(lh.sweep(X, [1.5], max_degree=None, max_simplices=10_000).betti[0, 0]) == [0] * 7 + [1]
    assert lh.sweep(X, [1.5], max_degree=1, max_simplices=500).betti[0, 0].tolist() == [0, 0]


@every_estimator
def test_the_default_budget_refuses_a_link_that_no_memory_holds(estimator):
    with pytest.raises(lh.BudgetError):
        on_window(estimator, (1, 1.5), max_degree=None).fit(cross_polytope(30))


def test_the_budget_counts_a_link_after_collapsing():
    est = lh.LocalHomology(epsilon=2, max_degree=None, max_simplices=100, metric="precomputed")
    assert not est.fit(1 - np.eye(40)).betti_.any()


@every_estimator
def test_a_graph_over_budget_is_refused(estimator, X):
    with pytest.raises(lh.BudgetError, match="max_edges"):
        on_window(estimator, window_of(distances(X)), max_edges=20).fit(X)


@pytest.mark.parametrize("budget", [{"max_simplices": 30}, {"max_edges": 200}], ids=str)
@pytest.mark.parametrize(
    ("estimator", "scale"), [(lh.LocalHomology, "epsilon"), (lh.PersistentLocalClustering, "window")]
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_auto_shrinks_its_scales_to_stay_inside_the_budget(estimator, scale, budget):
    emb = lh.Embedding(names(60), cloud(0, n=60, dimension=10))
    free = getattr(estimator().fit(emb), f"{scale}_")
    with pytest.raises(lh.BudgetError):
        estimator(**{scale: free}, **budget).fit(emb)
    bounded = estimator(**budget).fit(emb)
    shrunk = getattr(bounded, f"{scale}_")
    assert np.max(shrunk) < np.max(free)
    assert_same_fit(bounded, estimator(**{scale: shrunk}).fit(emb))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_auto_n_neighbors_shrinks_to_stay_inside_the_budget():
    emb = lh.Embedding(names(60), cloud(0, n=60, dimension=10))
    with pytest.raises(lh.BudgetError):
        lh.PersistentLocalHomology(n_neighbors=50, max_simplices=100).fit(emb)
    bounded = lh.PersistentLocalHomology(max_simplices=100).fit(emb)
    assert np.all(bounded.horizons_ <= lh.PersistentLocalHomology().fit(emb).horizons_)


@every_estimator
def test_no_matrix_of_all_pairs_is_allocated(estimator):
    X = np.random.default_rng(0).uniform(size=(16_000, 3))
    est = on_window(estimator, (0.01, 0.02), n_jobs=1)
    est.fit(X[:500])  # Compilation is not what is measured.
    tracemalloc.start()
    try:
        est.fit(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < len(X) ** 2


# scikit-learn's conventions, words and tables


@every_estimator
def test_clone_keeps_the_options_and_drops_the_fit(estimator, X):
    est = on_window(estimator, (2.0, 2.5), homology_coeff_field=3, metric="euclidean", n_jobs=2)
    options = est.get_params()
    assert est.fit(X) is est
    copy = clone(est)
    assert copy.get_params() == est.get_params() == options
    assert not hasattr(copy, "representatives_")
    assert_same_fit(copy.fit(X), est)


@every_estimator
def test_a_fit_survives_pickling(estimator, emb):
    est = estimator().fit(emb)
    copy = pickle.loads(pickle.dumps(est))
    assert_same_fit(copy, est)
    assert copy.to_frame().equals(est.to_frame())


def test_an_unpickled_fit_transforms_new_points(X):
    est, new = lh.PersistentLocalHomology(n_neighbors=10).fit(X), cloud(1, n=4)
    assert_same_barcodes(pickle.loads(pickle.dumps(est)).transform(new), est.transform(new), atol=0)


@every_estimator
def test_a_second_fit_forgets_the_first(estimator, emb):
    other = cloud(5, n=40, dimension=4)
    assert_same_fit(estimator().fit(emb).fit(other), estimator().fit(other))


@every_estimator
@pytest.mark.parametrize("metric", ["euclidean", "angular", "precomputed"])
def test_fit_leaves_its_input_alone_and_prints_nothing(estimator, metric, X, capsys):
    X = distances(X) if metric == "precomputed" else X
    before = X.copy()
    estimator(metric=metric).fit(X)
    np.testing.assert_array_equal(X, before)
    assert tuple(capsys.readouterr()) == ("", "")


@every_estimator
def test_verbose_changes_no_result(estimator, X):
    assert_same_fit(estimator(verbose=True).fit(X), estimator().fit(X))


@pytest.mark.parametrize("estimator", CLUSTERERS)
def test_fit_predict_ends_a_pipeline(estimator, X):
    labels = make_pipeline(StandardScaler(), estimator()).fit_predict(X)
    np.testing.assert_array_equal(labels, estimator().fit(StandardScaler().fit_transform(X)).labels_)


def test_asking_before_fitting_says_so(X):
    with pytest.raises(NotFittedError):
        lh.PersistentLocalHomology().transform(X)
    with pytest.raises(NotFittedError):
        lh.PersistentLocalHomology().betti(1)
    with pytest.raises(NotFittedError):
        lh.PersistentLocalClustering().labels_at(1)


def test_results_answer_by_word_as_by_row(emb):
    est = lh.PersistentLocalHomology(max_epsilon=70).fit(emb)
    assert emb.index("word7") == 7
    assert_same_barcode(est.barcodes_["word7"], est.barcodes_[7], atol=0)
    np.testing.assert_array_equal(est.betti(65, points=["word7", "word3"]), est.betti(65)[[7, 3]])
    with pytest.raises((KeyError, ValueError), match="absent"):
        est.barcodes_["absent"]


@every_estimator
def test_results_become_a_frame_with_a_row_per_point(estimator, X):
    X = np.vstack([X, X[:3]])
    bare = estimator().fit(X).to_frame()
    worded = estimator().fit(lh.Embedding(names(len(X)), X)).to_frame()
    assert isinstance(bare, pd.DataFrame)
    assert len(bare) == len(worded) == len(X)
    assert names(len(X)) in [column.tolist() for _, column in worded.reset_index().items()]
