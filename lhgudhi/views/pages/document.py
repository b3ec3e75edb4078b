"""Builds a page from its views, their packed data, and the modules in front/."""

import base64
import gzip
import html
import importlib.resources
import json
import math
import string
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array, keep_values, owners_of
from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.export import NOT_TEXT
from lhgudhi._runtime.types import FilePath, Point
from lhgudhi.data.rows import Rows

_FRONT = importlib.resources.files("lhgudhi.views.pages") / "front"
Source = FilePath | Sequence[FilePath] | None
_NUMBERS = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
_MOST_LISTED = 3_000_000


class View(NamedTuple):
    """A tab, drawn by front/views/`type`.js. A saved page holds its `data`, and a served one asks for it."""

    id: str
    type: str
    title: str
    about: str  # one line of plain words
    data: Callable[[], Mapping[str, object]]
    job: str | None = None  # what a served page waits for first


def names_of(rows: Rows) -> dict[str, object]:
    """What the search finds."""
    if rows.words is None:
        return {"noun": "point", "numbers": rows.numbers}
    return {"noun": "word", "names": list(rows.words)}


def start_at(rows: Rows, word: Point | None) -> dict[str, object]:
    """The first state of a page that opens on this word."""
    return {} if word is None else {"point": str(rows.name(rows.index(word))), "row": rows.index(word)}


def _source_names(source: Source) -> list[str]:
    """Pages are passed on, so they name folders only to tell two files apart."""
    given = [] if source is None else list(map(str, source if isinstance(source, list | tuple) else [source]))
    names = [PurePath(path).name or path for path in given]
    return names if len(set(names)) == len(set(given)) else ["/".join(PurePath(p).parts[-2:]) for p in given]


def page(title: str, headline: str, views: list[View], shared: Mapping[str, object], source: Source) -> str:
    """Every page is made here. Users' text reaches it only as data, which its scripts write as text nodes.

    `shared` holds `names_of`, and may hold `start`, the first state, `served`, and whatever views share.
    """
    tabs = [view._asdict() | {"data": None if shared.get("served") else view.data()} for view in views]
    data = {"headline": headline, "views": tabs, "notText": NOT_TEXT.pattern, "source": _source_names(source)}
    files = {
        folder + file.name: file.read_text("utf-8")
        for folder in ("", "views/")
        for file in sorted((_FRONT / folder).iterdir(), key=str)
        if file.is_file()
    }
    modules = {
        f"lh/{name}": "data:text/javascript;charset=utf-8;base64," + base64.b64encode(text.encode()).decode()
        for name, text in files.items()
        if name.endswith(".js")
    }
    return string.Template(files["frame.html"]).substitute(
        title=html.escape(title),
        connect="'self'" if shared.get("served") else "'none'",
        style="".join(text for name, text in files.items() if name.endswith(".css")),
        data=base64.b64encode(packed(data | dict(shared))).decode(),
        modules=json.dumps({"imports": modules}),
    )


def write_page(text: str, path: FilePath) -> None:
    with replacing(path) as file:
        file.write(text.encode())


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
