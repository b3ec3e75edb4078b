"""The estimators inside scikit-learn's and GUDHI's pipelines."""

import pickle

import numpy as np
import pandas as pd
import pytest
from gudhi.representations import DimensionSelector, Landscape
from oracles import assert_same_barcodes, barcode_gap, cloud
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import lhgudhi as lh

TRANSFORMERS = [lh.PersistentLocalHomology(n_neighbors=8), lh.AnnulusHomology()]

# `transform` returns ragged lists of diagrams, as GUDHI's transformers do. Each of these checks takes the
# output for a rectangular array; the test named beside it holds the same contract on diagrams.
NEEDS_AN_ARRAY = {
    "check_estimators_pickle": "test_pickles_and_pipelines_keep_the_diagrams",
    "check_pipeline_consistency": "test_pickles_and_pipelines_keep_the_diagrams",
    "check_fit_idempotent": "test_fitting_again_changes_nothing",
    "check_transformer_general": "test_fitting_again_changes_nothing",
    "check_methods_sample_order_invariance": "test_rows_are_transformed_independently",
    "check_methods_subset_invariance": "test_rows_are_transformed_independently",
    "check_transformer_data_not_an_array": "test_any_table_gives_float64_diagrams",
    "check_transformer_preserve_dtypes": "test_any_table_gives_float64_diagrams",
}


@pytest.mark.filterwarnings("ignore:every pair of points")
@parametrize_with_checks([lh.LocalHomology(), lh.PersistentLocalClustering(), *TRANSFORMERS])
def test_estimator_checks(estimator, check):
    if hasattr(estimator, "transform") and check.func.__name__ in NEEDS_AN_ARRAY:
        with pytest.raises((ValueError, AttributeError), match="inhomogeneous|'list' object has no"):
            check(estimator)
    else:
        check(estimator)


@pytest.fixture(params=TRANSFORMERS, ids=["link", "annulus"])
def fitted(request):
    model, X = clone(request.param), cloud(0, 40, 3).astype(np.float32).astype(float)
    return model, X, model.fit_transform(X)


def test_pickles_and_pipelines_keep_the_diagrams(fitted):
    model, X, diagrams = fitted
    assert_same_barcodes(pickle.loads(pickle.dumps(model)).transform(X), diagrams)
    assert_same_barcodes(make_pipeline(clone(model)).fit_transform(X), diagrams)


def test_fitting_again_changes_nothing(fitted):
    model, X, diagrams = fitted
    assert_same_barcodes(model.fit(cloud(1)).fit(X).transform(X), diagrams)
    with pytest.raises(ValueError, match="expecting 3 features"):
        model.transform(X[:, :2])


def test_rows_are_transformed_independently(fitted):
    model, X, diagrams = fitted
    for rows in np.random.default_rng(0).permutation(40), [7], [3, 3, 1]:
        assert_same_barcodes(model.transform(X[rows]), [diagrams[row] for row in rows])


@pytest.mark.parametrize("table", [np.ndarray.tolist, pd.DataFrame, np.float32, np.asfortranarray])
def test_any_table_gives_float64_diagrams(fitted, table):
    model, X, diagrams = fitted
    found = model.fit(table(X)).transform(table(X))
    assert_same_barcodes(found, diagrams)
    assert all(d.dtype == np.float64 and np.isfinite(d).all() for barcode in found for d in barcode)


@pytest.mark.parametrize(
    "homology, grid, degree",
    [
        (lh.PersistentLocalHomology(), {"homology__n_neighbors": [8, 12]}, 2),
        (lh.AnnulusHomology(), {"homology__radii": [(1.5, 2.5), (2, 3.2)]}, 1),
    ],
)
def test_grid_search_tells_a_plane_from_a_line(homology, grid, degree):
    rng = np.random.default_rng(0)
    plane = np.indices((18, 18)).reshape(2, -1).T
    line = np.column_stack([np.arange(324), np.full(324, -50)])
    order = rng.permutation(648)
    X, y = (np.vstack([plane, line]) + rng.normal(0, 0.05, (648, 2)))[order], order < 324
    steps = [
        ("homology", homology),
        ("degree", DimensionSelector(degree)),
        ("vectors", Landscape(num_landscapes=1, resolution=30, sample_range=[0, 5])),
        ("classifier", DecisionTreeClassifier(random_state=0)),
    ]
    search = GridSearchCV(Pipeline(steps), grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.7 and search.score(X, y) > 0.8


@pytest.mark.parametrize(
    "model, window",
    [
        (lh.PersistentLocalHomology(n_neighbors=20), lambda model: (0, model.horizons_.min())),
        (lh.AnnulusHomology((1.5, 2.5)), lambda model: (0, 5)),
        (lh.PersistentLocalClustering(), lambda model: model.window_),
    ],
)
@pytest.mark.filterwarnings("ignore:the window drops")
def test_bottleneck_matrix_equals_hera(model, window):
    X = cloud(4, 36, 4)
    model = clone(model).fit(np.vstack([X, X[:1]]))
    (low, high), barcodes = window(model), list(model.barcodes_)
    degrees = range(model.barcodes_.width)
    matrix = lh.bottleneck_matrix(model, None, (low, high), degrees=degrees)
    below = [[barcode_gap(a, b, low, high) for b in barcodes[:row]] for row, a in enumerate(barcodes)]
    assert np.allclose(matrix[np.tril_indices(37, -1)], np.concatenate(below), rtol=0, atol=1e-9)
    assert np.array_equal(matrix, matrix.T) and matrix.any() and not matrix.diagonal().any()
    rows, narrow = [30, 2, 36, 2], (0.9 * high, 0.99 * high)
    expected = [[barcode_gap(barcodes[i], barcodes[j], *narrow) for j in rows] for i in rows]
    assert np.allclose(
        lh.bottleneck_matrix(model, rows, narrow, degrees=degrees), expected, rtol=0, atol=1e-9
    )
    labels = AgglomerativeClustering(3, metric="precomputed", linkage="average").fit_predict(matrix)
    assert labels[0] == labels[36]


def test_bottleneck_matrix_at_its_limits():
    model = lh.PersistentLocalHomology(n_neighbors=3, max_edges=200)
    with pytest.raises(NotFittedError):
        lh.bottleneck_matrix(model)
    model.fit(cloud(0))
    assert lh.bottleneck_matrix(model, [5]).tolist() == [[0]]
    assert lh.bottleneck_matrix(model, []).shape == (0, 0)
    with pytest.raises(lh.BudgetError, match="fewer points"):
        lh.bottleneck_matrix(model)
    with pytest.raises(ValueError, match="beyond a horizon"):
        lh.bottleneck_matrix(model, [0, 1], (0, 100))
    with pytest.raises(TypeError, match="has barcodes"):
        lh.bottleneck_matrix(lh.LocalHomology().fit(cloud(0)))
