"""The views of the two experiments: fixed against persistent clustering, and stability."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from lhgudhi.experiments.agreement import METHODS
from lhgudhi.experiments.comparison import LONG_BARS, Comparison
from lhgudhi.experiments.stability import Stability
from lhgudhi.results.base import has_strata
from lhgudhi.views.figures.style import distance_unit, unit
from lhgudhi.views.pages.document import View, names_of
from lhgudhi.views.pages.packing import frame_data
from lhgudhi.words.survey import Survey

if TYPE_CHECKING:
    import pandas as pd

_MOST_FEATURES = 500


def _chart(title: str, axis: str, frame: "pd.DataFrame", names: dict[str, str]) -> dict[str, object]:
    """A line for each named column that was measured, with its `_std` as a band."""
    lines = [
        {
            "name": name,
            "colour": colour,
            "values": frame[column].to_numpy(float),
            "spread": frame[f"{column}_std"].to_numpy(float) if f"{column}_std" in frame else None,
        }
        for colour, (column, name) in enumerate(names.items())
        if column in frame and frame[column].notna().any()
    ]
    return {"title": title, "axis": axis, "xs": frame.index.to_numpy(float), "lines": lines}


def _data(
    notes: list[str], charts: list[dict[str, object]], tables: "dict[str, pd.DataFrame]"
) -> dict[str, object]:
    return {
        "notes": notes,
        "charts": [chart for chart in charts if chart["lines"]],
        "tables": [[title, frame_data(frame)] for title, frame in tables.items() if len(frame)],
    }


def comparison_view(both: Callable[[], Comparison]) -> View:
    about = "How much the clusters at one fixed ε depend on that choice, and which of their features last."
    title = "Fixed against persistent"
    return View("comparison", "experiment", title, about, lambda: _comparison(both()), "comparison")


def _comparison(both: Comparison) -> dict[str, object]:
    features = both.shown_features
    persists = features.pop("persists")
    lasting, brief = features[persists], features[~persists][::-1]
    notes = [
        f"The adjusted Rand index (ARI) of the two is {both.agreement:.2f}; 1 is equality and 0 is chance.",
        f"Of the {len(features):,} features at ε, {len(lasting):,} have long bars. Here {LONG_BARS}.",
    ]
    lines = {
        "ari_with_fixed": "agreement with the chosen ε (ARI)",
        "ari_with_persistent": "agreement with persistent clusters (ARI)",
        "singleton_share": "share that are alone",
        "betti_changed": "share whose Betti numbers changed",
    }
    chart = _chart("Fixed-ε clusters across the window", f"ε ({unit(both)})", both.across_window, lines)
    tables = {"Clusters": both.summary, "Fixed ε across the window": both.across_window}
    if len(both.scores):
        tables["Against the true labels"] = both.scores
    if has_strata(both):
        tables["Persistent strata"] = both.persistent.strata_
    for title, frame in ("Features with long bars", lasting), ("The shortest bars", brief):
        part = f" ({_MOST_FEATURES} of {len(frame):,})" if len(frame) > _MOST_FEATURES else ""
        tables[title + part] = frame.head(_MOST_FEATURES)
    return _data(notes, [chart], tables)


def stability_view(survey: Survey) -> View:
    about = "Both clusterings again on disturbed copies of the data. The less they change, the more they can be trusted."
    return View("stability", "experiment", "Stability", about, lambda: _stability(survey))


def _stability(survey: Survey) -> dict[str, object]:
    try:
        result = survey.stability()
    except ValueError as fault:
        return _data([f"Not tested: {fault}."], [], {})
    total, noun = len(survey.cloud.rows), names_of(survey.cloud.rows)["noun"]
    scope = f"Run on all {total:,} {noun}s, at the scales of this analysis."
    if survey.is_partial:
        scope = (
            f"Run on only the first {len(result.rows):,} of the {total:,} {noun}s, at their own automatic scales, "
            "so these are not the clusters of the other tabs. “lhgudhi stability” tests them all."
        )
    notes = [scope, f"{result.headline()}. Lines are means, and bands one standard deviation."]
    # Its tables are made to be read, so their figures are exported apart, as numbers.
    figures = frame_data(result.summary.join(result.paired.add_prefix("paired_")))
    return _data(notes, _stability_charts(result), result.tables()) | {"figures": figures}


def _stability_charts(result: Stability) -> list[dict[str, object]]:
    def by_method(column: str) -> dict[str, str]:
        return {column.format(method): name for method, name in METHODS.items()}

    shifts = {"barcode_shift": "largest", "mean_barcode_shift": "mean", "t": "bound t"}
    charts = {
        "Agreement with the clean labels (ARI)": by_method("ari_{}"),
        "The same outside the largest cluster": by_method("ari_{}_rest"),
        "Number of clusters": by_method("clusters_{}"),
        "Share whose Betti numbers changed": {"betti_changed": "fixed ε"},
        f"Shift of barcodes ({unit(result)})": shifts,
        f"Shift of merge heights ({unit(result)})": {"height_shift": "largest", "height_bound": "bound 2t"},
    }
    axis = "share dropped" if result.parameters["kind"] == "drop" else f"noise ({distance_unit(result)})"
    summary = result.summary.sort_index()
    return [_chart(title, axis, summary, names) for title, names in charts.items()]
