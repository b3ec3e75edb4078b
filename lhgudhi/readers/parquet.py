"""Parquet tables, with a column for each coordinate or one column of lists."""

from lhgudhi.readers.meaning import of_frame
from lhgudhi.readers.table import File, Reading, Table


def read_parquet(file: File, reading: Reading) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        source = pq.ParquetFile(file.stream)
        groups = [source.metadata.row_group(at) for at in range(source.num_row_groups)]
        values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
        if reading.keeps_all:
            reading.check_bytes(4 * values, "the table")
        frame = source.read().to_pandas(self_destruct=True)
    except pa.ArrowException as fault:
        raise ValueError(f"the Parquet file is damaged or cut short ({fault})") from None
    return of_frame(frame, reading)
