"""Splits neighbourhoods in two, many at once, from the cosines among the neighbours."""

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi.geometry.graphs import Neighbours

_ROUNDS = 3
_RIDGE = 1.0


def nearest_places(around: Neighbours, k: int) -> Array:
    """Where in `around` each word's k nearest neighbours stand, nearest first."""
    owners, places = owners_of(around.starts), around.starts[:-1, None] + np.arange(k)
    if (
        (np.diff(around.distances) > 0) | (np.diff(owners) > 0)
    ).all():  # as the search leaves them, without ties
        return places
    return np.lexsort((around.members, around.distances, owners))[places]


def best_blend(among: Array, toward: Array) -> tuple[Array, Array]:
    """Each neighbour's part in the ridge regression that rebuilds the word, and that part as a positive weight."""
    ridge = _RIDGE * np.eye(toward.shape[1], dtype=among.dtype)
    blend = np.linalg.solve(among + ridge, toward[:, :, None])[:, :, 0]
    return blend, np.maximum(blend, 1e-6)


def seen_from_word(among: Array, toward: Array) -> Array:
    """The cosines of the angles between neighbours at the word itself, which is its link on the sphere.

    `among` has shape (words, k, k) and `toward`, the cosines with the word, (words, k).
    """
    scales = 1 / np.sqrt(np.maximum(1 - toward**2, 1e-6))
    seen = among - toward[:, :, None] * toward[:, None]
    seen *= scales[:, :, None]
    seen *= scales[:, None]
    return seen


def leanings(seen: Array, weights: Array) -> Array:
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


def in_telling_order(members: Array, toward: Array, leaning: Array) -> tuple[Array, Array]:
    """The neighbours, those first that are near and lean clearly, and which of them are on the first side."""
    order = np.argsort(-(toward + np.abs(leaning) / 4), axis=1, kind="stable")
    return np.take_along_axis(members, order, 1), np.take_along_axis(leaning >= 0, order, 1)
