"""Local homology: the reduced homology of links, shifted by the number of vertices of the simplex."""

import contextlib
from collections.abc import Callable, Iterator

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, spans, starts_of
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import TOP_DEGREE, BudgetError, LinkTooLarge
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.spaces import Space
from lhgudhi.topology.barcodes import Barcodes, Bars
from lhgudhi.topology.cells import Cells
from lhgudhi.topology.collapse.strong import WHOLE_LINK, strong_cores
from lhgudhi.topology.effort import check_effort
from lhgudhi.topology.persistence import cell_persistence, flag_persistence

_PAIRS_PER_BLOCK = 2**19
_CELLS_PER_BLOCK = 2**17
_LARGE_LINK = 48  # vertices
_QUICK_AT_A_SCALE = 1e9  # cliques, for which no estimate of the time is needed


@contextlib.contextmanager
def blaming(points: Array) -> Iterator[None]:
    """Turn the position of a link that is too large into the point it belongs to."""
    try:
        yield
    except LinkTooLarge as fault:
        raise LinkTooLarge(points[fault.link]) from None


@contextlib.contextmanager
def naming(describe: Callable[[int], str], work: Work) -> Iterator[None]:
    try:
        yield
    except LinkTooLarge as fault:
        raise BudgetError(
            f"a link at {describe(fault.link)} is too large for the budget max_simplices={work.max_simplices:,}: "
            "use a smaller scale (epsilon, window, n_neighbors) or a lower max_degree, or raise max_simplices"
        ) from None


def check_sizes(costs: Array, work: Work) -> None:
    """Refuse a link whose tables, before any collapse, would outgrow the budget."""
    if len(costs) and costs.max() > max(work.max_simplices, 2**20):
        raise LinkTooLarge(costs.argmax())


def link_degree(max_degree: int | None, shift: int) -> int:
    return (TOP_DEGREE if max_degree is None else max_degree) - shift


def shifted(bars: Bars, born: Array, owners: Array, entries: Array, shift: int, top: int) -> Barcodes:
    """Local barcodes from those of the links, whose vertices belong to `owners` and enter at `entries`."""
    filled = np.full(len(born), np.inf)
    np.minimum.at(filled, owners, entries)
    if shift:  # the empty link is a sphere until its first vertex arrives
        extra = [Bars.of(np.arange(len(born)), shift - 1, born, filled)] if top >= -1 else []
    else:  # ordinary homology keeps the oldest component
        extra = [Bars.of(np.arange(len(born)), 0, filled, np.full(len(born), np.inf))]
    return Barcodes.gather(len(born), Bars.join([*extra, bars._replace(degrees=bars.degrees + shift)]))


def flag_barcodes(
    source: Space | Neighbours,
    around: Neighbours,
    born: Array,
    horizons: Array,
    shift: int,
    max_degree: int | None,
    work: Work,
) -> Barcodes:
    """The barcodes, from `born` to `horizons`, of simplices whose common neighbours are `around`."""
    pairs = around.sizes**2 // 2
    check_sizes(pairs, work)
    parts = spans(pairs + 64, _PAIRS_PER_BLOCK, work.block_size)
    rows = np.arange(len(born))

    def block(links: Array) -> tuple[Array, Neighbours, Array, Array]:
        return links, around.take(links), born[links], horizons[links]

    shared = source, shift, link_degree(max_degree, shift), work

    def probe(links: Array, degree: int) -> Barcodes:
        return _flag_block((source, shift, degree, work), block(links))

    check_effort(around.sizes, link_degree(max_degree, shift), probe, work)
    blocks = (block(rows[part]) for part in parts)
    return Barcodes.stack(work.map("Computing barcodes", _flag_block, shared, blocks, len(parts)))


def _flag_block(
    shared: tuple[Space | Neighbours, int, int, Work], block: tuple[Array, Neighbours, Array, Array]
) -> Barcodes:
    (source, shift, top, work), (rows, around, born, horizons) = shared, block
    owners = owners_of(around.starts)
    around = around._replace(distances=np.maximum(around.distances, born[owners]))
    with blaming(rows):
        bars = flag_persistence(source.induced(around, horizons), top, work)
    return shifted(bars, born, owners, around.distances, shift, top)


