"""Decides which fronts between clusters are real: sheets meet in threes or more, or touch in a point."""

from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime.arrays import Array, components
from lhgudhi.strata.contacts import Contacts
from lhgudhi.strata.cores import TOLERANCE, front_weight
from lhgudhi.strata.ladder import Reading

if TYPE_CHECKING:
    pass

THIRD = 0.45  # of a front must have a third cluster beside it
DWARF = 16  # a cluster with hardly any inside yields to a neighbour so many times its size
FEW = 10  # sites
_WIDE = 0.75  # the mean of the directions into a part that opens widely is shorter


def dimensions_of(reading: Reading, clusters: Array) -> Array:
    """For each cluster, the commonest dimension among its resolved sites, or 0."""
    width = reading.dimensions.max() + 1
    tallies = np.bincount(
        clusters * width + reading.dimensions, reading.dimensions > 0, (clusters.max() + 1) * width
    )
    return tallies.reshape(-1, width).argmax(axis=1)


def clusters_near(graph: Contacts, clusters: Array, sites: Array) -> Array:
    """For each marked site the number of clusters within two steps, and 0 for the others."""
    from scipy.sparse import csr_array

    members: csr_array = csr_array((np.ones(graph.count, np.float32), (np.arange(graph.count), clusters)))
    found = np.zeros(graph.count, int)
    found[sites] = np.diff((graph.adjacency[np.flatnonzero(sites)] @ graph.adjacency @ members).indptr)
    return found


def confirmed(reading: Reading, graph: Contacts, clusters: Array, masses: Array, least: int) -> Array:
    """A sliver is part of a neighbour, and a front between only two sheets is a thin limb of one."""
    while True:
        dimensions, sizes = dimensions_of(reading, clusters), np.bincount(clusters)
        front = graph.among(dimensions[clusters] > 0).agreeing(dimensions[clusters]).across(clusters)
        if not len(front.pairs):
            return clusters
        sides, which = np.unique(np.sort(clusters[front.pairs]) @ [graph.count, 1], return_inverse=True)
        sides, counts = np.column_stack(np.divmod(sides, graph.count)), np.bincount(which)
        weights = front_weight(np.bincount(which, reading.excesses[front.pairs].mean(axis=1)), counts)
        thirds = np.bincount(
            which, (clusters_near(graph, clusters, front.touched)[front.pairs] > 2).mean(axis=1)
        )

        larger = np.zeros(len(sizes))
        np.maximum.at(larger, sides.ravel(), sizes[sides[:, ::-1]].ravel())
        near = graph.mean(front.touched, 2)
        slivers = (np.bincount(clusters, graph.mean(near) == 0) < FEW) & (DWARF * sizes < larger)
        slivers |= (np.bincount(clusters, masses) < least) | (np.bincount(clusters, near == 0) == 0)
        limbs = (thirds < THIRD * counts) & (dimensions[sides[:, 0]] > 1)
        if slivers[sides].any():
            merging = _yielding(sides, weights, slivers, sizes)
        elif limbs.any():
            merging = sides[[np.where(limbs, weights + 2 * TOLERANCE * thirds / counts, np.inf).argmin()]]
        else:
            return clusters
        clusters = components(len(sizes), *merging.T)[clusters]


def _yielding(sides: Array, weights: Array, slivers: Array, sizes: Array) -> Array:
    """The lightest front of each sliver. Of two side by side the smaller goes first, as the other may outgrow it."""
    ranks = np.where(slivers, np.argsort(np.argsort(sizes, kind="stable")), len(sizes))
    slivers[sides[ranks[sides[:, ::-1]] < ranks[sides]]] = False
    order = np.argsort(np.repeat(weights, 2), kind="stable")
    order = order[slivers[sides.ravel()[order]]]
    return sides[order[np.unique(sides.ravel()[order], return_index=True)[1]] // 2]


def pinches(reading: Reading, graph: Contacts, clusters: Array, dimensions: Array) -> Array:
    """The sites at which two parts of one cluster touch in a point.

    Around such a patch of crowded links the sample falls into pieces that each open widely, as no limb does.
    """
    from scipy.spatial import KDTree

    found = np.zeros(graph.count, bool)
    zone = (graph.mean(reading.excesses, 2) > 1.2 * TOLERANCE) & (dimensions > 1)
    if (positions := reading.positions) is None or not zone.any():
        return found
    fronts = graph.mean(graph.across(clusters).touched, 3) > 0
    patches, tree = graph.among(zone).pieces(), KDTree(positions, balanced_tree=False)
    for patch in np.flatnonzero((np.bincount(patches, zone) >= 3) & (np.bincount(patches, fronts) == 0)):
        members = np.flatnonzero(patches == patch)
        centre, unit = positions[members].mean(axis=0), reading.radii[members].mean()
        extent = max(np.linalg.norm(positions[members] - centre, axis=1).max(), 0.6 * unit)
        if extent > 3 * unit or tree.query(centre)[0] > unit / 3:  # a neck is hollow
            continue
        for radius in extent * 1.25 ** np.arange(3):
            ball = np.array(tree.query_ball_point(centre, 2 * radius))
            outer = np.linalg.norm(positions[ball] - centre, axis=1) > radius
            if (
                not fronts[ball].any()
                and _wide_parts(graph, ball[outer], positions[ball[outer]] - centre) > 1
            ):
                found[ball[~outer]] = True
                break
    return found


def _wide_parts(graph: Contacts, sites: Array, offsets: Array) -> int:
    parts = components(len(sites), *graph.adjacency[sites][:, sites].tocoo().coords)
    sizes, units = np.bincount(parts), offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
    leanings = np.linalg.norm([np.bincount(parts, axis) for axis in units.T], axis=0) / sizes
    return int(((sizes >= 3 * FEW) & (leanings < _WIDE)).sum())
