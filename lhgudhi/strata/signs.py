"""What one link says of its point: by its bars over a window, or by its Betti numbers at one scale."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.types import Interval
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.bottleneck import barcode_distances

LONG = 0.21  # of the window: a shorter bar is an accident of the sample
_CLOSED = 0.3  # of the window, by when even a small link has closed up
EMPTY, CROWDED = 0, -1


class Bars(NamedTuple):
    """Reads persistently. Distances are bottleneck distances, in widths of the window."""

    window: Interval

    def shapes(self, barcodes: Barcodes) -> Array:
        """The dimension of each link that is one sphere, and otherwise EMPTY or CROWDED."""
        return _shapes(self._long(barcodes))

    def dimensions(self, barcodes: Barcodes) -> Array:
        """The highest degree of a long bar, or -1."""
        bars = self._long(barcodes)
        return np.where(np.diff(bars.starts), np.append(bars.degrees, 0)[bars.starts[1:] - 1], -1)

    def _long(self, barcodes: Barcodes) -> Barcodes:
        low, high = self.window
        bars = barcodes.where(
            (barcodes.ends[:, 1] > low + (_CLOSED + LONG) * (high - low)) & (barcodes.degrees > 0)
        )
        bars = bars.clipped(low + _CLOSED * (high - low), high)
        return bars.where(np.diff(bars.ends)[:, 0] > LONG * (high - low))

    def defects(self, barcodes: Barcodes, dimensions: Array) -> Array:
        """The distance to the barcode of the sphere inside a stratum of that dimension."""
        low, high = self.window
        degrees = np.arange(dimensions.max(initial=0) + 1)
        spheres = Barcodes(
            np.arange(len(degrees) + 1), degrees.astype(np.int8), np.tile(self.window, (len(degrees), 1))
        )
        start = low + _CLOSED / 2 * (high - low)
        return barcode_distances(barcodes, np.arange(barcodes.rows), spheres, dimensions, start, high) / (
            high - low
        )

    def excesses(self, barcodes: Barcodes, dimensions: Array) -> Array:
        """The distance to the nearest barcode with one bar in that degree: half the second longest."""
        bars = barcodes.where(barcodes.degrees == dimensions[owners_of(barcodes.starts)]).clipped(
            *self.window
        )
        lengths = np.diff(bars.ends)[:, 0] / (self.window[1] - self.window[0])
        lengths = np.append(lengths[np.lexsort((-lengths, owners_of(bars.starts)))], 0)
        return lengths[np.where(np.diff(bars.starts) > 1, bars.starts[:-1] + 1, -1)] / 2

    def singularity(self, excesses: Array) -> Array:
        """The length of the second bar."""
        return 2 * excesses * (self.window[1] - self.window[0])


class BettiNumbers(NamedTuple):
    """Reads at one scale, where every class counts as a long bar."""

    epsilon: float

    def shapes(self, barcodes: Barcodes) -> Array:
        alive = barcodes.alive(self.epsilon)
        return _shapes(alive.where(alive.degrees > 0))

    def defects(self, barcodes: Barcodes, dimensions: Array) -> Array:
        return LONG * (self.shapes(barcodes) != dimensions)

    def excesses(self, barcodes: Barcodes, dimensions: Array) -> Array:
        alive = barcodes.alive(self.epsilon)
        return LONG * (np.diff(alive.where(alive.degrees == dimensions[owners_of(alive.starts)]).starts) > 1)

    def singularity(self, excesses: Array) -> Array:
        """The share of links with a second class."""
        return excesses / LONG


Reader = Bars | BettiNumbers


def _shapes(bars: Barcodes) -> Array:
    counts = np.diff(bars.starts)
    return np.select(
        [counts == 0, counts > 1], [EMPTY, CROWDED], np.append(bars.degrees, 0)[bars.starts[:-1]]
    )
