"""The spaces behind the `make_*` functions, with their true strata."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Seed
from lhgudhi.datasets.sampling import Draw, Options, ShapeSample, Space, sample, shape, thinned, union


def _directions(rng: Generator, count: int, axes: int) -> Array:
    vectors = rng.normal(size=(count, axes))
    return vectors / norm(vectors, axis=1, keepdims=True)


def _box(*reach: float) -> Draw:
    """The box that reaches so far both ways along each axis, and is flat where that is 0."""
    return lambda rng, count: rng.uniform(-1, 1, (count, len(reach))) * reach


def _to_poles(positions: Array) -> Array:
    """The distance to the nearer of the points 1 and -1 of the x axis."""
    return np.hypot(np.abs(positions[:, 0]) - 1, norm(positions[:, 1:], axis=1))


def _to_x_axis(positions: Array) -> Array:
    return norm(positions[:, 1:], axis=1)


def _around_x_axis(positions: Array, pages: int) -> Array:
    """Which of some evenly spread half planes holds each position."""
    turns = np.arctan2(positions[:, 2], positions[:, 1]) / (2 * np.pi)
    return np.rint(turns * pages) % pages


def _sphere(dimension: int) -> Space:
    return Space(dimension + 1, (dimension,), lambda rng, count: _directions(rng, count, dimension + 1))


@shape(2000)
def make_circle() -> Space:
    """The unit circle in the plane: one stratum."""
    return _sphere(1)


@shape(8000)
def make_sphere() -> Space:
    """The unit sphere in R³: one stratum."""
    return _sphere(2)


def _two_spheres(dimension: int, offset: float) -> Draw:
    def draw(rng: Generator, count: int) -> Array:
        positions = _directions(rng, count, dimension + 1)
        positions[:, 0] += offset * (-1) ** np.arange(count)
        return positions

    return draw


def make_wedge_of_spheres(
    n_samples: int = 6000,
    noise: float = 0.0,
    random_state: Seed = 0,
    dimension: int = 2,
    **options: Unpack[Options],
) -> Array | ShapeSample:
    """Two unit spheres of a dimension that touch at the origin, with one coordinate more: two strata.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_wedge_of_spheres(100).shape
    (100, 3)
    """
    m = checks.integer("dimension", dimension, 1, 100)
    space = Space(m + 1, (m, m), _two_spheres(m, 1), lambda p: p[:, 0] > 0, lambda p: norm(p, axis=1))
    return sample(space, n_samples, noise, random_state, **options)


def _crossing_spheres(dimension: int) -> Space:
    offset, waist = 0.6, 0.8

    def strata(positions: Array) -> Array:
        # The two inner caps are nearer to the origin than the waist where the spheres cross.
        return 2 * (norm(positions, axis=1) < waist) + (positions[:, 0] > 0)

    def distances(positions: Array) -> Array:
        return np.hypot(positions[:, 0], _to_x_axis(positions) - waist)

    return Space(dimension + 1, (dimension,) * 4, _two_spheres(dimension, offset), strata, distances)


@shape(8000)
def make_crossing_spheres() -> Space:
    """Two unit spheres in R³, centred at x = ±0.6. They cross in a circle: four strata."""
    return _crossing_spheres(2)


@shape(30000)
def make_crossing_hyperspheres() -> Space:
    """Two unit 3-spheres in R⁴, centred at x = ±0.6. They cross in a 2-sphere: four solid strata."""
    return _crossing_spheres(3)


def make_figure_eight(
    n_samples: int = 2000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """A closed curve in the plane that crosses itself at the origin, at a right angle: two strata.

    At `density=1` it is even in the angle t of (sin t, sin t cos t), so that along its length the density
    varies about twofold. Any other `density` is by length.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_figure_eight(100).shape
    (100, 2)
    """

    def draw(rng: Generator, count: int) -> Array:
        angles = rng.uniform(0, 2 * np.pi, count)
        return np.column_stack([np.sin(angles), np.sin(angles) * np.cos(angles)])

    def speed(positions: Array) -> Array:
        squares = positions[:, 0] ** 2
        return np.sqrt((1 - squares + (1 - 2 * squares) ** 2) / 2)  # as a share of the greatest

    chosen = draw if options.get("density", 1) == 1 else thinned(draw, speed)
    space = Space(2, (1, 1), chosen, lambda p: p[:, 0] > 0, lambda p: norm(p, axis=1))
    return sample(space, n_samples, noise, random_state, **options)


@shape(3000)
def make_theta_graph() -> Space:
    """The unit circle and its diameter on the x axis: three edges between two vertices of degree 3."""
    draw = union((2 * np.pi, _sphere(1).draw), (2, _box(1, 0)))
    return Space(2, (1, 1, 1), draw, lambda p: np.sign(p[:, 1]) + 1, _to_poles)


def _on_torus(along: Array, around: Array, radius: float, tube: Array | float) -> Array:
    reach = radius + tube * np.cos(around)
    return np.column_stack([reach * np.cos(along), reach * np.sin(along), tube * np.sin(around)])


@shape(8000)
def make_torus() -> Space:
    """A torus in R³ of radii 1 and 0.5, sampled evenly by area: one stratum."""

    def by_angle(rng: Generator, count: int) -> Array:
        along, around = rng.uniform(0, 2 * np.pi, (2, count))
        return _on_torus(along, around, 1, 0.5)

    return Space(3, (2,), thinned(by_angle, lambda p: norm(p[:, :2], axis=1) / 1.5))


@shape(6000)
def make_pinched_torus() -> Space:
    """A torus in R³ whose tube shrinks to the point (2, 0, 0), sampled evenly by area: one stratum."""

    def draw(rng: Generator, count: int) -> Array:
        # A shell sees no loop on a narrow cone, and cannot part two flat ones. These open at about 55°.
        steepness, found = 6, np.empty((0, 3))
        while len(found) < count:
            along, around = rng.uniform(0, 2 * np.pi, (2, count))
            tube = np.tanh(steepness * np.sin(along / 2))
            slope, reach = steepness / 2 * np.cos(along / 2) * (1 - tube**2), 2 + tube * np.cos(around)
            kept = rng.uniform(0, 3, count) < tube * np.hypot(reach, slope)  # the area element, at most 3
            found = np.vstack([found, _on_torus(along, around, 2, tube)[kept]])
        return found[:count]

    return Space(3, (2,), draw, distances=lambda p: norm(p - [2, 0, 0], axis=1))


@shape(6000)
def make_crossing_planes() -> Space:
    """Two squares of side 2 in R³, at z = 0 and y = 0. They cross along the x axis: four strata."""

    def draw(rng: Generator, count: int) -> Array:
        positions = np.zeros((count, 3))
        positions[:, 0] = rng.uniform(-1, 1, count)
        positions[np.arange(count), 1 + np.arange(count) % 2] = rng.uniform(-1, 1, count)
        return positions

    return Space(3, (2,) * 4, draw, lambda p: _around_x_axis(p, 4), _to_x_axis)


@shape(8000)
def make_book() -> Space:
    """Three pages of 2 by 1 in R³, bound along the x axis at 120° to each other: three strata."""

    def draw(rng: Generator, count: int) -> Array:
        along, out = rng.uniform(-1, 1, count), rng.random(count)
        angles = 2 * np.pi / 3 * rng.integers(3, size=count)
        return np.column_stack([along, out * np.cos(angles), out * np.sin(angles)])

    return Space(3, (2,) * 3, draw, lambda p: _around_x_axis(p, 3), _to_x_axis)


@shape(8000)
def make_three_planes() -> Space:
    """Three squares of side 2 in the coordinate planes of R³. They cross along the axes: twelve strata."""

    def strata(positions: Array) -> Array:
        normal = np.abs(positions).argmin(axis=1)
        positive = np.take_along_axis(positions, (normal[:, None] + [1, 2]) % 3, axis=1) > 0
        return 4 * normal + positive @ [2, 1]

    draw = union((1, _box(0, 1, 1)), (1, _box(1, 0, 1)), (1, _box(1, 1, 0)))
    return Space(3, (2,) * 12, draw, strata, lambda p: np.median(np.abs(p), axis=1))


@shape(8000)
def make_pierced_sphere() -> Space:
    """The unit sphere in R³ and the z axis from -2 to 2: a surface and three curves.

    At `density=1` the line has a quarter of the points.
    """

    def strata(positions: Array) -> Array:
        return np.where(positions[:, :2].any(axis=1), 0, 1 + np.digitize(positions[:, 2], [-1, 1]))

    # Density changes along x, so a line along z keeps its share of an uneven sample.
    draw = union((3, _sphere(2).draw), (1, _box(0, 0, 2)))
    return Space(3, (2, 1, 1, 1), draw, strata, lambda p: _to_poles(p[:, ::-1]))


@shape(30000)
def make_ringed_ball() -> Space:
    """A solid ball of radius 0.75 in R³, with a flat ring as wide attached to its equator: two strata.

    At `density=1` the ring has a fifth of the points. Only the equator is singular.
    """
    radius = 0.75
    ball = thinned(_box(radius, radius, radius), lambda p: norm(p, axis=1) < radius)
    square = _box(2 * radius, 2 * radius, 0)
    ring = thinned(square, lambda p: np.digitize(norm(p, axis=1), [radius, 2 * radius]) == 1)

    def distances(positions: Array) -> Array:
        return np.hypot(norm(positions[:, :2], axis=1) - radius, positions[:, 2])

    draw = union((4, ball), (1, ring))
    return Space(3, (3, 2), draw, lambda p: norm(p, axis=1) >= radius, distances)


SHAPES: dict[str, Callable[..., Any]] = {
    name[5:].replace("_", "-"): make for name, make in globals().items() if name.startswith("make_")
}
