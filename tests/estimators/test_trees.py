"""link, local_betti and local_persistence on a gudhi.SimplexTree, and the flag rule."""

import math
import pickle
from itertools import combinations

import gudhi
import numpy as np
import pytest
from oracles import (
    assert_same_barcode,
    assert_same_barcodes,
    cells_of,
    closure,
    cloud,
    cross_polytope,
    distances,
    open_star,
    random_complex,
    rips_barcode,
    rips_betti,
    rips_tree,
    scale_for,
    star_barcode,
    star_betti,
    tree_of,
    trimmed,
)
from properties import SEEDS, for_all

import lhgudhi as lh

BOOK = [(0, 1, 2), (0, 1, 3), (0, 1, 4)]
BOWTIE = [(0, 1, 2), (0, 3, 4)]
DISC = [(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 1, 4)]

READERS = {
    "local_betti": lambda tree, **options: lh.local_betti(tree, [0], **options),
    "local_persistence": lambda tree, **options: lh.local_persistence(tree, [0], **options),
    "LocalHomology": lambda tree, **options: lh.LocalHomology(**options).fit(tree),
    "sweep": lambda tree, **options: lh.sweep(tree, [2.0], **options),
    "PersistentLocalHomology": lambda tree, **options: lh.PersistentLocalHomology(**options).fit(tree),
    "PersistentLocalClustering": lambda tree, **options: lh.PersistentLocalClustering(
        window=(1.5, 2.5), **options
    ).fit(tree),
}
every_reader = pytest.mark.parametrize("read", READERS.values(), ids=READERS)


def solid_simplex_cut_to_triangles():
    """The 2-skeleton of five points that are all joined at √2."""
    return rips_tree(distances(np.eye(5)), 3, 2)


@for_all(3, seed=SEEDS)
def test_link_carries_the_filtration_value_of_the_join(seed):
    cells = random_complex(seed)
    tree = tree_of(cells)
    for simplex in cells:
        star = open_star(cells, simplex)
        del star[simplex]
        link = lh.link(tree, simplex)
        assert isinstance(link, gudhi.SimplexTree)
        assert cells_of(link) == {tuple(v for v in cell if v not in simplex): star[cell] for cell in star}


def test_link_of_a_top_simplex_is_empty():
    assert lh.link(tree_of(closure(BOOK)), [0, 1, 2]).num_simplices() == 0


def test_link_reads_a_truncated_tree_literally():
    link = lh.link(solid_simplex_cut_to_triangles(), [0])
    assert set(cells_of(link)) == set(closure(combinations(range(1, 5), 2)))


@pytest.mark.parametrize(
    ("facets", "simplex", "expected"),
    [
        pytest.param([(0,), (1, 2)], [0], [1], id="isolated point"),
        pytest.param([(0, 1)], [0], [], id="end of a segment"),
        pytest.param([(0, 1)], [0, 1], [0, 1], id="inside a segment"),
        pytest.param([(0, 1), (0, 2), (0, 3)], [0], [0, 2], id="tripod"),
        pytest.param(BOWTIE, [0], [0, 1], id="pinch point"),
        pytest.param(DISC, [0], [0, 0, 1], id="inside a disc"),
        pytest.param(DISC, [1, 2], [], id="rim of a disc"),
        pytest.param(BOOK, [0, 1], [0, 0, 2], id="spine of a book"),
        pytest.param(BOOK, [0, 1, 2], [0, 0, 1], id="page of a book"),
        pytest.param([range(6)], list(range(6)), [0, 0, 0, 0, 0, 1], id="top of a 5-simplex"),
    ],
)
@pytest.mark.parametrize("flag", [None, True, False])
def test_local_betti_numbers_of_textbook_spaces(facets, simplex, expected, flag):
    assert trimmed(lh.local_betti(tree_of(closure(facets)), simplex, flag=flag)) == expected


