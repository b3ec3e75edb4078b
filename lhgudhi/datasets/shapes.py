"""Seeded samples of spaces with known singularities. `noise` is the deviation of each coordinate."""

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Seed


def _start(n_samples: int, noise: float, random_state: Seed, axes: int) -> tuple[np.random.Generator, Array]:
    """A generator, and the noise for every point."""
    rng = np.random.default_rng(checks.seed(random_state))
    shape = checks.integer("n_samples", n_samples, 1, 10**8), axes
    return rng, rng.normal(0, checks.number("noise", noise, finite=True), shape)


def make_crossing_planes(n_samples: int = 6000, noise: float = 0.0, random_state: Seed = 0) -> Array:
    """Two squares of side 2 in R³, at z = 0 and y = 0. They cross along the x axis.

    Returns
    -------
    array of shape (n_samples, 3)
        The points, with Gaussian noise of deviation `noise` in each coordinate.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_crossing_planes(100).shape
    (100, 3)
    """
    rng, points = _start(n_samples, noise, random_state, 3)
    points[:, 0] += rng.uniform(-1, 1, n_samples)
    points[np.arange(n_samples), 1 + np.arange(n_samples) % 2] += rng.uniform(-1, 1, n_samples)
    return points


def make_wedge_of_spheres(
    n_samples: int = 6000, noise: float = 0.0, random_state: Seed = 0, dimension: int = 2
) -> Array:
    """Two unit spheres of a dimension that touch at the origin.

    Returns
    -------
    array of shape (n_samples, dimension + 1)
        The points, with Gaussian noise of deviation `noise` in each coordinate.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_wedge_of_spheres(100).shape
    (100, 3)
    """
    rng, points = _start(n_samples, noise, random_state, checks.integer("dimension", dimension, 1, 100) + 1)
    directions = rng.normal(size=points.shape)
    points += directions / np.linalg.norm(directions, axis=1, keepdims=True)
    points[:, 0] += (-1) ** np.arange(n_samples)
    return points


def make_pinched_torus(n_samples: int = 6000, noise: float = 0.0, random_state: Seed = 0) -> Array:
    """A torus in R³ whose tube shrinks to the point (2, 0, 0), sampled evenly by area.

    Returns
    -------
    array of shape (n_samples, 3)
        The points, with Gaussian noise of deviation `noise` in each coordinate.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_pinched_torus(100).shape
    (100, 3)
    """
    rng, points = _start(n_samples, noise, random_state, 3)
    # A shell sees no loop on a narrow cone, and cannot part two flat ones. These open at about 55°.
    steepness, found = 6, np.empty((0, 3))
    while len(found) < n_samples:
        along, around = rng.uniform(0, 2 * np.pi, (2, n_samples))
        tube = np.tanh(steepness * np.sin(along / 2))
        slope, reach = steepness / 2 * np.cos(along / 2) * (1 - tube**2), 2 + tube * np.cos(around)
        kept = rng.uniform(0, 3, n_samples) < tube * np.hypot(reach, slope)  # the area element, at most 3
        drawn = np.column_stack([reach * np.cos(along), reach * np.sin(along), tube * np.sin(around)])
        found = np.vstack([found, drawn[kept]])
    return points + found[:n_samples]


def make_figure_eight(n_samples: int = 2000, noise: float = 0.0, random_state: Seed = 0) -> Array:
    """A closed curve in the plane that crosses itself at the origin, at a right angle.

    Returns
    -------
    array of shape (n_samples, 2)
        The points, with Gaussian noise of deviation `noise` in each coordinate.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_figure_eight(100).shape
    (100, 2)
    """
    rng, points = _start(n_samples, noise, random_state, 2)
    angles = rng.uniform(0, 2 * np.pi, n_samples)
    return points + np.column_stack([np.sin(angles), np.sin(angles) * np.cos(angles)])


SHAPES = {
    "crossing-planes": make_crossing_planes,
    "wedge-of-spheres": make_wedge_of_spheres,
    "pinched-torus": make_pinched_torus,
    "figure-eight": make_figure_eight,
}
