"""Collapses on links wider than one vector register or bitset word, against plain GUDHI."""

import gudhi
import numpy as np
import pytest
from properties import GENERATORS, for_all

import lhgudhi as lh
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry.graphs import Filtrations
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.collapse.trim import trim_edges
from lhgudhi.topology.persistence import flag_persistence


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


def plain_bars(lengths, horizon, top, p):
    tree = gudhi.SimplexTree.create_from_array(lengths, horizon)
    tree.collapse_edges(3)
    tree.expansion(top + 1)
    tree.compute_persistence(p, persistence_dim_max=tree.dimension() <= top)
    return [sorted(tree.persistence_intervals_in_dimension(d).tolist()) for d in range(top + 1)]


@pytest.mark.parametrize(("top", "size"), [(1, 64), (1, 128), (1, 129), (1, 300), (2, 65), (2, 100), (3, 50)])
@pytest.mark.parametrize("tied", [False, True])
@for_all(3, rng=GENERATORS)
def test_dense_rips_filtrations_are_trimmed_and_keep_their_bars(top, size, tied, rng):
    points, p = rng.normal(size=(size, rng.integers(2, top + 4))), int(rng.choice([2, 3]))
    points /= np.linalg.norm(points, axis=1, keepdims=True) ** rng.uniform(0.7, 1)
    lengths = np.linalg.norm(points[:, None] - points, axis=2)
    lengths = np.ceil(lengths * 40) / 40 if tied else lengths
    horizon = np.quantile(lengths, rng.uniform(0.6, 1))
    tails, heads = np.nonzero(np.triu(lengths <= horizon, 1))
    edges = np.array([0, len(tails)]), tails.astype(np.int32), heads.astype(np.int32), lengths[tails, heads]
    link = Filtrations(np.array([0, size]), np.zeros(size), *edges)

    assert top > 1 or len(trim_edges(link, top).values) < len(tails)
    expected = plain_bars(lengths, horizon, top, p)
    expected[0].remove([0, np.inf])
    found = Barcodes.gather(1, flag_persistence(link, top, Work(field=p))).diagrams(0, top + 1)
    assert [bars.tolist() for bars in found] == expected
