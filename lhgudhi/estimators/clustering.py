"""Persistent clustering: single linkage on the bottleneck distances between local barcodes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.types import Auto, Interval
from lhgudhi.data.types import Data
from lhgudhi.estimators.base import LinkEstimator
from lhgudhi.links.base import Link
from lhgudhi.results.certificate import Certificate
from lhgudhi.results.clusters import cluster_columns, describe_clusters
from lhgudhi.results.diagrams import Diagrams
from lhgudhi.topology import single_linkage


@dataclass(repr=False, eq=False)
class PersistentLocalClustering(ClusterMixin, LinkEstimator):
    """Clusters of points whose local barcodes stay close over a window of scales.

    An edge weighs the largest bottleneck distance among its own barcode and those of its ends, and at least
    half the part of the window that it misses. Clusters are the components of the edges that weigh at most
    `tolerance`. If every distance moves by at most t, every merge height moves by at most 2t. Memory grows
    with the number of edges at the top of the window.

    The keyword options are those of `Estimator`.

    Parameters
    ----------
    window : (float, float) or "auto", default="auto"
        "auto" runs from the scale for 6 neighbours a point to the scale for 18.
    tolerance : float or "auto", default="auto"
        "auto" cuts the merge tree where it is flattest, between 1/12 and 1/4 of the window's width.
    max_degree : int or None, default=3
        The highest local degree, at least 1. None is every degree.

    Attributes
    ----------
    window_ : (float, float)
    tolerance_ : float
    labels_ : int array of shape (n,)
    linkage_ : array of shape (n - 1, 4)
        The whole merge tree in SciPy's format.
    barcodes_ : sequence
        `barcodes_[point][degree]`, clipped to the window.

    Examples
    --------
    >>> from lhgudhi import PersistentLocalClustering
    >>> path = [[0], [1], [2], [3], [4]]
    >>> PersistentLocalClustering(window=(1.2, 1.8)).fit_predict(path).tolist()
    [0, 1, 1, 1, 2]
    """

    window: Interval | Auto = "auto"
    tolerance: float | Auto = "auto"
    max_degree: int | None = 3

    def fit(self, X: Data, y: object = None) -> Self:
        """Compute on an array, an embedding, a distance matrix or a GUDHI complex."""
        with self.links(X) as link:
            return self.fit_link(link)

    def fit_link(self, link: Link) -> Self:
        """Compute on links that are open already."""
        cloud, rows = link.cloud, link.cloud.rows
        tolerance = checks.auto_or_number("tolerance", self.tolerance)
        window, at_points, edges, weights = link.forest(
            checks.auto_or_interval("window", self.window, cloud.least_scale)
        )
        low, high = window

        copies = np.flatnonzero(rows.representatives != np.arange(len(rows)))
        twins = np.column_stack([rows.representatives[copies], copies])
        self._joins = np.concatenate([twins, rows.distinct[edges]])
        self._heights = np.concatenate([np.zeros(len(twins)), weights])
        self.window_ = window
        self.linkage_ = single_linkage.linkage(len(rows), self._joins, self._heights, (high - low) / 2)
        self.barcodes_ = Diagrams(at_points.clipped(low, high), rows, at_points.width(self.max_degree))
        self._describe_input(cloud)
        if isinstance(tolerance, str):
            merges = single_linkage.linkage(len(cloud), edges, weights, (high - low) / 2)
            self.tolerance_ = single_linkage.flattest_cut(merges, high - low)
        else:
            self.tolerance_ = tolerance
        self.labels_ = self.labels_at(self.tolerance_)
        return self

    def labels_at(self, tolerance: float) -> Array:
        """The clusters at another cut of the same tree, at next to no cost."""
        self._check_ready()
        if checks.number("tolerance", tolerance) >= (self.window_[1] - self.window_[0]) / 2:
            return np.zeros(len(self._rows), np.int64)
        return components(len(self._rows), *self._joins[self._heights <= tolerance].T)

    def certify(self, t: float, tolerance: float | None = None) -> Certificate:
        """What cannot change while no distance moves by more than `t`, for the same window and tolerance."""
        self._check_ready()
        t = checks.number("t", t, finite=True)
        cut = self.tolerance_ if tolerance is None else checks.number("tolerance", tolerance)
        # Rounding must not certify a case that lies on the bound.
        margin = 2 * t + (t > 0) * 1e-12 * np.abs(self.window_).max()
        whole = cut >= (self.window_[1] - self.window_[0]) / 2
        together = (
            self.labels_at(cut if whole else cut - margin) if whole or cut >= margin else self._rows.points
        )
        flat = self.barcodes_.flat
        lasting = Diagrams(flat.where(np.diff(flat.ends)[:, 0] > margin), self._rows, self.barcodes_.width)
        parameters = self._parameters() | {"t": t, "tolerance_": cut}
        return Certificate(
            t, together, self.labels_at(cut + margin), lasting, self.metric_, parameters, self._rows
        )

    def covered(self, rows: Array) -> tuple[float, float]:
        """The scales on which the barcodes of all these rows are known."""
        return self.window_

    def _columns(self) -> dict[str, Array]:
        horizons = np.full(len(self._rows), self.window_[1])
        return self.barcodes_.summary(horizons) | cluster_columns(self.labels_)

    def _record(self, row: int) -> dict[str, Any]:
        return {"barcode": self.barcodes_[row], "cluster": int(self.labels_[row])}

    def headline(self) -> str:
        (low, high), unit = self.window_, self.unit
        scales = f"window {low:.4g}{unit} to {high:.4g}{unit}, tolerance {self.tolerance_:.3g}{unit}"
        return f"{self._rows.counted()}, {scales}, in {describe_clusters(self.labels_)}"
