"""What a cell of text holds: a number, a whole vector, or words."""

import re

import numpy as np

from lhgudhi._runtime.arrays import Array

_NUMBER = re.compile(r"[-+−]?(([0-9]+(\.[0-9]*|,[0-9]+)?|[.,][0-9]+)(e[-+]?[0-9]+)?|nan|inf|infinity)", re.I)
# Not readable, but meant as a number: its column must be refused, not taken for words.
_NEARLY_NUMBER = re.compile(
    r"[-+−–($€£ ]*\d([\d.,'’]|\s(?=\d{3}(?![\d.])))* ?[-)%$€£]?|n/?a|null|#[a-z/0]+[!?]|#n/a", re.I
)
_VECTOR = re.compile(r"\s*((array\(|tensor\()?[\[({]\s*(np\.float\d+\()?[-+]?\.?\d.*[\])}]\s*$)", re.S)
_BARE_VECTOR = re.compile(
    r"(?=.*\.)\s*[-+]?\d+(\.\d+)?(e[-+]?\d+)?([ ,;]+[-+]?\d+\.\d+(e[-+]?\d+)?|[ ;]+-?\d+)+\s*"
)
UNDECODED = re.compile("[\udc80-\udcff]")
_WRAPPING = re.compile(r"np\.float\d+|^array|^tensor|dtype=[\w.]+")
_PUNCTUATION = str.maketrans("[](){},;", " " * 8)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip(" \t\xa0")) is not None


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, even if it cannot be read as one."""
    return is_number(cell) or _NEARLY_NUMBER.fullmatch(cell.strip()) is not None


def is_vector(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(_VECTOR.match(cell) or (_BARE_VECTOR.fullmatch(cell) and cell.count(".") > 1))
    if isinstance(cell, list | tuple | np.ndarray):
        return len(cell) > 0 and not isinstance(cell[0], str | dict)
    return False


def as_vector(cell: object) -> Array:
    if isinstance(cell, str):
        if "..." in cell:
            raise ValueError("it was saved with '...' for most of its numbers; save lists, not arrays")
        plain = _WRAPPING.sub("", cell) if "(" in cell else cell
        return np.array(plain.translate(_PUNCTUATION).split(), float)
    return np.asarray(cell)


def most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def counts_up(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(cells == [str(n + base) for n in range(len(cells))] for base in (0, 1))


def not_text(encoding: str, where: str = "the file") -> ValueError:
    return ValueError(
        f"{where} is not {encoding} text: give its encoding, such as encoding='cp1252' or 'utf-16'"
    )
