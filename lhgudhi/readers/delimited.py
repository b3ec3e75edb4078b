"""CSV, TSV, R's tables and columns between spaces. pandas parses them."""

import io
import itertools
import re
import statistics
import warnings
from typing import IO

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
    most,
    not_text,
)
from lhgudhi.readers.layout import find_header, first_rows, numbers_columns, rows_of
from lhgudhi.readers.table import Reading, Table

# Earlier versions round the last digit unless they are told not to.
_EXACT = {"float_precision": "round_trip"} if np.lib.NumpyVersion(pd.__version__) < "3.1.0" else {}
# A code such as 007 is text, and so is a key too long for a float.
_PLAIN_NUMBER = re.compile(r"(-?(0|[1-9]\d{0,14})?([.,]\d+)?([eE][-+]?\d+)?|nan)?")


class Sheet:
    """A text table whose first lines are `head`. `sample` holds its first rows, as text."""

    def __init__(self, head: list[str], rest: IO[str], separator: str, reading: Reading) -> None:
        self.head, self.rest, self.separator, self.reading = head, rest, separator, reading
        names, rows = find_header(head, separator, reading)
        cells = [row.cells for row in rows[: meaning.SAMPLE]]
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
        is_name = meaning.heading(self.names[at]) in meaning.WORD_COLUMNS or (
            self.reading.labelled and not at
        )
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
        ends = (len(line) - len(line.rstrip(self.separator + " \n")) for line in self.head[: meaning.SAMPLE])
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
    worded = not most(list(map(is_numeric, firsts))) and meaning.heading(names[0]) not in meaning.WORD_COLUMNS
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
