"""Shells of a given size follow their definition: against GUDHI on each whole shell, and the reference recipes."""

import gudhi
import numpy as np
import pytest
from oracles import assert_same_barcodes, barcode_gap, distances, single_linkage
from scipy.cluster.hierarchy import cophenet

import lhgudhi as lh

WINDOW = 0.7, 1.0


def shell_barcode(D, point, neighbours, max_degree):
    """Every simplex of the shell goes to GUDHI, with no collapse."""
    radius = np.sort(D[point])[neighbours]
    entries = 4 * abs(D[point] / radius - 1)
    members = np.flatnonzero(entries <= 1)
    tree = gudhi.SimplexTree()
    for u in members:
        tree.insert([u], entries[u])
        for w in members[(members < u) & (D[u, members] <= radius)]:
            tree.insert([u, w], max(D[u, w] / radius, entries[u], entries[w]))
    tree.expansion(max_degree)
    tree.compute_persistence(2, persistence_dim_max=tree.dimension() < max_degree)
    pieces, *higher = (tree.persistence_intervals_in_dimension(d).reshape(-1, 2) for d in range(max_degree))
    oldest = np.argmin(np.where(np.isinf(pieces[:, 1]), pieces[:, 0], np.inf))
    return [np.empty((0, 2)), np.delete(pieces, oldest, axis=0), *higher]


def spheres(count, noise=0.0):
    """Two unit spheres that cross."""
    rng = np.random.default_rng(count)
    points = rng.normal(size=(count, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    points[::2, 0] += 1
    return points + noise * rng.normal(size=points.shape)


def box(count, dimension):
    return np.random.default_rng(dimension).random((count, dimension))


# The points, the metric, shell_neighbors, and the highest degree, which holds a bar.
CASES = {
    "surface": (spheres(1500), "euclidean", 60, 2),
    "noisy surface": (spheres(1500, 0.05), "euclidean", 60, 2),
    "solid": (box(1500, 3), "euclidean", 70, 3),
    "far from the origin": (box(400, 2) + 1e4, "euclidean", 40, 2),
    "tiny": (box(400, 2) * 1e-12, "euclidean", 40, 2),
    "float32": (box(400, 2).astype(np.float32), "euclidean", 40, 2),
    "many coordinates": (box(400, 2) @ box(2, 70), "euclidean", 40, 2),
    "lattice": (np.indices((9, 9, 9)).reshape(3, -1).T.astype(float), "euclidean", 50, 3),
    "cityblock": (box(400, 2), "cityblock", 40, 2),
    "angular": (box(600, 3) - 0.5, "angular", 40, 2),
}


@pytest.mark.parametrize("case", CASES)
def test_barcodes_equal_gudhi_on_whole_shells(case):
    X, metric, neighbours, degree = CASES[case]
    D, points = distances(X.astype(float), metric), np.arange(0, len(X), len(X) // 30)
    expected = [shell_barcode(D, point, neighbours, degree) for point in points]
    assert any(len(barcode[degree]) for barcode in expected)
    model = lh.PersistentLocalHomology(shell_neighbors=neighbours, max_degree=degree, metric=metric)
    assert_same_barcodes(model.fit(X, points=points).barcodes_, expected)


def assert_merges_at(model, pairs, weights):
    assert len(np.unique(weights)) > 20
    expected = single_linkage(len(model.labels_), pairs, weights, WINDOW)
    np.testing.assert_allclose(cophenet(model.linkage_), cophenet(expected), rtol=0, atol=1e-8)


def test_merge_heights_are_single_linkage_on_the_weights_of_pairs():
    X, neighbours = spheres(400, 0.02), 40
    D = distances(X)
    radii = np.sort(D)[:, neighbours]
    barcodes = [shell_barcode(D, point, neighbours, 2) for point in range(len(X))]
    pairs = np.argwhere(np.triu(D / np.minimum.outer(radii, radii) <= 0.35, 1))
    weights = [barcode_gap(barcodes[u], barcodes[v], *WINDOW) for u, v in pairs]
    model = lh.PersistentLocalClustering(WINDOW, shell_neighbors=neighbours, max_degree=2).fit(X)
    assert_merges_at(model, pairs, weights)


@pytest.mark.parametrize(
    ("X", "neighbours", "degree", "step"), [(spheres(4000, 0.03), 100, 2, 20), (box(6000, 3), 200, 3, 200)]
)
def test_barcodes_equal_the_baseline(baselines, X, neighbours, degree, step):
    points = np.arange(0, len(X), step)
    model = lh.PersistentLocalHomology(shell_neighbors=neighbours, max_degree=degree).fit(X, points=points)
    assert_same_barcodes(model.barcodes_, baselines.shell_barcodes(X, neighbours, degree, points))


def test_merge_heights_equal_the_baseline(baselines):
    X = spheres(700)
    model = lh.PersistentLocalClustering(WINDOW, shell_neighbors=60, max_degree=2).fit(X)
    assert_merges_at(model, *baselines.shell_pair_weights(X, 60, WINDOW, 2))
