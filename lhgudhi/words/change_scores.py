"""The sides that neighbourhoods lose and gain between two measurements of the same points."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lhgudhi._runtime.arrays import Array, components, owners_of, slices, starts_of
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import VectorSpace

ROLES = "kept", "lost", "gained", "scattered"
_ROUNDING = 1e-5  # of a cosine: a neighbour that is only so far beyond a horizon has not left
_WIDEST = 0.1  # the least cosine of a horizon that is divided by
_LEAST_SPREAD = 0.5  # degrees
_FLOOR = 0.01  # added to the neighbours' loss, so that a trifle among still words scores next to nothing


class Moves(NamedTuple):
    """For each point, its neighbours in either space, their angles in both, and their places in `ROLES`."""

    starts: Array
    members: Array
    angles: Array
    roles: Array


class Scores(NamedTuple):
    """A row for each point. `sides` has the scores of the lost side and of the gained one."""

    overlap: Array
    sides: Array
    horizons: Array
    moves: Moves


def score_changes(a: VectorSpace, b: VectorSpace, k: int, work: Work) -> Scores:
    """Point i is the same word in both spaces, which measure angles."""
    count = len(a)
    found = [search.nearest(space, space, k, np.arange(count), work) for space in (a, b)]
    horizons = np.column_stack([horizon for _, horizon in found])
    keys = [owners_of(around.starts).astype(np.int64) * count + around.members for around, _ in found]
    centres, members = np.divmod(np.unique(np.concatenate(keys)), count)
    angles = np.column_stack([space.between(centres, space, members) for space in (a, b)])

    rims = np.cos(np.radians(horizons))[centres]
    beyond = rims - np.cos(np.radians(angles))
    inside = beyond <= _ROUNDING
    kept = inside.all(axis=1)
    together = csr_array((np.ones(kept.sum(), bool), (centres[kept], members[kept])), (count, count))
    sizes = np.column_stack([np.bincount(centres, column, count) for column in inside.T])
    overlap = np.bincount(centres, kept, count) / sizes.mean(axis=1)

    roles = np.where(kept, ROLES.index("kept"), ROLES.index("scattered")).astype(np.int8)
    losses, usual = np.zeros((2, count, 2))
    for here, role in enumerate(["lost", "gained"]):
        near = inside[:, here]
        gone = np.flatnonzero(near & ~kept)
        # Cosines have less far to fall from a wide horizon. Dividing by its own makes up for that.
        squares = beyond[gone, 1 - here] ** 2 / np.maximum(rims[gone, 1 - here], _WIDEST)
        side = _heaviest(centres[gone], _groups(centres[gone], members[gone], together), squares)
        roles[gone[side]] = ROLES.index(role)
        pairs = centres[gone[side]], members[gone[side]]
        shares = csr_array((squares[side] / sizes[pairs[0], here], pairs), (count, count))
        totals = shares.sum(axis=1)
        losses[:, here] = np.sqrt(totals)
        # Where words are sparse or badly trained, every neighbourhood loses something. The neighbours' loss
        # of the word itself is left out, or a word that moved away would make its own move look usual.
        others = totals[members[near]] - shares[members[near], centres[near]]
        usual[:, here] = np.bincount(centres[near], np.sqrt(others.clip(0)), count) / sizes[:, here]
    usual += _FLOOR
    usual *= _trend(((losses + _FLOOR) / usual).max(axis=1), horizons)[:, None]
    sides = losses / (losses + usual)
    starts = starts_of(np.bincount(centres, minlength=count))
    moves = Moves(starts, members.astype(np.int32), angles.astype(np.float32), roles)
    return Scores(overlap, sides, horizons, moves)


def _trend(ratios: Array, horizons: Array) -> Array:
    """The factor in each ratio that its point's two horizons predict, by least squares on the logarithms."""
    offsets = horizons - horizons.mean(axis=0)
    # Horizons that differ by rounding alone, from point to point or between the spaces, predict nothing.
    ridge = len(ratios) * _LEAST_SPREAD**2 * np.eye(2)
    slopes = np.linalg.solve(offsets.T @ offsets + ridge, offsets.T @ np.log(ratios))
    return np.exp(offsets @ slopes)


def _groups(centres: Array, members: Array, together: csr_array) -> Array:
    """The components that `together` makes of each centre's members. The pairs come sorted."""
    count = together.shape[0]
    labels = np.empty(len(centres), np.int64)
    for band in slices(count, 512):
        first, last = np.searchsorted(centres, [band.start, band.stop])
        if first == last:
            continue
        keys = centres[first:last] * count + members[first:last]
        tails, friends = together[members[first:last]].nonzero()
        wanted = centres[first:last][tails] * count + friends
        heads = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        joined = keys[heads] == wanted
        labels[first:last] = first + components(len(keys), tails[joined].astype(np.int64), heads[joined])
    return labels


def _heaviest(centres: Array, labels: Array, weights: Array) -> Array:
    """Whether each item is in the heaviest group of its centre."""
    order = np.lexsort((-np.bincount(labels, weights)[labels], centres))
    leaders = order[np.unique(centres[order], return_index=True)[1]]
    return np.isin(labels, labels[leaders])
