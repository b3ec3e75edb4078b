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
from lhgudhi.readers.cells import counts_up, is_numeric, is_vector, most
from lhgudhi.readers.decimals import Decimals, check_length
from lhgudhi.readers.headers import find_header
from lhgudhi.readers.records import SPACE, Row
from lhgudhi.readers.table import Reading, Table

_TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|sum|summe|suma|somme|gesamt):?", re.IGNORECASE)


def read_delimited(rows: Iterator[Row], separator: str, reading: Reading) -> Table:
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
    body = itertools.chain(head[start:], rows)
    if ragged:
        return _distances(body, names, separator, reading)
    table = _points(body, _sample(cells[start:], names, separator), names is not None, separator, reading)
    is_glove = separator == SPACE and not names and table.words and reading.columns is None
    if is_glove and (reading.metric, table.metric) == ("auto", "euclidean"):
        table.metric = "angular"  # as without the title, or with words that are no numbers
    return table


def _sample(rows: list[list[str]], names: list[str] | None, separator: str) -> pd.DataFrame:
    """The first rows, under a name for each column."""
    size = max(statistics.multimode(map(len, rows)))
    if names is None:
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
    rows: Iterator[Row], sample: pd.DataFrame, headed: bool, separator: str, reading: Reading
) -> Table:
    chosen = meaning.coordinates(sample, reading, headed)
    size, width = sample.shape[1], len(chosen)
    rest = sorted(set(range(size)) - set(chosen))
    in_one_cell = width == 1 and most([is_vector(cell) for cell in sample.iloc[:, chosen[0]]])
    decimals = Decimals(separator, meaning.looks_trained(sample, chosen, reading))
    span = slice(chosen[0], chosen[-1] + 1) if chosen == list(range(chosen[0], chosen[-1] + 1)) else None
    vectors = np.empty((0, width), decimals.kind.to_pandas_dtype())
    others: list[list[str]] = []
    lines: list[int] = []
    while batch := list(itertools.islice(rows, 64 if in_one_cell else max(1, 2**15 // size))):
        done, cells = len(lines), []
        for number, row in batch:
            if len(row) != size:
                _pad(number, row, size, chosen)
            cells += row[span] if span else [row[at] for at in chosen]
            others.append([row[at].strip(SPACE) or row[at] for at in rest])
            lines.append(number)
        if in_one_cell:
            block = meaning.stacked(cells, reading, done, vectors.shape[1] if done else None)
        else:
            block = decimals.read(cells, lambda at: batch[at // width][0]).reshape(-1, width)
        if reading.keeps_all:
            reading.check_bytes(vectors.nbytes + block.nbytes, "the vectors")
        vectors.resize((len(lines), block.shape[1]), refcheck=False)  # in place, so never held twice
        vectors[done:] = block
        if reading.metric != "precomputed" and np.isnan(block).any():
            raise ValueError(f"line {batch[np.isnan(block).any(axis=1).argmax()][0]}: a value is not finite")
    if any(map(_TOTAL.fullmatch, others[-1])) and np.allclose(
        vectors[:-1].sum(axis=0), vectors[-1], 1e-3, 1e-3
    ):
        total = next(filter(_TOTAL.fullmatch, others[-1]))
        raise ValueError(f"line {lines[-1]}: {total!r} is the sum of the rows above; delete it")
    frame = pd.DataFrame(others, pd.Index(lines, name="line"), sample.columns[rest], dtype=object)
    for at, (name, column) in enumerate(frame.items()):
        if "," in decimals.marks and headed and meaning.heading(name) not in meaning.WORD_COLUMNS:
            frame.iloc[:, at] = column.str.replace(r"^(-?\d+),(\d+)$", r"\1.\2", regex=True)
    heads = list(sample.columns[chosen]) if headed or in_one_cell else None
    return meaning.of_parts(vectors, heads, frame, reading)


def _pad(number: int, row: list[str], size: int, chosen: list[int]) -> None:
    """Only cells that are no coordinates may be missing at the end of a row."""
    found = sum(at < len(row) for at in chosen) + max(len(row) - size, 0)
    check_length(
        number,
        found,
        len(chosen),
        "; for a triangle of distances, say metric='precomputed'" * (number < 4 or found < 2),
    )
    row += [""] * (size - len(row))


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
