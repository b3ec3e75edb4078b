"""Text tables of vectors: word2vec, GloVe, fastText's .vec, CSV and TSV."""

import codecs
import io
import itertools
import re
import warnings
from collections.abc import Iterator
from typing import IO

import numpy as np

from lhgudhi.inputs.layout import SPACE, Layout, cells_of, detect, is_number
from lhgudhi.inputs.table import Reading, Table
from lhgudhi.runtime.arrays import Array

_LONGEST_LINE = 2**24
_UNDECODED = re.compile("[\udc80-\udcff]")
_BLANK = " \t\n,;"
Lines = list[tuple[int, str]]


def decoded(file: IO[bytes], encoding: str, errors: str = "strict") -> IO[str]:
    try:
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        return io.TextIOWrapper(file, "utf-8-sig" if is_utf8 else encoding, errors if is_utf8 else "strict")
    except (LookupError, TypeError):
        raise ValueError(f"encoding={encoding!r} is not a text encoding") from None


def not_text(encoding: str, where: str = "the file") -> ValueError:
    return ValueError(
        f"{where} is not {encoding} text: give its encoding, such as encoding='cp1252' or 'utf-16'"
    )


def read_text(file: IO[bytes], reading: Reading) -> Iterator[Table]:
    """Batches of rows, read only as they are asked for."""
    with decoded(file, reading.encoding, "surrogateescape") as text:
        yield from _tables(_lines(text, reading.encoding), reading)


def _tables(lines: Iterator[tuple[int, str]], reading: Reading) -> Iterator[Table]:
    sample = list(itertools.islice(lines, 40))
    if not sample:
        raise ValueError("the file is empty")
    layout = detect([line for _, line in sample], reading.labelled)
    if reading.counts_only:
        layout.count = None
    if layout.promised is not None:
        reading.check_header(layout.promised, layout.width)
    if layout.width - (layout.count is not None) < 1:
        raise ValueError("not a table of vectors: its rows have no coordinates")
    parser, total = _Parser(layout, reading.encoding), 0
    lines = itertools.chain(sample[layout.start :], lines)
    size = max(1, 2**16 // layout.width)
    while batch := list(itertools.islice(lines, min(size, reading.limit or size))):
        total += len(batch)
        yield parser.table(batch)
    if layout.promised not in (None, total):
        raise ValueError(f"the header promises {layout.promised} words and the file has {total}")


def _lines(text: IO[str], encoding: str) -> Iterator[tuple[int, str]]:
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
            if "\0" in line and number < 4:
                raise not_text(encoding, "not a table of vectors: the file")
            if len(line) == _LONGEST_LINE:
                raise ValueError(
                    f"not a table of vectors: line {number} has over {_LONGEST_LINE:,} characters"
                )
            if line[0] not in _BLANK + '"' or line.strip(_BLANK + '"'):
                yield number, line
    except UnicodeError:
        raise not_text(encoding) from None


class _Parser:
    def __init__(self, layout: Layout, encoding: str) -> None:
        self.layout, self.encoding = layout, encoding
        self.decimal_marks: set[str] = set()
        # Coordinates can need every digit; word vectors were trained in float32.
        self.kind = (
            np.float32 if layout.word is not None and layout.width > 16 and layout.count is None else float
        )

    def table(self, lines: Lines) -> Table:
        with np.errstate(over="ignore"):
            words, vectors = self._plain(lines) or self._careful(lines)
        if _UNDECODED.search("".join(words)):
            words = [self._mended(word, number) for word, (number, _) in zip(words, lines)]
        if self.layout.word is None:
            for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1)):
                raise ValueError(f"line {lines[row][0]}: a value is not finite")
            return Table(None, vectors)
        if self.layout.count is None:
            return Table(words, vectors)
        return Table(words, np.delete(vectors, self.layout.count, axis=1), vectors[:, self.layout.count])

    def _plain(self, lines: Lines) -> tuple[list[str], Array] | None:
        """All rows in one call to NumPy, unless one is out of the ordinary."""
        layout, words, rows = self.layout, [], [line for _, line in lines]
        if layout.leading > 1 or (layout.quoted and layout.separator == SPACE):
            return None
        if layout.leading:
            words, _, rows = map(list, zip(*(row.partition(layout.separator) for row in rows)))
            if not all(
                word and word[0] not in '" ' and word[-1] != " " and "\t" not in word for word in words
            ):
                return None
        marks = self.decimal_marks | {
            mark for mark in ".," if mark != layout.separator and any(mark in r for r in rows)
        }
        if len(marks) > 1 or not all(row.strip() for row in rows):
            return None
        try:
            rows = (
                [row.replace(",", ".") for row in rows] if "," in marks and layout.separator != "," else rows
            )
            separator = None if layout.separator == SPACE else layout.separator
            vectors = np.loadtxt(rows, self.kind, comments=None, delimiter=separator, ndmin=2)
        except ValueError:
            return None
        if vectors.shape != (len(lines), layout.width):
            return None
        self.decimal_marks = marks
        return words, vectors

    def _careful(self, lines: Lines) -> tuple[list[str], Array]:
        words, vectors = [], []
        for number, line in lines:
            try:
                word, numbers = self._split(line)
            except ValueError as fault:
                raise ValueError(f"line {number}: {fault}") from None
            words.append(word)
            vectors.append(np.array([cell.replace(",", ".") for cell in numbers], float))
        return words, np.array(vectors, self.kind)

    def _split(self, line: str) -> tuple[str, list[str]]:
        layout, cells = self.layout, cells_of(line, self.layout.separator)
        leading = layout.leading
        if layout.separator == SPACE and leading == 1:
            if line.startswith("  ") and len(cells) == layout.width and is_number(cells[0]):
                cells.insert(0, " ")
            # A word may hold spaces, but if its last part is a number the row may as well be too long.
            extra = len(cells) - layout.width
            if extra > 1 and not is_number(cells[extra - 1]) and sum(map(is_number, cells[1:extra])) < 2:
                cells[:extra] = [" ".join(cells[:extra])]
            cells[0] = cells[0][1:-1] if layout.quoted else cells[0]
        numbers = cells[leading:]
        if len(numbers) != layout.width:
            amount = "few" if len(numbers) < layout.width else "many"
            raise ValueError(
                f"too {amount} numbers: {max(len(numbers), 0)} where {layout.width} are expected"
            )
        for cell in itertools.filterfalse(is_number, numbers):
            raise ValueError(f"{cell[:40]!r} is not a number" if cell else "a number is missing")
        self.decimal_marks |= {".", ","} & set("".join(numbers))
        if len(self.decimal_marks) > 1:
            raise ValueError(
                "the numbers mix decimal points and commas; save them without thousands separators"
            )
        word = "" if layout.word is None else cells[layout.word]
        if layout.word is not None and (not word or ("\t" in word and word.strip())):
            raise ValueError(f"the separators are mixed in {word[:40]!r}" if word else "the word is missing")
        return word, numbers

    def _mended(self, word: str, number: int) -> str:
        """The word2vec tool cuts long words mid-character. Any other stray byte means another encoding."""
        try:
            decoder = codecs.getincrementaldecoder("utf-8")()
            whole = decoder.decode(word.encode("utf-8", "surrogateescape"))
        except UnicodeError:
            raise not_text(self.encoding, f"line {number}") from None
        if not decoder.getstate()[0]:
            return whole
        message = "some words end in a broken character, kept as \ufffd; if the file is not UTF-8, give its encoding"
        warnings.warn(message, stacklevel=2)
        return whole + "\ufffd"
