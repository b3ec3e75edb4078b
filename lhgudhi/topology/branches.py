"""The main branches of merge trees: the components of a filtration that hold the most, for longest."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.compiled import helper, kernel
from lhgudhi.geometry.graphs import Filtrations
from lhgudhi.topology.merge_tree import merge_tree


class Branches(NamedTuple):
    """`founders[link, rank]` is a vertex or -1; `killers` its edge or -1; `ranks[vertex]` its branch or -1."""

    founders: Array
    killers: Array
    ranks: Array


def main_branches(links: Filtrations, horizons: Array, count: int, shortest: float) -> Branches:
    """The oldest component of each filtration, and those of largest area: size integrated over the bar.

    A branch holds its component as it is just before it first meets another branch. Edges must come in the
    order they enter.
    """
    killers, elders = merge_tree(links)
    owners, vertices = owners_of(links.vertex_starts), len(links.births)
    by_edge = np.full(len(links.values) + 1, -1)
    by_edge[killers] = np.arange(vertices)
    dying = by_edge[:-1][by_edge[:-1] >= 0]
    deaths = np.where(killers < 0, horizons[owners], np.append(links.values, 0)[killers])
    sizes, areas = np.ones(vertices, np.int64), -links.births
    _grow(dying, elders, deaths, sizes, areas)
    areas += sizes * deaths

    bars = np.flatnonzero((killers < 0) | (deaths - links.births > shortest))
    bars = bars[np.lexsort((killers[bars] >= 0, links.births[bars], owners[bars]))]
    areas[bars[np.diff(owners[bars], prepend=-1) > 0]] = np.inf
    bars = bars[np.lexsort((-areas[bars], owners[bars]))]
    places = np.arange(len(bars)) - np.searchsorted(owners[bars], owners[bars])
    bars, places = bars[places < count], places[places < count]
    founders, states, ranks = (
        np.full((len(horizons), count), -1),
        np.full(vertices, _NO_BRANCH),
        np.full(vertices, -1),
    )
    founders[owners[bars], places], states[bars] = bars, places
    _assign(dying, elders, states, np.full(vertices, -1), np.arange(vertices), ranks)
    return Branches(founders, np.append(killers, -1)[founders], ranks)


_NO_BRANCH, _CLOSED = -1, -2


@kernel
def _grow(dying: Array, elders: Array, deaths: Array, sizes: Array, areas: Array) -> None:
    for vertex in dying:
        sizes[elders[vertex]] += sizes[vertex]
        areas[elders[vertex]] -= sizes[vertex] * deaths[vertex]


@helper
def _close(root: int, states: Array, following: Array, ranks: Array) -> None:
    member = root if states[root] >= 0 else -1
    while member >= 0:
        ranks[member], member = states[root], following[member]
    states[root] = _CLOSED


@kernel
def _assign(dying: Array, elders: Array, states: Array, following: Array, lasts: Array, ranks: Array) -> None:
    # A component is a chain through `following`; its root's state is the rank of the open branch in it.
    for young in dying:
        old = elders[young]
        if states[young] != _NO_BRANCH and states[old] != _NO_BRANCH:
            _close(young, states, following, ranks)
            _close(old, states, following, ranks)
        elif states[young] != _NO_BRANCH:
            states[old], states[young] = states[young], _CLOSED
        following[lasts[old]], lasts[old] = young, lasts[young]
    for root in range(len(states)):
        _close(root, states, following, ranks)
