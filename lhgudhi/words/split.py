"""Ranks words by how clearly their neighbours fall into two unrelated sides."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, starts_of
from lhgudhi._runtime.types import Point, Points
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.rows import brief
from lhgudhi.data.types import Data
from lhgudhi.estimators.base import DirectionEstimator
from lhgudhi.words.split_signs import Directions, scores_of

_SHOWN = 5  # words of a side in a table


@dataclass(repr=False, eq=False)
class SplitNeighborhoods(DirectionEstimator):
    """Finds the words whose neighbours fall into two unrelated sides, such as boot: shoe, heel | disk, linux.

    A word scores high if, seen from it, its neighbours lie in opposite directions, if a blend of them comes much
    nearer to it than they do alone, and if its two sides are far apart. What is usual at the word's density is
    taken off. It is no test for homonyms: one with a rare second sense scores low. Memory grows with words times
    neighbours.

    Of the options of `Estimator` it takes `max_edges`, `block_size`, `n_jobs`, `verbose`, `checkpoint` and
    `metric`, which must come to the angle.

    Parameters
    ----------
    n_neighbors : int, default=50
        At least 6. They are the nearest after the vectors' mean is removed, among twice as many.

    Attributes
    ----------
    scores_ : array of shape (n,)
        In standard deviations over this vocabulary.
    horizons_ : array of shape (n,)
        The angle to the `n_neighbors`-th neighbour.
    dimensions_ : array of shape (n,)
        The local dimension by maximum likelihood (Levina and Bickel).
    n_neighbors_ : int
        Lower than `n_neighbors` in a small vocabulary.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> split = lh.SplitNeighborhoods().fit(lh.load_embedding("sample:bank"))
    >>> "river" in split.sides("bank")[1]
    True
    """

    n_neighbors: int = 50

    def fit(self, X: Data | Cloud, y: object = None) -> Self:
        """Compute on an embedding, or on an array of vectors."""
        k = checks.integer("n_neighbors", self.n_neighbors, 6, 1000)
        self.work()  # a bad option is refused before the data are read
        cloud = read_cloud(X, self.metric)
        if checks.is_auto(self.metric) and cloud.metric == "euclidean":
            cloud = read_cloud(X, "angular")
        directions, k = Directions.of(cloud), min(k, len(cloud) - 1)
        with self._running(cloud) as work:
            found = directions.splits(cloud, None, k, work)
        self._describe_input(cloud)
        points = cloud.rows.points
        self.scores_, self.horizons_ = scores_of(found)[points], found.spreads[points, 0]
        self.dimensions_, self.n_neighbors_ = found.dimensions[points], k
        self._members, self._first = found.members, found.first
        return self

    def sides(self, word: Point) -> tuple[list[str | int], list[str | int]]:
        """A word's neighbours on either side, most telling first. The first side holds the nearest one."""
        return self._sides(self.rows.index(word))

    def _sides(self, row: int, count: int | None = None) -> tuple[list[str | int], list[str | int]]:
        rows, point = self._rows, self._rows.points[row]
        members, first = rows.distinct[self._members[point]], self._first[point]
        ours, theirs = ([rows.name(member) for member in members[side][:count]] for side in (first, ~first))
        return ours, theirs

    def top(self, count: int = 20, words: Points | None = None) -> pd.DataFrame:
        """The words of the highest scores, with their sides. Of twins, only the first is listed.

        With `words`, those come first.
        """
        distinct, asked = self.rows.distinct, self.rows.indices([] if words is None else words)
        rows = distinct[
            np.argsort(-self.scores_[distinct], kind="stable")[: checks.integer("count", count, 0)]
        ]
        rows = np.r_[asked, rows[~np.isin(rows, asked)]]
        return self._rows.frame(self._columns(rows), rows)

    def _columns(self, rows: Array | None = None) -> dict[str, Array]:
        rows = np.arange(len(self._rows)) if rows is None else rows
        sides = [
            [", ".join(str(brief(name)) for name in side) for side in self._sides(row, _SHOWN)]
            for row in rows.tolist()
        ]
        first, second = np.array(sides, object).reshape(-1, 2).T
        figures = {"score": self.scores_, "horizon": self.horizons_, "dimension": self.dimensions_}
        return {name: column[rows] for name, column in figures.items()} | {"side_1": first, "side_2": second}

    def _record(self, row: int) -> dict[str, Any]:
        figures = {name: float(getattr(self, f"{name}s_")[row]) for name in ("score", "horizon", "dimension")}
        return figures | {"sides": self._sides(row)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"The most split neighbourhoods": self.top()}

    def headline(self) -> str:
        leaders = ", ".join(str(brief(name)) for name in self.top(5).index)
        return f"{self._rows.counted()} with {self.n_neighbors_} neighbours each; most split: {leaders}"


def side_rows(model: SplitNeighborhoods) -> list[tuple[Array, Array]]:
    """Either side of every word, stored flat: where each word's rows begin, and the rows."""
    rows = model.rows
    members, first = rows.distinct[model._members[rows.points]], model._first[rows.points]
    return [(starts_of(side.sum(axis=1)), members[side]) for side in (first, ~first)]
