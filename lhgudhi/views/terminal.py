"""Results as tables for the terminal."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lhgudhi.experiments.summaries import bar_lengths, richness
from lhgudhi.views.text import betti_text, short, some, visible

if TYPE_CHECKING:
    import pandas as pd

    from lhgudhi._runtime.arrays import Array
    from lhgudhi.data.rows import Rows
    from lhgudhi.estimators.clusterer import Clusterer
    from lhgudhi.experiments.comparison import Comparison
    from lhgudhi.experiments.sweep import Sweep
    from lhgudhi.results.base import Result
    from lhgudhi.words.explanation import Entry, Explanation
    from lhgudhi.words.split import SplitNeighborhoods


def show(*parts: str | Table) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = console.width if console.is_terminal else max(console.width, 120)
    for part in parts:
        console.print(part, "")


def table(title: str, headings: list[str], rows: Iterable[Iterable[object]]) -> Table:
    """Cells are `Text`, which rich never reads as markup."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, title=Text(title, "bold"), title_justify="left")
    made.min_width = min(len(title), 78)
    rows = [list(row) for row in rows]
    for heading, cell in zip(headings, rows[0] if rows else headings):
        made.add_column(Text(heading), justify="left" if isinstance(cell, str) else "right", overflow="fold")
    for row in rows:
        made.add_row(*(Text(cell_text(value)) for value in row))
    return made


def cell_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "–" if np.isnan(value) else f"{value:.4g}"
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    return visible(value) if value else ""


def frame_table(title: str, frame: "pd.DataFrame") -> Table:
    frame = frame.reset_index()
    return table(
        title, [str(name).replace("_", " ") for name in frame.columns], frame.itertuples(index=False)
    )


def names_table(title: str, frame: "pd.DataFrame") -> Table:
    """A frame whose text is the names of rows. These may be whole documents, and are cut."""

    def cut(cell: object) -> object:
        return short(cell, 100) if cell and isinstance(cell, str) else cell

    return frame_table(title, frame.map(cut).rename(index=cut))


def _noun(result: "Result") -> str:
    return "point" if result.rows.words is None else "word"


def _sizes(labels: "Array") -> list[int]:
    sizes = np.bincount(labels)
    return [len(sizes), sizes.max(), (sizes == 1).sum()]


def strata_table(title: str, model: "Clusterer", top: int) -> Table:
    """The largest regular strata, then the largest singular ones."""
    strata = model.strata_
    shown = strata.sort_values(["kind", "size"], ascending=[True, False]).groupby("kind").head(top)
    part = f" (the largest {len(shown)} of {len(strata):,})" if len(shown) < len(strata) else ""
    return frame_table(title + part, shown.rename(index=str, columns={"size": "points"}))


def compared_strata(both: "Comparison", top: int) -> Iterator[str | Table]:
    for title, model in [("Fixed-ε strata", both.fixed), ("Persistent strata", both.persistent)]:
        yield model.headline()
        yield strata_table(title, model, top)


def split_table(split: "SplitNeighborhoods", top: int, words: list[str | int] | None = None) -> Table:
    frame = split.top(top, words)[["score", "horizon", "dimension", "side_1", "side_2"]].round(1)
    return names_table("The most split neighbourhoods", frame)


def _richest_tables(both: "Comparison", top: int) -> Iterator[Table]:
    fixed, persistent, rows, noun = both.fixed, both.persistent, both.rows, _noun(both)
    frame, degrees = both.to_frame(), range(1, persistent.barcodes_.width)
    columns = {name: column.to_numpy() for name, column in frame.items()}
    yield table(
        "Richest local homology at the fixed ε",
        [noun, "neighbours", "Betti numbers by degree"],
        (
            [short(rows.name(row), 100), columns["neighbors"][row], betti_text(fixed.betti_[row])]
            for row in np.argsort(-richness(fixed.betti_), kind="stable")[:top]
        ),
    )
    lengths = bar_lengths(frame)
    yield table(
        "Richest local homology over the window",
        [noun, "total bar length", *(f"bars in degree {degree}" for degree in degrees)],
        (
            [
                short(rows.name(row), 100),
                lengths[row],
                *(columns[f"bars_{degree}"][row] for degree in degrees),
            ]
            for row in np.argsort(-lengths, kind="stable")[:top]
        ),
    )


def has_strata(result: object) -> bool:
    from lhgudhi.results import base  # not at start-up: it loads numba

    return base.has_strata(result)


