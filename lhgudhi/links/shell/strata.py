"""Grows clusters of equal links into strata. Lengths are in radii, and masses in balls of half a radius.

A shell sees a singularity from almost a radius away and loses sight of it near a boundary, so the points
with crowded links form a broad zone with gaps. Strata grow from the clusters on its sides until they meet,
and the singular set is the ridge of the zone together with the fronts where they do.
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, components
from lhgudhi.links.shell.shells import Signs

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BOUNDARY, REGULAR, SINGULAR, UNDETERMINED = range(4)
_ZONE, _CERTAIN = 0.25, 0.6  # shares of crowded links among a point's contacts
_RIM = 1.5  # so far from a stratum, its boundary may pass for a stratum of lower dimension
_FRONT, _RIDGE = 0.35, 0.65
_LEAST_MASS = 1.0
_POINT = 3.0  # the widest singular set that is a point


class Contacts(NamedTuple):
    """The pairs of nearby centres, and their distances."""

    pairs: Array
    lengths: Array


class Sorting(NamedTuple):
    """For each centre: its stratum, its kind, and the dimension of its stratum or -1."""

    labels: Array
    kinds: Array
    dimensions: Array


class _Graph:
    def __init__(self, count: int, contacts: Contacts) -> None:
        self.count, self.lengths = count, contacts.lengths
        self.tails, self.heads = np.ascontiguousarray(contacts.pairs.T)

    def only(self, edges: Array) -> "_Graph":
        return _Graph(self.count, Contacts(np.column_stack([self.tails[edges], self.heads[edges]]), self.lengths[edges]))

    def among(self, points: Array) -> "_Graph":
        return self.only(points[self.tails] & points[self.heads])

    def agreeing(self, values: Array) -> "_Graph":
        return self.only(values[self.tails] == values[self.heads])

    @cached_property
    def _matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        ends = np.r_[self.tails, self.heads], np.r_[self.heads, self.tails]
        return csr_array((np.tile(self.lengths + 1e-9, 2).astype(float), ends), (self.count, self.count))

    @cached_property
    def masses(self) -> Array:
        return 1 / self._totals(np.ones(self.count))

    def _totals(self, values: Array) -> Array:
        there = np.bincount(self.tails, values[self.heads], self.count)
        return values + there + np.bincount(self.heads, values[self.tails], self.count)

    def share(self, marked: Array) -> Array:
        """Of each point and its contacts, the share that is marked."""
        return self._totals(marked.astype(float)) * self.masses

    def highest(self, values: Array) -> Array:
        """Of each point and its contacts."""
        found = values.copy()
        np.maximum.at(found, self.tails, values[self.heads])
        np.maximum.at(found, self.heads, values[self.tails])
        return found

    def pieces(self) -> Array:
        return components(self.count, self.tails, self.heads)

    def nearest(self, sources: Array, limit: float = np.inf) -> tuple[Array, Array]:
        """The length of the way to the nearest source, and that source or -1."""
        from scipy.sparse.csgraph import dijkstra

        if not sources.any():
            return np.full(self.count, np.inf), np.full(self.count, -1)
        options = {"limit": limit, "min_only": True, "return_predecessors": True}
        lengths, _, origins = dijkstra(self._matrix, indices=np.flatnonzero(sources), **options)
        return lengths, np.maximum(origins, -1)


def sort_points(contacts: Contacts, signs: Signs, clustered: Array) -> Sorting:
    """`clustered` marks the centres whose clusters are large enough to found a stratum."""
    graph = _Graph(len(clustered), contacts)
    crowding = graph.share(signs.crowded)
    zone = crowding > _ZONE
    cores = _cores(graph, np.where(clustered & ~zone & ~signs.crowded, signs.dimensions, -1), zone)
    regions, dimensions = _regions(graph, cores, zone)
    singular = _singular_set(graph, regions, zone, crowding)

    kinds = np.where(graph.share(signs.dimensions < 0) > 0.5, BOUNDARY, REGULAR)
    kinds[singular], kinds[regions < 0] = SINGULAR, UNDETERMINED
    # Numbers beyond those of the regions, for the pieces of the singular set and of what no region reached.
    apart = singular | (regions < 0)
    pieces = graph.among(apart).pieces()
    labels = np.where(apart, graph.count + pieces, regions)
    dimensions[singular] = _singular_dimensions(graph, singular, pieces, dimensions)[pieces[singular]]
    return Sorting(labels, kinds, dimensions)


def _cores(graph: _Graph, dimensions: Array, zone: Array) -> Array:
    """The dimension of each point that is surely inside a stratum, and -1 for the others."""
    cores = np.full(graph.count, -1)
    for dimension in np.unique(dimensions[dimensions > 0])[::-1]:
        here = (dimensions == dimension) & (graph.share(dimensions == dimension) > 0.4)
        if (cores > 0).any():
            here &= np.isinf(graph.among(~zone).nearest(cores > 0, _RIM)[0])
        cores[here] = dimension
    return cores


def _regions(graph: _Graph, cores: Array, zone: Array) -> tuple[Array, Array]:
    """Each point's region and its dimension, or -1 where no core can be reached."""
    seeds = np.where(cores > 0, graph.among(cores > 0).agreeing(cores).pieces(), -1)
    while True:
        origins = graph.nearest(seeds >= 0)[1]
        regions, dimensions = (np.append(values, -1)[origins] for values in (seeds, cores))
        regions = _merged(graph, regions, dimensions, zone)
        outside = (regions >= 0) & ~zone
        masses = np.bincount(regions[outside], graph.masses[outside], graph.count)[regions]
        # The heaviest region of a piece of the cloud stays, however light.
        pieces = graph.pieces()
        heaviest = np.zeros(graph.count)
        np.maximum.at(heaviest, pieces, masses)
        islands = (seeds >= 0) & (masses < np.minimum(_LEAST_MASS, heaviest[pieces]))
        if not islands.any():
            return regions, dimensions
        seeds[islands] = -1


