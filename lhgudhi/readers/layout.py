"""Works out from its first lines how a text table is laid out: separator, header, and what each column holds."""

import contextlib
import csv
import re
import statistics
import warnings
from dataclasses import dataclass

from lhgudhi.readers.table import Reading

SPACE = " "
WORD_COLUMNS = {
    "word",
    "words",
    "token",
    "tokens",
    "term",
    "terms",
    "label",
    "name",
    "key",
    "lemma",
    "wort",
    "mot",
}
ROW_COLUMNS = {"id", "index", "rank", "row", "no", "#", "unnamed: 0"}
COUNT_COLUMNS = {"count", "counts", "freq", "frequency"}
_NUMBER = re.compile(r"[-+−]?(([0-9]+(\.[0-9]*|,[0-9]+)?|[.,][0-9]+)(e[-+]?[0-9]+)?|nan|inf|infinity)", re.I)
# Not readable, but meant as a number: its column must be refused, not taken for words.
_NEARLY_NUMBER = re.compile(
    r"[-+−–($€£ ]*\d([\d.,'’]|\s(?=\d{3}(?![\d.])))* ?[-)%$€£]?|n/?a|null|#[a-z/0]+[!?]|#n/a", re.I
)
_WHOLE = re.compile(r"-?[0-9]+")
_DECLARATION = re.compile(r' *"?([0-9]{1,30})"?[ \t,;]+"?([0-9]{1,30})"?[\s,;]*')
_COMMENT = re.compile(r'#(?![,;\t])|"?sep=')
Rows = list[list[str]]


@dataclass
class Layout:
    separator: str
    start: int  # the first line of data, counted among the sampled ones
    size: int  # cells in a row
    numbers: list[int]  # the columns to read: the coordinates, then the counts if `counted`
    word: int | None
    counted: bool = False
    promised: int | None = None
    quoted: bool = False  # whether words between spaces are in quotation marks, as R writes them


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip(" \t\xa0")) is not None


def cells_of(line: str, separator: str) -> list[str]:
    """The cells of a line, without empty ones at its end."""
    if separator == SPACE:
        return re.split(r"[ \t]+", line.strip(" \t\n"))
    cells = line.rstrip("\n").split(separator)
    if '"' in line:
        with contextlib.suppress(csv.Error):  # a quotation mark is a word in many vocabularies
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip(" ") or cell for cell in cells]


def with_phrase(cells: list[str], size: int) -> list[str]:
    """Rejoin a word that holds spaces, unless the row may as well be too long, or two rows run together."""
    parts = len(cells) - size + 1
    if parts > 1 and not is_number(cells[parts - 1]) and sum(map(is_number, cells[1:parts])) <= (size > 3):
        return [" ".join(cells[:parts]), *cells[parts:]]
    return cells


def detect(lines: list[str], reading: Reading) -> Layout:
    """The layout of a table whose first lines that are not blank are `lines`."""
    separator = _separator(lines)
    rows = [cells_of(line, separator) for line in lines]
    start = _first_numbers(lines, rows)
    size = _size([row for row in rows[start:] if _numbers(row)] or [rows[start]], separator)
    declared = _DECLARATION.fullmatch(lines[start]) if reading.labelled is not False else None
    # In a table of two columns, two whole numbers are a row like any other.
    paired = size == 2 and len(rows) > start + 1
    if declared and (not paired or (declared[2] == "1" and not any(map(is_number, rows[-1][:1])))):
        count, width = map(int, declared.groups())
        reading.check_header(count, width)
        layout = Layout(separator, start + 1, width + 1, list(range(1, width + 1)), 0, promised=count)
    else:
        names, start = _header(lines, rows, start, size, separator)
        body = [with_phrase(row, size) if separator == SPACE else row for row in rows[start:]]
        size = max(size, len(names))
        layout = _columns(Layout(separator, start, size, [], None), names, body, reading.labelled)
    layout.quoted = separator == SPACE and all(re.match(r'".*"[ \t]', line) for line in lines[layout.start :])
    return layout


