"""Three signs that a word lies between two unrelated groups of words, and the score that they make."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import VectorSpace

FEWEST_WORDS = 20
CANDIDATES = 2  # times the neighbours; centring changes their order
_NEAREST = 5
_USUAL = 0.85  # the share of words from which the trend is taken
_WEIGHTS = np.array([1.0, 0.6, 0.6])  # of the three signs
_ROUNDS = 3
_RIDGE = 1.0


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


def scores_of(splits: Splits) -> Array:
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
