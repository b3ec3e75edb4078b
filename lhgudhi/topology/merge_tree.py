"""Connected components of filtered graphs by the elder rule. Unlike a diagram, this knows their members."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, find_root
from lhgudhi._runtime.compiled import kernel
from lhgudhi.geometry.graphs import Filtrations


class MergeTree(NamedTuple):
    """For each vertex, the edge that ends the component it founded and the founder that absorbs it, or -1."""

    killers: Array
    elders: Array


def merge_tree(links: Filtrations) -> MergeTree:
    """Edges must come in the order they enter. Of two equally old components, the lower vertex's lives."""
    tree = MergeTree(np.full(len(links.births), -1), np.full(len(links.births), -1))
    _elder_rule(*links[:5], np.arange(len(links.births)), *tree)
    return tree


@kernel
def _elder_rule(
    vertex_starts: Array,
    births: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    founders: Array,
    killers: Array,
    elders: Array,
) -> None:
    for link in range(len(vertex_starts) - 1):
        first = vertex_starts[link]
        for edge in range(edge_starts[link], edge_starts[link + 1]):
            a, b = find_root(founders, first + tails[edge]), find_root(founders, first + heads[edge])
            if a != b:
                if births[b] < births[a] or (births[b] == births[a] and b < a):
                    a, b = b, a
                founders[b], elders[b], killers[b] = a, a, edge
