"""Points in space, with the faces between them if there are any. Vertices keep the file's order."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lhgudhi.readers.meaning import position
from lhgudhi.readers.table import File, Reading, Table

AXES = ["x", "y", "z"]
_MANY_ZEROS = 10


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


def as_points(read: Callable[[File, Reading], Mesh]) -> Callable[[File, Reading], Table]:
    return lambda file, reading: read(file, reading).measured().table(reading)
