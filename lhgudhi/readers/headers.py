"""Finds the row that names a text table's columns, and the row where its data begin."""

import itertools
import statistics
import warnings

from lhgudhi.readers.cells import counts_up, is_number, is_numeric, is_vector, most
from lhgudhi.readers.meaning import ROW_COLUMNS, WORD_COLUMNS, heading
from lhgudhi.readers.records import SPACE


def find_header(rows: list[list[str]], separator: str) -> tuple[int | None, int]:
    """The positions of the header, if there is one, and of the first row of data."""
    start = next((at for at in range(len(rows)) if _holds_data(rows[at:])), None)
    if start is None:
        raise ValueError(f"not a table of vectors: no cell holds a number (it begins {rows[0][0][:40]!r})")
    size = max(statistics.multimode(map(len, rows[start:])))
    # Between spaces any title has several cells, so there only the right number makes a header.
    fitting = [
        at
        for at, row in enumerate(rows[:start])
        if len(row) in (size, max(size - 1, 2)) or (separator != SPACE and len(row) > 1)
    ]
    for at in fitting:
        for column in (column for column, cell in enumerate(rows[at]) if heading(cell) in WORD_COLUMNS):
            # Below the header, a line with a word is a row however damaged; one without holds units.
            return at, next((n for n in range(at + 1, start) if any(rows[n][column : column + 1])), start)
    if not fitting and numbers_columns(rows[start:], separator):
        return start, start + 1
    return max(fitting, key=lambda at: (len(rows[at]), at), default=None), start


def _holds_data(rows: list[list[str]]) -> bool:
    numbers = sum(is_numeric(cell) or is_vector(cell) for cell in rows[0])
    # In "x,y,z,2020", names stand above numbers.
    names = sum(
        cell[:1].isalpha() and not is_numeric(cell) and is_number(below)
        for cell, below in zip(rows[0], rows[-1])
    )
    return numbers > 0 and names <= numbers


def numbers_columns(rows: list[list[str]], separator: str) -> bool:
    """Whether the numbers of the first row name the columns, as years do, or pandas' 0, 1, 2."""
    numbers = [cell.strip() for cell in rows[0] if is_number(cell)]
    names = {heading(cell) for cell in rows[0] if not is_number(cell)}
    if len(rows) < 2 or not numbers or len(set(numbers)) < len(numbers):
        return False
    firsts = [row[0] for row in rows[1:]]
    labels = counts_up(numbers) or counts_up(firsts) or firsts[0] in numbers or not is_numeric(firsts[0])
    if not rows[0][0] and all(firsts) and labels and all(map(str.isdecimal, numbers)):
        return True  # the empty corner above the rows' names
    if len(numbers) < 2 or not all(cell.isdecimal() for cell in numbers):
        return False
    below = [cell.strip() for row in rows[1:] for cell in row if is_number(cell)]
    rising = all(int(a) < int(b) for a, b in itertools.pairwise(numbers))
    fractional = 10 * sum(cell.lstrip("-").isdecimal() for cell in below) <= len(below)
    if (
        names & (WORD_COLUMNS | ROW_COLUMNS)
        and (fractional or rising)
        and (separator != SPACE or len(numbers) > 2)
    ):
        return True
    if names and all(map(_is_year, numbers)) and not most(list(map(_is_year, below))):
        return True
    # Each is a sign of a header, and a point may well show one of them.
    signs = [numbers[0] == "0", len(numbers) > 2, fractional]
    if not (counts_up(numbers) or (rising and fractional)) or sum(signs) < 2:
        return False
    is_header = all(signs) and counts_up(numbers)
    warnings.warn(
        f"the first row, {separator.join(rows[0])[:40]!r}, was read as {'a header' if is_header else 'a point'}; "
        "to leave no doubt, give the columns names",
        stacklevel=2,
    )
    return is_header


def _is_year(cell: str) -> bool:
    return cell.isdecimal() and 1500 <= int(cell) <= 2200
