"""The k-d tree against every distance."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lhgudhi.geometry.boxes import Boxes

RNG = np.random.default_rng(0)
CLOUDS = {
    "even": RNG.random((3000, 3)),
    "repeated": RNG.integers(3, size=(500, 2)).astype(float),
    "lopsided": 1.9 ** np.arange(200.0)[:, None],
    "single": np.ones((1, 2)),
}


@pytest.mark.parametrize("name", CLOUDS)
def test_balls_and_ranks_equal_brute_force(name):
    points = CLOUDS[name]
    centres, radii = points[:400] + 0.01, 1.5 * np.random.default_rng(1).random(len(points[:400]))
    boxes, D = Boxes.of(points), cdist(centres, points)
    np.testing.assert_array_equal(boxes.balls(centres, radii), np.nonzero(radii[:, None] >= D))
    for rank in {0, len(points) // 30, len(points) // 7, len(points) - 1}:
        found = D[np.arange(len(centres)), boxes.ranked(centres, rank)]
        np.testing.assert_allclose(found, np.sort(D)[:, rank], rtol=1e-14)
