"""Long Python collections as a few arrays, and back."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.container import Fields, Stored
from lhgudhi._runtime.export import plain
from lhgudhi.estimators.strata import Stratum


def pack_ragged(parts: Sequence[Array]) -> Fields:
    return {"values": np.concatenate(parts), "sizes": np.fromiter(map(len, parts), np.int64)}


def unpack_ragged(packed: Fields) -> list[Array]:
    return np.split(packed["values"], np.cumsum(packed["sizes"])[:-1])


def pack_strata(strata: Iterable[tuple[int, list[tuple[int, ...]]]]) -> Fields:
    dimensions, counts, simplices = [], [], []
    for dimension, members in strata:
        dimensions.append(dimension)
        counts.append(len(members))
        simplices.extend(members)
    return {
        "dimensions": np.array(dimensions, np.int32),
        "counts": np.array(counts, np.int64),
        "sizes": np.fromiter(map(len, simplices), np.int32),
        # GUDHI's vertex ids have 32 bits.
        "vertices": np.fromiter(itertools.chain.from_iterable(simplices), np.int32),
    }


def unpack_strata(packed: Fields) -> list[Stratum]:
    vertices = iter(packed["vertices"].tolist())
    simplices = (tuple(itertools.islice(vertices, size)) for size in packed["sizes"].tolist())
    return [
        Stratum(dimension, list(itertools.islice(simplices, count)))
        for dimension, count in zip(packed["dimensions"].tolist(), packed["counts"].tolist(), strict=True)
    ]


def pack_frame(frame: pd.DataFrame | None) -> dict[str, Stored] | None:
    """Numbers as arrays, and any other column as a list of the values that JSON has."""
    if frame is None:
        return None
    columns: dict[str, Stored] = {}
    for name, column in frame.items():
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
            columns[str(name)] = column.to_numpy()
        else:
            columns[str(name)] = plain(column.astype(object).where(column.notna(), None).tolist())
    return columns


def unpack_frame(columns: dict[str, Stored] | None) -> pd.DataFrame | None:
    return None if columns is None else pd.DataFrame(columns)
