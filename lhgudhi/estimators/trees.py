"""Links and local homology of one simplex of a `gudhi.SimplexTree`. Only its surroundings are read."""

import itertools
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.data import simplex_trees
from lhgudhi.data.simplex_trees import Simplex
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.topology import local
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.cells import Cells
from lhgudhi.topology.held_tree import HeldTree

if TYPE_CHECKING:
    import gudhi

Star = list[tuple[list[int], float]]


def link(tree: "gudhi.SimplexTree", simplex: Simplex) -> "gudhi.SimplexTree":
    """The link of a simplex σ, read literally, with the same vertex ids. Each simplex τ in it carries the value of σ ∪ τ.

    Examples
    --------
    >>> import gudhi, lhgudhi as lh
    >>> tree = gudhi.SimplexTree()
    >>> _ = tree.insert([0, 1, 2], 0.5)
    >>> list(lh.link(tree, [0, 1]).get_simplices())
    [([2], 0.5)]
    """
    vertices = simplex_trees.as_simplex(tree, simplex)
    return _link_tree(_star(tree, vertices), vertices)


def local_betti(
    tree: "gudhi.SimplexTree",
    simplex: Simplex,
    epsilon: float = np.inf,
    max_degree: int | None = None,
    *,
    flag: bool | None = None,
    homology_coeff_field: int = 2,
    max_simplices: int = checks.MAX_SIMPLICES,
) -> Array:
    """The local Betti numbers of a simplex, indexed by degree, in the part of the tree up to `epsilon`.

    For every vertex and edge at once, `LocalHomology().fit(tree)` is much faster than a loop.

    Parameters
    ----------
    max_degree : int, optional
        By default every degree.
    flag : bool, optional
        True reads the tree as the flag complex of its graph; False reads it literally. By default it is
        read literally, but a flag complex that was cut off low enough to change the answer is refused.

    Examples
    --------
    >>> import gudhi, lhgudhi as lh
    >>> tree = gudhi.RipsComplex(points=[[0], [1], [2]]).create_simplex_tree(2)
    >>> lh.local_betti(tree, [1], epsilon=1).tolist()
    [0, 1, 0]
    """
    epsilon = checks.number("epsilon", epsilon, -np.inf)
    work = Work(homology_coeff_field, max_simplices)
    barcode, width = _barcode(tree, simplex, epsilon, max_degree, flag, work)
    return barcode.betti(0, width)[0]


def local_persistence(
    tree: "gudhi.SimplexTree",
    simplex: Simplex,
    max_degree: int | None = None,
    *,
    flag: bool | None = None,
    homology_coeff_field: int = 2,
    max_simplices: int = checks.MAX_SIMPLICES,
) -> list[Array]:
    """The local barcode of a simplex from its birth on: an array of shape (k, 2) for each degree.

    The options are those of `local_betti`. A bar that never ends dies at `inf`.

    Examples
    --------
    >>> import gudhi, lhgudhi as lh
    >>> tree = gudhi.RipsComplex(points=[[0], [1], [2]]).create_simplex_tree(2)
    >>> lh.local_persistence(tree, [1])[1].tolist()
    [[1.0, 2.0]]
    """
    work = Work(homology_coeff_field, max_simplices)
    barcode, width = _barcode(tree, simplex, None, max_degree, flag, work)
    return barcode.diagrams(0, width)


def _barcode(
    tree: "gudhi.SimplexTree",
    simplex: Simplex,
    epsilon: float | None,
    max_degree: int | None,
    flag: bool | None,
    work: Work,
) -> tuple[Barcodes, int]:
    """The barcode and its number of degrees; at one `epsilon`, with every value up to it moved to 0."""
    vertices, max_degree = simplex_trees.as_simplex(tree, simplex), checks.degree(max_degree)
    checks.choice("flag", flag, (None, True, False))
    faces = _faces(tree, vertices, flag)
    if epsilon is not None and faces.max() > epsilon:
        raise simplex_trees.absent(vertices, f" at epsilon={epsilon:g}: it enters at {faces.max():g}")

    def timed(values: ArrayLike) -> Array:
        return np.asarray(values, float) if epsilon is None else (np.asarray(values) > epsilon).astype(float)

    born, horizon = timed([faces.max()]), np.array([np.inf if epsilon is None else 0.0])
    if flag:
        around, graph = _flag_link(tree, vertices)
        around, graph = (
            part._replace(distances=timed(part.distances)).within(horizon[0]) for part in (around, graph)
        )
        with local.naming(lambda _: f"the simplex {vertices}", work):
            barcode = local.flag_barcodes(graph, around, born, horizon, len(vertices), max_degree, work)
    else:
        star = _star(tree, vertices)
        if flag is None and (max_degree is None or max_degree >= tree.dimension()):
            _refuse_truncation(tree, vertices, np.inf if epsilon is None else epsilon, len(star))
        ids = np.unique(list(itertools.chain(*(cell for cell, _ in star))))
        cells = Cells.read(star, ids)
        cells = cells._replace(values=timed(cells.values))
        barcode = local.cell_barcodes(
            cells, np.searchsorted(ids, [vertices]), born, horizon, max_degree, work
        )
    return barcode, barcode.width(max_degree, tree.dimension())


