"""Barcodes as users index them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi.data.rows import Rows
from lhgudhi.topology.barcodes import Barcodes


@dataclass(repr=False, eq=False)
class Diagrams(Sequence[list[Array]]):
    """`diagrams[point][degree]` is an array of shape (k, 2). A point is a row number or a word.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.PersistentLocalHomology().fit([[0], [-1], [2]]).barcodes_[0][0].tolist()
    [[0.0, 1.0]]
    """

    flat: Barcodes  # of the distinct points
    rows: Rows
    width: int

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, point: Any) -> Any:
        if isinstance(point, slice):
            return [self[row] for row in range(len(self))[point]]
        return self.flat.diagrams(self.rows.points[self.rows.index(point, by_id=False)], self.width)

    def __repr__(self) -> str:
        return f"Diagrams({len(self):,} points, degrees 0 to {self.width - 1}, {len(self.flat.ends):,} bars)"

    def by_row(self) -> Barcodes:
        return self.flat.take(self.rows.points)

    def long_form(self) -> tuple[Array, dict[str, Array]]:
        """The row of each bar, and its degree, birth and death."""
        bars = self.by_row()
        births, deaths = bars.ends.T
        return owners_of(bars.starts), {"degree": bars.degrees.astype(int), "birth": births, "death": deaths}

    def summary(self, horizons: Array) -> dict[str, Array]:
        """For each degree, the number of bars of each row and their total length up to its horizon."""
        bars = self.by_row()
        owners = owners_of(bars.starts)
        lengths = np.minimum(bars.ends[:, 1], horizons[owners]) - bars.ends[:, 0]
        columns = {}
        for degree in range(self.width):
            here = bars.degrees == degree
            columns[f"bars_{degree}"] = np.bincount(owners[here], minlength=len(self))
            columns[f"length_{degree}"] = np.bincount(owners[here], lengths[here], len(self)).astype(float)
        return columns
