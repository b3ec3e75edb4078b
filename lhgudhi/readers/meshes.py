"""Meshes and scans: OFF, OBJ, PLY and STL. Vertices keep the file's order, whether or not a face uses them.

OFF and OBJ are parsed here: trimesh and meshio misread nOFF, relative indices and vertices without faces.
"""

import contextlib
import io
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers.table import File, Reading, Table
from lhgudhi.readers.text import decoded, not_text

if TYPE_CHECKING:
    import pandas as pd

# A line's number and its cells.
Row = tuple[int, list[str]]
AXES = ["x", "y", "z"]
_COLOURS = ["red", "green", "blue", "alpha"]
_OFF = r"(ST)?(C)?(N)?(4)?(n)?OFF"
_OBJ_OTHERS = {"vt", "vn", "vp", "o", "g", "s", "mg", "mtllib", "usemtl", "usemap", "maplib"}


@dataclass
class Mesh:
    """`vertices` has a column for each of their properties. `faces` are polygons, edges or single vertices."""

    vertices: "pd.DataFrame"
    axes: list[str]
    faces: Sequence[Sequence[int]] = field(default_factory=list)

    def table(self, reading: Reading) -> Table:
        names = list(self.vertices.columns)
        for column in reading.columns or []:
            if column not in names and column not in range(len(names)):
                raise ValueError(f"there is no column {column!r}; the points have {', '.join(names)}")
        axes = [names[c] if isinstance(c, int) else c for c in reading.columns or []] or self.axes
        reading.check_bytes(8 * len(self.vertices) * len(axes), "the points")
        points, others = self.vertices[axes].to_numpy(float), self.vertices.drop(columns=axes)
        metadata = None if others.empty else others
        return Table(None, points, metric="euclidean", metadata=metadata, is_vocabulary=False)


def text_lines(file: File, reading: Reading) -> list[str]:
    # Comments and names of materials come in any encoding, and are not used.
    with decoded(file.stream, reading.encoding, "replace") as stream:
        try:
            text = stream.read()
        except UnicodeError:
            raise not_text(reading.encoding) from None
    if "\0" in text:
        raise not_text(reading.encoding)
    return text.split("\n")


def _rows(file: File, reading: Reading) -> Iterator[Row]:
    begun: list[str] = []
    for number, line in enumerate(text_lines(file, reading), 1):
        cells = begun + line.partition("#")[0].split()
        begun = cells[:-1] if cells[-1:] == ["\\"] else []
        if cells and not begun:
            yield number, cells


def numbers(rows: list[Row], width: int) -> Array:
    """The rows as a matrix, or an error that names the line at fault."""
    matrix = np.empty((len(rows), width))
    for at, (number, cells) in enumerate(rows):
        try:
            if len(cells) != width:
                raise ValueError
            matrix[at] = cells
        except ValueError:
            raise ValueError(
                f"line {number}: expected {width} numbers, not {' '.join(cells)[:60]!r}"
            ) from None
    for bad in np.flatnonzero(~np.isfinite(matrix[:, :3]).all(axis=1)):
        raise ValueError(f"line {rows[bad][0]}: a value is not finite")
    return matrix


def _whole(cells: list[str], number: int) -> list[int]:
    try:
        return [int(cell) for cell in cells]
    except ValueError:
        raise ValueError(f"line {number}: expected whole numbers, not {' '.join(cells)[:60]!r}") from None


