"""Tables as LaTeX, in which words stay text."""

import re

import pandas as pd

from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.types import FilePath

_NAMES = "backslash", "asciitilde", "asciicircum", "less", "greater", "bar", "degree"
# pandas escapes fewer: it leaves [CLS] and * to be read as options of the row before, and <, > and | to the font.
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[*`"}
    | {sign: f"\\text{name}{{}}" for sign, name in zip("\\~^<>|°", _NAMES)}
    | {"ε": r"$\varepsilon$", "±": r"$\pm$"}
)
_MOST_FLOATING = 40  # rows; a longer table runs over pages


def _cell(value: object) -> str:
    if isinstance(value, float):
        text = f"{value:.4g}"
        return text if "e" in text else f"${text}$".replace("inf", r"\infty").replace("$nan$", "--")
    text = "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in str(value))
    return re.sub(r"([-',])(?=\1)", r"\1{}", text.translate(_ESCAPES))  # or -- would be set as a dash


def latex_tables(tables: dict[str, pd.DataFrame], path: FilePath | None) -> str:
    text = "\n".join(_table(title, frame) for title, frame in tables.items() if len(frame))
    if path is not None:
        with replacing(path) as file:
            file.write(text.encode())
    return text


def _table(title: str, frame: pd.DataFrame) -> str:
    frame = frame.reset_index()
    columns = "".join("r" if kind.kind in "iuf" else "l" for kind in frame.dtypes)
    cells = frame.map(_cell).rename(columns=lambda name: _cell(str(name).replace("_", " ")))
    return cells.to_latex(
        index=False, caption=_cell(title), column_format=columns, longtable=len(frame) > _MOST_FLOATING
    )
