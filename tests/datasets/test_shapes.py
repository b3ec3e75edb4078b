"""The sample shapes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import lhgudhi as lh

SHAPES = lh.make_crossing_planes, lh.make_wedge_of_spheres, lh.make_pinched_torus, lh.make_figure_eight


@pytest.mark.parametrize("make", SHAPES)
def test_shapes_are_seeded(make):
    assert len(make(1)) == 1 and len(make(501)) == 501
    assert np.array_equal(make(50), make(50)) and not np.array_equal(make(50), make(50, random_state=1))
    assert np.std(make(2000, noise=0.1) - make(2000)) == pytest.approx(0.1, rel=0.05)
    for bad in {"n_samples": 0}, {"noise": -1}, {"random_state": "x"}:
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
