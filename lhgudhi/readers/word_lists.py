"""Lists of words, of names for rows, and of words with counts: an entry a line, or a table."""

import json
import os
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeGuard

import pandas as pd

from lhgudhi._runtime.types import FilePath
from lhgudhi.readers.cells import as_floats, between_spaces, decimal_mark, is_number, most
from lhgudhi.readers.delimited import rows_of
from lhgudhi.readers.meaning import COUNT_COLUMNS, LANGUAGE_COLUMNS, WORD_COLUMNS, typed
from lhgudhi.readers.text import whole_text

_TOP = 4  # only so many lines may be a title and a heading


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def read_lines(path: FilePath, encoding: str) -> list[str]:
    with open(Path(path).expanduser(), "rb") as file:
        return whole_text(file, encoding, where=str(path)).removesuffix("\n").split("\n")


def _cells(line: str, separator: str | None = None) -> list[str]:
    """Line by line, since a token may be a quotation mark."""
    separator = separator or next((mark for mark in "\t;," if mark in line), ",")
    quoted = '"' in line and line.count('"') % 2 == 0 and len(line) < 2**17
    rows = [row.cells for row in rows_of([line], separator)] if quoted else [line.split(separator)]
    return [cell.strip() for row in rows for cell in row]


def _column(heading: list[str], *kinds: set[str]) -> int | None:
    """The first column that has a name of the first kind, or else of the next."""
    cells = [cell.lower().rstrip(":") for cell in heading]
    return next((at for names in kinds for at, cell in enumerate(cells) if cell in names), None)


def _table(lines: list[str]) -> pd.DataFrame:
    """The cells under the first line."""
    separator = next((mark for mark in "\t;," if mark in lines[0]), "\t")
    heading, *rows = (_cells(line, separator) for line in lines)
    return pd.DataFrame([(row + [""] * len(heading))[: len(heading)] for row in rows], columns=heading)


def _is_filled(line: str) -> bool:
    return len(line) == 1 or not re.fullmatch(r"[\s,;]*|sep=.", line)


@dataclass(frozen=True)
class WordList:
    """The value of `words=`: the items of a list, or the lines of a file, which only a vocabulary can interpret."""

    lines: list[str]
    path: FilePath | None = None

    @cached_property
    def _filled(self) -> list[str]:
        return list(filter(_is_filled, self.lines))

    def candidates(self) -> set[str]:
        """Whatever may turn out to be an entry, so that other rows need not be kept."""
        found = set(self.lines)
        for line in self._filled if self.path else ():
            found.update([line.strip(), *(cell for mark in "\t;," for cell in _cells(line, mark))])
        return found

    def entries(self, spelling: Callable[[str], str | None]) -> list[str]:
        """The words. What the vocabulary has is never split, shortened, or taken for a heading."""
        if self.path is None:
            return self.lines
        if (column := self._headed_column(spelling)) is not None:
            return column
        rows = []
        for line in self._filled:
            whole = next(filter(spelling, [line, line.strip()]), None)
            rows.append([whole] if whole else list(filter(None, _cells(line))))
        if all(len(row) > 1 and all(map(is_number, row[1:])) for row in rows):
            return [row[0] for row in rows]
        return [cell for row in rows for cell in row]

    def _headed_column(self, spelling: Callable[[str], str | None]) -> list[str] | None:
        for at, line in enumerate(self._filled[:-1][:_TOP]):
            heading = _cells(line)
            if (column := _column(heading, LANGUAGE_COLUMNS, WORD_COLUMNS)) is None:
                if any(spelling(cell) or " " not in cell for cell in heading if cell):
                    return None  # a title is a phrase, and this is an entry
                continue
            table, name = _table(self._filled[at:]), heading[column]
            numbered = any(all(map(is_number, cells)) and not is_number(top) for top, cells in table.items())
            if spelling(name) == name and not (numbered and len(heading) > 1):
                if name in ("word", "words") and sum(map(bool, heading)) > 1:
                    raise ValueError(
                        f"{name!r} in {self.path} may be a word or the heading of a column: "
                        "write one word on each line, or write the heading as 'Word:'"
                    )
                return None
            warnings.warn(f"{name!r} in {self.path} was read as a heading, not as a word", stacklevel=2)
            return list(filter(None, table.iloc[:, column]))
        return None

    def row_names(self, size: int) -> tuple[list[str], pd.DataFrame | None]:
        """A name for each of `size` rows, and any other columns, as in the metadata of TensorBoard's projector."""
        lines = self.lines if self.path is None or len(self.lines) == size else self._filled
        if self.path is not None and 0 < len(lines) - size <= _TOP:
            table = _table(lines[-size - 1 :])
            column = _column(list(table), LANGUAGE_COLUMNS, WORD_COLUMNS)
            if column is None and len(lines) == size + 1 and table.shape[1] > 1:
                column = next((at for at in range(table.shape[1]) if not is_number(table.iat[0, at])), 0)
            if column is not None:
                rest = {
                    name: typed(cells)
                    for at, (name, cells) in enumerate(table.items())
                    if at != column and name
                }
                return table.iloc[:, column].tolist(), pd.DataFrame(rest)
        if self.path is not None and len(lines) == size:
            if all(re.fullmatch(r"\S+ \d+", line) for line in lines):  # the vocabulary of word2vec or GloVe
                return [line.split(" ")[0] for line in lines], None
            if not all(re.fullmatch(r'".*"|.*\t.*|.+[,;] *\d+', line) for line in lines):
                return [line.rstrip() or line for line in lines], None
        names = self.entries(lambda word: None)
        if len(names) != size:
            raise ValueError(
                f"the source has no words, so words must name each of its {size:,} rows, not {len(names):,}"
            )
        return names, None


