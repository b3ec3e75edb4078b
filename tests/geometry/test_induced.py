"""The screen on a grid never changes a link: it equals the one from all its exact distances."""

import numpy as np
import pytest

from lhgudhi._runtime.arrays import starts_of
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import FORMS, MatrixSpace, VectorSpace


def clouds(axes):
    rng = np.random.default_rng(axes)
    normal = rng.normal(size=(60, axes))
    yield normal
    yield rng.integers(1, 4, (60, axes)) + np.arange(axes) * 4.0  # ties and repeats
    yield 1e6 + normal * 1e-3
    yield normal * 10.0 ** rng.integers(-6, 7, (60, 1))
    yield np.repeat(normal[:2], 30, axis=0) + normal * 1e-13


@pytest.mark.parametrize("metric", FORMS)
@pytest.mark.parametrize("axes", [2, 33, 300])
def test_links_equal_those_from_all_distances(metric, axes):
    rng = np.random.default_rng(0)
    sizes = np.array([0, 1, 2, 3, 4, 5, 17, 40, 60, 0])
    for points in clouds(axes):
        space = VectorSpace(points, metric)
        matrix = space.block(slice(None), space, slice(None))
        sets = [rng.permutation(60)[:size] for size in sizes]
        # Births and horizons are lengths of the set's own pairs, so they fall just where the screen is unsure.
        lengths = [np.append(matrix[np.ix_(members, members)], 0) for members in sets]
        horizons = np.array([rng.choice(found) for found in lengths])
        births = [rng.choice(found[found <= h], size) for found, h, size in zip(lengths, horizons, sizes)]
        around = Neighbours(starts_of(sizes), np.concatenate(sets), np.concatenate(births))
        for limits in horizons, horizons + np.inf:
            expected = MatrixSpace(matrix)._induced(around, limits)
            for ours, theirs in zip(space._induced(around, limits), expected):
                np.testing.assert_array_equal(ours, theirs)
