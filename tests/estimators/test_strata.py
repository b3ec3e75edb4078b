"""Exact stratifications, against their definitions."""

import json
import pickle
from itertools import combinations

import gudhi
import numpy as np
import pandas as pd
import pytest
from oracles import PROJECTIVE_PLANE, cells_of, closure, component_labels, star_betti, tree_of, trimmed
from properties import GENERATORS, for_all

import lhgudhi as lh

METHODS = "canonical", "sheaf"

# The definitions, word for word


def reduced_betti(cells, prime):
    """From degree -1: a complex with its empty simplex is the star of an apex."""
    return trimmed(star_betti([(-1, *cell) for cell in cells], max(map(len, cells)), prime))


def link_in(cells, simplex):
    return [tuple(v for v in cell if v not in simplex) for cell in cells if set(simplex) <= set(cell)]


def naive_strata(cells, method, prime):
    left, strata = set(cells), []
    while left:
        generic, top = [], max(map(len, left))
        for cell in sorted(left, key=len, reverse=True):
            cofaces = [other for other in left if set(cell) < set(other)]
            if method == "canonical":
                sphere = [0] * (top - len(cell)) + [1]
                passes = set(cofaces) <= set(generic) and reduced_betti(link_in(left, cell), prime) == sphere
            else:
                link = link_in(cells, cell)
                passes = all(
                    other in generic
                    and not reduced_betti([face for face in link if not set(face) & set(other)], prime)
                    for other in cofaces
                    if len(other) == len(cell) + 1
                )
            if passes:
                generic.append(cell)
        pairs = [(i, j) for (i, a), (j, b) in combinations(enumerate(generic), 2) if set(b) < set(a)]
        labels = component_labels(len(generic), pairs)
        for label in set(labels):
            members = [cell for cell, own in zip(generic, labels) if own == label]
            strata.append((max(map(len, members)) - 1, sorted(members)))
        left -= set(generic)
    return sorted(strata)


def assert_follows_definition(facets, method, prime=2):
    cells = closure(facets)
    found = lh.stratify(tree_of(cells), method, homology_coeff_field=prime)
    assert sorted((s.dimension, sorted(s.simplices)) for s in found) == naive_strata(cells, method, prime)
    return [stratum.dimension for stratum in found]


# Complexes


def sphere(dimension, first=0):
    return list(combinations(range(first, first + dimension + 2), dimension + 1))


def join(a, b):
    return [(*x, *y) for x in a for y in b]


def pinched_torus():
    """A tube of three rings, with both ends coned to vertex 9."""
    sides = [(0, 1), (1, 2), (2, 0)]
    tube = [
        t
        for a, b in sides
        for r in (0, 3)
        for t in [(r + a, r + b, r + a + 3), (r + b, r + a + 3, r + b + 3)]
    ]
    return tube + [(r + a, r + b, 9) for a, b in sides for r in (0, 6)]


WHISKERS = [*sphere(2), (0, 4), (0, 5)]
THREE = [(10,), (11,), (12,)]
KNOWN = {
    "hollow tetrahedron": (sphere(2), [2], None),
    "filled triangle": ([(0, 1, 2)], [2, 1], None),
    "three edges at a vertex": (join([(0,)], THREE), [1, 1, 1, 0, 0, 0, 0], None),
    "three triangles on an edge": (join([(0, 1)], THREE), [2, 2, 2, 1, 1, 1, 1, 0, 0], None),
    "pinched torus": (pinched_torus(), [2, 0], None),
    "whiskers": (WHISKERS, [2, 1, 0, 0], [2, 1, 1, 0, 0, 0]),
    "3-sphere": (sphere(3), [3], None),
    "4-sphere": (sphere(4), [4], None),
    "3-ball": ([(0, 1, 2, 3)], [3, 2], None),
    "4-ball": ([(0, 1, 2, 3, 4)], [4, 3], None),
    "wedge of 3-spheres": (sphere(3) + sphere(3, 4), [3, 3, 0], None),
    "4-spheres on an edge": (sphere(4) + sphere(4, 4), [4, 4, 1, 0, 0], None),
    "three 3-balls on a sphere": (join(sphere(2), THREE), [3, 3, 3, 2], None),
    "three 4-balls on a sphere": (join(sphere(3), THREE), [4, 4, 4, 3], None),
    "suspended pinched torus": (join(pinched_torus(), sphere(0, 10)), [3, 1, 0, 0], None),
    "circle through a 3-sphere": (sphere(3) + sphere(1, 4), [3, 1], [3, 1, 0]),
    "one point": ([(7,)], [0], None),
    "parts of three dimensions": ([*sphere(2), *sphere(1, 4), (9,)], [2, 1, 0], None),
}


