"""A test for pinches: points where two parts of the space touch."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Points
from lhgudhi.data.points import PointCloud
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.rows import brief
from lhgudhi.data.types import Data
from lhgudhi.estimators.base import DirectionEstimator
from lhgudhi.estimators.pinch_link import BATCH, EXCESSES, FEWEST, NEIGHBOURS, Parting, p_value, parting
from lhgudhi.geometry.graphs import Neighbours

_BLOCK = 16
_COMMON = 0.1  # beyond this share of the points, rejections describe the data and not single points
_SHOWN = 5
_CHEAP, _ENOUGH = 100_000, 5000  # draws in all, and for each point: a few points get p-values down to 0.001


@dataclass(repr=False, eq=False)
class PinchTest(DirectionEstimator):
    """Tests at each point whether the directions to its neighbours fall into separate parts, in any dimension.

    The statistic is the longest bar in degree 1 of the point's cone link, counted from when a component has three
    members. The null is the Gaussian with the directions' mean and covariance. Draws go on until a point is found,
    or five of them have as long a bar. Clumps, scan lines and curves part directions too, so a finding is a
    pinch only where the rest is evenly sampled. Memory grows with points times neighbours.

    Of the options of `Estimator` it takes `metric`, `max_edges`, `block_size`, `n_jobs`, `verbose` and `checkpoint`.

    Parameters
    ----------
    n_neighbors : int, default=50
        From 6 to 500. Those nearer than 0.4 of the farthest are left out.
    false_discovery_rate : float, default=0.05
        From 0.001 to 1. The p-value of a point that is found is only an upper bound, so lower this to resolve it further.
    random_state : int, default=0

    Attributes
    ----------
    scores_, null_scores_ : arrays of shape (n,)
        The longest bar in degrees, and its mean under the null.
    p_values_, q_values_ : arrays of shape (n,)
        The latter by Benjamini and Hochberg, over the distinct points that were tested. With fewer than six
        directions, both are 1.
    horizons_ : array of shape (n,)
        The distance to the last neighbour.

    Examples
    --------
    >>> import numpy as np, lhgudhi as lh
    >>> a, b = np.random.default_rng(0).uniform(-1, 1, (2, 300, 5))
    >>> cubes = np.vstack([np.zeros(10), np.c_[a, 0 * a], np.c_[0 * b, b]])  # they share their centre
    >>> found = lh.PinchTest().fit(cubes, points=[0])[0]
    >>> found["p_value"] < 0.001, round(found["score"] / found["null_score"]) > 2
    (True, True)
    """

    n_neighbors: int = NEIGHBOURS
    false_discovery_rate: float = 0.05
    random_state: int = 0

    def fit(self, X: Data, y: object = None, *, points: Points | None = None) -> Self:
        """Test all points, or only some words or rows. Then the arrays have an entry for each of those."""
        k = checks.integer("n_neighbors", self.n_neighbors, FEWEST, 500)
        rate = checks.number("false_discovery_rate", self.false_discovery_rate, 0.001)
        if rate > 1:
            raise ValueError(f"false_discovery_rate is a share of at most 1, such as 0.05, not {rate:g}")
        seed = checks.integer("random_state", self.random_state, 0)
        self.work()  # a bad option is refused before the data are read
        cloud = read_cloud(X, self.metric)
        if not isinstance(cloud, PointCloud):
            raise ValueError("a pinch test needs directions: vectors or a dense distance matrix")
        if len(cloud) <= FEWEST:
            raise ValueError(f"a pinch test needs more than {FEWEST} distinct points, not {len(cloud)}")
        rows, k = cloud.rows.indices(points), min(k, len(cloud) - 1)
        if not len(rows):
            raise ValueError("points is empty")
        tested, places = np.unique(cloud.rows.points[rows], return_inverse=True)
        with self._running(cloud, points=tested, random_state=seed) as work:
            around, horizons, _ = cloud.neighbourhoods(None if points is None else tested, k, np.inf, work)
            blocks = slices(len(tested), self.block_size or _BLOCK)
            found = replace(work, checkpoint=None).map(
                "Reading directions", _partings, (cloud, around, k), blocks, len(blocks)
            )
            partings = [one for block in found for one in block]
            p_values, nulls = _sequential_test(partings, tested, rate, seed, work)
        self._describe_input(cloud)
        if points is not None:
            self._keep_rows(rows)
        self.scores_, self.null_scores_ = np.array([one.bar for one in partings])[places], nulls[places]
        self.p_values_, self.q_values_ = p_values[places], _q_values(p_values)[places]
        self.horizons_ = horizons[places]
        parts = [
            ", ".join(str(brief(cloud.rows.name(row))) for row in cloud.rows.distinct[one.part[:_SHOWN]])
            for one in partings
        ]
        self._parts = [parts[place] for place in places]
        return self

    def _figures(self) -> dict[str, Array]:
        names = "score", "null_score", "p_value", "q_value", "horizon"
        return {name: getattr(self, f"{name}s_") for name in names}

    def _columns(self) -> dict[str, Array]:
        return self._figures() | {"part": np.array(self._parts, object)}

    def _record(self, row: int) -> dict[str, Any]:
        return {name: float(column[row]) for name, column in self._figures().items()} | {
            "part": self._parts[row]
        }

    def top(self, count: int = 20) -> pd.DataFrame:
        """The points that were found and then the others, each by how far its bar exceeds the null's."""
        self._check_ready()
        order = np.lexsort((self.null_scores_ - self.scores_, self.q_values_ > self.false_discovery_rate))
        return self.to_frame().iloc[order[: checks.integer("count", count, 0)]]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"The clearest partings, in degrees (p and q of those found may be upper bounds)": self.top()}

    def headline(self) -> str:
        found = self.q_values_[self.rows.distinct] <= self.false_discovery_rate
        text = (
            f"at a false discovery rate of {100 * self.false_discovery_rate:g}%, the neighbours fall into parts "
            f"at {found.sum():,} of {self._rows.counted()}"
        )
        if found.mean() > _COMMON and self._rows.origins is None:
            return f"{text}; that is {found.mean():.0%}, so the data are clumped or curves, and these need not be pinches"
        return text + "; a pinch does that, but so do clumps and thin walls" * bool(found.any())


