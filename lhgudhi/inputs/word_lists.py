"""Lists of words, and of words with counts, as people type them or spreadsheets save them."""

import os
import re
import warnings
from pathlib import Path
from typing import Any

from lhgudhi.inputs.layout import WORD_COLUMNS, cells_of, is_number
from lhgudhi.inputs.table import Reading
from lhgudhi.inputs.text import decoded, not_text, read_text


def is_path(value: Any) -> bool:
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
        raise FileNotFoundError(f"there is no word list {str(words)!r}; words takes a file or a list")
    lines = [
        line.strip() for line in read_lines(words, encoding) if line.strip() and not line.startswith("sep=")
    ]
    rows = [row for line in lines if (row := _cells(line, len(lines) == 1))]
    for at, row in enumerate(rows[:4]):
        columns = [column for column, cell in enumerate(row) if cell.lower().rstrip(":") in WORD_COLUMNS]
        titled = all(len(above) == 1 and " " in above[0] for above in rows[:at])
        aligned = all(len(below) <= len(row) for below in rows[at + 1 :])
        if (
            columns
            and titled
            and aligned
            and len(rows) > at + 1
            and row[columns[0]].lower() not in ("key", "name")
        ):
            warnings.warn(
                f"{row[columns[0]]!r} in {words} was read as a heading, not as a word", stacklevel=2
            )
            return [
                below[columns[0]] for below in rows[at + 1 :] if len(below) > columns[0] and below[columns[0]]
            ]
    if all(len(row) > 1 and all(map(is_number, row[1:])) for row in rows):
        rows = [row[:1] for row in rows]
    return [cell for row in rows for cell in row if cell]


def _cells(line: str, alone: bool) -> list[str]:
    if len(line) == 1:
        return [line]
    line = re.sub(r"^([-*•]|\d+[.)]) +", "", line)
    separator = next((mark for mark in "\t;," if mark in line), " " if alone else ",")
    return [cell.strip() for cell in cells_of(line, separator)]


def read_counts(path: Any, encoding: str) -> dict[str, float]:
    """A file with a word and its count on each line, such as word2vec's vocabulary file."""
    counts: dict[str, float] = {}
    with open(Path(path).expanduser(), "rb") as file:
        try:
            for table in read_text(file, Reading(encoding, labelled=True, counts_only=True)):
                if table.vectors.shape[1] != 1:
                    raise ValueError("each line must hold a word and one number")
                for word, count in zip(table.words or [], table.vectors[:, 0]):
                    counts.setdefault(word, count)
        except ValueError as fault:
            raise ValueError(f"{path}: {fault}") from None
    if any(count % 1 for count in counts.values()) and max(counts.values()) > 1:
        warnings.warn(
            f"some counts in {path} have decimals; a thousands separator would be misread so", stacklevel=2
        )
    return counts
