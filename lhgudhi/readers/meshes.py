"""Meshes as points and as simplices, and lists of simplices. Vertices keep the file's order."""

import itertools
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array, lowest_members
from lhgudhi.readers.meaning import position
from lhgudhi.readers.table import Reading, Table

AXES = ["x", "y", "z"]
_MANY_ZEROS = 10
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")  # a spreadsheet's #N/A or #REF! is no comment
# A spreadsheet's "1,200", or its 1 200 after a semicolon or tab, stays one cell, to be refused.
_CELL = re.compile(r'"\d+,\d+"|(?<=[;\t])\d+[ \xa0,]\d{3}\b|^\d+[ \xa0,]\d{3}(?=[;\t])|[^\s,;|()\[\]{}"]+')
# Also as pandas and numpy.savetxt write whole numbers. 1.000 may be a thousand, so it is refused.
_NUMBER = re.compile(r"\d+(\.0)?|\d(\.\d+)?[eE]\+?\d+", re.ASCII)


@dataclass
class Mesh:
    """`vertices` has a column for each of their properties. `faces` are polygons, edges or single vertices."""

    vertices: pd.DataFrame
    axes: list[str] = field(default_factory=AXES.copy)
    faces: Sequence[Sequence[int]] = ()
    has_faces: bool = False  # in the file, though they were not read

    def measured(self) -> "Mesh":
        """Without the points that have no return, which scanners write as NaN or as the origin."""
        points = self.vertices[self.axes].to_numpy(float)
        lost, zeros = ~np.isfinite(points).all(axis=1), ~points.any(axis=1)
        if zeros.sum() >= _MANY_ZEROS and not (self.has_faces or len(self.faces)):
            lost |= zeros
        if lost.all():
            raise ValueError("the file has no point with finite coordinates")
        if not lost.any():
            return self
        warnings.warn(
            f"{lost.sum():,} of {len(lost):,} points have no return, and are left out", stacklevel=2
        )
        rows = np.cumsum(~lost) - 1
        faces = [rows[face].tolist() for face in map(list, self.faces) if not lost[face].any()]
        return replace(self, vertices=self.vertices[~lost].reset_index(drop=True), faces=faces)

    def table(self, reading: Reading) -> Table:
        names = list(self.vertices.columns)
        axes = [names[position(names, column)] for column in reading.columns or []] or self.axes
        reading.check_bytes(8 * len(self.vertices) * len(axes), "the points")
        points, others = self.vertices[axes].to_numpy(float), self.vertices.drop(columns=axes)
        metadata = None if others.empty else others
        return Table(None, points, metric="euclidean", metadata=metadata, is_vocabulary=False, columns=axes)


def _is_vertex(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and float(cell).is_integer() and float(cell) < 2**31


def _is_title(cells: list[str]) -> bool:
    """Text before nothing but vertex ids is rather a simplex with a spoilt first cell."""
    return not re.match(r"[-+.\d]", cells[0]) and not (cells[1:] and all(map(_is_vertex, cells[1:])))


def listed_simplices(text: str) -> Iterator[list[int]]:
    begun = False
    for number, line in enumerate(text.split("\n"), 1):
        cells = _CELL.findall(_COMMENT.sub("", line))
        if not cells:
            continue
        if cells[0].endswith("OFF"):
            raise ValueError(f"line {number}: to be read as an OFF mesh, the file's name must end in .off")
        if not begun and _is_title(cells):
            warnings.warn(f"line {number} was skipped as a title: {line[:40]!r}", stacklevel=2)
            continue
        if not all(map(_is_vertex, cells)):
            raise ValueError(f"line {number}: a simplex is a list of whole numbers from 0, not {line[:40]!r}")
        if len(vertices := {int(float(cell)) for cell in cells}) < len(cells):
            raise ValueError(f"line {number}: the simplex {line[:40]!r} repeats a vertex")
        begun = True
        yield list(vertices)
    if not begun:
        raise ValueError("the file lists no simplices")


def mesh_simplices(mesh: Mesh) -> Iterator[list[int]]:
    """Every vertex, and the faces with each polygon cut into a fan of triangles."""
    if not mesh.faces:
        raise ValueError("the file has points but no faces, so it is no complex; analyse it as a point cloud")
    welded = _welded(mesh).tolist()
    yield from ([vertex] for vertex in set(welded))
    # Exporters write a triangle as a quad with one corner twice.
    faces = [[a for a, b in _sides([welded[v] for v in face]) if a != b] for face in mesh.faces]
    yield from (face for face in faces if 0 < len(face) <= 3)
    polygons = {frozenset(map(frozenset, _sides(face))): face for face in faces if len(face) > 3}
    edges = {frozenset(side) for face in faces for side in _sides(face)} if polygons else set()
    for polygon in polygons.values():
        apex, *rim = _from_free_corner(polygon, edges)
        edges.update(frozenset((apex, corner)) for corner in rim)
        yield from ([apex, *side] for side in itertools.pairwise(rim))


def _welded(mesh: Mesh) -> Array:
    """For each vertex, the first one at its place. Exporters split a surface along its seams and sharp edges.

    Only vertices on an edge of just one face are joined, so closed surfaces that touch stay apart.
    """
    from scipy.spatial import KDTree

    sides = Counter(frozenset(side) for face in mesh.faces if len(face) > 2 for side in _sides(list(face)))
    rim = np.array(sorted({vertex for side, count in sides.items() if count == 1 for vertex in side}), int)
    points = mesh.vertices[mesh.axes].to_numpy(float)
    welded, extent = np.arange(len(points)), np.ptp(points, axis=0).max()
    if not len(rim) or not extent:  # an abstract complex may have every vertex at 0
        return welded
    places, place_of = np.unique(points[rim], axis=0, return_inverse=True)
    pairs = KDTree(places).query_pairs(1e-6 * extent, output_type="ndarray")
    groups = lowest_members(len(places), pairs[:, 0], pairs[:, 1])[place_of.ravel()]
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    welded[rim] = rim[firsts][group_of]
    if joined := len(rim) - len(firsts):
        warnings.warn(f"{joined:,} vertices on seams were joined to others at the same place", stacklevel=2)
    return welded


def _sides(face: list[int]) -> Iterator[tuple[int, int]]:
    return itertools.pairwise(face + face[:1])


def _from_free_corner(polygon: list[int], edges: set[frozenset[int]]) -> list[int]:
    """A diagonal that is already an edge would glue faces together, and make a singularity."""
    for start in range(len(polygon)) if len(set(polygon)) == len(polygon) else ():
        turned = polygon[start:] + polygon[:start]
        if not any(frozenset((turned[0], corner)) in edges for corner in turned[2:-1]):
            return turned
    raise ValueError(
        f"the polygon {polygon[:12]} cannot be cut into triangles without changing the shape; subdivide the mesh"
    )
