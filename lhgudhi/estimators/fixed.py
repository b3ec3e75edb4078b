"""Local homology and clustering at a fixed scale: the pipeline of Temčinas's paper."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from lhgudhi._runtime import checks
from lhgudhi._runtime.archive import storable
from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.rows import Rows
from lhgudhi.estimators import engine
from lhgudhi.estimators.base import Estimator
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.results.base import Findings
from lhgudhi.results.clusters import cluster_columns, describe_clusters

if TYPE_CHECKING:
    import pandas as pd


@storable("LocalHomology")
@dataclass(repr=False, eq=False)
class LocalHomology(ClusterMixin, Estimator):
    """Local Betti numbers of every point and edge at one scale, and the clusters of equal local shape.

    An edge is kept when its Betti numbers equal those of both its ends; clusters are the components of the
    kept edges. Memory grows with the number of edges: there is no global complex and no n × n matrix.

    The keyword options are those of `Estimator`.

    Parameters
    ----------
    epsilon : float or "auto", default="auto"
        Points at most this far apart are joined. "auto" gives 12 neighbours a point on average, and takes
        the whole of a GUDHI complex.
    max_degree : int or None, default=3
        The highest local degree, at least 1. None is every degree.

    Attributes
    ----------
    epsilon_ : float
    betti_ : int array of shape (n, max_degree + 1)
    edges_ : int array of shape (m, 2)
        Sorted pairs of rows i < j, which are representatives of their twins.
    edge_betti_ : int array of shape (m, max_degree + 1)
    labels_ : int array of shape (n,)
    representatives_ : int array of shape (n,)
        The lowest twin of each row.

    Examples
    --------
    >>> from lhgudhi import LocalHomology
    >>> cross = [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]]
    >>> LocalHomology(1.0).fit(cross).betti_[0].tolist()
    [0, 3, 0, 0]
    """

    epsilon: float | str = "auto"
    max_degree: int | None = 3

    def fit(self, X: Any, y: Any = None) -> Self:
        """Compute on an array, an embedding, a distance matrix or a GUDHI complex."""
        max_degree = checks.degree(self.max_degree, 1)
        cloud = self._read(X, max_degree)
        with self._running(cloud) as work:
            return self._fit_cloud(cloud, work)

    def _fit_cloud(self, cloud: Cloud, work: Work) -> Self:
        if checks.is_auto(self.epsilon):
            if cloud.is_complex and cloud.graph is not None:
                self._warn_if_complete(cloud, cloud.graph, np.inf)
            engine.shrinking(
                "epsilon", lambda share: self._fit(cloud, *engine.auto_epsilon(cloud, share, work), work)
            )
        else:
            epsilon = checks.number("epsilon", self.epsilon, cloud.least_scale)
            graph = engine.graph_within(cloud, epsilon, work)
            self._warn_if_complete(cloud, graph)
            self._fit(cloud, epsilon, graph, work)
        return self

    def _fit(self, cloud: Cloud, epsilon: float, graph: Neighbours, work: Work) -> Self:
        betti, self.edge_betti_ = engine.local_betti(cloud, graph, epsilon, self.max_degree, work)
        edges, rows = graph.edges()[0], cloud.rows
        kept = (betti[edges] == self.edge_betti_[:, None]).all(axis=(1, 2))
        self.epsilon_, self.betti_, self.edges_ = epsilon, betti[rows.points], rows.distinct[edges]
        self.labels_ = components(len(cloud), *edges[kept].T)[rows.points]
        self._describe_input(cloud)
        return self

    def _columns(self) -> dict[str, Any]:
        neighbours = np.bincount(self.edges_.ravel(), minlength=len(self._rows))[self.representatives_]
        return {"neighbors": neighbours} | _betti_columns(self.betti_) | cluster_columns(self.labels_)

    def _record(self, row: int) -> dict[str, Any]:
        return {"betti": self.betti_[row], "cluster": int(self.labels_[row])}

    def headline(self) -> str:
        graph = f"{self._rows.counted()} and {len(self.edges_):,} edges"
        return f"{graph} at ε = {self.epsilon_:.4g}{self.unit}, in {describe_clusters(self.labels_)}"


def _betti_columns(betti: Array) -> dict[str, Array]:
    return {f"betti_{degree}": column for degree, column in enumerate(betti.T)}


@storable("Sweep")
@dataclass(repr=False, eq=False)
class Sweep(Findings):
    """Fixed-scale results over several scales: `betti[scale, point, degree]` and `labels[scale, point]`."""

    epsilons: Array
    betti: Array
    labels: Array
    metric_: str
    parameters: dict[str, Any]
    _rows: Rows

    @property
    def words(self) -> list[str] | None:
        return self._rows.words

    def to_frame(self) -> "pd.DataFrame":
        """A row for each scale and point."""
        import pandas as pd

        scales, count, width = self.betti.shape
        columns = {"epsilon": np.repeat(self.epsilons, count)} | _betti_columns(self.betti.reshape(-1, width))
        return pd.DataFrame(
            columns | {"cluster": self.labels.ravel()}, self._index(np.tile(np.arange(count), scales))
        )

    def _record(self, row: int) -> dict[str, Any]:
        return {"betti": self.betti[:, row], "cluster": self.labels[:, row]}

    def headline(self) -> str:
        span = f"{self.epsilons.min():.4g}{self.unit} to {self.epsilons.max():.4g}{self.unit}"
        return f"{self._rows.counted()} at {len(self.epsilons)} scales from {span}"


def _round_scales(low: float, high: float) -> list[float]:
    """From five to twelve round numbers between two scales."""
    if low == high:
        return [low]
    digits = 1 - int(np.floor(np.log10(high - low)))
    step = next(step for step in (1, 2, 5, 10) if (high - low) * 10.0**digits / step <= 12) / 10.0**digits
    return np.round(np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step, digits).tolist()


def sweep(X: Any, epsilons: Any = "auto", max_degree: int | None = 3, **options: Any) -> Sweep:
    """`LocalHomology` at each of several scales, in the order given, with one neighbour search.

    "auto" is round scales between those for 6 and for 18 neighbours. Takes the keyword options of `Estimator`.
    """
    model = LocalHomology(max_degree=max_degree, **options)
    cloud = model._read(X, checks.degree(max_degree, 1))
    epsilons = list(epsilons) if np.iterable(epsilons) and not isinstance(epsilons, str) else epsilons
    with model._running(cloud, epsilons=epsilons) as work:
        if checks.is_auto(epsilons):
            cloud = engine.with_search(cloud, None, work)
            epsilons = _round_scales(*engine.scales_for(cloud, list(engine.WINDOW_NEIGHBOURS), work)[0])
        if not isinstance(epsilons, list) or not epsilons:
            raise ValueError(f"epsilons must be a non-empty list of scales, not {epsilons!r}")
        scales = np.array([checks.number("each of epsilons", scale, cloud.least_scale) for scale in epsilons])
        graph = engine.graph_within(cloud, scales.max(), work)
        model._warn_if_complete(cloud, graph)
        found = []
        for scale in scales:
            model._fit(cloud, scale, graph.within(scale), work)
            found.append((model.betti_, model.labels_))
    betti = np.zeros((len(scales), len(cloud.rows), max(numbers.shape[1] for numbers, _ in found)), int)
    for at, (numbers, _) in zip(betti, found):
        at[:, : numbers.shape[1]] = numbers
    parameters = {name: value for name, value in model.get_params().items() if name != "epsilon"}
    return Sweep(
        scales, betti, np.array([labels for _, labels in found]), cloud.metric, parameters, cloud.rows
    )
