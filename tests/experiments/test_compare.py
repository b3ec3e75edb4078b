import gudhi
import numpy as np
import oracles
import pytest
from scipy.sparse import csr_matrix
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh

POINTS = oracles.cloud(0, 60, 10)
D = oracles.distances(POINTS)


@pytest.mark.parametrize(
    "X, options",
    [
        (POINTS, {}),
        (POINTS, {"metric": "angular", "homology_coeff_field": 3, "max_degree": None}),
        (POINTS[np.arange(70) % 60], {"metric": "cityblock"}),
        (D, {"metric": "precomputed"}),
        (csr_matrix(D * (D < 4)), {"metric": "precomputed"}),
        (gudhi.RipsComplex(points=POINTS, max_edge_length=4), {}),
        (oracles.tree_of(oracles.random_complex(0)), {}),
        *((POINTS[:count], {}) for count in (1, 2, 3)),
    ],
)
def test_both_sides_are_the_estimators(X, options):
    both = lh.compare(X, n_scales=3, **options)
    fixed, persistent = lh.LocalHomology(**options).fit(X), lh.PersistentLocalClustering(**options).fit(X)
    assert np.array_equal(both.fixed.betti_, fixed.betti_)
    assert np.array_equal(both.persistent.linkage_, persistent.linkage_)
    assert both.agreement == adjusted_rand_score(fixed.labels_, persistent.labels_)
    for (_, row), labels in zip(both.summary.iterrows(), (fixed.labels_, persistent.labels_), strict=True):
        sizes = np.bincount(labels)
        assert row.tolist() == [len(sizes), sizes.max(), (sizes == 1).sum() / len(labels)]
    for epsilon, row in both.across_window.iterrows():
        labels = lh.LocalHomology(epsilon, **options).fit_predict(X)
        assert row["clusters"] == labels.max() + 1
        assert row["ari_with_fixed"] == adjusted_rand_score(labels, fixed.labels_)
    assert len(both.features) == fixed.betti_[:, 1:].sum()
    assert len(both.to_frame()) == len(fixed.labels_) and "Features" in repr(both)


@pytest.mark.parametrize("neighbours", [4, 12, 20])
def test_features_are_judged_by_their_whole_bars(neighbours):
    epsilon = oracles.scale_for(D, neighbours)
    both, whole = (
        lh.compare(POINTS, epsilon),
        lh.PersistentLocalHomology(99, max_degree=3, metric="euclidean"),
    )
    bars = whole.fit(POINTS).bars_frame().query("degree > 0 and birth <= @epsilon < death")
    expected, found = (f.sort_values(["point", "degree", "birth", "death"]) for f in (bars, both.features))
    assert found["birth"].tolist() == expected["birth"].tolist()
    assert ((found["death"] == expected["death"]) | np.isinf(found["death"])).all()
    lasting = expected["death"] - expected["birth"] >= 2 * both.persistent.tolerance_
    assert found["persists"].tolist() == lasting.tolist() and 0 < lasting.sum() < len(lasting)


def test_any_number_of_jobs_gives_the_same_comparison():
    one, two = (lh.compare(POINTS, n_jobs=jobs, block_size=16, n_scales=2) for jobs in (1, 2))
    assert one.to_frame().equals(two.to_frame()) and one.features.equals(two.features)
