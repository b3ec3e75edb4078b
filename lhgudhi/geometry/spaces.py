"""Finite metric spaces that can measure any pair: vectors, SciPy's metrics, distance matrices."""

import copy
from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import DTypeLike

from lhgudhi._runtime.arrays import Array, read_only, starts_of
from lhgudhi._runtime.types import Metric
from lhgudhi.geometry import distances
from lhgudhi.geometry.boxes import Boxes
from lhgudhi.geometry.graphs import Filtrations, Neighbours, enter_edges
from lhgudhi.geometry.rounding import Rounding, magnitudes

if TYPE_CHECKING:
    from scipy.spatial import KDTree

FORMS = {
    "angular": distances.ANGLE,
    "euclidean": distances.ROOT,
    "sqeuclidean": distances.SQUARE,
    "cosine": distances.HALF,
    "correlation": distances.HALF,
}
DIRECTIONAL = ("angular", "cosine", "correlation")
_TREE_DIMENSION = 8
_MOST_COPIED = 2**27  # coordinates


class Space(ABC):
    """Point i of the space is row `rows[i]` of `data`, which subspaces share.

    A search first screens pairs in float32. `screen` gives a tile G and offsets a and b such that
    a[i] + b[j] - G[i, j] is at most the `screen_limit` of their distance; `between` then decides.
    """

    data: Array
    rows: Array
    rounding = Rounding()

    def __len__(self) -> int:
        return len(self.rows)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("coarse", "tree", "boxes")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # numba would compile again for an array that differs only in being writable.
        vars(self).update(state, data=read_only(state["data"]))

    def subspace(self, points: Array | slice) -> Self:
        part = copy.copy(self)
        part.rows = self.rows[points]
        return part

    def guests(self, data: Array) -> Self:
        """New points, measured as this space measures its own."""
        visiting = copy.copy(self)
        visiting.data, visiting.rows = data, np.arange(len(data))
        return visiting

    @property
    def given(self) -> Array:
        """The data before any preparation."""
        return vars(self).get("uncentred", self.data)

    @property
    def suits_tree(self) -> bool:
        """Whether a k-d tree beats screening every pair."""
        return False

    @abstractmethod
    def block(self, i: Array | slice, other: Self, j: Array | slice) -> Array:
        """The distances from points `i` to points `j` of `other`, as a matrix."""

    def between(self, i: Array, other: Self, j: Array) -> Array:
        """The distance from each point of `i` to its partner in `j`. Fastest when `i` is sorted."""
        found = np.empty(len(i))
        cuts = [0, *(np.flatnonzero(np.diff(i)) + 1), len(i)] if len(i) else []
        for a, b in zip(cuts, cuts[1:]):
            found[a:b] = self.block(i[a : a + 1], other, j[a:b])[0]
        return found

    def screen(self, i: slice, other: Self, j: slice) -> tuple[Array, Array, Array]:
        tile = self.block(i, other, j)
        tile = -np.minimum(tile, 1e38).astype(np.float32, order="C")
        return tile, np.zeros(tile.shape[0], np.float32), np.zeros(tile.shape[1], np.float32)

    def screen_limit(self, radii: Array) -> Array:
        return _float32_above(radii * (1 + 1e-9))

    def induced(self, around: Neighbours, horizons: Array) -> Filtrations:
        """The flag filtration on each row of `around`, whose distances are births, up to its horizon."""
        links = self._induced(around, self.rounding.reach(horizons))
        np.minimum(links.values, np.repeat(horizons, np.diff(links.edge_starts)), out=links.values)
        return links

    def _induced(self, around: Neighbours, horizons: Array) -> Filtrations:
        parts = []
        for first, last, horizon in zip(around.starts, around.starts[1:], horizons):
            members, births = around.members[first:last], around.distances[first:last]
            lengths = self.block(members, self, members)
            tails, heads = np.nonzero(np.triu(lengths <= horizon, 1))
            values = lengths[tails, heads]
            enter_edges(births, tails, heads, values)
            parts.append((tails.astype(np.int32), heads.astype(np.int32), values))
        edge_starts = starts_of(np.array([len(part[0]) for part in parts]))
        return Filtrations(around.starts, around.distances, edge_starts, *map(np.concatenate, zip(*parts)))


class MatrixSpace(Space):
    """Distances looked up in a matrix whose columns are the fitted points."""

    def __init__(self, matrix: Array) -> None:
        self.data, self.rows = matrix, np.arange(len(matrix))
        self.rounding = Rounding.of_distances(matrix)

    def block(self, i: Array | slice, other: Self, j: Array | slice) -> Array:
        return self.data[np.ix_(self.rows[i], other.rows[j])].astype(float, copy=False)

    def between(self, i: Array, other: Self, j: Array) -> Array:
        return self.data[self.rows[i], other.rows[j]].astype(float, copy=False)