@pytest.mark.parametrize("max_degree", range(5))
@pytest.mark.parametrize("simplex", [[0], [0, 1], [0, 1, 2]])
def test_max_degree_sets_the_length_and_changes_no_value(simplex, max_degree):
    tree = tree_of(closure(DISC))
    betti = lh.local_betti(tree, simplex, max_degree=max_degree)
    barcode = lh.local_persistence(tree, simplex, max_degree=max_degree)
    assert betti.dtype.kind == "i"
    assert betti.tolist() == [0, 0, 1, 0, 0][: max_degree + 1]
    assert [diagram.shape for diagram in barcode] == [(rank, 2) for rank in betti]
    assert all(diagram.dtype == np.float64 for diagram in barcode)


def test_barcode_has_the_empty_link_bar_and_leaves_out_the_oldest_component():
    cells = {(0,): 1, (1,): 0, (2,): 0, (0, 1): 2, (0, 2): 3, (1, 2): 0, (0, 1, 2): 7}
    assert [bars.tolist() for bars in lh.local_persistence(tree_of(cells), [0], max_degree=2)] == [
        [[1, 2]],
        [[3, 7]],
        [],
    ]
    assert [bars.tolist() for bars in lh.local_persistence(tree_of(cells), [0, 1, 2], max_degree=2)] == [
        [],
        [],
        [[7, math.inf]],
    ]


def test_epsilon_is_inclusive():
    tree = tree_of({(0,): 0, (1,): 0, (2,): 0, (0, 1): 1, (0, 2): 2})
    scales = [np.nextafter(1, 0), 1, np.nextafter(2, 0), 2]
    assert [trimmed(lh.local_betti(tree, [0], epsilon=scale)) for scale in scales] == [[1], [], [], [0, 1]]


@pytest.mark.parametrize("simplex", [[1, 0], (0, 1), np.array([1, 0]), np.array([0, 1], dtype=np.uint8)])
def test_a_simplex_is_any_sequence_of_vertices_in_any_order(simplex):
    assert trimmed(lh.local_betti(tree_of(closure(BOOK)), simplex)) == [0, 0, 2]


def test_vertex_ids_may_be_sparse_and_filtration_values_negative():
    ids = [3, 10, 11, 500, 70_000, 70_001, 10**6, 2**31 - 1]
    cells = {tuple(ids[v] for v in cell): value - 4.0 for cell, value in random_complex(0).items()}
    tree = tree_of(cells)
    for simplex in (cell for cell in cells if len(cell) <= 2):
        expected = star_barcode(open_star(cells, simplex), 3)
        assert_same_barcode(lh.local_persistence(tree, simplex, max_degree=3), expected)


def test_alpha_complex_is_read_literally():
    tree = gudhi.AlphaComplex(points=cloud(0, n=25, dimension=3)).create_simplex_tree()
    cells = cells_of(tree)
    for vertex in range(25):
        expected = star_barcode(open_star(cells, [vertex]), 3)
        assert_same_barcode(lh.local_persistence(tree, [vertex], max_degree=3), expected)


@pytest.mark.parametrize("flag", [True, False])
@every_reader
def test_the_tree_is_never_modified(read, flag):
    tree = rips_tree(distances(cloud(0, n=15, dimension=3)), 2.5, 2)
    before, diagram = cells_of(tree), tree.persistence()
    read(tree, flag=flag)
    lh.link(tree, [0]).insert([98, 99])
    assert cells_of(tree) == before
    assert tree.persistence() == diagram


@every_reader
def test_a_truncated_flag_filtration_is_refused_naming_both_choices(read):
    with pytest.raises(ValueError, match="flag=True") as refusal:
        read(solid_simplex_cut_to_triangles(), max_degree=2)
    assert "flag=False" in str(refusal.value)


