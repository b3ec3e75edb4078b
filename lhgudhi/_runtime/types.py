"""Names for the kinds of options that users give."""

import os
from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Auto: TypeAlias = Literal["auto"]
FilePath: TypeAlias = str | os.PathLike[str]
Metric: TypeAlias = str | Callable[[NDArray[np.float64], NDArray[np.float64]], float]
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None
Interval: TypeAlias = tuple[float, float]
# A word, a row number, or the id of a complex's vertex.
Name: TypeAlias = str | int
Point: TypeAlias = Name | np.integer
Points: TypeAlias = Point | Iterable[Point]
