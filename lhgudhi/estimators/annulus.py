"""Singularities of densely sampled spaces, from the barcode of an annulus (Stolz et al., 2020)."""

import math
import warnings
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
from sklearn.base import TransformerMixin

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, components, owners_of
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, Interval, Points
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.complexes import FlagComplex
from lhgudhi.data.graphs import horizon_of
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.barcoded import Barcoded, as_words
from lhgudhi.estimators.base import Estimator
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.links.base import shrinking
from lhgudhi.results.diagrams import Diagrams
from lhgudhi.strata.sorting import KINDS
from lhgudhi.topology import local

_NEIGHBOURS = 100
_INNER = 5 / 8
_UNDETERMINED = KINDS.index("undetermined")
_FEW_PAIRS = 5e6  # in all shells together; their barcodes take about a second


@dataclass(repr=False, eq=False)
class AnnulusHomology(TransformerMixin, Barcoded, Estimator):
    """Tells regular, boundary and singular points apart by the Rips barcode of a shell around each.

    Around a regular point of an m-dimensional space the shell is a sphere, so it has one bar in degree
    m - 1 that is longer than the shell is thick. None means a boundary, and more a singularity. Memory grows
    with points times neighbours.

    The keyword options are those of `Estimator`.

    Parameters
    ----------
    radii : (float, float) or "auto", default="auto"
        The shell holds the points at a distance in (inner, outer]. "auto" takes the median distance to the
        100th neighbour as outer, and 5/8 of it as inner.
    dimension : int, default=2
        The intrinsic dimension m.
    max_dimension : int, optional
        The highest dimension that `dimensions_` can report; by default `dimension`.

    Attributes
    ----------
    radii_ : (float, float)
    barcodes_ : sequence
        `barcodes_[point][degree]`: the ordinary Rips barcode of the shell, in degrees below `max_dimension`.
    kinds_ : str array
        "regular", "boundary", "singular", or "undetermined" for a shell of fewer than 2m points. `fit` warns
        if the sample does not look m-dimensional at these radii.
    labels_ : int array
        The pieces of each kind that steps up to the inner radius connect without crossing a singularity, and
        -1 where the kind is undetermined. Singular points take steps up to the outer radius.
    dimensions_ : int array
        One more than the highest degree with a long bar, or -1 if there is none, as at a boundary.

    Examples
    --------
    >>> from lhgudhi import AnnulusHomology, make_figure_eight
    >>> model = AnnulusHomology((0.15, 0.25), dimension=1).fit(make_figure_eight(1000))
    >>> sorted(set(model.kinds_.tolist()))
    ['regular', 'singular']
    """

    radii: Interval | Auto = "auto"
    dimension: int = 2
    max_dimension: int | None = None
    first_link_degree = 0  # these are the shell's own degrees

    def fit(self, X: Data, y: object = None) -> Self:
        """Compute on an array, an embedding, a distance matrix or the graph of a GUDHI complex."""
        m = checks.integer("dimension", self.dimension, 1, checks.TOP_DEGREE)
        top = m if self.max_dimension is None else self.max_dimension
        width = checks.integer("max_dimension", top, m, checks.TOP_DEGREE)
        radii = None if checks.is_auto(self.radii) else _checked_radii(self.radii, m)
        cloud = read_cloud(X, self.metric, flag=True, keep=True)
        # A shell needs distances, so by default a tree counts as a cut Rips complex.
        if isinstance(cloud, FlagComplex) and self.flag is not False:
            cloud = replace(cloud, horizon=horizon_of(cloud.graph))
        with self._running(cloud) as work:
            if radii is not None:
                return self._fit(cloud, radii, width, work)
            return shrinking(
                "radii",
                lambda share: self._fit(cloud, _auto_radii(cloud, share, work), width, work, share < 1),
            )

    def _fit(
        self, cloud: Cloud, radii: tuple[float, float], width: int, work: Work, shrunk: bool = False
    ) -> Self:
        (inner, outer), rows, m = radii, cloud.rows, self.dimension
        _check_reach(cloud, outer)
        graph = cloud.graph_within(outer, work)
        shells = graph.where(graph.distances > inner)
        growth = _growth(graph, outer)
        if growth > width + 2 and (shells.sizes**2).sum() > _FEW_PAIRS:
            raise ValueError(
                f"at the radius {outer:.4g} the number of neighbours grows as in dimension {growth:.0f} or more, "
                f"so the shells cannot show a space of dimension {m}. For sparse data such as words, use "
                "PersistentLocalHomology; for a noisy sample, give larger radii"
            )
        with cloud.naming(np.arange(len(cloud)), work):
            flat = local.rips_barcodes(cloud.source, shells, width - 1, work)
        lengths = np.diff(flat.ends)[:, 0]
        long = flat.where(lengths > outer - inner).counts(width)
        long[:, 0] -= shells.sizes > 0
        kinds = np.where(shells.sizes >= 2 * m, np.minimum(long[:, m - 1], 2), _UNDETERMINED)
        dimensions = ((long > 0) * np.arange(1, width + 1)).max(axis=1)
        if shrunk and np.mean(kinds == _UNDETERMINED) > 0.5:
            raise checks.BudgetError(
                f"shells that fit the size limits are too small to show dimension {m}: "
                "lower dimension, or raise max_simplices and max_edges"
            )
        if growth > width + 2 or np.mean(kinds == KINDS.index("boundary")) > 0.9:
            warnings.warn(
                f"at these radii the sample does not look like a space of dimension {m}, so its kinds say little: "
                "try other radii, or another dimension",
                stacklevel=3,
            )

        labels = _pieces(graph, kinds, inner)
        self._describe_input(cloud)
        self._cloud, self.radii_, self.barcodes_ = cloud, radii, Diagrams(flat, rows, width)
        self.kinds_, self.labels_ = np.array(KINDS)[kinds[rows.points]], labels[rows.points]
        self.dimensions_ = np.where(dimensions > 0, dimensions, -1)[rows.points]
        return self

    @property
    def points_(self) -> Array | None:
        """The fitted coordinates, or None for distances and complexes."""
        self._check_ready()
        return self._cloud.coordinates

    def fit_predict(self, X: Data, y: object = None) -> Array:
        """Fit, and return `labels_`."""
        return self.fit(X).labels_

    def fit_transform(self, X: Data, y: object = None) -> list[list[Array]]:
        """The fitted barcodes, clipped as by `transform`."""
        return self.fit(X).diagrams()

    def transform(self, X: Data | Points) -> list[list[Array]]:
        """For each new point, or fitted word, the diagrams by degree of its shell, clipped to the shell's diameter."""
        self._check_ready()
        if (words := as_words(X)) is not None:
            return self.diagrams(words)
        work, (inner, outer) = self.work(), self.radii_
        around = self._cloud.guest_neighbourhoods(cast(Data, X), type(self).__name__, None, outer, work)[0]
        with local.naming("new row {}".format, work):
            shells = around.where(around.distances > inner)
            barcodes = local.rips_barcodes(self._cloud.source, shells, self.barcodes_.width - 1, work)
        return barcodes.clipped(0, 2 * outer).as_lists(self.barcodes_.width)

    def covered(self, rows: Array) -> tuple[float, float]:
        """The scales on which the barcodes of all these rows are known."""
        return 0.0, 2 * self.radii_[1]

    def _columns(self) -> dict[str, Array]:
        return {"kind": self.kinds_, "stratum": self.labels_, "dimension": self.dimensions_}

    def _record(self, row: int) -> dict[str, Any]:
        record = {name: column[row].item() for name, column in self._columns().items()}
        return record | {"barcode": self.barcodes_[row]}

    def headline(self) -> str:
        kinds = ", ".join(f"{count:,} {kind}" for kind in KINDS if (count := (self.kinds_ == kind).sum()))
        return (
            f"radii {self.radii_[0]:.4g} and {self.radii_[1]:.4g}; {kinds}; {self.labels_.max() + 1:,} strata"
        )


