"""Measures the noise of a sample and takes it out, so that a link can be smaller than the shape's parts."""

from functools import cache, cached_property

import numpy as np
from scipy.spatial import KDTree

from lhgudhi._runtime.arrays import Array, owners_of, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import nets, search
from lhgudhi.geometry.spaces import Space, ThinSpace

_PROBES, _PATCH, _SMALL_PATCH = 600, 64, 20
_THIN = 0.28  # a patch is thin where its variance drops to this share from one axis to the next
_SMOOTH = 0.08  # of its radius: a small patch that is no rougher has no noise worth the name
_LOUDEST = 0.12  # of the size of the cloud; a wider band is a shape of its own
_LOCAL = 0.9, 1.6  # the range of a point's noise, as a multiple of the cloud's
_COMPANY, _STRAY = 12, 1.5
CELL = 0.7  # deviations within which points are pooled


class Noise:
    """The deviation across the smallest thin patch at each of some points, which come in no order."""

    def __init__(self, points: Array, work: Work) -> None:
        self.points, self.work = points, work
        self.probes = points[:_PROBES]
        self.tree_of = cache(lambda count: KDTree(points[:count], balanced_tree=False, compact_nodes=False))

    def level(self) -> float:
        """The usual deviation, or 0 if the sample is smooth, or if few patches are thin, as in a solid."""
        if self.points.shape[1] == 1 or len(self.points) < 4 * _PATCH:
            return 0.0
        gaps, members = self.tree_of(len(self.points)).query(self.probes, _SMALL_PATCH)
        if np.median(_roughness(self.points[members]) / gaps[:, -1]) < _SMOOTH:
            return 0.0
        known = self.deviations[np.isfinite(self.deviations)]
        level = float(np.median(known)) if len(known) >= len(self.probes) / 4 else 0.0
        return level if level < _LOUDEST * np.quantile(np.linalg.norm(self.points, axis=1), 0.9) else 0.0

    def at_points(self, level: float) -> Array:
        """A crossing thickens the patches around it, so each point goes by the quieter ones nearby."""
        known = np.isfinite(self.deviations) if level else np.zeros(0, bool)
        if known.sum() < _PATCH:
            return np.full(len(self.points), level)
        tree, values = KDTree(self.probes[known]), self.deviations[known]
        nearby = np.quantile(values[tree.query(tree.data, 15)[1]], 0.2, axis=1)
        nearest = search.ranked(ThinSpace(self.points), ThinSpace(tree.data), 0, self.work)[0]
        return level * np.clip(nearby / max(np.median(nearby), 1e-300), *_LOCAL)[nearest]

    @cached_property
    def deviations(self) -> Array:
        """Patches widen as ever fewer points are used, until they are thin. It is inf where none is."""

        def widened(part: slice) -> Array:
            found, reach = np.full((2, part.stop - part.start), np.inf)
            waiting, count = np.arange(len(found)), len(self.points)
            while len(waiting) and count >= 2.3 * _PATCH:
                tree, centres = self.tree_of(count), self.probes[part][waiting]
                for _ in range(3):  # a probe may itself lie far out in the noise
                    gaps, members = tree.query(centres, _PATCH)
                    centres = tree.data[members].mean(axis=1)
                # A patch that leaps across a gap is thin only because it holds two things.
                whole = (gaps[:, -1] < 2.6 * reach[waiting]) & (gaps[:, _PATCH // 4] < 0.8 * gaps[:, -1])
                reach[waiting], waiting = gaps[:, -1], waiting[whole]
                found[waiting] = _roughness(tree.data[members[whole]])
                waiting, count = waiting[np.isinf(found[waiting])], count // 2
            return found

        self.tree_of(len(self.points))  # or each thread would build it
        return np.concatenate(self.work.in_parts(widened, len(self.probes), _PROBES // 2))


def _roughness(patches: Array) -> Array:
    """The deviation of each patch across its thin side, less what is curvature; inf if it is not thin."""
    positions, spreads, _ = np.linalg.svd(patches - patches.mean(axis=1, keepdims=True), full_matrices=False)
    drops, found = spreads[:, 1:] ** 2 <= _THIN * spreads[:, :-1] ** 2, np.full(len(patches), np.inf)
    for dimension in range(1, min(4, drops.shape[1]) + 1):
        here = drops[:, dimension - 1] & np.isinf(found)
        along = np.concatenate(
            [np.ones((*positions[here].shape[:2], 1)), positions[here, :, :dimension]], axis=2
        )
        first, second = np.triu_indices(dimension + 1)
        quadrics = np.linalg.qr(along[:, :, first] * along[:, :, second])[0]
        across = positions[here, :, dimension:] * spreads[here, None, dimension:]
        residues = across - quadrics @ (quadrics.mT @ across)
        found[here] = np.linalg.svd(residues, compute_uv=False)[:, 0] / np.sqrt(patches.shape[1] - len(first))
    return found


def spacing(space: Space, rank: int, work: Work) -> tuple[Array, Array, Array]:
    """Each point's distances to its second and `rank`-th neighbours, and the median of the latter among these."""
    rank, parts = min(rank, len(space) - 1), slices(len(space), 2**11)
    blocks = work.map("Measuring the spacing", _spacing_block, (space, rank), parts, len(parts))
    members, second, last = map(np.concatenate, zip(*blocks))
    medians = work.in_parts(lambda part: np.median(last[members[part]], axis=1), len(space), 2**14)
    return second, last, np.concatenate(medians)


def _spacing_block(shared: tuple[Space, int], part: slice) -> tuple[Array, Array, Array]:
    space, rank = shared
    around, last = search.nearest(
        space.subspace(part), space, rank, np.arange(part.start, part.stop), Work(n_jobs=1)
    )
    return around.members[around.starts[:-1, None] + np.arange(rank)], around.kth_distances(2), last


def strays(space: Space, work: Work) -> Array:
    """Which points lie far off the shape, going by the spacing around them and around their neighbours."""
    if len(space) <= _COMPANY:
        return np.zeros(len(space), bool)
    second, own, theirs = spacing(space, _COMPANY, work)
    return (own > _STRAY * theirs) & (second > theirs)


def pooled(space: Space, radii: Array, masses: Array, work: Work) -> tuple[Array, Array, Array]:
    """Points within their radius of a well-spread one give way to their mean.

    Returns the means, the well-spread points, and which mean stands for each point.
    """
    chosen = nets.greedy_net(space, lambda centres: radii[centres.rows], work)
    owners = search.ranked(space, space.subspace(chosen), 0, work)[0]
    sums = np.column_stack([np.bincount(owners, masses * column) for column in space.data.T])
    return sums / np.bincount(owners, masses)[:, None], chosen, owners


def denoised(points: Array, noise: Array, work: Work) -> tuple[Array, Array, Array]:
    """Fewer points, moved onto the shape, their noise, and which of them stands for each given point."""
    means, chosen, owners = pooled(ThinSpace(points), CELL * noise, np.ones(len(points)), work)
    parts, shared = slices(len(means), 256), (ThinSpace(means), np.bincount(owners), noise[chosen])
    moved = work.map("Removing noise", _smoothed, shared, parts, len(parts))
    return np.concatenate(list(moved)), noise[chosen], owners


def _smoothed(shared: tuple[ThinSpace, Array, Array], part: slice) -> Array:
    """Points move to the mean of their patch along the axes where it is no wider than noise.

    Moving along the other axes too would shrink the shape and round its crossings off.
    """
    space, weights, noise = shared[0], shared[1], shared[2][part]
    queries, points, width = space.subspace(part), space.data[part], space.data.shape[1]
    least = noise * np.sqrt(25 + 2 * max(width - 3, 0))
    reach = np.clip(search.ranked(queries, space, min(30, len(space) - 1))[1], least, 3 * least)
    balls = search.balls(queries, space, reach)
    rows = owners_of(balls.starts)
    places = rows, np.arange(len(rows)) - balls.starts[rows]
    members, masses = np.zeros((2, len(points), balls.sizes.max()), int)
    members[places], masses[places] = balls.members, weights[balls.members]
    totals = masses.sum(axis=1)
    shares = (masses / totals[:, None])[:, :, None]
    patches = space.data[members] - points[:, None]
    shifts = (shares * patches).sum(axis=1)
    patches -= shifts[:, None]
    variances, axes = np.linalg.eigh((shares * patches).mT @ patches)
    # With many coordinates and few points, the widest axis of pure noise looks wider than it is.
    chance = np.maximum(1, (1 + np.sqrt(width / totals)) ** 2 / 1.75)
    across = np.clip((2.2 - variances / (noise**2 * chance)[:, None]) / 0.8, 0, 1)
    across[:, -1] = 0
    return points + np.einsum("nij,nj->ni", axes, across * np.einsum("nij,ni->nj", axes, shifts))
