"""Fixed-scale and persistent clustering side by side."""

import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.metrics.cluster import adjusted_rand_score

from lhgudhi._runtime import checks
from lhgudhi._runtime.archive import storable
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud
from lhgudhi.estimators import engine
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.results.base import Findings
from lhgudhi.results.clusters import cluster_figures
from lhgudhi.results.diagrams import Diagrams

if TYPE_CHECKING:
    import pandas as pd


@storable("Comparison")
@dataclass(repr=False, eq=False)
class Comparison(Findings):
    """Both clusterings of the same points, in the same degrees.

    Attributes
    ----------
    fixed : LocalHomology
    persistent : PersistentLocalClustering
    """

    fixed: LocalHomology
    persistent: PersistentLocalClustering
    _alive: Diagrams
    _window: list[dict[str, Any]]

    def __post_init__(self) -> None:
        self._rows, self.metric_ = self.fixed._rows, self.fixed.metric_

    @property
    def barcodes_(self) -> Diagrams:
        return self.persistent.barcodes_

    @property
    def agreement(self) -> float:
        """The adjusted Rand index of the two clusterings."""
        return float(adjusted_rand_score(self.fixed.labels_, self.persistent.labels_))

    @property
    def summary(self) -> "pd.DataFrame":
        """For each method: its clusters, the largest, and the share of points that are alone."""
        import pandas as pd

        figures = [cluster_figures(model.labels_) for model in (self.fixed, self.persistent)]
        return pd.DataFrame(figures, pd.Index(["fixed", "persistent"], name="method"))

    @property
    def across_window(self) -> "pd.DataFrame":
        """The fixed-ε result at scales across the window, and how far it is from the two chosen clusterings."""
        import pandas as pd

        return pd.DataFrame(self._window or {"epsilon": []}).set_index("epsilon")

    @property
    def features(self) -> "pd.DataFrame":
        """A row for each class of degree 1 or more at the fixed ε, with its whole bar, longest first.

        It `persists` if the bar is at least twice the tolerance long; a shorter one is an accident of the
        scale, which persistent clustering overlooks. Death is inf if it lies beyond the computed scales.
        """
        import pandas as pd

        owners, columns = self._alive.long_form()
        frame = pd.DataFrame(columns, self._index(owners)).query("degree > 0")
        frame = frame.assign(length=frame["death"] - frame["birth"])
        frame = frame.assign(persists=frame["length"] >= 2 * self.persistent.tolerance_)
        return frame.sort_values(["length", "birth"], ascending=[False, True], kind="stable")

    def tables(self) -> "dict[str, pd.DataFrame]":
        return {
            "Clusters": self.summary,
            "Fixed ε across the window": self.across_window,
            "Features at ε": self.features,
        }

    def headline(self) -> str:
        (low, high), unit = self.persistent.window_, self.unit
        return (
            f"{self._rows.counted()}; ε = {self.fixed.epsilon_:.4g}{unit} against the window {low:.4g}{unit} to "
            f"{high:.4g}{unit} at tolerance {self.persistent.tolerance_:.3g}{unit}; adjusted Rand index {self.agreement:.2f}"
        )

    def _record(self, row: int) -> dict[str, Any]:
        return {"fixed": self.fixed._record(row), "persistent": self.persistent._record(row)}

    def _parameters(self) -> dict[str, Any]:
        return self.fixed._parameters() | self.persistent._parameters()

    def _columns(self) -> dict[str, Any]:
        both = {"fixed": self.fixed, "persistent": self.persistent}.items()
        return {
            n.replace("cluster", f"{method}_cluster"): c
            for method, model in both
            for n, c in model._columns().items()
        }


def compare(
    X: Any,
    epsilon: Any = "auto",
    window: Any = "auto",
    tolerance: Any = "auto",
    max_degree: int | None = 3,
    *,
    n_scales: int = 7,
    **options: Any,
) -> Comparison:
    """Cluster at a fixed scale and persistently, and set the results side by side.

    The arguments are those of `LocalHomology` and `PersistentLocalClustering`. The fixed-ε result is also
    computed at `n_scales` scales across the window.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> both = lh.compare(lh.load_embedding("sample:bank"), epsilon=69)
    >>> both.features.loc["bank", "persists"].tolist()
    [True, False]
    """
    fixed = LocalHomology(epsilon, max_degree, **options)
    persistent = PersistentLocalClustering(window, tolerance, max_degree, **options)
    checks.integer("n_scales", n_scales, 0, 1000)
    cloud = fixed._read(X, checks.degree(max_degree, 1))
    with persistent._running(cloud, epsilon=epsilon, n_scales=n_scales) as work:
        cloud = fit_both(fixed, persistent, cloud, work)
        scales, rows = np.linspace(*persistent.window_, n_scales), []
        for scale, (betti, labels) in zip(scales, fixed_results(fixed, cloud, scales, work)):
            agreements = {
                "betti_changed": betti_changed(betti, fixed.betti_).mean(),
                "ari_with_fixed": adjusted_rand_score(labels, fixed.labels_),
                "ari_with_persistent": adjusted_rand_score(labels, persistent.labels_),
            }
            rows.append({"epsilon": scale} | cluster_figures(labels) | agreements)
        return Comparison(fixed, persistent, _alive_bars(fixed, persistent, cloud, work), rows)


def fit_both(fixed: LocalHomology, persistent: PersistentLocalClustering, cloud: Cloud, work: Work) -> Cloud:
    """Fit both models from one neighbour search, and return the cloud that remembers it."""
    top = (
        None
        if checks.is_auto(persistent.window)
        else checks.interval("window", persistent.window, cloud.least_scale)[1]
    )
    cloud = engine.with_search(cloud, top, work)
    fixed._fit_cloud(cloud, work)
    persistent._fit_cloud(cloud, work)
    return cloud


def fixed_results(model: LocalHomology, cloud: Cloud, scales: Array, work: Work) -> list[tuple[Array, Array]]:
    """The Betti numbers and labels that the model would give at other scales."""
    fits = (
        copy.copy(model)._fit(cloud, scale, engine.graph_within(cloud, scale, work), work) for scale in scales
    )
    return [(fit.betti_, fit.labels_) for fit in fits]


def betti_changed(a: Array, b: Array) -> Array:
    """For each point, whether two tables of Betti numbers differ. They may end at different degrees."""
    width = min(a.shape[1], b.shape[1])
    return (a[:, :width] != b[:, :width]).any(axis=1) | a[:, width:].any(axis=1) | b[:, width:].any(axis=1)


def _alive_bars(
    fixed: LocalHomology, persistent: PersistentLocalClustering, cloud: Cloud, work: Work
) -> Diagrams:
    """The bars alive at ε, followed far enough to tell the long from the short."""
    low, high = persistent.window_
    horizon = max(high, fixed.epsilon_ + min(2 * persistent.tolerance_, high - low))
    graph = engine.graph_within(cloud, horizon, work)
    # Only points with such a bar need their links.
    wanted = fixed.betti_[cloud.rows.distinct, 1:].any(axis=1)
    around, horizons = graph.where(np.repeat(wanted, graph.sizes)), np.where(wanted, horizon, -np.inf)
    vertices = np.arange(len(cloud))[:, None]
    bars = engine.simplex_barcodes(
        cloud, graph, vertices, around, cloud.births, horizons, fixed.max_degree, work
    )
    return Diagrams(bars.alive(fixed.epsilon_), cloud.rows, fixed.betti_.shape[1])
