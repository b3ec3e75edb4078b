"""Local homology in the Čech complex."""

import math
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, spans
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import LinkTooLarge
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.topology.barcodes import Barcodes, Bars
from lhgudhi.topology.cech_cells import Stars, cech_cells, count_cells
from lhgudhi.topology.effort import check_effort
from lhgudhi.topology.local import blaming, check_sizes, link_degree, shifted
from lhgudhi.topology.persistence import cell_persistence

_PAIRS_PER_BLOCK = 2**17
_TRIAL_CELLS = 2**17


class _Job(NamedTuple):
    space: VectorSpace
    graph: Neighbours | None
    top: int
    work: Work


def cech_barcodes(
    space: VectorSpace,
    graph: Neighbours | None,
    centres: Array,
    around: Neighbours,
    born: Array,
    horizons: Array,
    max_degree: int | None,
    work: Work,
) -> Barcodes:
    """The barcodes, from `born` to `horizons`, of the points or edges `centres`, whose common neighbours are `around`.

    A point is known by its distances alone, so it may be new to the space. A `graph` saves measuring pairs again.
    """
    pairs = around.sizes**2 // 2
    check_sizes(pairs, work)
    job = _Job(space, graph, link_degree(max_degree, centres.shape[1]), work)
    check_largest(space, centres, around, horizons, max_degree, work)
    rows = np.arange(len(born))

    def block(links: Array) -> tuple[Array, Array, Neighbours, Array, Array]:
        return links, centres[links], around.take(links), born[links], horizons[links]

    def probe(links: Array, degree: int) -> Barcodes:
        return _cech_block(job._replace(top=degree), block(links))

    check_effort(around.sizes, job.top, probe, work, quick=_quick_cells(work))
    parts = spans(pairs + 16, _PAIRS_PER_BLOCK, work.block_size)
    blocks = (block(rows[part]) for part in parts)
    return Barcodes.stack(work.map("Computing Čech barcodes", _cech_block, job, blocks, len(parts)))


def check_largest(
    space: VectorSpace,
    centres: Array,
    around: Neighbours,
    horizons: Array,
    max_degree: int | None,
    work: Work,
) -> None:
    """Refuse at once if the largest link is far over the budget, as told by a random part of its vertices.

    Of the simplices with k of n vertices, a part of m vertices holds the share C(m, k) / C(n, k).
    """
    if not len(horizons):
        return
    job = _Job(space, None, link_degree(max_degree, centres.shape[1]), work)
    link, size = np.array([around.sizes.argmax()]), int(around.sizes.max())
    largest = min(max(job.top + 2, 1), size)
    if sum(math.comb(size, k) for k in range(largest + 1)) <= work.max_simplices:
        return
    members, order = around.take(link), np.random.default_rng(0).permutation(size)
    part, counts = min(12, size), np.zeros(0, int)
    while counts.sum() < _TRIAL_CELLS / 8 and part < size:
        part = min(math.ceil(1.2 * part), size)
        stars = _stars(job, centres[link], members.where(order < part), horizons[link], horizons[link])
        counts = count_cells(stars, space.metric == "angular", largest, 64 * _TRIAL_CELLS)
    # A handful of simplices says too little to be scaled up.
    shown = [k for k, count in enumerate(counts) if count >= 100]
    if sum(int(counts[k]) * math.comb(size, k) // math.comb(part, k) for k in shown) > 3 * work.max_simplices:
        raise LinkTooLarge(link[0])


def _quick_cells(work: Work) -> float:
    """Every simplex is listed, at up to a microsecond each."""
    return min(work.max_seconds, 60) * 1e6


def _cech_block(job: _Job, block: tuple[Array, Array, Neighbours, Array, Array]) -> Barcodes:
    rows, centres, around, born, horizons = block
    stars = _stars(job, centres, around, born, horizons)
    bars, filled = [], np.full(len(born), np.inf)
    batches = cech_cells(stars, job.space.metric == "angular", max(job.top + 2, 1), job.work.max_simplices)
    with blaming(rows):
        for owners, cells, values in batches:
            bars.append(cell_persistence(owners, cells, values, job.top, job.work))
            np.minimum.at(filled, owners, values)
    return shifted(Bars.join(bars), born, np.arange(len(born)), filled, centres.shape[1], job.top)


def _stars(job: _Job, centres: Array, around: Neighbours, born: Array, horizons: Array) -> Stars:
    space, owners = job.space, owners_of(around.starts)
    # Near vertices come first, as their cones fill the most.
    order = np.lexsort((around.distances, owners))
    members, distances = around.members[order], around.distances[order]
    if centres.shape[1] == 1:
        spokes, widths = distances[:, None], np.zeros(len(centres))
    else:
        spokes = np.column_stack([space.between(ends[owners], space, members) for ends in centres.T])
        widths = space.between(centres[:, 0], space, centres[:, 1])
    horizons = np.maximum(horizons, 0.0)  # a point that is skipped has no neighbours
    # Where every vertex is there from the start, an edge enters at its length.
    source = space if job.graph is None else job.graph
    graphs = source.induced(Neighbours(around.starts, members, np.zeros(len(members))), horizons)
    graphs = graphs._replace(births=np.maximum(distances, born[owners]))
    return Stars(graphs, spokes, widths, horizons, space.rounding.reach(horizons))
