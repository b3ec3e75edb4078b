"""What a served page shows: one point's results at once, and those of the whole input when they are wanted."""

from functools import cache
from typing import Any

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import Name, Point
from lhgudhi.data.objects import embedding_of
from lhgudhi.data.reading import table_metric
from lhgudhi.data.types import Data
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.experiments.comparison import compare
from lhgudhi.explorer.jobs import Job
from lhgudhi.mapper.graph import Mapper, word_barcodes
from lhgudhi.views.pages.document import Source, names_of, packed, page, start_at
from lhgudhi.views.pages.points import point_data, point_view
from lhgudhi.views.pages.report import analysis_views
from lhgudhi.views.pages.word_map import map_view
from lhgudhi.words.explainer import Explainer
from lhgudhi.words.senses.static import Sense, WordSenses
from lhgudhi.words.split import FEWEST_WORDS, Directions, SplitNeighborhoods
from lhgudhi.words.survey import searched_for_split

_MOST_SHADED = 20_000  # words of a map; beyond, every word's barcode would take longer than the map


class Analyses:
    """The arguments are those of `compare`."""

    def __init__(self, X: Data, window: Any = "auto", tolerance: Any = "auto", **options: Any) -> None:
        reader = LocalHomology(**options)
        self.work = reader.work()
        embedding = embedding_of(X, table_metric(reader.metric), True)
        self.cloud = cloud = reader.read(X if embedding is None else embedding, keep=True)
        self.rows = cloud.rows
        checks.auto_or_interval("window", window, cloud.least_scale)
        checks.auto_or_number("tolerance", tolerance)

        # Requests come side by side, and a terminal has room for one progress bar.
        self._options: dict[str, Any] = options | {"verbose": False}
        own = {name: value for name, value in self._options.items() if name != "min_cluster_size"}
        if not checks.is_auto(window) and reader.link == "auto" and checks.is_auto(reader.shell_neighbors):
            own["link"] = "rips"  # as a given scale does in `compare`
        self.explainer = Explainer(cloud, **own)
        self.link = self.explainer.explain(int(self.rows.numbers[0])).link_

        angular = cloud.metric == "angular" and self.link == "rips" and len(cloud) >= FEWEST_WORDS
        self.directions = Directions.of(cloud) if angular else None
        self.vocabulary = embedding if angular and self.rows.words is not None else None
        self.shades_map = len(self.rows) <= _MOST_SHADED
        self.comparison = Job(
            lambda: compare(self.cloud, window=window, tolerance=tolerance, **self._options)
        )
        self.split, self.word_map = Job(self._split), Job(self._word_map)
        # On one thread, which leaves the others to requests.
        self.word_senses = Job(lambda: WordSenses(n_jobs=1).fit(self.vocabulary))

    def sides(self, row: int) -> list[list[Name]]:
        """As `SplitNeighborhoods.sides` gives them, without a fit."""
        if self.directions is None:
            return []
        k = min(SplitNeighborhoods.n_neighbors, len(self.cloud) - 1)
        found = self.directions.splits(self.cloud, self.rows.points[[row]], k, self.work.inner())
        members, first = self.rows.distinct[found.members[0]], found.first[0]
        return [list(map(self.rows.name, members[side])) for side in (first, ~first)]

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


class Pages:
    """What a server answers. None means that there is no such tab or row."""

    def __init__(self, found: Analyses, word: Point | None, source: Source) -> None:
        self._found, rows = found, found.rows
        self.jobs: dict[str, Job[Any]] = {"comparison": found.comparison}
        views = analysis_views(found.cloud, found.comparison, found.split if found.directions else None)
        views.insert(int(views[0].id == "cloud"), point_view())
        if found.directions:
            self.jobs["split"] = found.split
        if found.vocabulary is not None:
            self.jobs.update(map=found.word_map, senses=found.word_senses)
            views.append(map_view(found.word_map, found.shades_map, details=False))
        self._views = {view.id: cache(lambda view=view: packed(view.data())) for view in views}
        if word is None and views[0].id == "point":  # a cloud opens whole
            word = int(rows.numbers[0])
        shared = names_of(rows) | {"served": True, "start": start_at(rows, word)}
        links = "Rips" if found.link == "rips" else found.link
        headline = f"{rows.counted()}, with {found.cloud.metric} distances and {links} links"
        self.page = page("Explorer", headline, views, shared, source)
        self.point(0)  # loads the kernels and libraries, which the first request would wait for
        if "senses" in self.jobs:
            found.word_senses.start()

    def view(self, name: str) -> bytes | None:
        return self._views[name]() if name in self._views else None

    def point(self, row: int) -> bytes | None:
        found = self._found
        if row >= len(found.rows):
            return None
        senses, both = found.senses(row), found.comparison.value
        more = {
            "sides": [list(map(str, side)) for side in found.sides(row)],
            "senses": [sense.words for sense in senses or ()],
            "awaitsSenses": senses is None and "senses" in self.jobs,
            "common": None if both is None else both.fixed.epsilon_,
        }
        return packed(point_data(found.explainer.explain(int(found.rows.numbers[row]))) | more)