def _faces(tree: "gudhi.SimplexTree", vertices: list[int], flag: bool | None) -> Array:
    """The values that decide when the simplex enters: its own, or in a flag complex its edges' and vertices'."""
    faces = list(itertools.combinations_with_replacement(vertices, 2)) if flag else [vertices]
    if not all(tree.find(list(set(face))) for face in faces):
        raise simplex_trees.absent(vertices)
    values = np.array([tree.filtration(list(set(face))) for face in faces])
    simplex_trees.check_values(values)
    return values


def _star(tree: "gudhi.SimplexTree", vertices: list[int]) -> Star:
    _faces(tree, vertices, False)
    # GUDHI gives no star for a top simplex.
    star = tree.get_star(vertices) or [(vertices, tree.filtration(vertices))]
    values = np.array([value for _, value in star])
    simplex_trees.check_values(values)
    found = _link_tree(star, vertices)
    if values.min() < tree.filtration(vertices) or found.make_filtration_non_decreasing():
        raise simplex_trees.not_a_filtration()
    return star


def _link_tree(star: Star, vertices: list[int]) -> HeldTree:
    found, own = HeldTree(), set(vertices)
    for cell, value in sorted(star, key=lambda pair: len(pair[0]))[1:]:
        rest = [vertex for vertex in cell if vertex not in own]
        found.insert(rest, np.inf)
        found.assign_filtration(rest, value)
    return found


def _flag_link(tree: "gudhi.SimplexTree", vertices: list[int]) -> tuple[Neighbours, Neighbours]:
    """The common neighbours of the vertices, numbered from 0, and the graph among them."""
    first = vertices[0]
    others = [u + v - first for (u, v), _ in tree.get_cofaces([first], 1)]
    members = [u for u in others if u not in vertices and all(tree.find([u, v]) for v in vertices)]
    entries = np.array([np.max([tree.filtration([u, v]) for v in vertices]) for u in members], float)
    pairs = itertools.combinations(range(len(members)), 2)
    edges = [(i, j) for i, j in pairs if tree.find([members[i], members[j]])]
    lengths = np.array([tree.filtration([members[i], members[j]]) for i, j in edges], float)
    simplex_trees.check_values(np.concatenate([entries, lengths]))
    births = np.array([tree.filtration([u]) for u in members], float)
    below = any(
        tree.filtration([u, v]) < tree.filtration([w]) for u in members for v in vertices for w in (u, v)
    )
    if below or any(length < births[[i, j]].max() for (i, j), length in zip(edges, lengths)):
        raise simplex_trees.not_a_filtration()
    around = Neighbours(np.array([0, len(members)]), np.arange(len(members), dtype=np.int32), entries)
    tails, heads = np.array(edges, np.int32).reshape(-1, 2).T
    return around, Neighbours.graph(len(members), tails, heads, lengths)


def _refuse_truncation(
    tree: "gudhi.SimplexTree", vertices: list[int], epsilon: float, star_size: int
) -> None:
    around, graph = _flag_link(tree, vertices)
    present, missing = around.distances <= epsilon, tree.dimension() + 2 - len(vertices)
    graph = graph.where(
        (graph.distances <= epsilon) & present[graph.members] & np.repeat(present, graph.sizes)
    )
    if present.any() if missing == 1 else simplex_trees.has_clique(graph, missing, star_size):
        if not simplex_trees.is_flag_around(tree, vertices[0]):
            return
        whole = simplex_trees.read_cells(tree, simplex_trees.vertex_ids(tree), 1).graph()[1]
        if simplex_trees.is_flag_skeleton(tree, whole):
            raise simplex_trees.ambiguous(tree.dimension())
