"""The saved pages: the report on an input, and one result alone."""

from collections.abc import Callable
from typing import Any

from lhgudhi._runtime.atomic import check_writable
from lhgudhi._runtime.types import FilePath, Point, Points
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.experiments.comparison import Comparison, compare
from lhgudhi.mapper.graph import Mapper
from lhgudhi.results.base import Result, has_strata
from lhgudhi.views.figures.style import expect
from lhgudhi.views.pages.cloud import cloud_view
from lhgudhi.views.pages.document import Source, View, list_data, names_of, page, start_at, write_page
from lhgudhi.views.pages.experiments import comparison_view, stability_view
from lhgudhi.views.pages.findings import change_view, senses_view, split_view
from lhgudhi.views.pages.points import clusters_view, point_data, points_view
from lhgudhi.views.pages.word_map import map_view
from lhgudhi.words.change import EmbeddingChange
from lhgudhi.words.senses.contextual import ContextualSenses
from lhgudhi.words.senses.corpus import TextSenses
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


def write_html(result: Result, path: FilePath, word: Point | None = None, *, source: Source = None) -> None:
    """Write a result as one page that can be searched and browsed, and needs no network.

    It takes a map, a `SplitNeighborhoods`, an `EmbeddingChange`, a `ContextualSenses`, a `TextSenses`, or the
    strata of points with coordinates. For both clusterings and their links see `write_report`.

    Parameters
    ----------
    word : str or int, optional
        The word or row on which the page opens.
    source : str or list of str, optional
        What the page, and whatever is saved from it, calls the data. Give two names for two embeddings.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "split.html")
    ...     lh.write_html(lh.SplitNeighborhoods().fit(lh.load_embedding("sample:bank")), path)
    ...     "Split neighbourhoods" in path.read_text("utf-8")
    True
    """
    check_writable(path)
    view, names = _view_of(result)
    if word is not None:
        by_word = isinstance(result, ContextualSenses | TextSenses)
        names["start"] = {"point": word} if by_word else start_at(result.rows, word)
    write_page(page(view.title, result.headline(), [view], names, source), path)


def _view_of(result: Result) -> tuple[View, dict[str, object]]:
    match result:
        case Mapper():
            return map_view(lambda: result), names_of(result.rows)
        case SplitNeighborhoods():
            return split_view(lambda: result), names_of(result.rows)
        case EmbeddingChange():
            return change_view(result), names_of(result.rows)
        case ContextualSenses():
            view = senses_view([result], [len(result.use_labels_)], None)
            return view, {"noun": "word", "names": [result.word_ or "the word"]}
        case TextSenses():
            models = list(result.models.values())
            shifts = result.shift_table if hasattr(models[0], "shift_") else None
            view = senses_view(models, [result.counts[word] for word in result.models], shifts)
            return view, {"noun": "word", "names": list(result.models)}
        case Clusterer():
            if not has_strata(result) or result.points_ is None:
                raise ValueError("only strata of points with coordinates have a page; use write_report")
            return cloud_view(lambda: result, result.points_), names_of(result.rows)
    raise TypeError(f"a {type(result).__name__} has no page of its own; see write_report")
