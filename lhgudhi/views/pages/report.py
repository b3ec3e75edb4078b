"""The report: every point with its numbers and clusters, the most telling links, and both experiments."""

from typing import Any

from lhgudhi._runtime.atomic import check_writable
from lhgudhi._runtime.types import FilePath, Points
from lhgudhi.data.types import Data
from lhgudhi.experiments.comparison import Comparison, compare
from lhgudhi.views.figures.style import expect
from lhgudhi.views.pages.cloud import cloud_view
from lhgudhi.views.pages.document import View, names_of, page, write_page
from lhgudhi.views.pages.experiments import comparison_view, stability_view
from lhgudhi.views.pages.findings import split_view
from lhgudhi.views.pages.points import clusters_view, point_data, points_view
from lhgudhi.words.survey import Survey


def write_report(
    X: Data, path: FilePath, words: Points | None = None, comparison: Comparison | None = None, **options: Any
) -> None:
    """Write a self-contained HTML report on an embedding or a point cloud.

    Every point can be found in it, with its numbers and clusters. It has pictures of the links of `words`, and of the
    100 most split words or points with the longest bars, or of 40 shells.
    Its stability experiment runs two trials a level, on at most the first 2,000 points, and says so.
    `comparison` is `compare(X, **options)` by default.

    Returns
    -------
    None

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
    both = compare(X, **options) if comparison is None else comparison
    expect(both, Comparison)
    write_page(report_page(Survey(X, both, words)), path)


def report_page(survey: Survey, opening: View | None = None) -> str:
    """`opening` is a further tab, which comes first."""
    both, rows = survey.both, survey.both.rows
    points, faults = {}, {}
    for row in survey.chosen:
        try:
            points[row] = point_data(survey.link(row), survey.sides(row))
        except ValueError as fault:  # one crowded link must not cost the whole report
            faults[row] = f"Its link cannot be shown: {fault}."
    views = [] if opening is None else [opening]
    coordinates = survey.cloud.coordinates
    if coordinates is not None and (rows.words is None or both.metric_ != "angular"):
        views.append(cloud_view(both, coordinates))
    views += [points_view(both, names_of(rows)["noun"]), clusters_view(both)]
    if survey.split is not None:
        views.append(split_view(survey.split))
    views += [comparison_view(both), stability_view(survey)]
    shared = {"epsilon": both.fixed.epsilon_, "points": points, "faults": faults, "pictured": list(points)}
    first = survey.chosen[0]
    start: dict[str, object] = {"point": str(rows.name(first)), "row": first}
    if opening is not None or (views[0].id == "cloud" and not survey.asked):
        start = {}
    return page("Local homology report", both.headline(), views, names_of(rows) | shared | {"start": start})
