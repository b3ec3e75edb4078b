"""JSON and JSON Lines: a mapping, records, a list of lists, or any of pandas' orients."""

import json
import re
from collections.abc import Iterable

import pandas as pd

from lhgudhi.readers.cells import counts_up, is_vector, most
from lhgudhi.readers.meaning import of_array, of_frame, stacked
from lhgudhi.readers.objects import mapping_table
from lhgudhi.readers.table import Reading, Table

# A bracket alone is also a word, and then numbers follow it on its line.
START = re.compile(r'\s*(\[\s*([\[{"]|$)|\[ ?[-\d][-+.\de]*, ?-?\d[-+.\de]*[,\]]|\{\s*("|$))')


def read_json(text: str, reading: Reading) -> Table:
    try:
        content = json.loads(text)
    except json.JSONDecodeError as fault:
        if fault.msg != "Extra data":
            raise ValueError(f"line {fault.lineno}: the JSON is damaged ({fault.msg})") from None
        content = [_record(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    except RecursionError:
        raise ValueError("not a table of vectors: the JSON is nested too deeply") from None
    if not content:
        raise ValueError("the file is empty")
    return _of_object(content, reading) if isinstance(content, dict) else _of_list(content, reading)


def _record(number: int, line: str) -> object:
    try:
        return json.loads(line)
    except json.JSONDecodeError as fault:
        raise ValueError(f"line {number}: the JSON is damaged ({fault.msg})") from None


def _all(values: Iterable[object], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)


def _of_list(items: list, reading: Reading) -> Table:
    if _all(items, dict):
        return of_frame(pd.json_normalize(items), reading)
    if not _all(items, list):
        return of_array(stacked([items], reading)[0], reading)
    if any(isinstance(cell, str | list) for cell in items[0]):
        return of_frame(pd.DataFrame(items), reading)
    if reading.metric == "precomputed":  # a triangle's rows differ in length
        return of_array(pd.DataFrame(items).to_numpy(), reading)
    return of_array(stacked(items, reading), reading)


def _of_object(content: dict, reading: Reading) -> Table:
    data, values = content.get("data"), list(content.values())
    if (
        isinstance(data, list) and data and _all(data, dict)
    ):  # orient="table", or an embedding service's answer
        frame = pd.json_normalize(data)
        indexed = "schema" in content and "index" in frame
        return of_frame(frame.set_index("index").rename_axis(None) if indexed else frame, reading)
    if isinstance(data, list) and "columns" in content and set(content) <= {"data", "columns", "index"}:
        return of_frame(pd.DataFrame(data, content.get("index"), content["columns"]), reading)
    if _all(values, dict):
        return of_frame(_nested_frame(content), reading)
    if all(is_vector(value) and not isinstance(value[0], list) for value in values):
        if reading.metric == "auto" and reading.columns is None and set(content) <= set("xyz"):
            return of_frame(pd.DataFrame(content), reading)
        return mapping_table(content, reading)
    if _all(values, list):
        return of_frame(pd.DataFrame(content), reading)
    if any(map(is_vector, values)) and not is_vector(values[0]):  # JSON Lines of one line
        return _of_list([content], reading)
    odd = next(key for key, value in content.items() if not is_vector(value) or isinstance(value[0], list))
    raise ValueError(f"not a table of vectors: the value of {odd!r} is not a list of numbers")


def _nested_frame(content: dict) -> pd.DataFrame:
    """pandas writes columns of rows by default, and rows of columns with orient="index"."""
    outer, inner = list(content), list(next(iter(content.values())))
    if not inner:
        raise ValueError(f"not a table of vectors: {outer[0]!r} is empty")
    # A row may mix words, numbers and vectors; a column holds one kind.
    by_rows = len({_kind(cell) for cell in content[outer[0]].values()} - {None}) > 1
    by_columns = len({_kind(part.get(inner[0])) for part in content.values()} - {None}) > 1
    if by_rows == by_columns and set(outer) != set(inner):
        by_rows = _heading_signs(inner) > _heading_signs(outer)
        if _heading_signs(inner) == _heading_signs(outer):
            raise ValueError(
                "the JSON's outer keys may be rows or columns: load it with pandas.read_json and its orient=, "
                "and pass the DataFrame"
            )
    frame = pd.DataFrame.from_dict(content, "index" if by_rows else "columns")
    return frame.reset_index(drop=True) if all(map(str.isdecimal, frame.index)) else frame


def _kind(cell: object) -> type | None:
    return None if cell is None else float if isinstance(cell, int) else type(cell)


def _heading_signs(keys: list[str]) -> int:
    """0, 1, 2 number the rows beside "x" or "d0", and the columns beside words."""
    if counts_up(keys):
        return 1
    return 2 * (len(keys) == 1 or most([bool(re.fullmatch(r"[xyzw]|\D*\d+", key)) for key in keys]))
