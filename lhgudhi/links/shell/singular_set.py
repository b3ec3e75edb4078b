"""Narrows the zone of crowded links, and the fronts between regions, down to the singular set."""

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.links.shell.contacts import ContactGraph, largest
from lhgudhi.links.shell.regions import Regions

_FRONT = 0.12  # share of contacts in other regions
_RIDGE = 0.62  # how much shallower than the depths nearby a singular point may lie
_POINT = 1.5  # a singular set that is no longer than this beyond its width is a point
_LEAST_CERTAIN, _LEAST_CREST, _LARGEST_HOLE = 0.5, 2.0, 4.0  # masses


def suspects(graph: ContactGraph, regions: Regions, zone: Array, certain: Array, boundary: Array) -> Array:
    """The zone and the fronts, without accidents of the sample and with their holes filled."""
    front, reached = graph.across(regions.labels), regions.labels >= 0
    foreign = (1 / front.masses - 1) * graph.masses
    found = (zone | (foreign > _FRONT)) & reached
    # A patch that divides nothing must be broad and certain.
    patches = graph.among(found).pieces()
    broad = np.bincount(patches, graph.masses * certain) > _LEAST_CERTAIN
    dividing = np.bincount(patches[front.tails], minlength=len(broad)) > 0
    found &= (broad | dividing)[patches]
    # Where two sheets touch they pass for one, which leaves a hole in the zone.
    rest = graph.among(~found).pieces()
    holes = (np.bincount(rest, graph.masses) <= _LARGEST_HOLE) & (
        np.bincount(rest, regions.cores | boundary) == 0
    )
    return found | (holes[rest] & reached)


def ridge(graph: ContactGraph, suspects: Array, depths: Array) -> Array:
    """The suspects that lie deepest among them, without the small crests beside a larger one."""
    deep = suspects & (depths + _RIDGE > graph.highest(graph.highest(depths)))
    crests = graph.among(deep).pieces()
    masses = np.bincount(crests, graph.masses * deep)[crests]
    highest = largest(masses, graph.among(suspects).pieces())
    return deep & (masses >= np.minimum(_LEAST_CREST, highest))


def piece_dimensions(
    graph: ContactGraph, singular: Array, pieces: Array, dimensions: Array, depths: Array
) -> Array:
    """That of each point's piece, from its diameter and its mass. It is below that of the strata around it."""
    inside = graph.among(singular)
    lengths = np.zeros(graph.count)
    for _ in range(2):  # the point farthest from any point is an end of a long way
        order = np.lexsort((-lengths, pieces))
        ends = np.zeros(graph.count, bool)
        ends[order[np.unique(pieces[order], return_index=True)[1]]] = True
        lengths = inside.nearest(ends)[0]
    diameters = largest(lengths, pieces)
    long = diameters > 2 * largest(depths, pieces) + _POINT
    broad = np.bincount(pieces, graph.masses)[pieces] > 6 * diameters
    return np.minimum(np.where(long, 1 + broad, 0), largest(dimensions - 1, pieces))
