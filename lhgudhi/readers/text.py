"""Text tables of vectors: word2vec, GloVe, fastText's .vec, CSV and TSV."""

import codecs
import io
import itertools
import re
import warnings
from collections.abc import Iterator
from typing import IO

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers.layout import SPACE, Layout, cells_of, detect, is_number, with_phrase
from lhgudhi.readers.table import Reading, Table

_LONGEST_LINE = 2**24
_UNDECODED = re.compile("[\udc80-\udcff]")
_BLANK = ' \t\n,;"'
_FENCE = re.compile(r"```[a-z]*\n?")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|sum|summe|suma|somme|gesamt):?", re.IGNORECASE)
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
        yield from tables(_lines(text, reading.encoding), reading)


def tables(lines: Iterator[tuple[int, str]], reading: Reading) -> Iterator[Table]:
    sample = list(itertools.islice(lines, 40))
    if not sample:
        raise ValueError("the file is empty")
    layout = detect([line for _, line in sample], reading)
    layout.counted &= not reading.counts_only
    if len(layout.numbers) <= layout.counted:
        raise ValueError("not a table of vectors: its rows have no coordinates")
    parser, total = _Parser(layout, reading), 0
    parser.check_thousands(sample[layout.start :])
    lines = itertools.chain(sample[layout.start :], lines)
    size = max(1, 2**16 // layout.size)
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
            if line.strip(_BLANK) and not _FENCE.fullmatch(line):
                yield number, line
    except UnicodeError:
        raise not_text(encoding) from None


class _Parser:
    """Turns batches of lines into tables, and keeps what must hold across batches."""

    def __init__(self, layout: Layout, reading: Reading) -> None:
        self.layout, self.encoding = layout, reading.encoding
        self.decimal_marks: set[str] = set()
        # The marks that may separate thousands, until a number shows that they do not.
        self.doubtful_marks = ".," if reading.counts_only else "." if layout.separator == ";" else ","
        self.sums = np.zeros(len(layout.numbers))
        # Coordinates and counts can need every digit; word vectors were trained in float32.
        trained = layout.word is not None and len(layout.numbers) > 16 and not layout.counted
        self.kind = np.float32 if trained else np.float64

    def table(self, lines: Lines) -> Table:
        self.check_thousands(lines)
        with np.errstate(over="ignore", invalid="ignore"):
            words, vectors = self._plain(lines) or self._careful(lines)
            self.sums += vectors.sum(axis=0)
        if self.layout.word is None:
            for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1)):
                raise ValueError(f"line {lines[row][0]}: a value is not finite")
            return Table(None, vectors)
        if (
            _TOTAL.fullmatch(words[-1])
            and np.allclose(self.sums / 2, vectors[-1], 1e-3, 1e-3)
            and self.sums.size > 1
        ):
            raise ValueError(f"line {lines[-1][0]}: {words[-1]!r} is the sum of the rows above; delete it")
        if _UNDECODED.search("".join(words)):
            words = [self._mended(word, number) for word, (number, _) in zip(words, lines)]
        return Table(words, vectors[:, :-1], vectors[:, -1]) if self.layout.counted else Table(words, vectors)

    def check_thousands(self, lines: Lines) -> None:
        """Refuse numbers such as 1,234 if every one with a mark has that shape."""
        layout, doubt = self.layout, None
        for number, line in lines if self.doubtful_marks else ():
            if "." not in line and ('"' if layout.separator == "," else ",") not in line:
                continue
            cells = cells_of(line, layout.separator)
            for cell in (cells[at] for at in layout.numbers if at < len(cells)):
                if _GROUPED.fullmatch(cell) and cell[-4] in self.doubtful_marks:
                    doubt = (
                        doubt or f"line {number}: {cell!r} may have a decimal mark or a thousands separator"
                    )
                elif is_number(cell) and ("." in cell or "," in cell):
                    self.doubtful_marks = ""
                    return
        if doubt:
            raise ValueError(f"{doubt}; save the numbers without separators, or with a fourth decimal")

    def _plain(self, lines: Lines) -> tuple[list[str], Array] | None:
        """All rows in one call to NumPy, unless one is out of the ordinary."""
        layout, words, rows = self.layout, [], [line for _, line in lines]
        skipped = layout.size - len(layout.numbers)
        if (
            layout.word
            or layout.quoted
            or skipped > 1
            or sorted(layout.numbers) != [*range(skipped, layout.size)]
        ):
            return None
        if skipped:
            words, _, rows = map(list, zip(*(row.partition(layout.separator) for row in rows)))
            if layout.separator != SPACE:
                words = [word[1:-1] if re.fullmatch(r'"[^"]+"', word) else word for word in words]
            if not all(word[:1] not in '" ' and word[-1] != " " and "\t" not in word for word in words):
                return None
        marks = self.decimal_marks | {
            mark for mark in ".," if mark != layout.separator and any(mark in row for row in rows)
        }
        if len(marks) > 1 or not all(row.strip() for row in rows):
            return None
        if "," in marks and layout.separator != ",":
            rows = [row.replace(",", ".") for row in rows]
        try:
            separator = None if layout.separator == SPACE else layout.separator
            vectors = np.loadtxt(rows, self.kind, comments=None, delimiter=separator, ndmin=2)
        except ValueError:
            return None
        if vectors.shape != (len(lines), len(layout.numbers)):
            return None
        self.decimal_marks = marks
        return words, vectors[:, np.subtract(layout.numbers, skipped)] if layout.counted else vectors

    def _careful(self, lines: Lines) -> tuple[list[str], Array]:
        words, vectors = [], []
        for number, line in lines:
            try:
                cells = self._cells(line)
                vectors.append(self._numbers(cells))
                words.append(self._word(cells))
            except ValueError as fault:
                raise ValueError(f"line {number}: {fault}") from None
        return words, np.array(vectors, self.kind)

    def _cells(self, line: str) -> list[str]:
        layout, cells = self.layout, cells_of(line, self.layout.separator)
        width = len(layout.numbers)
        if layout.separator == SPACE and layout.word == 0:
            if line.startswith("  ") and len(cells) == width and is_number(cells[0]):
                cells.insert(0, " ")  # the space is a token in character models
            cells = with_phrase(cells, layout.size)
            cells[0] = cells[0][1:-1] if layout.quoted else cells[0]
        if len(cells) > layout.size:
            raise ValueError(
                f"too many numbers: {width + len(cells) - layout.size} where {width} are expected"
            )
        if (found := sum(at < len(cells) for at in layout.numbers)) < width:
            raise ValueError(f"too few numbers: {found} where {width} are expected")
        return cells + [""] * (layout.size - len(cells))

    def _numbers(self, cells: list[str]) -> Array:
        numbers = [cells[at] for at in self.layout.numbers]
        for cell in itertools.filterfalse(is_number, numbers):
            named = self.layout.word is None and cell is cells[0]
            hint = "; if the first column holds names, say labelled=True" * named
            raise ValueError(f"{cell[:40]!r} is not a number{hint}" if cell else "a number is missing")
        text = " ".join(numbers)
        self.decimal_marks |= {mark for mark in ".," if mark in text}
        if len(self.decimal_marks) > 1:
            raise ValueError(
                "the numbers mix decimal points and commas; save them without thousands separators"
            )
        return np.array(text.replace(",", ".").replace("−", "-").split(), float)

    def _word(self, cells: list[str]) -> str:
        if self.layout.word is None:
            return ""
        word = cells[self.layout.word]
        if not word or ("\t" in word and word.strip()):
            raise ValueError(f"the separators are mixed in {word[:40]!r}" if word else "the word is missing")
        return word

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
