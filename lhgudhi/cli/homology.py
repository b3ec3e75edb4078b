"""Commands for local homology and clustering."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs, Panel, spatial, terminal
from lhgudhi.cli.strata import strata_panels

if TYPE_CHECKING:
    from lhgudhi.views.pages.document import View


def _compared(
    source: str,
    out: o.Out,
    word: o.Shown,
    scales: o.Comparing,
    given: o.Input,
    engine: o.Engine,
    top: int | None,
    opening: "View | str | None" = None,
    truth: str | None = None,
) -> "lh.Comparison":
    """Compare, and write the files. With `top`, also print the analysis."""
    from lhgudhi.words.survey import Survey, searched_for_split, split_of

    outputs = Outputs(out, f"{TABLES} {FIGURES} .html .tex", source, given)
    parsed, data = scales.parsed(), given.load(source, engine.metric)
    shown = [o.point(data, text) for text in word or []]
    n_scales = 0 if top and not outputs.wants(f"{FIGURES} .html .tex") else 7
    cloud = searched_for_split(data, vars(engine)) if top or outputs.wants(".html") else data
    both = lh.compare(cloud, n_scales=n_scales, truth=truth, **parsed, **vars(engine))
    panels: list[Panel] = [partial(lh.plot_comparison, both)]
    if not terminal.has_strata(both):
        panels.append(partial(lh.plot_merge_tree, both, 28))

    # Made only when the report is due, so that its faults cost none of the other files.
    survey = cache(partial(Survey, cloud, both, shown))

    def report(path: Path) -> None:
        from lhgudhi.views.pages.report import write_survey

        write_survey(survey(), path, source, opening)

    outputs.write(both, panels, html=report)
    if top:
        split = survey().split if outputs.wants(".html") else split_of(cloud, both)
        terminal.show(*terminal.analysis_tables(both, split, top))
    return both


def analyze(
    source: o.Source,
    top: o.Top = 10,
    out: o.Out = None,
    word: o.Shown = None,
    *,
    scales: o.Comparing,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Local homology and clusters, fixed and persistent.

    --out takes .csv, .json, .lhg, a figure, or .html for an interactive report, which opens on --word.
    """
    _compared(source, out, word, scales, given, engine, top)


def compare(
    source: o.Source,
    truth: Annotated[
        str | None, Option(help="Score against the labels in this column of the source.")
    ] = None,
    top: o.Top = 10,
    out: o.Out = None,
    *,
    scales: o.Comparing,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Set fixed-scale and persistent clustering side by side."""
    from lhgudhi.experiments.comparison import printed_tables

    both = _compared(source, out, None, scales, given, engine, None, "comparison", truth)
    terminal.show(terminal.visible(both.headline()), *terminal.cluster_tables(both, top))
    terminal.show(*(terminal.frame_table(*titled) for titled in printed_tables(both, top).items()))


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
        groups = o.Comparing(), o.Input(), engine
        opening = _bank_view(lh.explain(bank, "bank", link.epsilon))
        _compared("sample:words", others, ["bank"], *groups, top, opening)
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
    options["n_neighbors"] = o.parse("n-neighbors", n_neighbors)
    link = lh.explain(
        data, o.point(data, word), o.parse("epsilon", epsilon), o.parse("max-degree", max_degree), **options
    )
    entries = {text: link.enters(o.point(data, text)) for text in enters or []}
    highlight = "loops" if len(link.components) == 1 and link.cycles else "components"
    picture = spatial(partial(lh.plot_link, link, highlight), link.positions)
    outputs.write(link, [picture, partial(lh.plot_barcode, link, None)])
    terminal.show(terminal.visible(link.headline()), *terminal.link_tables(link, top, entries))
    if link.pinch:
        terminal.show(str(link.pinch))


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
    scales: o.Comparing,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Test both clusterings under noise."""
    from lhgudhi.views.figures.clusters import stability_panels

    outputs = Outputs(out, f"{TABLES} {FIGURES} .tex", source, given, Path(against or source))
    levels, options = o.parse("noise", noise), scales.parsed() | vars(engine)
    data, second = (
        given.load(source, engine.metric),
        None if against is None else given.load(against, engine.metric),
    )
    result = lh.stability(
        data, levels, n_trials, random_state, kind=kind, against=second, match=match, **options
    )
    panels = [partial(lh.plot_stability, result, panel) for panel in stability_panels(result)]
    outputs.write(result, panels)
    terminal.show(*terminal.result_tables(result))


def sweep(
    source: o.Source,
    epsilons: Annotated[str, Option(help="A list 66,70,78, a range 40:81 or 40:81:0.5; or auto.")] = "auto",
    word: o.Shown = None,
    max_degree: o.MaxDegree = "auto",
    top: o.Top = 7,
    out: o.Out = None,
    *,
    links: o.Clusters,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Betti numbers over several scales, like the paper's tables."""
    from lhgudhi.results.latex import latex_tables

    outputs = Outputs(out, f"{TABLES} {FIGURES} .tex", source, given)
    scales, data = o.scales(epsilons), given.load(source, engine.metric)
    points = [o.point(data, text) for text in word or []]
    result = lh.sweep(data, scales, o.parse("max-degree", max_degree), **links.parsed(), **vars(engine))
    panels = [partial(lh.plot_betti, result, result.rows.name(row)) for row in points]
    title, frame = "Local homology by scale", terminal.sweep_frame(result, points, top)
    panels = panels or [partial(lh.plot_betti, result, None)]
    outputs.write(result, panels, tex=partial(latex_tables, {title: frame}))
    terminal.show(terminal.frame_table(title, frame))


def pinches(
    source: o.Source,
    word: Annotated[list[str] | None, Option(help="Test only this word or row number. Repeatable.")] = None,
    n_neighbors: Annotated[int, Option(help="The neighbours of each point.")] = 50,
    false_discovery_rate: Annotated[float, Option(help="The share of findings that may be false.")] = 0.05,
    random_state: o.Seed = 0,
    top: o.Top = 20,
    out: o.Out = None,
    *,
    given: o.Input,
    engine: o.Search,
) -> None:
    """Test where two parts of the space touch, in any dimension."""
    outputs, data = Outputs(out, TABLES, source, given), given.load(source, engine.metric)
    test = lh.PinchTest(n_neighbors, false_discovery_rate, random_state, **vars(engine))
    test.fit(data, points=[o.point(data, text) for text in word] if word else None)
    outputs.write(test)
    terminal.show(test.headline(), terminal.names_table(next(iter(test.tables())), test.top(top)))


def explore(
    source: o.Source,
    word: Annotated[str | None, Option(help="The word or row number to open on.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    *,
    scales: o.Comparing,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Explore any word or point in a browser, on this computer, until Ctrl-C."""
    options = scales.parsed() | vars(engine)
    data = given.load(source, engine.metric)
    row = None if word is None else o.point(data, word)
    with lh.explore(data, row, port=port, browser=browser, source=source, **options) as explorer:
        print(f"The explorer is at {explorer.url} until Ctrl-C.", flush=True)
        explorer.wait()
