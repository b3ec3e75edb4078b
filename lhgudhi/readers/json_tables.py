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


def _all(values: Iterable[object], kind: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _of_list(items: list, reading: Reading) -> Table:
    if _all(items, dict):
        return of_frame(pd.json_normalize(items).rename(columns={"index": ""}), reading)
    if not _all(items, list):
        return of_array(stacked([items], reading)[0], reading)
    return of_frame(pd.DataFrame(items), reading)


def _of_object(content: dict, reading: Reading) -> Table:
    data, values = content.get("data"), list(content.values())
    if isinstance(data, list) and "columns" in content:  # orient="split"
        return of_frame(pd.DataFrame(data, content.get("index"), content["columns"]), reading)
    lists = [value for value in values if isinstance(value, list)]
    if len(lists) == 1 and lists[0] and _all(lists[0], list | dict):  # rows, beside notes on them
        return _of_list(lists[0], reading)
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
    if not is_mapping or reading.columns or {"x", "y"} <= set(list(content)[:4]):
        return of_frame(pd.DataFrame(content), reading)
    if reading.metric == "auto" and len(content) <= 10 and len(values[0]) > 20:
        raise ValueError(
            "the JSON's few keys may be columns or words: give columns=, or say metric='angular'"
        )
    return mapping_table(content, reading)
