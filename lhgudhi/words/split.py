"""Ranks words by how clearly their neighbours fall into two unrelated sides."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, owners_of, slices, starts_of
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Point, Points
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.rows import brief
from lhgudhi.data.types import Data
from lhgudhi.estimators.base import DirectionEstimator
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import VectorSpace

FEWEST_WORDS = 20
CANDIDATES = 2  # times the neighbours; centring changes their order
_NEAREST = 5
_USUAL = 0.85  # the share of words from which the trend is taken
_WEIGHTS = np.array([1.0, 0.6, 0.6])  # of the three signs
_ROUNDS = 3
_RIDGE = 1.0
_SHOWN = 5  # words of a side in a table


class Splits(NamedTuple):
    """For each of some words: its neighbours, most telling first, and which are on its first side."""

    members: Array
    first: Array
    signs: Array  # opposition, gain, parting
    spreads: Array  # the horizon, then the same after centring
    dimensions: Array


@dataclass(frozen=True)
class Directions:
    """Unit vectors, and what turns their cosines into those of the centred vectors without a second copy."""

    unit: Array
    offsets: Array
    scales: Array

    @classmethod
    def of(cls, cloud: Cloud) -> Self:
        if cloud.metric != "angular":
            raise ValueError(
                f"split neighbourhoods need vectors and their angles, but the metric is {cloud.metric!r}"
            )
        if len(cloud) < FEWEST_WORDS:
            raise ValueError(
                f"split neighbourhoods need {FEWEST_WORDS} distinct vectors or more, not {len(cloud)}"
            )
        assert isinstance(cloud.source, VectorSpace)
        unit = cloud.source.coarse[0]
        mean = unit.mean(axis=0, dtype=float).astype(np.float32)
        offsets = unit @ mean - mean @ mean / 2
        return cls(unit, offsets, 1 / np.sqrt(np.maximum(1 - 2 * offsets, 1e-6)))

    def centre(self, cosines: Array, left: Array, right: Array) -> Array:
        cosines -= self.offsets[left]
        cosines -= self.offsets[right]
        cosines *= self.scales[left]
        cosines *= self.scales[right]
        return cosines

    def splits(self, cloud: Cloud, points: Array | None, k: int, work: Work) -> Splits:
        """Of some points, or of all."""
        wide = min(CANDIDATES * k, len(cloud) - 1)
        around = cloud.neighbourhoods(points, wide, np.inf, work).around
        points = np.arange(len(cloud)) if points is None else points
        parts = slices(len(points), max(1, 2**18 // k**2))
        blocks = ((points[part], around.take(np.arange(part.start, part.stop))) for part in parts)
        found = work.map("Splitting neighbourhoods", _block, (self, k, wide), blocks, len(parts))
        return Splits(*map(np.concatenate, zip(*found)))


def _block(shared: tuple[Directions, int, int], block: tuple[Array, Neighbours]) -> Splits:
    (directions, k, wide), (points, around) = shared, block
    places = _nearest_places(around, wide)
    members, angles = around.members[places], around.distances[places]
    toward = directions.centre(np.cos(np.radians(angles)).astype(np.float32), points[:, None], members)
    nearest = np.argsort(-toward, axis=1, kind="stable")[:, :k]
    members, toward = (np.take_along_axis(table, nearest, 1) for table in (members, toward.clip(-1, 1)))
    vectors = directions.unit[members]
    among = directions.centre(vectors @ vectors.transpose(0, 2, 1), members[:, :, None], members[:, None])

    signs, leaning = _signs(among, toward)
    members, first = _in_telling_order(members, toward, leaning)
    spreads = np.column_stack([angles[:, k - 1], np.degrees(np.arccos(toward[:, -1]))])
    return Splits(members, first, signs, spreads, _likeliest_dimensions(angles[:, :k]))


def _signs(among: Array, toward: Array) -> tuple[Array, Array]:
    """The signs, and each neighbour's leaning."""
    blend, weights = _best_blend(among, toward)
    column = blend[:, :, None]
    length = np.sqrt(np.maximum((column * (among @ column)).sum(axis=(1, 2)), 1e-12))
    alone = np.maximum(toward[:, :_NEAREST].mean(axis=1), 0.05)
    gain = (blend * toward).sum(axis=1) / length / alone

    seen = _seen_from_word(among, toward)
    opposed = (weights[:, None] @ np.minimum(seen, 0) ** 2 @ weights[:, :, None]).ravel()
    opposition = np.sqrt(opposed / np.maximum(weights.sum(axis=1) ** 2 - (weights**2).sum(axis=1), 1e-12))

    leaning = _leanings(seen, weights)
    sides = np.stack([leaning >= 0, leaning < 0], axis=2).astype(among.dtype)
    products = sides.transpose(0, 2, 1) @ among @ sides
    parting = -products[:, 0, 1] / np.sqrt(np.maximum(products[:, 0, 0] * products[:, 1, 1], 1e-12))
    return np.column_stack([opposition, gain, parting]), leaning


