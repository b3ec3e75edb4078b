"""CSV, TSV, R's tables and columns between spaces. Their first rows show the layout, and pandas parses them."""

import contextlib
import csv
import io
import itertools
import re
import statistics
import warnings
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers import meaning
from lhgudhi.readers.cells import (
    SPACE,
    as_floats,
    counts_up,
    decimal_mark,
    is_number,
    is_numeric,
    is_vector,
    most,
    not_text,
)
from lhgudhi.readers.meaning import ROW_COLUMNS, SAMPLE, WORD_COLUMNS, begins_square, heading
from lhgudhi.readers.table import Reading, Table

_COMMENT = re.compile(r'(#|%)(?![,;\t])|"?sep=')
# Earlier versions round the last digit unless they are told not to.
_EXACT = {"float_precision": "round_trip"} if np.lib.NumpyVersion(pd.__version__) < "3.1.0" else {}
# A code such as 007 is text, and so is a key too long for a float.
_PLAIN_NUMBER = re.compile(r"(-?(0|[1-9]\d{0,14})?([.,]\d+)?([eE][-+]?\d+)?|nan)?")


class Row(NamedTuple):
    line: int  # counted from 0
    cells: list[str]


def is_comment(line: str) -> bool:
    # "#" is also a word, and then only numbers follow it.
    rest = re.split(r"[\s,;|]+", line.strip())[1:] if _COMMENT.match(line) else None
    return rest is not None and not (any(rest) and all(is_number(cell) for cell in rest if cell))


