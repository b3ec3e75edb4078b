"""Parts a text table's rows into coordinates and other cells, a batch at a time."""

import itertools
import operator
import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers import meaning
from lhgudhi.readers.cells import is_vector, most
from lhgudhi.readers.decimals import Decimals, check_length
from lhgudhi.readers.records import SPACE, Line, Row, rows_of
from lhgudhi.readers.table import Reading

Batch: TypeAlias = tuple[list[int], Array, Sequence[Sequence[str]]]  # line numbers, coordinates, other cells


class Columns:
    def __init__(self, sample: pd.DataFrame, chosen: list[int], separator: str, reading: Reading) -> None:
        self.size, self.chosen, self.separator, self.reading = sample.shape[1], chosen, separator, reading
        self.rest = sorted(set(range(self.size)) - set(chosen))
        self.in_one_cell = len(chosen) == 1 and most([is_vector(cell) for cell in sample.iloc[:, chosen[0]]])
        self.decimals = Decimals(separator, meaning.looks_trained(sample, chosen, reading))
        mark = re.escape(separator)
        self.well_quoted = re.compile(rf'((("[^"]*")+|[^"{mark}]*)({mark}|\n|$))*')

    def batches(self, first: list[Row], lines: Iterator[Line], path: str | None) -> Iterator[Batch]:
        """`path` is the file, if it is plain UTF-8."""
        numbers, block, others = self._careful(first, 0, None)
        yield numbers, block, others
        done, width = block.shape
        if (following := next(lines, None)) is None:
            return
        if path and (rest := self._all_from(following[0], path)) is not None:
            yield from rest
            return
        lines = itertools.chain([following], lines)
        while raw := list(itertools.islice(lines, max(1, min(2**20 // width, 2**16)))):
            if (batch := self._standard(raw)) is None:
                unread, rows = iter(raw), []
                # The last cell may go on beyond these lines.
                for row in rows_of(itertools.chain(unread, lines), self.separator):
                    rows.append(row)
                    if not operator.length_hint(unread):
                        break
                if not rows:
                    return
                batch = self._careful(rows, done, width)
            done += len(batch[0])
            yield batch

    def _all_from(self, line: int, path: str) -> Iterator[Batch] | None:
        """The rest of a file in one call to Arrow, if it has a row a line and no quotation marks."""
        # A cell takes at least two bytes of the file.
        if self.decimals.kind.byte_width * os.path.getsize(path) / 2 > self.reading.max_bytes:
            return None
        with pa.OSFile(path) as file:
            table = self._parsed(file, line - 1, False)
        if table is None or any(pc.any(pc.match_substring(table[at], '"')).as_py() for at in self.rest):
            return None
        return self._drained(deque(table.to_batches()), line)

    def _drained(self, parts: deque[pa.RecordBatch], line: int) -> Iterator[Batch]:
        """Each part is freed once it is copied, so the table is never held twice."""
        while parts:
            pa.default_memory_pool().release_unused()
            table = pa.Table.from_batches([parts.popleft() for _ in range(min(12, len(parts)))])
            yield self._batch(table, range(line, line + len(table)))
            line += len(table)

    def _standard(self, raw: list[Line]) -> Batch | None:
        """Some lines in one call to Arrow, unless one is out of the ordinary."""
        quoted = (line[: line.rfind('"') + 2] for _, line in raw if '"' in line)
        if not all(map(self.well_quoted.fullmatch, quoted)):
            return None
        table = self._parsed(pa.BufferReader("".join(line for _, line in raw).encode()), 0, '"')
        return None if table is None else self._batch(table, [number for number, _ in raw])

    def _parsed(self, file: pa.NativeFile, skipped: int, quote: str | bool) -> pa.Table | None:
        if self.separator == SPACE or self.decimals.doubtful or len(self.decimals.marks) != 1:
            return None
        names = [str(at) for at in range(self.size)]
        kinds = dict.fromkeys(names, pa.string()) | {names[at]: self.decimals.kind for at in self.chosen}
        try:
            return csv.read_csv(
                file,
                csv.ReadOptions(column_names=names, block_size=2**22, skip_rows=skipped),
                csv.ParseOptions(delimiter=self.separator, quote_char=quote, ignore_empty_lines=False),
                csv.ConvertOptions(
                    column_types=kinds, null_values=[], decimal_point=min(self.decimals.marks)
                ),
            )
        except pa.ArrowInvalid:
            return None

    def _batch(self, table: pa.Table, numbers: Sequence[int]) -> Batch:
        block = np.concatenate([part.to_tensor() for part in table.select(self.chosen).to_batches()])
        texts = [table.column(at).to_pylist() for at in self.rest]
        return list(numbers), block, list(zip(*texts)) if texts else [()] * len(table)

    def _careful(self, rows: list[Row], done: int, width: int | None) -> Batch:
        cells, count = [], len(self.chosen)
        for number, row in rows:
            if len(row) != self.size:
                # Only cells that are no coordinates may be missing at the end of a row.
                found = sum(at < len(row) for at in self.chosen) + max(len(row) - self.size, 0)
                hint = "; for a triangle of distances, say metric='precomputed'" * (number < 4 or found < 2)
                check_length(number, found, count, hint)
                row += [""] * (self.size - len(row))
            cells += [row[at] for at in self.chosen]
        if self.in_one_cell:
            block = meaning.stacked(cells, self.reading, done, width)
        else:
            block = self.decimals.read(cells, lambda at: rows[at // count][0]).reshape(-1, count)
        return [number for number, _ in rows], block, [[row[at] for at in self.rest] for _, row in rows]
