"""Persistent clustering: single linkage on the bottleneck distances between local barcodes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.types import Auto, Interval
from lhgudhi.estimators.barcoded import Barcoded
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.links.base import Link
from lhgudhi.results.base import has_strata
from lhgudhi.results.certificate import Certificate
from lhgudhi.results.diagrams import Diagrams
from lhgudhi.strata.signs import Bars
from lhgudhi.strata.sorting import strata_of
from lhgudhi.topology import single_linkage


@dataclass(repr=False, eq=False)
class PersistentLocalClustering(Barcoded, Clusterer):
    """Clusters of points whose local barcodes stay close over a window of scales.

    An edge weighs the largest bottleneck distance among its own barcode and those of its ends, and at least
    half the part of the window that it misses. Clusters are the components of the edges that weigh at most
    `tolerance`. If every distance moves by at most t, every merge height moves by at most 2t. Memory grows
    with the number of edges at the top of the window.

    With cone or shell links the clusters are strata. A pair of nearby points weighs the bottleneck distance from
    their barcodes to those of a plain link, across sizes, and clusters merge by the mean weight of their front.

    The keyword options are those of `Estimator`.

    Parameters
    ----------
    window : (float, float) or "auto", default="auto"
        "auto" runs from the scale for 6 neighbours a point to the scale for 18. With cone links it is (30°, 115°).
    tolerance : float or "auto", default="auto"
        "auto" cuts the merge tree where it is flattest, between 1/12 and 1/4 of the window's width.
        For strata it is 1/17 of the width.
    max_degree : int, "auto" or None, default="auto"
        The highest local degree, at least 1. None is every degree. "auto" is 3, or for strata the
        sample's dimension and at least 2.

    Attributes
    ----------
    window_ : (float, float)
    tolerance_ : float
    labels_ : int array of shape (n,)
    linkage_ : array of shape (n - 1, 4)
        The whole merge tree in SciPy's format.
    barcodes_ : sequence
        `barcodes_[point][degree]`, clipped to the window.
    link_ : "rips", "cech", "cone" or "shell"
    chosen_ : dict
        Every "auto" option as a value.
    kinds_, dimensions_, confidence_, radii_, singularity_, noise_levels_ : arrays of shape (n,)
        For strata: "regular", "boundary", "singular" or "undetermined"; the dimension of the point's stratum;
        how sure that is, from 0 to 1; the radius of its link; the second longest bar; and its noise.
    strata_, graph_, curves_
        For strata: a table of them, a networkx graph of which touch, and ordered points along each curve.

    Examples
    --------
    >>> from lhgudhi import PersistentLocalClustering
    >>> path = [[0], [1], [2], [3], [4]]
    >>> PersistentLocalClustering(window=(1.2, 1.8)).fit_predict(path).tolist()
    [0, 1, 1, 1, 2]
    """

    window: Interval | Auto = "auto"
    tolerance: float | Auto = "auto"
    max_degree: int | Auto | None = "auto"
    _scale_options = ("window",)

    def fit_link(self, link: Link) -> Self:
        """Compute on links that are open already."""
        cloud, rows = link.cloud, link.cloud.rows
        tolerance = checks.auto_or_number("tolerance", self.tolerance)
        given = checks.auto_or_interval("window", self.window, cloud.least_scale)
        window, at_points, edges, weights = link.forest(given)
        low, high = window

        copies = np.flatnonzero(rows.representatives != np.arange(len(rows)))
        twins = np.column_stack([rows.representatives[copies], copies])
        self._joins = np.concatenate([twins, rows.distinct[edges]])
        self._heights = np.concatenate([np.zeros(len(twins)), weights])
        self.window_ = window
        self.linkage_ = single_linkage.linkage(len(rows), self._joins, self._heights, (high - low) / 2)
        self.barcodes_ = Diagrams(at_points.clipped(low, high), rows, at_points.width(link.degree))
        if isinstance(tolerance, str):
            merges = single_linkage.linkage(len(cloud), edges, weights, (high - low) / 2)
            self.tolerance_ = link.tolerance(merges, high - low)
        else:
            self.tolerance_ = tolerance
        self._describe_strata(link, Bars(window), self.tolerance_ / (high - low))
        if not has_strata(self):
            self.labels_ = self.labels_at(self.tolerance_)
        return self

    def labels_at(self, tolerance: float) -> Array:
        """The clusters at another cut of the same tree, at next to no cost.

        Returns
        -------
        ndarray
            A cluster label for each point.
        """
        self._check_ready()
        tolerance, width = checks.number("tolerance", tolerance), self.window_[1] - self.window_[0]
        if has_strata(self):
            if tolerance == self.tolerance_:
                return self.labels_.copy()
            if not hasattr(self, "_reading"):
                raise ValueError("these strata were saved with one cut alone: fit again to try another")
            return strata_of(self._reading, tolerance / width, self.min_cluster_size).labels[
                self._rows.points
            ]
        if tolerance >= width / 2:
            return np.zeros(len(self._rows), np.int64)
        return components(len(self._rows), *self._joins[self._heights <= tolerance].T)

    def _usual_betti(self) -> Array:
        low, high = self.window_
        return self.barcodes_.flat.betti(low + (high - low) / 4, self.barcodes_.width)[self._rows.points]

    def certify(self, t: float, tolerance: float | None = None) -> Certificate:
        """What cannot change while no distance moves by more than `t`, for the same window and tolerance.

        Returns
        -------
        Certificate
            The pairs of points that stay together, and those that stay apart.
        """
        self._check_ready()
        if self.link_ != "rips":
            raise ValueError(
                f"no stability bound is proved for {self.link_} links, which can move more than the distances do: "
                "measure it with stability(), or fit with link='rips'"
            )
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
        return self.barcodes_.summary(horizons) | self._cluster_columns()

    def _record(self, row: int) -> dict[str, Any]:
        return {"barcode": self.barcodes_[row]} | self._cluster_record(row)

    def headline(self) -> str:
        (low, high), unit = self.window_, self.unit
        scales = f"window {low:.4g}{unit} to {high:.4g}{unit}, tolerance {self.tolerance_:.3g}{unit}"
        if has_strata(self):
            options = f"link={self.link_!r}, window=({low:g}, {high:g}), tolerance={self.tolerance_:.3g}"
            return f"{self._outcome()}; {self._counted()}, {options}"
        return f"{self._rows.counted()}, {scales}, in {self._outcome()}"
