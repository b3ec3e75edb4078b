"""Local homology and clustering at a fixed scale: the pipeline of Temčinas's paper."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Auto
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.links.base import Link
from lhgudhi.results.base import has_strata
from lhgudhi.results.clusters import betti_columns
from lhgudhi.strata.cores import TOLERANCE
from lhgudhi.strata.signs import BettiNumbers


@dataclass(repr=False, eq=False)
class LocalHomology(Clusterer):
    """Local Betti numbers of every point and edge at one scale, and the clusters of equal local shape.

    An edge is kept when its Betti numbers equal those of both its ends; clusters are the components of the
    kept edges. Memory grows with the number of edges: there is no global complex and no n × n matrix. With
    cone or shell links the clusters are strata, read from Betti numbers at one size and one scale.

    The keyword options are those of `Estimator`.

    Parameters
    ----------
    epsilon : float or "auto", default="auto"
        Points at most this far apart are joined. "auto" gives 12 neighbours a point on average, and takes
        the whole of a mesh or of a complex that was cut at a scale. With cone links it is 55°, or 70° for solids.
    max_degree : int, "auto" or None, default="auto"
        The highest local degree, at least 1. None is every degree. "auto" is 3, or for strata the
        sample's dimension and at least 2.

    Attributes
    ----------
    epsilon_ : float
    betti_ : int array of shape (n, max_degree + 1)
    edges_ : int array of shape (m, 2)
        Sorted pairs of rows i < j, which are representatives of their twins.
    edge_betti_ : int array of shape (m, max_degree + 1)
        None for strata, where the edges are the pairs whose ends are compared.
    labels_ : int array of shape (n,)
    representatives_ : int array of shape (n,)
        The lowest twin of each row.
    link_ : "rips", "cech", "cone" or "shell"
    chosen_ : dict
        Every "auto" option as a value.
    kinds_, dimensions_, confidence_, radii_, singularity_, noise_levels_ : arrays of shape (n,)
        For strata: "regular", "boundary", "singular" or "undetermined"; the dimension of the point's stratum;
        how sure that is, from 0 to 1; the radius of its link; how often links nearby have a second class; and its noise.
    strata_, graph_, curves_
        For strata: a table of them, a networkx graph of which touch, and ordered points along each curve.

    Examples
    --------
    >>> from lhgudhi import LocalHomology
    >>> cross = [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]]
    >>> LocalHomology(1.0).fit(cross).betti_[0].tolist()
    [0, 3, 0, 0]
    """

    epsilon: float | Auto = "auto"
    max_degree: int | Auto | None = "auto"
    _scale_options = ("epsilon",)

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
        self._describe_strata(link, BettiNumbers(found.epsilon), TOLERANCE)
        return self

    def _usual_betti(self) -> Array:
        return self.betti_

    def _columns(self) -> dict[str, Array]:
        neighbours = np.bincount(self.edges_.ravel(), minlength=len(self._rows))[self.representatives_]
        degrees = {} if has_strata(self) else {"neighbors": neighbours}
        return degrees | betti_columns(self.betti_) | self._cluster_columns()

    def _record(self, row: int) -> dict[str, Any]:
        return {"betti": self.betti_[row]} | self._cluster_record(row)

    def headline(self) -> str:
        if has_strata(self):
            return f"{self._outcome()}; {self._counted()}, link={self.link_!r}, epsilon={self.epsilon_:g}"
        graph = f"{self._rows.counted()} and {len(self.edges_):,} edges"
        return f"{graph} at ε = {self.epsilon_:.4g}{self.unit}, in {self._outcome()}"
