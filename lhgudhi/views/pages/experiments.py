"""The views of the two experiments: fixed against persistent clustering, and stability."""

from collections.abc import Callable

import pandas as pd

from lhgudhi.experiments.comparison import Comparison, printed_tables
from lhgudhi.results.base import has_strata
from lhgudhi.views.figures.clusters import STABILITY_PANELS, WINDOW_CURVES, noise_axis
from lhgudhi.views.figures.style import unit
from lhgudhi.views.pages.document import View, frame_data, names_of
from lhgudhi.words.survey import Survey

_MOST_FEATURES = 500


def _chart(title: str, axis: str, frame: pd.DataFrame, names: dict[str, str]) -> dict[str, object]:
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
    notes: list[str], charts: list[dict[str, object]], tables: dict[str, pd.DataFrame]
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
    note = f"The adjusted Rand index (ARI) of the two is {both.agreement:.2f}; 1 is equality and 0 is chance."
    chart = _chart(
        "Fixed-ε clusters across the window", f"ε ({unit(both)})", both.across_window, WINDOW_CURVES
    )
    strata = {"Persistent strata": both.persistent.strata_} if has_strata(both) else {}
    return _data([note], [chart], strata | printed_tables(both, _MOST_FEATURES))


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
    charts = [
        _chart(
            f"{title}: {quantity.format(unit(result))}",
            noise_axis(result),
            result.summary.sort_index(),
            curves,
        )
        for title, quantity, curves in STABILITY_PANELS.values()
    ]
    return _data(notes, charts, result.tables()) | {"figures": figures}
