"""What the two clusterings share: with shell links, their clusters are strata."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from lhgudhi._runtime.arrays import Array, detached
from lhgudhi.data.types import Data
from lhgudhi.estimators.linked import LinkEstimator
from lhgudhi.links.base import Link
from lhgudhi.links.shell.strata import KINDS, UNDETERMINED, Sorting
from lhgudhi.results.clusters import cluster_columns, describe_clusters, middling_table
from lhgudhi.results.strata import describe_strata, strata_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(repr=False, eq=False, kw_only=True)
class Clusterer(ClusterMixin, LinkEstimator):
    min_cluster_size: int = 10

    def fit(self, X: Data, y: object = None) -> Self:
        """Compute on an array, an embedding, a distance matrix or a GUDHI complex.

        Returns
        -------
        self
            The fitted estimator.

        Examples
        --------
        >>> import lhgudhi as lh
        >>> lh.LocalHomology(1).fit([[0], [1], [2]]).labels_.tolist()
        [0, 1, 2]
        """
        with self.links(X) as link:
            return self.fit_link(link)

    def fit_link(self, link: Link) -> Self:
        """Compute on links that are open already."""
        raise NotImplementedError

    def _usual_betti(self) -> Array:
        """The Betti numbers of each row that `strata_` sums up."""
        raise NotImplementedError

    def _describe_strata(self, link: Link, sorting: Sorting | None) -> None:
        for name in "kinds_", "dimensions_", "points_":  # an earlier fit may have had them
            self.__dict__.pop(name, None)
        if sorting is None:
            return
        if (sorting.kinds == UNDETERMINED).all():
            warnings.warn(
                "no shell shows a stratum: the sample is too small or too sparse for its shape, or "
                "max_degree is too low, or shell_neighbors or min_cluster_size too high",
                stacklevel=4,
            )
        points, coordinates = link.cloud.rows.points, link.cloud.coordinates
        self.kinds_, self.dimensions_ = np.array(KINDS)[sorting.kinds[points]], sorting.dimensions[points]
        self.points_ = None if coordinates is None else detached(coordinates)

    @property
    def strata_(self) -> "pd.DataFrame":
        self._shell_reading("strata_")
        return strata_table(self.labels_, self.kinds_, self.dimensions_, self._usual_betti())

    def tables(self) -> "dict[str, pd.DataFrame]":
        return ({"Strata": self.strata_} if self.link_ == "shell" else self._middling()) | super().tables()

    def _middling(self, kind: str = "Clusters") -> "dict[str, pd.DataFrame]":
        return {} if self.link_ == "shell" else middling_table(self.labels_, self.rows.words, kind)

    def __str__(self) -> str:
        tables = self._middling() if hasattr(self, "_rows") else {}
        parts = [f"{title}\n{frame.to_string()}" for title, frame in tables.items()]
        return "\n\n".join([super().__str__(), *parts])

    def _cluster_columns(self) -> dict[str, Array]:
        return cluster_columns(self.labels_) | self._shell_columns()

    def _cluster_record(self, row: int) -> dict[str, Any]:
        return {"cluster": int(self.labels_[row])} | self._shell_record(row)

    def _outcome(self) -> str:
        if self.link_ == "shell":
            return describe_strata(self.labels_, self.kinds_, self.dimensions_)
        return describe_clusters(self.labels_)
