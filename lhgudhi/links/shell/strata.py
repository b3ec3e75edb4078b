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

KINDS = "boundary", "regular", "singular", "undetermined"
BOUNDARY, REGULAR, SINGULAR, UNDETERMINED = range(4)
_ZONE, _DIVIDING, _CERTAIN = 0.25, 0.4, 0.6  # shares of crowded links among a point's contacts
_RIM = 1.9  # so far from a stratum, its boundary may pass for a stratum of lower dimension
_FRONT = 0.12  # share of contacts in other regions
_RIDGE = 0.62
_STEP = 0.45  # a longer contact may leap from one stratum to another
_FADING = 0.6
_LEAST_MASS = 1.0
_POINT = 1.5  # a singular set that is no longer than this beyond its width is a point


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
        return _Graph(
            self.count, Contacts(np.column_stack([self.tails[edges], self.heads[edges]]), self.lengths[edges])
        )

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


def averaged(contacts: Contacts, values: Array) -> Array:
    """The mean over each centre and its contacts."""
    return _Graph(len(values), contacts).share(values)


def sort_points(contacts: Contacts, signs: Signs, doubtful: Array, clustered: Array) -> Sorting:
    """`clustered` marks the centres whose clusters are large enough to found a stratum.

    `doubtful` marks those whose links are crowded only because their shells reach round a bend.
    """
    graph = _Graph(len(clustered), contacts)
    crowding = graph.share(signs.crowded)
    zone = crowding > _ZONE
    boundary = graph.share(signs.dimensions < 0) > 0.5
    cores, joints = _cores(graph, np.where(zone | signs.crowded, -1, signs.dimensions), zone)
    cores[~clustered] = -1
    zone |= joints
    # How much each point speaks for a singularity. A boundary point cannot see one, so has no say.
    votes = np.where(
        joints | (crowding > _DIVIDING) | (zone & signs.crowded), 1.0, np.where(boundary, -0.1, -1.0)
    )
    regions, dimensions, lasting = _regions(graph, cores, zone, votes)
    singular, depths = _singular_set(
        graph, regions, zone, graph.share(signs.crowded & ~doubtful), lasting | boundary
    )

    kinds = np.where(boundary, BOUNDARY, REGULAR)
    kinds[singular], kinds[regions < 0] = SINGULAR, UNDETERMINED
    # Numbers beyond those of the regions, for the pieces of the singular set and of what no region reached.
    apart = singular | (regions < 0)
    pieces = graph.among(apart).pieces()
    labels = np.where(apart, graph.count + pieces, regions)
    dimensions[singular] = _singular_dimensions(graph, singular, pieces, dimensions, depths)[singular]
    return Sorting(labels, kinds, dimensions)


def _cores(graph: _Graph, dimensions: Array, zone: Array) -> tuple[Array, Array]:
    """The dimension of each point that is surely inside a stratum or else -1, and the joints.

    Where something is attached to a boundary, links are plain but of too low a dimension. Those are joints.
    """
    cores, joints = np.full(graph.count, -1), np.zeros(graph.count, bool)
    for dimension in np.unique(dimensions[dimensions > 0])[::-1]:
        here = (dimensions == dimension) & (graph.share(dimensions == dimension) > 0.4)
        if (cores > 0).any():
            joints |= here & (graph.only(graph.lengths <= _STEP).among(~zone).nearest(cores > 0, _RIM)[0] < np.inf)
        cores[here & ~joints] = dimension
    return cores, joints


def _regions(graph: _Graph, cores: Array, zone: Array, votes: Array) -> tuple[Array, Array, Array]:
    """Each point's region and its dimension, or -1 where no core can be reached, and the cores that lasted."""
    seeds = np.where(
        cores > 0, graph.only(graph.lengths <= _STEP).among(cores > 0).agreeing(cores).pieces(), -1
    )
    while True:
        ways, origins = graph.nearest(seeds >= 0)
        regions, dimensions = (np.append(values, -1)[origins] for values in (seeds, cores))
        regions = _merged(graph, regions, dimensions, votes, ways)
        outside = (regions >= 0) & ~zone
        masses = np.bincount(regions[outside], graph.masses[outside], graph.count)[regions]
        # The heaviest region of a piece of the cloud stays, however light.
        islands = (seeds >= 0) & (
            masses
            < np.minimum(_LEAST_MASS * 2.0 ** (dimensions**2 / 3 - 0.5), _largest(masses, graph.pieces()))
        )
        if not islands.any():
            return regions, dimensions, seeds >= 0
        seeds[islands] = -1


