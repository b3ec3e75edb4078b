"""The directions from one point to its neighbours: their longest bar, and that bar under the null."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Name
from lhgudhi.data.points import PointCloud
from lhgudhi.geometry.spaces import DIRECTIONAL
from lhgudhi.topology.pinches import draw_directions, parting_bars

NEIGHBOURS = 50
FEWEST = 6  # two components of three
BATCH = 50  # draws
EXCESSES = 5  # drawing stops once so many bars of the null are as long as the point's
_INNER = 0.4  # of the horizon; nearer neighbours have directions that noise decides
_TIE = 0.1  # degrees: what single precision loses near 0° and 180°


class Gaussian(NamedTuple):
    """With the mean and covariance of `size` directions, along its principal axes."""

    size: int
    mean: Array
    deviations: Array

    def bars(self, seed: int, point: int, batch: int) -> Array:
        """The longest bars of one batch of draws, which depends on nothing but the arguments."""
        draws = np.empty((BATCH * self.size, len(self.mean)), np.float32)
        bits = np.random.PCG64([seed, point, batch]).random_raw(draws.size // 4 + 1)
        picks = bits.view(np.uint16)[: draws.size].reshape(draws.shape)
        draw_directions(picks, _quantiles(), self.mean, self.deviations, draws)
        return parting_bars(draws.reshape(BATCH, self.size, -1))[1].max(axis=1, initial=0)


@cache
def _quantiles() -> Array:
    """Of the standard normal. Picking among them is three times as quick as drawing from it."""
    return ndtri((np.arange(2**16) + 0.5) / 2**16).astype(np.float32)


class Parting(NamedTuple):
    """A point's longest bar in degrees, the neighbours on the smaller side of it, and its null if it has one."""

    bar: float
    part: Array
    null: Gaussian | None

    def excesses(self, bars: Array) -> Array:
        """The places of those bars of the null that are as long as this one."""
        return np.flatnonzero(bars >= self.bar - _TIE)


def p_value(excesses: Array, draws: int) -> float:
    """Besag and Clifford's: five over the number of draws that gave five excesses, or the least that this can be."""
    needed = excesses[EXCESSES - 1] + 1 if len(excesses) >= EXCESSES else draws + EXCESSES - len(excesses)
    return float(EXCESSES / needed)


class Pinch(NamedTuple):
    """One point's longest bar, the mean and the 95th percentile of the null's, its p-value, and the smaller part."""

    bar: float
    null_mean: float
    null_95: float
    p_value: float
    part: list[Name]

    def __str__(self) -> str:
        p = "p < 0.005" if self.p_value < 0.005 else f"p = {self.p_value:.2g}"
        return (
            f"Pinch test: the directions to its neighbours stay in parts for {self.bar:.3g}°. Under the null it is "
            f"{self.null_mean:.3g}° on average, and at most {self.null_95:.3g}° in 95% of the draws ({p})."
            + " Clumps and curves give small p-values too."
            * (self.p_value <= 0.05)
        )


def pinch_at(cloud: PointCloud, point: int) -> Pinch | None:
    """As a default `PinchTest` would find it, but from 1,000 draws whatever they show. None without six directions."""
    distances = cloud.distances_from(point)
    k = min(NEIGHBOURS, len(cloud) - 1)
    near = np.flatnonzero(distances <= np.partition(distances, k)[k])
    found = parting(cloud, near[near != point], distances[near[near != point]], k)
    if found.null is None:
        return None
    bars = np.concatenate([found.null.bars(0, point, batch) for batch in range(1000 // BATCH)])
    null = float(bars.mean()), float(np.quantile(bars, 0.95))
    names = list(map(cloud.rows.name, cloud.rows.distinct[found.part]))
    return Pinch(found.bar, *null, p_value(found.excesses(bars), len(bars)), names)


def parting(cloud: PointCloud, members: Array, distances: Array, k: int) -> Parting:
    """Of the point that has the `members` at these distances. The nearest k of them count."""
    order = np.lexsort((members, distances))[:k]
    order = order[distances[order] >= _INNER * distances[order].max(initial=0)]
    members = members[order]
    if len(members) < FEWEST:
        return Parting(0.0, members[:0], None)
    directions = _directions(distances[order], cloud.space.block(members, cloud.space, members), cloud.metric)
    (run,), (bars,) = parting_bars(directions[None])
    sides = np.split(run, [bars.argmax() + 3])
    part = members[np.sort(min(sides[::-1], key=len))] if bars.max() > _TIE else members[:0]
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(directions.T)))
    moments = np.array([directions.mean(axis=0) @ axes, np.sqrt(variances.clip(0))], np.float32)
    return Parting(float(bars.max(initial=0)), part, Gaussian(len(members), *moments))


def _directions(radii: Array, between: Array, metric: str) -> Array:
    """Unit vectors in their own span, by the law of cosines. On a sphere they are tangent to it."""
    radii, between = _chords(radii, metric), _chords(between, metric)
    scaled, between = radii / radii.max(), between / radii.max()
    products = (scaled[:, None] ** 2 + scaled**2 - between**2) / (2 * np.outer(scaled, scaled))
    if metric in DIRECTIONAL:
        products -= np.outer(radii, radii) / 4
    values, vectors = np.linalg.eigh(products)
    # A metric that is not Euclidean has negative values too: this is the nearest one that is.
    kept = values >= min(values[-1], 1e-9 * values[-1])
    directions = vectors[:, kept] * np.sqrt(values[kept].clip(0))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-12)


def _chords(distances: Array, metric: str) -> Array:
    if metric == "angular":
        return 2 * np.sin(np.radians(distances) / 2)
    if metric in DIRECTIONAL:
        return np.sqrt(2 * distances.clip(0))
    return np.sqrt(distances) if metric == "sqeuclidean" else distances
