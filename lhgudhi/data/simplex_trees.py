"""Reads GUDHI's complexes, which are never modified, and decides between the literal and the flag reading."""

import numbers
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.topology.cells import Cells
from lhgudhi.topology.cliques import count_cliques

if TYPE_CHECKING:
    import gudhi

# Its vertices, or one vertex alone.
Simplex: TypeAlias = Iterable[int] | int


def is_complex(X: object) -> bool:
    return hasattr(X, "get_skeleton") or hasattr(X, "create_simplex_tree")


def check_tree(tree: "gudhi.SimplexTree") -> None:
    import gudhi

    if not isinstance(tree, gudhi.SimplexTree):
        hint = "; call its create_simplex_tree first" if is_complex(tree) else ""
        raise TypeError(f"expected a gudhi.SimplexTree, not {type(tree).__name__}{hint}")
    if tree.is_empty():
        raise ValueError("the complex is empty")


def as_simplex(tree: "gudhi.SimplexTree", simplex: Simplex) -> list[int]:
    """The sorted vertices of a simplex, each of them in the tree."""
    check_tree(tree)
    vertices = list(simplex) if np.iterable(simplex) else [simplex]
    if not vertices or not all(isinstance(v, numbers.Integral) and not isinstance(v, bool) for v in vertices):
        raise ValueError(f"a simplex is a non-empty list of vertex ids, not {simplex!r}")
    if len(set(vertices)) < len(vertices):
        raise ValueError(f"the simplex {simplex!r} repeats a vertex")
    vertices = sorted(map(int, vertices))
    if not all(abs(v) < 2**31 and v != -1 and tree.find([v]) for v in vertices):
        raise absent(vertices)
    return vertices


def absent(simplex: list[int], when: str = "") -> ValueError:
    return ValueError(f"the simplex {simplex} is not in the complex{when}")


def not_a_filtration() -> ValueError:
    return ValueError(
        "a simplex of the tree enters before one of its faces; call tree.make_filtration_non_decreasing()"
    )


def check_values(values: Array) -> None:
    if np.isnan(values).any() or (values == -np.inf).any():
        raise ValueError("the tree has a filtration value that is NaN or minus infinity")


def vertex_ids(tree: "gudhi.SimplexTree") -> Array:
    check_tree(tree)
    ids = np.array(sorted(simplex[0] for simplex, _ in tree.get_skeleton(0)))
    if -1 in ids:
        raise ValueError("the tree has the vertex -1, which GUDHI reserves")
    return ids


def read_cells(tree: "gudhi.SimplexTree", ids: Array, dimension: int) -> Cells:
    """The skeleton of a tree, checked to be a filtration."""
    cells = Cells.read(tree.get_skeleton(dimension), ids)
    check_values(cells.values)
    skeleton = tree.copy()
    skeleton.prune_above_dimension(dimension)
    if skeleton.make_filtration_non_decreasing():
        raise not_a_filtration()
    return cells


def clique_counts(graph: Neighbours, largest: int, cap: int) -> Array:
    """The number of cliques of each size in one graph."""
    edges = graph.edges()[0]
    return count_cliques(np.array([0, len(graph.starts) - 1]), edges[:, 0], edges[:, 1], largest, cap)[0]


def has_clique(graph: Neighbours, size: int, smaller: int) -> bool:
    """Whether a graph with at most `smaller` cliques below a size has one of that size."""
    return bool(clique_counts(graph, size, smaller)[size])


def is_flag_skeleton(tree: "gudhi.SimplexTree", graph: Neighbours) -> bool:
    """Whether the tree is what expanding its own graph to its own dimension gives."""
    dimension, total = tree.dimension(), tree.num_simplices()
    # Counting first keeps the expansion no larger than the tree.
    if clique_counts(graph, dimension + 1, total).sum() != total:
        return False
    expanded = tree.copy()
    expanded.prune_above_dimension(1)
    expanded.expansion(dimension)
    return bool(expanded == tree)


def is_flag_around(tree: "gudhi.SimplexTree", vertex: int) -> bool:
    """The same of a vertex and its neighbours alone: other trees nearly always fail there already."""
    size = tree.dimension() + 1

    def holds(clique: list[int], value: float, common: list[int]) -> bool:
        if not tree.find(clique) or tree.filtration(clique) != value:
            return False
        for at, new in enumerate(common if len(clique) < size else []):
            entry = max(value, *(tree.filtration([old, new]) for old in clique))
            if not holds([*clique, new], entry, [u for u in common[at + 1 :] if tree.find([new, u])]):
                return False
        return True

    near = [vertex, *(u + v - vertex for (u, v), _ in tree.get_cofaces([vertex], 1))]
    return all(
        holds([v], tree.filtration([v]), [u for u in near[at + 1 :] if tree.find([u, v])])
        for at, v in enumerate(near)
    )


def ambiguous(dimension: int) -> ValueError:
    return ValueError(
        f"the tree is a flag (Rips) complex cut off at dimension {dimension}, which changes its local homology "
        f"from degree {dimension} on. Pass flag=True for the whole flag complex of its graph, "
        "or flag=False for the tree as it stands"
    )
