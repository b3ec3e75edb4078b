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
    named = [column for column in columns if isinstance(column, str)]
    if not named:
        return None, reading
    if len(named) > 1 or named[0] not in names:
        raise ValueError(f"columns takes positions, and the name of one of the arrays {names}; not {named}")
    return named[0], replace(reading, columns=[c for c in columns if not isinstance(c, str)] or None)


def read_arrays(arrays: dict[str, Array], reading: Reading) -> Table:
    folded = {name.lower(): array for name, array in arrays.items()}
    if {"format", "shape", "data"} <= set(arrays):
        raise ValueError(
            "the file is a SciPy sparse matrix; save scipy.sparse.load_npz(path).toarray() instead"
        )

    def only(names: tuple[str, ...], dimensions: int, kinds: str, advice: str) -> Array | None:
        for name in filter(folded.__contains__, names):
            return folded[name]
        fitting = [name for name, a in arrays.items() if a.ndim == dimensions and a.dtype.kind in kinds]
        if len(fitting) > 1:
            raise ValueError(
                f"any of the arrays {fitting} may be the {names[0]}; name one of them {names[0]!r}{advice}"
            )
        return arrays[fitting[0]] if fitting else None

    chosen, reading = chosen_array(list(arrays), reading)
    vectors = arrays[chosen] if chosen else only(("vectors",), 2, "fiub", ", or pick one with columns=")
    condensed = reading.metric == "precomputed"
    if vectors is None and condensed:
        vectors = only(("distances",), 1, "fiu", ", or pick one with columns=")
    if vectors is None or not (vectors.ndim == 2 or (vectors.ndim == 1 and condensed)):
        shapes = [array.shape for array in arrays.values()]
        hint = "; for condensed distances, say metric='precomputed'" * any(len(s) == 1 for s in shapes)
        raise ValueError(f"not a table of vectors: the arrays have the shapes {shapes}{hint}")
    if vectors.dtype.kind not in "fiub":
        raise ValueError(f"the vectors must be real numbers, not {vectors.dtype}")
    words, counts = only(("words", "vocab"), 1, "USO", ""), folded.get("counts")
    table = meaning.of_array(vectors, reading)
    for name, column in {"words": words, "counts": counts}.items():
        if column is not None and column.shape != (len(table),):
            raise ValueError(f"there are {len(table):,} vectors but {column.size:,} {name}")
    if words is None:
        return replace(table, counts=counts)
    names = [word.decode() if isinstance(word, bytes) else str(word) for word in words.tolist()]
    if table.metric == "precomputed":
        return replace(table, words=names, counts=counts)
    return replace(table, words=names, counts=counts, metric=None, is_vocabulary=True)
