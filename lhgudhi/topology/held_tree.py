"""The trees that we hand to users."""

from collections.abc import Iterator
from typing import Any

import gudhi


class HeldTree(gudhi.SimplexTree):
    """A `gudhi.SimplexTree` whose iterators keep it alive.

    GUDHI's own do not, so `link(tree, [0]).get_simplices()` would read freed memory and crash Python.
    """

    def get_simplices(self) -> Iterator[Any]:
        yield from super().get_simplices()

    def get_filtration(self) -> Iterator[Any]:
        yield from super().get_filtration()

    def get_skeleton(self, dimension: int) -> Iterator[Any]:
        yield from super().get_skeleton(dimension)

    def get_boundaries(self, simplex: Any) -> Iterator[Any]:
        yield from super().get_boundaries(simplex)
