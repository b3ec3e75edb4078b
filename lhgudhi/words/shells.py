"""The shell of one point, in terms of the user's rows and coordinates."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.geometry import search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import Space, ThinSpace
from lhgudhi.links.shell.link import ShellLink


class Shell(NamedTuple):
    """Its members, first to enter first, in the sample's unit, and the cloud's point that stands for each."""

    around: Neighbours
    radius: float
    points: Array
    centre: Array | None
    positions: Array | None


class ShellFinder:
    """Looks up shells in a sample that is prepared once."""

    def __init__(self, link: ShellLink) -> None:
        self.cloud, self.sample = link.cloud, link.sample

    def around(self, point: int) -> Shell:
        sample, shells = self.sample, self.sample.shells
        centre = sample.centres.subspace(sample.owners[[point]])
        radii = shells.radii(centre)
        around = shells.members(centre, radii)
        order = np.lexsort((around.members, around.distances))
        around = Neighbours(around.starts, around.members[order], around.distances[order])
        if sample.frame is None:
            points, given = around.members, self.cloud.coordinates
            places = None if given is None else given[self.cloud.rows.distinct[np.r_[point, points]]]
        else:
            members = shells.space.subspace(around.members)
            points = self._stand_ins(members, point)
            places = np.vstack([centre.data[centre.rows], members.data[members.rows]])
            if sample.frame.pivots is None:
                places = sample.frame.centre + places @ np.linalg.pinv(sample.frame.axes)
        if places is None:
            return Shell(around, float(radii[0]), points, None, None)
        return Shell(around, float(radii[0]), points, places[0], places[1:])

    @cached_property
    def _placed(self) -> Space:
        assert self.sample.frame is not None
        return ThinSpace(self.sample.frame.place(self.cloud.space))

    def _stand_ins(self, members: Space, point: int) -> Array:
        """Cleaned points have no rows. Each takes the nearest that is free, so that names tell them apart."""
        found, taken = np.full(len(members), -1), {point}
        for rank in range(len(self._placed)):
            if not len(waiting := np.flatnonzero(found < 0)):
                break
            nearest = search.ranked(members.subspace(waiting), self._placed, rank)[0]
            for place, candidate in zip(waiting, nearest.tolist()):
                if candidate not in taken:
                    found[place] = candidate
                    taken.add(candidate)
        return found
