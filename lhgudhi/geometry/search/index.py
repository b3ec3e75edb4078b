"""What a search algorithm must offer: candidates that miss no neighbour. Exact distances then decide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry.spaces import Space

STAGE = "Finding neighbours"
# For each query, a bound that whatever was left out lies beyond, and a row of points padded with -1.
Shortlist: TypeAlias = tuple[Array, Array]


@dataclass(frozen=True)
class Index(ABC):
    space: Space

    @abstractmethod
    def pair_blocks(self, work: Work) -> tuple[Iterable[tuple[slice, slice]], int]:
        """Blocks that cover each pair of points once, and their number."""

    @abstractmethod
    def pairs(self, block: tuple[slice, slice], radius: float) -> tuple[Array, Array]:
        """The pairs of a block that may be at most `radius` apart."""

    @abstractmethod
    def around(self, queries: Space, radii: Array) -> tuple[Array, Array]:
        """The pairs of a query and a point that may lie within its radius."""

    @abstractmethod
    def shortlist(self, queries: Space, size: int) -> Shortlist:
        """The `size` points that seem nearest to each query."""

    @abstractmethod
    def bounds(self, radii: Array) -> Array:
        """Distances in the terms of a shortlist's bounds, rounded up."""

    def own_shortlists(self, size: int, bands: list[slice], work: Work) -> Iterable[Shortlist | None]:
        """For each band of the space's own points its shortlist, where making them together is cheaper."""
        return [None] * len(bands)
