"""Lists of words, of names for rows, and of words with counts, as people type them or programs save them."""

import ast
import codecs
import contextlib
import csv
import math
import os
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

from lhgudhi._runtime.types import FilePath
from lhgudhi.readers.meaning import COUNT_COLUMNS, LANGUAGE_COLUMNS, WORD_COLUMNS

if TYPE_CHECKING:
    import pandas as pd

# A typed word as the vocabulary spells it, or None.
Spelling: TypeAlias = Callable[[str], str | None]
Cells: TypeAlias = list[list[str]]

_SEPARATORS = "\t;,"
# Only so many lines, such as titles, may stand above a heading.
_TOP = 6
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?", re.I | re.ASCII)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_BULLET = re.compile(r"^([-*•]|\d+[.)])\s+")
_COUNTED = re.compile(r"(\S+) +\d+")


def is_path(value: object) -> TypeGuard[FilePath]:
    return isinstance(value, str | os.PathLike)


def read_lines(path: FilePath, encoding: str) -> list[str]:
    content = Path(path).expanduser().read_bytes()
    try:
        codec = codecs.lookup(encoding).name
        if codec == "utf-8":
            codec = (
                "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
            )
        text = content.decode(codec)
    except (LookupError, TypeError):
        raise ValueError(f"encoding={encoding!r} is not a text encoding") from None
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise ValueError(
            f"{path} is not {encoding} text: give its encoding, such as encoding='cp1252' or 'utf-16'"
        )
    return re.sub("\r\n?", "\n", text).removesuffix("\n").split("\n")


def _cells(lines: Iterable[str], separator: str) -> Cells:
    try:
        rows = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error as fault:
        raise ValueError(f"the list cannot be read ({fault}); look for a quotation mark left open") from None


def _separator(line: str) -> str:
    return next((mark for mark in _SEPARATORS if mark in line), ",")


def _split(line: str) -> list[str]:
    if len(line := line.strip(" \xa0")) == 1:
        return [line]
    line = _BULLET.sub("", line)
    return _cells([line], _separator(line))[0]


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not re.fullmatch(r"sep=.|```[a-z]*", line)


def _are_numbers(cells: Iterable[str]) -> bool:
    filled = list(filter(None, cells))
    return bool(filled) and all(map(_NUMBER.fullmatch, filled))


def _column(heading: list[str], *kinds: set[str]) -> int | None:
    """The first column that has a name of the first kind, or else of the next."""
    cells = [cell.strip().lower().rstrip(":") for cell in heading]
    return next((at for names in kinds for at, cell in enumerate(cells) if cell in names), None)