def rows_of(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that are not blank, without empty cells at their ends."""
    if separator == SPACE:
        lines = (line.replace("\t", SPACE) for line in lines)
    escape = "\\" if separator == SPACE else None  # as R's write.table does
    reader, line = csv.reader(lines, delimiter=separator, escapechar=escape, skipinitialspace=True), 0
    for cells in reader:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(line, cells)
        line = reader.line_num


def first_rows(head: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with contextlib.suppress(csv.Error):  # with a wrong separator, a cell may be too long
        rows.extend(itertools.islice(rows_of(head, separator), 2 * SAMPLE))
    return rows


def separator_of(head: list[str]) -> str:
    """The mark that cuts the first rows into numbers."""
    numbers, head = {}, [line for line in head if not is_comment(line)]
    for mark in "\t;|," + SPACE:
        rows = [row.cells for row in first_rows(head, mark)] or [[]]
        typical = rows[len(rows) // 2 :]
        headed = mark != SPACE and len(rows[0]) > 1 and not any(map(_is_value, rows[0]))
        cells = [[cell for cell in row if headed or cell.endswith(tuple("])}"))] for row in typical]
        if most([any(map(is_vector, row)) for row in cells]):
            return mark
        test = is_number if mark in ", " else is_numeric
        numbers[mark] = statistics.median_high(sum(map(test, row[:99])) * (len(row) > 1) for row in typical)
    # A comma may be a decimal mark and a space part of a word, so the other separators come first.
    likely = "," + SPACE if most([", " in line for line in head[:SAMPLE]]) else SPACE + ","
    return next(filter(numbers.get, "\t;|"), None) or max(likely, key=numbers.__getitem__)


def find_header(head: list[str], separator: str, reading: Reading) -> tuple[list[str] | None, list[Row]]:
    """The names of the columns, if they have any, and the first rows of data."""
    if not isinstance(reading.header, bool | str):
        rows = first_rows([""] * reading.header + head[reading.header :], separator)
        if len(rows) < 2:
            raise ValueError(f"there is no table below header={reading.header}, a line counted from 0")
        return _names(rows[0].cells), rows[1:]
    remarks = len(list(itertools.takewhile(lambda line: is_comment(line) or not line.strip(), head)))
    rows = first_rows([""] * remarks + head[remarks:], separator)
    header, start = _positions([row.cells for row in rows], separator, reading)
    if skipped := [head[rows[at].line].strip()[:40] for at in range(start) if at != header]:
        warnings.warn(f"skipped above the table: {', '.join(map(repr, skipped))}", stacklevel=2)
    if header is not None:
        return _names(rows[header].cells), rows[start:]
    # numpy.savetxt writes its header as a comment.
    for _, names in first_rows([line.lstrip("#% ") for line in head[:remarks][-1:]], separator):
        if len(names) == len(rows[-1].cells) > 1 and reading.header and not any(map(is_number, names)):
            return _names(names), rows[start:]
    return None, rows[start:]


def _names(cells: list[str]) -> list[str]:
    # CloudCompare's header begins with //.
    names = [cells[0].lstrip("/").strip(), *map(str.strip, cells[1:])]
    return names[1:] if cells[0] == "//" else names


def _positions(rows: list[list[str]], separator: str, reading: Reading) -> tuple[int | None, int]:
    """Of the header, if there is one, and of the first row of data."""
    data = [at for at, row in enumerate(rows) if _holds_data(row, rows[-1])]
    if not data:
        raise ValueError(
            "not a table of vectors: no cell holds a number; if some do, give sep=, or close a quoted cell"
        )
    size = max(statistics.multimode(len(rows[at]) for at in data))
    # Instruments write their settings above the header, and some of those are numbers.
    full = data[0] if reading.metric == "precomputed" else next(at for at in data if len(rows[at]) >= size)
    # Between spaces any title has several cells, so there only the right number makes a header.
    fitting = [
        at
        for at, row in enumerate(rows[:full])
        if at not in data and (len(row) in (size, max(size - 1, 2)) or (separator != SPACE and len(row) > 1))
    ]
    if reading.header is False:
        return None, data[0]
    if not fitting:
        named = len(data) > 1 and (reading.header is True or numbers_columns(rows[data[0] :], separator))
        return (data[0], data[0] + 1) if named else (None, data[0])

    def likelihood(at: int) -> tuple[bool, bool, int]:
        known = {*map(heading, rows[at])} & (WORD_COLUMNS | {"x"})
        return bool(known), len(rows[at]) == size, len(rows[at])

    header = max(fitting, key=likelihood)
    below = rows[header + 1]
    # Units stand only above numbers. A line with a name is a row, however damaged.
    is_units = header + 1 in fitting and all(is_numeric(b) for a, b in zip(below, rows[-1]) if a)
    return header, header + 1 + is_units


def _is_value(cell: str) -> bool:
    return is_numeric(cell) or is_vector(cell)


def _holds_data(row: list[str], last: list[str]) -> bool:
    numbers = sum(map(_is_value, row))
    # In "x,y,z,2020", names stand above numbers.
    names = sum(cell[:1].isalpha() and not is_numeric(cell) and is_number(b) for cell, b in zip(row, last))
    return numbers > 0 and names <= numbers


def numbers_columns(rows: list[list[str]], separator: str) -> bool:
    """Whether the numbers of the first row name the columns, as years do, or pandas' 0, 1, 2."""
    numbers = [cell.strip() for cell in rows[0] if is_number(cell)]
    if len(rows) < 2 or not numbers or len(set(numbers)) < len(numbers):
        return False
    corner = {heading(cell) for cell in rows[0] if not is_number(cell)}
    if corner == {""} and not rows[0][0] and all(row[0] for row in rows[1:]):
        # The empty cell above the rows' names, unless a coordinate is missing there.
        return not (is_number(rows[1][0]) and re.search("[.,]", rows[1][0]))
    if len(numbers) < 2 or not all(map(str.isdecimal, numbers)) or numbers != sorted(numbers, key=int):
        return False
    below = [cell.strip() for row in rows[1:] for cell in row if is_number(cell)]
    fractional = 10 * sum(cell.lstrip("-").isdecimal() for cell in below) <= len(below)
    years = all(map(_is_year, numbers)) and not most(list(map(_is_year, below)))
    from_zero = len(numbers) > 2 and numbers[0] == "0" and counts_up(numbers)
    titled = separator != SPACE and corner & (WORD_COLUMNS | ROW_COLUMNS - {""})
    if titled or (corner and years) or (from_zero and fractional):
        return True
    if (years or from_zero or (fractional and separator != SPACE)) and not begins_square(rows):
        raise ValueError(
            f"the first row, {separator.join(rows[0])[:40]!r}, may be a header or a point: "
            "say header=True or header=False"
        )
    return False


def _is_year(cell: str) -> bool:
    return cell.isdecimal() and 1500 <= int(cell) <= 2200


class Sheet:
    """A text table whose first lines are `head`. `sample` holds its first rows, as text."""

    def __init__(self, head: list[str], rest: IO[str], separator: str, reading: Reading) -> None:
        self.head, self.rest, self.separator, self.reading = head, rest, separator, reading
        names, rows = find_header(head, separator, reading)
        cells = [row.cells for row in rows[:SAMPLE]]
        self.start, self.headed = rows[0].line, names is not None
        self.names = _column_names(names, cells, separator)
        size = len(self.names)
        self.sample = pd.DataFrame(
            [(row + [""] * size)[:size] for row in cells], columns=self.names, dtype=object
        )
        self.decimal = reading.decimal or decimal_mark(itertools.chain(*cells), separator)

    def read(self, chosen: list[int]) -> tuple[Array, pd.DataFrame]:
        """The coordinates in these columns, and the other columns, indexed by line."""
        others = sorted(set(range(len(self.names))) - set(chosen))
        counted = [at for at in others if self._is_plain(at)]
        frame = self._parsed({*chosen, *counted}, len(chosen))
        if len(chosen) == 1 and meaning.kind_of(self.sample.iloc[:, chosen[0]]) == "vector":
            vectors = meaning.stacked(frame[chosen[0]].tolist(), self.reading)
        else:
            vectors = np.empty((len(frame), len(chosen)))
            for place, at in enumerate(chosen):
                vectors[:, place] = self._numbers(frame.pop(at))
        for at in others:
            if frame[at].dtype.kind not in "iuf":
                frame[at] = frame[at].fillna("").astype(str).str.strip(SPACE)
                swallowed = r"\t-?\d*\.\d+\n"  # the end of a row
                for line in frame.index[frame[at].str.contains(swallowed)]:
                    raise _open_quote(line)
                frame[at] = meaning.typed(frame[at], self.decimal) if at in counted else frame[at]
            elif all(map(str.isdecimal, self.sample.iloc[:, at])) and (frame[at] % 1 == 0).all():
                frame[at] = frame[at].astype("int64")  # a blank line makes floats of them
        return vectors, frame[others].set_axis([self.names[at] for at in others], axis=1)

    def _is_plain(self, at: int) -> bool:
        is_name = heading(self.names[at]) in WORD_COLUMNS or (self.reading.labelled and not at)
        return not is_name and all(map(_PLAIN_NUMBER.fullmatch, self.sample.iloc[:, at]))

    def _numbers(self, column: pd.Series) -> Array:
        if column.dtype.kind in "iuf" and not column.hasnans:
            return meaning.as_numbers(column.to_frame(), "the table")[:, 0]
        missing = "nan" if self.reading.metric == "precomputed" else ""
        cells = column.astype(object).where(column.notna(), missing).map(str).tolist()
        return as_floats(cells, self.decimal, lambda at: column.index[at])

    def _parsed(self, numeric: set[int], width: int) -> pd.DataFrame:
        size, spaced = len(self.names), self.separator == SPACE
        # Separators at the ends of lines make spare columns.
        ends = (len(line) - len(line.rstrip(self.separator + " \n")) for line in self.head[:SAMPLE])
        every = range(size + 1 + (0 if spaced else max(ends)))
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = pd.read_csv(
                    self._body(width),
                    sep=r"\s+" if spaced else self.separator,
                    names=every,
                    index_col=False,
                    skiprows=self.start,
                    dtype={at: str for at in every if at not in numeric or self.decimal == ","},
                    keep_default_na=False,
                    na_values=[""],
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    escapechar="\\" if spaced else None,
                    **_EXACT,
                )
        except pd.errors.ParserError as fault:
            if found := re.search(r"string starting at row (\d+)", str(fault)):
                raise _open_quote(int(found[1]) + 1) from None
            found = re.search(r"fields in line (\d+)", str(fault))
            raise (_too_long(int(found[1]), size) if found else fault) from None
        frame.index = pd.RangeIndex(self.start + 1, self.start + 1 + len(frame), name="line")
        filled = frame.notna().to_numpy()
        for line in frame.index[filled[:, size:].any(axis=1)]:
            raise _too_long(line, size)
        return frame if filled.any(axis=1).all() else frame[filled.any(axis=1)]

    def _body(self, width: int) -> io.BytesIO:
        body, lines = io.BytesIO(), 0
        text = "-\n" * self.start + "".join(self.head[self.start :])
        while text:
            try:
                body.write(text.replace("\0", "\udc80").encode())
            except UnicodeEncodeError as fault:
                line = lines + 1 + text.count("\n", 0, fault.start)
                raise not_text(self.reading.encoding, f"line {line}") from None
            lines += text.count("\n")
            if self.reading.keeps_all:
                self.reading.check_bytes(8 * width * (lines - self.start), "the vectors")
            text = self.rest.read(2**22)
        body.seek(0)
        return body


def _open_quote(line: int) -> ValueError:
    return ValueError(
        f"line {line}: a quoted cell is not closed; for bare tokens and their vectors, say sep=' '"
    )


def _too_long(line: int, size: int) -> ValueError:
    hint = "; for a triangle of distances, say metric='precomputed'"
    return ValueError(f"line {line}: too many cells, where the table has {size} columns{hint}")


def _column_names(names: list[str] | None, rows: list[list[str]], separator: str) -> list[str]:
    size = max(statistics.multimode(map(len, rows)))
    if names is None:
        if separator == SPACE and most([bool(re.match(r"-?\d+\.\d+[,;]", row[-1])) for row in rows]):
            raise ValueError(f"the separators are mixed in {SPACE.join(rows[-1])[-40:]!r}")
        return [f"column {at}" for at in range(size)]
    if len(names) >= size:
        return names
    firsts = [row[0] for row in rows]
    worded = not most(list(map(is_numeric, firsts))) and heading(names[0]) not in WORD_COLUMNS
    numbered = counts_up(firsts) or (separator in SPACE + "\t" and all(map(str.isdecimal, firsts)))
    if len(names) < size - 1 or not (worded or numbered):
        raise ValueError(
            f"the header {separator.join(names)[:40]!r} names {len(names)} columns and the rows have {size}: "
            "check the separator and the decimal mark, or give sep= or header="
        )
    return ["", *names]  # R has no heading over the rows' names


def read_delimited(sheet: Sheet, reading: Reading) -> Table:
    chosen = meaning.coordinates(sheet.sample, reading, sheet.headed)
    vectors, others = sheet.read(chosen)
    for line in others.index[np.isnan(vectors).any(axis=1) & (reading.metric != "precomputed")]:
        raise ValueError(f"line {line}: a value is not finite")
    has_heads = sheet.headed or len(chosen) < vectors.shape[1]
    table = meaning.of_parts(
        vectors, [sheet.names[at] for at in chosen] if has_heads else None, others, reading
    )
    if table.words and len(table) > max(vectors.shape[1], 3) and _ends_in_total(vectors):
        raise ValueError(
            f"line {others.index[-1]}: {table.words[-1]!r} is the sum of the rows above; delete it"
        )
    return table


def read_ragged(head: list[str], rest: IO[str], separator: str, reading: Reading) -> Table | None:
    """Distances without names, whose rows may differ in length. None if there is more than numbers."""
    first = [row.cells for row in first_rows(head, separator)]
    cells = list(filter(None, itertools.chain(*first)))
    if (
        reading.columns
        or reading.labelled
        or not all(map(is_number, cells))
        or numbers_columns(first, separator)
    ):
        return None
    decimal, parts = reading.decimal or decimal_mark(cells[:1000], separator), []
    for line, row in rows_of(itertools.chain(head, rest), separator):
        parts.append(as_floats([cell or "nan" for cell in row], decimal, lambda _: line + 1))  # noqa: B023
        reading.check_bytes(len(parts) * parts[-1].nbytes, "the distances")
    matrix = np.full((len(parts), max(map(len, parts))), np.nan)
    for filled, part in zip(matrix, parts):
        filled[: len(part)] = part
    return meaning.of_array(matrix, reading)


def _ends_in_total(vectors: Array) -> bool:
    sums = vectors[:-1].sum(axis=0)
    return bool(sums.all() and np.allclose(sums, vectors[-1], 1e-4, 0))
