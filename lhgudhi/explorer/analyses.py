"""The results behind a served page: one point's at once, and those of the whole input when they are wanted."""

from collections.abc import Mapping
from typing import Any

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import Auto, Interval, Name
from lhgudhi.data.objects import embedding_of
from lhgudhi.data.reading import table_metric
from lhgudhi.data.types import Data
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.experiments.comparison import compare
from lhgudhi.explorer.jobs import Job
from lhgudhi.mapper.graph import Mapper, word_barcodes
from lhgudhi.words.explainer import Explainer
from lhgudhi.words.explanation import Explanation
from lhgudhi.words.senses.static import Sense, WordSenses
from lhgudhi.words.split import SplitNeighborhoods
from lhgudhi.words.split_signs import FEWEST_WORDS, Directions
from lhgudhi.words.survey import searched_for_split

_MOST_SHADED = 20_000  # words of a map; beyond, every word's barcode would take longer than the map


class Analyses:
    """The arguments are those of `compare`."""

    def __init__(
        self,
        X: Data,
        epsilon: float | Auto,
        window: Interval | Auto,
        tolerance: float | Auto,
        max_degree: int | Auto | None,
        options: Mapping[str, Any],
    ) -> None:
        reader = LocalHomology(epsilon, max_degree, **options)
        self.work = reader.work()
        embedding = embedding_of(X, table_metric(reader.metric), True)
        self.cloud = cloud = reader.read(X if embedding is None else embedding, keep=True)
        self.rows = cloud.rows
        checks.auto_or_interval("window", window, cloud.least_scale)
        if not checks.is_auto(tolerance):
            checks.number("tolerance", tolerance)

        # Requests come side by side, and a terminal has room for one progress bar.
        self._options: dict[str, Any] = dict(options) | {"verbose": False}
        own = {name: value for name, value in self._options.items() if name != "min_cluster_size"}
        if not checks.is_auto(window) and reader.link == "auto" and checks.is_auto(reader.shell_neighbors):
            own["link"] = "rips"  # as a given scale does in `compare`
        self._explainer = Explainer(cloud, epsilon, max_degree, **own)
        self.link = self.explain(0).link_

        angular = cloud.metric == "angular" and self.link == "rips" and len(cloud) >= FEWEST_WORDS
        self._directions = Directions.of(cloud) if angular else None
        self.vocabulary = embedding if angular and self.rows.words is not None else None
        self.shades_map = len(self.rows) <= _MOST_SHADED
        self.comparison = Job(
            lambda: compare(self.cloud, epsilon, window, tolerance, max_degree, **self._options)
        )
        self.split, self.word_map = Job(self._split), Job(self._word_map)
        # On one thread, which leaves the others to requests.
        self.word_senses = Job(lambda: WordSenses(n_jobs=1).fit(self.vocabulary))

    @property
    def has_sides(self) -> bool:
        return self._directions is not None

    def explain(self, row: int) -> Explanation:
        return self._explainer.explain(int(self.rows.numbers[row]))

    def sides(self, row: int) -> tuple[list[Name], list[Name]] | None:
        """As `SplitNeighborhoods.sides` gives them, without a fit."""
        if self._directions is None:
            return None
        k = min(SplitNeighborhoods.n_neighbors, len(self.cloud) - 1)
        found = self._directions.splits(self.cloud, self.rows.points[[row]], k, self.work.inner())
        members, first = self.rows.distinct[found.members[0]], found.first[0]
        return list(map(self.rows.name, members[first])), list(map(self.rows.name, members[~first]))

    def senses(self, row: int) -> list[Sense] | None:
        """None until the model is ready. A word too rare for it has none."""
        model, word = self.word_senses.value, self.rows.name(row)
        if model is None:
            return None
        # Only as written: the model's own lookup may answer with another spelling.
        return model.senses(word) if word in model.embedding_.words else []

    def _split(self) -> SplitNeighborhoods:
        shared = {name: getattr(self.work, name) for name in ("max_edges", "block_size", "n_jobs")}
        self.cloud = searched_for_split(self.cloud, self._options)
        return SplitNeighborhoods(**shared).fit(self.cloud)

    def _word_map(self) -> Mapper:
        model = Mapper(n_jobs=self.work.n_jobs).fit(self.vocabulary)
        model.node_positions("graph")
        if self.shades_map:
            word_barcodes(model)
        return model
