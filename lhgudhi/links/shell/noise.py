"""Measures the noise of a dense sample and takes it out, so that a shell can be smaller than the shape's parts."""

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import nets, search
from lhgudhi.geometry.spaces import ThinSpace

_PROBES, _PATCH = 200, 64
_THIN = 0.28  # a patch is thin where its variance drops to this share from one axis to the next
_LOUDEST = 0.12  # of the size of the cloud; a wider band is a shape of its own
_COMPANY, _STRAY = 12, 1.5
_CELL = 0.7  # deviations within which points are pooled


def flat_axes(points: Array) -> Array:
    """The principal axes as columns, without those that hold nothing, or only an even floor of noise."""
    count, width = points.shape
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(points.T, bias=True)))
    variances, axes = variances[::-1], axes[:, ::-1]
    kept = max(1, int((variances > 1e-12 * variances[0]).sum()))
    ratio = np.sqrt(width / count)
    if ratio < 0.7:
        # The variances of white noise spread this far, by the law of Marchenko and Pastur.
        ceiling = 1.2 * variances[kept - 1] * ((1 + ratio) / (1 - ratio)) ** 2
        signal = int((variances > ceiling).sum())
        if 0 < signal <= kept - 5 and variances[signal] < 0.1 * variances[0]:
            kept = signal
    return axes[:, :kept]


def noise_level(points: Array) -> float:
    """The usual deviation across the smallest patches that are thin, or 0 if few are, as in a solid.

    The points come in no order, so every second one is a sample of half the density. They are centred.
    """
    from scipy.spatial import KDTree

    probes, width = points[:_PROBES], points.shape[1]
    found, open_probes = np.full(len(probes), np.nan), np.ones(len(probes), bool)
    reach, step = np.full(len(probes), np.inf), 1
    while width > 1 and open_probes.any() and len(points) // step >= 2.3 * _PATCH:
        tree, centres = KDTree(points[::step], balanced_tree=False), probes
        for _ in range(3):  # a probe may itself lie far out in the noise
            gaps, members = tree.query(centres, _PATCH)
            centres = tree.data[members].mean(axis=1)
        patches = tree.data[members] - centres[:, None]
        positions, spreads, _ = np.linalg.svd(patches, full_matrices=False)
        drops = (spreads[:, 1:] ** 2 <= _THIN * spreads[:, :-1] ** 2)[:, :4]
        # A patch that leaps across a gap is thin only because it holds two things.
        open_probes &= (gaps[:, -1] < 2.6 * reach) & (gaps[:, _PATCH // 4] < 0.8 * gaps[:, -1])
        thin = open_probes & drops.any(axis=1)
        for probe in np.flatnonzero(thin):
            dimension = 1 + drops[probe].argmax()
            found[probe] = _roughness(positions[probe] * spreads[probe], dimension)
        open_probes &= ~thin
        reach, step = gaps[:, -1], 2 * step
    known = found[~np.isnan(found)]
    noise = float(np.median(known)) if len(known) >= len(probes) / 4 else 0.0
    return noise if noise < _LOUDEST * np.quantile(np.linalg.norm(points, axis=1), 0.9) else 0.0


def _roughness(patch: Array, dimension: int) -> float:
    """The deviation along the first normal of a patch in its principal coordinates, less what is curvature."""
    along = np.column_stack([np.ones(len(patch)), patch[:, :dimension] / patch[:, 0].std()])
    first, second = np.triu_indices(dimension + 1)
    terms, across = along[:, first] * along[:, second], patch[:, dimension:]
    residues = across - terms @ np.linalg.lstsq(terms, across)[0]
    return float(np.linalg.norm(residues, 2) / np.sqrt(len(patch) - len(first)))


def strays(points: Array, work: Work) -> Array:
    """Which points lie far off the shape, going by the spacing around them and around their neighbours."""
    space = ThinSpace(points)
    around, gaps = search.nearest(space, space, min(_COMPANY, len(points) - 1), np.arange(len(points)), work)
    theirs = np.median(gaps[around.members[around.starts[:-1, None] + np.arange(around.sizes.min())]], axis=1)
    return (gaps > _STRAY * theirs) & (around.kth_distances(2) > theirs)


def matters(points: Array, noise: float) -> bool:
    """Whether the noise is more than a trifle beside the smaller shells."""
    space = ThinSpace(points)
    reach = search.ranked(space.subspace(slice(_PROBES)), space, min(_PATCH, len(points) - 1))[1]
    return bool(noise > np.quantile(reach, 0.1) / 20)


def denoised(points: Array, noise: float, work: Work) -> tuple[Array, Array]:
    """Fewer points, moved onto the shape, and which of them stands for each given point."""
    space = ThinSpace(points)
    chosen = nets.greedy_net(space, lambda centres: np.full(len(centres), _CELL * noise))
    owners = search.ranked(space, ThinSpace(points[chosen]), 0)[0]
    weights = np.bincount(owners).astype(float)
    means = np.column_stack([np.bincount(owners, column) / weights for column in points.T])
    parts = slices(len(means), 256)
    moved = work.map("Removing noise", _smoothed, (ThinSpace(means), weights, noise), parts, len(parts))
    return np.concatenate(list(moved)), owners


def _smoothed(shared: tuple[ThinSpace, Array, float], part: slice) -> Array:
    """Points move to the mean of their patch along the axes where it is no wider than noise.

    Moving along the other axes too would shrink the shape and round its crossings off.
    """
    space, weights, noise = shared
    queries, points, width = space.subspace(part), space.data[part], space.data.shape[1]
    least = noise * np.sqrt(25 + 2 * max(width - 3, 0))
    reach = np.clip(search.ranked(queries, space, min(30, len(space) - 1))[1], least, 3 * least)
    balls = search.balls(queries, space, reach)
    rows = owners_of(balls.starts)
    places = rows, np.arange(len(rows)) - balls.starts[rows]
    members, masses = (
        np.zeros((len(points), balls.sizes.max()), int),
        np.zeros((len(points), balls.sizes.max())),
    )
    members[places], masses[places] = balls.members, weights[balls.members]
    totals = masses.sum(axis=1)
    shares = (masses / totals[:, None])[:, :, None]
    patches = space.data[members] - points[:, None]
    shifts = (shares * patches).sum(axis=1)
    patches -= shifts[:, None]
    variances, axes = np.linalg.eigh((shares * patches).transpose(0, 2, 1) @ patches)
    # With many coordinates and few points, the widest axis of pure noise looks wider than it is.
    chance = np.maximum(1, (1 + np.sqrt(width / totals)) ** 2 / 1.75)
    across = np.clip((2.2 - variances / (noise**2 * chance[:, None])) / 0.8, 0, 1)
    across[:, -1] = 0
    return points + np.einsum("nij,nj->ni", axes, across * np.einsum("nij,ni->nj", axes, shifts))
