"""Decides which fronts between clusters are real: sheets meet in threes or more, or touch in a point."""

import numpy as np
from scipy.sparse import csr_array

from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry.spaces import ThinSpace
from lhgudhi.links.cone import Cones
from lhgudhi.strata.contacts import Contacts
from lhgudhi.strata.cores import TOLERANCE, front_weight
from lhgudhi.strata.ladder import Reading
from lhgudhi.strata.signs import Bars

THIRD = 0.4  # of a front must have a third cluster beside it
DWARF = 16  # a cluster with hardly any inside yields to a neighbour so many times its size
MEETING = 6  # more clusters than this lie around a point where singular curves meet
_FIRM = 2.1  # tolerances: unless each of its fronts weighs so much
FEW = 10  # sites
_BESIDE = 0.48  # of the rim of a sheet must run beside another that it meets


def dimensions_of(reading: Reading, clusters: Array) -> Array:
    """For each cluster, the commonest dimension among its resolved sites, or 0."""
    width = reading.dimensions.max() + 1
    tallies = np.bincount(
        clusters * width + reading.dimensions, reading.dimensions > 0, (clusters.max() + 1) * width
    )
    return tallies.reshape(-1, width).argmax(axis=1)


def _near(graph: Contacts, clusters: Array, sites: Array) -> "csr_array":
    """For each marked site, a 1 for each cluster within two steps."""
    members = csr_array((np.ones(graph.count, np.float32), clusters, np.arange(graph.count + 1)))
    return (graph.adjacency[np.flatnonzero(sites)] @ (graph.adjacency @ members)).sign()


def clusters_near(graph: Contacts, clusters: Array, sites: Array) -> Array:
    """For each marked site the number of clusters within two steps, and 0 for the others."""
    found = np.zeros(graph.count, int)
    found[sites] = np.diff(_near(graph, clusters, sites).indptr)
    return found


def confirmed(
    reading: Reading, graph: Contacts, clusters: Array, masses: Array, least: int
) -> tuple[Array, bool]:
    """The clusters without slivers, limbs and straits, and whether a strait could have been read another way."""
    guessed = False
    while True:
        dimensions, sizes = dimensions_of(reading, clusters), np.bincount(clusters)
        front = graph.among(dimensions[clusters] > 0).agreeing(dimensions[clusters]).across(clusters)
        if not len(front.pairs):
            return clusters, guessed
        sides, which = np.unique(np.sort(clusters[front.pairs]) @ [graph.count, 1], return_inverse=True)
        sides, counts = np.column_stack(np.divmod(sides, graph.count)), np.bincount(which)
        weights = front_weight(np.bincount(which, reading.excesses[front.pairs].mean(axis=1)), counts)
        around = clusters_near(graph, clusters, front.touched)[front.pairs]
        thirds, sheets = np.bincount(which, (around > 2).mean(axis=1)) / counts, dimensions[sides[:, 0]] > 1

        slivers = _slivers(graph, front, clusters, sides, np.where(counts >= FEW, weights, 1))
        slivers |= np.bincount(clusters, masses) < least
        if len(openings := _openings(reading, front.only(around.max(axis=1) == 2), clusters)):
            merging = openings
        elif slivers[sides].any():
            merging = _yielding(sides, weights, slivers, sizes)
        elif (limbs := sheets & (thirds < THIRD)).any():
            merging = sides[[np.where(limbs, weights + 2 * TOLERANCE * thirds, np.inf).argmin()]]
        elif (straits := sheets & _straits(graph, front, clusters, sides)).any():
            steps = [
                _step(reading, clusters, front.pairs[which == at], sides[at])
                for at in np.flatnonzero(straits)
            ]
            merging = sides[straits][[np.argmin(steps)]]
            guessed |= DWARF * sizes[merging].min() > sizes.max()
        else:
            return clusters, guessed
        clusters = components(len(sizes), *merging.T)[clusters]


def _openings(reading: Reading, front: Contacts, clusters: Array) -> Array:
    """The clusters across a long stretch of plain links. A sheet that also meets itself has a heavy front all the same."""
    stretches = front.pieces()[front.tails]
    counts = np.bincount(stretches)
    plain = np.bincount(stretches, reading.excesses[front.pairs].mean(axis=1)) < counts * TOLERANCE * 0.7
    return clusters[front.pairs[(plain & (counts >= 3 * FEW))[stretches]]]