def _likeliest_dimensions(angles: Array) -> Array:
    """Levina and Bickel's estimate from the ascending chords. It is inf where they all tie."""
    chords = np.maximum(np.sin(np.radians(angles) / 2), 1e-300)
    with np.errstate(divide="ignore"):
        return 1 / np.log(chords[:, -1:] / chords[:, :-1]).mean(axis=1)


def _scores_of(splits: Splits) -> Array:
    """The signs beyond what is usual at each word's density, in standard deviations."""
    spreads = _standard(splits.spreads)
    terms = np.column_stack([np.ones(len(spreads)), spreads, spreads**2, spreads.prod(axis=1)])
    signs, usual = splits.signs.astype(float), np.ones(len(terms), bool)
    for _ in range(3):  # the split words must not bend the trend towards themselves
        residues = signs - terms @ np.linalg.lstsq(terms[usual], signs[usual])[0]
        scores = _standard(_standard(residues) @ _WEIGHTS)
        usual = scores <= np.quantile(scores, _USUAL)
    return scores


def _standard(values: Array) -> Array:
    """What varies only by rounding becomes 0."""
    spread = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(spread > 1e-5, spread, np.inf)


def _nearest_places(around: Neighbours, k: int) -> Array:
    """Where in `around` each word's k nearest neighbours stand, nearest first."""
    owners, places = owners_of(around.starts), around.starts[:-1, None] + np.arange(k)
    if ((np.diff(around.distances) > 0) | (np.diff(owners) > 0)).all():
        return places  # as the search leaves them, without ties
    return np.lexsort((around.members, around.distances, owners))[places]


def _best_blend(among: Array, toward: Array) -> tuple[Array, Array]:
    """Each neighbour's part in the ridge regression that rebuilds the word, and that part as a positive weight."""
    ridge = _RIDGE * np.eye(toward.shape[1], dtype=among.dtype)
    blend = np.linalg.solve(among + ridge, toward[:, :, None])[:, :, 0]
    return blend, np.maximum(blend, 1e-6)


def _seen_from_word(among: Array, toward: Array) -> Array:
    """The cosines of the angles between neighbours at the word itself, which is its link on the sphere.

    `among` has shape (words, k, k) and `toward`, the cosines with the word, (words, k).
    """
    scales = 1 / np.sqrt(np.maximum(1 - toward**2, 1e-6))
    seen = among - toward[:, :, None] * toward[:, None]
    seen *= scales[:, :, None]
    seen *= scales[:, None]
    return seen


def _leanings(seen: Array, weights: Array) -> Array:
    """For each neighbour, how much nearer it is to the first side than to the second.

    The sides grow from the weightiest opposed pair by rounds of nearest centroid. The first holds neighbour 0.
    """
    count, k = weights.shape
    opposed = (seen - seen.mean(axis=(1, 2), keepdims=True)) * weights[:, :, None] * weights[:, None]
    seeds = np.column_stack(np.divmod(opposed.reshape(count, -1).argmin(axis=1), k))
    members = (np.arange(k)[:, None] == seeds[:, None]).astype(seen.dtype)
    for _ in range(_ROUNDS):
        sums = seen @ members
        nearness = sums / np.sqrt(np.maximum((members * sums).sum(axis=1, keepdims=True), 1e-12))
        leaning = nearness[:, :, 0] - nearness[:, :, 1]
        members = (
            np.stack([leaning >= 0, leaning < 0], axis=2)
            * (weights + weights.mean(axis=1)[:, None])[:, :, None]
        )
    return np.where(leaning[:, :1] >= 0, leaning, -leaning)


def _in_telling_order(members: Array, toward: Array, leaning: Array) -> tuple[Array, Array]:
    """The neighbours, those first that are near and lean clearly, and which of them are on the first side."""
    order = np.argsort(-(toward + np.abs(leaning) / 4), axis=1, kind="stable")
    return np.take_along_axis(members, order, 1), np.take_along_axis(leaning >= 0, order, 1)


