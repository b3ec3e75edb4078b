"""Grows the points with plain links into regions that fill the cloud, one for each regular stratum."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, components
from lhgudhi.links.shell.contacts import STEP, ContactGraph, largest

_RIM = 1.9  # so far from a stratum's core, its boundary may pass for a stratum of lower dimension
_FADING = 0.6  # the length over which a front's vote loses weight as the cores recede


class Regions(NamedTuple):
    """Each point's region and its dimension, or -1 where no core can be reached, and the cores that lasted."""

    labels: Array
    dimensions: Array
    cores: Array


def find_cores(graph: ContactGraph, dimensions: Array, zone: Array) -> tuple[Array, Array]:
    """The dimension of each point that is surely inside a stratum or else -1, and the joints.

    Where something is attached to a boundary, links are plain but of too low a dimension. Those are joints.
    """
    cores, joints = np.full(graph.count, -1), np.zeros(graph.count, bool)
    for dimension in np.unique(dimensions[dimensions > 0])[::-1]:
        here = (dimensions == dimension) & (graph.share(dimensions == dimension) > 0.4)
        if (cores > 0).any():
            ways = graph.steps().among(~zone).nearest(cores > 0, _RIM)[0]
            joints |= here & (ways < np.inf)
        cores[here & ~joints] = dimension
    return cores, joints


def grow(graph: ContactGraph, cores: Array, zone: Array, votes: Array) -> Regions:
    """Each point goes to the nearest core. Regions that are mere islands in the zone give their points up."""
    seeds = np.where(cores > 0, graph.steps().among(cores > 0).agreeing(cores).pieces(), -1)
    pieces = graph.pieces()
    while True:
        ways, origins = graph.nearest(seeds >= 0)
        labels, dimensions = (np.append(values, -1)[origins] for values in (seeds, cores))
        labels = _merged(graph, labels, dimensions, votes, ways)
        outside = (labels >= 0) & ~zone
        masses = np.bincount(labels[outside], graph.masses[outside], graph.count)[labels]
        least = 2.0 ** (dimensions**2 / 3 - 0.5)  # about 1 for a curve, 2 for a surface, 6 for a solid
        # The heaviest region of a piece of the cloud stays, however light.
        islands = (seeds >= 0) & (masses < np.minimum(least, largest(masses, pieces)))
        if not islands.any():
            return Regions(labels, dimensions, seeds >= 0)
        seeds[islands] = -1


def _merged(graph: ContactGraph, labels: Array, dimensions: Array, votes: Array, ways: Array) -> Array:
    """A region joins one larger neighbour of its dimension, if some of their front votes against a singularity."""
    front = graph.across(labels).agreeing(dimensions)
    against = -np.maximum(votes[front.tails], votes[front.heads])
    against *= np.exp(-(ways[front.tails] + front.lengths + ways[front.heads]) / _FADING)
    against[front.lengths > STEP] /= 100
    # Two parts of one stratum may also meet at a singularity, so each stretch of their front votes alone.
    stretches = graph.among(front.masses < 1).pieces()[front.tails]
    while True:
        sizes = np.bincount(labels[labels >= 0], minlength=graph.count)
        ranks = np.argsort(np.argsort(sizes, kind="stable"))
        sides = np.column_stack([labels[front.tails], labels[front.heads]])
        sides = np.take_along_axis(sides, np.argsort(ranks[sides], axis=1), 1)
        borders, which = np.unique(np.column_stack([sides, stretches]), axis=0, return_inverse=True)
        openings = np.bincount(which.ravel(), against, len(borders))
        joining = (openings > 0) & (borders[:, 0] != borders[:, 1])
        if not joining.any():
            return labels
        widest_first = borders[joining][np.argsort(-openings[joining], kind="stable")]
        joins = widest_first[np.unique(widest_first[:, 0], return_index=True)[1]]
        labels = np.append(components(graph.count, joins[:, 0], joins[:, 1]), -1)[labels]