def _partings(shared: tuple[PointCloud, Neighbours, int], block: slice) -> list[Parting]:
    cloud, around, k = shared
    spans = map(slice, around.starts[:-1][block], around.starts[1:][block])
    return [parting(cloud, around.members[span], around.distances[span], k) for span in spans]


def _q_values(p_values: Array) -> Array:
    from scipy.stats import false_discovery_control

    return false_discovery_control(p_values)


def _sequential_test(
    partings: list[Parting], points: Array, rate: float, seed: int, work: Work
) -> tuple[Array, Array]:
    """The p-values, and the null's mean bars. Each round draws as much as would find all that may still be found."""
    p_values, nulls = np.ones(len(points)), np.zeros(len(points))
    excesses = {place: np.empty(0, int) for place, one in enumerate(partings) if one.null is not None}
    drawn, found = np.zeros(len(points), int), np.zeros(len(points), bool)
    while waiting := [place for place, seen in excesses.items() if len(seen) < EXCESSES and not found[place]]:
        limit = math.floor(EXCESSES * len(points) / (rate * (len(waiting) + found.sum()))) + 1
        limit = max(limit, min(_ENOUGH, _CHEAP // len(points)))
        jobs = [(partings[at], int(points[at]), excesses[at], int(drawn[at])) for at in waiting]
        blocks = [jobs[part] for part in slices(len(jobs), max(1, _BLOCK * 4 * BATCH // limit))]
        results = work.map("Drawing from the null", _draw, (seed, limit), blocks, len(blocks))
        for place, (seen, draws, total) in zip(waiting, [one for block in results for one in block]):
            excesses[place], drawn[place], p_values[place] = seen, draws, p_value(seen, draws)
            nulls[place] += total
        found = _q_values(p_values) <= rate
    return p_values, nulls / drawn.clip(1)


def _draw(
    shared: tuple[int, int], block: list[tuple[Parting, int, Array, int]]
) -> list[tuple[Array, int, float]]:
    """For each point: all its excesses, the number of its draws, and the sum of the new bars."""
    (seed, limit), results = shared, []
    for one, point, excesses, draws in block:
        assert one.null is not None
        total = 0.0
        while len(excesses) < EXCESSES and draws < limit:
            bars = one.null.bars(seed, point, draws // BATCH)
            excesses = np.concatenate([excesses, draws + one.excesses(bars)])
            draws, total = draws + BATCH, total + float(bars.sum())
        results.append((excesses, draws, total))
    return results
