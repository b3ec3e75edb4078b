"""The sample shapes."""

import pickle

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

import lhgudhi as lh
from lhgudhi.datasets.shapes import SHAPES

LINE = np.linspace(-1, 1, 2001)[:, None]
COS, SIN = np.cos(np.pi * LINE), np.sin(np.pi * LINE)
X, Y, Z = np.eye(3)
GLOBE = np.random.default_rng(0).normal(size=(100_000, 3))
GLOBE /= np.linalg.norm(GLOBE, axis=1, keepdims=True)


def two_spheres(offset):
    return lambda x, *rest: np.prod([(x - c) ** 2 + np.square(rest).sum(0) - 1 for c in (offset, -offset)], 0)


def pinched(x, y, z):
    return np.hypot(np.hypot(x, y) - 2, z) - np.tanh(6 * np.abs(np.sin(np.arctan2(y, x) / 2)))


# What vanishes on the shape, the dimensions of its strata, and a fine sample of its singular set.
FACTS = {
    "circle": (lambda x, y: x**2 + y**2 - 1, [1], None),
    "figure-eight": (lambda x, y: y**2 - x**2 * (1 - x**2), [1, 1], [[0, 0]]),
    "theta-graph": (lambda x, y: y * (x**2 + y**2 - 1), [1] * 3, [[1, 0], [-1, 0]]),
    "sphere": (lambda x, y, z: x**2 + y**2 + z**2 - 1, [2], None),
    "torus": (lambda x, y, z: (np.hypot(x, y) - 1) ** 2 + z**2 - 0.25, [2], None),
    "crossing-planes": (lambda x, y, z: y * z, [2] * 4, LINE * X),
    "wedge-of-spheres": (two_spheres(1), [2, 2], [0 * X]),
    "pinched-torus": (pinched, [2], [2 * X]),
    "crossing-spheres": (two_spheres(0.6), [2] * 4, 0.8 * (COS * Y + SIN * Z)),
    "book": (lambda x, y, z: (y + 1j * z) ** 3 - np.hypot(y, z) ** 3, [2] * 3, LINE * X),
    "three-planes": (lambda x, y, z: x * y * z, [2] * 12, np.vstack([LINE * X, LINE * Y, LINE * Z])),
    "pierced-sphere": (lambda x, y, z: (x**2 + y**2 + z**2 - 1) * np.hypot(x, y), [2, 1, 1, 1], [Z, -Z]),
    "crossing-hyperspheres": (two_spheres(0.6), [3] * 4, 0.8 * np.insert(GLOBE, 0, 0, axis=1)),
    "ringed-ball": (lambda x, y, z: z * (x**2 + y**2 + z**2 > 0.75**2), [3, 2], 0.75 * (COS * X + SIN * Y)),
}


@pytest.mark.parametrize("make", SHAPES.values())
def test_shapes_are_seeded(make):
    assert len(make(1)) == 1 and len(make(501)) == 501
    assert np.array_equal(make(50), make(50)) and not np.array_equal(make(50), make(50, random_state=1))
    assert np.std(make(2000, noise=0.1) - make(2000)) == pytest.approx(0.1, rel=0.05)
    faults = [{"n_samples": 0}, {"noise": -1}, {"random_state": "x"}, {"return_strata": "no"}]
    faults += [{"density": 0.5}, {"density": np.inf}, {"n_features": 1}, {"n_features": 10**12}]
    for bad in faults:
        with pytest.raises(ValueError, match=next(iter(bad))):
            make(**bad)


def test_shapes_lie_on_their_spaces():
    assert not lh.make_crossing_planes(99)[:, 1:].prod(axis=1).any()
    assert np.allclose(
        cdist(lh.make_wedge_of_spheres(99, dimension=3), [[1, 0, 0, 0], [-1, 0, 0, 0]]).min(1), 1
    )
    x, y = lh.make_figure_eight(99).T
    assert np.allclose(y**2, x**2 * (1 - x**2))