def _check_reach(cloud: Cloud, outer: float) -> None:
    if cloud.known_to(2 * outer) < 2 * outer:
        raise ValueError(
            f"shells of outer radius {outer:g} need every pair up to {2 * outer:g}, but the graph may lack those "
            f"beyond {cloud.known_to(np.inf):g}. Give a radius graph that reaches so far, or smaller radii; "
            "for a graph whose other pairs are never joined, give a dense matrix with inf, or a SimplexTree "
            "with flag=False"
        )


def _growth(graph: Neighbours, outer: float) -> float:
    """The dimension in which a ball gains points as fast as a typical one does here."""
    small, large = (1 + np.median(ball.sizes) for ball in (graph.within(_INNER * outer), graph))
    return math.log(small / large, _INNER)


def _pieces(graph: Neighbours, kinds: Array, inner: float) -> Array:
    """The components of each kind. An edge longer than the way to a singular point may jump over one, so is cut."""
    singular = kinds == KINDS.index("singular")
    # A singular set is thin, so its sample has wider gaps: it keeps its edges up to the outer radius.
    graph = graph.where((graph.distances <= inner) | singular[graph.members])
    tails, heads = owners_of(graph.starts), graph.members
    clearance = np.full(len(kinds), np.inf)
    toward = singular[heads] & ~singular[tails]
    np.minimum.at(clearance, tails[toward], graph.distances[toward])
    joined = (kinds[tails] == kinds[heads]) & (graph.distances < clearance[tails])
    labels, known = np.full(len(kinds), -1), kinds != _UNDETERMINED
    labels[known] = np.unique(
        components(len(kinds), tails[joined], heads[joined])[known], return_inverse=True
    )[1]
    return labels


def _checked_radii(radii: object, dimension: int) -> tuple[float, float]:
    inner, outer = checks.interval("radii", radii)
    # The bar of a round sphere ends at the edge of the regular simplex inscribed in it.
    ratio = 1 + math.sqrt(2 + 2 / dimension)
    if outer >= ratio * inner:
        raise ValueError(
            f"with radii=({inner:g}, {outer:g}) no bar can be longer than the shell is thick: "
            f"in dimension {dimension} the outer radius must be below {ratio:.3f} times the inner"
        )
    return inner, outer


def _auto_radii(cloud: Cloud, share: float, work: Work) -> tuple[float, float]:
    k = min(max(1, int(share * _NEIGHBOURS)), len(cloud) - 1)
    outer = float(np.median(cloud.neighbourhoods(None, k, np.inf, work)[1])) if k else 1.0
    if not 0 < outer < np.inf:
        raise ValueError(f"most points lack {k} neighbours at a positive distance: give radii=(inner, outer)")
    return _INNER * outer, outer
