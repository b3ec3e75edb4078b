"""What may be asked of an input, whatever its kind. `points`, `graphs` and `complexes` answer."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.geometry import scales, search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.rounding import Rounding
from lhgudhi.geometry.spaces import Space
from lhgudhi.topology import local
from lhgudhi.topology.barcodes import Barcodes


class Surroundings(NamedTuple):
    """Who lies within each of some points' horizons, the horizons, and the whole graph if it is at hand."""

    around: Neighbours
    horizons: Array
    graph: Neighbours | None = None


@dataclass(frozen=True)
class Cloud(ABC):
    """The distinct points of a validated input, which enter at `births`."""

    rows: Rows
    metric: str
    births: Array
    least_scale: ClassVar[float] = 0.0

    def __len__(self) -> int:
        return len(self.births)

    @property
    @abstractmethod
    def source(self) -> Space | Neighbours:
        """What gives the distance of any pair."""

    @abstractmethod
    def arrays(self) -> list[Array]:
        """Everything that results depend on."""

    @abstractmethod
    def graph_within(self, radius: float, work: Work) -> Neighbours:
        """The pairs at most `radius` apart."""

    @abstractmethod
    def shortest_pairs(self, pairs: list[int], work: Work) -> tuple[list[int], Neighbours]:
        """These numbers of pairs, lowered if there are fewer, and a graph that holds the shortest so many."""

    @abstractmethod
    def neighbourhoods(self, points: Array | None, k: int | None, radius: float, work: Work) -> Surroundings:
        """Around the points, or all of them, up to the nearer of `radius` and the k-th neighbour."""

    @abstractmethod
    def guest_neighbourhoods(
        self, X: Data, estimator: str, k: int | None, radius: float, work: Work
    ) -> Surroundings:
        """The same around new points, each without its twin among ours."""

    @abstractmethod
    def distances_from(self, point: int) -> Array:
        """To every point, with inf where there is no edge."""

    @property
    def rounding(self) -> Rounding:
        return Rounding()

    @property
    def n_features(self) -> int | None:
        return None

    @property
    def coordinates(self) -> Array | None:
        """A row for each of the user's rows, if they have coordinates."""
        return None

    def first(self, count: int) -> "Cloud":
        """The first so many points, where a part of the input is an input too."""
        return self

    def with_search(self, radius: float | None, neighbours: float, work: Work) -> Self:
        """The cloud with one search made for several fits: up to `radius`, or else to so many neighbours."""
        return self

    def scales_for(self, neighbours: list[float], work: Work) -> tuple[list[float], Neighbours]:
        """The scale for each average number of neighbours, and the graph at the largest."""
        pairs, graph = self.shortest_pairs([scales.pair_count(k, len(self)) for k in neighbours], work)
        lengths = graph.edges()[1]
        lengths = lengths[lengths < np.inf]
        found = [scales.scale_after(lengths, count, self.rounding) for count in pairs]
        graph = self.rounding.cut(graph, max(found))
        search.check_edges(len(graph.members) // 2, work)
        return found, graph

    def known_to(self, radius: float) -> float:
        """The radius, or less if the input does not hold every pair up to it."""
        return radius

    def natural_scale(self) -> float | None:
        """The one scale that the input itself stands for, if there is one."""
        return None

    def neighbour_limit(self, k: int) -> int | None:
        """The horizon's neighbour when the k-th is asked for, or None if the horizon is infinite."""
        return min(k, len(self) - 1) or None

    def events(self, found: Surroundings) -> Array:
        """The scales at which something enters these neighbourhoods."""
        return (found.around if found.graph is None else found.graph).distances

    def check_reading(self, graph: Neighbours, scale: float = np.inf) -> None:  # noqa: B027
        """Refuse an input that has two readings which differ on `graph` up to `scale`."""

    def check_flag(self) -> None:  # noqa: B027
        """Refuse an input that is more than the flag complex of its graph."""

    def local_homology(
        self, graph: Neighbours, epsilon: float, max_degree: int | None, work: Work
    ) -> tuple[Barcodes, Barcodes]:
        """Of the vertices and of the edges of the graph at `epsilon`, as barcodes that start at 0."""
        with self.naming(np.arange(len(self)), work):
            return local.flag_betti(graph, max_degree, work)

    def simplex_barcodes(
        self, simplices: Array, born: Array, found: Surroundings, max_degree: int | None, work: Work
    ) -> Barcodes:
        """The barcodes from `born` on of vertices or edges, whose common neighbours were `found`."""
        source = self.source if found.graph is None else found.graph
        shift = simplices.shape[1]
        with self.naming(simplices[:, 0], work):
            return local.flag_barcodes(source, found.around, born, found.horizons, shift, max_degree, work)

    def naming(self, points: Array, work: Work) -> contextlib.AbstractContextManager[None]:
        """Name the point whose link is too large, where link i belongs to `points[i]`."""
        return local.naming(lambda link: self.rows.describe(self.rows.distinct[points[link]]), work)

    def _with_guests(
        self, twins: Array, new: Callable[[Array], Surroundings], k: int | None, radius: float, work: Work
    ) -> Surroundings:
        """`twins` holds each guest's row among ours, or -1; `new` searches around the guests that have none."""
        # A twin stands for its fitted point exactly, although their vectors may differ in the last digits.
        known, others = np.flatnonzero(twins >= 0), np.flatnonzero(twins < 0)
        found = []
        if len(known):
            found.append(self.neighbourhoods(self.rows.points[twins[known]], k, radius, work))
        if len(others):
            found.append(new(others))
        order = np.argsort(np.concatenate([known, others]))
        around = Neighbours.stack([part.around for part in found]).take(order)
        return Surroundings(around, np.concatenate([part.horizons for part in found])[order])


def up_to_horizon(around: Neighbours, k: int | None, radius: float) -> tuple[Neighbours, Array]:
    horizons = np.full(len(around.sizes), radius)
    if k is not None:
        horizons = np.minimum(around.kth_distances(k), horizons)
    return around.within(horizons), horizons


def check_width(width: int, expected: int, estimator: str) -> None:
    if width != expected:
        raise ValueError(f"X has {width} features, but {estimator} is expecting {expected} features as input")


def unequal_twins(row: int, twin: int) -> ValueError:
    return ValueError(
        f"rows {twin} and {row} are twins, at distance 0, but their distances to others are not equal"
    )
