"""Local homology and clustering at a fixed scale: the pipeline of Temčinas's paper."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Auto
from lhgudhi.data.types import Data
from lhgudhi.estimators.base import LinkEstimator
from lhgudhi.links.base import Link
from lhgudhi.results.clusters import betti_columns, cluster_columns, describe_clusters

if TYPE_CHECKING:
    pass


@dataclass(repr=False, eq=False)
class LocalHomology(ClusterMixin, LinkEstimator):
    """Local Betti numbers of every point and edge at one scale, and the clusters of equal local shape.

    An edge is kept when its Betti numbers equal those of both its ends; clusters are the components of the
    kept edges. Memory grows with the number of edges: there is no global complex and no n × n matrix.

    The keyword options are those of `Estimator`.

    Parameters
    ----------
    epsilon : float or "auto", default="auto"
        Points at most this far apart are joined. "auto" gives 12 neighbours a point on average, and takes
        the whole of a mesh or of a complex that was cut at a scale.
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

    epsilon: float | Auto = "auto"
    max_degree: int | None = 3

    def fit(self, X: Data, y: object = None) -> Self:
        """Compute on an array, an embedding, a distance matrix or a GUDHI complex."""
        with self.links(X) as link:
            return self.fit_link(link)

    def fit_link(self, link: Link) -> Self:
        """Compute on links that are open already."""
        rows = link.cloud.rows
        found = link.at_scale(checks.auto_or_number("epsilon", self.epsilon, link.cloud.least_scale))
        self.epsilon_, self.betti_, self.labels_ = (
            found.epsilon,
            found.betti[rows.points],
            found.labels[rows.points],
        )
        self.edges_, self.edge_betti_ = rows.distinct[found.edges], found.edge_betti
        self._describe_input(link.cloud)
        return self

    def _columns(self) -> dict[str, Array]:
        neighbours = np.bincount(self.edges_.ravel(), minlength=len(self._rows))[self.representatives_]
        return {"neighbors": neighbours} | betti_columns(self.betti_) | cluster_columns(self.labels_)

    def _record(self, row: int) -> dict[str, Any]:
        return {"betti": self.betti_[row], "cluster": int(self.labels_[row])}

    def headline(self) -> str:
        graph = f"{self._rows.counted()} and {len(self.edges_):,} edges"
        return f"{graph} at ε = {self.epsilon_:.4g}{self.unit}, in {describe_clusters(self.labels_)}"