def test_flag_chooses_between_the_skeleton_and_the_flag_complex():
    tree = solid_simplex_cut_to_triangles()
    for flag, expected in [(False, [0, 0, 3]), (True, [0, 0, 0])]:
        options = {"max_degree": 2, "flag": flag}
        assert lh.local_betti(tree, [0], **options).tolist() == expected
        assert [len(bars) for bars in lh.local_persistence(tree, [0], **options)[1:]] == expected[1:]
        assert lh.LocalHomology(**options).fit(tree).betti_.tolist() == [expected] * 5
        assert lh.sweep(tree, [2], **options).betti[0].tolist() == [expected] * 5
        persistent = lh.PersistentLocalHomology(max_epsilon=2, **options).fit(tree)
        assert persistent.betti(2).tolist() == [expected] * 5


def test_truncation_above_the_requested_degrees_is_accepted():
    D = distances(cloud(0, n=25))
    epsilon = scale_for(D, 10)
    tree = rips_tree(D, epsilon, 3)
    assert rips_tree(D, epsilon, 4).dimension() == 4
    expected = [rips_betti(D, [v], epsilon, 2) for v in range(25)]
    assert [lh.local_betti(tree, [v], max_degree=2).tolist() for v in range(25)] == expected
    assert lh.LocalHomology(max_degree=2).fit(tree).betti_.tolist() == expected


def test_a_skeleton_that_lacks_no_clique_is_accepted():
    octahedron = rips_tree(distances(cross_polytope(3)), 1.5, 2)
    assert trimmed(lh.local_betti(octahedron, [0])) == [0, 0, 1]
    assert lh.LocalHomology().fit(octahedron).betti_.tolist() == [[0, 0, 1, 0]] * 6


def test_cliques_missing_only_above_epsilon_are_no_reason_to_refuse():
    tree = rips_tree(distances([[0.0], [1], [2], [3]]), 3, 1)
    assert trimmed(lh.local_betti(tree, [1], epsilon=1.5)) == [0, 1]


def test_a_complex_that_is_no_flag_skeleton_is_read_literally():
    cells = closure([(0, 1, 2), (0, 3), (0, 4), (3, 4)])
    expected = star_betti(open_star(cells, [0]), 2)
    assert lh.local_betti(tree_of(cells), [0], max_degree=2).tolist() == expected == [0, 2, 0]
    assert lh.local_betti(tree_of(cells), [0], max_degree=2, flag=True).tolist() == [0, 1, 0]


def test_flag_reads_only_the_graph():
    D = distances(cloud(1, n=20))
    horizon = scale_for(D, 11)
    tree = rips_tree(D, horizon, 2)
    triangles = [cell for cell in cells_of(tree) if len(cell) == 3]
    for triangle in triangles:
        tree.assign_filtration(triangle, 100.0)
    simplices = [(v,) for v in range(20)] + triangles[::10]
    assert_same_barcodes(
        [lh.local_persistence(tree, simplex, max_degree=4, flag=True) for simplex in simplices],
        [rips_barcode(D, simplex, horizon, 4) for simplex in simplices],
    )


@pytest.mark.parametrize("function", [lh.local_betti, lh.local_persistence])
def test_a_link_over_budget_is_refused(function):
    graph = rips_tree(distances(cross_polytope(8)), 1.5, 1)
    with pytest.raises(lh.BudgetError, match="max_simplices"):
        function(graph, [0], flag=True, max_simplices=100)
    assert len(function(graph, [0], flag=True, max_simplices=10_000)) >= 8


@pytest.mark.parametrize("walk", ["get_simplices()", "get_filtration()", "get_skeleton(1)"])
def test_a_link_can_be_walked_without_being_kept(walk):
    tree = gudhi.SimplexTree()
    tree.insert([0, 1, 2], 0.5)
    simplices = eval(f"lh.link(tree, [0]).{walk}")
    assert sorted(simplices) == [([1], 0.5), ([1, 2], 0.5), ([2], 0.5)]
    assert pickle.loads(pickle.dumps(lh.link(tree, [0]))) == lh.link(tree, [0]).copy()
