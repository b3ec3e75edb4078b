"""Names for the kinds of options that users give."""

import os
from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias

import numpy as np

from lhgudhi._runtime.arrays import Array

Auto: TypeAlias = Literal["auto"]
FilePath: TypeAlias = str | os.PathLike[str]
Metric: TypeAlias = str | Callable[[Array, Array], float]
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None
Interval: TypeAlias = tuple[float, float]
# A word, a row number, or the id of a complex's vertex.
Point: TypeAlias = str | int | np.integer
Points: TypeAlias = Point | Iterable[Point]
