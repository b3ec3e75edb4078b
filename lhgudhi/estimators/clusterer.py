"""What the two clusterings share: with cone or shell links, their clusters are strata."""

import warnings
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils.metaestimators import available_if

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, detached
from lhgudhi.data.cloud import check_width
from lhgudhi.data.distances import distance_rows
from lhgudhi.data.objects import numbers_of
from lhgudhi.data.points import PointCloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.linked import LinkEstimator
from lhgudhi.geometry import search
from lhgudhi.links.base import Link
from lhgudhi.results.base import has_strata
from lhgudhi.results.clusters import cluster_columns, describe_clusters, middling_table, with_homology
from lhgudhi.results.strata import describe_strata, strata_table
from lhgudhi.strata import shape, sorting, structure
from lhgudhi.strata.link import LadderLink
from lhgudhi.strata.signs import Reader
from lhgudhi.strata.sorting import KINDS

if TYPE_CHECKING:
    import gudhi
    import networkx as nx
    import pandas as pd


@dataclass(repr=False, eq=False, kw_only=True)
class Clusterer(ClusterMixin, LinkEstimator):
    min_cluster_size: int = 10
    _seeks_strata = True

    def fit(self, X: Data, y: object = None) -> Self:
        """Compute on an array, an embedding, a distance matrix or a GUDHI complex."""
        with self.links(X) as link:
            return self.fit_link(link)

    def fit_link(self, link: Link) -> Self:
        """Compute on links that are open already."""
        raise NotImplementedError

    def _usual_betti(self) -> Array:
        """The Betti numbers of each row that `strata_` sums up."""
        raise NotImplementedError

    def _describe_strata(self, link: Link, reader: Reader, tolerance: float) -> None:
        """`tolerance` is in widths of the window."""
        self._describe_link(link)
        # An earlier fit may have had these.
        for name in "points_", "noise_levels_", "doubt_", "_reading", "_of_sites":
            self.__dict__.pop(name, None)
        if not isinstance(link, LadderLink):
            return
        self._reading = reading = link.reading(reader)
        found, points = link.strata(reader, tolerance, self.min_cluster_size), link.cloud.rows.points
        self.labels_, self._of_sites = found.labels[points], found.of_sites
        self.kinds_, self.dimensions_ = np.array(KINDS)[found.kinds[points]], found.dimensions[points]
        self.confidence_, sites = found.confidence[points], reading.owners[points]
        self.radii_, self.noise_levels_ = reading.radii[sites], reading.deviations[sites]
        self.singularity_ = reader.singularity(reading.excesses)[sites]
        self.shell_neighbors_, self.noise_ = link.chosen(reader)
        self.points_ = None if link.cloud.coordinates is None else detached(link.cloud.coordinates)
        self.doubt_ = sorting.doubt(reading, found)
        if self.doubt_:
            warnings.warn(self.doubt_, stacklevel=4)

    def _needs(self, attribute: str, name: str) -> None:
        if not hasattr(self, attribute):
            advice = (
                "this result was saved without it: fit again" if has_strata(self) else "fit with link='cone'"
            )
            raise AttributeError(f"{name} belongs to a model that has found strata; {advice}")

    @property
    def strata_(self) -> "pd.DataFrame":
        self._needs("kinds_", "strata_")
        confidence = getattr(self, "confidence_", np.full(len(self.labels_), np.nan))
        return strata_table(self.labels_, self.kinds_, self.dimensions_, confidence, self._usual_betti())

    @property
    def graph_(self) -> "nx.Graph":
        self._needs("_reading", "graph_")
        return structure.graph_of(self._reading, self._of_sites, self.strata_, self.labels_, self.points_)

    @property
    def curves_(self) -> dict[int, Array]:
        self._needs("_reading", "curves_")
        return structure.curves_of(self._reading, self._of_sites, self.strata_, self._site_positions())

    def _site_positions(self) -> Array:
        reading = self._reading
        if reading.positions is not None:
            return (
                reading.positions
                if reading.origin is None
                else reading.origin[0] + reading.positions @ reading.origin[1:]
            )
        if self.points_ is None:
            raise ValueError("curves_ needs coordinates, or distances that are Euclidean")
        positions = np.zeros((len(reading.radii), self.points_.shape[1]))
        positions[reading.owners[self._rows.points]] = self.points_
        return positions

    def to_simplex_tree(self, label: int | None = None) -> "gudhi.SimplexTree":
        """A small filtered complex on well-spread points of the whole shape, or of one stratum with its rim."""
        self._needs("_reading", "to_simplex_tree")
        return shape.complex_of(self._reading, *self._part(label))

    def betti_numbers(self, label: int | None = None) -> list[int]:
        """The Betti numbers of the whole shape, or of one stratum. It warns if the sample leaves them unsure."""
        self._needs("_reading", "betti_numbers")
        manifold = label is not None or "singular" not in self.kinds_
        betti, reason = shape.betti_numbers(
            self._reading, *self._part(label), self.homology_coeff_field, manifold
        )
        reason = reason or ("so are the strata" if self.doubt_ else None)
        if reason:
            warnings.warn(
                f"the Betti numbers {betti} are unsure: {reason}. A denser sample would help", stacklevel=2
            )
        return betti

    def _part(self, label: int | None) -> tuple[Array, int]:
        """The sites of a stratum or of them all, and the highest dimension there."""
        if label is not None:
            checks.integer("label", label, 0, int(self.labels_.max()))
        dimension = int(
            self.dimensions_.max() if label is None else self.dimensions_[self.labels_ == label][0]
        )
        if dimension < 0:
            raise ValueError("these points are undetermined, and have no shape")
        return (self._of_sites >= 0 if label is None else self._of_sites == label), dimension

    @available_if(lambda self: has_strata(self))
    def predict(self, X: Data) -> Array:
        """The stratum of each new point: that of the nearest fitted point, or -1 if that is over half a radius away.

        With `metric="precomputed"`, X holds the distances from the new points to the fitted ones.
        """
        if self.points_ is None:
            distances = distance_rows(numbers_of(X, self.metric_, self._rows))
            if not isinstance(distances, np.ndarray):
                raise ValueError("the new distances must be dense and finite, as the fitted ones were")
            check_width(distances.shape[1], len(self.labels_), type(self).__name__)
            rows, gaps = distances.argmin(axis=1), distances.min(axis=1)
        else:
            cloud = PointCloud.of_vectors(
                self.points_, self.metric if self.metric_ == "custom" else self.metric_
            )
            guests = replace(cloud, rows=self._rows).guests(X, type(self).__name__)[0]
            points, gaps = search.ranked(guests, cloud.space, 0, self.work())
            rows = cloud.rows.distinct[points]
        return np.where(gaps <= self.radii_[rows] / 2, self.labels_[rows], -1)

    def tables(self) -> "dict[str, pd.DataFrame]":
        return ({"Strata": self.strata_} if has_strata(self) else self._middling()) | super().tables()

    def _middling(self, kind: str = "Clusters") -> "dict[str, pd.DataFrame]":
        return (
            {}
            if has_strata(self)
            else middling_table(self.labels_, self.rows.words, kind, with_homology(self))
        )

    def __str__(self) -> str:
        tables = self._middling() if hasattr(self, "_rows") else {}
        parts = [f"{title}\n{frame.to_string()}" for title, frame in tables.items()]
        return "\n\n".join([super().__str__(), *parts])

    def _cluster_columns(self) -> dict[str, Array]:
        return cluster_columns(self.labels_) | self._point_columns()

    def _cluster_record(self, row: int) -> dict[str, Any]:
        return {"cluster": int(self.labels_[row])} | self._point_record(row)

    def _counted(self) -> str:
        boundary = (self.kinds_ == "boundary").sum()
        return self._rows.counted() + f", {boundary:,} on a boundary" * bool(boundary)

    def _outcome(self) -> str:
        if has_strata(self):
            found, unknown = (
                describe_strata(self.labels_, self.kinds_, self.dimensions_),
                self.kinds_ == "undetermined",
            )
            return (
                found
                + f"; {unknown.sum():,} undetermined" * bool(unknown.any())
                + "; unsure" * bool(getattr(self, "doubt_", None))
            )
        return describe_clusters(self.labels_)
