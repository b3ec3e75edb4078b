"""Fixed-scale and persistent clustering side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Auto, Interval
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.estimators.linked import ClusterOptions
from lhgudhi.experiments.agreement import METHODS, betti_changed, rand_index, rivals
from lhgudhi.experiments.sweep import at_scales
from lhgudhi.links.base import Link
from lhgudhi.results.base import Findings, has_strata
from lhgudhi.results.clusters import cluster_figures
from lhgudhi.results.diagrams import Diagrams

_OF_BOTH = "cluster", "kind", "dimension", "confidence", "singularity"
_LONG_BARS = "twice the tolerance long, which is no test of significance: random data have such bars"


@dataclass(repr=False, eq=False)
class Comparison(Findings):
    """Both clusterings of the same points, in the same degrees.

    Attributes
    ----------
    fixed : LocalHomology
    persistent : PersistentLocalClustering

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.compare(lh.load_embedding("sample:bank")).summary.index.tolist()
    ['fixed', 'persistent']
    """

    fixed: LocalHomology
    persistent: PersistentLocalClustering
    _alive: Diagrams
    _window: list[dict[str, float]]
    _scores: list[dict[str, Any]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rows, self.metric_ = self.fixed.rows, self.fixed.metric_
        self.barcodes_, self.link_ = self.persistent.barcodes_, self.persistent.link_

    @property
    def agreement(self) -> float:
        """The adjusted Rand index of the two clusterings."""
        return rand_index(self.fixed.labels_, self.persistent.labels_)

    @property
    def summary(self) -> pd.DataFrame:
        """For each method: its clusters, the largest, and the share of points that are alone."""
        figures = [cluster_figures(model.labels_) for model in (self.fixed, self.persistent)]
        return pd.DataFrame(figures, pd.Index(["fixed", "persistent"], name="method"))

    @property
    def across_window(self) -> pd.DataFrame:
        """The fixed-ε result at scales across the window, and how far it is from the two chosen clusterings."""
        return pd.DataFrame(self._window or {"epsilon": []}).set_index("epsilon")

    @property
    def scores(self) -> pd.DataFrame:
        """Each method's adjusted Rand index with `truth`, its clusters, and the number of points that have a label."""
        return pd.DataFrame(self._scores or {"method": []}).set_index("method")

    @property
    def features(self) -> pd.DataFrame:
        """A row for each class of degree 1 or more at the fixed ε, with its whole bar, longest first.

        It `persists` if the bar is at least twice the tolerance long, so that persistent clustering heeds it. That
        is no test of significance: random data have as many. Death is inf if it lies beyond the computed scales.
        """
        owners, columns = self._alive.long_form()
        frame = pd.DataFrame(columns, self._rows.frame_index(owners)).query("degree > 0")
        frame = frame.assign(length=frame["death"] - frame["birth"])
        frame = frame.assign(persists=frame["length"] >= 2 * self.persistent.tolerance_)
        return frame.sort_values(["length", "birth"], ascending=[False, True], kind="stable")

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = printed_tables(self, None)
        for name, model in ("Fixed-ε", self.fixed), ("Persistent", self.persistent):
            tables |= (
                {f"{name} strata": model.strata_} if has_strata(self) else model._middling(f"{name} clusters")
            )
        return tables

    def headline(self) -> str:
        (low, high), unit = self.persistent.window_, self.unit
        links = f", {self.link_} links" if has_strata(self) else ""
        scores = ", ".join(
            f"{METHODS[row['method']]} {row['ari']:.2f}" for row in self._scores if row["method"] != "matched"
        )
        return (
            f"{self._rows.counted()}{links}; ε = {self.fixed.epsilon_:.4g}{unit} against the window {low:.4g}{unit} to "
            f"{high:.4g}{unit} at tolerance {self.persistent.tolerance_:.3g}{unit}; adjusted Rand index {self.agreement:.2f}"
        ) + (scores and f"; with the truth: {scores}")

    def _record(self, row: int) -> dict[str, Any]:
        return {"fixed": self.fixed._record(row), "persistent": self.persistent._record(row)}

    def _parameters(self) -> dict[str, Any]:
        return self.fixed._parameters() | self.persistent._parameters()

    def _columns(self) -> dict[str, Array]:
        both = {"fixed": self.fixed, "persistent": self.persistent}.items()
        return {
            f"{method}_{name}" if name.startswith(_OF_BOTH) else name: column
            for method, model in both
            for name, column in model._columns().items()
        }


def printed_tables(both: Comparison, top: int | None) -> dict[str, pd.DataFrame]:
    """The figures, and the `top` longest and shortest bars. One that outlives the scales is cut, not endless."""
    tables = {"Against the true labels": both.scores} if len(both.scores) else {}
    tables |= {"Clusters": both.summary, "Fixed ε across the window": both.across_window}
    features, known = both.features, max(both.persistent.window_[1], both.fixed.epsilon_)
    deaths = [f"{death:.4g}" if death < np.inf else f"after {known:.4g}" for death in features["death"]]
    persists, features = features["persists"], features[["degree", "birth"]].assign(death=deaths)
    for verdict, part in (
        (f"persist ({_LONG_BARS})", features[persists]),
        ("are short-lived", features[~persists][::-1]),
    ):
        shown = f"{top:,} of " if top and top < len(part) else ""
        tables[f"Features at ε that {verdict}: {shown}{len(part):,}"] = part[:top]
    return tables