@pytest.mark.parametrize("name", KNOWN)
def test_known_complexes(name):
    facets, canonical, sheaf = KNOWN[name]
    assert assert_follows_definition(facets, "canonical") == canonical
    assert assert_follows_definition(facets, "sheaf") == (sheaf or canonical)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("prime", [2, 3, 5])
@for_all(40, rng=GENERATORS)
def test_random_complexes_follow_the_definitions(method, prime, rng):
    n = rng.integers(5, 9)
    sizes = rng.integers(2, rng.integers(4, 7), rng.integers(3, 16))
    assert_follows_definition([rng.choice(n, size, replace=False).tolist() for size in sizes], method, prime)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("prime", [2, 3])
@for_all(4, rng=GENERATORS)
def test_damaged_manifolds_follow_the_definitions(method, prime, rng):
    """These have large strata and links with torsion, which random complexes seldom do."""
    spaces = [join(PROJECTIVE_PLANE, sphere(0, 6)), join(sphere(1), sphere(1, 3)), pinched_torus(), sphere(4)]
    for facets in spaces:
        kept = [facet for facet in facets if rng.random() > 0.08]
        added = [rng.choice(10, rng.integers(2, 5), replace=False).tolist() for _ in range(rng.integers(3))]
        assert_follows_definition(kept + added, method, prime)


def test_the_field_matters():
    # Mod 3 a projective plane is acyclic, so the edges that have it as their link look like a boundary.
    facets = join(join(PROJECTIVE_PLANE, [(6,)]), sphere(0, 7)) + [(6, 7, 9)]
    found = [assert_follows_definition(facets, "sheaf", prime) for prime in (2, 3)]
    assert found[0] != found[1]


@pytest.mark.parametrize("method", METHODS)
def test_a_large_grid_is_a_disc(method):
    side, tree = 60, gudhi.SimplexTree()
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
    for step in 1, side:
        tree.insert_batch(np.array([corners, corners + step, corners + side + 1]), np.zeros(len(corners)))
    inside, rim = lh.stratify(tree, method, n_jobs=2)
    assert (inside.dimension, rim.dimension, len(rim.simplices)) == (2, 1, 8 * (side - 1))
    assert len(inside.simplices) + len(rim.simplices) == tree.num_simplices()


@pytest.mark.parametrize("method", METHODS)
def test_ids_are_kept_and_the_filtration_is_ignored(method):
    ids = [-5, 0, 255, 256, 65536, 2**31 - 1]
    tree = tree_of(closure([[ids[v] for v in facet] for facet in WHISKERS]))
    tree.assign_filtration([0], np.inf)
    before, plain = cells_of(tree), lh.stratify(tree_of(closure(WHISKERS)), method)
    expected = [[tuple(ids[v] for v in cell) for cell in stratum.simplices] for stratum in plain]
    assert [stratum.simplices for stratum in lh.stratify(tree, method)] == expected
    assert cells_of(tree) == before


def test_bad_input_is_refused():
    tree = tree_of(closure(WHISKERS))
    with pytest.raises(TypeError, match="SimplexTree"):
        lh.stratify(WHISKERS)
    with pytest.raises(ValueError, match="empty"):
        lh.stratify(gudhi.SimplexTree())
    with pytest.raises(ValueError, match="'canonical', 'sheaf'"):
        lh.stratify(tree, "whitney")
    with pytest.raises(ValueError, match="prime"):
        lh.stratify(tree, homology_coeff_field=4)


@pytest.fixture
def strata():
    return lh.stratify(tree_of(closure(WHISKERS)), "sheaf")


def test_saving_and_export(strata, tmp_path):
    strata.save(tmp_path / "s.lhg")
    for copy in lh.load(tmp_path / "s.lhg"), pickle.loads(pickle.dumps(strata)):
        assert copy == strata and str(copy) == str(strata) and copy.parameters == strata.parameters
    assert "6 sheaf strata: 1 of dimension 2, 2 of dimension 1, 3 of dimension 0" in str(strata)
    expected = [[n, s.dimension, list(cell)] for n, s in enumerate(strata) for cell in s.simplices]
    strata.to_json(tmp_path / "s.json")
    written = json.loads((tmp_path / "s.json").read_text())
    assert [list(row.values()) for row in written["rows"]] == expected
    assert written["parameters"]["method"] == "sheaf"
    strata.to_csv(tmp_path / "s.csv")
    assert pd.read_csv(tmp_path / "s.csv", converters={"simplex": json.loads}).values.tolist() == expected