@dataclass(frozen=True)
class WordList:
    """The value of `words=`: the items of a list, or the lines of a file, which only a vocabulary can interpret."""

    lines: list[str]
    path: FilePath | None = None

    def candidates(self) -> set[str]:
        """Whatever may turn out to be an entry, so that other rows need not be kept."""
        found = set(self.lines)
        for line in self._content() if self.path else ():
            found.update([line.strip(), _BULLET.sub("", line.strip()), *_split(line), *line.split()])
        for _, rows, column in self._tables() if self.path else ():
            found.update(row[column] for row in rows)
        return found | set(self._spaced())

    def entries(self, spelling: Spelling) -> list[str]:
        """The words. What the vocabulary has is never split, shortened, or taken for a heading."""
        if self.path is None:
            return self.lines
        if (column := self._headed_column(spelling)) is not None:
            return column
        lines = self._content()
        rows = []
        for line in lines:
            whole = next(filter(spelling, [line, line.strip(), _BULLET.sub("", line.strip())]), None)
            rows.append([whole] if whole else list(filter(None, _split(line))))
        rows = list(filter(None, rows))
        if all(len(row) > 1 and _are_numbers(row[1:]) for row in rows):
            return [row[0] for row in rows]
        cells = [cell for row in rows for cell in row]
        if any(map(spelling, cells)):
            return cells
        if len(cells) > 1 and all(map(_COUNTED.fullmatch, cells)):
            warnings.warn(
                f"the numbers in {self.path} were read as counts, not as parts of phrases", stacklevel=2
            )
            return [cell.split()[0] for cell in cells]
        return self._spaced() if len(cells) == 1 else cells

    def row_names(self, size: int) -> "tuple[list[str], pd.DataFrame | None]":
        """A name for each of `size` rows, and any other columns, as in the metadata of TensorBoard's projector."""
        names = self.lines
        if self.path is not None:
            for lines in self.lines, self._content():
                if len(lines) == size + 1 and (table := _projector_table(lines)) is not None:
                    return table
                if len(lines) == size and _are_plain(lines):
                    return [line.rstrip() or line for line in lines], None
            for _, (heading, *rows), column in self._tables():
                if len(rows := list(filter(any, rows))) == size and len(heading) > 1:
                    return _columns(heading, rows, column)
            names = self.entries(lambda word: None)
        if len(names) != size:
            raise ValueError(
                f"the source has no words, so words must name each of its {size:,} rows, not {len(names):,}"
                + (f" (the file has {len(self.lines):,} lines)" if self.path else "")
            )
        return names, None

    def _content(self) -> list[str]:
        return list(filter(_is_content, self.lines))

    def _spaced(self) -> list[str]:
        """A file of one line may separate its words by spaces."""
        lines = self._content() if self.path else []
        return list(filter(None, _cells(lines, " ")[0])) if len(lines) == 1 else []

    def _tables(self) -> Iterable[tuple[list[str], Cells, int]]:
        """Each way to see a table: the lines above it, its rows from the heading on, and the column of words."""
        lines = self._content()
        for at, line in enumerate(lines[:-1][:_TOP]):
            heading = _cells([line], _separator(line))[0]
            if (column := _column(heading, LANGUAGE_COLUMNS, WORD_COLUMNS)) is not None:
                rows = _cells(lines[at:], _separator(line))
                if all(len(row) <= len(heading) for row in rows):
                    yield lines[:at], [row + [""] * (len(heading) - len(row)) for row in rows], column

    def _headed_column(self, spelling: Spelling) -> list[str] | None:
        for above, (heading, *rows), column in self._tables():
            name = heading[column]
            # Titles are phrases, and a lone word above is an entry even if the vocabulary lacks it.
            if any(
                spelling(cell) or " " not in cell
                for line in above
                for cell in _split(line)
                if cell.strip(",;")
            ):
                return None
            numbered = any(
                _are_numbers(cells) and not _are_numbers([top]) for top, *cells in zip(heading, *rows)
            )
            if spelling(name) == name and not (numbered and len(heading) > 1):
                if name in ("word", "words") and sum(map(bool, heading)) > 1:
                    raise ValueError(
                        f"{name!r} in {self.path} may be a word or the heading of a column: "
                        "write one word on each line, or write the heading as 'Word:'"
                    )
                return None
            warnings.warn(f"{name!r} in {self.path} was read as a heading, not as a word", stacklevel=2)
            return [row[column] for row in rows if row[column]]
        return None


def _are_plain(lines: list[str]) -> bool:
    """Whether lines are names as they stand: not all of them are quoted, bulleted, or followed by a column."""
    shapes = r'".*"', _BULLET.pattern + ".*", _COUNTED.pattern, r".*\t.*", r".+[,;] *\d+"
    return not any(all(re.fullmatch(shape, line.strip(" ")) for line in lines) for shape in shapes)


def _projector_table(lines: list[str]) -> "tuple[list[str], pd.DataFrame] | None":
    """The names and the other columns, if the first line is a heading with tabs."""
    # The projector knows no quoting, and a token may be a quotation mark.
    quoted = lines[0].endswith('"')
    heading, *rows = _cells(lines, "\t") if quoted else [line.split("\t") for line in lines]
    if len(heading) < 2 or len(rows) != len(lines) - 1 or _are_numbers(heading[1:]):
        return None
    for number, row in enumerate(rows, 2):
        if len(row) != len(heading):
            raise ValueError(
                f"line {number} of the names has {len(row)} cells, but their heading has {len(heading)}"
            )
    column = _column(heading, LANGUAGE_COLUMNS, WORD_COLUMNS)
    if column is None:
        column = next((at for at, cells in enumerate(zip(*rows)) if not _are_numbers(cells)), 0)
    return _columns(heading, rows, column)


