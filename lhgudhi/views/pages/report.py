"""One offline page: links with a slider, then the comparison and the stability experiment."""

import base64
import functools
import io
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from lhgudhi._runtime.atomic import check_writable, replacing
from lhgudhi._runtime.types import FilePath, Points
from lhgudhi.data.types import Data
from lhgudhi.experiments.comparison import Comparison, compare
from lhgudhi.views.figures import clusters as cluster_figures
from lhgudhi.views.figures.link_layout import link_layout
from lhgudhi.views.figures.style import COLOURS, expect, short
from lhgudhi.views.pages.page import page
from lhgudhi.views.terminal import cell_text
from lhgudhi.words.explanation import Explanation
from lhgudhi.words.survey import Survey

if TYPE_CHECKING:
    import pandas as pd


def write_report(
    X: Data, path: FilePath, words: Points | None = None, comparison: Comparison | None = None, **options: Any
) -> None:
    """Write a self-contained HTML report on an embedding or a point cloud.

    It holds the links of `words`, and of the most split or those with the longest bars, 300 in all, or 40 shells.
    Its stability experiment runs five trials a level on the first 2,000 points.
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
    survey = Survey(X, both, words)
    links, faults = [], []
    for row in survey.chosen:
        try:
            links.append(_link(survey.link(row)))
        except ValueError as fault:  # one crowded link must not cost the whole report
            faults.append(f"{both.rows.describe(row)}: {fault}")
    notes = []
    if len(survey.chosen) < len(both.rows):
        reason = "have the longest bars" if survey.split is None else "are the most split"
        notes.append(f"Shown here: the {len(survey.chosen)} that were asked for or {reason}.")
    if faults:
        notes.append(f"Left out: {len(faults)}, such as {faults[0]}.")
    data = {
        "headline": both.headline(),
        "coverage": " ".join(notes),
        "noun": "point" if both.rows.words is None else "word",
        "shells": both.link_ == "shell",
        "unit": both.unit,
        "colours": COLOURS,
        "links": links,
        "sections": [*_splits(survey), _comparison(both), _stability(survey)],
    }
    with replacing(path) as file:
        file.write(page("report", "Local homology report", data).encode())


def _link(link: Explanation) -> dict[str, object]:
    entries, times, high = link.distances, link.edge_times, link.last_scale
    # Early edges are drawn short, so that the picture suits every position of the slider.
    lengths = 1 + 2 * np.searchsorted(np.sort(times), times) / max(len(times), 1)
    labels = [" – ".join(short(word, 14) for word in bar.begins) for bar in link.bars]
    return {
        "word": short(link.word, 60),
        "words": list(map(short, link.neighbors)),
        "entries": entries,
        "edges": [[*ends, time] for ends, time in zip(link.edges.tolist(), times.tolist())],
        "places": link_layout(len(entries), link.edges, lengths).round(3),
        "bars": [[*bar[:3], label] for bar, label in zip(link.bars, labels) if bar.degree],
        "low": entries[0] - ((high - entries[0]) or abs(high)) / 30 if len(entries) else 0,
        "high": high,
        "epsilon": link.epsilon,
    }


def _picture(
    name: str, plot: Callable[..., object], size: tuple[float, float] = (6.4, 4.6)
) -> tuple[str, str]:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure, file = Figure(size, layout="constrained"), io.BytesIO()
    # The browser sets the text, as it has fonts for scripts that matplotlib's lacks.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        plot(ax=figure.add_subplot())
        figure.savefig(file, format="svg", metadata={"Date": None})
    return name, "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()


def _table(title: str, frame: "pd.DataFrame") -> dict[str, object]:
    frame = frame.reset_index()
    rows = [list(map(cell_text, row)) for row in frame.itertuples(index=False)]
    return {"title": title, "columns": [str(name).replace("_", " ") for name in frame.columns], "rows": rows}


def _splits(survey: Survey) -> list[dict[str, object]]:
    if survey.split is None:
        return []
    text = "Words whose neighbours fall into two unrelated sides, beyond what is usual at their density."
    tables = [_table("The most split", survey.split.top())]
    return [{"title": "Split neighbourhoods", "text": text, "figures": [], "tables": tables}]


def _comparison(both: Comparison) -> dict[str, object]:
    figures = []
    if cluster_figures.shows_clouds(both):
        plot = functools.partial(cluster_figures.plot_comparison, both)
        figures.append(_picture("the strata of both methods", plot, (10, 6)))
    elif not both.across_window.empty:
        plot = functools.partial(cluster_figures.plot_comparison, both)
        figures.append(_picture("fixed clusters across the window", plot))
    if (
        len(both.rows) > 1 and both.link_ != "shell"
    ):  # where the first merges only join those that share a shell
        plot = functools.partial(cluster_figures.plot_merge_tree, both, 28)
        figures.append(_picture("the merge tree", plot))
    strata = [both.persistent.strata_] if both.link_ == "shell" else []
    features = both.features
    persists = features.pop("persists")
    lasting, brief = features[persists], features[~persists]
    return {
        "title": "Fixed ε against persistent clustering",
        "text": f"Of the {len(features):,} features at ε, {len(lasting):,} persist; "
        "the others are shorter than twice the tolerance, and are accidents of the scale. "
        "A bar that outlives the computed scales dies at inf.",
        "figures": figures,
        "tables": [
            _table("Clusters", both.summary),
            *(_table("The largest persistent strata", frame.nlargest(20, "size")) for frame in strata),
            _table("Features that persist", lasting.head(10)),
            _table("The briefest accidents", brief[::-1].head(10)),
        ],
    }


def _stability(survey: Survey) -> dict[str, object]:
    title = "Stability under noise"
    try:
        result = survey.stability()
    except ValueError as fault:
        return {"title": title, "text": f"Not tested: {fault}.", "figures": [], "tables": []}
    plot = functools.partial(cluster_figures.plot_stability, result)
    note = " These are the first points alone, at their own automatic scales." if survey.is_partial else ""
    return {
        "title": title,
        "text": f"{result.headline()}.{note}",
        "figures": [
            _picture(panel, functools.partial(plot, panel))
            for panel in cluster_figures.stability_panels(result)
        ],
        "tables": [_table(*titled) for titled in result.tables().items()],
    }
