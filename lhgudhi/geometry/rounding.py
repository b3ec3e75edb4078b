"""What rounding can do to coordinates and distances: the tolerance behind twins and ties."""

from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi.geometry.graphs import Neighbours

# What storing a number and a few sums change, relative to its size.
SINGLE, DOUBLE = 2.0**-22, 2.0**-47
CHORD = 1e-6  # the same for a unit vector
NEAR = 1e-2  # a copy is nearer than this share of the data's spacing
COARSEST = 1e-4  # lengths that differ by a larger share never tie
_FINEST = 1e-12  # and by a smaller share always, since the data may have had an offset
Lengths = TypeVar("Lengths", float, Array)


def is_single(rows: Array) -> Array:
    """Which rows float32 holds exactly. The values tell, as a cast to float64 restores no digits."""
    with np.errstate(over="ignore"):
        return (rows.astype(np.float32, copy=False) == rows).all(axis=1)


def is_whole(rows: Array) -> Array:
    return (np.rint(rows) == rows).all(axis=1)


def magnitudes(rows: Array) -> Array:
    """The largest coordinate of each row."""
    return np.abs(rows, order="F" if rows.shape[1] < 16 else "C").max(axis=1).astype(float)


@dataclass(frozen=True)
class Rounding:
    """Of data with this relative `precision`, whose coordinates are usually of this `size`."""

    precision: float = DOUBLE
    size: float = 0.0

    @classmethod
    def of_distances(cls, values: Array) -> Self:
        parts = [values[part] for part in slices(len(values), 1024)]
        single = all(is_single(part).all() for part in parts)
        return cls(SINGLE if single and not all(is_whole(part).all() for part in parts) else DOUBLE)

    @classmethod
    def of_points(cls, points: Array) -> Self:
        return cls(cls.of_distances(points).precision, float(np.median(magnitudes(points))))

    def reach(self, lengths: Lengths) -> Lengths:
        """The longest distance that ties with each length."""
        sizes = np.abs(lengths)
        return lengths + _FINEST * sizes + np.minimum(self.precision * (self.size + sizes), COARSEST * sizes)

    def cut(self, graph: Neighbours, radius: float) -> Neighbours:
        """The pairs up to `radius`. Those that tie with it lie exactly at it."""
        graph = graph.within(self.reach(radius) if np.isfinite(radius) else radius)
        return graph._replace(distances=np.minimum(graph.distances, radius))

    def alike(self, left: Array, right: Array) -> Array:
        """Which rows differ from their partners in the last digits only. Whole numbers are exact."""
        precision = np.where(is_single(left) | is_single(right), SINGLE, DOUBLE)
        precision[is_whole(left) & is_whole(right)] = 0
        left = left.astype(float)
        return (np.abs(left - right) <= precision[:, None] * (np.abs(left) + self.size)).all(axis=1)
