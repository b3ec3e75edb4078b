"""Scans and other lists of points in space: XYZ, PTS, LAS, LAZ and SWC. All but x, y and z is metadata."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from lhgudhi._runtime.extras import require
from lhgudhi.readers.delimited import Sheet, separator_of
from lhgudhi.readers.meaning import heading, kind_of
from lhgudhi.readers.meshes import AXES, Mesh
from lhgudhi.readers.table import File, Reading, damaged
from lhgudhi.readers.text import whole_text

ENDINGS = ".xyz", ".xyzn", ".xyzi", ".xyzrgb", ".pts", ".pwn", ".extxyz"
_COUNT = re.compile(r"^[ \t]*(\d+)[ \t]*$", re.MULTILINE)
_SWC = ["id", "type", *AXES, "radius", "parent"]


def _sheet(text: str, reading: Reading) -> Sheet:
    if not text.strip():
        raise ValueError("the file is empty")
    rest = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    head = rest.readlines(2**16)
    return Sheet(head, rest, reading.sep or separator_of(head), reading)


def _mesh(sheet: Sheet, axes: list[int]) -> Mesh:
    points, vertices = sheet.read(axes)
    for at, name, column in sorted(zip(axes, AXES, points.T)):
        vertices.insert(at, name, column)
    return Mesh(vertices.reset_index(drop=True), AXES[: len(axes)])


def read_points(file: File, reading: Reading) -> Mesh:
    """A point a line. A number alone counts the points of a scanner's station, or the atoms of a molecule."""
    text = whole_text(file.stream, reading.encoding, "replace").rstrip()
    counts, atoms = [int(count) for count in _COUNT.findall(text)], False
    if counts and file.name.endswith("xyz") and not text.startswith("//"):
        if len(counts) > 1:
            raise ValueError("the file holds several frames; save the one that you want")
        _, comment, body = [*text.lstrip().split("\n", 2), "", ""][:3]
        if re.search(r"properties=(?!\"?\w+:[SI]:1:pos:R:3)", comment, re.IGNORECASE):
            raise ValueError("the columns must begin with the species and the position")
        atoms = body.count("\n") + 1 == counts[0]
        text = "\n\n" + body if atoms else text
    sheet = _sheet(_COUNT.sub("", text) if counts else text, reading)
    heads = [heading(name) for name in sheet.names]
    numeric = [at for at, (_, column) in enumerate(sheet.sample.items()) if kind_of(column) == "number"]
    if set(AXES) <= set(heads):
        axes = [heads.index(axis) for axis in AXES]
    else:
        first = 1 if len(heads) > 3 and (atoms or 0 not in numeric) else 0
        axes = list(range(len(heads)))[first : first + 3]
        sheet.names[0] = "element" if first and not sheet.headed else sheet.names[0]
    sheet.names = [name.lower().replace("column ", "column_") for name in sheet.names]
    mesh = _mesh(sheet, axes)
    if counts and sum(counts) != len(mesh.vertices):
        raise ValueError(f"the file promises {sum(counts):,} points, and has {len(mesh.vertices):,}")
    return mesh


def read_swc(file: File, reading: Reading) -> Mesh:
    """A traced neuron: each node is joined to its parent."""
    text = re.sub("#.*", "", whole_text(file.stream, reading.encoding, "replace"))
    sheet = _sheet(text, reading)
    if len(sheet.names) < len(_SWC):
        raise ValueError(f"a line of SWC holds {', '.join(_SWC)}; these have {len(sheet.names)} cells")
    sheet.names[: len(_SWC)] = _SWC
    mesh = _mesh(sheet, [2, 3, 4])
    ids, parents = (pd.to_numeric(mesh.vertices[name]) for name in ("id", "parent"))
    if not ids.is_unique or (~parents.isin(ids) & ~(parents <= 0)).any():
        raise ValueError("a node's id is repeated, or its parent does not exist")
    rows = pd.Index(ids).get_indexer(parents)
    return replace(mesh, faces=[(child, int(row)) for child, row in enumerate(rows) if row >= 0])


def read_las(file: File, reading: Reading) -> Mesh:
    laspy = require("laspy", "las")
    with damaged("LAS file"):
        scan = laspy.open(file.stream, closefd=False)
    count, layout = scan.header.point_count, scan.header.point_format
    reading.check_bytes(count * (24 + layout.size), "the points")
    if scan.header.are_points_compressed:
        require("lazrs", "las")
    with damaged("LAS file"):
        points = scan.read()
        if len(points) != count:
            raise ValueError(f"it promises {count:,} points, and has {len(points):,}")
    # X, Y and Z are the stored integers, and x, y and z the positions.
    names = AXES + [name for name in layout.dimension_names if name not in ("X", "Y", "Z")]
    columns = {name: np.asarray(points[name]) for name in names}
    filled = {name: v for name, v in columns.items() if name in AXES or (v.ndim == 1 and v.any())}
    return Mesh(pd.DataFrame(filled))
