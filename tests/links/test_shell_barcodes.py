"""Shells and cones of a given size follow their definitions: against GUDHI on each whole link, and the reference recipes."""

import gudhi
import numpy as np
import pytest
from oracles import assert_same_barcodes, barcode_gap, distances

import lhgudhi as lh
from lhgudhi.strata.cores import _average_linkage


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


def cone_barcode(X, D, point, neighbours, max_degree, euclidean):
    """Plain GUDHI on the matrix of angles: between vectors where there are any, else by the law of cosines."""
    radius = np.sort(D[point])[neighbours] * (1 + 1e-9)
    members = np.flatnonzero((D[point] <= radius) & (D[point] >= 0.4 * radius * (1 - 3e-9)))
    reach = D[point, members]
    if euclidean:
        units = (X[members] - X[point]) / reach[:, None]
        cosines = units @ units.T
    else:
        cosines = np.add.outer(reach**2, reach**2) - D[np.ix_(members, members)] ** 2
        cosines /= 2 * np.outer(reach, reach)
    angles = np.degrees(np.arccos(cosines.clip(-1, 1)))
    tree = gudhi.RipsComplex(distance_matrix=angles).create_simplex_tree(max_degree)
    tree.compute_persistence(2, 1e-4, persistence_dim_max=tree.dimension() < max_degree)
    pieces, *higher = (tree.persistence_intervals_in_dimension(d).reshape(-1, 2) for d in range(max_degree))
    return [np.empty((0, 2)), pieces[np.isfinite(pieces[:, 1])], *higher]


@pytest.mark.parametrize("case", CASES)
def test_cone_barcodes_equal_gudhi_on_the_angles(case):
    X, metric, neighbours, degree = CASES[case]
    D, points = distances(X.astype(float), metric), np.arange(0, len(X), len(X) // 12)
    model = lh.PersistentLocalHomology(
        link="cone", n_neighbors=neighbours // 2, max_degree=degree, metric=metric
    )
    found = model.fit(X, points=points).barcodes_
    expected = [
        cone_barcode(X.astype(float), D, p, neighbours // 2, degree, metric == "euclidean") for p in points
    ]
    assert any(len(barcode[degree]) for barcode in expected)
    for ours, theirs in zip(found, expected):
        assert barcode_gap(ours, theirs, 0, 180) < 1e-3


@pytest.mark.parametrize("dimension, end", [(1, 180), (2, 120), (3, 109.5)])
def test_the_bar_of_a_stratum_ends_at_the_angle_of_a_regular_simplex(dimension, end):
    X = np.r_[np.full((1, dimension), 0.5), box(2000, dimension)]
    bars = lh.PersistentLocalHomology(link="cone", n_neighbors=100, max_degree=dimension).fit(X, points=[0])
    assert bars.barcodes_[0][dimension][:, 1].max() == pytest.approx(end, abs=4)


def test_merge_heights_are_the_mean_weights_of_fronts():
    """Against average linkage written out: the lightest front merges first, and heights never fall."""
    rng = np.random.default_rng(0)
    pairs, weights = rng.integers(12, size=(200, 2)), rng.random(200) / 5
    pairs, weights = pairs[pairs[:, 0] != pairs[:, 1]], weights[pairs[:, 0] != pairs[:, 1]]
    clusters, expected = np.arange(12), []
    while len(set(clusters)) > 1:
        sides = np.sort(clusters[pairs])
        fronts = {(a, b): weights[(sides == (a, b)).all(axis=1)] for a, b in sides.tolist() if a != b}
        height, (a, b) = min((np.r_[front, [1 / 17] * 5].mean(), side) for side, front in fronts.items())
        clusters[clusters == b] = a
        expected.append(height)
    np.testing.assert_allclose(_average_linkage(pairs, weights)[1], np.maximum.accumulate(expected))


@pytest.mark.parametrize(
    ("X", "neighbours", "degree", "step"), [(spheres(4000, 0.03), 100, 2, 20), (box(6000, 3), 200, 3, 200)]
)
def test_barcodes_equal_the_baseline(baselines, X, neighbours, degree, step):
    points = np.arange(0, len(X), step)
    model = lh.PersistentLocalHomology(shell_neighbors=neighbours, max_degree=degree).fit(X, points=points)
    assert_same_barcodes(model.barcodes_, baselines.shell_barcodes(X, neighbours, degree, points))