def compare(
    X: Data,
    epsilon: float | Auto = "auto",
    window: Interval | Auto = "auto",
    tolerance: float | Auto = "auto",
    max_degree: int | Auto | None = "auto",
    *,
    n_scales: int = 7,
    truth: Iterable[object] | Mapping[Any, object] | str | None = None,
    **options: Unpack[ClusterOptions],
) -> Comparison:
    """Cluster at a fixed scale and persistently, and set the results side by side.

    The arguments are those of `LocalHomology` and `PersistentLocalClustering`. The fixed-ε result is also
    computed at `n_scales` scales across the window. `truth` is a label for each row, a mapping from words to
    labels, or the name of a column of the metadata. A point whose label is None, NaN or absent is not scored.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> both = lh.compare(lh.load_embedding("sample:bank"), epsilon=69)
    >>> both.features.loc["bank", "persists"].tolist()
    [True, False]
    """
    if isinstance(epsilon, Mapping) or hasattr(epsilon, "vectors") or getattr(epsilon, "ndim", 0) == 2:
        raise TypeError(
            "compare takes one input and a scale; for two embeddings, use compare_embeddings(a, b)"
        )
    fixed = LocalHomology(epsilon, max_degree, **options)
    persistent = PersistentLocalClustering(window, tolerance, max_degree, **options)
    checks.integer("n_scales", n_scales, 0, 1000)
    with persistent.links(X, not checks.is_auto(epsilon), epsilon=epsilon, n_scales=n_scales) as link:
        known = None if truth is None else _true_labels(truth, link.cloud.rows)
        link = fit_both(fixed, persistent, link)
        scales, rows = np.linspace(*persistent.window_, n_scales), []
        for scale, (betti, labels) in zip(scales, at_scales(link, scales)):
            agreements = {
                "betti_changed": betti_changed(betti, fixed.betti_).mean(),
                "ari_with_fixed": rand_index(labels, fixed.labels_),
                "ari_with_persistent": rand_index(labels, persistent.labels_),
            }
            rows.append({"epsilon": scale} | cluster_figures(labels) | agreements)
        scores = (
            [] if known is None else _scores(known, rivals(link, fixed.epsilon_, fixed.labels_, persistent))
        )
        return Comparison(fixed, persistent, _alive_bars(fixed, persistent, link), rows, scores)


def _scores(known: Array, found: dict[str, Array]) -> list[dict[str, Any]]:
    rows = []
    for method, labels in found.items():
        ari, clusters = rand_index(known[known >= 0], labels[known >= 0]), int(labels.max()) + 1
        rows.append({"method": method, "ari": ari, "clusters": clusters, "scored": int((known >= 0).sum())})
    return rows


def _true_labels(truth: Any, rows: Rows) -> Array:
    """A number from 0 for each row, or -1 where its label is unknown."""
    if isinstance(truth, str):
        columns = [] if rows.metadata is None else list(rows.metadata)
        if rows.metadata is None or truth not in columns:
            raise ValueError(
                f"truth={truth!r} is not among the columns that were set aside, which are {columns}"
            )
        truth = rows.metadata[truth].to_numpy()
    if isinstance(truth, Mapping) or (
        isinstance(truth, pd.Series) and truth.index.inferred_type == "string" and rows.words
    ):
        truth = list(map(dict(truth.items()).get, map(rows.name, range(len(rows)))))
    labels = np.array(list(truth) if np.iterable(truth) else truth, object)
    if labels.shape != (len(rows),):
        raise ValueError(
            f"truth needs one label for each of the {len(rows):,} rows, but has the shape {labels.shape}"
        )
    codes = pd.factorize(np.where(pd.Series(labels).eq(""), np.nan, labels))[0]
    if (codes >= 0).sum() < 2:
        raise ValueError("truth labels fewer than two of these points")
    return codes


def fit_both(fixed: LocalHomology, persistent: PersistentLocalClustering, link: Link) -> Link:
    """Fit both models from one neighbour search, and return the links that remember it."""
    window = checks.auto_or_interval("window", persistent.window, link.cloud.least_scale)
    link = link.prepared(None if isinstance(window, str) else window[1])
    fixed.fit_link(link)
    persistent.fit_link(link)
    return link


def _alive_bars(fixed: LocalHomology, persistent: PersistentLocalClustering, link: Link) -> Diagrams:
    """The bars alive at ε, followed far enough to tell the long from the short."""
    (low, high), rows = persistent.window_, link.cloud.rows
    horizon = max(high, fixed.epsilon_ + min(2 * persistent.tolerance_, high - low))
    # Only points with such a bar need their links.
    wanted = fixed.betti_[rows.distinct, 1:].any(axis=1)
    bars = link.barcodes_to(np.where(wanted, horizon, -np.inf))
    return Diagrams(bars.alive(fixed.epsilon_), rows, fixed.betti_.shape[1])
