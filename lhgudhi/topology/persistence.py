"""Reduced persistent homology of many small filtrations. The only module that asks GUDHI for persistence.

GUDHI gets them as one disjoint union, since a call costs more than a small core does. Filtration values
are replaced by codes, their places in the union, so a bar's birth tells whose it is.
"""

from collections.abc import Iterator
from typing import Any

import joblib
import numpy as np

from lhgudhi._runtime.arrays import Array, keep_values, owners_of, spans
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import LinkTooLarge
from lhgudhi._runtime.interrupts import interruptible
from lhgudhi.geometry.graphs import Filtrations
from lhgudhi.topology.barcodes import Bars
from lhgudhi.topology.cliques import count_cliques
from lhgudhi.topology.collapse.edges import collapse_edges
from lhgudhi.topology.collapse.trim import trim_edges
from lhgudhi.topology.merge_tree import merge_tree
from lhgudhi.topology.reduction import reduced_diagrams

_EDGES_PER_CALL = 16_384
_STEPS_PER_CELL = 10_000  # of GUDHI's table of inverses, in the time that our reduction takes for a simplex


@interruptible
def flag_persistence(links: Filtrations, top: int, work: Work) -> Bars:
    """The bars of flag filtrations in degrees 0 to `top`, without each one's oldest component."""
    if top < 0:
        return Bars.join([])
    cores, degrees = collapse_edges(trim_edges(links, top), top)
    # GUDHI's fast engine knows no vertex births, which matter in degree 0 alone.
    deaths = np.append(cores.values, np.inf)[merge_tree(cores).killers]
    pieces = _without_oldest(Bars.of(owners_of(cores.vertex_starts), 0, cores.births, deaths))
    return Bars.join([pieces, *(_higher_bars(_cyclic_part(cores, degrees), top, work) if top > 0 else [])])


def _without_oldest(pieces: Bars) -> Bars:
    lasting = np.flatnonzero(pieces.deaths == np.inf)
    lasting = lasting[np.lexsort((pieces.births[lasting], pieces.owners[lasting]))]
    keep = np.ones(len(pieces.owners), bool)
    keep[lasting[np.diff(pieces.owners[lasting], prepend=-1) > 0]] = False
    return pieces.where(keep)


def _cyclic_part(cores: Filtrations, degrees: Array) -> Filtrations:
    """Without dangling edges, which carry no cycle, and with vertices numbered across the union."""
    offsets = np.repeat(cores.vertex_starts[:-1], np.diff(cores.edge_starts))
    tails, heads, used = cores.tails + offsets, cores.heads + offsets, degrees > 1
    kept = np.flatnonzero(used[tails] & used[heads])
    # Ripser is nearly twice as fast when vertices with few edges come first.
    order = np.flatnonzero(used)
    order = order[np.argsort(owners_of(cores.vertex_starts)[order].astype(np.int64) << 32 | degrees[order])]
    names = np.empty(len(used), np.int32)
    names[order] = np.arange(len(order))
    vertices = keep_values(cores.vertex_starts, used), cores.births[order]
    edges = (
        np.searchsorted(kept, cores.edge_starts),
        names[tails[kept]],
        names[heads[kept]],
        cores.values[kept],
    )
    return Filtrations(*vertices, *edges)


def _higher_bars(cores: Filtrations, top: int, work: Work) -> Iterator[Bars]:
    from gudhi.sklearn.rips_persistence import RipsPersistence
    from scipy.sparse import coo_matrix

    if not len(cores.values):
        return
    top = _affordable_degree(cores, top, work.max_simplices)
    codes, owners, values = np.arange(1.0, len(cores.values) + 1), owners_of(cores.edge_starts), cores.values
    engine = RipsPersistence(
        list(range(1, top + 1)),
        input_type="distance coo_matrix",
        num_collapses=0,
        homology_coeff_field=work.field,
    ).set_output(transform="default")
    unions = []
    # The engine packs a simplex into 128 bits, which a big union would overflow in high degrees.
    for part in spans(np.diff(cores.edge_starts), _EDGES_PER_CALL if top <= 6 else 1):
        edges = slice(cores.edge_starts[part.start], cores.edge_starts[part.stop])
        first, size = (
            cores.vertex_starts[part.start],
            int(np.ptp(cores.vertex_starts[[part.start, part.stop]])),
        )
        if edges.stop > edges.start:
            ends = cores.tails[edges] - first, cores.heads[edges] - first
            unions.append(coo_matrix((codes[edges], ends), shape=(size, size)))
    with joblib.parallel_config(backend="sequential"):  # or a Dask worker would pass the work on
        found = engine.fit_transform(unions)
    for degree, diagrams in enumerate(zip(*found), 1):
        yield _decode(np.concatenate(diagrams), degree, owners, values)


def _affordable_degree(cores: Filtrations, top: int, budget: int) -> int:
    """The highest degree up to `top` that can hold a bar. Refuses a core with too many simplices."""
    forward = np.bincount(np.minimum(cores.tails, cores.heads), minlength=len(cores.births))
    if top <= 3:
        bounds = np.bincount(owners_of(cores.vertex_starts), (forward + 1.0) ** (top + 1))
        if bounds.max() <= budget:
            return top
    counts = count_cliques(cores.vertex_starts, cores.tails, cores.heads, top + 2, budget)
    for link in np.flatnonzero(counts.sum(axis=1) > budget):
        raise LinkTooLarge(link)
    return min(top, int(np.flatnonzero(counts.any(axis=0))[-1]) - 1)


def cell_persistence(owners: Array, cells: Array, values: Array, top: int, work: Work) -> Bars:
    """The same for complexes given simplex by simplex: rows of vertices, padded with -1, that no two share."""
    if top < 0 or not len(values):
        return Bars.join([])
    # A face comes before its cofaces, so a stable sort keeps the codes a filtration.
    order = np.lexsort((values, owners))
    cells, owners, values = cells[order], owners[order], values[order]
    engine = reduced_diagrams if int(work.field) ** 2 > _STEPS_PER_CELL * len(cells) else _tree_diagrams
    diagrams = engine(cells, top, int(work.field))
    pieces, *rest = (_decode(diagram, degree, owners, values) for degree, diagram in enumerate(diagrams))
    return Bars.join([_without_oldest(pieces), *rest])


def _tree_diagrams(cells: Array, top: int, prime: int) -> list[Array]:
    import gudhi

    tree, sizes, codes = gudhi.SimplexTree(), (cells >= 0).sum(axis=1), np.arange(1.0, len(cells) + 1)
    for size in range(1, sizes.max() + 1):
        tree.insert_batch(cells[sizes == size, :size].T, codes[sizes == size])
    return diagrams_of(tree, top, prime)


def diagrams_of(tree: Any, top: int, prime: int) -> list[Array]:
    """The diagrams of a `gudhi.SimplexTree`, up to degree `top` or its own dimension."""
    tree.compute_persistence(prime, persistence_dim_max=tree.dimension() <= top)
    return [tree.persistence_intervals_in_dimension(d) for d in range(min(top, tree.dimension()) + 1)]


def _decode(diagram: Array, degree: int, owners: Array, values: Array) -> Bars:
    births, deaths = (np.minimum(diagram.reshape(-1, 2), len(values) + 1).astype(np.int64) - 1).T
    return Bars.of(owners[births], degree, values[births], np.append(values, np.inf)[deaths])
