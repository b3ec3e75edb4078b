"""Draws seeded samples from a stratified space. `ShapeSample` describes the options."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypedDict, Unpack

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Seed

Draw = Callable[[np.random.Generator, int], Array]
_BATCH = 20_000


class Options(TypedDict, total=False):
    density: float
    n_features: int | None
    return_strata: bool


class _Triple(NamedTuple):
    points: Array
    strata: Array
    distances: Array


class ShapeSample(_Triple):
    """What a `make_*` shape gives for `return_strata=True`. It unpacks as `points, strata, distances`.

    Without it, a shape gives the points alone. Every shape is called as
    `make_sphere(n_samples, noise=0.0, random_state=0, *, density=1.0, n_features=None, return_strata=False)`:

    - `n_samples` is by default enough to find the strata: from 2,000 for a curve to 30,000 for a solid.
    - `noise` is the deviation of the Gaussian noise in each coordinate.
    - `density`, 1 or more, is the ratio of the densest part to the sparsest. The density rises smoothly
      along the shape's x axis, and is level on the first and the last tenth of the shape.
    - `n_features` turns the shape at random into that many coordinates, keeping all distances. The noise
      then lies in all of them, so its length is about `noise * sqrt(n_features)`.

    Attributes
    ----------
    points : array of shape (n_samples, n_features)
        The same points as without `return_strata`.
    strata : array of shape (n_samples,)
        Each point's connected component of the space less its singular set, numbered from 0. A boundary
        is not singular: it belongs to its piece.
    distances : array of shape (n_samples,)
        The Euclidean distance from each point, before noise, to the singular set; `inf` if there is none.
    dimensions : array of shape (n_samples,)
        The dimension of each point's stratum. It is an attribute only, and is not unpacked.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> sample = lh.make_pierced_sphere(noise=0.01, density=20, n_features=50, return_strata=True)
    >>> points, strata, distances = sample
    >>> points.shape, sample.dimensions[strata == 0].max().item()
    ((8000, 50), 2)
    """

    dimensions: Array


@dataclass(frozen=True)
class Space:
    """A stratified space. `strata` and `distances` take positions that lie exactly on it."""

    axes: int
    dimensions: tuple[int, ...]  # of each stratum
    draw: Draw
    strata: Callable[[Array], Array] = lambda positions: np.zeros(len(positions))
    distances: Callable[[Array], Array] = lambda positions: np.full(len(positions), np.inf)


def thinned(draw: Draw, chance: Callable[[Array], Array]) -> Draw:
    """Draw by rejection, keeping each position with its chance."""

    def draw_thinned(rng: np.random.Generator, count: int) -> Array:
        batches: list[Array] = []
        found = 0
        while not batches or found < count:
            positions = draw(rng, _BATCH)
            batches.append(positions[rng.random(_BATCH) < chance(positions)])
            found += len(batches[-1])
        return np.vstack(batches)[:count]

    return draw_thinned


def union(*pieces: tuple[float, Draw]) -> Draw:
    """Draw from several pieces in proportion to their weights, in no order."""
    weights = np.array([weight for weight, _ in pieces])

    def draw_union(rng: np.random.Generator, count: int) -> Array:
        counts = rng.multinomial(count, weights / weights.sum())
        return rng.permutation(np.vstack([draw(rng, size) for size, (_, draw) in zip(counts, pieces)]))

    return draw_union


def _uneven(draw: Draw, density: float) -> Draw:
    # Level ends give the ratio to two whole regions, and not only to two extreme points.
    low, high = np.quantile(draw(np.random.default_rng(0), _BATCH)[:, 0], [0.1, 0.9])

    def chance(positions: Array) -> Array:
        along = np.clip((positions[:, 0] - low) / (high - low), 0, 1)
        return density ** (along**2 * (3 - 2 * along) - 1)

    return thinned(draw, chance)


def sample(
    space: Space,
    n_samples: int,
    noise: float,
    random_state: Seed,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    n_samples = checks.integer("n_samples", n_samples, 1, 10**8)
    noise = checks.number("noise", noise, finite=True)
    density = checks.number("density", density, 1, finite=True)
    checks.choice("return_strata", return_strata, (False, True))
    if n_features is not None:
        n_features = checks.integer("n_features", n_features, space.axes)
        if n_samples * n_features * 8 > checks.MAX_BYTES:
            raise ValueError(f"{n_samples} points with n_features={n_features} are too many to hold")

    # The order of the draws is fixed: neither noise nor n_features changes a seed's positions.
    rng = np.random.default_rng(checks.seed(random_state))
    points = rng.normal(0, noise, (n_samples, space.axes))
    draw = space.draw if density == 1 else _uneven(space.draw, density)
    positions = draw(rng, n_samples)
    if n_features is None:
        points += positions
    else:
        frame = np.linalg.qr(rng.normal(size=(n_features, space.axes)))[0]
        points = rng.normal(0, noise, (n_samples, n_features))
        points += positions @ frame.T
    if not return_strata:
        return points

    strata = space.strata(positions).astype(np.int64)
    result = ShapeSample(points, strata, space.distances(positions))
    result.dimensions = np.array(space.dimensions)[strata]
    return result


class _Maker(Protocol):
    def __call__(
        self, n_samples: int = ..., noise: float = ..., random_state: Seed = ..., **options: Unpack[Options]
    ) -> Array | ShapeSample: ...


def shape(size: int) -> Callable[[Callable[[], Space]], _Maker]:
    """Turns a space into the function that samples it, by default at `size` points."""

    def maker(space: Callable[[], Space]) -> _Maker:
        def make(
            n_samples: int = size, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
        ) -> Array | ShapeSample:
            return sample(space(), n_samples, noise, random_state, **options)

        make.__name__ = make.__qualname__ = name = space.__name__
        example = f">>> import lhgudhi as lh\n    >>> lh.{name}(100).shape\n    (100, {space().axes})"
        make.__doc__ = f"{space.__doc__}\n\n    Examples\n    --------\n    {example}\n    "
        return make

    return maker
