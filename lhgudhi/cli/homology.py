"""Commands for local homology and clustering."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs, Panel, spatial
from lhgudhi.cli.strata import strata_panels
from lhgudhi.views import terminal

if TYPE_CHECKING:
    from lhgudhi.views.pages.document import View

Shown = Annotated[list[str] | None, Option(help="A word or row number to show. Repeatable.")]


def _compared(
    source: str,
    out: o.Out,
    word: Shown,
    scales: o.Scales,
    links: o.Clusters,
    given: o.Input,
    engine: o.Engine,
    brief: bool,
    opening: "View | str | None" = None,
    truth: str | None = None,
) -> "tuple[lh.Comparison, Callable[[], lh.SplitNeighborhoods | None]]":
    """The comparison, and a way to its split neighbourhoods that does not repeat the report's work."""
    from lhgudhi.words.survey import Survey, searched_for_split, split_of

    outputs = Outputs(out, f"{TABLES} {FIGURES} .html .tex", source, given)
    parsed, data = scales.parsed() | links.parsed(), given.load(source, engine.metric)
    shown = [o.point(data, text) for text in word or []]
    n_scales = 0 if brief and not outputs.wants(f"{FIGURES} .html .tex") else 7
    reader = lh.LocalHomology(**vars(engine))
    cloud: Any = reader.read(data)
    if (brief or outputs.wants(".html")) and engine.checkpoint is None:  # or the search could not be resumed
        cloud = searched_for_split(cloud, reader.work())
    both = lh.compare(cloud, n_scales=n_scales, truth=truth, **parsed, **vars(engine))
    panels: list[Panel] = [partial(lh.plot_comparison, both)]
    if not terminal.has_strata(both):
        panels.append(partial(lh.plot_merge_tree, both, 28))

    # Made only when the report is due, so that its faults cost none of the other files.
    survey = cache(partial(Survey, cloud, both, shown))

    def report(path: Path) -> None:
        from lhgudhi.views.pages.document import write_page
        from lhgudhi.views.pages.report import report_page

        write_page(report_page(survey(), source, opening), path)

    outputs.write(both, panels, html=report, tex=both.to_latex)
    return both, lambda: survey().split if outputs.wants(".html") else split_of(cloud, both)


