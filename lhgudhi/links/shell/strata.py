"""Turns clusters of equal links into strata.

A shell sees a singularity from almost a radius away and loses sight of it near a boundary, so the points
with crowded links form a broad zone with gaps. Strata grow from the clusters on its sides until they meet,
and the singular set is the ridge of the zone together with the fronts where they do.
"""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.links.shell import singular_set
from lhgudhi.links.shell.contacts import ContactGraph, Contacts
from lhgudhi.links.shell.regions import find_cores, grow
from lhgudhi.links.shell.shells import Signs

KINDS = "boundary", "regular", "singular", "undetermined"
BOUNDARY, REGULAR, SINGULAR, UNDETERMINED = range(4)
_CALM, _ZONE, _DIVIDING, _CERTAIN = 0.12, 0.25, 0.4, 0.6  # shares of crowded links among a point's contacts


class Sorting(NamedTuple):
    """For each centre: its stratum, its kind, and the dimension of its stratum or -1."""

    labels: Array
    kinds: Array
    dimensions: Array


def sort_points(contacts: Contacts, signs: Signs, doubtful: Array, clustered: Array) -> Sorting:
    """`clustered` marks the centres whose clusters are large enough to found a stratum.

    `doubtful` marks those whose links are crowded only because their shells reach round a bend.
    """
    graph = ContactGraph(len(clustered), contacts)
    crowding = graph.share(signs.crowded)
    zone = crowding > _ZONE
    boundary = graph.share(signs.dimensions < 0) > 0.5
    cores, joints = find_cores(graph, np.where(zone | signs.crowded, -1, signs.dimensions), zone)
    cores[~clustered | (crowding > _CALM)] = -1
    zone |= joints
    dividing = joints | (crowding > _DIVIDING) | (zone & signs.crowded)
    # A boundary point cannot see a singularity, so its vote against one counts for little.
    regions = grow(graph, cores, zone, np.select([dividing, boundary], [1.0, -0.1], -1.0))

    certain = graph.share(signs.crowded & ~doubtful) > _CERTAIN
    suspects = singular_set.suspects(graph, regions, zone, certain, boundary)
    depths = graph.nearest(~suspects)[0]
    singular, unreached = singular_set.ridge(graph, suspects, depths), regions.labels < 0

    pieces = graph.among(singular | unreached).pieces()
    own = singular_set.piece_dimensions(graph, singular, pieces, regions.dimensions, depths)
    return Sorting(
        np.where(singular | unreached, graph.count + pieces, regions.labels),
        np.select([unreached, singular, boundary], [UNDETERMINED, SINGULAR, BOUNDARY], REGULAR),
        np.where(singular, own, regions.dimensions),
    )
