"""Distances between the barcodes of points, for any clusterer that takes precomputed distances."""

import math
import warnings
from collections.abc import Iterable

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.types import Auto, Interval, Points
from lhgudhi.estimators.annulus import AnnulusHomology
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.estimators.persistent import PersistentLocalHomology
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.bottleneck import barcode_distances

WithBarcodes = PersistentLocalHomology | PersistentLocalClustering | AnnulusHomology


def bottleneck_matrix(
    model: WithBarcodes,
    points: Points | None = None,
    window: Interval | Auto = "auto",
    *,
    degrees: int | Iterable[int] | Auto = "auto",
) -> Array:
    """For each pair of points, the largest bottleneck distance over the degrees between their barcodes.

    Parameters
    ----------
    model : a fitted PersistentLocalHomology, PersistentLocalClustering or AnnulusHomology
        Its `n_jobs` applies, and its `max_edges` limits the number of pairs.
    points : list of words or rows, optional
        The rows and columns of the matrix.
    window : (float, float) or "auto"
        Bars are clipped to it. "auto" clips each barcode to its own horizon, as `model.diagrams` does, and so
        loses no bar. If a given window loses any, a warning counts those that it drops and shortens.
    degrees : int, list of int or "auto"
        "auto" is all but local degree 0, whose one bar is the distance to the nearest neighbour. Of an
        `AnnulusHomology`, whose degree 0 counts the pieces of a shell, it is all.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> model = lh.PersistentLocalHomology(max_epsilon=70).fit(lh.load_embedding("sample:bank"))
    >>> lh.bottleneck_matrix(model, ["bank", "loan", "river"]).shape
    (3, 3)
    """
    if not isinstance(model, WithBarcodes):
        raise TypeError(
            f"bottleneck_matrix needs a fitted estimator that has barcodes, not a {type(model).__name__}"
        )
    rows, work = model.rows.indices(points), model.work()
    if math.comb(len(rows), 2) > work.max_edges:
        raise checks.BudgetError(
            f"{len(rows):,} points make more pairs than max_edges={work.max_edges:,}: choose fewer points"
        )
    chosen = _degrees(model, degrees)
    barcodes = model.finite_barcodes(rows)
    low, high = -np.inf, np.inf
    if not checks.is_auto(window):
        (low, high), covered = checks.interval("window", window, -np.inf), model.covered(rows)
        if low < covered[0] or high > covered[1]:
            raise ValueError(
                f"the window reaches beyond a horizon: these barcodes all cover only {covered[0]:g} to {covered[1]:g}"
            )
    barcodes = barcodes.where(np.isin(barcodes.degrees, chosen))
    _warn_of_clipping(barcodes, low, high)
    barcodes = barcodes.clipped(low, high)
    matrix, bands = np.zeros((len(rows), len(rows))), slices(len(rows), 16)
    for i, j, found in work.map("Comparing barcodes", _below_diagonal, barcodes, bands, len(bands)):
        matrix[i, j] = matrix[j, i] = found
    return matrix


def _degrees(model: WithBarcodes, degrees: object) -> list[int]:
    top = model.barcodes_.width - 1
    if checks.is_auto(degrees):
        return list(range(min(model.first_link_degree, top), top + 1))
    given = list(degrees) if np.iterable(degrees) and not isinstance(degrees, str) else [degrees]
    if not given:
        raise ValueError("degrees must list at least one degree")
    return [checks.integer("each of degrees", degree, 0, top) for degree in given]


def _warn_of_clipping(barcodes: Barcodes, low: float, high: float) -> None:
    births, deaths = barcodes.ends.T
    dropped = (deaths <= low) | (births >= high)
    shortened = ~dropped & ((births < low) | (deaths > high))
    if dropped.any():
        emptied = (np.diff(barcodes.starts) > 0) & (np.diff(barcodes.where(~dropped).starts) == 0)
        warnings.warn(
            f"the window drops {dropped.sum():,} of {len(births):,} bars and shortens {shortened.sum():,}; "
            f"{emptied.sum():,} of {barcodes.rows:,} points lose all their bars",
            stacklevel=3,
        )


def _below_diagonal(barcodes: Barcodes, band: slice) -> tuple[Array, Array, Array]:
    i, j = np.tril_indices(band.stop - band.start, band.start - 1, band.stop)
    i += band.start
    return i, j, barcode_distances(barcodes, i, barcodes, j, -np.inf, np.inf)
