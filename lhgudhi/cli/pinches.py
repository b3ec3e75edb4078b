"""The command for the pinch test."""

from typing import Annotated

from typer import Option

import lhgudhi as lh
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import TABLES, Outputs
from lhgudhi.views import terminal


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
