"""Results as tables for the terminal. The commands load this module only when they print."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lhgudhi.results.base import Result, has_strata
from lhgudhi.results.clusters import MIDDLING, bar_lengths, homology_text, middling, with_homology
from lhgudhi.views.text import betti_text, short, some, visible

if TYPE_CHECKING:
    from lhgudhi.estimators.clusterer import Clusterer
    from lhgudhi.experiments.comparison import Comparison
    from lhgudhi.experiments.sweep import Sweep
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
        made.add_row(*(Text(_cell_text(value)) for value in row))
    return made


def _cell_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "–" if np.isnan(value) else f"{value:.4g}"
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    return visible(value) if value else ""


def frame_table(title: str, frame: pd.DataFrame) -> Table:
    frame = frame.reset_index()
    return table(
        title, [str(name).replace("_", " ") for name in frame.columns], frame.itertuples(index=False)
    )


def result_tables(result: Result) -> Iterator[str | Table]:
    yield visible(result.headline())
    yield from (frame_table(title, frame) for title, frame in result.tables().items())


def names_table(title: str, frame: pd.DataFrame) -> Table:
    """A frame whose text is the names of rows. These may be whole documents, and are cut."""

    def cut(cell: object) -> object:
        return short(cell, 100) if cell and isinstance(cell, str) else cell

    return frame_table(title, frame.map(cut).rename(index=lambda name: short(name, 100)))


def _noun(result: Result) -> str:
    return "point" if result.rows.words is None else "word"


def strata_table(title: str, model: "Clusterer", top: int) -> Table:
    """The largest regular strata, then the largest singular ones."""
    strata = model.strata_
    shown = strata.sort_values(["kind", "size"], ascending=[True, False]).groupby("kind").head(top)
    part = f" (the largest {len(shown)} of {len(strata):,})" if len(shown) < len(strata) else ""
    return frame_table(title + part, shown.rename(index=str, columns={"size": "points"}))


def split_table(split: "SplitNeighborhoods", top: int, words: list[str | int] | None = None) -> Table:
    frame = split.top(top, words)[["score", "horizon", "dimension", "side_1", "side_2"]].round(1)
    return names_table("The most split neighbourhoods", frame)


def _richest_tables(both: "Comparison", top: int) -> Iterator[Table]:
    frame, betti = both.to_frame(), both.fixed.betti_
    rows = np.argsort(-betti[:, 1:].sum(axis=1), kind="stable")[:top]
    fixed = frame.iloc[rows][["neighbors"]].assign(Betti_numbers_by_degree=list(map(betti_text, betti[rows])))
    yield names_table("Richest local homology at the fixed ε", fixed)
    bars = frame.filter(regex=r"^bars_[1-9]\d*$").assign(total_bar_length=bar_lengths(frame))
    yield names_table("Richest local homology over the window", bars.nlargest(top, "total_bar_length"))


def analysis_tables(
    both: "Comparison", split: "SplitNeighborhoods | None", top: int
) -> Iterator[str | Table]:
    if not has_strata(both):
        yield f"Fixed: {both.fixed.headline()}\nPersistent: {both.persistent.headline()}"
        yield from _richest_tables(both, top) if split is None else [split_table(split, top)]
    yield from cluster_tables(both, top)


def cluster_tables(both: "Comparison", top: int) -> Iterator[str | Table]:
    for method, model in ("fixed-ε", both.fixed), ("persistent", both.persistent):
        if has_strata(both):
            yield model.headline()
            yield strata_table(f"The {method} strata", model, top)
        else:
            yield groups_table(f"Largest {method} clusters", model, top)


def groups_table(title: str, model: "Clusterer", top: int) -> Table:
    labels, sizes, homology = model.labels_, np.bincount(model.labels_), with_homology(model)
    largest = np.argsort(-sizes, kind="stable")[: max(1, min(top, (sizes > 1).sum()))]
    if model.rows.words is not None and len(readable := middling(labels)[:top]):
        largest = np.r_[largest[:1][largest[:1] != readable[0]], readable]
        title += f": the first, then those of {MIDDLING[0]} to {MIDDLING[1]} words"
    lines = []
    for label in largest:
        members = np.flatnonzero(labels == label).tolist()
        names = some(map(model.rows.name, members))
        lines.append([str(label), sizes[label], homology_text(homology[members]), names])
    return table(title, ["cluster", "size", "with homology", "members"], lines)


def sweep_frame(result: "Sweep", points: list[int], top: int) -> pd.DataFrame:
    """Like the paper's tables: for chosen points every scale, else the scales where the richest have homology."""
    rich = result.betti[..., 1:].sum(axis=-1)
    rows = result.rows.indices(points) if points else np.argsort(-rich.sum(axis=0), kind="stable")[:top]
    scales = [f"{epsilon:g}{result.unit}" for epsilon in result.epsilons]
    lines = (
        [short(result.rows.name(row), 100), scales[at], betti_text(result.betti[at, row])]
        for row in rows
        for at in np.argsort(-result.epsilons)
        if points or rich[at, row] or not rich.any()
    )
    return pd.DataFrame(lines, columns=[_noun(result), "ε", "Betti numbers by degree"]).set_index(
        _noun(result)
    )


def link_tables(link: "Explanation", top: int, entries: "dict[str, Entry] | None" = None) -> Iterator[Table]:
    parts = {"Components of the link": link.components, "Loops": link.cycles if top else []}
    for (title, found), kind in zip(parts.items(), ["component", "loop"]):
        if found:
            lines = ([number, some(words, 30)] for number, words in enumerate(found, 1))
            yield table(title, [kind, f"{_noun(link)}s"], lines)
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
        rows = ([word, *entry[:2], some(entry.meets) or "nobody"] for word, entry in entries.items())
        yield table(f"Where {_noun(link)}s enter the link", [_noun(link), "ε", "rank", "meets"], rows)
