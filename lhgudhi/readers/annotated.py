"""AnnData, live or as an .h5ad file. The cells are the points, and `obs` is their metadata."""

from typing import Any

import numpy as np

from lhgudhi._runtime.extras import require
from lhgudhi._runtime.matrices import is_sparse
from lhgudhi.readers import meaning
from lhgudhi.readers.cells import counts_up
from lhgudhi.readers.numpy_files import chosen_array
from lhgudhi.readers.other_formats import damaged
from lhgudhi.readers.table import File, Reading, Table
from lhgudhi.readers.unpacking import on_disk

_FEW_VARIABLES = 50  # as in scanpy, which takes X_pca for more


def annotated_table(cells: Any, reading: Reading) -> Table:
    names = [*cells.obsm, *["X"] * bool(cells.n_vars)]
    name, reading = chosen_array(names, reading)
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
    with on_disk(file, reading, "the AnnData file,") as path:
        with damaged("AnnData file"):
            cells = anndata.read_h5ad(path, backed="r")  # X stays on disk unless it is asked for
        try:
            return annotated_table(cells, reading)
        finally:
            cells.file.close()
