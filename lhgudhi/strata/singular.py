"""Turns clusters into strata: keeps the fronts at which sheets meet, and makes them the singular set."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, components
from lhgudhi.strata.contacts import Contacts
from lhgudhi.strata.cores import TOLERANCE
from lhgudhi.strata.ladder import Reading
from lhgudhi.strata.signs import LONG
from lhgudhi.strata.skeleton import TWIG

if TYPE_CHECKING:
    from scipy.sparse import csr_array

KINDS = "boundary", "regular", "singular", "undetermined"
BOUNDARY, REGULAR, SINGULAR, UNDETERMINED = range(4)
SURE = 0.5
THIRD = 0.45  # of a front must have a third cluster beside it
DWARF = 16
DEEP = 3
INSIDE = 10
WIDE = 0.75
ZONE = 1.1
MEET = 7
V = 0
OPEN = 15


class Sorting(NamedTuple):
    """For each site: its stratum, its kind, the dimension of its stratum or -1, and a confidence from 0 to 1."""

    labels: Array
    kinds: Array
    dimensions: Array
    confidence: Array


def sort_sites(reading: Reading, clusters: Array, least: int) -> Sorting:
    """Clusters of under `least` points found no stratum."""
    graph = reading.contacts
    if reading.steadiness is not None:
        return _sorted_skeleton(reading, graph, clusters)
    masses = np.bincount(reading.owners[~reading.astray], minlength=graph.count)
    clusters = _confirmed(reading, graph, clusters, masses, least)
    dimensions = _largest(reading.dimensions.astype(int) * 0 + _own_dimensions(reading, clusters), clusters)
    dimensions[np.bincount(clusters, masses)[clusters] < least] = 0
    pinches = _pinches(reading, graph, clusters, dimensions)
    if pinches.any():
        clusters = _parted(graph, clusters, pinches)

    singular = graph.among(dimensions > 0).across(clusters).touched | pinches
    pieces = graph.among(singular).pieces()
    # A front is certain where its links have a long second bar, or where its sides differ in dimension.
    evidence = np.where(graph.across(dimensions).touched | pinches, 1, reading.excesses / LONG * 2)
    evidence = np.minimum(np.bincount(pieces, evidence) / np.bincount(pieces), 1)[pieces]
    own = np.where(pinches, 0, -_largest(9 - graph.lowest(np.where(dimensions > 0, dimensions, 9)), pieces) + 8)
    compact = singular & (_diameters(graph.among(singular), pieces) < MEET)
    # Sheets that only come close touch in a few contacts.
    certain = _largest((graph.across(dimensions).touched | pinches | (dimensions == 1)).astype(int), pieces) > 0
    evidence[compact & ~certain] = 0
    own[compact | (_largest(pinches.astype(int), pieces) > 0)] = 0
    meeting = singular & (own == 1) & _meetings(graph, clusters, pieces, singular)
    own[meeting] = 0
    pieces = graph.among(singular).agreeing(own).pieces()
    confidence = np.where(singular, evidence, reading.confidence * (dimensions > 0))
    kinds = np.select([confidence < SURE, singular, reading.boundary], [UNDETERMINED, SINGULAR, BOUNDARY], REGULAR)
    labels = np.where(singular, graph.count + pieces, clusters)
    return Sorting(labels, kinds, np.where(singular, own, dimensions), confidence)


def _own_dimensions(reading: Reading, clusters: Array) -> Array:
    """The commonest among the resolved sites of each site's cluster, or 0."""
    tallies = np.zeros((clusters.max() + 1, reading.dimensions.max() + 1))
    np.add.at(tallies, (clusters, reading.dimensions), reading.dimensions > 0)
    return tallies.argmax(axis=1)[clusters]


def _largest(values: Array, groups: Array) -> Array:
    """For each site, the largest of the values in its group, and at least 0."""
    found = np.zeros(groups.max() + 1, values.dtype)
    np.maximum.at(found, groups, values)
    return found[groups]


