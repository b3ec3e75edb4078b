"""One offline page: links with a slider, then the comparison and the stability experiment."""

import base64
import functools
import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from lhgudhi._runtime.atomic import check_writable, replacing
from lhgudhi.data.cloud import Cloud
from lhgudhi.experiments.comparison import Comparison, compare
from lhgudhi.experiments.stability import stability
from lhgudhi.views.figures import clusters as cluster_figures
from lhgudhi.views.figures.link_layout import link_layout
from lhgudhi.views.figures.style import COLOURS, expect, short
from lhgudhi.views.pages.page import page
from lhgudhi.views.terminal import cell_text
from lhgudhi.words.explanation import Explanation, explain

_MOST_LINKS = 300
_MOST_TESTED = 2000
_NEIGHBOURS = 40


def write_report(
    X: Any, path: Any, words: Any = None, comparison: Comparison | None = None, **options: Any
) -> None:
    """Write a self-contained HTML report on an embedding or a point cloud.

    It holds the links of `words`, and of those with the longest bars, 300 in all. Its stability experiment
    runs five trials a level on the first 2,000 points. `comparison` is `compare(X, **options)` by default.
    """
    check_writable(path)
    both = compare(X, **options) if comparison is None else comparison
    expect(both, Comparison)
    shared = {
        name: value
        for name, value in both.fixed.get_params().items()
        if name not in ("epsilon", "max_degree", "checkpoint")
    }
    cloud, columns = both.fixed.read(X), both._columns()
    if len(cloud.rows) != len(both._rows):
        raise ValueError("the comparison was made from other points")
    lengths = sum(
        column for name, column in columns.items() if name.startswith("length_") and name != "length_0"
    )
    asked = [] if words is None else cloud.rows.indices(words).tolist()
    rows = list(dict.fromkeys([*asked, *np.argsort(-lengths, kind="stable").tolist()]))[
        : max(_MOST_LINKS, len(asked))
    ]
    links, faults = [], []
    for row in rows:
        try:
            links.append(_link(explain(cloud, cloud.rows.name(row), n_neighbors=_NEIGHBOURS, **shared)))
        except ValueError as fault:  # one crowded link must not cost the whole report
            faults.append(f"{cloud.rows.describe(row)}: {fault}")
    notes = []
    if len(rows) < len(cloud.rows):
        notes.append(f"Shown here: the {len(rows)} that were asked for or have the longest bars.")
    if faults:
        notes.append(f"Left out: {len(faults)}, such as {faults[0]}.")
    data = {
        "headline": both.headline(),
        "coverage": " ".join(notes),
        "unit": both.unit,
        "colours": COLOURS,
        "links": links,
        "sections": [_comparison(both), _stability(cloud, both, shared)],
    }
    with replacing(path) as file:
        file.write(page("report", "Local homology report", data).encode())


def _link(link: Explanation) -> dict[str, Any]:
    entries, times, high = link.distances, link._times, link.last_scale
    # Early edges are drawn short, so that the picture suits every position of the slider.
    lengths = 1 + 2 * np.searchsorted(np.sort(times), times) / max(len(times), 1)
    labels = [" – ".join(short(word, 14) for word in bar.begins) for bar in link.bars]
    return {
        "word": short(link.word, 60),
        "words": list(map(short, link.neighbors)),
        "entries": entries,
        "edges": [[*ends, time] for ends, time in zip(link._edges.tolist(), times.tolist())],
        "places": link_layout(len(entries), link._edges, lengths).round(3),
        "bars": [[*bar[:3], label] for bar, label in zip(link.bars, labels) if bar.degree],
        "low": entries[0] - ((high - entries[0]) or abs(high)) / 30 if len(entries) else 0,
        "high": high,
        "epsilon": link.epsilon,
    }


def _picture(name: str, plot: Callable[..., Any]) -> tuple[str, str]:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure, file = Figure((6.4, 4.6), layout="constrained"), io.BytesIO()
    # The browser sets the text, as it has fonts for scripts that matplotlib's lacks.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        plot(ax=figure.add_subplot())
        figure.savefig(file, format="svg", metadata={"Date": None})
    return name, "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()


def _table(title: str, frame: Any) -> dict[str, Any]:
    frame = frame.reset_index()
    rows = [list(map(cell_text, row)) for row in frame.itertuples(index=False)]
    return {"title": title, "columns": [str(name).replace("_", " ") for name in frame.columns], "rows": rows}


def _comparison(both: Comparison) -> dict[str, Any]:
    plots = {
        "fixed clusters across the window": both._window
        and functools.partial(cluster_figures.plot_comparison, both),
        "the merge tree": len(both._rows) > 1
        and functools.partial(cluster_figures.plot_merge_tree, both, 28),
    }
    features = both.features
    lasting, brief = (
        features[features["persists"] == kept].drop(columns="persists") for kept in (True, False)
    )
    return {
        "title": "Fixed ε against persistent clustering",
        "text": f"Of the {len(features):,} features at ε, {len(lasting):,} persist; "
        "the others are shorter than twice the tolerance, and are accidents of the scale. "
        "A bar that outlives the computed scales dies at inf.",
        "figures": [_picture(name, plot) for name, plot in plots.items() if plot],
        "tables": [
            _table("Clusters", both.summary),
            _table("Features that persist", lasting.head(10)),
            _table("The briefest accidents", brief[::-1].head(10)),
        ],
    }


def _stability(cloud: Cloud, both: Comparison, shared: dict[str, Any]) -> dict[str, Any]:
    scales = {
        "epsilon": both.fixed.epsilon_,
        "window": both.persistent.window_,
        "tolerance": both.persistent.tolerance_,
    }
    part = len(cloud) > _MOST_TESTED
    tested = cloud.first(_MOST_TESTED)
    kind = "move" if cloud.metric in ("angular", "euclidean", "precomputed") else "drop"
    arguments: dict[str, Any] = shared | ({} if part else scales)
    title = "Stability under noise"
    try:
        result = stability(tested, n_trials=5, kind=kind, max_degree=both.fixed.max_degree, **arguments)
    except ValueError as fault:
        return {"title": title, "text": f"Not tested: {fault}.", "figures": [], "tables": []}
    plot = functools.partial(cluster_figures.plot_stability, result)
    return {
        "title": title,
        "text": result.headline()
        + (". These are the first points alone, at their own automatic scales." if part else "."),
        "figures": [
            _picture(panel, functools.partial(plot, panel)) for panel in cluster_figures.STABILITY_PANELS[:4]
        ],
        "tables": [_table(*titled) for titled in result.tables().items()],
    }
