"""The served page, its tabs and its points, as the bytes that the front end reads."""

from functools import cache
from typing import Any

from lhgudhi._runtime.types import Point
from lhgudhi.explorer.analyses import Analyses
from lhgudhi.explorer.jobs import Job
from lhgudhi.views.pages.document import Source, names_of, page, start_at
from lhgudhi.views.pages.packing import packed
from lhgudhi.views.pages.points import point_data, point_view
from lhgudhi.views.pages.report import analysis_views
from lhgudhi.views.pages.word_map import map_view


class Pages:
    """What a server answers. None means that there is no such tab or row."""

    def __init__(self, found: Analyses, word: Point | None, source: Source) -> None:
        self._found, rows = found, found.rows
        self.jobs: dict[str, Job[Any]] = {"comparison": found.comparison}
        views = analysis_views(found.cloud, found.comparison, found.split if found.has_sides else None)
        views.insert(int(views[0].id == "cloud"), point_view())
        if found.has_sides:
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
            "sides": [list(map(str, side)) for side in found.sides(row) or ()],
            "senses": [sense.words for sense in senses or ()],
            "awaitsSenses": senses is None and "senses" in self.jobs,
            "common": None if both is None else both.fixed.epsilon_,
        }
        return packed(point_data(found.explain(row)) | more)
