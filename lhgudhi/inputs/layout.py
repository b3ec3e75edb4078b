"""Works out from its first lines how a text table is laid out: separator, words, header, width."""

import contextlib
import csv
import re
import statistics
import warnings
from dataclasses import dataclass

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
_ROW_COLUMNS = {"", "id", "index", "rank", "row", "no", "#", "unnamed: 0"}
_COUNT_COLUMNS = {"count", "counts", "freq", "frequency"}
_NUMBER = re.compile(r"[+-]?(([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)", re.IGNORECASE)
_WHOLE = re.compile(r"[0-9]{1,30}")
SPACE = " "


@dataclass
class Layout:
    separator: str
    width: int  # numbers in a row
    leading: int  # cells before them
    word: int | None  # which of those is the word
    start: int  # the first line of data, counted among the sampled ones
    promised: int | None = None
    count: int | None = None  # which number is a frequency, not a coordinate
    quoted: bool = False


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


def _trailing(cells: list[str]) -> int:
    return next((n for n, cell in enumerate(reversed(cells)) if not is_number(cell)), len(cells))


def _separator(lines: list[str]) -> str:
    def numbers(separator: str) -> tuple[float, int]:
        found = [
            _trailing(cells) * (len(cells) > 1) for cells in (cells_of(line, separator) for line in lines)
        ]
        return statistics.median_high(found[len(found) // 2 :]), sum(found)

    # A comma may be a decimal mark and a space part of a word, so the other separators come first.
    certain = (separator for separator in "\t;|" if separator in lines[-1] + lines[len(lines) // 2])
    return next((s for s in certain if numbers(s)[0]), None) or max(SPACE + ",", key=numbers)


def detect(lines: list[str], labelled: bool | None) -> Layout:
    """The layout of a table whose first lines that are not blank are `lines`."""
    separator = _separator(lines)
    rows = [cells_of(line, separator) for line in lines]
    declared = _declared(rows, lines, separator) if labelled is not False else None
    if declared:
        declared.quoted = _all_quoted(lines[declared.start :])
        return declared
    filled = [row for row in rows if _trailing(row)]
    if not filled:
        raise ValueError(
            f"not a table of vectors: its rows do not end in numbers (it begins {lines[0].strip()[:40]!r})"
        )
    typical = filled[len(filled) // 2 :] if len(filled) > 3 else filled
    size, width = statistics.mode(map(len, typical)), statistics.mode(map(_trailing, typical))
    start = next(
        at
        for at, row in enumerate(rows)
        if _trailing(row) >= width - 1 and _trailing(row) and len(row) >= size
    )
    if width == size and any(len(row) == size and _trailing(row) == size - 1 for row in rows[start:]):
        width -= 1
    if separator == SPACE and size > width:
        start = min(start, next(at for at, row in enumerate(rows) if _trailing(row) >= width))
    names = None
    if _numbers_columns(rows[start:], width, separator):
        names, start = rows[start], start + 1
    elif start and len(rows[start - 1]) in (size, size - 1) and len(rows[start - 1]) > (size > 1):
        names = None if any(map(is_number, rows[start - 1])) else rows[start - 1]
    start = _after_titles(rows, start, names is not None, width)
    layout = _columns(Layout(separator, width, size - width, None, start), names, rows[start:], labelled)
    layout.quoted = _all_quoted(lines[start:])
    return layout


def _all_quoted(lines: list[str]) -> bool:
    return all(re.match(r'".*"[ \t]', line) for line in lines)


def _declared(rows: list[list[str]], lines: list[str], separator: str) -> Layout | None:
    """The layout under a word2vec header, the number of words and their dimension."""
    for at, line in enumerate(lines[:8]):
        pair = re.split(r"[ \t,;]+", line.replace('"', "").strip(" \t\n,;"))
        if len(pair) == 2 and all(map(_WHOLE.fullmatch, pair)):
            following = rows[at + 1 : at + 4]
            if following and all(len(row) == _trailing(row) == 2 for row in following[:1]):
                return None  # the first point of a cloud in the plane
            return Layout(separator, int(pair[1]), 1, 0, at + 1, promised=int(pair[0]))
        if _trailing(rows[at]) > 1 or (_trailing(rows[at]) and len(rows[at]) == 2):
            break
    return None


def _numbers_columns(rows: list[list[str]], width: int, separator: str) -> bool:
    """Whether the first row numbers the columns, as pandas and spreadsheets do."""
    first = rows[0]
    named = not is_number(first[0])
    numbers = first[len(first) - _trailing(first) :]
    if len(rows) < 2 or numbers not in ([str(n + base) for n in range(len(numbers))] for base in (0, 1)):
        return False
    if named and separator != SPACE:
        return first[0].lower() in WORD_COLUMNS | _ROW_COLUMNS
    decimals = not any(_WHOLE.fullmatch(cell.lstrip("-")) for row in rows[1:] for cell in row[-width:])
    return not named and decimals and numbers[0] == "0" and (width > 2 or len(rows) > 8)


def _after_titles(rows: list[list[str]], start: int, has_header: bool, width: int) -> int:
    """Where the data begin: a line above them that looks like a damaged row is read, and refused, as one."""
    if has_header:
        return start
    for at, row in enumerate(rows[:start]):
        if sum(map(is_number, row)) > 1 or (any(map(is_number, row)) and len(row) <= min(width + 1, 3)):
            return at
    if start:
        warnings.warn(f"skipped {' '.join(rows[start - 1])[:40]!r} above the table as a title", stacklevel=2)
    return start


def _columns(layout: Layout, names: list[str] | None, rows: list[list[str]], labelled: bool | None) -> Layout:
    size = layout.leading + layout.width
    names = [""] * (size - len(names or [])) + [name.lower() for name in names] if names else None
    if labelled is False:
        layout.leading = 0
    elif layout.separator == SPACE and layout.leading and not names:
        size, layout.leading = layout.width + 1, 1
    elif layout.leading > 1 and not names:
        layout.leading = 1
    elif names:
        while layout.leading < size - 1 and names[layout.leading] in _ROW_COLUMNS | WORD_COLUMNS:
            layout.leading += 1
    elif not layout.leading and labelled is None and _starts_with_ids(rows):
        raise ValueError(
            "the first column holds distinct whole numbers, which may be names or coordinates: "
            "say labelled=True or labelled=False"
        )
    layout.leading = max(layout.leading, bool(labelled))
    layout.width = size - layout.leading
    heads = names[: layout.leading] if names else ["word"] * layout.leading
    texts = [
        at for at in range(layout.leading) if not all(is_number(row[at]) for row in rows if len(row) > at)
    ]
    words = [at for at, name in enumerate(heads) if name in WORD_COLUMNS]
    layout.word = next(iter(words + texts), 0 if labelled else None)
    if names:
        layout.count = next(
            (at for at, name in enumerate(names[layout.leading :]) if name in _COUNT_COLUMNS), None
        )
    return layout


def _starts_with_ids(rows: list[list[str]]) -> bool:
    firsts = {row[0] for row in rows if row and _WHOLE.fullmatch(row[0])}
    rest = [cell for row in rows for cell in row[1:]]
    return (
        len(firsts) == len(rows) >= 3
        and len(rows[0]) > 2
        and not any(_WHOLE.fullmatch(c.lstrip("-")) for c in rest)
    )
