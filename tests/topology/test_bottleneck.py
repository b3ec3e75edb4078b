"""The bottleneck distance against Hera."""

import numpy as np
import pytest
from gudhi import hera
from properties import GENERATORS, for_all

from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.bottleneck import barcode_distances


def bottleneck(a, b):
    both = Barcodes(
        np.array([0, len(a), len(a) + len(b)]), np.zeros(len(a) + len(b), np.int8), np.r_[a, b] * 1.0
    )
    return barcode_distances(both, np.array([0]), both, np.array([1]), -np.inf, np.inf)[0]


@pytest.mark.parametrize("tied", [True, False], ids=["tied", "generic"])
@pytest.mark.parametrize(("largest", "pairs"), [(3, 20), (10, 20), (80, 1)])
@for_all(20, rng=GENERATORS)
def test_bottleneck_equals_hera(tied, largest, pairs, rng):
    def diagram():
        shape = (rng.integers(largest + 1), 2)
        steps = rng.integers(1, 6, shape).astype(float) if tied else rng.uniform(0.01, 5, shape)
        return np.cumsum(steps, axis=1)

    for _ in range(pairs):
        a, b = diagram(), diagram()
        expected = pytest.approx(hera.bottleneck_distance(a, b, 0), rel=0, abs=1e-12)
        assert bottleneck(a, b) == expected, (a, b)
        assert bottleneck(b, a) == expected, (b, a)


def test_bottleneck_is_right_where_gudhis_default_is_wrong():
    a, b = np.array([[4.0, 5], [4, 6], [4, 7], [3, 6]]), np.array([[3.0, 6], [2, 5]])
    assert bottleneck(a, b) == 1
