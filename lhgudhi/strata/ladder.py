"""Reads the links of a sample at several sizes, and finds for each site the one at which it is resolved."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.spaces import Space
from lhgudhi.links.radial import RadialLinks
from lhgudhi.strata.contacts import Contacts
from lhgudhi.strata.sample import ENOUGH, FLOOR, Sample, net
from lhgudhi.strata.signs import EMPTY, LONG, Reader
from lhgudhi.strata.skeleton import TWIG
from lhgudhi.topology.barcodes import Barcodes

SIZES = 8, 16, 32, 64, 128, 256
_RESOLVED = 0.8  # of the sites around
_SHARED = 8  # a large link stands for this fraction of its points


class Rung(NamedTuple):
    """The links of one size. Site i has that of centre `owners[i]`."""

    links: RadialLinks
    centres: Space
    owners: Array
    barcodes: Barcodes
    radii: Array


class Reading(NamedTuple):
    """What the links say of each site. Point i of the cloud shares the site `owners[i]`, unless it is `astray`."""

    owners: Array
    astray: Array
    pairs: Array
    lengths: Array
    levels: Array  # the rung of each site's own size
    radii: Array
    deviations: Array  # of the noise
    dimensions: Array  # 0 where the site is not resolved
    boundary: Array
    defects: Array
    excesses: Array
    confidence: Array
    positions: Array | None  # in the frame
    origin: Array | None  # of the frame in the user's coordinates, and then its axes
    steadiness: float | None = None  # on a skeleton, the share of junctions that other widths agree on
    thick: bool = False
    joins: Array = np.empty((0, 2), int)  # the merge tree of the sites
    heights: Array = np.empty(0)

    @property
    def contacts(self) -> Contacts:
        return Contacts(len(self.radii), self.pairs, self.lengths)


def usual_sizes(sample: Sample, appetite: int) -> tuple[int, ...]:
    top = 4 * ENOUGH[2] if sample.dimension <= 2 else SIZES[-1]
    sizes = [appetite * size for size in SIZES if size <= top]
    return tuple(size for size in sizes if 3 * size < len(sample.space)) or (max(1, len(sample.space) // 3),)


def climb(sample: Sample, links: RadialLinks, whole: bool, work: Work) -> Rung:
    """With `whole`, every site gets a link of its own."""
    centres, owners, floors = sample.sites, np.arange(len(sample.sites)), FLOOR * sample.noise
    if sample.skeletons:
        barcodes = links.barcodes_of(of_nodes(sample, links, owners)[1], work)
        return Rung(links, centres, owners, barcodes, TWIG * sample.noise)
    if not whole and links.neighbours > 4 * _SHARED:
        centres = sample.space.subspace(net(sample.space, links.neighbours // _SHARED, work))
        owners = search.ranked(sample.sites, centres, 0, work)[0]
        floors = floors[search.ranked(centres, sample.sites, 0, work)[0]]
    return Rung(links, centres, owners, *links.barcodes(centres, work, floors))


def of_nodes(sample: Sample, links: RadialLinks, sites: Array) -> tuple[Array, Filtrations]:
    """On a skeleton, a node's link holds the directions of its edges."""
    nodes, _, edges = sample.skeletons[0]
    lengths = np.linalg.norm(nodes[edges[:, 0]] - nodes[edges[:, 1]], axis=1)
    around = Neighbours.graph(len(nodes), edges[:, 0], edges[:, 1], lengths).take(sites)
    units = (nodes[around.members] - np.repeat(nodes[sites], around.sizes, axis=0)) / around.distances[
        :, None
    ]
    return around.members, links.of_directions(around.starts, units)