def _merged(graph: _Graph, regions: Array, dimensions: Array, zone: Array) -> Array:
    """A region joins one larger neighbour of its dimension, if most of their front lies outside the zone."""
    front = graph.only(regions[graph.tails] != regions[graph.heads]).agreeing(dimensions)
    clear = ~(zone[front.tails] | zone[front.heads])
    while True:
        ranks = np.argsort(np.argsort(np.bincount(regions[regions >= 0], minlength=graph.count), kind="stable"))
        sides = np.column_stack([regions[front.tails], regions[front.heads]])
        sides = np.take_along_axis(sides, np.argsort(ranks[sides], axis=1), 1)
        borders, which = np.unique(sides, axis=0, return_inverse=True)
        open_edges = np.bincount(which.ravel(), clear, len(borders))
        joining = (2 * open_edges > np.bincount(which.ravel())) & (borders[:, 0] != borders[:, 1])
        if not joining.any():
            return regions
        widest_first = borders[joining][np.argsort(-open_edges[joining], kind="stable")]
        joins = widest_first[np.unique(widest_first[:, 0], return_index=True)[1]]
        regions = np.append(components(graph.count, *joins.T), -1)[regions]


def _singular_set(graph: _Graph, regions: Array, zone: Array, crowding: Array) -> Array:
    front = graph.only(regions[graph.tails] != regions[graph.heads])
    fronts = np.zeros(graph.count, bool)
    fronts[front.tails[front.lengths < _FRONT]] = fronts[front.heads[front.lengths < _FRONT]] = True
    fronts |= graph.nearest(fronts, _FRONT / 2)[0] < np.inf
    suspects = (zone | fronts) & (regions >= 0)
    # A patch that divides nothing must be broad and certain, or it is an accident of the sample.
    pieces = graph.among(suspects).pieces()
    certain = np.bincount(pieces, graph.masses * (crowding > _CERTAIN)) > _LEAST_MASS / 2
    dividing = np.bincount(pieces[front.tails], minlength=len(certain)) > 0
    suspects &= (certain | dividing)[pieces]
    depths = graph.nearest(~suspects)[0]
    return suspects & (depths + _RIDGE > graph.highest(graph.highest(depths)))


def _singular_dimensions(graph: _Graph, singular: Array, pieces: Array, dimensions: Array) -> Array:
    """For each piece, from its diameter and its mass. It is below that of the strata around it."""
    inside, count = graph.among(singular), pieces.max() + 1
    lengths = np.zeros(graph.count)
    for _ in range(2):  # the point farthest from any point is an end of a long way
        order = np.lexsort((-lengths, pieces))
        ends = np.zeros(graph.count, bool)
        ends[order[np.unique(pieces[order], return_index=True)[1]]] = True
        lengths = inside.nearest(ends)[0]
    diameters, ceilings = np.zeros(count), np.zeros(count, int)
    np.maximum.at(diameters, pieces, lengths)
    np.maximum.at(ceilings, pieces, dimensions - 1)
    broad = np.bincount(pieces, graph.masses) > 6 * diameters
    return np.minimum(np.where(diameters > _POINT, 1 + broad, 0), ceilings)
