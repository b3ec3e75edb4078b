"""A complex from a text file with the vertex ids of one simplex on each line."""

import re
import warnings
from typing import Any

from lhgudhi._runtime.checks import BudgetError
from lhgudhi.readers.word_lists import read_lines

_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*|^```.*")  # a spreadsheet's #N/A or #REF! is no comment
_CELL = re.compile(r"[^\s,;|()\[\]{}\"]+")
# Also as pandas and numpy.savetxt write whole numbers. 1.000 may be a thousand, so it is refused.
_NUMBER = re.compile(r"\d+(\.0)?|\d(\.\d+)?[eE]\+?\d+", re.ASCII)


def _is_vertex(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and float(cell).is_integer() and float(cell) < 2**31


def _is_title(cells: list[str]) -> bool:
    """Text before nothing but vertex ids is rather a simplex with a spoilt first cell."""
    return not re.match(r"[-+.\d]", cells[0]) and not (cells[1:] and all(map(_is_vertex, cells[1:])))


def read_complex(path: Any, encoding: str, max_simplices: int) -> Any:
    """A `gudhi.SimplexTree` of the listed simplices and their faces."""
    import gudhi

    tree, bound = gudhi.SimplexTree(), 0
    too_large = f"the complex has more than max_simplices={max_simplices:,}"
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells, where = _CELL.findall(_COMMENT.sub("", line)), f"{path}, line {number}"
        if not cells:
            continue
        if cells[0] == "OFF":
            raise ValueError(f"{path} is an OFF mesh, not a list of simplices")
        if tree.is_empty() and _is_title(cells):
            warnings.warn(f"line {number} of {path} was skipped as a title", stacklevel=2)
            continue
        if not all(map(_is_vertex, cells)):
            raise ValueError(f"{where}: a simplex is a list of whole numbers from 0, not {line[:40]!r}")
        if len(vertices := {int(float(cell)) for cell in cells}) < len(cells):
            raise ValueError(f"{where}: the simplex {line[:40]!r} repeats a vertex")
        faces = 2 ** len(vertices) - 1
        # Counting is slow and the bound counts shared faces again and again, so it is corrected rarely.
        if bound + faces > 2 * max_simplices:
            bound = tree.num_simplices()
            if max(bound, faces) > max_simplices:
                raise BudgetError(f"{where}: {too_large}")
        bound += faces
        tree.insert(list(vertices))
    if tree.is_empty():
        raise ValueError(f"{path} lists no simplices")
    if tree.num_simplices() > max_simplices:
        raise BudgetError(f"{path}: {too_large}")
    return tree
