"""Cuts unit vectors of uses into small pieces, and merges the pieces into a tree of senses."""

from typing import NamedTuple, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import safe_sparse_dot

from lhgudhi._runtime.arrays import Array, components

Features: TypeAlias = Array | csr_array
LEAST_PIECE = 3
_PIECES, _SEEDED, _ROUNDS = 12, 1000, 3
_RAREST = 1 / 50  # the least share of a piece


class SenseTree(NamedTuple):
    """The sum and size of each piece, largest first. Merge i ends the bar of `joins[i, 1]` at `heights[i]`."""

    sums: Array
    sizes: Array
    joins: Array
    heights: Array

    @classmethod
    def of(cls, features: Features, doubt: int = 0) -> Self:
        """With `doubt`, a group of n uses stands out by only n / (n + doubt) of what it would."""
        pieces = _pieces(features)
        sums, sizes = _sums(features, pieces), np.bincount(pieces)
        order = np.argsort(-sizes, kind="stable")
        return cls(sums[order], sizes[order], *_merges(sums[order] @ sums[order].T, sizes[order], doubt))

    @property
    def cohesion(self) -> float:
        """The mean cosine of two uses in one piece."""
        return float(np.average(_inner((self.sums**2).sum(axis=1), self.sizes), weights=self.sizes))

    def groups(self, scale: float) -> Array:
        """For each piece, its sense at this scale."""
        return components(len(self.sizes), *self.joins[self.heights <= scale].T)

    def deaths(self) -> Array:
        """Where each piece's bar ends."""
        found = np.full(len(self.sizes), np.inf)
        found[self.joins[:, 1]] = self.heights
        return found

    def nearness(self, products: Array, groups: Array) -> Array:
        """The cosines of uses with the groups' centroids, from their `products` with the pieces' sums."""
        members = (groups[:, None] == np.arange(groups.max() + 1)).astype(np.float32)
        return products @ members / np.linalg.norm(members.T @ self.sums, axis=1).clip(1e-12)


def _sums(features: Features, labels: Array) -> Array:
    return (features.T @ (labels[:, None] == np.unique(labels)).astype(np.float32)).T


def _nearest(features: Features, sums: Array) -> Array:
    cosines = features @ sums.T / np.linalg.norm(sums, axis=1).clip(1e-12)
    return np.unique(cosines.argmax(axis=1), return_inverse=True)[1]


def _pieces(features: Features) -> Array:
    """Ward's method on some of the uses, then spherical k-means on all. No piece is left too small."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.spatial.distance import squareform

    count = features.shape[0]
    seeded = features[np.sort(np.random.default_rng(0).permutation(count)[:_SEEDED])]
    chords = np.sqrt(np.maximum(2 - 2 * safe_sparse_dot(seeded, seeded.T, dense_output=True), 0))
    labels = (
        fcluster(ward(squareform(chords, checks=False)), min(_PIECES, count // LEAST_PIECE), "maxclust") - 1
    )
    sums, rounds = _sums(seeded, labels), 0
    while True:
        sizes = np.bincount(labels)
        large = (sizes >= max(LEAST_PIECE, _RAREST * len(labels))) | (sizes == sizes.max())
        if rounds > _ROUNDS and large.all():
            return labels
        labels = _nearest(features, sums[large])
        if rounds > _ROUNDS and len(np.unique(labels)) == 1:
            return labels
        sums, rounds = _sums(features, labels), rounds + 1


def _inner(squares: Array, sizes: Array) -> Array:
    """The mean cosine within each group, from the squared length of its sum."""
    return np.maximum((squares - sizes) / (sizes * (sizes - 1)), 0.02)


def _merges(products: Array, sizes: Array, doubt: int) -> tuple[Array, Array]:
    """Average linkage, where a loose group is forgiven some of its distance. The larger group's bar goes on."""
    count, members = len(sizes), np.eye(len(sizes))
    usual = 1 - np.sqrt(np.average(_inner(products.diagonal(), sizes), weights=sizes))  # within a piece
    founders, joins, heights = list(range(count)), [], []
    while len(founders) > 1:
        between, weights = members @ products @ members.T, members @ sizes
        inner = _inner(between.diagonal(), weights)
        gaps = 1 - between / np.outer(weights, weights) / np.sqrt(np.minimum.outer(inner, inner))
        gaps -= (gaps - usual) * doubt / (np.minimum.outer(weights, weights) + doubt)
        np.fill_diagonal(gaps, np.inf)
        elder, younger = sorted(
            np.unravel_index(gaps.argmin(), gaps.shape), key=lambda group: -weights[group]
        )
        joins.append((founders[elder], founders.pop(younger)))
        heights.append(gaps[elder, younger])
        members[elder] += members[younger]
        members = np.delete(members, younger, axis=0)
    return np.array(joins, int).reshape(-1, 2), np.maximum.accumulate(np.maximum(heights, 1e-6))


def own_scale(tree: SenseTree) -> float:
    """A cut from the vectors alone: senses share clearly less than the uses of one piece do.

    That is a quarter less of the cosine or, for vectors that all point much the same way, 70% more of the distance.
    """
    cohesion = tree.cohesion
    drop = np.clip(0.25 * cohesion, 0.1 * (1 - cohesion), 0.7 * (1 - cohesion))
    return float(max(1 - (cohesion - drop) / np.sqrt(cohesion), 1e-4))


def text_scale(tree: SenseTree, count: float, whole: float) -> float:
    """A cut for `count` uses in a text of which the model spells the share `whole` of the words in one piece.

    Senses share clearly less than the uses of one piece do. A model that must break words up tells senses apart
    less sharply. And few uses make mixed pieces, which lie nearer to each other.
    """
    drop = np.interp(count, [20, 40], [0.25, 0.4]) * max(whole, 2 / 3) ** 2
    return float(1 - (1 - drop) * np.sqrt(tree.cohesion))
