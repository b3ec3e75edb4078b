"""What a report holds beyond a comparison: the most telling links, and a short stability experiment."""

from typing import Any

import numpy as np

from lhgudhi._runtime.types import Points
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.types import Data
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.experiments.stability import Stability, stability
from lhgudhi.experiments.summaries import bar_lengths
from lhgudhi.words.explanation import Explainer, Explanation
from lhgudhi.words.split import FEWEST_WORDS, SplitNeighborhoods

_MOST_LINKS, _MOST_SHELLS = 300, 40
_MOST_TESTED = 2000
_NEIGHBOURS = 40
_TRIALS = 5


def split_of(X: Data | Cloud, both: Comparison) -> SplitNeighborhoods | None:
    """The split neighbourhoods of a comparison's input, if it is vectors enough, measured by angle."""
    if both.metric_ != "angular" or both.link_ == "shell" or len(both.rows.distinct) < FEWEST_WORDS:
        return None
    shared = "metric", "max_edges", "block_size", "n_jobs", "verbose"
    return SplitNeighborhoods(**{name: getattr(both.fixed, name) for name in shared}).fit(X)


class Survey:
    """A closer look at the points of a comparison, with the same options.

    Attributes
    ----------
    chosen : list of int
        The rows of `words`, then the most split or, without angles, those with the longest bars:
        300 in all, or 40 different shells.
    split : SplitNeighborhoods or None
    is_partial : bool
        Whether `stability` tests only the first 2,000 points, at their own automatic scales.
    """

    def __init__(self, X: Data, both: Comparison, words: Points | None = None) -> None:
        fixed = both.fixed
        self._both, self._cloud = both, fixed.read(X)
        if len(self._cloud.rows) != len(both.rows):
            raise ValueError("the comparison was made from other points")
        own = "epsilon", "max_degree", "checkpoint", "min_cluster_size"
        self._options = {name: value for name, value in fixed.get_params().items() if name not in own}
        self._options["link"] = both.link_  # or the scales that are passed on would choose another
        shells = both.link_ == "shell"
        self._explainer = Explainer(
            self._cloud, "auto", 2, "auto" if shells else _NEIGHBOURS, **self._options
        )
        asked = [] if words is None else self._cloud.rows.indices(words).tolist()
        self.split = split_of(self._cloud, both)
        lengths = bar_lengths(both.to_frame()) if self.split is None else self.split.scores_
        # Points that share a shell have equal lengths.
        richest = np.unique(-lengths, return_index=True)[1] if shells else np.argsort(-lengths, kind="stable")
        most = max(_MOST_SHELLS if shells else _MOST_LINKS, len(asked))
        self.chosen = list(dict.fromkeys(asked + richest.tolist()))[:most]
        self.is_partial = len(self._cloud) > _MOST_TESTED

    def link(self, row: int) -> Explanation:
        """The link of one row."""
        return self._explainer.explain(self._cloud.rows.name(row))

    def stability(self) -> Stability:
        """Five trials at each level of noise."""
        fixed, persistent = self._both.fixed, self._both.persistent
        cloud = self._cloud
        options: dict[str, Any] = self._options | {"max_degree": fixed.max_degree}
        options["min_cluster_size"] = fixed.min_cluster_size
        if self.is_partial:
            cloud = cloud.first(_MOST_TESTED)
        else:
            options.update(epsilon=fixed.epsilon_, window=persistent.window_, tolerance=persistent.tolerance_)
        kind = "move" if cloud.metric in ("angular", "euclidean", "precomputed") else "drop"
        return stability(cloud, n_trials=_TRIALS, kind=kind, **options)
