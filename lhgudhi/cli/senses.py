"""The command that lists the senses of a word and tags sentences."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi._runtime import export
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs
from lhgudhi.views import terminal
from lhgudhi.views.text import some


def senses(
    source: o.Source,
    word: Annotated[str, Argument(help="The word.")],
    sentences: Annotated[Path | None, Option(help="Tag the sentences of this file, one a line.")] = None,
    refine: Annotated[bool, Option("--refine", help="Adapt the senses to those sentences.")] = False,
    n_senses: Annotated[int, Option(help="The most candidates.")] = 4,
    preprocess: Annotated[
        bool | None, Option(help="Off uses the paper's own link. By default on from 2,000 words.")
    ] = None,
    top: o.Top = 20,
    out: o.Out = None,
    *,
    given: o.Input,
    running: o.Running,
) -> None:
    """List candidates for a word's senses, and tag sentences.

    Uses the 50,000 most frequent words unless --limit or --words says otherwise. A .csv or .json file gets
    the tagged sentences if there are any, and else the senses.
    """
    import pandas as pd

    from lhgudhi.readers.word_lists import read_lines

    if refine and sentences is None:
        raise ValueError("--refine needs --sentences")
    outputs = Outputs(out, f"{TABLES} {FIGURES}", source, given, sentences)
    lines = {} if sentences is None else dict(enumerate(read_lines(sentences, given.encoding), 1))
    lines = {number: line.strip() for number, line in lines.items() if line.strip()}
    if sentences is not None and not lines:
        raise ValueError(f"{sentences} has no sentences")
    given.limit = 50_000 if given.limit is None and given.words is None else given.limit
    data = given.load(source, by_angle=True)
    o.point(data, word)
    model = lh.WordSenses(
        n_senses, "auto" if preprocess is None else preprocess, n_words=max(len(data), 2), **vars(running)
    )
    found, frame = model.fit(data).senses(word), model.to_frame(word)
    brief = frame.assign(words=[some(sense.words, 10) for sense in found]).set_index("sense")
    tables = [terminal.frame_table(f"Sense candidates of {word!r}", brief)]
    if lines:
        # The full stop keeps a file of one-word lines from being read as one list of tokens.
        labels = model.disambiguate(word, [f"{line} ." for line in lines.values()], refine)
        about = [", ".join(found[label].words[:2]) if label >= 0 else "no known context" for label in labels]
        frame = pd.DataFrame(
            {"sense": labels, "about": about, "sentence": lines.values()}, pd.Index(lines, name="line")
        )
        tables.append(
            terminal.frame_table(
                f"The first {min(top, len(frame))} of {len(frame):,} sentences", frame.head(top)
            )
        )
    content = {"word": word, "parameters": model.get_params(), "rows": frame.reset_index().to_dict("records")}
    writers: dict[str, Callable[[Path], None]] = {
        "csv": partial(export.write_csv, frame),
        "json": partial(export.write_json, content),
    }
    outputs.write(model, [lambda ax: lh.plot_senses(model, word, ax=ax)], **writers)
    terminal.show(*tables)
