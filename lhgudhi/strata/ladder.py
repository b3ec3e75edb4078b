"""Reads the links of a sample at several sizes, and finds for each site the one at which it is resolved."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Interval
from lhgudhi.geometry import directions, search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import Space
from lhgudhi.links.cone import Cones
from lhgudhi.links.radial import RadialLinks
from lhgudhi.strata import sample as samples
from lhgudhi.strata.contacts import Contacts
from lhgudhi.strata.sample import ENOUGH, FLOOR, Sample
from lhgudhi.strata.signs import CROWDED, EMPTY, Reader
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

    sizes: tuple[int, ...]
    noise: float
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
    positions: Array | None
    steadiness: float | None = None  # on a skeleton, the share of junctions that other widths agree on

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
    if not whole and links.neighbours > 4 * _SHARED:
        centres = sample.space.subspace(samples.net(sample.space, links.neighbours // _SHARED))
        owners, floors = samples.nearest(sample.sites, centres)[0], floors[samples.nearest(centres, sample.sites)[0]]
    barcodes, radii = links.barcodes(centres, work, floors)
    # Bars that end so early are never read, and are most of them.
    return Rung(links, centres, owners, barcodes.where(barcodes.ends[:, 1] > links.window[0] / 2) if not whole else barcodes, radii)


def on_skeleton(sample: Sample, degree: int | None, work: Work) -> Rung:
    """A node's link holds the directions of its edges."""
    links, around = Cones(sample.space, 2, degree, True), beside(sample)
    units = directions.spread_directions(sample.space.data, sample.space.data, around, 0.0)[1]
    barcodes = links.barcodes_of(directions.angles_between(around.starts, units, links.horizon), work)
    return Rung(links, sample.sites, np.arange(len(sample.sites)), barcodes, TWIG * sample.noise)


def beside(sample: Sample) -> Neighbours:
    nodes, _, edges = sample.skeletons[0]
    return Neighbours.graph(len(nodes), *edges.T, np.linalg.norm(nodes[edges[:, 0]] - nodes[edges[:, 1]], axis=1))


def read(sample: Sample, rungs: list[Rung], graph: Contacts, reader: Reader) -> Reading:
    sites, sizes = np.arange(len(sample.sites)), np.array([rung.links.neighbours for rung in rungs])
    shapes = np.array([reader.shapes(rung.barcodes)[rung.owners] for rung in rungs], np.int8)
    floors, dimensions, plain = _resolved(shapes, sizes // rungs[0].links.appetite, graph)
    known = dimensions > 0
    floors, nearby = graph.spread(floors, known, len(rungs) // 2), graph.spread(dimensions, known, 1)
    levels = np.minimum(floors + 1, len(rungs) - 1)

    # Small links are full of chance holes, so a singularity is judged by two sizes that are ample.
    enough = np.array([0, *ENOUGH.values()])[np.minimum(nearby, 4)] * rungs[0].links.appetite
    first = np.clip(np.searchsorted(sizes, 2 * enough), 0, max(len(rungs) - 2, 0))
    defects, excesses = np.zeros((2, len(sites)), np.float32)
    for level, rung in enumerate(rungs):
        here = np.flatnonzero((first - 1 <= level) & (level <= first + 1))
        barcodes = rung.barcodes.take(rung.owners[here])
        defects[here] += reader.defects(barcodes, nearby[here]) / min(3, len(rungs))
        excesses[here] += reader.excesses(barcodes, nearby[here]) * (level >= first[here]) / min(2, len(rungs))

    empty = (shapes[floors, sites] != nearby) & (shapes[levels, sites] == EMPTY)
    sound = graph.mean((shapes == nearby) | (shapes == EMPTY), 2)[min(1, len(rungs) - 1) :].max(axis=0)
    levels = np.where(graph.mean(excesses, 4) > 0.035, np.minimum(first + 1, len(rungs) - 1), levels)
    radii = np.array([rung.radii[rung.owners] for rung in rungs])[levels, sites]
    return Reading(
        tuple(sizes.tolist()),
        sample.level,
        sample.owners.astype(np.int32),
        sample.gaps > radii[sample.owners] / 2,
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
    )


def _resolved(shapes: Array, sizes: Array, graph: Contacts) -> tuple[Array, Array, Array]:
    """The first rung at which most links around a site are spheres of one dimension, and that dimension or 0."""
    shares = np.array([graph.mean(shapes == dimension, 2) for dimension in range(1, max(shapes.max(), 1) + 1)])
    plain = shares >= _RESOLVED
    if len(sizes) > 1:  # a few points in a row are no curve, and neither is a tube that shows as one only from afar
        plain[0] &= np.roll(plain[0], -1, axis=0) & (sizes <= 2 * ENOUGH[1])[:, None]
        plain[0, -1] = False
    floors = plain.any(axis=0).argmax(axis=0)
    there = plain[:, floors, np.arange(graph.count)]
    return floors, np.where(there.any(axis=0), there.argmax(axis=0) + 1, 0), shares.max(axis=(0, 1))


def read_skeleton(sample: Sample, rung: Rung, reader: Reader) -> Reading:
    """The nodes are already averages, so each link speaks for itself."""
    skeleton, *others = sample.skeletons
    nodes, widths, edges = skeleton
    lengths = np.linalg.norm(nodes[edges[:, 0]] - nodes[edges[:, 1]], axis=1) / widths[edges].mean(axis=1)
    ones = np.ones(len(nodes), np.int8)
    lasting, steadiness = skeleton.lasting(others)
    return Reading(
        (rung.links.neighbours,),
        sample.level,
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
        steadiness,
    )