def _merged(graph: _Graph, regions: Array, dimensions: Array, votes: Array, ways: Array) -> Array:
    """A region joins one larger neighbour of its dimension, if some of their front votes against a singularity."""
    front = graph.only(regions[graph.tails] != regions[graph.heads]).agreeing(dimensions)
    against = -np.maximum(votes[front.tails], votes[front.heads])
    # Two parts of one stratum may also meet at a singularity, so each stretch of their front votes alone.
    stretches = graph.among(front.masses < 1).pieces()[front.tails]
    # The front counts most where the cores are nearest.
    against *= np.exp(-(ways[front.tails] + front.lengths + ways[front.heads]) / _FADING)
    against[front.lengths > _STEP] /= 100
    while True:
        ranks = np.argsort(
            np.argsort(np.bincount(regions[regions >= 0], minlength=graph.count), kind="stable")
        )
        sides = np.column_stack([regions[front.tails], regions[front.heads]])
        sides = np.take_along_axis(sides, np.argsort(ranks[sides], axis=1), 1)
        borders, which = np.unique(np.column_stack([sides, stretches]), axis=0, return_inverse=True)
        openings = np.bincount(which.ravel(), against, len(borders))
        joining = (openings > 0) & (borders[:, 0] != borders[:, 1])
        if not joining.any():
            return regions
        widest_first = borders[joining][np.argsort(-openings[joining], kind="stable")]
        joins = widest_first[np.unique(widest_first[:, 0], return_index=True)[1]]
        regions = np.append(components(graph.count, *joins[:, :2].T), -1)[regions]


def _singular_set(
    graph: _Graph, regions: Array, zone: Array, crowding: Array, anchored: Array
) -> tuple[Array, Array]:
    """The singular points, and how deep each lies in the zone."""
    front = graph.only(regions[graph.tails] != regions[graph.heads])
    fronts = (1 / front.masses - 1) * graph.masses > _FRONT
    suspects = (zone | fronts) & (regions >= 0)
    # A patch that divides nothing must be broad and certain, or it is an accident of the sample.
    pieces = graph.among(suspects).pieces()
    certain = np.bincount(pieces, graph.masses * (crowding > _CERTAIN)) > _LEAST_MASS / 2
    dividing = np.bincount(pieces[front.tails], minlength=len(certain)) > 0
    suspects &= (certain | dividing)[pieces]
    # Where two sheets touch they pass for one, which leaves a hole in the zone.
    holes = graph.among(~suspects).pieces()
    open_ended = np.bincount(holes, graph.masses) > 4 * _LEAST_MASS
    suspects |= ~(open_ended | (np.bincount(holes, anchored) > 0))[holes] & (regions >= 0)

    depths = graph.nearest(~suspects)[0]
    ridge = suspects & (depths + _RIDGE > graph.highest(graph.highest(depths)))
    crests = graph.among(ridge).pieces()
    masses = np.bincount(crests, graph.masses * ridge)[crests]
    return ridge & (
        masses >= np.minimum(2 * _LEAST_MASS, _largest(masses, graph.among(suspects).pieces()))
    ), depths


def _largest(values: Array, groups: Array) -> Array:
    """For each point, the largest of the values in its group, and at least 0."""
    found = np.zeros(len(groups), values.dtype)
    np.maximum.at(found, groups, values)
    return found[groups]


def _singular_dimensions(
    graph: _Graph, singular: Array, pieces: Array, dimensions: Array, depths: Array
) -> Array:
    """That of each point's piece, from its diameter and its mass. It is below that of the strata around it."""
    inside = graph.among(singular)
    lengths = np.zeros(graph.count)
    for _ in range(2):  # the point farthest from any point is an end of a long way
        order = np.lexsort((-lengths, pieces))
        ends = np.zeros(graph.count, bool)
        ends[order[np.unique(pieces[order], return_index=True)[1]]] = True
        lengths = inside.nearest(ends)[0]
    diameters = _largest(lengths, pieces)
    long = diameters > 2 * _largest(depths, pieces) + _POINT
    broad = np.bincount(pieces, graph.masses)[pieces] > 6 * diameters
    return np.minimum(np.where(long, 1 + broad, 0), _largest(dimensions - 1, pieces))
