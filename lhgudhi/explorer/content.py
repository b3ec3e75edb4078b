"""The served page, its tabs and its points, as the bytes that the front end reads."""

from collections.abc import Callable
from functools import partial

from lhgudhi._runtime.types import Point
from lhgudhi.explorer.analyses import Analyses, Once
from lhgudhi.views.pages.cloud import cloud_view
from lhgudhi.views.pages.document import View, names_of, page
from lhgudhi.views.pages.experiments import comparison_view
from lhgudhi.views.pages.findings import split_view
from lhgudhi.views.pages.packing import packed
from lhgudhi.views.pages.points import clusters_view, point_data, point_view, points_view
from lhgudhi.views.pages.word_map import map_view

_SHOWN = 12  # words of a side or a sense
_MOST_SHADED = 20_000  # words; beyond, every word's barcode would take longer than the map

Tab = tuple[View, Callable[[], View]]  # bare, and how it is filled


class Pages:
    """The `Content` of a server."""

    def __init__(self, analyses: Analyses, word: Point | None) -> None:
        self._analyses, rows = analyses, analyses.rows
        tabs = _tabs(analyses)
        self._views = {bare.id: Once(partial(_packed_view, fill)) for bare, fill in tabs}
        shared = names_of(rows) | {"served": True}
        row = 0 if word is None else rows.index(word)
        if word is not None or tabs[0][0].id == "point":  # a cloud opens whole
            shared["start"] = {"point": str(rows.name(row)), "row": row}
        links = "Rips" if analyses.link == "rips" else analyses.link
        headline = f"{rows.counted()}, with {analyses.cloud.metric} distances and {links} links"
        self.page = page("Explorer", headline, [bare for bare, _ in tabs], shared)
        self.point(row)  # loads the kernels and libraries, which the first request would wait for

    def view(self, name: str) -> bytes | None:
        return self._views[name]() if name in self._views else None

    def point(self, row: int) -> bytes | None:
        found = self._analyses
        if row >= len(found.rows):
            return None
        sides = [side[:_SHOWN] for side in found.sides(row) or ()]
        senses = [sense.words[:_SHOWN] for sense in found.senses(row) or ()]
        return packed(point_data(found.explain(row), sides, senses))


def _packed_view(fill: Callable[[], View]) -> bytes:
    return packed(fill().data)


def _tabs(found: Analyses) -> list[Tab]:
    tabs: list[Tab] = []
    coordinates, noun = found.cloud.coordinates, names_of(found.rows)["noun"]
    if coordinates is not None and (noun == "point" or found.cloud.metric != "angular"):
        tabs.append((cloud_view(None), lambda: cloud_view(found.comparison(), coordinates)))
    tabs.append((point_view(), point_view))
    tabs.append((points_view(None, noun), lambda: points_view(found.comparison(), noun)))
    tabs.append((clusters_view(None), lambda: clusters_view(found.comparison())))
    if found.has_sides:
        tabs.append((split_view(None), lambda: split_view(found.split())))
    tabs.append((comparison_view(None), lambda: comparison_view(found.comparison())))
    if found.vocabulary is not None:
        tabs.append((map_view(None), lambda: map_view(found.word_map(), len(found.rows) <= _MOST_SHADED)))
    return tabs
