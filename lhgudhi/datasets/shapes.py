"""Seeded samples of spaces with known strata. `ShapeSample` describes the options that they share."""

from collections.abc import Callable
from typing import Any

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Seed
from lhgudhi.datasets import spaces
from lhgudhi.datasets.sampling import ShapeSample, sample


def make_circle(
    n_samples: int = 2000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """The unit circle in the plane: one stratum.

    Returns
    -------
    array of shape (n_samples, n_features or 2)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_circle(100).shape
    (100, 2)
    """
    space = spaces.sphere(1)
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_figure_eight(
    n_samples: int = 2000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """A closed curve in the plane that crosses itself at the origin, at a right angle: two strata.

    At `density=1` it is even in the angle t of (sin t, sin t cos t), so that along its length the density
    varies about twofold. Any other `density` is by length.

    Returns
    -------
    array of shape (n_samples, n_features or 2)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_figure_eight(100).shape
    (100, 2)
    """
    space = spaces.figure_eight(by_length=density != 1)
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_theta_graph(
    n_samples: int = 3000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """The unit circle and its diameter on the x axis: three edges between two vertices of degree 3.

    Returns
    -------
    array of shape (n_samples, n_features or 2)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_theta_graph(100).shape
    (100, 2)
    """
    space = spaces.theta_graph()
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_sphere(
    n_samples: int = 8000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """The unit sphere in R³: one stratum.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_sphere(100).shape
    (100, 3)
    """
    space = spaces.sphere(2)
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_torus(
    n_samples: int = 8000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """A torus in R³ of radii 1 and 0.5, sampled evenly by area: one stratum.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_torus(100).shape
    (100, 3)
    """
    space = spaces.torus()
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_crossing_planes(
    n_samples: int = 6000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """Two squares of side 2 in R³, at z = 0 and y = 0. They cross along the x axis: four strata.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_crossing_planes(100).shape
    (100, 3)
    """
    space = spaces.crossing_planes()
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_wedge_of_spheres(
    n_samples: int = 6000,
    noise: float = 0.0,
    random_state: Seed = 0,
    dimension: int = 2,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """Two unit spheres of a dimension that touch at the origin: two strata.

    Returns
    -------
    array of shape (n_samples, n_features or dimension + 1)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_wedge_of_spheres(100).shape
    (100, 3)
    """
    space = spaces.wedge_of_spheres(checks.integer("dimension", dimension, 1, 100))
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_pinched_torus(
    n_samples: int = 6000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """A torus in R³ whose tube shrinks to the point (2, 0, 0), sampled evenly by area: one stratum.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_pinched_torus(100).shape
    (100, 3)
    """
    space = spaces.pinched_torus()
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_crossing_spheres(
    n_samples: int = 8000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """Two unit spheres in R³, centred at x = ±0.6. They cross in a circle: four strata.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_crossing_spheres(100).shape
    (100, 3)
    """
    space = spaces.crossing_spheres(2)
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_book(
    n_samples: int = 8000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """Three pages of 2 by 1 in R³, bound along the x axis at 120° to each other: three strata.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_book(100).shape
    (100, 3)
    """
    space = spaces.book()
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_three_planes(
    n_samples: int = 8000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """Three squares of side 2 in the coordinate planes of R³. They cross along the axes: twelve strata.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_three_planes(100).shape
    (100, 3)
    """
    space = spaces.three_planes()
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_pierced_sphere(
    n_samples: int = 8000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """The unit sphere in R³ and the z axis from -2 to 2: a surface and three curves.

    At `density=1` the line has a quarter of the points.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_pierced_sphere(100).shape
    (100, 3)
    """
    space = spaces.pierced_sphere()
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_crossing_hyperspheres(
    n_samples: int = 30000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """Two unit 3-spheres in R⁴, centred at x = ±0.6. They cross in a 2-sphere: four solid strata.

    Returns
    -------
    array of shape (n_samples, n_features or 4)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_crossing_hyperspheres(100).shape
    (100, 4)
    """
    space = spaces.crossing_spheres(3)
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


def make_ringed_ball(
    n_samples: int = 30000,
    noise: float = 0.0,
    random_state: Seed = 0,
    *,
    density: float = 1.0,
    n_features: int | None = None,
    return_strata: bool = False,
) -> Array | ShapeSample:
    """A solid ball of radius 0.75 in R³, with a flat ring as wide attached to its equator: two strata.

    At `density=1` the ring has a fifth of the points. Only the equator is singular.

    Returns
    -------
    array of shape (n_samples, n_features or 3)
        The points; with `return_strata` a `ShapeSample`, which also describes the options.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.make_ringed_ball(100).shape
    (100, 3)
    """
    space = spaces.ringed_ball()
    return sample(space, n_samples, noise, random_state, density, n_features, return_strata)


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
