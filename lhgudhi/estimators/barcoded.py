"""What the estimators with barcodes share: finite diagrams, by word or by row."""

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Points
from lhgudhi.results.base import Result
from lhgudhi.results.diagrams import Diagrams
from lhgudhi.topology.barcodes import Barcodes


class Barcoded(Result):
    barcodes_: Diagrams
    first_link_degree = 1  # below it, a bar only tells the distance to the nearest neighbour

    def covered(self, rows: Array) -> tuple[float, float]:
        """The scales on which the barcodes of all these rows are known."""
        raise NotImplementedError

    def finite_barcodes(self, rows: Array) -> Barcodes:
        """The barcodes of these rows, each clipped to the scales on which it is known."""
        return self.barcodes_.flat.take(self.rows.points[rows]).clipped(*self.covered(rows))

    def diagrams(self, points: Points | None = None) -> list[list[Array]]:
        """The finite diagrams of some words or rows, or of all, as GUDHI's distances and representations take them.

        Each point has an array of shape (k, 2) for each degree. A bar that outlives the computed scales ends with them.
        """
        return self.finite_barcodes(self.rows.indices(points)).as_lists(self.barcodes_.width)


def as_words(X: object) -> list[str] | None:
    """The words, if this is a word or a list of them and no table of numbers."""
    if isinstance(X, str):
        return [X]
    if (isinstance(X, list | tuple) or getattr(X, "ndim", None) == 1) and np.iterable(X):
        words = [word for word in X if isinstance(word, str)]
        return words if words and len(words) == len(list(X)) else None
    return None
