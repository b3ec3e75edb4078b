"""How a text table is laid out, as its first rows show: the separator, the header, and where the data begin."""

import contextlib
import csv
import itertools
import re
import statistics
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lhgudhi.readers.cells import SPACE, counts_up, is_number, is_numeric, is_vector, most
from lhgudhi.readers.meaning import ROW_COLUMNS, SAMPLE, WORD_COLUMNS, begins_square, heading
from lhgudhi.readers.table import Reading

_COMMENT = re.compile(r'(#|%)(?![,;\t])|"?sep=')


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
