"""The passages of a file of any size: of running text, subtitles, JSON Lines or CSV."""

import csv
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

import regex

from lhgudhi.readers.cells import UNDECODED, not_text
from lhgudhi.readers.registry import open_file
from lhgudhi.readers.text import decoded

_CHUNK, _LONGEST = 2**18, 600  # characters
_SHORTEST = 30  # a shorter sentence says too little, and stays with the next
_WIDEST_WRAP = 130
_CLOSE = r"""["'”’»)\]」]*"""
# No sentence ends at "Dr." or before a small letter, unless the stop stands alone, as in tokenized text.
_STOP = regex.compile(
    rf"(?:[.!?…؟।](?<!\b\p{{Lu}}\p{{Ll}}{{0,2}}\.){_CLOSE}(?=\s+[^\s\p{{Ll}}])|[.!?](?<=\s.)(?=\s)|[。！？]{_CLOSE})"
)
_FINAL_STOP = regex.compile(rf"(?r)[.!?…؟।。！？]{_CLOSE}$")
_LAST_GAP = regex.compile(r"(?r)[\s,;，、]")
_LINE_END, _PARAGRAPH_END = regex.compile("\n"), regex.compile(r"\n[^\S\n]*\n")
_SUBTITLES = re.compile(r"\s*(WEBVTT|\d+\s*\n\s*[\d:]+[,.]\d+ +-->)")
_JSON_LINES = re.compile(r'\s*\{\s*"')
_CUE = re.compile(r"(?m)^(.+\n)?.*-->.*|^(WEBVTT|NOTE|STYLE)\b(.+|\n(?=.))*|</?[a-z\d][^<>\n]*>|\{\\.*?\}")
_NEVER = regex.compile("(?!)")
_UNREAD = (".json", ".parquet", ".xml", ".html", ".htm", ".rtf", ".ass", ".ssa", ".conllu", ".conll", ".vrt")
_INSTEAD = "give its texts as a list, or as a .txt file with one on each line"


def is_wrapped(text: str) -> bool:
    """Whether lines end where they are full, and not where a sentence or a record does."""
    lines = list(filter(None, map(str.rstrip, text.split("\n"))))
    if len(lines) < 2:
        return False
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    full = sum(0.75 * width <= len(line) and not _FINAL_STOP.search(line) for line in lines)
    return width <= _WIDEST_WRAP and full >= 0.4 * len(lines) and _STOP.search(text) is not None


def _end(text: str, start: int, breaks: "regex.Pattern[str]") -> int:
    end = start + _LONGEST
    if broken := breaks.search(text, start, end):
        end = broken.end()
    if stop := _STOP.search(text, min(start + _SHORTEST, end), end):
        return stop.end()
    if broken or end >= len(text):
        return min(end, len(text))
    gap = _LAST_GAP.search(text, start + _SHORTEST, end)
    return gap.end() if gap else end


def cut(text: str, breaks: "regex.Pattern[str]" = _PARAGRAPH_END, spare: int = 0) -> Iterator[str]:
    """Passages that add up to the text, until at most `spare` characters are left."""
    start = 0
    while start < len(text) - spare:
        end = _end(text, start, breaks)
        yield text[start:end]
        start = end


def read_passages(stream: IO[str], encoding: str) -> Iterator[tuple[int, str]]:
    """Each passage, with its line breaks, after the number of the line on which it begins."""
    line, rest, breaks = 1, "", None
    while True:
        if "\0" in (chunk := stream.read(_CHUNK)):
            raise not_text(encoding)
        text, done = rest + chunk, 0
        if fault := UNDECODED.search(text):
            raise not_text(encoding, f"line {line + text.count(chr(10), 0, fault.start())}")
        breaks = breaks or (_PARAGRAPH_END if is_wrapped(text) else _LINE_END)
        for passage in cut(text, breaks, _LONGEST if chunk else 0):
            yield line, passage
            line, done = line + passage.count("\n"), done + len(passage)
        if not chunk:
            return
        rest = text[done:]


class Passage(NamedTuple):
    """`wraps` is whether its line breaks are those of the file."""

    line: int
    text: str
    wraps: bool = True


def passages_of_records(records: Iterable[tuple[int, str]]) -> Iterator[Passage]:
    for line, text in records:
        yield from (Passage(line, part, False) for part in (cut(text) if len(text) > _LONGEST else [text]))


def passages_of(path: Path, encoding: str) -> Iterator[Passage]:
    with open_file(path, path, encoding) as file, decoded(file.stream, encoding) as stream:
        head = file.head.replace(b"\0", b"").decode("ascii", "ignore")  # tells a format even in UTF-16
        if _SUBTITLES.match(head) or file.name.endswith((".srt", ".vtt")):
            yield from _subtitles(stream.read())
        elif _JSON_LINES.match(head) or file.name.endswith((".jsonl", ".ndjson")):
            yield from passages_of_records(_json_lines(stream))
        elif file.name.endswith((".csv", ".tsv")):
            yield from passages_of_records(_table(stream))
        elif file.name.endswith(_UNREAD):
            raise ValueError(f"{Path(file.name).suffix[1:].upper()} is not plain text; {_INSTEAD}")
        else:
            stream.reconfigure(errors="surrogateescape")  # so that a fault has a line
            yield from _unbroken(read_passages(stream, encoding))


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
