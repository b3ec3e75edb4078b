"""Builds offline pages from the files in assets/."""

import html
import importlib.resources
import json
import string

from lhgudhi._runtime.export import plain


def asset(name: str) -> str:
    return (importlib.resources.files("lhgudhi.views.pages") / "assets" / name).read_text("utf-8")


def page(name: str, title: str, data: object, *libraries: str) -> str:
    """Users' text reaches a page only as JSON, which its script writes as text nodes."""
    content = json.dumps(plain(data), separators=(",", ":")).replace("<", "\\u003c")
    scripts = "".join(
        f"<script>{script}</script>\n" for script in (asset("shared.js"), *libraries, asset(f"{name}.js"))
    )
    parts = {"style": asset("shared.css") + asset(f"{name}.css"), "body": asset(f"{name}.html")}
    return string.Template(asset("frame.html")).substitute(
        parts, title=html.escape(title), data=content, scripts=scripts
    )
