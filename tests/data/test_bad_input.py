"""Bad input raises a clear error and never reaches GUDHI; the smallest inputs work."""

import math

import gudhi
import numpy as np
import pytest
from oracles import closure, cloud, distances, names, tree_of, trimmed
from scipy import sparse

import lhgudhi as lh

FITS = {
    "LocalHomology": lambda X, **options: lh.LocalHomology(**options).fit(X),
    "sweep": lambda X, **options: lh.sweep(X, [1.0, 2.0], **options),
    "PersistentLocalHomology": lambda X, **options: lh.PersistentLocalHomology(**options).fit(X),
    "PersistentLocalClustering": lambda X, **options: lh.PersistentLocalClustering(**options).fit(X),
}
every_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
homology_of_a_simplex = pytest.mark.parametrize("function", [lh.local_betti, lh.local_persistence])
every_tree_function = pytest.mark.parametrize("function", [lh.link, lh.local_betti, lh.local_persistence])

NOT_FINITE = "(?i)nan|inf|finite"
NOTHING = "(?i)empty|no points|no vertices|at least"


@pytest.fixture
def X():
    return cloud(0, n=12, dimension=3)


@pytest.fixture
def tree():
    return tree_of(closure([(0, 1, 2), (2, 3)]))


# Points and distances


@every_fit
@pytest.mark.parametrize("metric", ["euclidean", "angular", "cityblock"])
@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
def test_coordinates_must_be_finite(fit, metric, value, X):
    X[4, 1] = value
    with pytest.raises(ValueError, match=NOT_FINITE):
        fit(X, metric=metric)


@every_fit
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize(
    ("value", "message"),
    [(math.nan, "NaN"), (-math.inf, "negative"), (-1.0, "negative"), (-1e-3, "negative"), (-1e-7, "twins")],
)
def test_distances_must_be_numbers_and_not_negative(fit, container, value, message, X):
    D = distances(X)
    D[2, 5] = D[5, 2] = value
    with pytest.raises(ValueError, match=message):
        fit(container(D), metric="precomputed")


@every_fit
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("entry", [(2, 5), (5, 2)])
def test_distances_must_be_symmetric(fit, container, entry, X):
    D = distances(X)
    D[entry] += 0.1
    with pytest.raises(ValueError, match="symmetric"):
        fit(container(D), metric="precomputed")


@every_fit
def test_distances_must_be_square(fit, X):
    with pytest.raises(ValueError, match="square"):
        fit(np.abs(X), metric="precomputed")


@every_fit
def test_a_similarity_matrix_is_not_taken_for_distances(fit, X):
    with pytest.raises(ValueError, match="diagonal"):
        fit(np.exp(-distances(X)), metric="precomputed")


@every_fit
def test_precomputed_twins_must_have_equal_rows(fit, X):
    D = distances(X)
    D[2, 5] = D[5, 2] = 0
    with pytest.raises(ValueError, match="(?i)twin|equal|differ"):
        fit(D, metric="precomputed")


@every_fit
def test_a_zero_vector_has_no_angle(fit, X):
    X[7] = 0
    with pytest.raises(ValueError, match="zero") as error:
        fit(X, metric="angular")
    assert "7" in str(error.value)


@every_fit
@pytest.mark.parametrize(("metric", "row"), [("cosine", 0.0), ("correlation", 1.0)])
def test_a_metric_that_is_undefined_on_a_row_is_an_error(fit, metric, row, X):
    X[7] = row
    with pytest.raises(ValueError, match="row 7"):
        fit(X, metric=metric)


@every_fit
@pytest.mark.parametrize(
    ("empty", "metric"),
    [
        pytest.param(np.empty((0, 3)), "auto", id="no rows"),
        pytest.param(np.empty((0, 0)), "precomputed", id="no distances"),
        pytest.param(sparse.csr_matrix((0, 0)), "precomputed", id="no sparse distances"),
        pytest.param(gudhi.SimplexTree(), "auto", id="empty tree"),
        pytest.param(gudhi.RipsComplex(points=[]), "auto", id="empty RipsComplex"),
    ],
)
def test_empty_input_is_an_error(fit, empty, metric):
    with pytest.raises(ValueError, match=NOTHING):
        fit(empty, metric=metric)


@every_fit
@pytest.mark.parametrize(
    "junk",
    [None, "bank", [], [1.0, 2.0], np.ones((3, 0)), np.ones((2, 2, 2)), [[1, 2], [3]], [["a"]], [[1j], [2]]],
    ids=["None", "text", "no rows", "flat", "no columns", "three axes", "ragged", "letters", "complex"],
)
def test_what_is_not_a_table_of_real_numbers_is_an_error(fit, junk):
    with pytest.raises((TypeError, ValueError)):
        fit(junk)


