"""The passages of a file of prose, subtitles, JSON Lines or CSV."""

import csv
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import regex

from lhgudhi.readers.cells import not_text
from lhgudhi.readers.registry import open_file
from lhgudhi.readers.text import decoded
from lhgudhi.words.senses.prose import cut, cut_if_long, read_passages

_SUBTITLES = re.compile(r"\s*(WEBVTT|\d+\s*\n\s*[\d:]+[,.]\d+ +-->)")
_JSON_LINES = re.compile(r'\s*\{\s*"')
_CUE = re.compile(r"(?m)^(.+\n)?.*-->.*|^(WEBVTT|NOTE|STYLE)\b(.+|\n(?=.))*|</?[a-z\d][^<>\n]*>|\{\\.*?\}")
_NEVER = regex.compile("(?!)")
_UNREAD = (".json", ".parquet", ".xml", ".html", ".htm", ".rtf", ".ass", ".ssa", ".conllu", ".conll", ".vrt")
_INSTEAD = "give its texts as a list, or as a .txt file with one on each line"


class Passage(NamedTuple):
    """`wraps` is whether its line breaks are those of the file."""

    line: int
    text: str
    wraps: bool = True


def passages_of_records(records: Iterable[tuple[int, str]]) -> Iterator[Passage]:
    return (Passage(line, part, False) for line, text in records for part in cut_if_long(text))


def passages_of(path: Path, encoding: str) -> Iterator[Passage]:
    with open_file(path, path) as file, decoded(file.stream, encoding) as stream:
        head = file.head.replace(b"\0", b"").decode(
            "ascii", "ignore"
        )  # enough to tell a format, even in UTF-16
        try:
            if _SUBTITLES.match(head) or file.name.endswith((".srt", ".vtt")):
                return (yield from _subtitles(stream.read()))
            if _JSON_LINES.match(head) or file.name.endswith((".jsonl", ".ndjson")):
                return (yield from passages_of_records(_json_lines(stream)))
            if file.name.endswith((".csv", ".tsv")):
                return (yield from passages_of_records(_table(stream)))
        except UnicodeError:
            raise not_text(encoding) from None
        if file.name.endswith(_UNREAD):
            raise ValueError(f"{Path(file.name).suffix[1:].upper()} is not plain text; {_INSTEAD}")
    yield from _unbroken(read_passages(path, encoding))


def _unbroken(passages: Iterable[tuple[int, str]]) -> Iterator[Passage]:
    """A passage that ends within a word goes on, once."""
    rest = iter(passages)
    for line, text in rest:
        if text.rstrip().endswith(("-", "\u2010", "\u00ad")):
            text += next(rest, (0, ""))[1]
        yield Passage(line, text)


def _subtitles(text: str) -> Iterator[Passage]:
    """A sentence may run through several cues. Their numbers and times leave empty lines, which keep the count."""
    text = re.sub(r"(?m)[^\S\n]+$", "", text)
    line = 1
    for part in cut(_CUE.sub(lambda cue: "\n" * cue[0].count("\n"), text), _NEVER):
        yield Passage(line, part)
        line += part.count("\n")


def _json_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line) if line.strip() else ""
        except (ValueError, RecursionError):
            raise ValueError(f"line {number} is not JSON Lines; {_INSTEAD}") from None
        text = record.get("text", False) if isinstance(record, dict) else record
        if not isinstance(text, str | None):
            raise ValueError(f"line {number} of these JSON Lines has no string named 'text'; {_INSTEAD}")
        yield number, text or ""


def _table(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    header = next(lines, "")
    rows = csv.reader(itertools.chain([header], lines), delimiter=max(",;\t", key=header.count), strict=True)
    try:
        names = [name.strip().lower() for name in next(rows, [])]
        if names.count("text") != 1:
            raise ValueError(f"the first line of a table must name one column 'text'; or else {_INSTEAD}")
        for row in rows:
            if any(map(str.strip, row)):
                if len(row) != len(names):
                    raise csv.Error(f"{len(row)} cells under {len(names)} names")
                text = row[names.index("text")]
                yield rows.line_num - "".join(row).count("\n"), text
    except csv.Error as fault:
        raise ValueError(f"line {rows.line_num} of the table is no CSV ({fault}); {_INSTEAD}") from None
