"""Persistent local homology: a barcode for each point."""

from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
import pandas as pd
from sklearn.base import TransformerMixin

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Auto, Points
from lhgudhi.data.types import Data
from lhgudhi.estimators.barcoded import Barcoded, as_words
from lhgudhi.estimators.linked import RADIAL, LinkEstimator
from lhgudhi.results.base import has_strata
from lhgudhi.results.diagrams import Diagrams
from lhgudhi.strata.link import LadderLink
from lhgudhi.strata.signs import CROWDED, EMPTY
from lhgudhi.topology.barcodes import Barcodes


@dataclass(repr=False, eq=False)
class PersistentLocalHomology(TransformerMixin, Barcoded, LinkEstimator):
    """The barcode of every point's link as the scale grows, exact up to the point's horizon.

    The horizon is the smaller of `max_epsilon` and the distance to the `n_neighbors`-th neighbour. Memory
    grows with points times neighbours.

    The keyword options are those of `Estimator`.

    Parameters
    ----------
    max_epsilon : float, optional
    n_neighbors : int, "auto" or None, default="auto"
        Ties are included and twins are not counted. "auto" is no limit if `max_epsilon` is given, else 50.
        With `link="cone"`, a number gives the cone of so many neighbours at every point, exactly as defined.
    max_degree : int, "auto" or None, default="auto"
        The highest local degree. None is every degree. "auto" is 2, or with cones and shells the sample's dimension.

    Attributes
    ----------
    barcodes_ : sequence
        `barcodes_[point][degree]` has shape (k, 2); a point is a row or a word. A bar that is alive at the
        horizon dies at `inf`.
    horizons_ : array of shape (n,)
    n_neighbors_ : int or None
    link_ : "rips", "cech", "cone" or "shell"
    max_degree_ : int or None
    radii_, dimensions_, singularity_, kinds_ : arrays of shape (n,)
        With cone or shell links: each point's radius, the degree of its longest bar or -1, the
        length of its second longest, and "regular", "boundary" or "singular" by that barcode alone.

    Examples
    --------
    >>> from lhgudhi import PersistentLocalHomology
    >>> line = [[0.0], [-1.0], [2.0], [4.0]]
    >>> PersistentLocalHomology().fit(line).barcodes_[0][1].tolist()
    [[2.0, 3.0]]
    """

    max_epsilon: float | None = None
    n_neighbors: int | Auto | None = "auto"
    max_degree: int | Auto | None = "auto"
    _usual_degree = 2
    _scale_options = "max_epsilon", "n_neighbors"
    _least_degree = 0
    _fewest = 500  # the barcodes of small clouds are mostly wanted in the data's own unit

    def fit(self, X: Data, y: object = None, *, points: Points | None = None) -> Self:
        """Compute the barcodes of all points, or at their own cost only those of some words or rows.

        With `points`, arrays and `barcodes_` have a row for each of them, in their order. Questions about one
        point, such as `model[17]`, still name it as `points` did.
        """
        cloud = self.read(X, keep=True)
        given = np.inf if self.max_epsilon is None else self.max_epsilon
        radius, k = checks.number("max_epsilon", given, cloud.least_scale), self._neighbours()
        rows = None if points is None else cloud.rows.indices(points)
        if rows is not None and not len(rows):
            raise ValueError("points is empty")
        with self.links(cloud, points=rows) as link:
            found = link.barcodes(None if rows is None else cloud.rows.points[rows], k, radius)
        self._describe_link(link)
        if rows is not None:
            self._keep_rows(rows)
        self._cloud, self._radius, self._last_event = cloud, radius, found.last_event
        self.barcodes_ = Diagrams(found.barcodes, self._rows, found.barcodes.width(link.degree))
        self.horizons_, self.n_neighbors_ = found.horizons[self._rows.points], found.n_neighbors
        if isinstance(link, LadderLink) and found.radii is not None:
            self._describe_points(link, found.barcodes, found.radii)
        return self

    def _describe_points(self, link: LadderLink, barcodes: Barcodes, radii: Array) -> None:
        """What each barcode says by itself."""
        reader, points = link.usual, self._rows.points
        shapes, dimensions = reader.shapes(barcodes), reader.dimensions(barcodes)
        self.kinds_ = np.select([shapes == EMPTY, shapes == CROWDED], ["boundary", "singular"], "regular")[
            points
        ]
        self.dimensions_, self.radii_ = dimensions[points], radii[points]
        self.singularity_ = reader.singularity(reader.excesses(barcodes, dimensions))[points]
        self.shell_neighbors_, self.noise_ = link.chosen(reader)

    def _sizes(self) -> tuple[int, ...] | int | Auto:
        sizes, k = super()._sizes(), self._neighbours()
        if not isinstance(k, int) or (sizes == "auto" and self.link not in RADIAL):
            return sizes
        if self.link != "cone" or sizes not in ("auto", k):
            raise ValueError(
                "n_neighbors is for link='rips' and link='cone'; here the size is shell_neighbors"
            )
        return k

    def _neighbours(self) -> int | Auto | None:
        if checks.is_auto(self.n_neighbors):
            return "auto" if self.max_epsilon is None else None
        return None if self.n_neighbors is None else checks.integer("n_neighbors", self.n_neighbors, 1)

    def betti(self, epsilon: float, points: Points | None = None) -> Array:
        """The local Betti numbers at `epsilon`: a row for each point, or each of `points`, and a column for each degree."""
        self._check_ready()
        epsilon = checks.number("epsilon", epsilon, self._cloud.least_scale)
        rows = self._rows.indices(points)
        for row in rows[self.horizons_[rows] < epsilon][:1]:
            raise ValueError(
                f"epsilon={epsilon:g} is beyond the horizon {self.horizons_[row]:g} of {self._rows.describe(row)}: "
                "fit with a larger n_neighbors or max_epsilon, or ask for other points"
            )
        exact = has_strata(self) or np.isinf(epsilon)
        reach = epsilon if exact else self._cloud.rounding.reach(epsilon)
        return self.barcodes_.flat.take(self._rows.points[rows]).betti(reach, self.barcodes_.width)

    def fit_transform(self, X: Data, y: object = None, *, points: Points | None = None) -> list[list[Array]]:
        """The fitted barcodes, clipped as by `transform`."""
        return self.fit(X, points=points).diagrams()

    def transform(self, X: Data | Points) -> list[list[Array]]:
        """For each new point, its diagrams by degree among the fitted points, clipped to its horizon.

        A bar born at the horizon has no length left; on a lattice, where many are, raise `n_neighbors`.
        A fitted twin of the new point is left out. With `metric="precomputed"`, X holds the distances from
        the new points to the fitted ones. X may also list words of the fitted input. The result suits
        `gudhi.representations`.
        """
        self._check_ready()
        words = as_words(X)
        if words is not None and self._rows.origins is None:
            return self.diagrams(words)
        link = self._link(self.link_, self._cloud, self.work())
        link = replace(link, max_degree=self.barcodes_.width - 1)
        if words is not None:  # they need not be among the `points` of the fit
            rows = self._cloud.rows
            found = link.barcodes(rows.points[rows.indices(words)], self.n_neighbors_, self._radius)
            barcodes, horizons = found.barcodes, found.horizons
        else:
            name = type(self).__name__
            barcodes, horizons = link.guest_barcodes(cast(Data, X), name, self.n_neighbors_, self._radius)
        return barcodes.clipped(-np.inf, self._finite(horizons)).as_lists(self.barcodes_.width)

    def finite_barcodes(self, rows: Array) -> Barcodes:
        """The barcodes of these rows, each clipped to its own horizon."""
        barcodes = self.barcodes_.flat.take(self.rows.points[rows])
        return barcodes.clipped(-np.inf, self._finite(self.horizons_[rows]))

    def covered(self, rows: Array) -> tuple[float, float]:
        """The scales on which the barcodes of all these rows are known."""
        return -np.inf, float(self._finite(self.horizons_[rows].min(initial=np.inf, keepdims=True))[0])

    def _finite(self, horizons: Array) -> Array:
        """Where a point has no horizon, its bars are cut at the last scale at which anything happens."""
        return np.where(np.isfinite(horizons), horizons, self._last_event)

    def bars_frame(self) -> pd.DataFrame:
        """A row for each bar, with its degree, birth, death and horizon, indexed by the bar's word or point."""
        self._check_ready()
        owners, columns = self.barcodes_.long_form()
        return pd.DataFrame(columns | {"horizon": self.horizons_[owners]}, self._rows.frame_index(owners))

    def _columns(self) -> dict[str, Array]:
        return (
            {"horizon": self.horizons_}
            | self.barcodes_.summary(self._finite(self.horizons_))
            | self._point_columns()
        )

    def _record(self, row: int) -> dict[str, Any]:
        return {"barcode": self.barcodes_[row], "horizon": float(self.horizons_[row])} | self._point_record(
            row
        )

    def headline(self) -> str:
        if has_strata(self):
            return (
                f"{len(self.barcodes_.flat.ends):,} bars at {self._rows.counted()}, with {self.link_} links"
            )
        span = f"{self.horizons_.min():.4g}{self.unit} to {self.horizons_.max():.4g}{self.unit}"
        horizons = f"horizons from {span}" if np.isfinite(self.horizons_).any() else "no horizon"
        return f"{len(self.barcodes_.flat.ends):,} bars at {self._rows.counted()}, with {horizons}"
