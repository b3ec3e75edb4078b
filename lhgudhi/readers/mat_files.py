"""MATLAB's .mat files of versions 5 to 7, as named arrays."""

import io
import math

import numpy as np

from lhgudhi.readers.numpy_files import read_arrays
from lhgudhi.readers.other_formats import damaged
from lhgudhi.readers.table import File, Reading, Table

MAGIC = b"MATLAB 5.0 MAT"


def read_mat(file: File, reading: Reading) -> Table:
    from scipy.io import loadmat, whosmat

    content = io.BytesIO(file.stream.read())
    with damaged("MATLAB file"):
        shapes = {name: shape for name, shape, kind in whosmat(content) if kind not in ("sparse", "struct")}
    reading.check_bytes(8 * sum(map(math.prod, shapes.values())), "the matrices")
    with damaged("MATLAB file"):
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
