"""Parquet tables, with a column for each coordinate or one column of vectors."""

import pyarrow as pa
import pyarrow.parquet as pq

from lhgudhi.readers import meaning
from lhgudhi.readers.table import File, Reading, Table, damaged


def read_parquet(file: File, reading: Reading) -> Table:
    with damaged("Parquet file"):
        source = pq.ParquetFile(file.stream, buffer_size=2**20, pre_buffer=False)
        groups = map(source.metadata.row_group, range(source.num_row_groups))
        if reading.keeps_all:
            values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
            reading.check_bytes(4 * values, "the vectors")
        # In batches, since reading at once takes several times the memory of the table.
        table = pa.Table.from_batches(source.iter_batches(1024, use_threads=False), source.schema_arrow)
    # pandas cannot read back all the types that it notes, so only its note of the index is used.
    noted = table.schema.pandas_metadata or {}
    index = [name for name in noted.get("index_columns", []) if name in table.column_names]
    frame = table.replace_schema_metadata().to_pandas()
    if index:
        names = [None if name.startswith("__index_level_") else name for name in index]
        frame = frame.set_index(index).rename_axis(names)
    return meaning.of_frame(frame, reading)