def _slivers(graph: Contacts, front: Contacts, clusters: Array, sides: Array, weights: Array) -> Array:
    """The clusters that have no inside, or hardly any and a far larger neighbour."""
    sizes, near = np.bincount(clusters), graph.mean(front.touched, 2)
    larger, lightest = np.zeros(len(sizes)), np.ones(len(sizes))
    np.minimum.at(lightest, sides.ravel(), weights.repeat(2))
    np.maximum.at(larger, sides.ravel(), sizes[sides[:, ::-1]].ravel())
    dwarfs = (np.bincount(clusters, graph.mean(near) == 0) < FEW) & (DWARF * sizes < larger)
    return (dwarfs & (lightest < _FIRM * TOLERANCE)) | (np.bincount(clusters, near == 0) == 0)


def _straits(graph: Contacts, front: Contacts, clusters: Array, sides: Array) -> Array:
    """Sheets that meet run side by side. Two that only follow each other along a rim are one, nearly cut in two."""
    near = _near(graph, clusters, front.touched)
    beside = (near.T @ near).toarray()
    at_meetings = near.T @ (np.diff(near.indptr) > MEETING) > 0
    brief = beside[sides[:, 0], sides[:, 1]] < _BESIDE * beside.diagonal()[sides].min(axis=1)
    return brief & ~at_meetings[sides].all(axis=1)


def _step(reading: Reading, clusters: Array, front: Array, sides: Array) -> float:
    """How far two clusters lie apart across their common tangent. Where sheets touch, the upper continues the upper."""
    if reading.positions is None:
        return float(reading.excesses[front].mean())
    offsets = reading.positions - reading.positions[front.ravel()].mean(axis=0)
    radius = reading.radii[front].mean()
    ball = np.linalg.norm(offsets, axis=1) < 2 * radius
    near = [offsets[ball & (clusters == side)] for side in sides]
    if not all(map(len, near)):
        return np.inf
    normals = np.linalg.eigh(np.cov(np.vstack(near).T))[1][:, : -reading.dimensions[front].max() or None]
    return float(np.linalg.norm((near[0].mean(axis=0) - near[1].mean(axis=0)) @ normals) / radius)


def _yielding(sides: Array, weights: Array, slivers: Array, sizes: Array) -> Array:
    """The lightest front of each sliver. Of two side by side the smaller goes first, as the other may outgrow it."""
    ranks = np.where(slivers, np.argsort(np.argsort(sizes, kind="stable")), len(sizes))
    slivers[sides[ranks[sides[:, ::-1]] < ranks[sides]]] = False
    order = np.argsort(np.repeat(weights, 2), kind="stable")
    order = order[slivers[sides.ravel()[order]]]
    return sides[order[np.unique(sides.ravel()[order], return_index=True)[1]] // 2]


def pinches(reading: Reading, graph: Contacts, clusters: Array, dimensions: Array) -> Array:
    """The sites at which two parts of one cluster touch in a point.

    Around such a patch of crowded links the sample falls into pieces that each look like a wide sphere, as no limb does.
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
            ring, dimension = ball[outer], int(dimensions[members[0]])
            if not fronts[ball].any() and _spheres(graph, ring, positions[ring] - centre, dimension) > 1:
                found[ball[~outer]] = True
                break
    return found


def _spheres(graph: Contacts, sites: Array, offsets: Array, dimension: int) -> int:
    """How many parts of these sites are seen as a wide sphere from the origin of `offsets`."""
    parts = components(len(sites), *graph.adjacency[sites][:, sites].tocoo().coords)
    large = np.flatnonzero(np.bincount(parts) >= 3 * FEW)
    if len(large) < 2:
        return 0
    found = 0
    for part in large:
        links = Cones(
            ThinSpace(offsets[parts == part]), int((parts == part).sum()) - 1, dimension, True, dimension
        )
        barcodes = links.barcodes(ThinSpace(offsets).guests(0 * offsets[:1]), Work(n_jobs=1))[0]
        found += Bars(links.window).shapes(barcodes)[0] == dimension
    return found
