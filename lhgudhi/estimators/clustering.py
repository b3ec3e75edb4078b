"""Persistent clustering: single linkage on the bottleneck distances between local barcodes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from lhgudhi._runtime import checks
from lhgudhi._runtime.archive import storable
from lhgudhi._runtime.arrays import Array, components, slices, spans
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud
from lhgudhi.estimators import engine
from lhgudhi.estimators.base import Estimator
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.results.certificate import Certificate
from lhgudhi.results.clusters import cluster_columns, describe_clusters
from lhgudhi.results.diagrams import Diagrams
from lhgudhi.topology import single_linkage
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.bottleneck import barcode_distances


@storable("PersistentLocalClustering")
@dataclass(repr=False, eq=False)
class PersistentLocalClustering(ClusterMixin, Estimator):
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

    window: tuple[float, float] | str = "auto"
    tolerance: float | str = "auto"
    max_degree: int | None = 3

    def fit(self, X: Any, y: Any = None) -> Self:
        """Compute on an array, an embedding, a distance matrix or a GUDHI complex."""
        max_degree = checks.degree(self.max_degree, 1)
        cloud = self._read(X, max_degree)
        with self._running(cloud) as work:
            return self._fit_cloud(cloud, work)

    def _fit_cloud(self, cloud: Cloud, work: Work) -> Self:
        if not checks.is_auto(self.tolerance):
            checks.number("tolerance", self.tolerance)
        if checks.is_auto(self.window):
            engine.shrinking(
                "window", lambda share: self._fit(cloud, *engine.auto_window(cloud, share, work), work)
            )
        else:
            window = checks.interval("window", self.window, cloud.least_scale)
            graph = engine.graph_within(cloud, window[1], work)
            self._warn_if_complete(cloud, graph)
            self._fit(cloud, window, graph, work)
        return self

    def _fit(self, cloud: Cloud, window: tuple[float, float], graph: Neighbours, work: Work) -> Self:
        cloud.check_reading(graph)
        (low, high), rows = window, cloud.rows
        vertices, born, horizons = (
            np.arange(len(cloud))[:, None],
            np.maximum(cloud.births, low),
            np.full(len(cloud), high),
        )
        at_points = engine.simplex_barcodes(
            cloud, graph, vertices, graph, born, horizons, self.max_degree, work
        )
        edges, weights = _forest(cloud, graph, at_points, window, self.max_degree, work)

        copies = np.flatnonzero(rows.representatives != np.arange(len(rows)))
        twins = np.column_stack([rows.representatives[copies], copies])
        self._joins = np.concatenate([twins, rows.distinct[edges]])
        self._heights = np.concatenate([np.zeros(len(twins)), weights])
        self.window_, self.linkage_ = (
            window,
            single_linkage.linkage(len(rows), self._joins, self._heights, (high - low) / 2),
        )
        self.barcodes_ = Diagrams(at_points.clipped(low, high), rows, at_points.width(self.max_degree))
        self._describe_input(cloud)
        if checks.is_auto(self.tolerance):
            merges = single_linkage.linkage(len(cloud), edges, weights, (high - low) / 2)
            self.tolerance_ = single_linkage.flattest_cut(merges, high - low)
        else:
            self.tolerance_ = float(self.tolerance)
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

    def _covered(self, rows: Array) -> tuple[float, float]:
        return self.window_

    def _columns(self) -> dict[str, Any]:
        return self.barcodes_.summary(np.full(len(self._rows), self.window_[1])) | cluster_columns(
            self.labels_
        )

    def _record(self, row: int) -> dict[str, Any]:
        return {"barcode": self.barcodes_[row], "cluster": int(self.labels_[row])}

    def headline(self) -> str:
        (low, high), unit = self.window_, self.unit
        scales = f"window {low:.4g}{unit} to {high:.4g}{unit}, tolerance {self.tolerance_:.3g}{unit}"
        return f"{self._rows.counted()}, {scales}, in {describe_clusters(self.labels_)}"


def _end_distances(shared: tuple[Barcodes, tuple[float, float]], edges: Array) -> Array:
    at_points, window = shared
    return barcode_distances(at_points, edges[:, 0], at_points, edges[:, 1], *window)


def _forest(
    cloud: Cloud,
    graph: Neighbours,
    at_points: Barcodes,
    window: tuple[float, float],
    max_degree: int | None,
    work: Work,
) -> tuple[Array, Array]:
    """The lightest spanning forest. The terms of a weight that need no barcode of the edge bound it from below."""
    (low, high), (edges, lengths) = window, graph.edges()
    starts = np.maximum(lengths, low)
    blocks = [edges[part] for part in slices(len(edges), 2**15)]
    gaps = work.map("Comparing barcodes", _end_distances, (at_points, window), blocks, len(blocks))
    bounds = np.maximum((starts - low) / 2, np.concatenate([starts[:0], *gaps]))

    def weigh(batch: Array) -> Array:
        weights = bounds[batch]
        for part in spans(graph.sizes[edges[batch]].min(axis=1), 2**23):
            pairs, born = edges[batch[part]], starts[batch[part]]
            link = pairs, graph.shared(pairs), born, np.full(len(pairs), high)
            at_edges = engine.simplex_barcodes(cloud, graph, *link, max_degree, work)
            for ends in pairs.T:
                gaps = barcode_distances(at_points, ends, at_edges, np.arange(len(pairs)), born, high)
                weights[part] = np.maximum(weights[part], gaps)
        return weights

    return single_linkage.lazy_forest(len(cloud), edges, bounds, weigh)