def test_an_embedding_needs_one_word_per_vector(X):
    with pytest.raises(ValueError):
        lh.Embedding(names(len(X) - 1), X)


@pytest.mark.parametrize(
    "new", [[[1, math.nan, 1]], [[0, 0, 0]], [[1, 2]], [1, 2, 3]], ids=["NaN", "zero", "narrow", "flat"]
)
def test_transform_checks_its_points(new, X):
    est = lh.PersistentLocalHomology(metric="angular").fit(X)
    with pytest.raises(ValueError):
        est.transform(new)


# Options


@every_fit
@pytest.mark.parametrize("field", [0, 1, 4, 9, -3])
def test_the_field_must_be_prime(fit, field, X):
    with pytest.raises(ValueError, match="prime|homology_coeff_field"):
        fit(X, homology_coeff_field=field)


@every_fit
@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("homology_coeff_field", 2.5),
        ("max_degree", -1),
        ("max_degree", 1.5),
        ("metric", "no such metric"),
        ("flag", "yes"),
        ("max_simplices", -1),
        ("max_edges", -1),
        ("block_size", 0),
        ("n_jobs", 0),
    ],
)
def test_a_bad_shared_option_is_named(fit, option, value, X):
    with pytest.raises((TypeError, ValueError), match=option):
        fit(X, **{option: value})


@pytest.mark.parametrize(
    ("estimator", "option", "values"),
    [
        (lh.LocalHomology, "epsilon", [-1, math.nan, "large", [1, 2]]),
        (lh.LocalHomology, "max_degree", [0]),
        (lh.PersistentLocalHomology, "max_epsilon", [-1, math.nan, "large"]),
        (lh.PersistentLocalHomology, "n_neighbors", [0, -1, 2.5, "many"]),
        (lh.PersistentLocalClustering, "window", [(2, 1), (1, 1), (-1, 1), (0, math.inf), (math.nan, 1)]),
        (lh.PersistentLocalClustering, "window", [1.0, (1, 2, 3), "wide"]),
        (lh.PersistentLocalClustering, "tolerance", [-1, math.nan, "loose"]),
    ],
)
def test_a_bad_option_is_named_at_fit_and_not_before(estimator, option, values, X):
    for value in values:
        est = estimator(**{option: value})
        with pytest.raises((TypeError, ValueError), match=option):
            est.fit(X)


@pytest.mark.parametrize("epsilons", [[], [1, math.nan], [-1, 1], [[1, 2]]], ids=str)
def test_sweep_checks_its_scales(epsilons, X):
    with pytest.raises((TypeError, ValueError), match="epsilon"):
        lh.sweep(X, epsilons)


def test_queries_of_a_fit_check_their_arguments(X):
    persistent, clusters = lh.PersistentLocalHomology().fit(X), lh.PersistentLocalClustering().fit(X)
    with pytest.raises(ValueError, match="epsilon"):
        persistent.betti(math.nan)
    with pytest.raises((IndexError, ValueError)):
        persistent.betti(0.1, points=[len(X)])
    for tolerance in (-1, math.nan):
        with pytest.raises(ValueError, match="tolerance"):
            clusters.labels_at(tolerance)


# Trees


@every_tree_function
@pytest.mark.parametrize("simplex", [[9], [0, 3], [0, 1, 2, 3], [-1], [0, -1], [2**40], []], ids=str)
def test_an_absent_simplex_is_an_error(function, simplex, tree):
    with pytest.raises(ValueError, match="simplex|vert"):
        function(tree, simplex)


@every_tree_function
@pytest.mark.parametrize("simplex", [[0.5], ["a"], [[0, 1]], None], ids=str)
def test_a_simplex_is_made_of_integers(function, simplex, tree):
    with pytest.raises((TypeError, ValueError)):
        function(tree, simplex)


@every_tree_function
def test_an_empty_tree_has_no_simplex(function):
    with pytest.raises(ValueError):
        function(gudhi.SimplexTree(), [0])


@every_tree_function
def test_tree_functions_want_a_tree(function, X):
    with pytest.raises((TypeError, ValueError), match="SimplexTree"):
        function(X, [0])


def test_a_simplex_born_after_epsilon_is_absent(tree):
    tree.assign_filtration([2, 3], 5)
    with pytest.raises(ValueError, match="epsilon"):
        lh.local_betti(tree, [2, 3], epsilon=4)


def test_epsilon_of_a_tree_is_a_number(tree):
    with pytest.raises(ValueError, match="epsilon"):
        lh.local_betti(tree, [0], epsilon=math.nan)


