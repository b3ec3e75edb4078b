"""The command that lists the senses of a word and tags sentences."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lhgudhi as lh
from lhgudhi._runtime import export
from lhgudhi.cli import options as o
from lhgudhi.cli.outputs import FIGURES, TABLES, Outputs, terminal
from lhgudhi.views.text import some


def senses(
    names: Annotated[
        list[str],
        Argument(metavar="[SOURCE] WORD...", help="With --corpus, the words. Else vectors, and one word."),
    ],
    corpus: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A file of text, or sample:sentences. Repeat it to compare groups."),
    ] = None,
    model: Annotated[
        str | None, Option(help="With --corpus: a language model on the hub, or a folder.")
    ] = None,
    language: Annotated[str | None, Option(help="An ISO 639 code, for inflections and stop words.")] = None,
    max_uses: Annotated[int, Option(help="With --corpus: the sample of each word from each file.")] = 1000,
    scale: Annotated[str, Option(help="With --corpus: higher gives fewer senses; or auto.")] = "auto",
    device: Annotated[str, Option(help="With --corpus: cpu, cuda, mps; auto takes a GPU if any.")] = "auto",
    dtype: Annotated[str, Option(help="With --corpus: float32 (as auto), bfloat16 or float16.")] = "auto",
    random_state: o.Seed = 0,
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
    """Find the senses of words in a text, or list candidates from word vectors.

    With --corpus FILE WORD..., a language model reads a sample of each word's uses. A .csv or .json file
    gets the tagged uses.

    With SOURCE WORD, uses the 50,000 most frequent words unless --limit or --words says otherwise. A .csv or
    .json file gets the tagged sentences if there are any, and else the senses.
    """
    options: dict[str, Any] = vars(running) | ({} if language is None else {"language": language})
    if corpus:
        vectors_only = given != o.Input(encoding=given.encoding) or preprocess is not None
        if vectors_only or sentences or refine or n_senses != 4:
            raise ValueError(
                "--corpus takes no options for word vectors, such as --sentences, --n-senses, --words or --limit"
            )
        outputs = Outputs(out, f"{TABLES} {FIGURES} .html", str(corpus[0]), given, *corpus[1:])
        options |= {"scale": o.parse("scale", scale)} | ({} if model is None else {"model": model})
        options |= {"device": device, "dtype": dtype}
        found = lh.senses_in_text(
            corpus, names, max_uses=max_uses, random_state=random_state, encoding=given.encoding, **options
        )
        size, page = (12, 4.5 * len(found.models)), partial(lh.write_html, found, source=corpus)
        outputs.write(found, [lambda ax: lh.plot_senses(found, ax=ax)], size, html=page)
        terminal.show(*terminal.result_tables(found))
    elif model is not None or {scale, device, dtype} != {"auto"} or max_uses != 1000:
        raise ValueError("--model, --scale, --device, --dtype and --max-uses need --corpus")
    elif len(names) != 2:
        raise ValueError("give a SOURCE of vectors and one WORD, or --corpus FILE and any number of words")
    elif refine and sentences is None:
        raise ValueError("--refine needs --sentences")
    else:
        outputs = Outputs(out, f"{TABLES} {FIGURES}", names[0], given, sentences)
        lines = {} if sentences is None else _numbered_lines(sentences, given.encoding)
        data = _vectors(names[0], names[1], given)
        options |= {"preprocess": "auto" if preprocess is None else preprocess, "n_words": max(len(data), 2)}
        _tag(lh.WordSenses(n_senses, **options).fit(data), names[1], lines, refine, outputs, top)


def _numbered_lines(path: Path, encoding: str) -> dict[int, str]:
    from lhgudhi.readers.word_lists import read_lines

    lines = {
        number: line.strip() for number, line in enumerate(read_lines(path, encoding), 1) if line.strip()
    }
    if not lines:
        raise ValueError(f"{path} has no sentences")
    return lines


def _vectors(source: str, word: str, given: o.Input) -> "lh.Embedding":
    given.limit = 50_000 if given.limit is None and given.words is None else given.limit
    try:
        data = given.load(source, by_angle=True)
    except ValueError as fault:
        hint = "; if it is running text, put --corpus before it" * ("not a table of vectors" in str(fault))
        raise ValueError(f"{fault}{hint}") from None
    o.point(data, word)
    return data


def _tag(
    model: "lh.WordSenses", word: str, lines: dict[int, str], refine: bool, outputs: Outputs, top: int
) -> None:
    import pandas as pd

    found, frame = model.senses(word), model.to_frame(word)
    brief = frame.assign(words=[some(sense.words, 10) for sense in found]).set_index("sense")
    tables = {f"Sense candidates of {word!r}": brief}
    if lines:
        # The full stop keeps a file of one-word lines from being read as one list of tokens.
        labels = model.disambiguate(word, [f"{line} ." for line in lines.values()], refine)
        about = [", ".join(found[label].words[:2]) if label >= 0 else "no known context" for label in labels]
        columns = {"sense": labels, "about": about, "sentence": lines.values()}
        frame = pd.DataFrame(columns, pd.Index(lines, name="line"))
        tables[f"The first {min(top, len(frame))} of {len(frame):,} sentences"] = frame.head(top)
    content = {"word": word, "parameters": model.get_params(), "rows": frame.reset_index().to_dict("records")}
    csv, json = partial(export.write_csv, frame), partial(export.write_json, content)
    outputs.write(model, [lambda ax: lh.plot_senses(model, word, ax=ax)], csv=csv, json=json)
    terminal.show(*(terminal.frame_table(*titled) for titled in tables.items()))