def _columns(heading: list[str], rows: Cells, column: int) -> "tuple[list[str], pd.DataFrame]":
    import pandas as pd

    others = {}
    for at, (name, *cells) in enumerate(zip(heading, *rows)):
        if at != column and name.strip():
            # A code such as 007 is text, and so are numbers whose marks may all separate thousands.
            marked = [cell for cell in cells if "." in cell]
            coded = any(re.match(r"0\d|.*,", cell) for cell in cells)
            numeric = (
                _are_numbers(cells) and not coded and not (marked and all(map(_THOUSANDS.fullmatch, marked)))
            )
            others[name if name not in others else f"{name}.{at}"] = (
                pd.to_numeric(cells) if numeric else cells
            )
    return [row[column] for row in rows], pd.DataFrame(others)


def read_words(words: Iterable[str] | FilePath, encoding: str) -> WordList:
    if not is_path(words):
        if isinstance(words, bytes) or not isinstance(words, Iterable):
            raise TypeError(f"words must be a list of words or the path of a file, not {words!r}")
        return WordList(
            [str(word) for word in (sorted(words) if isinstance(words, set | frozenset) else words)]
        )
    if not Path(words).expanduser().exists():
        raise FileNotFoundError(
            f"there is no word list {str(words)!r}; give a file, a Python list, or on the command line a,b,c"
        )
    lines = read_lines(words, encoding)
    text = "\n".join(filter(_is_content, lines)).strip()
    if re.match(r"""\[\s*["']""", text):  # a list from Python or JSON
        with contextlib.suppress(SyntaxError, ValueError):
            return WordList([str(word) for word in ast.literal_eval(text)])
    return WordList(lines, words)


def read_counts(path: FilePath, encoding: str) -> dict[str, float]:
    """A file with a word and its count on each line, such as word2vec's vocabulary file."""
    numbered = enumerate(read_lines(path, encoding), 1)
    lines = {number: line for number, line in numbered if _is_content(line) and line.strip(_SEPARATORS + " ")}
    counts: dict[str, float] = {}
    for number, (word, cell) in _counted_words(lines).items():
        try:
            count = _count(word, cell)
            if counts.setdefault(word, count) != count:
                raise ValueError(f"{word!r} has two counts, {counts[word]:g} and {count:g}")
        except ValueError as fault:
            raise ValueError(f"{path}: line {number}: {fault}") from None
    if not counts:
        raise ValueError(f"{path}: the file holds no counts")
    return counts


def _counted_words(lines: dict[int, str]) -> dict[int, tuple[str, str]]:
    """The word and the count of each line; both are empty where a line has other cells than it should."""
    body = list(lines.values())[min(_TOP, len(lines) // 2) :]
    separator = next((mark for mark in _SEPARATORS if all(mark in line for line in body)), None)
    rows = {
        n: _cells([line], separator)[0] if separator else re.findall("[^ \t]+", line)
        for n, line in lines.items()
    }
    for number, heading in list(rows.items())[:_TOP]:
        word, count = _column(heading, LANGUAGE_COLUMNS, WORD_COLUMNS), _column(heading, COUNT_COLUMNS)
        if len(heading) == 2 and (word is None) != (count is None):
            word, count = (1 - count, count) if count is not None else (word, int(not word))
        if word is not None and count is not None and not any(map(_NUMBER.fullmatch, heading)):
            below = {n: row for n, row in rows.items() if n > number}
            return {
                n: (row[word], row[count]) if len(row) == len(heading) else ("", "")
                for n, row in below.items()
            }
    first, last = (sum(_are_numbers([row[side]]) for row in rows.values()) for side in (0, -1))
    phrases = not separator and not all(_are_numbers(row[1:]) for row in rows.values())
    pairs = {}
    for number, row in rows.items():
        # The count is the cell at one end. Without a separator, the rest may be a phrase.
        cell, rest = (row[0], row[1:]) if first > last else (row[-1], row[:-1])
        pairs[number] = (" ".join(rest), cell) if len(rest) == 1 or (rest and phrases) else ("", "")
    return pairs


def _count(word: str, cell: str) -> float:
    if not word or not cell:
        raise ValueError("each line must hold a word and one number")
    if not _NUMBER.fullmatch(cell):
        raise ValueError(f"{cell!r} is not a number")
    if _THOUSANDS.fullmatch(cell):
        raise ValueError(f"{cell!r} may have a decimal mark or a thousands separator; write whole numbers")
    count = float(cell.replace(",", "."))
    if not 0 <= count < math.inf:
        raise ValueError(f"{word!r} has the count {count:g}")
    return count