def read(sample: Sample, rungs: list[Rung], graph: Contacts, uneven: Contacts, reader: Reader) -> Reading:
    sites, sizes = np.arange(len(sample.sites)), np.array([rung.links.neighbours for rung in rungs])
    shapes = np.array([reader.shapes(rung.barcodes)[rung.owners] for rung in rungs], np.int8)
    floors, dimensions = _resolved(shapes, sizes // rungs[0].links.appetite, graph)
    known = dimensions > 0
    floors, nearby = graph.spread(floors, known, len(rungs) // 2), graph.spread(dimensions, known, 1)
    levels = np.minimum(floors + 1, len(rungs) - 1)
    # Strays touch nothing, but a dense curve does touch a sparse sheet.
    graph = graph.with_(uneven.among(known).across(dimensions))

    # Small links are full of chance holes, so a singularity is judged by two sizes that are ample.
    enough = np.array([0, *ENOUGH.values()])[np.minimum(nearby, 4)] * rungs[0].links.appetite
    first = np.clip(np.searchsorted(sizes, 2 * enough), 0, max(len(rungs) - 2, 0))
    defects, excesses = np.zeros((2, len(sites)), np.float32)
    for level, rung in enumerate(rungs):
        here = np.flatnonzero((first - 1 <= level) & (level <= first + 1))
        barcodes = rung.barcodes.take(rung.owners[here])
        defects[here] += reader.defects(barcodes, nearby[here]) / min(3, len(rungs))
        excesses[here] += (
            reader.excesses(barcodes, nearby[here]) * (level >= first[here]) / min(2, len(rungs))
        )

    empty = shapes[np.clip(floors, 1, len(rungs) - 1) * (len(rungs) > 1), sites] == EMPTY
    sound = graph.mean((shapes == nearby) | (shapes == EMPTY), 2)[min(1, len(rungs) - 1) :].max(axis=0)
    levels = np.where(graph.mean(excesses, 4) > LONG / 6, np.minimum(first + 1, len(rungs) - 1), levels)
    radii = np.array([rung.radii[rung.owners] for rung in rungs])[levels, sites]
    return Reading(
        sample.owners.astype(np.int32),
        sample.gaps > radii[sample.owners],
        graph.pairs,
        graph.lengths,
        levels.astype(np.int8),
        radii,
        sample.noise,
        dimensions.astype(np.int8),
        graph.mean(empty) > 0.3,
        defects,
        excesses,
        sound.astype(np.float32),
        sample.sites.data[sample.sites.rows] if sample.frame else None,
        _origin(sample),
    )


def _resolved(shapes: Array, sizes: Array, graph: Contacts) -> tuple[Array, Array]:
    """The first rung at which most links around a site are spheres of one dimension, and that dimension or 0."""
    shares = np.array(
        [
            graph.mean(shapes == dimension, min(dimension, 2))
            for dimension in range(1, max(shapes.max(), 1) + 1)
        ]
    )
    plain = shares >= _RESOLVED
    if (
        len(sizes) > 1
    ):  # a few points in a row are no curve, and neither is a tube that shows as one only from afar
        plain[0] &= np.roll(plain[0], -1, axis=0) & (sizes <= 2 * ENOUGH[1])[:, None]
        plain[0, -1] = False
    floors = plain.any(axis=0).argmax(axis=0)
    there = plain[:, floors, np.arange(graph.count)]
    return floors, np.where(there.any(axis=0), there.argmax(axis=0) + 1, 0)


def read_skeleton(sample: Sample, rung: Rung, reader: Reader) -> Reading:
    """The nodes are already averages, so each link speaks for itself."""
    skeleton, *others = sample.skeletons
    nodes, widths, edges = skeleton
    lengths = np.linalg.norm(nodes[edges[:, 0]] - nodes[edges[:, 1]], axis=1) / widths[edges].mean(axis=1)
    ones = np.ones(len(nodes), np.int8)
    lasting, steadiness = skeleton.lasting(others)
    return Reading(
        sample.owners.astype(np.int32),
        sample.gaps > np.maximum(rung.radii[sample.owners], 2 * np.median(sample.gaps)),
        edges.astype(np.int32),
        lengths.astype(np.float32),
        0 * ones,
        rung.radii,
        widths,
        ones,
        skeleton.degrees == 1,
        reader.defects(rung.barcodes, ones.astype(int)),
        reader.excesses(rung.barcodes, ones),
        lasting.astype(np.float32),
        nodes,
        _origin(sample),
        steadiness,
        sample.thick,
    )


def _origin(sample: Sample) -> Array | None:
    frame = sample.frame
    return None if frame is None or frame.pivots is not None else np.vstack([frame.centre, frame.axes.T])
