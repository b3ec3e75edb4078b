"""The command that maps a vocabulary."""

import itertools
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

import lhgudhi as lh
from lhgudhi._runtime import checks
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs
from lhgudhi.views import terminal


def word_map(
    source: o.Source = "sample:words",
    n_blocks: Annotated[int | None, Option(help="Blocks of frequency; by default as suits the size.")] = None,
    cover: Annotated[str, Option(help="equal, or power_law with real counts.")] = "equal",
    clusterer: Annotated[str, Option(help="ward, average, complete or single.")] = "ward",
    node_size: Annotated[int, Option(help="The mean number of words in a node.")] = 25,
    max_band: Annotated[int, Option(help="Refuse a band of more words.")] = checks.MAX_BAND,
    random_state: o.Seed = 0,
    homology: Annotated[
        bool, Option(help="Give every word its barcode and its two sides, which doubles the time.")
    ] = True,
    diagnostics: Annotated[
        Path | None, Option(help="Draw the checks of the frequency lens into this figure.")
    ] = None,
    out: o.Out = None,
    *,
    given: o.Input,
    running: o.Running,
) -> None:
    """Map a vocabulary, as a page to explore in a browser.

    --out takes .html, a figure, .graphml, .csv, .json or .lhg. By default the page goes to map.html, or
    to map-2.html and so on if that exists.
    """
    names = (Path("map.html" if n == 1 else f"map-{n}.html") for n in itertools.count(1))
    outputs = Outputs(
        out or [next(name for name in names if not name.exists())],
        f".html {FIGURES} .graphml {TABLES}",
        source,
        given,
    )
    diagnosed = Outputs([diagnostics] if diagnostics else None, FIGURES, source, given)
    model = lh.WordMapper(
        cover=cover,
        n_blocks="auto" if n_blocks is None else n_blocks,
        clusterer=clusterer,
        node_size=node_size,
        max_band=max_band,
        random_state=random_state,
        **vars(running),
    )
    data = given.load(source, by_angle=True)
    model.fit(data)
    terminal.show(model.headline())
    outputs.write(
        model,
        [lambda ax: lh.plot_map(model, ax=ax)],
        html=partial(model.to_html, homology=homology, source=source),
    )
    plots = [lh.plot_distances, lh.plot_continuity, *([] if data.counts is None else [lh.plot_frequency_law])]
    diagnosed.write(model, [partial(plot, data) for plot in plots])