def analysis_tables(
    both: "Comparison", split: "SplitNeighborhoods | None", top: int
) -> Iterator[str | Table]:
    fixed, persistent, rows, unit, noun = both.fixed, both.persistent, both.rows, both.unit, _noun(both)
    low, high = persistent.window_
    if has_strata(both):
        yield from compared_strata(both, top)
        return
    radius = f"ε = {fixed.epsilon_:.4g}{unit} ({len(fixed.edges_):,} edges)"
    window = f"window {low:.4g}{unit} to {high:.4g}{unit}, tolerance {persistent.tolerance_:.3g}{unit}"
    yield table(
        f"Scales for {rows.counted().replace('point', noun)} ({both.metric_} metric)",
        ["method", "scale", "clusters", "largest", "singletons"],
        [["fixed ε", radius, *_sizes(fixed.labels_)], ["persistent", window, *_sizes(persistent.labels_)]],
    )
    yield from _richest_tables(both, top) if split is None else [split_table(split, top)]
    yield from cluster_tables(both, top)


def cluster_tables(both: "Comparison", top: int) -> Iterator[Table]:
    from lhgudhi.results.clusters import with_homology

    if not has_strata(both):
        for method, model in [("fixed-ε", both.fixed), ("persistent", both.persistent)]:
            yield groups_table(
                f"Largest {method} clusters", "cluster", model.labels_, both.rows, top, with_homology(model)
            )


def groups_table(
    title: str, kind: str, labels: "Array", rows: "Rows", top: int, homology: "Array | None" = None
) -> Table:
    from lhgudhi.results.clusters import MIDDLING, homology_text, middling  # not at start-up: it loads numba

    sizes = np.bincount(labels)
    largest = np.argsort(-sizes, kind="stable")[: max(1, min(top, (sizes > 1).sum()))]
    if rows.words is not None and len(readable := middling(labels)[:top]):
        largest = np.r_[largest[:1][largest[:1] != readable[0]], readable]
        title += f": the first, then those of {MIDDLING[0]} to {MIDDLING[1]} words"
    lines = []
    for label in largest:
        members = np.flatnonzero(labels == label)
        note = [] if homology is None else [homology_text(homology[members])]
        lines.append([str(label), sizes[label], *note, some(map(rows.name, members.tolist()))])
    return table(title, [kind, "size", *["with homology"] * (homology is not None), "members"], lines)


def sweep_table(result: "Sweep", points: list[int], top: int) -> Table:
    """Like the paper's tables: for chosen points every scale, else the scales where the richest have homology."""
    rich = richness(result.betti)
    rows = result.rows.indices(points) if points else np.argsort(-rich.sum(axis=0), kind="stable")[:top]
    lines = (
        [
            short(result.rows.name(row), 100),
            f"{result.epsilons[scale]:g}{result.unit}",
            betti_text(result.betti[scale, row]),
        ]
        for row in rows
        for scale in np.argsort(-result.epsilons)
        if points or rich[scale, row] or not rich.any()
    )
    return table("Local homology by scale", [_noun(result), "ε", "Betti numbers by degree"], lines)


def link_tables(link: "Explanation", top: int, entries: "dict[str, Entry] | None" = None) -> Iterator[Table]:
    for title, kind, found in (
        (
            "Components of the link",
            "component",
            link.components,
        ),
        ("Loops", "loop", link.cycles if top else []),
    ):
        if found:
            yield table(
                title,
                [kind, f"{_noun(link)}s"],
                ([number, some(words, 30)] for number, words in enumerate(found, 1)),
            )
    if top:
        bars = link.to_frame().reset_index()
        # At a radius, early bars only tell how its sample closes up.
        start = link.epsilon if has_strata(link) else -np.inf
        lengths = bars["death"].clip(upper=link.horizon) - bars["birth"].clip(lower=start)
        longest = lengths[lengths >= 0].nlargest(top).index.sort_values()
        since = " from ε" if has_strata(link) else ""
        title = f"The longest {len(longest)} of {len(bars)} bars{since} up to {link.horizon:.4g}{link.unit}"
        cut = f"after {link.horizon:.4g}" if link.horizon < np.inf else "never"
        bars["death"] = [cut if np.isinf(death) else f"{death:.4g}" for death in bars["death"]]
        yield names_table(title, bars.loc[longest].set_index("degree"))
    if entries:
        rows = (
            [word, entry.epsilon, entry.rank, some(entry.meets) or "nobody"]
            for word, entry in entries.items()
        )
        yield table(f"Where {_noun(link)}s enter the link", [_noun(link), "ε", "rank", "meets"], rows)
