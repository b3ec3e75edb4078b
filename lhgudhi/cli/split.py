"""The command for split neighbourhoods."""

from functools import partial
from typing import Annotated

from typer import Option

import lhgudhi as lh
from lhgudhi.cli import options as o
from lhgudhi.cli.homology import Shown
from lhgudhi.cli.outputs import TABLES, Outputs
from lhgudhi.views import terminal


def split(
    source: o.Source,
    word: Shown = None,
    n_neighbors: Annotated[int, Option(help="The neighbours of each word.")] = 50,
    top: o.Top = 20,
    out: o.Out = None,
    *,
    given: o.Input,
    engine: o.Search,
) -> None:
    """The words whose neighbours fall into two unrelated sides."""
    outputs, data = Outputs(out, f"{TABLES} .html", source, given), given.load(source, engine.metric)
    shown = [o.point(data, text) for text in word or []]
    model = lh.SplitNeighborhoods(n_neighbors, **vars(engine)).fit(data)
    outputs.write(model, html=partial(lh.write_html, model, word=next(iter(shown), None), source=source))
    terminal.show(terminal.split_table(model, top, list(shown)))
