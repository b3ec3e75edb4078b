"""What a report holds beyond a comparison: the most telling links, and a short stability experiment."""

import contextlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.checks import BudgetError
from lhgudhi._runtime.types import Auto, Points
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.points import PointCloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.experiments.stability import Stability, stability
from lhgudhi.results.base import has_strata
from lhgudhi.results.clusters import bar_lengths
from lhgudhi.words.explainer import Explainer
from lhgudhi.words.explanation import Explanation
from lhgudhi.words.split import CANDIDATES, FEWEST_WORDS, SplitNeighborhoods

_MOST_LINKS, _MOST_SHELLS = 100, 40
_MOST_TESTED = 2000
_NEIGHBOURS = 40
_NEAREST = 10
_TRIALS = 2


def searched_for_split(X: Data | Cloud, options: Mapping[str, Any]) -> Any:
    """The input of `compare`, with the neighbours that `split_of` will need. They spare `compare` its own search."""
    reader = LocalHomology(**{name: options[name] for name in options.keys() & LocalHomology().get_params()})
    cloud, k = reader.read(X), CANDIDATES * SplitNeighborhoods.n_neighbors
    # A search with a checkpoint belongs to its fit, which can resume it.
    if (
        isinstance(cloud, PointCloud)
        and cloud.metric == "angular"
        and len(cloud) > k
        and not reader.checkpoint
    ):
        with contextlib.suppress(BudgetError):  # each fit then shrinks or refuses by its own rule
            return cloud.with_nearest(k, reader.work())
    return cloud


def split_of(X: Data | Cloud, both: Comparison) -> SplitNeighborhoods | None:
    """The split neighbourhoods of a comparison's input, if it is vectors enough, measured by angle."""
    if both.metric_ != "angular" or has_strata(both) or len(both.rows.distinct) < FEWEST_WORDS:
        return None
    shared = "metric", "max_edges", "block_size", "n_jobs", "verbose"
    return SplitNeighborhoods(**{name: getattr(both.fixed, name) for name in shared}).fit(X)


class Survey:
    """A closer look at the points of a comparison, with the same options. Each part is computed when it is asked for."""

    def __init__(self, X: Data | Cloud, both: Comparison, words: Points | None = None) -> None:
        fixed = both.fixed
        self.both, self.cloud = both, fixed.read(X)
        if len(self.cloud.rows) != len(both.rows):
            raise ValueError("the comparison was made from other points")
        own = "epsilon", "max_degree", "checkpoint", "min_cluster_size"
        self._options = {name: value for name, value in fixed.get_params().items() if name not in own}
        self._options["link"] = both.link_  # or the scales that are passed on would choose another
        self.asked: list[int] = [] if words is None else self.cloud.rows.indices(words).tolist()
        self.is_partial = len(self.cloud) > _MOST_TESTED  # then `stability` tests the first so many
        self._telling = self._explainer("auto")

    def _explainer(self, epsilon: float | Auto) -> Explainer:
        degree = max(2, self.both.fixed.betti_.shape[1] - 1)
        count: int | Auto = "auto" if has_strata(self.both) else _NEIGHBOURS
        return Explainer(self.cloud, epsilon, degree, count, **self._options)

    @cached_property
    def _reaching(self) -> Explainer:
        return self._explainer(self.both.fixed.epsilon_)

    @cached_property
    def split(self) -> SplitNeighborhoods | None:
        return split_of(self.cloud, self.both)

    @cached_property
    def chosen(self) -> list[int]:
        """`asked`, then 100 more of the most split or, without angles, of the longest bars; or 40 different shells."""
        lengths = bar_lengths(self.both.to_frame()) if self.split is None else self.split.scores_
        if has_strata(self.both):  # points that share a shell have equal lengths
            richest = np.unique(-lengths, return_index=True)[1][:_MOST_SHELLS]
        else:
            richest = np.argsort(-lengths, kind="stable")[:_MOST_LINKS]
        return list(dict.fromkeys(self.asked + richest.tolist()))

    def link(self, row: int) -> Explanation:
        """The link of one row at a telling scale, followed at least to the comparison's ε if the size limits allow."""
        number = int(self.cloud.rows.numbers[row])  # words may repeat
        link = self._telling.explain(number)
        if has_strata(link) or self.both.fixed.epsilon_ <= link.horizon:
            return link
        try:
            return self._reaching.explain(number).at(link.epsilon)
        except BudgetError:
            return link

    def nearest(self) -> tuple[Array, Array]:
        """Every row's nearest others, stored flat: where each row's begin, and the rows."""
        cloud, rows = self.cloud, self.cloud.rows
        found = cloud.neighbourhoods(None, cloud.neighbour_limit(_NEAREST), np.inf, self.both.fixed.work())
        around = found.around.take(rows.points)
        order = np.lexsort((around.distances, owners_of(around.starts)))
        return around.starts, rows.distinct[around.members[order]]

    def stability(self) -> Stability:
        """Two trials at each level of noise."""
        fixed, persistent = self.both.fixed, self.both.persistent
        cloud = self.cloud
        options: dict[str, Any] = self._options | {"max_degree": fixed.max_degree}
        options["min_cluster_size"] = fixed.min_cluster_size
        if self.is_partial:
            cloud = cloud.first(_MOST_TESTED)
        else:
            options.update(epsilon=fixed.epsilon_, window=persistent.window_, tolerance=persistent.tolerance_)
        kind = "move" if cloud.metric in ("angular", "euclidean", "precomputed") else "drop"
        return stability(cloud, n_trials=_TRIALS, kind=kind, **options)
