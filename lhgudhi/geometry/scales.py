"""Scales chosen from the data: the radius at which a point has a given number of neighbours on average."""

import math
from dataclasses import replace

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.rounding import Rounding
from lhgudhi.geometry.search import check_edges, radius_graph
from lhgudhi.geometry.spaces import Space

_TINY = 36  # with fewer other points than this, neighbour counts shrink in proportion


def pair_count(neighbours: float, points: int) -> int:
    return math.ceil(neighbours * min(points - 1, _TINY) * points / (2 * _TINY))


def scale_after(lengths: Array, pairs: int, rounding: Rounding) -> float:
    """Midway between the `pairs`-th smallest length, with its ties, and the next one, if there is one."""
    if not len(lengths):
        return 0.0
    last = min(pairs, len(lengths)) - 1
    below = lengths[lengths <= rounding.reach(np.partition(lengths, last)[last])].max()
    above = lengths[lengths > below].min(initial=np.inf)
    return float(below if above == np.inf else below + (above - below) / 2)


def holds(graph: Neighbours, pairs: int, rounding: Rounding) -> bool:
    """Whether a radius graph has the `pairs` shortest distances and the next distinct one."""
    longest = graph.distances.max(initial=0)
    # There must be room for the ties of the last pair, and for those of the scale after it.
    return bool((graph.distances < longest - 3 * (rounding.reach(longest) - longest)).sum() >= 2 * pairs)


def shortest_pairs(space: Space, pairs: int, work: Work) -> Neighbours:
    """A radius graph that holds the `pairs` shortest distances and the next distinct one.

    The radius comes from the same question asked of a random eighth, so it is rarely too small.
    """
    count, wanted = len(space), 1.2 * pairs
    check_edges(pairs, work)
    # The search overshoots; the budget is for the graph that is kept.
    work = replace(work, max_edges=max(work.max_edges, 4 * pairs, 2**16))
    sample = space.subspace(np.sort(np.random.default_rng(0).permutation(count)[: max(count // 8, 128)]))
    while True:
        radius = math.inf
        share = math.ceil(wanted * (len(sample) / count) ** 2) + 16
        if count > 256 and share < math.comb(len(sample), 2):
            lengths = shortest_pairs(
                sample, share, replace(work, block_size=None, verbose=False, checkpoint=None)
            ).edges()[1]
            beyond = lengths[lengths > scale_after(lengths, share, space.rounding)]
            radius = beyond.min(initial=np.inf)
        graph = radius_graph(space, radius, work)
        if holds(graph, pairs, space.rounding) or radius == math.inf:
            return graph
        wanted *= min(8, max(1.5, 3 * pairs / (len(graph.members) + 1)))