def read_words(words: Iterable[str] | FilePath, encoding: str) -> WordList:
    if not is_path(words):
        if isinstance(words, bytes) or not isinstance(words, Iterable):
            raise TypeError(f"words must be a list of words or the path of a file, not {words!r}")
        return WordList(list(map(str, sorted(words) if isinstance(words, set | frozenset) else words)))
    if not Path(words).expanduser().exists():
        raise FileNotFoundError(
            f"there is no word list {str(words)!r}; give a file, a Python list, or on the command line a,b,c"
        )
    lines = read_lines(words, encoding)
    if not re.match(r"""\s*\[\s*["']""", text := "\n".join(lines)):
        return WordList(lines, words)
    try:
        return WordList(list(map(str, json.loads(text))))
    except json.JSONDecodeError:
        raise ValueError(f"{words} is not a list in JSON; write one word on each line") from None


def read_counts(path: FilePath, encoding: str) -> dict[str, float]:
    """A file with a word and its count on each line, such as word2vec's vocabulary file, or a table of them."""
    lines = {number: line for number, line in enumerate(read_lines(path, encoding), 1) if _is_filled(line)}
    separator = next((mark for mark in "\t;," if most([mark in line for line in lines.values()])), " ")
    split = between_spaces if separator == " " else lambda line: _cells(line, separator)
    try:
        return _counts({number: split(line) for number, line in lines.items()}, separator)
    except ValueError as fault:
        raise ValueError(f"{path}: {fault}") from None


def _counts(rows: dict[int, list[str]], separator: str) -> dict[str, float]:
    leading, trailing = (sum(is_number(row[end]) for row in rows.values()) for end in (0, -1))
    word, count, size = (1, 0, 2) if leading > trailing else (0, 1, 2)
    for number, heading in list(rows.items())[:_TOP]:
        words, counts = _column(heading, LANGUAGE_COLUMNS, WORD_COLUMNS), _column(heading, COUNT_COLUMNS)
        if (words, counts) != (None, None) and not any(map(is_number, heading)):
            word, count = (word, count) if words is None or counts is None else (words, counts)
            rows, size = {n: row for n, row in rows.items() if n > number}, max(len(heading), 2)
            break
    if not rows:
        raise ValueError("the file holds no counts")
    for number, row in rows.items():
        if len(row) != size or not (row[word] and row[count]):
            raise ValueError(
                f"line {number}: each line must hold a word and one number; after a phrase, put a tab"
            )
    cells = [row[count] for row in rows.values()]
    for number, cell in zip(rows, cells):
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
            raise ValueError(f"line {number}: {cell!r} may have a decimal mark or a thousands separator")
    found: dict[str, float] = {}
    values = as_floats(cells, decimal_mark(cells[:100], separator), list(rows).__getitem__)
    for row, value in zip(rows.values(), values.tolist()):
        if not 0 <= value < float("inf"):
            raise ValueError(f"{row[word]!r} has the count {value:g}")
        if found.setdefault(row[word], value) != value:
            raise ValueError(f"{row[word]!r} has two counts, {found[row[word]]:g} and {value:g}")
    return found
