"""Parquet tables, with a column for each coordinate or one column of vectors."""

import math

import pyarrow as pa
import pyarrow.parquet as pq

from lhgudhi.readers import meaning
from lhgudhi.readers.table import File, Reading, Table


def read_parquet(file: File, reading: Reading) -> Table:
    try:
        source = pq.ParquetFile(file.stream, buffer_size=2**20, pre_buffer=False)
        groups = map(source.metadata.row_group, range(source.num_row_groups))
        columns = [group.column(at) for group in groups for at in range(group.num_columns)]
        if reading.keeps_all:
            reading.check_bytes(4 * math.fsum(column.num_values for column in columns), "the vectors")
        # In batches, since reading at once takes several times the memory of the table.
        table = pa.Table.from_batches(source.iter_batches(1024, use_threads=False), source.schema_arrow)
    except pa.ArrowException as fault:
        raise ValueError(f"the Parquet file is damaged or cut short ({fault})") from None
    # pandas cannot read back all the types that it notes, so only its note of the index is used.
    noted = table.schema.pandas_metadata or {}
    index = [name for name in noted.get("index_columns", []) if name in table.column_names]
    frame = table.replace_schema_metadata().to_pandas()
    if index:
        names = [None if name.startswith("__index_level_") else name for name in index]
        frame = frame.set_index(index).rename_axis(names)
    return meaning.of_frame(frame, reading)
