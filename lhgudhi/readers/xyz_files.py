"""XYZ files: chemistry's (a count, a comment, then an element and a position a line) and scanners' plain rows."""

import re

from lhgudhi.readers.meshes import AXES, Mesh, Row, numbers, text_lines
from lhgudhi.readers.table import File, Reading

_ELEMENT = re.compile(r"[A-Za-z][\w'*+-]*|\d{1,3}")
_NUMBER = re.compile(r"[-+]?\.?\d|[-+]?(nan|inf)$", re.IGNORECASE)


def read_xyz(file: File, reading: Reading) -> Mesh:
    lines = [(number, line.strip()) for number, line in enumerate(text_lines(file, reading), 1)]
    filled = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if not filled:
        raise ValueError("the file is empty")
    start, first = filled[0]
    if not first.isdecimal():
        return _scan(_rows(filled))
    count, below = int(first), filled[1:]
    atoms = [(number, line) for number, line in below if number > start + 1]
    if any(line.isdecimal() for _, line in atoms[count : count + 1]):
        raise ValueError(f"line {atoms[count][0]}: a second frame begins; save the one that you want")
    if count and len(atoms) == count:
        if re.search(r"properties=(?!\"?\w+:[SI]:1:pos:R:3)", lines[start][1], re.IGNORECASE):
            raise ValueError(f"line {start + 1}: the columns must begin with the species and the position")
        return _molecule(_rows(atoms))
    if not count or len(below) != count:
        raise ValueError(
            f"line {start} promises {count:,} points, and {len(atoms):,} follow the comment line"
        )
    # Some scanners also begin with a count, and some molecules lack their comment.
    rows = _rows(below)
    return _scan(rows, headed=False) if _NUMBER.match(rows[0][1][0]) else _molecule(rows)


def _rows(lines: list[tuple[int, str]]) -> list[Row]:
    """One separator holds for the file, so a decimal comma never splits a number."""
    last = lines[-1][1]
    spaced = re.search(r"[^\s,;]\s+[^\s,;]", last)
    separator = None if spaced else ";" if ";" in last else ","
    return [(number, [cell.strip() for cell in line.split(separator)]) for number, line in lines]


def _molecule(rows: list[Row]) -> Mesh:
    import pandas as pd

    for number, cells in rows:
        if not _ELEMENT.fullmatch(cells[0]) or len(cells) != max(4, len(rows[0][1])):
            raise ValueError(f"line {number}: expected an element and x y z, not {' '.join(cells)[:60]!r}")
    atoms = pd.DataFrame(numbers([(number, cells[1:4]) for number, cells in rows], 3), columns=AXES)
    atoms.insert(0, "element", [cells[0] for _, cells in rows])
    for at in range(4, len(rows[0][1])):
        column = pd.Series([cells[at] for _, cells in rows])
        numeric = pd.to_numeric(column, errors="coerce")
        atoms[f"column_{at}"] = column if numeric.isna().any() else numeric
    return Mesh(atoms, AXES)


def _scan(rows: list[Row], headed: bool = True) -> Mesh:
    import pandas as pd

    # CloudCompare's header begins with //.
    names = [cell.strip('/"').lower() for cell in rows[0][1] if cell != "//"]
    if headed and set(AXES) <= set(names) and len(set(names)) == len(names):
        rows = rows[1:]
    else:
        names = AXES + [f"column_{at}" for at in range(3, len(rows[0][1]))]
    return Mesh(pd.DataFrame(numbers(rows, len(names)), columns=names), AXES)
