"""A second embedding or sample in place of noise, and which of its points stands for which of the first."""

from typing import NamedTuple, Self

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.objects import embedding_of
from lhgudhi.data.points import PointCloud
from lhgudhi.data.reading import table_metric
from lhgudhi.data.types import Data
from lhgudhi.experiments.matching import match_words
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import Space

_FEWEST = 8


class Second(NamedTuple):
    """Point `ours[i]` of the first cloud is point `theirs[i]` of `space` or, without `theirs`, the nearest one."""

    space: Space
    ours: Array
    theirs: Array | None

    @classmethod
    def of(cls, inputs: tuple[Data, Data], first: PointCloud, second: PointCloud, match: str) -> Self:
        if first.metric != second.metric:
            raise ValueError(
                f"the inputs are measured as {first.metric} and as {second.metric}: give metric="
            )
        match = _matching(first, second, match)
        ours = theirs = np.arange(len(first.rows))
        if match == "words":
            a, b = (embedding_of(data, table_metric(first.metric)) for data in inputs)
            assert a is not None and b is not None
            _, ours, theirs, _ = match_words(a, b)
        ours, places = np.unique(first.rows.points[ours], return_index=True)
        if (count := min(len(ours), len(second))) < _FEWEST:
            raise ValueError(
                f"against= needs {_FEWEST} distinct points in both inputs, but they share {count}"
            )
        if match == "nearest":
            return cls(
                first.space.guests(second.given[second.rows.distinct].astype(first.given.dtype)), ours, None
            )
        return cls(second.space, ours, second.rows.points[theirs[places]])

    def halves(self, first: Space, rng: np.random.Generator, work: Work) -> tuple[Array, Space, Array]:
        """A random half of the first cloud's points, half of the second cloud, and the former's partners in it."""
        chosen = _half(len(self.ours), rng)
        kept = self.ours[chosen]
        if self.theirs is not None:
            points, partners = np.unique(self.theirs[chosen], return_inverse=True)
            return kept, self.space.subspace(points), partners
        half = self.space.subspace(_half(len(self.space), rng))
        around = search.surroundings(first.subspace(kept), half, 1, np.inf, np.full(len(kept), -1), work)[0]
        return kept, half, around.members[around.starts[:-1]]


def _half(count: int, rng: np.random.Generator) -> Array:
    return np.sort(rng.permutation(count)[: count // 2])


def _matching(first: PointCloud, second: PointCloud, match: str) -> str:
    """The way of pairing that was asked for, or else the only one that fits."""
    fitting = {
        "words": first.rows.words is not None and second.rows.words is not None,
        "rows": len(first.rows) == len(second.rows),
        "nearest": first.n_features == second.n_features and first.coordinates is not None,
    }
    if checks.choice("match", match, ("auto", *fitting)) == "auto":
        ways = [way for way, fits in fitting.items() if fits]
        if ways == ["rows", "nearest"]:
            raise ValueError(
                "the inputs have the same shape, and not both have words: give match='rows' if each row is the same "
                "item in both, or match='nearest' if they are two samples of one space"
            )
        match = ways[0] if ways else match
    if not fitting.get(match):
        raise ValueError(
            f"match={match!r} cannot pair these inputs: 'words' needs words in both, 'rows' equally many rows, "
            "and 'nearest' the same coordinates"
        )
    return match