@dataclass(repr=False, eq=False)
class SplitNeighborhoods(DirectionEstimator):
    """Finds the words whose neighbours fall into two unrelated sides, such as boot: shoe, heel | disk, linux.

    A word scores high if, seen from it, its neighbours lie in opposite directions, if a blend of them comes much
    nearer to it than they do alone, and if its two sides are far apart. What is usual at the word's density is
    taken off. It is no test for homonyms: one with a rare second sense scores low. Memory grows with words times
    neighbours.

    Of the options of `Estimator` it takes `max_edges`, `block_size`, `n_jobs`, `verbose`, `checkpoint` and
    `metric`, which must come to the angle.

    Parameters
    ----------
    n_neighbors : int, default=50
        At least 6. They are the nearest after the vectors' mean is removed, among twice as many.

    Attributes
    ----------
    scores_ : array of shape (n,)
        In standard deviations over this vocabulary.
    horizons_ : array of shape (n,)
        The angle to the `n_neighbors`-th neighbour.
    dimensions_ : array of shape (n,)
        The local dimension by maximum likelihood (Levina and Bickel).
    n_neighbors_ : int
        Lower than `n_neighbors` in a small vocabulary.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> split = lh.SplitNeighborhoods().fit(lh.load_embedding("sample:bank"))
    >>> "river" in split.sides("bank")[1]
    True
    """

    n_neighbors: int = 50

    def fit(self, X: Data | Cloud, y: object = None) -> Self:
        """Compute on an embedding, or on an array of vectors."""
        k = checks.integer("n_neighbors", self.n_neighbors, 6, 1000)
        self.work()  # a bad option is refused before the data are read
        cloud = read_cloud(X, self.metric)
        if checks.is_auto(self.metric) and cloud.metric == "euclidean":
            cloud = read_cloud(X, "angular")
        directions, k = Directions.of(cloud), min(k, len(cloud) - 1)
        with self._running(cloud) as work:
            found = directions.splits(cloud, None, k, work)
        self._describe_input(cloud)
        points = cloud.rows.points
        self.scores_, self.horizons_ = _scores_of(found)[points], found.spreads[points, 0]
        self.dimensions_, self.n_neighbors_ = found.dimensions[points], k
        self._members, self._first = found.members, found.first
        return self

    def sides(self, word: Point) -> tuple[list[str | int], list[str | int]]:
        """A word's neighbours on either side, most telling first. The first side holds the nearest one."""
        return self._sides(self.rows.index(word))

    def _sides(self, row: int, count: int | None = None) -> tuple[list[str | int], list[str | int]]:
        rows, point = self._rows, self._rows.points[row]
        members, first = rows.distinct[self._members[point]], self._first[point]
        ours, theirs = ([rows.name(member) for member in members[side][:count]] for side in (first, ~first))
        return ours, theirs

    def top(self, count: int = 20, words: Points | None = None) -> pd.DataFrame:
        """The words of the highest scores, with their sides. Of twins, only the first is listed.

        With `words`, those come first.
        """
        distinct, asked = self.rows.distinct, self.rows.indices([] if words is None else words)
        rows = distinct[
            np.argsort(-self.scores_[distinct], kind="stable")[: checks.integer("count", count, 0)]
        ]
        rows = np.r_[asked, rows[~np.isin(rows, asked)]]
        return self._rows.frame(self._columns(rows), rows)

    def _columns(self, rows: Array | None = None) -> dict[str, Array]:
        rows = np.arange(len(self._rows)) if rows is None else rows
        sides = [
            [", ".join(str(brief(name)) for name in side) for side in self._sides(row, _SHOWN)]
            for row in rows.tolist()
        ]
        first, second = np.array(sides, object).reshape(-1, 2).T
        figures = {"score": self.scores_, "horizon": self.horizons_, "dimension": self.dimensions_}
        return {name: column[rows] for name, column in figures.items()} | {"side_1": first, "side_2": second}

    def _record(self, row: int) -> dict[str, Any]:
        figures = {name: float(getattr(self, f"{name}s_")[row]) for name in ("score", "horizon", "dimension")}
        return figures | {"sides": self._sides(row)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"The most split neighbourhoods": self.top()}

    def headline(self) -> str:
        leaders = ", ".join(str(brief(name)) for name in self.top(5).index)
        return f"{self._rows.counted()} with {self.n_neighbors_} neighbours each; most split: {leaders}"


def side_rows(model: SplitNeighborhoods) -> list[tuple[Array, Array]]:
    """Either side of every word, stored flat: where each word's rows begin, and the rows."""
    rows = model.rows
    members, first = rows.distinct[model._members[rows.points]], model._first[rows.points]
    return [(starts_of(side.sum(axis=1)), members[side]) for side in (first, ~first)]
