"""What the stability theorems guarantee about one clustering."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Point
from lhgudhi.data.rows import Rows
from lhgudhi.results.base import Findings
from lhgudhi.results.diagrams import Diagrams


@dataclass(repr=False, eq=False)
class Certificate(Findings):
    """What holds under every change that moves no distance by more than `t`.

    Attributes
    ----------
    together : int array
        Points with equal values stay in one cluster.
    apart : int array
        Points with different values stay in different clusters.
    barcodes_ : sequence
        The bars, clipped to the window, that survive with each end moved by at most `t`.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> model = lh.PersistentLocalClustering((1.2, 1.8), 0.1).fit([[0], [1], [2], [3], [4]])
    >>> model.certify(0.01).pair(1, 2), model.certify(0.01).pair(0, 1)
    ('together', 'apart')
    """

    t: float
    together: Array
    apart: Array
    barcodes_: Diagrams
    metric_: str
    parameters: dict[str, Any]
    _rows: Rows

    def pair(self, a: Point, b: Point) -> str:
        """Whether two points stay "together", stay "apart", or are "undecided"."""
        i, j = self._rows.index(a), self._rows.index(b)
        if self.together[i] == self.together[j]:
            return "together"
        return "apart" if self.apart[i] != self.apart[j] else "undecided"

    def admits(self, labels: Any) -> bool:
        """Whether labels, one for each point, keep every certified pair together or apart."""
        labels = np.asarray(labels)
        if labels.shape != self.together.shape:
            raise ValueError(f"labels must hold one label for each of the {len(self.together):,} points")
        return _refines(self.together, labels) and _refines(labels, self.apart)

    @property
    def bars(self) -> pd.DataFrame:
        """A row for each bar that must survive."""
        owners, columns = self.barcodes_.long_form()
        return pd.DataFrame(columns, self._rows.frame_index(owners))

    def _columns(self) -> dict[str, Array]:
        return {
            "together": self.together,
            "apart": self.apart,
            "lasting_bars": np.diff(self.barcodes_.by_row().starts),
        }

    def _record(self, row: int) -> dict[str, Any]:
        return {
            "together": int(self.together[row]),
            "apart": int(self.apart[row]),
            "barcode": self.barcodes_[row],
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"Bars that must survive": self.bars}

    def headline(self) -> str:
        pairs = math.comb(len(self._rows), 2)
        return (
            f"while distances move by at most {self.t:g}{self.unit}, {len(self.bars):,} bars survive; "
            f"of {pairs:,} pairs, {_pairs(self.together):,} stay together and {pairs - _pairs(self.apart):,} stay apart"
        )


def _pairs(labels: Array) -> int:
    sizes = np.bincount(labels)
    return int((sizes * (sizes - 1)).sum()) // 2


def _refines(fine: Array, coarse: Array) -> bool:
    _, first, inverse = np.unique(fine, return_index=True, return_inverse=True)
    return bool((coarse[first[inverse]] == coarse).all())
