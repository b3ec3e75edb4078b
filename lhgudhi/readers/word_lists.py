"""Lists of words, and of words with counts, as people type them or spreadsheets save them."""

import ast
import contextlib
import math
import os
import re
import warnings
from pathlib import Path
from typing import Any, TypeGuard

from lhgudhi._runtime.types import FilePath
from lhgudhi.readers.layout import SPACE, WORD_COLUMNS, cells_of, is_number
from lhgudhi.readers.table import Reading
from lhgudhi.readers.text import decoded, not_text, read_text


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def read_lines(path: Any, encoding: str) -> list[str]:
    with decoded(open(Path(path).expanduser(), "rb"), encoding) as file:
        try:
            text = file.read()
        except UnicodeError:
            raise not_text(encoding, str(path)) from None
    if "\0" in text:
        raise not_text(encoding, str(path))
    return text.removesuffix("\n").split("\n")


def read_words(words: Any, encoding: str) -> list[str]:
    """The words of a list, or of a file with one a line, several a line, or a column under a heading."""
    if not is_path(words):
        if isinstance(words, bytes) or not hasattr(words, "__iter__"):
            raise TypeError(f"words must be a list of words or the path of a file, not {words!r}")
        return [str(word) for word in (sorted(words) if isinstance(words, set | frozenset) else words)]
    if not Path(words).expanduser().exists():
        raise FileNotFoundError(
            f"there is no word list {str(words)!r}; give a file, a Python list, or on the command line a,b,c"
        )
    lines = [line.strip(" \xa0") for line in read_lines(words, encoding) if line.strip()]
    lines = [line for line in lines if not re.fullmatch(r"sep=.|```[a-z]*", line)]
    if re.match(r"""\[\s*["']""", text := "\n".join(lines)):  # a list from Python or JSON
        with contextlib.suppress(SyntaxError, ValueError):
            return [str(word) for word in ast.literal_eval(text)]
    if (column := _headed_column(lines, words)) is not None:
        return column
    rows = [_cells(line, len(lines) == 1) for line in lines]
    if len(rows) > 1 and all(len(row) == 1 and re.fullmatch(r"\S+ +\d+", row[0]) for row in rows):
        rows = [row[0].split() for row in rows]
    if all(len(row) > 1 and all(map(is_number, row[1:])) for row in rows):
        rows = [row[:1] for row in rows]
    return [cell for row in rows for cell in row if cell]


def _headed_column(lines: list[str], path: Any) -> list[str] | None:
    """The column under a heading such as "word", which only titles may precede."""
    for at, line in enumerate(lines[: min(6, len(lines) - 1)]):
        separator = _separator(line) or ","
        names = [cell.lower().rstrip(":") for cell in cells_of(line, separator)]
        # "key" and "name" are as likely to open a list as to head it.
        headings = [name for name in names if name in WORD_COLUMNS - {"key", "name"}]
        titled = len(names) > 1 or all(" " in above or not above.strip(",;") for above in lines[:at])
        if not (headings and titled):
            continue
        rows = [cells_of(below, separator) for below in lines[at + 1 :]]
        if all(len(row) <= len(names) for row in rows):
            column = names.index(headings[0])
            warnings.warn(f"{headings[0]!r} in {path} was read as a heading, not as a word", stacklevel=2)
            return [row[column] for row in rows if len(row) > column and row[column]]
    return None


def _separator(line: str) -> str | None:
    return next((mark for mark in "\t;," if mark in line), None)


def _cells(line: str, alone: bool) -> list[str]:
    if len(line) == 1:
        return [line]
    line = re.sub(r"^([-*•]|\d+[.)])\s+", "", line)
    return [cell.strip() for cell in cells_of(line, _separator(line) or (SPACE if alone else ","))]


def read_counts(path: Any, encoding: str) -> dict[str, float]:
    """A file with a word and its count on each line, such as word2vec's vocabulary file."""
    counts: dict[str, float] = {}
    with open(Path(path).expanduser(), "rb") as file:
        try:
            for table in read_text(file, Reading(encoding, labelled=True, counts_only=True)):
                if table.vectors.shape[1] != 1:
                    raise ValueError("each line must hold a word and one number")
                for word, count in zip(table.words or [], table.vectors[:, 0]):
                    if not 0 <= count < math.inf:
                        raise ValueError(f"{word!r} has the count {count:g}")
                    if counts.setdefault(word, count) != count:
                        raise ValueError(f"{word!r} has two counts, {counts[word]:g} and {count:g}")
        except ValueError as fault:
            raise ValueError(f"{path}: {fault}") from None
    return counts