def _clusters_near(graph: Contacts, clusters: Array, sites: Array) -> "csr_array":
    """For each of these sites, the clusters within two steps."""
    from scipy.sparse import csr_array

    members = csr_array((np.ones(graph.count, np.float32), (np.arange(graph.count), clusters)))
    return graph.adjacency[sites] @ graph.adjacency @ members


def _confirmed(reading: Reading, graph: Contacts, clusters: Array, masses: Array, least: int) -> Array:
    """Sheets meet in threes or more. A front between only two is a thin limb, and a sliver is part of its neighbour."""
    while True:
        dimensions = _own_dimensions(reading, clusters)
        everywhere = graph.among(dimensions > 0).across(clusters)
        sizes = np.bincount(clusters)
        front = everywhere.only(dimensions[everywhere.tails] == dimensions[everywhere.heads])
        if not len(front.pairs):
            return clusters
        sides, which = np.unique(np.sort(clusters[front.pairs]) @ [graph.count, 1], return_inverse=True)
        sides, counts = np.column_stack(np.divmod(sides, graph.count)), np.bincount(which)
        third = np.zeros(graph.count)
        third[front.touched] = np.diff(_clusters_near(graph, clusters, np.flatnonzero(front.touched)).indptr) > 2
        calm = np.bincount(which, (third[front.pairs].max(axis=1) == 0) & (graph.mean(reading.excesses)[front.pairs].max(axis=1) < TOLERANCE))
        third = np.bincount(which, third[front.pairs].mean(axis=1)) / counts
        weights = (np.bincount(which, reading.excesses[front.pairs].mean(axis=1)) + 5 * TOLERANCE) / (counts + 5)

        larger = np.zeros(len(sizes))
        np.maximum.at(larger, sides.ravel(), sizes[sides[:, ::-1]].ravel())
        shallow = np.bincount(clusters, graph.mean(front.touched, 2) == 0) < 1
        slivers = (np.bincount(clusters, graph.mean(front.touched, DEEP) == 0) < INSIDE) & (DWARF * sizes < larger)
        slivers |= (np.bincount(clusters, masses) < least) | shallow
        sheets = _largest(dimensions, clusters)[np.unique(clusters, return_index=True)[1]]
        if slivers[sides].any():
            # Of two slivers side by side the smaller goes first, since the other may grow out of it.
            ranks = np.where(slivers, np.argsort(np.argsort(sizes, kind="stable")), len(sizes))
            yielding = ranks[sides[:, ::-1]] < ranks[sides]
            slivers[sides[yielding]] = False
            order = np.argsort(np.repeat(weights, 2), kind="stable")
            order = order[slivers[sides.ravel()[order]]]
            merging = sides[order[np.unique(sides.ravel()[order], return_index=True)[1]] // 2]
        elif (false := ((third < THIRD) | (calm >= OPEN)) & (sheets[sides[:, 0]] > 1)).any():
            merging = sides[[np.where(false, weights + TOLERANCE * 2 * third, np.inf).argmin()]]
        else:
            V and [print('    ',sizes[sides[i]],counts[i],'w %.2f third %.2f calm %d'%(weights[i]/TOLERANCE,third[i],calm[i])) for i in np.argsort(weights)[:9] if counts[i]>5]
            return clusters
        clusters = components(len(sizes), *merging.T)[clusters]


def _pinches(reading: Reading, graph: Contacts, clusters: Array, dimensions: Array) -> Array:
    """The sites at which two parts of one cluster touch in a point.

    Around such a patch of crowded links the sample falls into pieces that each open widely, as no limb does.
    """
    found, positions = np.zeros(graph.count, bool), reading.positions
    if positions is None:
        return found
    from scipy.spatial import KDTree

    zone = (graph.mean(reading.excesses, 2) > ZONE * TOLERANCE) & (dimensions > 1)
    zone &= graph.mean(graph.across(clusters).touched, 3) == 0
    patches, tree = graph.among(zone).pieces(), KDTree(positions, balanced_tree=False)
    for patch in np.flatnonzero(np.bincount(patches, zone) >= 3):
        members = np.flatnonzero(patches == patch)
        centre = positions[members].mean(axis=0)
        radius = max(np.linalg.norm(positions[members] - centre, axis=1).max(), reading.radii[members].mean() * 0.6)
        for _ in range(3):
            ball = np.array(tree.query_ball_point(centre, 2 * radius))
            offsets = positions[ball] - centre
            gaps = np.linalg.norm(offsets, axis=1)
            V>1 and print('   patch',len(members),'%.2f r/R %.2f hole %.2f'%(reading.excesses[members].mean()/TOLERANCE,radius/reading.radii[members].mean(),gaps.min()/reading.radii[members].mean()))
            if gaps.min() > reading.radii[members].mean() / 3 or radius > 3 * reading.radii[members].mean():
                break
            outer = gaps > radius
            around = graph.adjacency[ball[outer]][:, ball[outer]].tocoo()
            germs = components(outer.sum(), *around.coords)
            counts = np.bincount(germs)
            units = offsets[outer] / gaps[outer, None]
            lean = np.linalg.norm([np.bincount(germs, axis) for axis in units.T], axis=0) / counts
            V>1 and print('      ',counts[counts>9],lean[counts>9].round(2))
            if ((counts >= 3 * INSIDE) & (lean < WIDE)).sum() > 1:
                found[ball[~outer]] = True
                break
            radius *= 1.25
    return found


def _parted(graph: Contacts, clusters: Array, cut: Array) -> Array:
    """The clusters, in the pieces that are left without these sites."""
    pieces = graph.among(~cut).agreeing(clusters).pieces()
    return graph.agreeing(clusters).spread(pieces, np.bincount(pieces)[pieces] >= 3 * INSIDE, graph.count - 1)


def _diameters(inside: Contacts, pieces: Array) -> Array:
    """Of each site's piece. The site farthest from any site is an end of a long way."""
    lengths = np.zeros(inside.count)
    for _ in range(2):
        order, ends = np.lexsort((-lengths, pieces)), np.zeros(inside.count, bool)
        ends[order[np.unique(pieces[order], return_index=True)[1]]] = True
        lengths = inside.nearest(ends)[0]
    return _largest(lengths, pieces)


def _meetings(graph: Contacts, clusters: Array, pieces: Array, singular: Array) -> Array:
    """Where singular curves meet, half as many clusters again are near as along them."""
    near = np.zeros(graph.count)
    near[singular] = np.diff((_clusters_near(graph, clusters, np.flatnonzero(singular))).indptr)
    inside = graph.among(singular)
    return inside.mean(inside.mean(near) > 6, 2) > 0


def _sorted_skeleton(reading: Reading, graph: Contacts, clusters: Array) -> Sorting:
    """A junction is a crowded link that no cluster took. Two that are nearer than the shortest arc are one."""
    singular = (np.bincount(clusters)[clusters] == 1) & (reading.excesses > 0)
    arcs = graph.among(~singular).agreeing(clusters).pieces()
    ends = graph.only(singular[graph.tails] != singular[graph.heads])
    ends_of = arcs[np.where(singular[ends.tails], ends.heads, ends.tails)]
    lengths = np.bincount(arcs[graph.pairs].ravel(), np.repeat(graph.lengths, 2)) / 2
    lengths += np.bincount(ends_of, ends.lengths / 2, len(lengths))
    singular |= ((np.bincount(ends_of, minlength=len(lengths)) == 2) & (lengths < JOIN))[arcs]
    pieces = graph.among(singular).pieces()
    forks = reading.excesses > 0
    confidence = np.where(singular, _largest(reading.confidence * forks, pieces), reading.confidence)
    kinds = np.select([confidence < SURE, singular, reading.boundary], [UNDETERMINED, SINGULAR, BOUNDARY], REGULAR)
    return Sorting(np.where(singular, graph.count + pieces, arcs), kinds, 1 - singular, confidence)

JOIN = 4
