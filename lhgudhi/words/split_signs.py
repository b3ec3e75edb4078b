"""Three signs that a word lies between two unrelated groups of words, and the score that they make."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.words.sides import (
    best_blend,
    in_telling_order,
    leanings,
    nearest_places,
    seen_from_word,
)

_CANDIDATES = 2  # times the neighbours; centring changes their order
_NEAREST = 5
_USUAL = 0.85  # the share of words from which the trend is taken
_WEIGHTS = np.array([1.0, 0.6, 0.6])  # of the three signs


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

    space: VectorSpace
    offsets: Array
    scales: Array

    @classmethod
    def of(cls, space: VectorSpace) -> Self:
        unit = space.coarse[0]
        mean = unit.mean(axis=0, dtype=float).astype(np.float32)
        offsets = unit @ mean - mean @ mean / 2
        return cls(space, offsets, 1 / np.sqrt(np.maximum(1 - 2 * offsets, 1e-6)))

    def centre(self, cosines: Array, left: Array, right: Array) -> Array:
        cosines -= self.offsets[left]
        cosines -= self.offsets[right]
        cosines *= self.scales[left]
        cosines *= self.scales[right]
        return cosines

    def splits(self, points: Array | None, k: int, work: Work) -> Splits:
        """Of some points, or of all."""
        queries = self.space if points is None else self.space.subspace(points)
        points = np.arange(len(self.space)) if points is None else points
        wide = min(_CANDIDATES * k, len(self.space) - 1)
        around = search.nearest(queries, self.space, wide, points, work)[0]
        parts = slices(len(points), max(1, 2**18 // k**2))
        blocks = ((points[part], around.take(np.arange(part.start, part.stop))) for part in parts)
        found = work.map("Splitting neighbourhoods", _block, (self, k, wide), blocks, len(parts))
        return Splits(*map(np.concatenate, zip(*found)))


def _block(shared: tuple[Directions, int, int], block: tuple[Array, Neighbours]) -> Splits:
    (directions, k, wide), (points, around) = shared, block
    places = nearest_places(around, wide)
    members, angles = around.members[places], around.distances[places]
    toward = directions.centre(np.cos(np.radians(angles)).astype(np.float32), points[:, None], members)
    nearest = np.argsort(-toward, axis=1, kind="stable")[:, :k]
    members, toward = (np.take_along_axis(table, nearest, 1) for table in (members, toward.clip(-1, 1)))
    vectors = directions.space.coarse[0][members]
    among = directions.centre(vectors @ vectors.transpose(0, 2, 1), members[:, :, None], members[:, None])

    signs, leaning = _signs(among, toward)
    members, first = in_telling_order(members, toward, leaning)
    spreads = np.column_stack([angles[:, k - 1], np.degrees(np.arccos(toward[:, -1]))])
    return Splits(members, first, signs, spreads, _likeliest_dimensions(angles[:, :k]))


def _signs(among: Array, toward: Array) -> tuple[Array, Array]:
    """The signs, and each neighbour's leaning."""
    blend, weights = best_blend(among, toward)
    column = blend[:, :, None]
    length = np.sqrt(np.maximum((column * (among @ column)).sum(axis=(1, 2)), 1e-12))
    alone = np.maximum(toward[:, :_NEAREST].mean(axis=1), 0.05)
    gain = (blend * toward).sum(axis=1) / length / alone

    seen = seen_from_word(among, toward)
    opposed = (weights[:, None] @ np.minimum(seen, 0) ** 2 @ weights[:, :, None]).ravel()
    opposition = np.sqrt(opposed / np.maximum(weights.sum(axis=1) ** 2 - (weights**2).sum(axis=1), 1e-12))

    leaning = leanings(seen, weights)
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
