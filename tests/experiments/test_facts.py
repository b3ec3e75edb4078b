"""The four facts of the theory: two stability bounds, the fixed-scale limit and the bound on bar length."""

import numpy as np
import pytest
from hypothesis import strategies as st
from oracles import barcode_gap, clip, cloud, distances, lattice, merge_heights, scale_for
from properties import SEEDS, for_all

import lhgudhi as lh

SLACK = 1e-8
changes = pytest.mark.parametrize("change", ["shaken distances", "broken ties", "turned vectors"])


def perturbed(change, seed):
    """Two inputs, their metric, a window, and the largest change of a distance."""
    rng = np.random.default_rng(seed + 100)
    if change == "turned vectors":
        X = cloud(seed, n=60, dimension=10)
        Y = X + rng.normal(scale=0.01, size=X.shape)
        before, after = distances(X, "angular"), distances(Y, "angular")
        return X, Y, "angular", (scale_for(before, 4), scale_for(before, 20)), np.abs(after - before).max()
    D = distances(lattice(seed, 4, 3, 50) if change == "broken ties" else cloud(seed, n=60))
    noise = np.triu(rng.uniform(-0.02, 0.02, D.shape), 1)
    return D, D + noise + noise.T, "precomputed", (scale_for(D, 4), scale_for(D, 20)), 0.02


@changes
@for_all(3, seed=SEEDS)
def test_clipped_barcodes_move_no_further_than_the_distances(change, seed):
    X, Y, metric, (low, high), t = perturbed(change, seed)
    before, after = (
        lh.PersistentLocalHomology(max_epsilon=high, max_degree=3, metric=metric).fit(Z).barcodes_
        for Z in (X, Y)
    )
    gaps = [barcode_gap(before[v], after[v], low, high) for v in range(len(X))]
    assert 0 < max(gaps) <= t + SLACK


@changes
@for_all(3, seed=SEEDS)
def test_merge_heights_move_at_most_twice_as_far_as_the_distances(change, seed):
    X, Y, metric, window, t = perturbed(change, seed)
    before, after = (lh.PersistentLocalClustering(window=window, metric=metric).fit(Z) for Z in (X, Y))
    assert 0 < np.abs(merge_heights(before.linkage_) - merge_heights(after.linkage_)).max() <= 2 * t + SLACK

    def joined(est, tolerance):
        labels = est.labels_at(tolerance)
        return labels[:, None] == labels

    for tolerance in np.linspace(2 * t + SLACK, (window[1] - window[0]) / 2, 6):
        assert np.all(joined(before, tolerance - 2 * t - SLACK / 2) <= joined(after, tolerance))
        assert np.all(joined(after, tolerance) <= joined(before, tolerance + 2 * t + SLACK))


@pytest.mark.parametrize("max_degree", [1, 3])
@pytest.mark.parametrize("kind", ["euclidean", "angular", "lattice"])
@for_all(3, seed=SEEDS)
def test_a_window_without_distances_gives_the_fixed_scale_clusters(seed, max_degree, kind):
    X = lattice(seed, 4, 3, 45) if kind == "lattice" else cloud(seed, n=70, dimension=4)
    options = {"metric": "angular" if kind == "angular" else "euclidean", "max_degree": max_degree}
    D = distances(X, options["metric"])
    for neighbors in (3, 9):
        epsilon = scale_for(D, neighbors)
        window = (epsilon, (epsilon + D[epsilon < D].min()) / 2)
        persistent = lh.PersistentLocalClustering(window=window, tolerance=0, **options).fit(X)
        fixed = lh.LocalHomology(epsilon=epsilon, **options).fit(X)
        assert persistent.labels_.tolist() == fixed.labels_.tolist()


@pytest.mark.parametrize("metric", ["euclidean", "angular", "cityblock", "chebyshev"])
@for_all(3, seed=SEEDS, dimension=st.integers(3, 9))
def test_no_bar_outlasts_the_distance_to_the_nearest_neighbour(seed, dimension, metric):
    X = cloud(seed, n=60, dimension=dimension)
    est = lh.PersistentLocalHomology(n_neighbors=25, max_degree=3, metric=metric).fit(X)
    nearest = np.sort(distances(X, metric), axis=1)[:, 1]
    bars = [np.vstack(clip(est.barcodes_[v], 0, est.horizons_[v])) for v in range(len(X))]
    assert sum(map(len, bars)) > len(X)
    # The bar of the empty link attains the bound.
    np.testing.assert_allclose([np.diff(own).max() for own in bars], nearest, rtol=0, atol=SLACK)
