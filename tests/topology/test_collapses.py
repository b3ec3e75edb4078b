"""Collapses on links wider than one vector register or bitset word, against GUDHI without any collapse."""

import gudhi
import numpy as np
import pytest
from properties import GENERATORS, for_all

import lhgudhi as lh


@pytest.mark.parametrize("degree", [2, 3, 4, 5])
@pytest.mark.parametrize("tied", [False, True])
@for_all(2, rng=GENERATORS)
def test_large_links_keep_their_barcodes_and_betti_numbers(degree, tied, rng):
    size, p = rng.integers(30, 140), int(rng.choice([2, 3, 5]))
    points = rng.normal(size=(size, rng.integers(4, 12)))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    between = np.linalg.norm(points[:, None] - points, axis=2)
    horizon = np.quantile(between, min(0.6, 22 / size))
    entries = rng.uniform(0.3 * horizon, horizon, size)
    matrix = np.block([[0, entries], [entries[:, None], between]])
    matrix = np.ceil(matrix * 8) / 8 if tied else matrix
    options = {"metric": "precomputed", "homology_coeff_field": p, "max_degree": degree}

    values = np.maximum(matrix[1:, 1:], np.maximum.outer(matrix[0, 1:], matrix[0, 1:]))
    link = gudhi.SimplexTree.create_from_array(values, horizon)
    link.expansion(degree)
    link.compute_persistence(p, persistence_dim_max=link.dimension() < degree)
    expected = [sorted(link.persistence_intervals_in_dimension(d).tolist()) for d in range(degree)]
    expected[0].remove([matrix[0, 1:].min(), np.inf])

    found = lh.PersistentLocalHomology(horizon, **options).fit(matrix, points=[0]).barcodes_[0]
    assert [bars.tolist() for bars in found[1:]] == expected
    alive = [sum(death == np.inf for _, death in bars) for bars in expected]
    assert lh.LocalHomology(horizon, **options).fit(matrix).betti_[0, 1:].tolist() == alive
