"""The shell around a point as a filtration, and what its barcode says. Lengths are in units of the radius."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Interval
from lhgudhi.geometry import nets, search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import Space, VectorSpace
from lhgudhi.topology import local
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.collapse.dominated import undominated

SLOPE = 4.0
REACH = 1 + 1 / SLOPE
LONG = 0.15
_CAP = 4  # times the neighbours
_GAP, _GAP_SLOPE = 0.15, 0.2  # between the points of a thinned shell: late ones add less, so need more room


@dataclass(frozen=True)
class Shells:
    """Shells of points of `space`. A radius reaches the `neighbours`-th one, and is at least `floor`.

    With `thin`, a shell keeps only well-spread points, which needs Euclidean coordinates. With `capped`, it keeps
    only its earliest ones if it has far too many, as an outlier's does.
    """

    space: Space
    neighbours: int
    floor: float = 0.0
    thin: bool = False
    capped: bool = False

    def radii(self, centres: Space, guests: bool = False) -> Array:
        """A guest is not its own nearest point."""
        return np.maximum(search.ranked(centres, self.space, self.neighbours - guests)[1], self.floor)

    def smaller(self, dimension: int) -> "Shells":
        """Shells of about seven tenths the radius, on a shape of this dimension."""
        return replace(
            self, neighbours=max(1, round(self.neighbours * 0.7**dimension)), floor=0.7 * self.floor
        )

    def members(self, centres: Space, radii: Array) -> Neighbours:
        """The points of each shell and when they enter, in the space's own unit."""
        balls = search.balls(centres, self.space, REACH * radii)
        entries = SLOPE * np.abs(balls.distances - np.repeat(radii, balls.sizes))
        shells = balls._replace(distances=entries).within(radii)
        if not (self.thin or self.capped):
            return shells
        owners = owners_of(shells.starts)
        order = np.argsort(owners + shells.distances / (2 * radii[owners]), kind="stable")
        shells = Neighbours(shells.starts, shells.members[order], shells.distances[order])
        if self.capped:
            return shells.where(np.arange(len(owners)) - shells.starts[owners] < _CAP * self.neighbours)
        return nets.thinned(shells, self.space.data, _GAP * radii[owners] + _GAP_SLOPE * shells.distances)

    def barcodes(self, centres: Space, radii: Array, max_degree: int | None, work: Work) -> Barcodes:
        """Of one block of centres."""
        around, born = self.members(centres, radii), np.zeros(len(radii))
        if isinstance(self.space, VectorSpace):
            around = undominated(self.space, around, radii)
        alone = replace(work.inner(), max_seconds=np.inf)
        found = local.flag_barcodes(self.space, around, born, radii, 1, max_degree, alone)
        return found._replace(ends=found.ends / radii[owners_of(found.starts), None])


class Signs(NamedTuple):
    """For each point: the degree of its link's main class or -1, and the weight of a second class."""

    dimensions: Array
    singularity: Array
    crowded: Array  # whether the second class counts


def persistent_signs(barcodes: Barcodes, window: Interval) -> Signs:
    """From the two longest bars."""
    bars = barcodes.clipped(*window)
    bars = bars.where(bars.degrees > 0)
    lengths = np.diff(bars.ends)[:, 0]
    order = np.append(np.lexsort((-bars.degrees, -lengths, owners_of(bars.starts))), len(lengths))
    lengths, degrees = np.append(lengths, 0), np.append(bars.degrees.astype(int), -1)
    first, second = (order[np.where(np.diff(bars.starts) > n, bars.starts[:-1] + n, -1)] for n in (0, 1))
    return Signs(np.where(lengths[first] > LONG, degrees[first], -1), lengths[second], lengths[second] > LONG)


def fixed_signs(betti: Array) -> Signs:
    """From the Betti numbers at one scale, where every class weighs the same."""
    classes = betti[:, 1:].sum(axis=1)
    dimensions = np.where(classes > 0, ((betti > 0) * np.arange(betti.shape[1])).max(axis=1), -1)
    return Signs(dimensions, np.maximum(classes - 1, 0).astype(float), classes > 1)
