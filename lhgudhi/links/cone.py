"""The link in the space of directions. Its scale is the angle between two of them, in degrees."""

from dataclasses import dataclass

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.geometry import directions, search
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.spaces import Space, VectorSpace
from lhgudhi.links.radial import TIE, RadialLinks

INNER = 0.4  # of the radius; nearer points tell their direction badly
_GAPS = 0.25, 0.25, 0.25, 0.4, 0.6  # between the unit directions of a thinned link, by dimension


@dataclass(frozen=True)
class Cones(RadialLinks):
    name = "cone"
    unit = "degrees"
    window = 30.0, 115.0
    epsilons = 55.0, 70.0
    appetite = 1

    @property
    def horizon(self) -> float:
        """Past the bar of a circle, thinned links hold nothing that is read, and most of their edges."""
        return 125.0 if self.thin else 180.0

    def around(self, centres: Space, radii: Array) -> Neighbours:
        balls = search.balls(centres, self.space, TIE * radii)
        return balls.where(TIE * balls.distances >= INNER * np.repeat(radii, balls.sizes))

    def filtrations(self, centres: Space, radii: Array, around: Neighbours) -> tuple[Array, Filtrations]:
        space = self.space
        if not self.thin and not _has_few_axes(space):
            return around.members, directions.chords_by_distances(space, around)
        gap, rows = self.thin * _GAPS[self.dimension], around._replace(members=space.rows[around.members])
        keep, units = directions.spread_directions(space.data, centres.data[centres.rows], rows, gap)
        kept = around.where(keep)
        return kept.members, self.of_directions(kept.starts, units)

    def in_scale(self, values: Array) -> Array:
        return directions.degrees(values, self.space.rounding)

    def of_directions(self, starts: Array, units: Array) -> Filtrations:
        return directions.chords_between(starts, units, self.horizon)


def _has_few_axes(space: Space) -> bool:
    """Then directions come sooner from coordinates than from distances."""
    return isinstance(space, VectorSpace) and space.metric == "euclidean" and space.data.shape[1] <= 16
