"""What a cell of text holds: a number, a whole vector, or words."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lhgudhi._runtime.arrays import Array

SPACE = " "
UNDECODED = re.compile("[\udc80-\udcff]")
_NUMBER = re.compile(r"[-+−]?(([0-9]+(\.[0-9]*|,[0-9]+)?|[.,][0-9]+)(e[-+]?[0-9]+)?|nan|inf|infinity)", re.I)
# Not readable, but meant as a number: its column must be refused, not taken for words.
_NEARLY_NUMBER = re.compile(
    r"[-+−–($€£ ]*\d([\d.,'’]|\s(?=\d{3}(?![\d.])))* ?[-)%$€£°]?|(?-i:NA)|n/a|null|#[a-z/0]+[!?]|#n/a", re.I
)
_VECTOR = re.compile(
    r"\s*((array\(|tensor\()?[\[({]\s*(np\.float\d+\()?[-+]?\.?\d.*?[\s,;].*[\])}]\s*$)", re.S
)
_BARE_VECTOR = re.compile(
    r"(?=.*\.)\s*[-+]?\d+(\.\d+)?(e[-+]?\d+)?([ ,;]+[-+]?\d+\.\d+(e[-+]?\d+)?|[ ;]+-?\d+)+\s*"
)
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


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark of some first numbers. Beside semicolons a comma is usual, and elsewhere a point."""
    usual, other = (",", ".") if separator == ";" else (".", ",")
    numbers = [cell.strip() for cell in cells if is_number(cell)]
    marked = [cell for cell in numbers if other in cell]
    if len(marked) <= sum(usual in cell for cell in numbers):
        return usual
    if all(re.fullmatch(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}", cell) for cell in marked):
        raise ValueError(
            f"{marked[0]!r} may have a decimal mark or a thousands separator: "
            f"say decimal={other!r}, or save the numbers without separators"
        )
    return other


def as_floats(
    cells: "Sequence[str] | pa.Array", decimal: str, line_of: Callable[[int], int], single: bool = False
) -> Array:
    """The numbers, or an error that names the line of the first cell that is none."""
    texts = given = cells if isinstance(cells, pa.Array) else pa.array(cells, pa.string())
    kind, other = pa.float32() if single else pa.float64(), "," if decimal == "." else "."
    if decimal == ",":
        texts = pc.replace_substring(pc.replace_substring(texts, ".", "?"), ",", ".")
    try:
        return np.asarray(texts.cast(kind))
    except pa.ArrowInvalid:
        texts = pc.replace_substring(pc.utf8_trim_whitespace(texts), "−", "-")
    try:
        return np.asarray(texts.cast(kind))
    except pa.ArrowInvalid:
        at, cell = next((n, c) for n, c in enumerate(given.to_pylist()) if other in c or not is_number(c))
    fault = f"{cell[:40]!r} is not a number" if cell.strip() else "a number is missing"
    raise ValueError(f"line {line_of(at)}: {fault}" + f" with decimal={decimal!r}" * is_number(cell))


def between_spaces(line: str) -> list[str]:
    """Unlike `str.split`, this leaves a no-break space in its word."""
    return list(filter(None, line.rstrip("\n").replace("\t", SPACE).split(SPACE)))


def most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def counts_up(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(cells == [str(n + base) for n in range(len(cells))] for base in (0, 1))


def not_text(encoding: str, where: str = "the file") -> ValueError:
    return ValueError(
        f"{where} is not {encoding} text: give its encoding, such as encoding='cp1252' or 'utf-16'"
    )
