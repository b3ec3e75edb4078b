"""JSON and JSON Lines: a mapping, records, a list of lists, or a table as pandas writes it."""

import json
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from lhgudhi.readers.cells import is_vector
from lhgudhi.readers.meaning import of_array, of_frame, stacked
from lhgudhi.readers.objects import mapping_table
from lhgudhi.readers.table import Reading, Table

# A bracket alone is also a word, and then numbers follow it on its line.
START = re.compile(r'\s*(\[\s*([\[{"]|$)|\[ ?[-\d][-+.\de]*, ?-?\d[-+.\de]*[,\]]|\{\s*("|$))')


def read_json(text: str, reading: Reading) -> Table:
    try:
        content = _parsed(text)
    except json.JSONDecodeError as fault:
        raise ValueError(f"line {fault.lineno}: the JSON is damaged ({fault.msg})") from None
    except RecursionError:
        raise ValueError("not a table of vectors: the JSON is nested too deeply") from None
    if not content:
        raise ValueError("the file is empty")
    return _of_object(content, reading) if isinstance(content, dict) else _of_list(content, reading)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as fault:
        if fault.msg != "Extra data":
            raise
    return json.loads("[" + re.sub(r"(?<=[\]}])(?= *\n\s*\S)", ",", text) + "]")  # a record a line


def _all(values: Iterable[object], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)


def _of_list(items: list, reading: Reading) -> Table:
    if _all(items, dict):
        return of_frame(pd.json_normalize(items), reading)
    if not _all(items, list):
        return of_array(stacked([items], reading)[0], reading)
    return of_frame(pd.DataFrame(items), reading)


def _of_object(content: dict, reading: Reading) -> Table:
    data, values = content.get("data"), list(content.values())
    if isinstance(data, list) and "columns" in content:  # orient="split"
        return of_frame(pd.DataFrame(data, content.get("index"), content["columns"]), reading)
    if isinstance(data, list) and _all(data, dict):  # orient="table", or an embedding service's answer
        return of_frame(pd.json_normalize(data).rename(columns={"index": ""}), reading)
    if _all(values, dict):
        by_rows = all(map(str.isdecimal, content))
        if by_rows == all(map(str.isdecimal, values[0])):
            raise ValueError(
                "the JSON's outer keys may be rows or columns: load it with pandas.read_json(orient=...)"
            )
        frame = pd.DataFrame.from_dict(content, "index" if by_rows else "columns")
        return of_frame(frame.reset_index(drop=True), reading)
    if not _all(values, list):
        return _of_list([content], reading)  # JSON Lines of one line
    is_mapping = all(is_vector(value) and not isinstance(value[0], list) for value in values)
    if is_mapping and not {"x", "y"} <= set(list(content)[:4]):
        return mapping_table(content, reading)
    return of_frame(pd.DataFrame(content), reading)
