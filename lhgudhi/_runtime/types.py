"""Names for the kinds of options that users give. NumPy is named, not imported, so that `--help` stays quick."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, TypeAlias, Union

if TYPE_CHECKING:
    import numpy as np

    from lhgudhi._runtime.arrays import Array

LinkName: TypeAlias = Literal["auto", "rips", "cech", "cone", "shell"]
Auto: TypeAlias = Literal["auto"]
FilePath: TypeAlias = str | os.PathLike[str]
Metric: TypeAlias = str | Callable[["Array", "Array"], float]
Seed: TypeAlias = Union[int, "np.random.Generator", "np.random.RandomState", None]
Interval: TypeAlias = tuple[float, float]
# A word, a row number, or the id of a complex's vertex.
Name: TypeAlias = str | int
Point: TypeAlias = Union[Name, "np.integer"]
Points: TypeAlias = Point | Iterable[Point]