def flag_betti(
    graph: Neighbours, max_degree: int | None, work: Work, scales: int = 1
) -> tuple[Barcodes, Barcodes]:
    """At one scale, the local homology of every vertex and every edge, as barcodes that start at 0.

    The graph may be the disjoint union of those at several `scales`.
    """
    sizes = graph.sizes
    if len(sizes) > 2 and sizes.min() == len(sizes) - 1:  # a full simplex, where every link is a cone
        return Barcodes.gather(len(sizes), Bars.join([])), Barcodes.gather(sizes.sum() // 2, Bars.join([]))
    check_sizes(sizes**2 // 64, work)
    parts = spans(sizes**2 // 2 + 64, _PAIRS_PER_BLOCK, work.block_size)
    shared = graph, max_degree, work

    def probe(links: Array, degree: int) -> tuple[Array, ...]:
        return _fixed_block((graph, degree + 1, work), links)

    check_effort(sizes, link_degree(max_degree, 1), probe, work, scales * _QUICK_AT_A_SCALE)
    results = list(work.map("Computing local homology", _fixed_block, shared, parts, len(parts)))
    keys = np.concatenate([result[6] for result in results])
    at_vertices, at_edges = (Barcodes.stack(result[at : at + 3] for result in results) for at in (0, 3))
    return at_vertices, at_edges.take(np.argsort(keys))


def _fixed_block(shared: tuple[Neighbours, int | None, Work], part: slice | Array) -> tuple[Array, ...]:
    graph, max_degree, work = shared
    points = np.arange(part.start, part.stop) if isinstance(part, slice) else part
    around = graph.take(points)
    if around.sizes.max(initial=0) > _LARGE_LINK:
        around = _hubs_first(graph, around)
    links = graph.induced(around, np.full(len(points), np.inf))
    # An edge goes to its end with fewer neighbours, where the bitsets are shorter.
    parents = owners_of(around.starts)
    ours, theirs = points[parents], around.members.astype(np.int64)
    excess = around.sizes[parents] - (graph.starts[theirs + 1] - graph.starts[theirs])
    owned = np.flatnonzero((excess < 0) | ((excess == 0) & (ours < theirs)))
    vertex_jobs = np.arange(len(points)), np.full(len(points), WHOLE_LINK)
    edge_jobs = parents[owned], owned - around.starts[parents[owned]]
    found: list[Array] = []
    for shift, jobs in enumerate([vertex_jobs, edge_jobs], 1):
        top, batches, done = link_degree(max_degree, shift), [], 0
        for cores in strong_cores(links, *jobs):
            batches.append(_core_homology(cores, points[jobs[0][done:]], shift, top, work))
            done += batches[-1].rows
        found.extend(Barcodes.stack(batches))
    return *found, (np.minimum(ours, theirs) * len(graph.starts) + np.maximum(ours, theirs))[owned]


def _hubs_first(graph: Neighbours, around: Neighbours) -> Neighbours:
    """Edges that enter in this order leave less to collapse and to reduce."""
    degrees = graph.starts[around.members + 1] - graph.starts[around.members]
    order = np.argsort((owners_of(around.starts).astype(np.int64) << 32) - degrees, kind="stable")
    return Neighbours(around.starts, around.members[order], around.distances[order])


def _core_homology(cores: Filtrations, points: Array, shift: int, top: int, work: Work) -> Barcodes:
    """Core i belongs to `points[i]`. Most are one vertex, which has no reduced homology."""
    sizes = np.diff(cores.vertex_starts)
    rest = np.flatnonzero(sizes != 1)
    starts, edge_starts = starts_of(sizes[rest]), starts_of(np.diff(cores.edge_starts)[rest])
    cores = cores._replace(vertex_starts=starts, births=cores.births[: starts[-1]], edge_starts=edge_starts)
    with blaming(points[rest]):
        bars = flag_persistence(cores, top, work)
    found = shifted(bars, np.zeros(len(rest)), owners_of(starts), cores.births, shift, top)
    counts = np.zeros(len(sizes), np.int64)
    counts[rest] = np.diff(found.starts)
    return found._replace(starts=starts_of(counts))


def rips_barcodes(source: Space | Neighbours, sets: Neighbours, max_degree: int, work: Work) -> Barcodes:
    """The ordinary Rips barcode of each set of points."""
    # A set is the link of no vertices at all, with every point there from the start.
    count = len(sets.sizes)
    sets = sets._replace(distances=np.zeros(len(sets.members)))
    return flag_barcodes(source, sets, np.zeros(count), np.full(count, np.inf), 0, max_degree, work)


def cell_barcodes(
    cells: Cells,
    simplices: Array,
    born: Array,
    horizons: Array,
    max_degree: int | None,
    work: Work,
    without: Array | None = None,
) -> Barcodes:
    """The barcodes, from `born` to `horizons`, of simplices of one dimension in a literal complex."""
    without = np.full(len(born), -1) if without is None else without
    parts = spans(cells.link_costs(simplices), _CELLS_PER_BLOCK, work.block_size)
    blocks = ((simplices[part], born[part], horizons[part], without[part]) for part in parts)
    shared = cells, link_degree(max_degree, simplices.shape[1]), work
    return Barcodes.stack(work.map("Computing barcodes", _cell_block, shared, blocks, len(parts)))


def _cell_block(shared: tuple[Cells, int, Work], block: tuple[Array, ...]) -> Barcodes:
    (cells, top, work), (simplices, born, horizons, without) = shared, block
    owners, rows, values = cells.links(simplices, horizons, top + 2, without)
    values = np.maximum(values, born[owners])
    bars = cell_persistence(owners, rows, values, top, work)
    return shifted(bars, born, owners, values, simplices.shape[1], top)
