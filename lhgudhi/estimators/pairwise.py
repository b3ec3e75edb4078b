"""Distances between the barcodes of points, for any clusterer that takes precomputed distances."""

import math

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
    model: WithBarcodes, points: Points | None = None, window: Interval | Auto = "auto"
) -> Array:
    """For each pair of points, the largest bottleneck distance over the degrees between their barcodes.

    Parameters
    ----------
    model : a fitted PersistentLocalHomology, PersistentLocalClustering or AnnulusHomology
        Its `n_jobs` applies, and its `max_edges` limits the number of pairs.
    points : list of words or rows, optional
    window : (float, float) or "auto"
        Bars are clipped to it. "auto" is the widest that the barcodes of all these points cover.

    Returns
    -------
    array of shape (n, n)
        Symmetric, with a zero diagonal, in the order of `points`.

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
    covered = model.covered(rows)
    low, high = covered if checks.is_auto(window) else checks.interval("window", window, -np.inf)
    if low < covered[0] or high > covered[1]:
        raise ValueError(
            f"the window reaches beyond a horizon: these barcodes all cover only {covered[0]:g} to {covered[1]:g}"
        )
    barcodes = model.barcodes_.flat.take(model.rows.points[rows]).clipped(low, high)
    matrix, bands = np.zeros((len(rows), len(rows))), slices(len(rows), 16)
    for found, band in zip(
        work.map("Comparing barcodes", _below_diagonal, barcodes, bands, len(bands)), bands
    ):
        i, j = _pairs(band)
        matrix[i, j] = matrix[j, i] = found
    return matrix


def _pairs(band: slice) -> tuple[Array, Array]:
    i, j = np.tril_indices(band.stop - band.start, band.start - 1, band.stop)
    return i + band.start, j


def _below_diagonal(barcodes: Barcodes, band: slice) -> Array:
    i, j = _pairs(band)
    return barcode_distances(barcodes, i, barcodes, j, -np.inf, np.inf)
