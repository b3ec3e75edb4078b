"""OFF, OBJ, PLY and STL. trimesh parses only the last: of the others it refuses sound files, or glues faces."""

import io
import itertools
import re
import struct
from collections.abc import Iterator, Sequence
from typing import IO, Any

import numpy as np
import pandas as pd

from lhgudhi.readers.cells import as_floats
from lhgudhi.readers.meshes import AXES, Mesh
from lhgudhi.readers.table import File, Reading, damaged
from lhgudhi.readers.text import whole_text

Row = tuple[int, list[str]]  # a line's number and its cells
_COLOURS = ["red", "green", "blue", "alpha"]
_PLY_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_PLY_TYPES = (
    "char uchar short ushort int uint float double int8 uint8 int16 uint16 int32 uint32 float32 float64"
)
_PLY_CODES = dict(zip(_PLY_TYPES.split(), 2 * "bBhHiIfd"))  # as struct and NumPy write them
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


def _ply_header(stream: IO[bytes]) -> tuple[str, dict[str, tuple[int, dict[str, str]]]]:
    """The byte order, and each element's count and properties. A list has two types: of its size, and of its items."""
    order, properties = "", dict[str, str]()
    elements: dict[str, tuple[int, dict[str, str]]] = {}
    for line in stream:
        match line.decode("latin-1").split():
            case ["format", name, *_]:
                order = _PLY_ORDERS[name]
            case ["element", name, count]:
                elements[name] = int(count), (properties := {})
            case ["property", *types, name]:
                codes = "".join(_PLY_CODES[kind] for kind in types if kind != "list")
                # Text holds more digits than the float that it declares.
                properties[name.lower()] = codes if order else codes.replace("f", "d")
            case ["end_header"]:
                return order, elements
    raise ValueError("its header has no end")


def _ply_element(stream: IO[bytes], order: str, count: int, properties: dict[str, str]) -> pd.DataFrame:
    lines = itertools.islice(filter(bytes.strip, stream), count)
    if all(len(codes) == 1 for codes in properties.values()):
        layout = np.dtype([(name, order + code) for name, code in properties.items()])
        rows = (
            np.frombuffer(stream.read(count * layout.itemsize), layout)
            if order
            else np.loadtxt(lines, layout)
        )
        return pd.DataFrame(rows.reshape(-1).astype(layout.newbyteorder("=")))

    def take(code: str, size: int, cells: Iterator[bytes]) -> Sequence[Any]:
        if order:
            return struct.unpack(
                form := f"{order}{size}{code}", stream.read(min(struct.calcsize(form), 2**20))
            )
        return [(float if code == "d" else int)(next(cells)) for _ in range(size)]

    found: dict[str, list[Any]] = {name: [] for name in properties}
    for cells in (iter(line.split()) for line in (itertools.repeat(b"", count) if order else lines)):
        for name, codes in properties.items():
            (first,) = take(codes[0], 1, cells)
            found[name].append(take(codes[1], first, cells) if codes[1:] else first)
        if any(cells):
            raise ValueError("a row has too many numbers")
    return pd.DataFrame(found)


def read_ply(file: File, reading: Reading) -> Mesh:
    with damaged("PLY file"):
        order, promised = _ply_header(file.stream)
    promised = {name: element for name, element in promised.items() if all(element)}
    if reading.needs_faces and "tristrips" in promised:
        raise ValueError("the PLY file holds strips of triangles; export it with plain faces")
    reading.check_bytes(
        24 * sum(count for count, _ in promised.values()), "the elements that the header promises"
    )
    elements: dict[str, pd.DataFrame] = {}
    with damaged("PLY file"):
        for name, (count, properties) in promised.items():
            if reading.needs_faces or "vertex" not in elements:
                elements[name] = _ply_element(file.stream, order, count, properties)
                if len(elements[name]) < count:
                    raise ValueError(f"{name!r} lacks row {len(elements[name])} of {count:,}")
        vertices = elements["vertex"].select_dtypes("number")
        faces = elements["edge"].iloc[:, :2].to_numpy(int).tolist() if "edge" in elements else []
        faces += (
            elements["face"].filter(regex="^vertex_ind").iloc[:, 0].tolist() if "face" in elements else []
        )
        if not all(0 <= vertex < len(vertices) for face in faces for vertex in face):
            raise ValueError("a face has a vertex that does not exist")
    if "x" not in vertices or "y" not in vertices:
        raise ValueError(f"the vertices have no x and y, only {', '.join(vertices)}")
    return Mesh(
        vertices,
        [axis for axis in AXES if axis in vertices],
        faces,
        bool({"face", "tristrips"} & {*promised}),
    )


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
