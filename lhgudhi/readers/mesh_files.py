"""OFF, OBJ, PLY and STL.

OFF and OBJ are parsed here: trimesh cuts their polygons in ways that can glue faces, and meshio refuses them.
"""

import io
import itertools
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from lhgudhi.readers.cells import as_floats
from lhgudhi.readers.meshes import AXES, Mesh
from lhgudhi.readers.other_formats import damaged
from lhgudhi.readers.table import File, Reading
from lhgudhi.readers.text import whole_text

Row = tuple[int, list[str]]  # a line's number and its cells
_COLOURS = ["red", "green", "blue", "alpha"]
_OFF = r"(ST)?(C)?(N)?(4)?(n)?OFF"


def _rows(file: File, reading: Reading) -> Iterator[Row]:
    # Comments and names of materials come in any encoding, and are not used.
    text, begun = whole_text(file.stream, reading.encoding, "replace"), list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        cells = begun + line.partition("#")[0].split()
        begun = cells[:-1] if cells[-1:] == ["\\"] else []
        if cells and not begun:
            yield number, cells


def _frame(rows: list[Row], names: list[str]) -> pd.DataFrame:
    for number, cells in rows:
        if len(cells) != len(names):
            raise ValueError(f"line {number}: expected {len(names)} numbers, not {' '.join(cells)[:60]!r}")
    numbers = as_floats([cell for _, row in rows for cell in row], ".", lambda at: rows[at // len(names)][0])
    return pd.DataFrame(numbers.reshape(len(rows), -1), columns=names)


def _whole(cells: list[str], number: int) -> list[int]:
    try:
        return [int(cell) for cell in cells]
    except ValueError:
        raise ValueError(f"line {number}: expected whole numbers, not {' '.join(cells)[:60]!r}") from None


def is_off(head: bytes) -> bool:
    """The counts must follow, since OFF may also be the first word of a vocabulary."""
    counts = r"\s*(\d+\s+)?\d+[ \t]+\d+([ \t]+\d+)?[ \t]*[\r\n]"
    text = re.sub(r"#.*", "", head.decode("utf-8-sig", "replace")).lstrip()
    return re.match(rf"{_OFF}(?=[ \t]*[\r\n]){counts}", text) is not None


def read_off(file: File, reading: Reading) -> Mesh:
    rows = _rows(file, reading)
    number, cells = next(rows, (1, []))
    if "BINARY" in cells:
        raise ValueError("the file is binary OFF; export it as text or as PLY")
    # The keyword is optional, and ModelNet's files have no space after it.
    kind = re.fullmatch(rf"(?:{_OFF})?(.*)", " ".join(cells))
    assert kind is not None
    textured, coloured, oriented, homogeneous, any_dimension, rest = kind.groups()
    counts = [3] * (not any_dimension) + _whole(rest.split(), number)
    while len(counts) < 3 and (row := next(rows, None)):
        counts += _whole(row[1], row[0])
    if len(counts) not in (3, 4) or min(counts) < 0 or 0 in counts[:2]:
        raise ValueError("an OFF file begins with the numbers of its vertices, faces and edges")
    (dimension, n_vertices, n_faces), body = counts[:3], list(rows)
    if len(body) != n_vertices + n_faces:
        raise ValueError(
            f"the header promises {n_vertices:,} vertices and {n_faces:,} faces, and {len(body):,} lines follow"
        )
    width = len(body[0][1])
    dimension = 2 if width == 2 and not any(kind.groups()[:5]) else dimension  # GUDHI's plane clouds
    axes = AXES[:dimension] if dimension <= 3 else [f"x{at}" for at in range(min(dimension, width + 1))]
    names = axes + ["w"] * bool(homogeneous) + [f"n{axis}" for axis in axes if oriented]
    texture = ["s", "t"] if textured else []
    names += _COLOURS[: max(0, width - len(names + texture)) if coloured else 0] + texture
    if width > len(names):
        raise ValueError(
            f"line {body[0][0]}: {width} numbers where {len(names)} are expected; "
            "the header is nOFF for more coordinates, and COFF for colours"
        )
    vertices = _frame(body[:n_vertices], names)
    if homogeneous:
        vertices[axes] = vertices[axes].div(vertices.pop("w"), axis=0)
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
        # Any other statement is about display.
        elif kind in ("curv", "surf", "call") or not re.fullmatch("[a-z_]+", kind):
            raise ValueError(f"line {number}: {kind[:40]!r} is no part of an OBJ mesh of polygons")
    if not points:
        raise ValueError("the OBJ file has no vertices")
    if highest[0] >= len(points):
        raise ValueError(f"line {highest[1]}: there is no vertex {highest[0] + 1}, only {len(points):,}")
    # Each object of a scene may or may not have colours.
    extras, parts = {4: ["w"], 6: _COLOURS[:3], 7: _COLOURS}, []
    for width, group in itertools.groupby(points, lambda row: len(row[1])):
        parts.append(_frame(list(group), AXES + extras.get(width, [])))
    return Mesh(pd.concat(parts, ignore_index=True), AXES, faces)


def is_ply(head: bytes) -> bool:
    return re.match(rb"ply\s+((comment|obj_info).*\s+)*format (ascii|binary)", head) is not None


def _ply_header(file: File, reading: Reading) -> bytes:
    """What plyfile needs of the header. It takes no comment beyond ASCII, and no element without properties."""
    lines = itertools.takewhile(lambda line: line != b"end_header", map(bytes.strip, file.stream))
    header = b"".join(
        line + b"\n" for line in lines if line and not line.startswith((b"comment", b"obj_info"))
    )
    header = re.sub(rb"element .*\n(?!property)", b"", header)
    if b"format ascii" in header:  # text holds more digits than the float that it declares
        header = re.sub(rb"property float(32)? ", b"property double ", header)
    for count in re.findall(rb"element \S+ +(\d+)", header):
        reading.check_bytes(24 * int(count), "the elements that the header promises")
    return header


def read_ply(file: File, reading: Reading) -> Mesh:
    from plyfile import PlyData

    header = _ply_header(file, reading)
    has_faces = re.search(rb"element (face|tristrips) +[1-9]", header) is not None
    if not reading.needs_faces:
        header = re.sub(rb"(element vertex .*\n(property .*\n)*)(?s:.*)", rb"\1", header)
    # From a real file, plyfile maps binary vertices in one piece.
    with tempfile.TemporaryFile() as copy, damaged("PLY file"):
        copy.write(header + b"end_header\n")
        if b"format ascii" in header:
            copy.writelines(line for line in file.stream if line.strip())
        else:
            shutil.copyfileobj(file.stream, copy)
        copy.seek(0)
        elements = {element.name: element.data for element in PlyData.read(copy)}
        given = elements["vertex"]
        kinds = {name: given.dtype[name].newbyteorder("=") for name in given.dtype.names}
        vertices = pd.DataFrame(
            {name.lower(): given[name].astype(k) for name, k in kinds.items() if k.kind != "O"}
        )
        faces = [edge.item()[:2] for edge in elements.get("edge", [])]
        if (polygons := elements.get("face")) is not None:
            name = "vertex_index" if "vertex_index" in polygons.dtype.names else "vertex_indices"
            faces += [face.tolist() for face in polygons[name]]
        if not all(0 <= vertex < len(vertices) for face in faces for vertex in face):
            raise ValueError("a face has a vertex that does not exist")
    if "tristrips" in elements:
        raise ValueError("the PLY file holds strips of triangles; export it with plain faces")
    if "x" not in vertices or "y" not in vertices:
        raise ValueError(f"the vertices have no x and y, only {', '.join(vertices)}")
    return Mesh(vertices, [axis for axis in AXES if axis in vertices], faces, has_faces)


def read_stl(file: File, reading: Reading) -> Mesh:
    import trimesh

    content = file.stream.read()
    if b"\0" not in content:  # text, whose names may be in any encoding and may hold keywords
        content = re.sub(rb"(?im)^(\s*(end)?solid).*", rb"\1", content)
    with damaged("STL file"):
        triangles = trimesh.load_mesh(io.BytesIO(content), "stl", process=False).triangles
        if not len(triangles) or not np.isfinite(triangles).all():
            raise ValueError("it has no sound triangles")
    # STL repeats a vertex in each triangle that has it.
    corners = pd.DataFrame(triangles.reshape(-1, 3), columns=AXES)
    faces = corners.groupby(AXES, sort=False).ngroup().to_numpy().reshape(-1, 3)
    return Mesh(corners.drop_duplicates(ignore_index=True), AXES, faces.tolist())
