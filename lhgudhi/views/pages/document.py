"""Builds a page from its views and the modules in front/."""

import base64
import html
import importlib.resources
import json
import string
from collections.abc import Mapping
from typing import NamedTuple

from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.export import NOT_TEXT
from lhgudhi._runtime.types import FilePath
from lhgudhi.data.rows import Rows
from lhgudhi.views.pages.packing import packed

_FRONT = importlib.resources.files("lhgudhi.views.pages") / "front"


class View(NamedTuple):
    """A tab, drawn by front/views/`type`.js. Without `data`, a served page asks for it when the tab opens."""

    id: str
    type: str
    title: str
    about: str  # one line of plain words
    data: Mapping[str, object] | None


def names_of(rows: Rows) -> dict[str, object]:
    """What the search finds."""
    if rows.words is None:
        return {"noun": "point", "numbers": rows.numbers}
    return {"noun": "word", "names": list(rows.words)}


def page(title: str, headline: str, views: list[View], shared: Mapping[str, object]) -> str:
    """`shared` holds `names_of`, and may hold `start`, the first state, `served`, and whatever views share.

    Users' text reaches a page only as data, which its scripts write as text nodes.
    """
    data = {"headline": headline, "views": [view._asdict() for view in views], "notText": NOT_TEXT.pattern}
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
