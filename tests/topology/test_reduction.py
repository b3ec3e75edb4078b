"""The reduction for large primes, against GUDHI."""

import itertools

import gudhi
import numpy as np
import pytest

import lhgudhi as lh
from lhgudhi.topology import persistence
from lhgudhi.topology.reduction import reduced_diagrams

PROJECTIVE_PLANE = [list(map(int, face)) for face in "012 023 034 045 015 124 235 134 245 135".split()]  # noqa: SIM905


@pytest.mark.parametrize(("prime", "top", "seed"), list(itertools.product([2, 3, 251], [0, 1, 3], range(4))))
def test_the_diagrams_are_gudhis(prime, top, seed):
    rng, tree = np.random.default_rng(seed), gudhi.SimplexTree()
    for simplex in PROJECTIVE_PLANE + [rng.choice(12, 4, replace=False) for _ in range(20 * seed)]:
        tree.insert(simplex, rng.random())
    cells = np.array([simplex + [-1] * (4 - len(simplex)) for simplex, _ in tree.get_filtration()])
    found, expected = (
        {(degree, *bar) for degree, diagram in enumerate(engine(cells, top, prime)) for bar in diagram}
        for engine in (reduced_diagrams, persistence._tree_diagrams)
    )
    assert found == expected


def test_a_large_prime_does_not_wait_for_gudhis_table(monkeypatch):
    cone = gudhi.SimplexTree()
    for face in PROJECTIVE_PLANE:
        cone.insert([*face, 6])
    assert sum(lh.local_betti(cone, [6], flag=False)) == 2
    monkeypatch.delattr(persistence, "_tree_diagrams")
    assert sum(lh.local_betti(cone, [6], flag=False, homology_coeff_field=46337)) == 0
