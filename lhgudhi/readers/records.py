"""Lines of text as rows of cells."""

import contextlib
import csv
import itertools
import re
import statistics
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from lhgudhi.readers.cells import is_number, is_numeric, is_vector, most

SPACE = " "
Line: TypeAlias = tuple[int, str]  # with its number
Row: TypeAlias = tuple[int, list[str]]  # with the number of its first line
_FENCE = re.compile(r"```[a-z]*\n?")
_COMMENT = re.compile(r'#(?![,;\t])|"?sep=')


def is_blank(line: str) -> bool:
    return not line.strip(' \t\n,;"') or _FENCE.fullmatch(line) is not None


def is_comment(line: str) -> bool:
    # "#" is also a word, and then only numbers follow it.
    rest = re.split(r"[\s,;|]+", line.strip())[1:] if _COMMENT.match(line) else None
    return rest is not None and not (any(rest) and all(is_number(cell) for cell in rest if cell))


def between_spaces(line: str) -> list[str]:
    """Unlike `str.split`, this leaves a no-break space in its word."""
    return list(filter(None, line.rstrip("\n").replace("\t", SPACE).split(SPACE)))


def rows_of(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    """The rows that are not blank, without empty cells at their ends."""
    lines = iter(lines)
    for number, line in lines:
        if is_blank(line):
            continue
        cells = between_spaces(line) if separator == SPACE else line.rstrip("\n").split(separator)
        if '"' in line:
            try:
                cells = _quoted([line], separator)
            except csv.Error:
                # A quotation mark is a word in many vocabularies; elsewhere it opens a cell of several lines.
                if (
                    len(cells) < 2
                    or not all(map(is_number, cells[1:]))
                    or (separator == "," and cells[0] != '"')
                ):
                    cells = _continued(
                        number, itertools.chain([line], (text for _, text in lines)), separator
                    )
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield number, cells


def _quoted(lines: Iterable[str], separator: str) -> list[str]:
    escape = "\\" if separator == SPACE else None  # as R's write.table does
    return next(csv.reader(lines, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True))


def _continued(number: int, lines: Iterable[str], separator: str) -> list[str]:
    try:
        return _quoted(lines, separator)
    except csv.Error as fault:
        raise ValueError(f"line {number}: a quoted cell is not closed properly ({fault})") from None


def first_rows(head: list[Line], separator: str, count: int) -> list[Row]:
    rows: list[Row] = []
    with contextlib.suppress(ValueError):  # the head may end inside a cell, and the separator may be wrong
        rows.extend(itertools.islice(rows_of(head, separator), count))
    return rows


def separator_of(head: list[Line]) -> str:
    """The mark that cuts the first rows into numbers."""
    numbers = {}
    for mark in "\t;|," + SPACE:
        rows = [cells for _, cells in first_rows(head, mark, 20)] or [[]]
        typical = rows[len(rows) // 2 :]
        headed = len(rows[0]) > 1 and not any(is_number(cell) or is_vector(cell) for cell in rows[0])
        cells = [[cell for cell in row if headed or cell.rstrip()[-1:] in tuple("])}")] for row in typical]
        if mark != SPACE and most([any(map(is_vector, row)) for row in cells]):
            return mark
        test = is_number if mark in ", " else is_numeric
        numbers[mark] = statistics.median_high(sum(map(test, row[:99])) * (len(row) > 1) for row in typical)
    # A comma may be a decimal mark and a space part of a word, so the other separators come first.
    likely = "," + SPACE if most([", " in line for _, line in head]) else SPACE + ","
    return next(filter(numbers.get, "\t;|"), None) or max(likely, key=numbers.__getitem__)
