"""CSV, TSV, R's tables and columns between spaces."""

import itertools
import re
import statistics
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers import meaning
from lhgudhi.readers.cells import counts_up, is_numeric, most
from lhgudhi.readers.columns import Batch, Columns
from lhgudhi.readers.decimals import Decimals
from lhgudhi.readers.headers import find_header
from lhgudhi.readers.records import SPACE, Line, Row, rows_of
from lhgudhi.readers.table import Reading, Table

_TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|sum|summe|suma|somme|gesamt):?", re.IGNORECASE)


def read_delimited(lines: Iterator[Line], separator: str, reading: Reading, path: str | None) -> Table:
    rows = rows_of(lines, separator)
    head = list(itertools.islice(rows, meaning.SAMPLE))
    if not head:
        raise ValueError("the file is empty")
    cells = [row for _, row in head]
    header, start = find_header(cells, separator)
    ragged = reading.metric == "precomputed" and reading.columns is None
    if (
        ragged
        and start
        and len(cells[start - 1]) == 1
        and len(cells[start]) == 2
        and cells[start][1].strip("0.")
    ):
        start -= 1  # a triangle without its diagonal begins with a name alone
    if ragged and header is None and start and len(cells[start - 1]) > 2:
        header = start - 1
    if skipped := [separator.join(cells[at])[:40] for at in range(start) if at != header]:
        warnings.warn(f"skipped above the table: {', '.join(map(repr, skipped))}", stacklevel=2)
    names = None if header is None else [name.strip() for name in cells[header]]
    if ragged:
        return _distances(itertools.chain(head[start:], rows), names, separator, reading)
    sample = _sample(cells[start:], names, separator)
    columns = Columns(sample, meaning.coordinates(sample, reading, names is not None), separator, reading)
    table = _points(columns.batches(head[start:], lines, path), columns, sample, names is not None, reading)
    is_glove = separator == SPACE and not names and table.words and reading.columns is None
    if is_glove and (reading.metric, table.metric) == ("auto", "euclidean"):
        table.metric = "angular"  # as without the title, or with words that are no numbers
    return table


def _sample(rows: list[list[str]], names: list[str] | None, separator: str) -> pd.DataFrame:
    """The first rows, under a name for each column."""
    size = max(statistics.multimode(map(len, rows)))
    if names is None:
        if separator == SPACE and most([bool(re.match(r"-?\d+\.\d+[,;]", row[-1])) for row in rows]):
            raise ValueError(f"the separators are mixed in {SPACE.join(rows[-1])[-40:]!r}")
        names = [f"column {at}" for at in range(size)]
    elif len(names) < size:
        firsts = [row[0] for row in rows]
        worded = (
            not most(list(map(is_numeric, firsts))) and meaning.heading(names[0]) not in meaning.WORD_COLUMNS
        )
        numbered = counts_up(firsts) or (separator in SPACE + "\t" and all(map(str.isdecimal, firsts)))
        if len(names) < size - 1 or not (worded or numbered):
            raise ValueError(
                f"the header {separator.join(names)[:40]!r} names {len(names)} columns and the rows have {size}"
                + "; with decimal commas, separate the cells by semicolons" * (separator == ",")
            )
        names = ["", *names]  # R has no heading over the rows' names
    padded = [(row + [""] * len(names))[: len(names)] for row in rows]
    return pd.DataFrame(padded, columns=names, dtype=object)


def _points(
    batches: Iterator[Batch], columns: Columns, sample: pd.DataFrame, headed: bool, reading: Reading
) -> Table:
    vectors = np.empty((0, 0), columns.decimals.kind.to_pandas_dtype())
    others: list[list[str]] = []
    lines: list[int] = []
    for numbers, block, texts in batches:
        done = len(lines)
        lines += numbers
        others += [[cell.strip(SPACE) or cell for cell in row] for row in texts]
        if reading.keeps_all:
            reading.check_bytes(vectors.nbytes + block.nbytes, "the vectors")
        vectors.resize((len(lines), block.shape[1]), refcheck=False)  # in place, so never held twice
        vectors[done:] = block
        if reading.metric != "precomputed" and np.isnan(block).any():
            raise ValueError(f"line {numbers[np.isnan(block).any(axis=1).argmax()]}: a value is not finite")
    if any(map(_TOTAL.fullmatch, others[-1])) and np.allclose(
        vectors[:-1].sum(axis=0), vectors[-1], 1e-3, 1e-3
    ):
        total = next(filter(_TOTAL.fullmatch, others[-1]))
        raise ValueError(f"line {lines[-1]}: {total!r} is the sum of the rows above; delete it")
    frame = pd.DataFrame(others, pd.Index(lines, name="line"), sample.columns[columns.rest], dtype=object)
    for at, (name, column) in enumerate(frame.items()):
        if "," in columns.decimals.marks and headed and meaning.heading(name) not in meaning.WORD_COLUMNS:
            frame.iloc[:, at] = column.str.replace(r"^(-?\d+),(\d+)$", r"\1.\2", regex=True)
    heads = list(sample.columns[columns.chosen]) if headed or columns.in_one_cell else None
    return meaning.of_parts(vectors, heads, frame, reading)


def _distances(rows: Iterator[Row], labels: list[str] | None, separator: str, reading: Reading) -> Table:
    """Rows of any length, filled up with NaN."""
    head = list(itertools.islice(rows, meaning.SAMPLE))
    corner = labels is not None and meaning.heading(labels[0]) in meaning.ROW_COLUMNS | meaning.WORD_COLUMNS
    worded = most([bool(row[0]) and not is_numeric(row[0]) for _, row in head])
    corner = corner and not meaning.begins_square([row for _, row in head])
    named = bool(worded or corner or reading.labelled or (labels and len(head[-1][1]) > len(labels)))
    decimals = Decimals(separator)
    names: list[str] = []
    parts: list[Array] = []
    for number, row in itertools.chain(head, rows):
        names.append(row[0].strip())
        parts.append(decimals.read([cell or "nan" for cell in row[named:]], lambda _: number))  # noqa: B023
        reading.check_bytes(len(parts) * parts[-1].nbytes, "the distances")
    if labels and named and labels[0] not in names:
        labels = labels[1:]
    matrix = np.full((len(parts), max(len(labels or []), *map(len, parts))), np.nan)
    for filled, part in zip(matrix, parts):
        filled[: len(part)] = part
    others = pd.DataFrame({"name": names} if named and not counts_up(names) else {}, range(len(names)))
    return meaning.of_parts(matrix, labels, others, reading)
