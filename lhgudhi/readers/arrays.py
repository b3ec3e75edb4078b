"""Named arrays, of which one holds the points: NumPy's files, MATLAB's of versions 5 to 7, and AnnData."""

import io
import math
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.extras import require
from lhgudhi._runtime.matrices import is_sparse
from lhgudhi.readers import meaning
from lhgudhi.readers.cells import counts_up
from lhgudhi.readers.table import File, Reading, Table, damaged

MAT_MAGIC = b"MATLAB 5.0 MAT"
_FEW_VARIABLES = 50  # as in scanpy, which takes X_pca for more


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


def _chosen_array(names: list[str], reading: Reading) -> tuple[str | None, Reading]:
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
    chosen, reading = _chosen_array(list(arrays), reading)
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
    if vocabulary and table.metric != "precomputed":
        table.metric, table.is_vocabulary = None, True
    return table


def read_mat(file: File, reading: Reading) -> Table:
    from scipy.io import loadmat, whosmat

    content = io.BytesIO(file.stream.read())
    with damaged("MATLAB file"):
        shapes = {name: shape for name, shape, kind in whosmat(content) if kind not in ("sparse", "struct")}
        reading.check_bytes(8 * sum(map(math.prod, shapes.values())), "the matrices")
        # MATLAB keeps scalars and vectors as matrices too, and pads the rows of a matrix of characters.
        found = loadmat(content, variable_names=list(shapes), squeeze_me=True)
    arrays = {name: np.asarray(found[name]) for name in shapes if np.ndim(found[name])}
    if not arrays:
        raise ValueError(
            "the file holds no full matrix of numbers; save one, such as full(X) or table2array(T)"
        )
    return read_arrays(
        {name: np.char.rstrip(a) if a.dtype.kind == "U" else a for name, a in arrays.items()}, reading
    )


def annotated_table(cells: Any, reading: Reading) -> Table:
    """The cells are the points, and `obs` is their metadata."""
    names = [*cells.obsm, *["X"] * bool(cells.n_vars)]
    name, reading = _chosen_array(names, reading)
    name = name or ("X" if 0 < cells.n_vars <= _FEW_VARIABLES else "X_pca")
    if name not in names:
        raise ValueError(
            f"the AnnData has {cells.n_vars:,} variables and no X_pca: compute it with scanpy.pp.pca, "
            f"or pick one of {names} with columns="
        )
    if name == "X":
        reading.check_bytes(8 * cells.n_obs * cells.n_vars, "the matrix X")
    matrix = cells.X if name == "X" else cells.obsm[name]
    matrix = matrix.to_memory() if hasattr(matrix, "to_memory") else matrix
    labels = list(map(str, cells.obs_names))
    dense = matrix.toarray() if is_sparse(matrix) else np.asarray(matrix)
    table = meaning.of_array(dense, reading, None if counts_up(labels) else labels)
    table.metadata = cells.obs.reset_index(drop=True)
    return table


def read_h5ad(file: File, reading: Reading) -> Table:
    anndata = require("anndata", "anndata")
    with file.on_disk(reading, "the AnnData file,") as path:
        with damaged("AnnData file"):
            cells = anndata.read_h5ad(path, backed="r")  # X stays on disk unless it is asked for
        try:
            return annotated_table(cells, reading)
        finally:
            cells.file.close()
