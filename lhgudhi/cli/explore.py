"""The command that serves the pages."""

from typing import Annotated

from typer import Option

import lhgudhi as lh
from lhgudhi.cli import options as o


def explore(
    source: o.Source,
    word: Annotated[str | None, Option(help="The word or row number to open on.")] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    *,
    scales: o.Scales,
    links: o.Clusters,
    given: o.Input,
    engine: o.Engine,
) -> None:
    """Explore any word or point in a browser, on this computer, until Ctrl-C."""
    options = scales.parsed() | links.parsed() | vars(engine)
    data = given.load(source, engine.metric)
    row = None if word is None else o.point(data, word)
    with lh.explore(data, row, port=port, browser=browser, source=source, **options) as explorer:
        print(f"The explorer is at {explorer.url} until Ctrl-C.", flush=True)
        explorer.wait()