def _is_numeric(cell: str) -> bool:
    return is_number(cell) or _NEARLY_NUMBER.fullmatch(cell) is not None


def _numbers(row: list[str]) -> int:
    return sum(map(_is_numeric, row))


def _most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _separator(lines: list[str]) -> str:
    typical = lines[len(lines) // 2 :][:9]

    def numbers(separator: str) -> int:
        rows = [cells_of(line, separator) for line in typical]
        count = _numbers if separator not in SPACE + "," else lambda row: sum(map(is_number, row))
        return statistics.median_high(count(row) * (len(row) > 1) for row in rows)

    # A comma may be a decimal mark and a space part of a word, so the other separators come first.
    likely = "," + SPACE if _most([", " in line for line in typical]) else SPACE + ","
    return next(filter(numbers, "\t;|"), None) or max(likely, key=numbers)


def _first_numbers(lines: list[str], rows: Rows) -> int:
    for at, (line, row) in enumerate(zip(lines, rows)):
        # "#" is also a word, and then only numbers follow it.
        comment = _COMMENT.match(line) and _numbers(row[1:]) < max(len(row) - 1, 1)
        if (_numbers(row) and not comment) or _DECLARATION.fullmatch(line):
            return at
    raise ValueError(f"not a table of vectors: no cell holds a number (it begins {lines[0].strip()[:40]!r})")


def _size(rows: Rows, separator: str) -> int:
    """The usual number of cells in a row; in a tie, the larger."""
    if separator == SPACE:
        if _most([re.search(r"[,;][-+]?\d*\.\d+$", row[0]) is not None for row in rows]):
            raise ValueError(f"the separators are mixed in {' '.join(rows[-1])[:40]!r}")
        ends = [next((n for n, cell in enumerate(row[::-1]) if not _is_numeric(cell)), 0) for row in rows]
        if _most([end > 0 and not is_number(row[0]) for end, row in zip(ends, rows)]):
            return max(statistics.multimode(end + 1 for end in ends if end))
    return max(statistics.multimode(map(len, rows)))


def _header(lines: list[str], rows: Rows, start: int, size: int, separator: str) -> tuple[list[str], int]:
    """The names of the columns, if there are any, and the line where the data begin."""
    above = [at for at in range(start) if not _COMMENT.match(lines[at])]
    # Between spaces any title has several cells, so there only the right number makes a header.
    fitting = [
        at
        for at in above
        if len(rows[at]) in (size, max(size - 1, 2)) or (separator != SPACE and len(rows[at]) > 1)
    ]
    worded = [at for at in fitting if WORD_COLUMNS & {cell.lower() for cell in rows[at]}]
    header = worded[0] if worded else max(fitting, key=lambda at: (len(rows[at]), at), default=None)
    if header is None and _numbers_columns(rows[start:], separator):
        header, start = start, start + 1
    elif worded:
        # Below the header, a line with a word is a row however damaged; one without holds units.
        column = next(at for at, cell in enumerate(rows[worded[0]]) if cell.lower() in WORD_COLUMNS)
        start = next((at for at in above if at > worded[0] and any(rows[at][column : column + 1])), start)
    if skipped := [lines[at].strip()[:40] for at in above if at != header and at < start]:
        warnings.warn(f"skipped above the table: {', '.join(map(repr, skipped))}", stacklevel=2)
    if header is None:
        return [], start
    names = [name.lower().strip('"') for name in rows[header]]
    firsts = [row[0] for row in rows[start:] if row]
    row_names = _counts_up(firsts) or not _most(list(map(_is_numeric, firsts)))
    if len(names) == size - 1 and row_names and names[0] not in WORD_COLUMNS:
        return ["", *names], start  # R has no heading over them
    if len(names) < size:
        raise ValueError(
            f"the header {lines[header].strip()[:40]!r} names {len(names)} columns and the rows have {size}"
            + "; with decimal commas, separate the cells by semicolons" * (separator == ",")
        )
    return names, start


def _counts_up(cells: list[str]) -> bool:
    plain = [cell.strip('"') for cell in cells]
    return any(plain == [str(n + base) for n in range(len(cells))] for base in (0, 1))


def _numbers_columns(rows: Rows, separator: str) -> bool:
    """Whether the first row numbers the columns, as pandas does."""
    numbers = list(filter(is_number, rows[0]))
    names = {cell.lower() for cell in rows[0] if not is_number(cell)}
    if len(rows) < 2 or not numbers or not _counts_up(numbers):
        return False
    if "" in names or (names & (WORD_COLUMNS | ROW_COLUMNS) and separator != SPACE and len(numbers) > 1):
        return True
    whole = [_WHOLE.fullmatch(cell) is not None for row in rows[1:] for cell in filter(is_number, row)]
    # Each is a sign of a header, and a point may well show one of them.
    signs = [numbers[0] == "0", len(numbers) > 2, 10 * sum(whole) <= len(whole)]
    if len(numbers) < 2 or sum(signs) < 2:
        return False
    is_header = all(signs)
    warnings.warn(
        f"the first row, {separator.join(rows[0])[:40]!r}, was read as {'a header' if is_header else 'a point'}; "
        "to leave no doubt, give the columns names",
        stacklevel=2,
    )
    return is_header


def _columns(layout: Layout, names: list[str], rows: Rows, labelled: bool | None) -> Layout:
    """Fill in which column holds the words, and which the numbers."""
    every = range(layout.size)
    columns = [[row[at] for row in rows if at < len(row) and row[at]] for at in every]
    heads = names or [""] * layout.size
    if (
        names
        and not names[0]
        and not labelled
        and all(_WHOLE.fullmatch(cell.strip('"')) for cell in columns[0])
    ):
        columns[0] = []  # the row numbers of pandas and R
    # By majority, so that one bad cell is an error and does not turn coordinates into words.
    texts = [at for at in every if _most([not _is_numeric(cell) for cell in columns[at]])]
    if labelled is not False:
        named = [at for at in every if heads[at] in WORD_COLUMNS]
        likely = [at for at in named if at in texts] + texts + named
        # Values that keep repeating are classes, not names.
        distinct = [at for at in likely if 2 * len(set(columns[at])) >= len(columns[at]) or labelled]
        layout.word = next(iter(distinct), 0 if labelled else None)
    others = [at for at in every if at != layout.word and (columns[at] or heads[at])]
    if not names:
        if layout.word is None and labelled is None and _starts_with_ids(columns):
            raise ValueError(
                "the first column holds distinct whole numbers, which may be names or coordinates: "
                "say labelled=True or labelled=False"
            )
        layout.numbers = others
        return layout
    numeric = [at for at in others if columns[at] and at not in texts]
    counts = [at for at in numeric if heads[at] in COUNT_COLUMNS and layout.word is not None][:1]
    reserved = WORD_COLUMNS | ROW_COLUMNS | COUNT_COLUMNS
    layout.numbers = [at for at in numeric if heads[at] not in reserved] + counts
    layout.counted = bool(counts)
    if unused := [heads[at] or f"column {at + 1}" for at in others if at not in layout.numbers]:
        report_unused(unused)
    return layout


def report_unused(columns: list[str]) -> None:
    warnings.warn(f"columns that are not coordinates were left out: {', '.join(columns)}", stacklevel=2)


def _starts_with_ids(columns: Rows) -> bool:
    whole = [[_WHOLE.fullmatch(cell) is not None for cell in column] for column in columns]
    rest = [flag for column in whole[1:] for flag in column]
    distinct = len(set(columns[0])) == len(columns[0]) >= 3
    return len(columns) > 2 and distinct and all(whole[0]) and 10 * sum(rest) <= len(rest)
