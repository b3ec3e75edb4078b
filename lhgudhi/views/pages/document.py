"""Builds a page from its views and the modules in front/."""

import base64
import html
import importlib.resources
import json
import string
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.export import NOT_TEXT
from lhgudhi._runtime.types import FilePath, Point
from lhgudhi.data.rows import Rows
from lhgudhi.views.pages.packing import packed

_FRONT = importlib.resources.files("lhgudhi.views.pages") / "front"
Source = FilePath | Sequence[FilePath] | None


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
