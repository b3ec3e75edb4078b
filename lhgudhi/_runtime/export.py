"""Tables as CSV and JSON."""

import csv
import json
import math
import re
from typing import TYPE_CHECKING, Any

import numpy as np

from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.types import FilePath

if TYPE_CHECKING:
    import pandas as pd

# What a spreadsheet would take for a formula, a number, a date or a truth value; and our own escape.
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(t|ch|il|e|y|ust|[a-z]*(ary|ber))?"
NOT_TEXT = re.compile(
    r"\s*[=+\-@]|['\t\r\n]|(true|false|#n/a|#[a-z/0]+[!?])$|[\s$€£(.]*\d[\d\s.,:/%)e+-]*([ap]m)?$"
    rf"|{_MONTH}[ /-]?\d[\d ,/-]*$|\d+[ /-]?{_MONTH}[\d /-]*$",
    re.IGNORECASE,
)


def unescaped(cell: str) -> str:
    """A word of `write_csv` without the apostrophe that it added."""
    return cell[1:] if cell.startswith("'") and NOT_TEXT.match(cell[1:]) else cell


def _escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and NOT_TEXT.match(cell) else cell


def _heading(name: str) -> str:
    """The metadata's headings are users' text too."""
    text = str(_escaped(name))
    return text if text.isidentifier() else '"' + text.replace('"', '""') + '"'


def write_csv(frame: "pd.DataFrame", path: FilePath) -> None:
    """Words that a spreadsheet would not keep as text get a leading apostrophe."""
    frame = frame.reset_index() if frame.index.name else frame.copy()
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = list(map(_escaped, frame[name]))
    # Where the list separator is a semicolon, an unquoted one would start a new cell.
    text = frame.to_csv(index=False, header=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    text = ",".join(map(_heading, frame.columns)) + "\n" + text
    with replacing(path) as file:
        # Excel reads UTF-8 only after a byte order mark.
        file.write(text.encode("utf-8" if text.isascii() else "utf-8-sig", "backslashreplace"))


def plain(value: object) -> Any:
    """A value in the types of strict JSON, where infinity is null."""
    if type(value) in (str, int):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf" and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


def write_json(content: object, path: FilePath) -> None:
    with replacing(path) as file:
        file.write(json.dumps(plain(content), ensure_ascii=False).encode("utf-8", "backslashreplace"))
