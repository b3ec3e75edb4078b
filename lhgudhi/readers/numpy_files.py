"""NumPy's .npy files, and the arrays of an .npz file."""

from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers import meaning
from lhgudhi.readers.table import File, Reading, Table


def read_npy(file: File, reading: Reading) -> Table:
    mapped = not file.compressed and not reading.allow_pickle
    return read_arrays({"vectors": load_array(file.path if mapped else file.stream, reading)}, reading)


def load_array(source: Path | IO[bytes], reading: Reading) -> Array:
    try:
        return np.load(source, "r" if isinstance(source, Path) else None, reading.allow_pickle)
    except Exception as fault:  # a damaged header can fail anywhere in NumPy's parser
        if "object" in str(fault).lower():
            raise ValueError(
                "an array holds a pickle, which can run code: if you trust it, say allow_pickle=True"
            ) from None
        raise ValueError(f"the NumPy file is damaged or cut short ({fault})") from None


def chosen_array(names: list[str], reading: Reading) -> tuple[str | None, Reading]:
    """The array that `columns` names, and the reading of that array's own columns."""
    columns = reading.columns or []
    named = [column for column in columns if isinstance(column, str) and not column.isdecimal()]
    if not named:
        return None, reading
    if len(named) > 1 or named[0] not in names:
        raise ValueError(f"columns takes positions, and the name of one of the arrays {names}; not {named}")
    return named[0], replace(reading, columns=[c for c in columns if c not in named] or None)


def read_arrays(arrays: dict[str, Array], reading: Reading) -> Table:
    """The one matrix among named arrays, with the names and counts of its rows."""
    folded = {name.lower(): array for name, array in arrays.items()}
    if {"format", "shape", "data"} <= set(arrays):
        raise ValueError(
            "the file is a SciPy sparse matrix; save scipy.sparse.load_npz(path).toarray() instead"
        )
    chosen, reading = chosen_array(list(arrays), reading)
    axes = (2, 1) if reading.metric == "precomputed" else (2,)
    numeric = [name for name, array in arrays.items() if array.ndim in axes and name.lower() != "counts"]
    fitting = [chosen] if chosen else [name for name in numeric if name.lower() in ("vectors", "distances")]
    fitting = fitting or [name for name in numeric if arrays[name].dtype.kind not in "USO"]
    if len(fitting) > 1:
        raise ValueError(
            f"any of the arrays {fitting} may be meant; name one of them 'vectors', or give columns="
        )
    if not fitting:
        shapes = [array.shape for array in arrays.values()]
        hint = "; for condensed distances, say metric='precomputed'" * any(len(s) == 1 for s in shapes)
        raise ValueError(f"not a table of vectors: the arrays have the shapes {shapes}{hint}")
    if arrays[fitting[0]].dtype.kind not in "fiub":
        raise ValueError(f"the vectors must be real numbers, not {arrays[fitting[0]].dtype}")
    table = replace(meaning.of_array(arrays[fitting[0]], reading), counts=folded.get("counts"))
    vocabulary = [array for name, array in folded.items() if name in meaning.LANGUAGE_COLUMNS | {"vocab"}]
    texts = vocabulary or [a for a in arrays.values() if a.shape == (len(table),) and a.dtype.kind in "USO"]
    for name, column in {"words": next(iter(texts), None), "counts": table.counts}.items():
        if column is not None and column.shape != (len(table),):
            raise ValueError(f"there are {len(table):,} vectors but {column.size:,} {name}")
    if vocabulary or (len(texts) == 1 and 2 * len(set(map(str, texts[0]))) > len(table)):
        table.words = [word.decode() if isinstance(word, bytes) else str(word) for word in texts[0].tolist()]
    return (
        replace(table, metric=None, is_vocabulary=True)
        if vocabulary and table.metric != "precomputed"
        else table
    )