@homology_of_a_simplex
@pytest.mark.parametrize(
    ("option", "value"),
    [("homology_coeff_field", 1), ("homology_coeff_field", 6), ("max_degree", -1), ("flag", "yes")],
)
def test_a_bad_option_of_a_tree_function_is_named(function, option, value, tree):
    with pytest.raises((TypeError, ValueError), match=option):
        function(tree, [0], **{option: value})


@pytest.mark.parametrize("flag", [None, True, False])
@pytest.mark.parametrize(
    ("cell", "value"),
    [([0, 1], math.nan), ([0], math.nan), ([0], 3.0), ([0, 1], -1.0)],
    ids=["NaN edge", "NaN vertex", "vertex above its edge", "edge below its vertex"],
)
def test_a_tree_that_is_no_filtration_is_an_error(cell, value, flag, tree):
    tree.assign_filtration(cell, value)
    for fit in FITS.values():
        with pytest.raises(ValueError, match="(?i)nan|filtration"):
            fit(tree, flag=flag)
    with pytest.raises(ValueError, match="(?i)nan|filtration"):
        lh.local_persistence(tree, [0], flag=flag)


# The smallest inputs

ONE_POINT = {
    "euclidean": ([[1.0, 2.0]], "euclidean"),
    "angular": ([[1.0, 2.0]], "angular"),
    "cityblock": ([[1.0, 2.0]], "cityblock"),
    "precomputed": ([[0.0]], "precomputed"),
    "sparse": (sparse.csr_matrix((1, 1)), "precomputed"),
    "tree": (tree_of({(4,): 0.0}), "auto"),
}
TWO_POINTS_90_APART = {
    "euclidean": ([[0.0], [90.0]], "euclidean"),
    "angular": ([[1.0, 0.0], [0.0, 2.0]], "angular"),
    "precomputed": ([[0.0, 90.0], [90.0, 0.0]], "precomputed"),
    "tree": (tree_of({(0,): 0.0, (1,): 0.0, (0, 1): 90.0}), "auto"),
}


@pytest.mark.parametrize(("X", "metric"), ONE_POINT.values(), ids=ONE_POINT)
def test_one_point_works(X, metric):
    fixed = lh.LocalHomology(metric=metric).fit(X)
    assert fixed.betti_.tolist() == [[1, 0, 0, 0]]
    assert (fixed.labels_.tolist(), fixed.edges_.shape) == ([0], (0, 2))
    assert lh.sweep(X, [1, 2], metric=metric).betti.tolist() == [[[1, 0, 0, 0]]] * 2
    barcode = lh.PersistentLocalHomology(metric=metric).fit(X).barcodes_[0]
    assert [diagram.tolist() for diagram in barcode] == [[[0, math.inf]], [], []]
    clusters = lh.PersistentLocalClustering(metric=metric).fit(X)
    assert (clusters.labels_.tolist(), clusters.linkage_.shape) == ([0], (0, 4))


@pytest.mark.parametrize(("X", "metric"), TWO_POINTS_90_APART.values(), ids=TWO_POINTS_90_APART)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_two_points_work(X, metric):
    joined = lh.LocalHomology(epsilon=90, metric=metric).fit(X)
    assert (joined.edges_.tolist(), joined.edge_betti_.tolist()) == ([[0, 1]], [[0, 1, 0, 0]])
    assert lh.sweep(X, [89, 90], metric=metric).betti[:, 0].tolist() == [[1, 0, 0, 0], [0, 0, 0, 0]]
    barcode = lh.PersistentLocalHomology(metric=metric).fit(X).barcodes_[1]
    assert [diagram.tolist() for diagram in barcode] == [[[0, 90]], [], []]
    clusters = lh.PersistentLocalClustering(window=(88, 100), metric=metric).fit(X)
    assert clusters.linkage_.tolist() == [[0, 1, 5, 2]]
    for estimator in (lh.LocalHomology, lh.PersistentLocalClustering):
        assert estimator(metric=metric).fit(X).labels_.tolist() == [0, 1]


@pytest.mark.parametrize("metric", ["euclidean", "angular"])
def test_a_cloud_of_twins_is_one_point(metric):
    X = np.ones((5, 3))
    fixed = lh.LocalHomology(metric=metric).fit(X)
    assert [trimmed(betti) for betti in fixed.betti_] == [[1]] * 5
    assert fixed.labels_.tolist() == [0] * 5
    assert lh.PersistentLocalHomology(metric=metric).fit(X).barcodes_[4][0].tolist() == [[0, math.inf]]
    assert lh.PersistentLocalClustering(metric=metric).fit(X).linkage_[:, 2].tolist() == [0] * 4