def test_the_pinched_torus_is_sampled_evenly():
    points = lh.make_pinched_torus(100_000)
    angles, reach = np.abs(np.arctan2(points[:, 1], points[:, 0])), np.hypot(points[:, 0], points[:, 1])
    # A ball of radius r on a smooth surface holds an area of πr², whatever the curvature.
    regions = (angles > 1) & (reach > 2.8), (angles > 1) & (reach < 1.2), np.abs(angles - 0.2) < 0.05
    counts = [np.mean(cdist(points[region][:60], points) < 0.2) for region in regions]
    assert max(counts) < 1.08 * min(counts)


@pytest.mark.parametrize("name", SHAPES)
def test_equations_and_distances_to_the_singular_set(name):
    equation, _, singular = FACTS[name]
    points, _, distances = SHAPES[name](300, density=20, return_strata=True)
    assert np.allclose(equation(*points.T), 0)
    nearest = np.inf if singular is None else KDTree(singular).query(points)[0]
    assert np.allclose(distances, nearest, atol=0.01)


@pytest.mark.parametrize("name", SHAPES)
def test_strata_are_the_components_away_from_the_singular_set(name):
    sample = SHAPES[name](return_strata=True)
    far = sample.distances > (0.5 if name == "wedge-of-spheres" else 0.25)  # tangent spheres part slowly
    points, strata, dimensions = sample.points[far], sample.strata[far], sample.dimensions[far]
    lengths, near = KDTree(points).query(points, 30)
    rows, ranks = np.nonzero(lengths < 0.22)
    graph = coo_array((np.ones(len(rows)), (rows, near[rows, ranks])), shape=(len(points),) * 2)
    count, components = connected_components(graph, directed=False)
    assert count == len(set(strata)) == len(set(zip(components, strata)))
    assert [set(dimensions[strata == stratum]) for stratum in range(count)] == [{d} for d in FACTS[name][1]]
    assert np.bincount(sample.strata).min() > 0.05 * len(far)


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "figure-eight"])
def test_density_rises_twentyfold(name):
    even, uneven = SHAPES[name](100_000)[:, 0], SHAPES[name](100_000, density=20)[:, 0]
    cuts = np.quantile(even, [0.1, 0.25, 0.75, 0.9])
    gain = np.bincount(np.digitize(uneven, cuts)) / np.bincount(np.digitize(even, cuts))
    assert gain[-1] / gain[0] == pytest.approx(20, rel=0.12)
    assert gain[0] < gain[2] < gain[-1]


def test_the_figure_eight_is_twentyfold_by_length():
    points = lh.make_figure_eight(200_000, density=20)
    angles = np.linspace(0.2, np.pi - 0.2, 20)
    probes = np.column_stack([np.sin(angles), np.sin(2 * angles) / 2])
    counts = KDTree(points).query_ball_point(np.vstack([probes, -probes]), 0.1, return_length=True)
    assert counts.max() / counts.min() == pytest.approx(20, rel=0.12)


def test_the_torus_is_even_by_area():
    outer = np.hypot(*lh.make_torus(50_000)[:, :2].T) > 1
    assert outer.mean() == pytest.approx(0.5 + 0.5 / np.pi, abs=0.01)


@pytest.mark.parametrize("make", SHAPES.values())
def test_more_coordinates_keep_distances_and_truth(make):
    plain = make(200, return_strata=True)
    turned = make(200, n_features=50)
    noisy = pickle.loads(pickle.dumps(make(200, noise=0.1, n_features=50, return_strata=True)))
    assert np.array_equal(plain.points, make(200))
    assert turned.shape == (200, 50) and turned.std(axis=0).all()
    assert np.allclose(pdist(turned), pdist(plain.points))
    assert np.allclose((noisy.points - turned).std(axis=0), 0.1, rtol=0.25)
    for truth in "strata", "distances", "dimensions":
        assert np.array_equal(getattr(noisy, truth), getattr(plain, truth))
