"""The report: every point with its numbers and clusters, the most telling links, and both experiments."""

from collections.abc import Callable
from typing import Any

from lhgudhi._runtime.atomic import check_writable
from lhgudhi._runtime.types import FilePath, Points
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.types import Data
from lhgudhi.experiments.comparison import Comparison, compare
from lhgudhi.views.figures.style import expect
from lhgudhi.views.pages.cloud import cloud_view
from lhgudhi.views.pages.document import Source, View, names_of, page, start_at, write_page
from lhgudhi.views.pages.experiments import comparison_view, stability_view
from lhgudhi.views.pages.findings import split_view
from lhgudhi.views.pages.packing import list_data
from lhgudhi.views.pages.points import clusters_view, point_data, points_view
from lhgudhi.words.split import SplitNeighborhoods
from lhgudhi.words.survey import Survey, searched_for_split


def write_report(
    X: Data,
    path: FilePath,
    words: Points | None = None,
    comparison: Comparison | None = None,
    *,
    source: Source = None,
    **options: Any,
) -> None:
    """Write a self-contained HTML report on an embedding or a point cloud.

    Every point can be found in it, with its neighbours, numbers and clusters. It has pictures of the links of `words`,
    and of the 100 most split words or points with the longest bars, or of 40 shells.
    Its stability experiment runs two trials a level, on at most the first 2,000 points, and says so.
    `comparison` is `compare(X, **options)` by default. `source` names the data on the page.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> import pathlib, tempfile
    >>> words = lh.load_embedding("sample:bank").take(range(12))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "report.html")
    ...     lh.write_report(words, path)
    ...     "Local homology report" in path.read_text("utf-8")
    True
    """
    check_writable(path)
    if comparison is None:
        X = searched_for_split(X, options)
        comparison = compare(X, **options)
    expect(comparison, Comparison)
    write_survey(Survey(X, comparison, words), path, source)


def analysis_views(
    cloud: Cloud, both: Callable[[], Comparison], split: Callable[[], SplitNeighborhoods] | None
) -> list[View]:
    """The tabs that a report and the explorer share."""
    noun, views = names_of(cloud.rows)["noun"], []
    if cloud.coordinates is not None and (noun == "point" or cloud.metric != "angular"):
        views.append(cloud_view(both, cloud.coordinates))
    views += [points_view(both, noun), clusters_view(both)]
    return [*views, *([split_view(split)] if split else []), comparison_view(both)]


def write_survey(survey: Survey, path: FilePath, source: Source, opening: View | str | None = None) -> None:
    """`opening` is the tab to open on: a further one, which comes first, or the id of one."""
    both, rows, split = survey.both, survey.both.rows, survey.split
    points, faults = {}, {}
    for row in survey.chosen:
        try:
            points[row] = point_data(survey.link(row))
        except ValueError as fault:  # one crowded link must not cost the whole report
            faults[row] = f"Its link cannot be shown: {fault}."
    views = analysis_views(survey.cloud, lambda: both, None if split is None else lambda: split)
    shared = {"epsilon": both.fixed.epsilon_, "points": points, "faults": faults, "pictured": list(points)}
    if split is None:
        shared["nearest"] = list_data(*survey.nearest())
    start = start_at(rows, int(rows.numbers[survey.chosen[0]]))
    if isinstance(opening, View):
        views, start = [opening, *views], {}
    elif opening is not None:
        start["view"] = opening
    elif views[0].id == "cloud" and not survey.asked:
        start = {}
    shared |= names_of(rows) | {"start": start}
    views.append(stability_view(survey))
    write_page(page("Local homology report", both.headline(), views, shared, source), path)
