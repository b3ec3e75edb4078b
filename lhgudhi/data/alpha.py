"""The scales at which an alpha complex shows the shape of its points. As a whole it is their convex hull."""

from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.topology import local
from lhgudhi.topology.cells import Cells
from lhgudhi.topology.persistence import cell_persistence

if TYPE_CHECKING:
    import gudhi

_SAMPLE = 300


def is_whole_alpha(tree: "gudhi.SimplexTree", births: Array, graph: Neighbours) -> bool:
    """Whether the tree grows from its vertices, edge by edge, to the Euler characteristic of a ball."""
    lengths = graph.edges()[1]
    if births.max() > 0 or len(np.unique(lengths[(lengths > 0) & (lengths < np.inf)])) < 10:
        return False
    return bool(sum((-1) ** (len(simplex) - 1) for simplex, _ in tree.get_simplices()) == 1)


def shape_scales(cells: Cells, graph: Neighbours) -> tuple[float, float, float] | None:
    """The first, best and last scale at which the most vertices lie on a curve, a surface or the like.

    None if the points fill their hull.
    """
    count, lengths = len(graph.sizes), graph.edges()[1]
    lengths = lengths[(lengths > 0) & (lengths < np.inf)]
    scales = np.geomspace(np.quantile(lengths, 0.05), lengths.max(), 200)
    sample = np.random.default_rng(0).permutation(count)[:_SAMPLE, None]
    born, horizons = np.zeros(len(sample)), np.full(len(sample), np.inf)
    barcodes = local.cell_barcodes(cells, sample, born, horizons, None, Work(n_jobs=1))
    width = barcodes.width(None)
    betti = np.array([barcodes.betti(scale, width) for scale in scales])
    shares = (betti * (betti.sum(axis=2, keepdims=True) == 1)).mean(axis=1)
    # A vertex that is still regular in the whole complex lies inside the hull.
    shares[:, barcodes.betti(np.finfo(float).max, width).any(axis=0)] = shares[:, 0] = 0
    # Any cloud is full of short paths at first, so a small share counts only around a hole of its dimension.
    holes = _holes(cells, float(np.median(lengths)))
    shares[:, shares.max(axis=0) < np.where(np.isin(np.arange(width), holes), 0.4, 0.75)] = 0
    if shares.any():
        share = shares[:, shares.max(axis=0).argmax()]
        good, best = scales[share >= 0.9 * share.max()], scales[share == share.max()]
        high = max(min(good[-1], scales[-2]), 1.1 * good[0])
        return float(good[0]), float(best[len(best) // 2]), float(high)
    if len(holes):
        raise ValueError(
            "the alpha complex is a curve or a surface at no scale, and as a whole it is only the convex hull: "
            "give epsilon or window as squared radii, or use AnnulusHomology on a noisy sample"
        )
    return None


def _holes(cells: Cells, usual: float) -> Array:
    """The degrees of the holes that are far wider than the gaps between points. Values are squared radii."""
    owners, top = np.zeros(len(cells.values), int), cells.table.shape[1] - 2
    bars = cell_persistence(owners, cells.table, cells.values, top, Work(n_jobs=1))
    return bars.degrees[(bars.degrees > 0) & (bars.deaths > np.maximum(6 * bars.births, 10 * usual))]
