"""Commands for a vocabulary: its map, its split neighbourhoods, and its change."""

import itertools
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi._runtime import checks
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs, terminal
from lhgudhi.views.text import some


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
    out = out or [next(name for name in names if not name.exists())]
    outputs = Outputs(out, f".html {FIGURES} .graphml {TABLES}", source, given)
    options = cover, "auto" if n_blocks is None else n_blocks, clusterer, node_size, max_band, random_state
    data = given.load(source, by_angle=True)
    model = lh.WordMapper("frequency", *options, **vars(running)).fit(data)
    terminal.show(model.headline())
    page = partial(model.to_html, homology=homology, source=source)
    outputs.write(model, [lambda ax: lh.plot_map(model, ax=ax)], html=page)


def split(
    source: o.Source,
    word: o.Shown = None,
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


def diff(
    a: o.Source,
    b: Annotated[str, Argument(help="The embedding to compare it with.")],
    word: Annotated[str | None, Option(help="Show and draw the sides of this word.")] = None,
    n_neighbors: Annotated[int, Option(help="The size of a neighbourhood.")] = 50,
    top: o.Top = 20,
    out: o.Out = None,
    *,
    given: o.Input,
    running: o.Running,
) -> None:
    """Find the words that lose or gain a side from embedding A to B.

    The options for reading apply to both. Uses the 50,000 most frequent words of each unless --limit or
    --words says otherwise.
    """
    outputs = Outputs(out, f"{TABLES} {FIGURES} .html", a, given, Path(b))
    given.limit = 50_000 if given.limit is None and given.words is None else given.limit
    first, second = given.load(a, by_angle=True), given.load(b, by_angle=True)
    result = lh.compare_embeddings(first, second, n_neighbors, **vars(running))
    if word is None:
        changed = result.top(top, 3).round(2)
        title = "The words that changed most"
        shown = terminal.names_table(title, changed) if len(changed) else "No word changed."
    else:
        record = result[word]
        title = f"{word!r}: change {record['change']:.2f}, overlap {record['overlap']:.2f}"
        sides = [(side, len(words), some(words, top)) for side, words in result.sides(word).items()]
        shown = terminal.table(title, ["side", "size", "words"], sides)
    page = partial(lh.write_html, result, word=word, source=[a, b])
    outputs.write(result, [partial(lh.plot_change, result, word)], html=page)
    terminal.show(result.headline(), shown)
