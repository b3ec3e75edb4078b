"""Commands for whole vocabularies: senses and the map."""

import itertools
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs
from lhgudhi.runtime import export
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

    from lhgudhi.inputs.word_lists import read_lines

    outputs = Outputs(out, f"{TABLES} {FIGURES}", source, given, sentences)
    lines = {} if sentences is None else dict(enumerate(read_lines(sentences, given.encoding), 1))
    lines = {number: line.strip() for number, line in lines.items() if line.strip()}
    if sentences is not None and not lines:
        raise ValueError(f"{sentences} has no sentences")
    given.limit = 50_000 if given.limit is None and given.words is None else given.limit
    data = given.load(source)
    o.point(data, word)
    model = lh.WordSenses(
        n_senses, "auto" if preprocess is None else preprocess, n_words=max(len(data), 2), **vars(running)
    )
    found, frame = model.fit(data).senses(word), model.to_frame(word)
    brief = frame.assign(words=[some(sense.words, 10) for sense in found]).set_index("sense")
    tables = [terminal.frame_table(f"Sense candidates of {word!r}", brief)]
    if lines:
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
    writers: dict[str, Any] = {
        "csv": partial(export.write_csv, frame),
        "json": partial(export.write_json, content),
    }
    outputs.write(model, [lambda ax: lh.plot_senses(model, word, ax=ax)], **writers)
    terminal.show(*tables)


def word_map(
    source: o.Source = "sample:words",
    n_blocks: Annotated[int | None, Option(help="Blocks of frequency; by default as suits the size.")] = None,
    cover: Annotated[str, Option(help="equal, or power_law with real counts.")] = "equal",
    clusterer: Annotated[str, Option(help="ward, average, complete or single.")] = "ward",
    node_size: Annotated[int, Option(help="The mean number of words in a node.")] = 25,
    max_band: Annotated[int, Option(help="Refuse a band of more words.")] = 16_000,
    random_state: o.Seed = 0,
    homology: Annotated[
        bool, Option(help="Give every word its barcode and senses, which takes longest.")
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
    checks = Outputs(diagnostics and [diagnostics] or None, FIGURES, source, given)
    shape = (
        "frequency",
        cover,
        "auto" if n_blocks is None else n_blocks,
        clusterer,
        node_size,
        max_band,
        random_state,
    )
    model = lh.WordMapper(*shape, **vars(running)).fit(data := given.load(source))
    terminal.show(model._headline())
    outputs.write(
        model, [lambda ax: lh.plot_map(model, ax=ax)], html=partial(model.to_html, homology=homology)
    )
    plots = [lh.plot_distances, lh.plot_continuity, *([] if data.counts is None else [lh.plot_frequency_law])]
    checks.write(model, [partial(plot, data) for plot in plots])