def analyze(
    source: o.Source,
    top: o.Top = 10,
    out: o.Out = None,
    word: Shown = None,
    *,
    scales: o.Scales,
    links: o.Clusters,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Local homology and clusters, fixed and persistent.

    --out takes .csv, .json, .lhg, a figure, or .html for an interactive report, which opens on --word.
    """
    _show_analysis(*_compared(source, out, word, scales, links, given, engine, brief=True), top)


def _show_analysis(
    both: "lh.Comparison", split: "Callable[[], lh.SplitNeighborhoods | None]", top: int
) -> None:
    terminal.show(*terminal.analysis_tables(both, split(), top))


def compare(
    source: o.Source,
    truth: Annotated[
        str | None, Option(help="Score against the labels in this column of the source.")
    ] = None,
    top: o.Top = 10,
    out: o.Out = None,
    *,
    scales: o.Scales,
    links: o.Clusters,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Set fixed-scale and persistent clustering side by side."""
    from lhgudhi.experiments.comparison import LONG_BARS

    both, _ = _compared(source, out, None, scales, links, given, engine, False, "comparison", truth)
    features = both.shown_features
    terminal.show(
        terminal.visible(both.headline()),
        *([terminal.frame_table("Against the true labels", both.scores)] if truth else []),
        *(terminal.compared_strata(both, top) if terminal.has_strata(both) else []),
        terminal.frame_table("Clusters", both.summary),
        *terminal.cluster_tables(both, top),
        terminal.frame_table("The fixed-ε result across the window", both.across_window),
        *(
            terminal.frame_table(
                f"Features at ε that {verdict}: {len(part):,}", part.drop(columns="persists").head(top)
            )
            for verdict, part in [
                ("persist", features.query("persists")),
                ("are short-lived", features.query("~persists")[::-1]),
            ]
        ),
        f"Here {LONG_BARS}.",
    )


def _bank_view(link: "lh.Explanation") -> "View":
    from lhgudhi.views.pages.points import point_data, point_view

    about = (
        "Among 40 words of finance and water, the link of “bank” falls into two parts; raise ε to see them join. "
        "The other tabs analyse a larger sample of words, in which it has other neighbours."
    )
    return point_view()._replace(
        title="The split of “bank”", about=about, data=lambda: {"link": point_data(link)}
    )


def demo(top: o.Top = 5, out: o.Out = None, *, engine: o.Engine) -> None:
    """Sort a noisy shape into its strata, find words with two sides, and split 'bank'.

    A figure given to --out shows the strata. Any other file, such as report.html for an interactive report,
    holds the analysis of the bundled words.
    """
    Outputs(out, f"{TABLES} {FIGURES} .html", "", o.Input())
    figures = [path for path in out or [] if path.suffix.lower() in FIGURES.split()]
    model = lh.PersistentLocalClustering(n_jobs=engine.n_jobs, verbose=engine.verbose)
    model.fit(lh.make_crossing_planes(8000, 0.02))
    terminal.show(
        f"Two noisy planes that cross: {model.headline()}", terminal.strata_table("Strata", model, top)
    )
    Outputs(figures, FIGURES, "", o.Input()).write(model, strata_panels(model))
    bank = lh.load_embedding("sample:bank")
    link = lh.explain(bank, "bank", max_degree=1)
    if others := [path for path in out or [] if path not in figures]:
        groups = o.Scales(), o.Clusters(), o.Input(), engine
        opening = _bank_view(lh.explain(bank, "bank", link.epsilon))
        _show_analysis(*_compared("sample:words", others, ["bank"], *groups, True, opening), top)
    else:
        words = lh.SplitNeighborhoods(n_jobs=engine.n_jobs).fit(lh.load_embedding("sample:words"))
        terminal.show(terminal.split_table(words, top))
    terminal.show(f"Among 40 words of finance and water: {link.headline()}", *terminal.link_tables(link, 0))


def explain(
    source: o.Source,
    word: Annotated[str, Argument(help="A word, or a row number where there are no words.")],
    epsilon: o.Epsilon = "auto",
    max_degree: o.MaxDegree = "auto",
    n_neighbors: Annotated[
        str, Option(help="Follow the bars of a Rips link to this neighbour; auto is 50.")
    ] = "auto",
    enters: Annotated[
        list[str] | None, Option(help="Tell where this word enters the link. Repeatable.")
    ] = None,
    top: o.Top = 15,
    out: o.Out = None,
    *,
    links: o.Links,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """The components, loops and bars of one word's link, or of one point's cone."""
    outputs, data = Outputs(out, f"{TABLES} {FIGURES}", source, given), given.load(source, engine.metric)
    options = links.parsed() | vars(engine)
    options["n_neighbors"] = o.count("n-neighbors", n_neighbors)
    link = lh.explain(data, o.point(data, word), o.scale("epsilon", epsilon), o.degree(max_degree), **options)
    entries = {text: link.enters(o.point(data, text)) for text in enters or []}
    highlight = "loops" if len(link.components) == 1 and link.cycles else "components"
    outputs.write(
        link,
        [
            spatial(partial(lh.plot_link, link, highlight), link.positions),
            partial(lh.plot_barcode, link, None),
        ],
    )
    terminal.show(
        terminal.visible(link.headline()),
        *terminal.link_tables(link, top, entries),
        *([str(link.pinch)] if link.pinch else []),
    )


def stability(
    source: o.Source,
    noise: Annotated[str, Option(help="Levels such as 1,2,5, in degrees for words; or auto.")] = "auto",
    kind: Annotated[str, Option(help="move, rescaled, gaussian or drop.")] = "move",
    against: Annotated[str | None, Option(help="A second embedding or sample, in place of noise.")] = None,
    match: Annotated[
        str, Option(help="Pair its points with ours by words, rows or nearest; or auto.")
    ] = "auto",
    n_trials: Annotated[int, Option(help="Trials at each level.")] = 10,
    random_state: o.Seed = 0,
    out: o.Out = None,
    *,
    scales: o.Scales,
    links: o.Clusters,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Test both clusterings under noise."""
    from lhgudhi.views.figures.clusters import stability_panels

    outputs, levels = (
        Outputs(out, f"{TABLES} {FIGURES} .tex", source, given, Path(against or source)),
        o.pair("noise", noise),
    )
    result = lh.stability(
        given.load(source, engine.metric),
        levels,
        n_trials,
        random_state,
        kind=kind,
        against=None if against is None else given.load(against, engine.metric),
        match=match,
        **scales.parsed(),
        **links.parsed(),
        **vars(engine),
    )
    panels = stability_panels(result)
    outputs.write(
        result, [partial(lh.plot_stability, result, panel) for panel in panels], tex=result.to_latex
    )
    terminal.show(result.headline(), *(terminal.frame_table(*titled) for titled in result.tables().items()))


def sweep(
    source: o.Source,
    epsilons: Annotated[str, Option(help="A list 66,70,78, a range 40:81 or 40:81:0.5; or auto.")] = "auto",
    word: Shown = None,
    max_degree: o.MaxDegree = "auto",
    top: o.Top = 7,
    out: o.Out = None,
    *,
    links: o.Clusters,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Betti numbers over several scales, like the paper's tables."""
    outputs = Outputs(out, f"{TABLES} {FIGURES} .tex", source, given)
    scales, data = o.scales(epsilons), given.load(source, engine.metric)
    points = [o.point(data, text) for text in word or []]
    result = lh.sweep(data, scales, o.degree(max_degree), **links.parsed(), **vars(engine))
    panels = [partial(lh.plot_betti, result, result.rows.name(row)) for row in points]
    outputs.write(result, panels or [partial(lh.plot_betti, result, None)], tex=result.to_latex)
    terminal.show(terminal.sweep_table(result, points, top))
