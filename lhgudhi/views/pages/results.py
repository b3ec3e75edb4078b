"""One result as one page."""

from lhgudhi._runtime.atomic import check_writable
from lhgudhi._runtime.types import FilePath, Point
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.mapper.graph import Mapper
from lhgudhi.results.base import Result, has_strata
from lhgudhi.views.pages import findings
from lhgudhi.views.pages.cloud import cloud_view
from lhgudhi.views.pages.document import Source, View, names_of, page, start_at, write_page
from lhgudhi.views.pages.word_map import map_view
from lhgudhi.words.change import EmbeddingChange
from lhgudhi.words.senses.contextual import ContextualSenses
from lhgudhi.words.senses.corpus import TextSenses
from lhgudhi.words.split import SplitNeighborhoods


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
            return findings.split_view(lambda: result), names_of(result.rows)
        case EmbeddingChange():
            return findings.change_view(result), names_of(result.rows)
        case ContextualSenses():
            view = findings.senses_view([result], [len(result.use_labels_)], None)
            return view, {"noun": "word", "names": [result.word_ or "the word"]}
        case TextSenses():
            models = list(result.models.values())
            shifts = result.shift_table if hasattr(models[0], "shift_") else None
            view = findings.senses_view(models, [result.counts[word] for word in result.models], shifts)
            return view, {"noun": "word", "names": list(result.models)}
        case Clusterer():
            names = names_of(result.rows)
            if not has_strata(result) or result.points_ is None:
                raise ValueError(
                    "only strata of points with coordinates have a page of their own; use write_report"
                )
            return cloud_view(lambda: result, result.points_), names
    raise TypeError(f"a {type(result).__name__} has no page of its own; see write_report")