class SciPySpace(Space):
    """Any metric of `scipy.spatial.distance.cdist`, with its parameters fitted once."""

    def __init__(self, vectors: Array, metric: Metric) -> None:
        self.data, self.rows, self.metric = vectors, np.arange(len(vectors)), metric
        self.parameters, self.rounding = {}, Rounding.of_points(vectors)
        if metric in ("seuclidean", "se", "s", "mahalanobis", "mahal", "mah"):
            # A sorted sum does not depend on the order of the rows.
            ordered = vectors[np.lexsort(vectors.T)].astype(float)
            covariance = np.atleast_2d(np.cov(ordered.T)) if len(ordered) > 1 else np.eye(ordered.shape[1])
            if metric in ("seuclidean", "se", "s"):
                self.parameters = {"V": covariance.diagonal()}
            elif np.linalg.matrix_rank(covariance) < len(covariance):
                raise ValueError(
                    "the mahalanobis metric is undefined here: the covariance matrix is singular"
                )
            else:
                self.parameters = {"VI": np.linalg.inv(covariance)}

    def block(self, i: Array | slice, other: Self, j: Array | slice) -> Array:
        from scipy.spatial.distance import cdist

        left, right = self.data[self.rows[i]], other.data[other.rows[j]]
        found = cdist(left, right, self.metric, **self.parameters)
        if self.metric in ("jensenshannon", "js"):  # its last bit depends on the order of the pair
            found = np.maximum(found, cdist(right, left, self.metric).T)
        if not (np.isfinite(found) & (found >= 0)).all():
            raise ValueError(
                f"metric={self.metric!r} gives a negative, infinite or NaN distance on these points"
            )
        return found


class VectorSpace(Space):
    """The metrics that are functions of the Euclidean gap between vectors, or between their directions."""

    screened: type[np.floating] = np.float32

    def __init__(self, vectors: Array, metric: str) -> None:
        self.metric, self.form = metric, FORMS[metric]
        self._adopt(vectors)
        self.centre, self.spread = np.zeros(vectors.shape[1]), 1.0
        self.folded, multiplied = False, len(self) > 1024 and not self.suits_tree
        if metric not in DIRECTIONAL:
            axes = np.asarray(
                vectors.T, order="C" if vectors.shape[1] < 16 else None
            )  # short rows reduce slowly
            low, high = axes.min(axis=1).astype(float), axes.max(axis=1).astype(float)
            self.centre, self.spread = axes.mean(axis=1, dtype=float), float((high - low).max()) or 1.0
            if not 1e-140 < self.spread < 1e140:
                raise ValueError(f"the points span {self.spread:g}, too extreme to square: rescale them")
            self.rounding = Rounding.of_points(vectors)
            self._fold_far_points(multiplied)
        if multiplied and self._blurs(np.float32) and not self._blurs(np.float64):
            self.screened = np.float64

    def _fold_far_points(self, multiplied: bool) -> None:
        """Folding suits a few far points. It would lay the parts of a long bulk over each other."""
        centre, gap, extent = _bulk(self.data)
        if self.spread > 512 * gap > 1e-130 and (
            extent < 16 * gap or not multiplied or self._blurs(np.float64)
        ):
            self.folded, self.centre, self.spread = True, centre, 2.0 ** np.ceil(np.log2(64 * gap))

    def _blurs(self, kind: type[np.floating]) -> bool:
        """Whether such products would confuse the near points of a sample, as with one large coordinate."""
        sample = self.coordinates(np.random.default_rng(0).choice(len(self), 512, replace=False))
        halves = np.einsum("ij,ij->i", sample, sample) / 2
        near = np.sort(halves[:9, None] + halves - sample[:9] @ sample.T)
        return bool(np.median((near[:, 20] - near[:, 4]) / 16 - 4 * self._margin(kind) * halves[:9]) < 0)

    def _margin(self, kind: type[np.floating]) -> float:
        """Bounds all rounding in a product, as a share of each squared norm."""
        return (self.data.shape[1] + 16) * float(np.finfo(kind).eps)

    def _adopt(self, vectors: Array) -> None:
        if self.metric == "correlation":
            self.uncentred = vectors
            varies = (np.ptp(vectors, axis=1) > 0)[:, None]
            vectors = (vectors - vectors.mean(axis=1, keepdims=True, dtype=float)) * varies
        self.data, self.rows = read_only(np.ascontiguousarray(vectors)), np.arange(len(vectors))
        self.scales = np.ones(len(vectors))
        if self.metric in DIRECTIONAL:
            distances.squared_norms(self.data, distances.scratch(2, vectors.shape[1]), self.scales)
            for row in np.flatnonzero(~((self.scales > 1e-280) & (self.scales < 1e280)))[:1]:
                fault = "constant" if self.metric == "correlation" else "a zero vector"
                fault = "too long or too short to square" if vectors[row].any() else fault
                raise ValueError(f"row {row} is {fault}, so it has no direction for metric={self.metric!r}")
            self.scales = 1 / np.sqrt(self.scales)

    def guests(self, data: Array) -> Self:
        visiting = copy.copy(self)
        visiting._adopt(data)
        return visiting

    def coordinates(self, points: Array | slice, kind: DTypeLike = float) -> Array:
        """Centred, and scaled so that float32 neither overflows nor loses the gaps, which never widen."""
        rows = self.rows[points]
        if self.folded:
            return _fold(self.data[rows], self.centre, self.spread).astype(kind, copy=False)
        found = np.empty((len(rows), self.data.shape[1]), kind)
        distances.standardise(self.data, self.scales, rows, self.centre, 1 / self.spread, found)
        return found

    @cached_property
    def coarse(self) -> tuple[Array, Array]:
        """Coordinates for the screen, and half their squared norms less a bound on all rounding in a product."""
        return self._coarsened(slice(None))

    def coarse_part(self, points: slice) -> tuple[Array, Array]:
        """A part of `coarse`. A very large space keeps no such second copy of itself."""
        if "coarse" not in vars(self) and len(self) * self.data.shape[1] > _MOST_COPIED:
            return self._coarsened(points)
        return self.coarse[0][points], self.coarse[1][points]

    def _coarsened(self, points: slice) -> tuple[Array, Array]:
        coarse, least = self.coordinates(points, self.screened), 1e-15 if self.folded else 1e-35
        return coarse, np.einsum("ij,ij->i", coarse, coarse) * (0.5 - self._margin(self.screened)) - least

    @cached_property
    def tree(self) -> "KDTree":
        from scipy.spatial import KDTree

        return KDTree(self.tree_coordinates(), balanced_tree=False)

    @cached_property
    def boxes(self) -> Boxes:
        return Boxes.of(self.tree_coordinates())

    @property
    def suits_tree(self) -> bool:
        return self.data.shape[1] <= _TREE_DIMENSION and len(self) >= 2 ** (self.data.shape[1] + 7)

    def tree_coordinates(self) -> Array:
        """Not centred, since that would round the gaps of points far from the centre."""
        if self.metric in DIRECTIONAL:
            return self.coordinates(slice(None))
        return self.data.take(self.rows, axis=0).astype(float, copy=False).clip(-1e150, 1e150)

    def tree_radius(self, radii: Array) -> Array:
        least = 1e-14 if self.metric in DIRECTIONAL else 1e-150
        return np.sqrt(distances.squared_reach(radii, self.form)) * (1 + 1e-9) + least

    def screen(self, i: slice, other: Self, j: slice) -> tuple[Array, Array, Array]:
        (left, a), (right, b) = self.coarse_part(i), other.coarse_part(j)
        tile = left @ right.T
        if self.screened is np.float32:
            return tile, a, b
        return (
            (tile - a[:, None] - b).astype(np.float32),
            np.zeros_like(a, np.float32),
            np.zeros_like(b, np.float32),
        )

    def screen_limit(self, radii: Array) -> Array:
        with np.errstate(over="ignore"):
            return _float32_above(distances.squared_reach(radii, self.form) / (2 * self.spread**2))

    def between(self, i: Array, other: Self, j: Array) -> Array:
        found, rows = np.empty(len(i)), distances.scratch(2, self.data.shape[1])
        left, right = (self.data, self.scales, self.rows[i]), (other.data, other.scales, other.rows[j])
        distances.paired(*left, *right, self.form, rows, found)
        return found

    def block(self, i: Array | slice, other: Self, j: Array | slice) -> Array:
        i, j = np.arange(len(self))[i], np.arange(len(other))[j]
        return self.between(np.repeat(i, len(j)), other, np.tile(j, len(i))).reshape(len(i), len(j))

    def _induced(self, around: Neighbours, horizons: Array) -> Filtrations:
        points = around._replace(members=self.rows[around.members])
        return distances.induce(self.data, self.scales, self.form, points, horizons)


