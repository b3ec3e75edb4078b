"""Parquet tables, with a column for each coordinate or one column of lists."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi.readers import meaning
from lhgudhi.readers.table import File, Reading, Table


def read_parquet(file: File, reading: Reading) -> Table:
    try:
        return _read(pq.ParquetFile(file.stream, buffer_size=2**20, pre_buffer=False), reading)
    except pa.ArrowException as fault:
        raise ValueError(f"the Parquet file is damaged or cut short ({fault})") from None


def _read(source: pq.ParquetFile, reading: Reading) -> Table:
    if not source.metadata.num_rows:
        raise ValueError("the file is empty")
    sample = next(source.iter_batches(meaning.SAMPLE, use_threads=False)).to_pandas()
    chosen = meaning.coordinates(sample, reading)
    names = [str(name) for name in sample.columns[chosen]]
    kinds = [source.schema_arrow.field(name).type for name in names]
    if len(names) == 1 and _is_number(getattr(kinds[0], "value_type", pa.null())):
        vectors = _of_lists(source, names[0], kinds[0].value_type, reading)
    elif all(map(_is_number, kinds)) and not reading.labelled:
        vectors = _of_columns(source, names, kinds, reading)
    else:
        return meaning.of_frame(source.read().to_pandas(), reading)
    rest = [name for name in source.schema_arrow.names if name not in names]
    others = source.read(rest).to_pandas()
    return meaning.of_parts(vectors, names, meaning.with_index(others, names, reading), reading)


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))


def _empty(source: pq.ParquetFile, width: int, kinds: list[pa.DataType], reading: Reading) -> Array:
    single = all(kind in (pa.float32(), pa.float16()) for kind in kinds)
    if reading.keeps_all:
        reading.check_bytes(source.metadata.num_rows * width * (4 if single else 8), "the vectors")
    return np.empty((source.metadata.num_rows, width), np.float32 if single else np.float64)


def _of_columns(
    source: pq.ParquetFile, names: list[str], kinds: list[pa.DataType], reading: Reading
) -> Array:
    """A few columns at a time, so that the table is never held twice."""
    vectors = _empty(source, len(names), kinds, reading)
    for part in slices(len(names), 16):
        columns = source.read(names[part], use_threads=False)
        vectors[:, part] = np.array([columns[name].to_numpy() for name in names[part]]).T
    return vectors


def _of_lists(source: pq.ParquetFile, name: str, kind: pa.DataType, reading: Reading) -> Array:
    vectors, done = None, 0
    for batch in source.iter_batches(1024, columns=[name], use_threads=False):
        cells = batch.column(0)
        lengths = cells.value_lengths().fill_null(0).to_numpy()
        if vectors is None:
            vectors = _empty(source, int(lengths[0]), [kind], reading)
        if not lengths.all() or (lengths != vectors.shape[1]).any():
            meaning.stacked(cells.to_pylist(), reading, done, vectors.shape[1])  # names the faulty row
        vectors[done : done + len(cells)] = cells.flatten().to_numpy(False).reshape(len(cells), -1)
        done += len(cells)
    assert vectors is not None
    return vectors
