"""Many barcodes in flat arrays."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, starts_of, take_rows


class Bars(NamedTuple):
    """Loose bars, each with the link that owns it and its degree."""

    owners: Array
    degrees: Array
    births: Array
    deaths: Array

    @classmethod
    def of(cls, owners: Array, degree: int, births: Array, deaths: Array) -> "Bars":
        """Bars of one degree, without those of length zero."""
        real = deaths > births
        return cls(owners[real].astype(np.int64), np.full(real.sum(), degree), births[real], deaths[real])

    @classmethod
    def join(cls, parts: Iterable["Bars"]) -> "Bars":
        nothing = cls(*np.empty((2, 0), np.int64), *np.empty((2, 0)))
        return cls(*map(np.concatenate, zip(nothing, *parts)))

    def where(self, keep: Array) -> "Bars":
        return self if keep.all() else Bars(*(column[keep] for column in self))


class Barcodes(NamedTuple):
    """One barcode a row: the bars `starts[row]:starts[row + 1]`, sorted by degree, birth and death."""

    starts: Array
    degrees: Array
    ends: Array

    @classmethod
    def gather(cls, count: int, bars: Bars) -> "Barcodes":
        # Twice as quick as lexsort: the first sort need not be stable, and 16-bit keys are sorted by radix.
        keys = bars.owners * (bars.degrees.max(initial=0) + 1) + bars.degrees
        order = np.argsort(bars.deaths)
        for key in bars.births, keys.astype(np.min_scalar_type(keys.max(initial=0))):
            order = order[np.argsort(key[order], kind="stable")]
        ends = np.column_stack([bars.births[order], bars.deaths[order]])
        return cls(
            starts_of(np.bincount(bars.owners, minlength=count)), bars.degrees[order].astype(np.int8), ends
        )

    @classmethod
    def stack(cls, parts: Iterable[Iterable[Array]]) -> "Barcodes":
        nothing = np.zeros(1, np.int64), np.empty(0, np.int8), np.empty((0, 2))
        starts, degrees, ends = zip(nothing, *parts)
        sizes = np.concatenate([np.diff(part) for part in starts])
        return cls(starts_of(sizes), np.concatenate(degrees), np.concatenate(ends))

    @property
    def rows(self) -> int:
        return len(self.starts) - 1

    def width(self, max_degree: int | None, least: int = 1) -> int:
        """The number of degrees to report: for "every degree", up to the last that has a bar."""
        return 1 + (max(least, int(self.degrees.max(initial=0))) if max_degree is None else max_degree)

    def take(self, rows: Array) -> "Barcodes":
        starts, places = take_rows(self.starts, rows)
        return Barcodes(starts, self.degrees[places], self.ends.take(places, axis=0))

    def clipped(self, low: float | Array, high: float | Array) -> "Barcodes":
        """Bars cut to a window, or to one for each row. A bar with nothing left is dropped."""
        sizes = np.diff(self.starts)
        ends = np.clip(
            self.ends, *(np.repeat(np.broadcast_to(e, self.rows), sizes)[:, None] for e in (low, high))
        )
        return self._replace(ends=ends).where(ends[:, 1] > ends[:, 0])

    def up_to(self, horizon: float) -> "Barcodes":
        """As if computed to a lower horizon, where the bars that are alive die at inf."""
        known = self.where(self.ends[:, 0] <= horizon)
        return known._replace(ends=np.where(known.ends > horizon, np.inf, known.ends))

    def where(self, keep: Array) -> "Barcodes":
        if keep.all():
            return self
        kept = np.flatnonzero(keep)
        return Barcodes(np.searchsorted(kept, self.starts), self.degrees[kept], self.ends.take(kept, axis=0))

    def alive(self, epsilon: float) -> "Barcodes":
        births, deaths = self.ends.T
        return self.where((births <= epsilon) & ((epsilon < deaths) | (deaths == np.inf)))

    def diagrams(self, row: int, width: int) -> list[Array]:
        """One barcode as GUDHI has it: an array of shape (k, 2) for each degree."""
        first, last = self.starts[row : row + 2]
        cuts = (first + np.searchsorted(self.degrees[first:last], np.arange(width + 1))).tolist()
        return [self.ends[a:b].copy() for a, b in zip(cuts, cuts[1:])]

    def as_lists(self, width: int) -> list[list[Array]]:
        """The `diagrams` of every row."""
        cuts, ends = starts_of(self.counts(width).ravel()).tolist(), self.ends.copy()
        flat = [ends[a:b] for a, b in zip(cuts, cuts[1:])]
        return [flat[at : at + width] for at in range(0, len(flat), width)]

    def betti(self, epsilon: float, width: int) -> Array:
        """The number of bars alive at `epsilon`, by row and degree."""
        return self.alive(epsilon).counts(width)

    def counts(self, width: int) -> Array:
        """The number of bars, by row and degree."""
        cells = owners_of(self.starts).astype(np.int64) * width + self.degrees
        return np.bincount(cells, minlength=self.rows * width).reshape(self.rows, width)