class ThinSpace(VectorSpace):
    """Euclidean points that lie near a set of low dimension, which suits a tree however many coordinates they have."""

    def __init__(self, points: Array) -> None:
        super().__init__(points, "euclidean")

    @property
    def suits_tree(self) -> bool:
        return True

    def _fold_far_points(self, multiplied: bool) -> None:
        """A tree does not mind them."""


def _bulk(vectors: Array) -> tuple[Array, float, float]:
    """The middle of a sample, and the usual gap in a coordinate to a fourth neighbour in it and to the middle."""
    chosen = np.random.default_rng(0).choice(len(vectors), min(len(vectors), 512), replace=False)
    sample = vectors[chosen].astype(float)
    gaps = np.array([magnitudes(sample - probe) for probe in sample[:9]])
    gaps[gaps == 0] = np.inf
    middle, gap = np.median(sample, axis=0), np.median(np.sort(gaps)[:, min(3, len(sample) - 1)])
    return middle, float(gap), float(np.median(magnitudes(sample - middle)))


def _fold(vectors: Array, centre: Array, period: float) -> Array:
    """Fold each axis like a carpenter's rule, which brings far points in and keeps the gaps around them.

    The period is a power of two, so the remainders are exact.
    """

    def remainder(turns: Array) -> Array:
        return turns - np.rint(turns)

    turns = remainder(vectors.astype(float).clip(-1e150, 1e150) / period) - remainder(centre / period)
    return np.abs(remainder(turns + 0.25)) - 0.25


def _float32_above(values: Array) -> Array:
    with np.errstate(over="ignore"):
        return np.nextafter(np.asarray(values).astype(np.float32), np.float32(np.inf))
