"""The geometry of each shape: how to draw from it, its strata, and the distance to its singular set."""

from dataclasses import replace

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from lhgudhi._runtime.arrays import Array
from lhgudhi.datasets.sampling import Draw, Space, thinned, union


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


def sphere(dimension: int) -> Space:
    return Space(dimension + 1, (dimension,), lambda rng, count: _directions(rng, count, dimension + 1))


def _two_spheres(dimension: int, offset: float) -> Draw:
    def draw(rng: Generator, count: int) -> Array:
        positions = _directions(rng, count, dimension + 1)
        positions[:, 0] += offset * (-1) ** np.arange(count)
        return positions

    return draw


def wedge_of_spheres(dimension: int) -> Space:
    draw = _two_spheres(dimension, 1)
    return Space(dimension + 1, (dimension,) * 2, draw, lambda p: p[:, 0] > 0, lambda p: norm(p, axis=1))


def crossing_spheres(dimension: int) -> Space:
    offset, waist = 0.6, 0.8

    def strata(positions: Array) -> Array:
        # The two inner caps are nearer to the origin than the waist where the spheres cross.
        return 2 * (norm(positions, axis=1) < waist) + (positions[:, 0] > 0)

    def distances(positions: Array) -> Array:
        return np.hypot(positions[:, 0], _to_x_axis(positions) - waist)

    return Space(dimension + 1, (dimension,) * 4, _two_spheres(dimension, offset), strata, distances)


def figure_eight(by_length: bool) -> Space:
    def draw(rng: Generator, count: int) -> Array:
        angles = rng.uniform(0, 2 * np.pi, count)
        return np.column_stack([np.sin(angles), np.sin(angles) * np.cos(angles)])

    def speed(positions: Array) -> Array:
        squares = positions[:, 0] ** 2
        return np.sqrt((1 - squares + (1 - 2 * squares) ** 2) / 2)  # as a share of the greatest

    space = Space(2, (1, 1), draw, lambda p: p[:, 0] > 0, lambda p: norm(p, axis=1))
    return replace(space, draw=thinned(draw, speed)) if by_length else space


def theta_graph() -> Space:
    draw = union((2 * np.pi, sphere(1).draw), (2, _box(1, 0)))
    return Space(2, (1, 1, 1), draw, lambda p: np.sign(p[:, 1]) + 1, _to_poles)


def _on_torus(along: Array, around: Array, radius: float, tube: Array | float) -> Array:
    reach = radius + tube * np.cos(around)
    return np.column_stack([reach * np.cos(along), reach * np.sin(along), tube * np.sin(around)])


def torus() -> Space:
    def by_angle(rng: Generator, count: int) -> Array:
        along, around = rng.uniform(0, 2 * np.pi, (2, count))
        return _on_torus(along, around, 1, 0.5)

    return Space(3, (2,), thinned(by_angle, lambda p: norm(p[:, :2], axis=1) / 1.5))


def pinched_torus() -> Space:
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


def crossing_planes() -> Space:
    def draw(rng: Generator, count: int) -> Array:
        positions = np.zeros((count, 3))
        positions[:, 0] = rng.uniform(-1, 1, count)
        positions[np.arange(count), 1 + np.arange(count) % 2] = rng.uniform(-1, 1, count)
        return positions

    return Space(3, (2,) * 4, draw, lambda p: _around_x_axis(p, 4), _to_x_axis)


def book() -> Space:
    def draw(rng: Generator, count: int) -> Array:
        along, out = rng.uniform(-1, 1, count), rng.random(count)
        angles = 2 * np.pi / 3 * rng.integers(3, size=count)
        return np.column_stack([along, out * np.cos(angles), out * np.sin(angles)])

    return Space(3, (2,) * 3, draw, lambda p: _around_x_axis(p, 3), _to_x_axis)


def three_planes() -> Space:
    def strata(positions: Array) -> Array:
        normal = np.abs(positions).argmin(axis=1)
        positive = np.take_along_axis(positions, (normal[:, None] + [1, 2]) % 3, axis=1) > 0
        return 4 * normal + positive @ [2, 1]

    draw = union((1, _box(0, 1, 1)), (1, _box(1, 0, 1)), (1, _box(1, 1, 0)))
    return Space(3, (2,) * 12, draw, strata, lambda p: np.median(np.abs(p), axis=1))


def pierced_sphere() -> Space:
    def strata(positions: Array) -> Array:
        return np.where(positions[:, :2].any(axis=1), 0, 1 + np.digitize(positions[:, 2], [-1, 1]))

    # Density changes along x, so a line along z keeps its share of an uneven sample.
    draw = union((3, sphere(2).draw), (1, _box(0, 0, 2)))
    return Space(3, (2, 1, 1, 1), draw, strata, lambda p: _to_poles(p[:, ::-1]))


def ringed_ball() -> Space:
    radius = 0.75
    ball = thinned(_box(radius, radius, radius), lambda p: norm(p, axis=1) < radius)
    square = _box(2 * radius, 2 * radius, 0)
    ring = thinned(square, lambda p: np.digitize(norm(p, axis=1), [radius, 2 * radius]) == 1)

    def distances(positions: Array) -> Array:
        return np.hypot(norm(positions[:, :2], axis=1) - radius, positions[:, 2])

    draw = union((4, ball), (1, ring))
    return Space(3, (3, 2), draw, lambda p: norm(p, axis=1) >= radius, distances)
