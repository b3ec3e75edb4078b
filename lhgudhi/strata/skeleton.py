"""The skeleton of a sample of curves: a graph along its middle, in which no two parts touch by chance.

Lengths are in widths. A point's width is its noise or, in a sparse sample, about one gap between points.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lhgudhi._runtime.arrays import Array, owners_of, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import Space, ThinSpace
from lhgudhi.strata.noise import pooled, spacing

if TYPE_CHECKING:
    import networkx as nx

BAND = 2.5  # the radius within which points are averaged
TWIG = 4.5  # the shortest arc, and the widest gap in the sample
LOOP = 20.0  # the shortest loop, and how far a dense curve outshines its surroundings
_FAINT = 0.13  # of the density of the surroundings
_STRAIGHT = 0.6, 0.8  # of the nodes must line up, without noise and with it
_OTHER_WIDTHS = 0.85, 1.2


class Skeleton(NamedTuple):
    nodes: Array
    widths: Array
    edges: Array

    @classmethod
    def of(cls, graph: "nx.Graph", nodes: Array, widths: Array) -> "Skeleton":
        kept = np.array(sorted(graph), int)
        return cls(nodes[kept], widths[kept], np.searchsorted(kept, np.array(graph.edges).reshape(-1, 2)))

    @property
    def degrees(self) -> Array:
        return np.bincount(self.edges.ravel(), minlength=len(self.nodes))

    def lasting(self, others: "list[Skeleton]") -> tuple[Array, float]:
        """For each node, the share of all these skeletons that have its like nearby; and that of all junctions."""
        from scipy.spatial import KDTree

        def found(one: Skeleton, other: Skeleton) -> Array:
            gaps = KDTree(other.nodes).query(one.nodes)[0]
            forks = KDTree(other.nodes[other.degrees > 2]).query(one.nodes)[0]
            return np.where(one.degrees > 2, forks, gaps) <= TWIG * one.widths

        shares = np.mean([found(self, other) for other in [self, *others]], axis=0)
        pairs = [pair for other in others for pair in [(self, other), (other, self)]]
        forks = np.concatenate([[True], *(found(one, other)[one.degrees > 2] for one, other in pairs)])
        return shares, float(forks.mean())


def skeletons(points: Array, noise: Array, work: Work) -> list[Skeleton]:
    """The skeleton, then those at other widths; none if the averaged points do not line up."""
    space = ThinSpace(points)
    step = min(8, len(points) // 15 + 1)  # in a small sample, far neighbours lie round a bend
    second, _, far = spacing(space, 3 * step, work)
    near, far = spacing(space, step, work)[2] * 8 / step, far * 8 / step
    widths = np.max([noise, far / 10, 0.3 * near], axis=0)
    # A random sample has far wider gaps than an even one. Neighbours tell how wide only while they lie in a row.
    in_a_row = np.clip(2 * (far / near - 2), 0, 1)
    gaps = 5.5 * in_a_row * min(np.quantile(second / far, 0.9), 0.2) * far
    nodes = _nodes(space, widths, gaps, work)
    if len(nodes[0]) < 8 or _straightness(ThinSpace(nodes[0])) < _STRAIGHT[int(noise.any())]:
        return []
    others = (_nodes(space, factor * widths, gaps, work) for factor in _OTHER_WIDTHS)
    found = [_joined(*each) for each in [nodes, *others]]
    return found if all(len(skeleton.edges) for skeleton in found) else []


def _straightness(space: Space) -> float:
    """The share of points whose two nearest neighbours lie about in line with them, and the next ones well beyond."""
    (first, a), (second, b), (_, far) = (search.ranked(space, space, rank) for rank in (1, 2, 6))
    across = np.linalg.norm(space.data[first] - space.data[second], axis=1)
    return float(np.mean((np.abs(a**2 + b**2 - across**2) > a * b) & (far > 1.7 * b)))


def _balls(points: Array, radii: Array, work: Work) -> "csr_array":
    parts, shared = slices(len(points), 1024), (ThinSpace(points), radii)
    found = Neighbours.stack(work.map("Following curves", _ball_block, shared, parts, len(parts)))
    return csr_array((np.ones(len(found.members)), found.members, found.starts), (len(points),) * 2)


def _ball_block(shared: tuple[Space, Array], part: slice) -> Neighbours:
    space, radii = shared
    return search.balls(space.subspace(part), space, radii[part])


def _nodes(space: Space, widths: Array, gaps: Array, work: Work) -> tuple[Array, ...]:
    """Well-spread points along the middle, their widths and usual gaps, and the pairs that the sample connects.

    Last comes, for each pair, the leap from the points of one to those of the other.
    """
    cells, chosen, owners = pooled(space, widths / 2, np.ones(len(space)), work)
    masses, widths, gaps = np.bincount(owners).astype(float), widths[chosen], gaps[chosen]
    density = _balls(cells, BAND * widths, work) @ masses / widths
    _, coarse, regions = pooled(ThinSpace(cells), BAND * widths, masses, work)
    far = _balls(cells[coarse], LOOP * widths[coarse], work)
    usual = (far @ np.bincount(regions, masses * density)) / (far @ np.bincount(regions, masses))
    bright = density > _FAINT * usual[regions]
    cells, masses, widths = cells[bright], masses[bright], widths[bright]
    moved, gaps = cells, np.maximum(gaps[bright], TWIG * widths)
    for _ in range(2):
        near = _balls(moved, BAND * widths, work)
        moved = (near @ (moved * masses[:, None])) / (near @ masses)[:, None]
    nodes, chosen, owners = pooled(ThinSpace(moved), widths, masses, work)
    near = _balls(cells, gaps, work)
    near = near.multiply(near.T)
    tails, heads = owners_of(near.indptr), near.indices
    tails, heads = (ends[owners[tails] < owners[heads]] for ends in (tails, heads))
    keys, which = np.unique(owners[tails] * len(nodes) + owners[heads], return_inverse=True)
    leaps = np.full(len(keys), np.inf)
    np.minimum.at(leaps, which, np.linalg.norm(cells[tails] - cells[heads], axis=1) / widths[tails])
    return nodes, widths[chosen], gaps[chosen], np.column_stack(np.divmod(keys, len(nodes))), leaps


def _joined(nodes: Array, widths: Array, gaps: Array, pairs: Array, leaps: Array) -> Skeleton:
    """The shortest spanning forest, with the pairs that close a long loop, and without its twigs."""
    import networkx as nx

    def length(u: Array, w: Array) -> Array:
        return 2 * np.linalg.norm(nodes[u] - nodes[w], axis=-1) / (widths[u] + widths[w])

    def close_loops(pairs: Array, allowed: Callable[[int, int], bool], least: float = LOOP) -> None:
        lengths = length(*pairs.T)
        for at in np.argsort(lengths, kind="stable"):
            u, w = pairs[at].tolist()
            if allowed(u, w) and w not in nx.single_source_dijkstra_path_length(graph, u, least):
                graph.add_edge(u, w, weight=lengths[at])

    whole = nx.empty_graph(len(nodes))
    whole.add_weighted_edges_from(zip(*pairs.T.tolist(), length(*pairs.T)))
    nx.set_edge_attributes(whole, dict(zip(map(tuple, pairs.tolist()), length(*pairs.T) + leaps)), "cost")
    graph = nx.minimum_spanning_tree(whole, "cost")
    close_loops(pairs[length(*pairs.T) + leaps < TWIG], lambda u, w: not graph[u].keys() & {w, *graph[w]})
    prune(pruned := graph.copy(), length, TWIG)
    near, ahead = _near_tips(pruned, nodes, gaps)
    close_loops(near[length(*near.T) < TWIG], lambda u, w: graph.degree(u) == graph.degree(w) == 1, LOOP / 2)
    close_loops(
        near[ahead], lambda u, w: graph.degree(u) == 1 and (graph.degree(w) <= 1 or whole.has_edge(u, w))
    )
    prune(graph, length, TWIG)
    for piece in list(nx.connected_components(graph)):
        if graph.subgraph(piece).size("weight") < TWIG:
            graph.remove_nodes_from(piece)
    return Skeleton.of(graph, nodes, widths)


def _near_tips(graph: "nx.Graph", nodes: Array, gaps: Array) -> tuple[Array, Array]:
    """The pairs of a tip and a node across a gap that averaging has widened, and whether the tip points at the node."""
    import networkx as nx

    tips, space = np.array([node for node, degree in graph.degree if degree == 1], int), ThinSpace(nodes)
    near = search.balls(space.subspace(tips), space, 2 * gaps[tips])
    behind = [nodes[list(nx.single_source_shortest_path_length(graph, tip, 3))].mean(axis=0) for tip in tips]
    rows = owners_of(near.starts)
    headings = (nodes[tips] - np.reshape(behind, (len(tips), nodes.shape[1])))[rows]
    along = np.einsum("ij,ij->i", headings, nodes[near.members] - nodes[tips[rows]])
    ahead = along > np.linalg.norm(headings, axis=1) * near.distances / 2
    return np.column_stack([tips[rows], near.members]), ahead


def prune(graph: "nx.Graph", length: Callable[[Array, Array], Array], least: float) -> None:
    """Twigs go shortest first, so that of a forked tip one prong stays."""

    def twig(tip: int) -> tuple[float, list[int]]:
        path = [tip, *graph[tip]]
        while graph.degree(path[-1]) == 2:
            path += set(graph[path[-1]]) - {path[-2]}
        return float(length(*np.array(path)[[0, -1]])), path

    count = -1
    while count != len(graph):
        count = len(graph)
        for reach, path in sorted(twig(node) for node, degree in graph.degree if degree == 1):
            if reach < least and graph.degree(path[-1]) > 2:
                graph.remove_nodes_from(path[:-1])
