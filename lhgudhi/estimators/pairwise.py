"""Distances between the barcodes of points, for any clusterer that takes precomputed distances."""

import math
from typing import Any

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, slices
from lhgudhi.estimators.base import Estimator
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.bottleneck import barcode_distances


def bottleneck_matrix(model: Any, points: Any = None, window: Any = "auto") -> Array:
    """For each pair of points, the largest bottleneck distance over the degrees between their barcodes.

    Parameters
    ----------
    model : a fitted PersistentLocalHomology, PersistentLocalClustering or AnnulusHomology
        Its `n_jobs` applies, and its `max_edges` limits the number of pairs.
    points : list of words or rows, optional
    window : (float, float) or "auto"
        Bars are clipped to it. "auto" is the widest that the barcodes of all these points cover.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> model = lh.PersistentLocalHomology(max_epsilon=70).fit(lh.load_embedding("sample:bank"))
    >>> lh.bottleneck_matrix(model, ["bank", "loan", "river"]).shape
    (3, 3)
    """
    if not isinstance(model, Estimator) or not hasattr(model, "_covered"):
        raise TypeError(
            f"bottleneck_matrix needs a fitted estimator that has barcodes, not a {type(model).__name__}"
        )
    model._check_ready()
    rows, work = model._rows.indices(points), model._work()
    if math.comb(len(rows), 2) > work.max_edges:
        raise checks.BudgetError(
            f"{len(rows):,} points make more pairs than max_edges={work.max_edges:,}: choose fewer points"
        )
    covered = model._covered(rows)
    low, high = covered if checks.is_auto(window) else checks.interval("window", window, -np.inf)
    if low < covered[0] or high > covered[1]:
        raise ValueError(
            f"the window reaches beyond a horizon: these barcodes all cover only {covered[0]:g} to {covered[1]:g}"
        )
    barcodes = model.barcodes_.flat.take(model._rows.points[rows]).clipped(low, high)  # type: ignore[attr-defined]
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
