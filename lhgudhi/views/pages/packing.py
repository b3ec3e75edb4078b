"""A page's data as one compressed block, which front/unpack.js reads."""

import gzip
import json
import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array, keep_values, owners_of

_NUMBERS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
_MOST_LISTED = 3_000_000


def packed(data: object) -> bytes:
    """Dicts, lists, text and numbers. An array of numbers arrives as a flat typed array."""
    arrays = bytearray()

    def plain(value: object) -> object:
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            value = value.astype(_kind(value))
            pointer = {"$array": value.dtype.str[1:], "at": len(arrays), "length": value.size}
            arrays.extend(value.tobytes() + bytes(-value.nbytes % 8))
            return pointer
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [item if isinstance(item, str) else plain(item) for item in value]
        if isinstance(value, float) and not math.isfinite(value):
            return {"$number": _NUMBERS[str(value)]}
        return value

    text = json.dumps(plain(data), separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return gzip.compress(len(text).to_bytes(8, "little") + text + arrays, 6, mtime=0)


def _kind(values: np.ndarray) -> str:
    """The narrowest type of JavaScript's that holds the values."""
    if values.dtype.kind == "f":
        return "<f8" if values.itemsize > 4 else "<f4"
    low, high = int(values.min(initial=0)), int(values.max(initial=0))
    kinds = ["u1", "i1", "<u2", "<i2", "<u4", "<i4"]
    return next((kind for kind in kinds if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max), "<f8")


def frame_data(frame: pd.DataFrame) -> dict[str, object]:
    """For `frameTable` of front/table.js, with the index first."""
    frame = frame.reset_index()
    headings = [str(name).replace("_", " ") for name in frame.columns]
    return {"headings": headings, "cells": frame.astype(object).to_numpy().tolist()}


def list_data(starts: Array, rows: Array, most: int | None = None) -> dict[str, Array]:
    """A list of rows for each word, for front/lists.js. Long lists of many words are cut, and keep their `sizes`."""
    sizes = np.diff(starts)
    most = most or max(8, _MOST_LISTED // len(sizes))
    early = np.arange(len(rows)) - starts[owners_of(starts)] < most
    return {"starts": keep_values(starts, early), "rows": rows[early], "sizes": sizes}
