"""The command that compares two embeddings."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs
from lhgudhi.views import terminal
from lhgudhi.views.text import some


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
        shown = (
            terminal.names_table("The words that changed most", changed)
            if len(changed)
            else "No word changed."
        )
    else:
        record = result[word]
        title = f"{word!r}: change {record['change']:.2f}, overlap {record['overlap']:.2f}"
        sides = [(side, len(words), some(words, top)) for side, words in result.sides(word).items()]
        shown = terminal.table(title, ["side", "size", "words"], sides)
    outputs.write(
        result,
        [lambda ax: lh.plot_change(result, word, ax=ax)],
        html=partial(lh.write_html, result, word=word, source=[a, b]),
    )
    terminal.show(result.headline(), shown)
