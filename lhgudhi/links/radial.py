"""Links at a positive radius, which suit a dense sample: what cones and shells share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Interval
from lhgudhi.geometry import search
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.spaces import Space
from lhgudhi.topology import local
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.persistence import flag_persistence

TIE = 1 + 1e-9  # distances so alike count as equal, whatever the unit
_BLOCK = 2**16  # neighbours


@dataclass(frozen=True)
class RadialLinks(ABC):
    """Links among the points of `space`, each with a radius that reaches the `neighbours`-th one.

    With `thin`, a link keeps only well-spread points, which needs Euclidean coordinates, and fewer in a higher `dimension`.
    """

    space: Space
    neighbours: int
    degree: int | None
    thin: bool = False
    dimension: int = 2
    name: ClassVar[str]
    unit: ClassVar[str]
    window: ClassVar[Interval]  # where bars are measured, unless the user says
    epsilons: ClassVar[
        tuple[float, float]
    ]  # the usual scale up to surfaces, and for solids, whose links close later
    appetite: ClassVar[int]  # how many neighbours it needs for each one that a cone needs

    @property
    @abstractmethod
    def horizon(self) -> float: ...

    def radii(self, centres: Space, guests: bool = False) -> Array:
        """A guest is not its own nearest point."""
        return search.ranked(centres, self.space, self.neighbours - guests)[1]

    @abstractmethod
    def around(self, centres: Space, radii: Array) -> Neighbours:
        """The points that can belong to each link, with their distances from its centre."""

    @abstractmethod
    def filtrations(self, centres: Space, radii: Array, around: Neighbours) -> tuple[Array, Filtrations]:
        """The members of all links, and the links up to the horizon, with values for `in_scale`."""

    @abstractmethod
    def of_directions(self, starts: Array, units: Array) -> Filtrations:
        """The links whose points all lie at the radius, in these unit directions."""

    def in_scale(self, values: Array) -> Array:
        """Only the order of values matters for persistence, so only the ends of bars are converted."""
        return values

    def needed(self, radii: Array, around: Neighbours) -> Neighbours:
        """Enough of `around` to give the same barcodes."""
        return around

    def barcodes_of(self, links: Filtrations, work: Work) -> Barcodes:
        top, count = local.link_degree(self.degree, 1), len(links.vertex_starts) - 1
        bars = flag_persistence(links, top, work)
        bars = bars._replace(births=self.in_scale(bars.births), deaths=self.in_scale(bars.deaths))
        bars = bars.where(bars.deaths > bars.births)
        return local.shifted(bars, np.zeros(count), owners_of(links.vertex_starts), links.births, 1, top)

    def barcodes(
        self, centres: Space, work: Work, floors: Array | float = 0.0, guests: bool = False
    ) -> tuple[Barcodes, Array]:
        """Barcodes and radii, which are at least `floors`. The links never all stand in memory."""
        shared = self, centres, np.broadcast_to(floors, len(centres)), guests, work.inner()
        size = _BLOCK // (self.neighbours + 16) // 4 ** min(max((self.degree or 4) - 2, 0), 3)
        parts = slices(len(centres), work.block_size or max(1, size))
        results = list(work.map("Computing barcodes", _block, shared, parts, len(parts)))
        return Barcodes.stack(part[:3] for part in results), np.concatenate([[], *(p[3] for p in results)])


def _block(shared: tuple[RadialLinks, Space, Array, bool, Work], part: slice) -> tuple[Array, ...]:
    links, centres, floors, guests, work = shared
    block = centres.subspace(part)
    radii = np.maximum(links.radii(block, guests), floors[part])
    with local.blaming(np.arange(part.start, part.stop)):
        around = links.around(block, radii)
        if not links.thin:
            local.check_sizes(around.sizes**2 // 2, work)
        found = links.filtrations(block, radii, links.needed(radii, around))[1]
        return *links.barcodes_of(found, work), radii