def _frame(matrix: Array, names: list[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(matrix, columns=names)


def is_off(head: bytes) -> bool:
    """The counts must follow, since OFF may also be the first word of a vocabulary."""
    counts = r"\s*(\d+\s+)?\d+[ \t]+\d+([ \t]+\d+)?[ \t]*[\r\n]"
    text = re.sub(r"#.*", "", head.decode("utf-8-sig", "replace")).lstrip()
    return re.match(rf"{_OFF}(?=[ \t]*[\r\n]){counts}", text) is not None


def _off_header(rows: Iterator[Row]) -> tuple[re.Match[str], list[int]]:
    number, cells = next(rows, (0, []))
    if not cells:
        raise ValueError("the file is empty")
    kind = re.fullmatch(_OFF + r"(\d*)", cells[0])
    if kind is None:
        raise ValueError(f"line {number}: an OFF file begins with OFF, not {cells[0][:40]!r}")
    if "BINARY" in cells:
        raise ValueError("the file is binary OFF; export it as text or as PLY")
    # ModelNet's files have no space after OFF.
    counts = _whole(kind[6].split() + cells[1:], number)
    needed = 3 if kind[5] else 2
    while len(counts) < needed and (row := next(rows, None)):
        number = row[0]
        counts += _whole(row[1], number)
    if not needed <= len(counts) <= needed + 1 or min(counts) < 0:
        raise ValueError(f"line {number}: expected the numbers of vertices, faces and edges")
    return kind, counts if kind[5] else [3, *counts]


def read_off(file: File, reading: Reading) -> Mesh:
    rows = _rows(file, reading)
    kind, (dimension, n_vertices, n_faces, *_) = _off_header(rows)
    body = list(rows)
    if len(body) != n_vertices + n_faces or not n_vertices:
        raise ValueError(
            f"the header promises {n_vertices:,} vertices and {n_faces:,} faces, and {len(body):,} lines follow"
        )
    width = len(body[0][1])
    dimension += bool(kind[4])
    if kind[0] == "OFF" and width == 2:  # GUDHI's plane clouds
        dimension = 2
    axes = AXES[:dimension] if dimension <= 3 else [f"x{at}" for at in range(min(dimension, width + 1))]
    normals = [f"n{axis}" for axis in axes] if kind[3] else []
    texture = ["s", "t"] if kind[1] else []
    colours = _COLOURS[: max(0, width - len(axes + normals + texture))] if kind[2] else []
    names = axes + normals + colours + texture
    if width > len(names):
        raise ValueError(
            f"line {body[0][0]}: {width} numbers where {len(names)} are expected; "
            "the header is nOFF for more coordinates, and COFF for colours"
        )
    vertices = _frame(numbers(body[:n_vertices], len(names)), names)
    return Mesh(vertices, axes, [_off_face(row, n_vertices) for row in body[n_vertices:]])


def _off_face(row: Row, n_vertices: int) -> list[int]:
    number, cells = row
    size = _whole(cells[:1], number)[0]
    face = _whole(cells[1 : size + 1], number)  # a colour may follow
    if size < 1 or len(face) != size or not all(0 <= vertex < n_vertices for vertex in face):
        raise ValueError(
            f"line {number}: a face is a count, then as many vertices from 0 to {n_vertices - 1}"
        )
    return face


def read_obj(file: File, reading: Reading) -> Mesh:
    points: list[Row] = []
    faces: list[Sequence[int]] = []
    highest = 0, 0
    for number, (kind, *cells) in _rows(file, reading):
        if kind == "v":
            points.append((number, cells))
        elif kind in ("f", "l", "p"):
            given = _whole([cell.partition("/")[0] for cell in cells], number)
            # A negative index counts back from the latest vertex.
            face = [index - 1 if index >= 0 else len(points) + index for index in given]
            if min(face, default=-1) < 0:
                raise ValueError(f"line {number}: a vertex does not exist; OBJ counts them from 1")
            highest = max(highest, (max(face), number))
            faces += [face] if kind == "f" else itertools.pairwise(face) if kind == "l" else zip(face)
        elif kind not in _OBJ_OTHERS:
            raise ValueError(f"line {number}: {kind[:40]!r} is no part of an OBJ mesh of polygons")
    if not points:
        raise ValueError("the OBJ file has no vertices")
    if highest[0] >= len(points):
        raise ValueError(f"line {highest[1]}: there is no vertex {highest[0] + 1}, only {len(points):,}")
    # Each object of a scene may or may not have colours.
    extras = {3: [], 4: ["w"], 6: _COLOURS[:3], 7: _COLOURS}
    vertices = _frame(numbers([(number, cells[:3]) for number, cells in points], 3), AXES)
    for width in sorted({len(cells) for _, cells in points} - {3}):
        rows = [at for at, (_, cells) in enumerate(points) if len(cells) == width]
        values = numbers([points[at] for at in rows], width if width in extras else 3)
        vertices.loc[rows, extras[width]] = values[:, 3:]
    return Mesh(vertices, AXES, faces)


@contextlib.contextmanager
def _damaged(what: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as fault:  # trimesh reports damage by errors of any kind
        raise ValueError(f"the {what} is damaged or cut short ({fault})") from None


def is_ply(head: bytes) -> bool:
    return re.match(rb"ply\s+format (ascii|binary)", head) is not None


def read_ply(file: File, reading: Reading) -> Mesh:
    import pandas as pd
    from trimesh.exchange.ply import load_ply

    mixed = ", unless its faces differ in size (then export it as text or with triangles)," * (
        b"format binary" in file.head and b"property list" in file.head
    )
    content = io.BytesIO(file.stream.read())
    with _damaged(f"PLY file{mixed}"):
        elements = load_ply(content, fix_texture=False, skip_materials=True)["metadata"]["_ply_raw"]
        found = {
            name: {key: _ply_column(element, key) for key in element["properties"]}
            for name, element in elements.items()
            if element["length"]
        }
        vertices = pd.DataFrame({key: v for key, v in found["vertex"].items() if v.ndim == 1})
        polygons, edges = found.get("face", {}), found.get("edge", {})
        faces = [*polygons.get("vertex_indices", polygons.get("vertex_index", []))]
        faces += zip(edges.get("vertex1", []), edges.get("vertex2", []))
        faces = [[int(vertex) for vertex in face] for face in faces]
        if not all(0 <= vertex < len(vertices) for face in faces for vertex in face):
            raise ValueError("a face has a vertex that does not exist")
    if "tristrips" in found:
        raise ValueError("the PLY file holds strips of triangles; export it with plain faces")
    return Mesh(vertices, AXES, faces)


def _ply_column(element: dict[str, Array], name: str) -> Array:
    column = np.asarray(element["data"][name])
    if column.dtype.names:  # a binary list, whose sizes trimesh takes to be equal
        if np.ptp(column["f0"]):
            raise ValueError("its lists differ in length")
        column = column["f1"]
    if "," not in element["properties"][name]:  # a list has two types
        column = column.ravel()
    elif column.dtype != object:
        column = np.atleast_2d(column)
    if len(column) != element["length"]:
        raise ValueError(f"the header promises {element['length']} values of {name}, not {len(column)}")
    return column.astype(column.dtype.newbyteorder("="))


def read_stl(file: File, reading: Reading) -> Mesh:
    import trimesh

    content = io.BytesIO(file.stream.read())
    with _damaged("STL file"):
        corners = _frame(trimesh.load_mesh(content, "stl", process=False).triangles.reshape(-1, 3), AXES)
        if corners.empty or not np.isfinite(corners.to_numpy()).all():
            raise ValueError("it has no sound triangles")
    # STL repeats a vertex in each triangle that has it.
    faces = corners.groupby(AXES, sort=False).ngroup().to_numpy().reshape(-1, 3)
    return Mesh(corners.drop_duplicates(ignore_index=True), AXES, faces.tolist())


def as_points(read: Callable[[File, Reading], Mesh]) -> Callable[[File, Reading], Table]:
    return lambda file, reading: read(file, reading).table(reading)
