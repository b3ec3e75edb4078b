"""A complex from a text file with the vertex ids of one simplex on each line."""

import re
import warnings
from typing import Any

from lhgudhi.inputs.word_lists import read_lines
from lhgudhi.runtime.checks import BudgetError


def read_complex(path: Any, encoding: str, max_simplices: int) -> Any:
    import gudhi

    tree, bound = gudhi.SimplexTree(), 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        cells = re.findall(r"[^\s,;|()\[\]{}\"]+", line.partition("#")[0])
        if cells[:1] == ["OFF"]:
            raise ValueError(f"{path} is an OFF mesh, not a list of simplices")
        if cells and tree.is_empty() and not re.match(r"[-+.\d]", cells[0]):
            warnings.warn(f"line {number} of {path} was skipped as a title", stacklevel=2)
            continue
        if not all(re.fullmatch(r"\d{1,9}(\.0)?", cell, re.ASCII) for cell in cells):
            raise ValueError(
                f"{path}, line {number}: a simplex is a list of whole numbers from 0, not {line[:40]!r}"
            )
        if len(vertices := {int(float(cell)) for cell in cells}) < len(cells):
            raise ValueError(f"{path}, line {number}: the simplex repeats a vertex")
        faces = 2 ** len(vertices) - 1
        if bound + faces > 2 * max_simplices:  # shared faces were counted again and again
            bound = tree.num_simplices()
            if max(bound, faces) > max_simplices:
                raise BudgetError(
                    f"{path}, line {number}: the complex has more than max_simplices={max_simplices:,}"
                )
        bound += faces
        if vertices:
            tree.insert(list(vertices))
    return tree
