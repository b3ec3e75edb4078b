"""Seeded samples of spaces with known strata. `ShapeSample` describes the options that they share."""

from collections.abc import Callable
from typing import Any, Unpack

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Seed
from lhgudhi.datasets import spaces
from lhgudhi.datasets.sampling import Options, ShapeSample, sample


def make_circle(
    n_samples: int = 2000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """The unit circle in the plane: one stratum.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_circle(100).shape
    (100, 2)
    """
    return sample(spaces.sphere(1), n_samples, noise, random_state, **options)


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
    space = spaces.figure_eight(by_length=options.get("density", 1) != 1)
    return sample(space, n_samples, noise, random_state, **options)


def make_theta_graph(
    n_samples: int = 3000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """The unit circle and its diameter on the x axis: three edges between two vertices of degree 3.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_theta_graph(100).shape
    (100, 2)
    """
    return sample(spaces.theta_graph(), n_samples, noise, random_state, **options)


def make_sphere(
    n_samples: int = 8000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """The unit sphere in R³: one stratum.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_sphere(100).shape
    (100, 3)
    """
    return sample(spaces.sphere(2), n_samples, noise, random_state, **options)


def make_torus(
    n_samples: int = 8000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """A torus in R³ of radii 1 and 0.5, sampled evenly by area: one stratum.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_torus(100).shape
    (100, 3)
    """
    return sample(spaces.torus(), n_samples, noise, random_state, **options)


def make_crossing_planes(
    n_samples: int = 6000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """Two squares of side 2 in R³, at z = 0 and y = 0. They cross along the x axis: four strata.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_crossing_planes(100).shape
    (100, 3)
    """
    return sample(spaces.crossing_planes(), n_samples, noise, random_state, **options)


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
    space = spaces.wedge_of_spheres(checks.integer("dimension", dimension, 1, 100))
    return sample(space, n_samples, noise, random_state, **options)


def make_pinched_torus(
    n_samples: int = 6000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """A torus in R³ whose tube shrinks to the point (2, 0, 0), sampled evenly by area: one stratum.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_pinched_torus(100).shape
    (100, 3)
    """
    return sample(spaces.pinched_torus(), n_samples, noise, random_state, **options)


def make_crossing_spheres(
    n_samples: int = 8000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """Two unit spheres in R³, centred at x = ±0.6. They cross in a circle: four strata.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_crossing_spheres(100).shape
    (100, 3)
    """
    return sample(spaces.crossing_spheres(2), n_samples, noise, random_state, **options)


def make_book(
    n_samples: int = 8000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """Three pages of 2 by 1 in R³, bound along the x axis at 120° to each other: three strata.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_book(100).shape
    (100, 3)
    """
    return sample(spaces.book(), n_samples, noise, random_state, **options)


def make_three_planes(
    n_samples: int = 8000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """Three squares of side 2 in the coordinate planes of R³. They cross along the axes: twelve strata.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_three_planes(100).shape
    (100, 3)
    """
    return sample(spaces.three_planes(), n_samples, noise, random_state, **options)


def make_pierced_sphere(
    n_samples: int = 8000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """The unit sphere in R³ and the z axis from -2 to 2: a surface and three curves.

    At `density=1` the line has a quarter of the points.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_pierced_sphere(100).shape
    (100, 3)
    """
    return sample(spaces.pierced_sphere(), n_samples, noise, random_state, **options)


def make_crossing_hyperspheres(
    n_samples: int = 30000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """Two unit 3-spheres in R⁴, centred at x = ±0.6. They cross in a 2-sphere: four solid strata.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_crossing_hyperspheres(100).shape
    (100, 4)
    """
    return sample(spaces.crossing_spheres(3), n_samples, noise, random_state, **options)


def make_ringed_ball(
    n_samples: int = 30000, noise: float = 0.0, random_state: Seed = 0, **options: Unpack[Options]
) -> Array | ShapeSample:
    """A solid ball of radius 0.75 in R³, with a flat ring as wide attached to its equator: two strata.

    At `density=1` the ring has a fifth of the points. Only the equator is singular.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_ringed_ball(100).shape
    (100, 3)
    """
    return sample(spaces.ringed_ball(), n_samples, noise, random_state, **options)


SHAPES: dict[str, Callable[..., Any]] = {
    "circle": make_circle,
    "figure-eight": make_figure_eight,
    "theta-graph": make_theta_graph,
    "sphere": make_sphere,
    "torus": make_torus,
    "crossing-planes": make_crossing_planes,
    "wedge-of-spheres": make_wedge_of_spheres,
    "pinched-torus": make_pinched_torus,
    "crossing-spheres": make_crossing_spheres,
    "book": make_book,
    "three-planes": make_three_planes,
    "pierced-sphere": make_pierced_sphere,
    "crossing-hyperspheres": make_crossing_hyperspheres,
    "ringed-ball": make_ringed_ball,
}
