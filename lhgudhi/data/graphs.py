"""Inputs that hold only some pairs, and what they lack: the pairs beyond a horizon, and the zeros between copies."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from lhgudhi._runtime.arrays import Array, components, lowest_members, owners_of
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud, Surroundings, check_width, unequal_twins, up_to_horizon
from lhgudhi.data.distances import distance_rows, finite_entries
from lhgudhi.data.objects import numbers_of
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.geometry.graphs import Neighbours

_ABSTRACT = "for a graph whose other pairs are never joined, give a dense matrix with inf, or a SimplexTree"
_ROOM = 1.25  # the most by which a radius may exceed the longest edge
_MANY = 20


@dataclass(frozen=True)
class GraphCloud(Cloud):
    """The pairs that the graph lacks are farther apart than `horizon`. If it is inf, they are never joined."""

    graph: Neighbours
    horizon: float = field(default=np.inf, kw_only=True)

    @classmethod
    def of_sparse(cls, graph: Neighbours) -> Self:
        """Of a graph that holds only the shorter distances."""
        graph = _with_copies_joined(graph)
        return replace(cls.of_graph(graph), horizon=horizon_of(graph))

    @classmethod
    def of_graph(cls, graph: Neighbours) -> Self:
        owners, zero = owners_of(graph.starts), graph.distances == 0
        rows = Rows(lowest_members(len(graph.starts) - 1, owners[zero], graph.members[zero]))
        apart, lowest = graph.where(~zero), rows.representatives
        expected = apart.take(lowest)
        # Twins have equal rows when they all touch one another, and see the rest alike.
        unequal = (apart.sizes != expected.sizes) | (
            graph.sizes - apart.sizes != np.bincount(lowest)[lowest] - 1
        )
        if not unequal.any():
            gaps = np.abs(apart.distances - expected.distances) > 1e-6 * graph.distances.max(initial=0)
            unequal[owners_of(apart.starts)[gaps | (apart.members != expected.members)]] = True
        for row in sorted(np.flatnonzero(unequal), key=lambda row: lowest[row] == row):
            raise unequal_twins(int(row), lowest[row])
        distinct = apart.where(lowest[apart.members] == apart.members).take(rows.distinct)
        distinct = distinct._replace(members=rows.points[distinct.members].astype(np.int32))
        return cls(rows, "precomputed", np.zeros(len(rows.distinct)), distinct)

    @property
    def source(self) -> Neighbours:
        return self.graph

    def arrays(self) -> list[Array]:
        return [self.births, self.rows.representatives, *self.graph]

    def known_to(self, radius: float) -> float:
        return min(radius, self.horizon)

    def _reach(self, radius: float) -> float:
        """A scale that the graph can answer for. An infinite one asks for all that it knows."""
        if self.horizon < radius < np.inf:
            raise self._too_short(radius)
        return self.known_to(radius)

    def _too_short(self, radius: float) -> ValueError:
        longest = self.graph.distances.max()
        cause = f"its longest edge is {longest:g}"
        if self.horizon < longest:
            cause = f"it is a k-neighbour graph, complete only up to {self.horizon:g}"
        return ValueError(
            f"the answer needs every pair up to {radius:g}, which the graph may lack: {cause}. "
            f"Give a radius graph that reaches so far, or a smaller scale; {_ABSTRACT}"
        )

    def scales_for(self, neighbours: list[float], work: Work) -> tuple[list[float], Neighbours]:
        found, graph = super().scales_for(neighbours, work)
        self._reach(max(found))
        return found, graph

    def graph_within(self, radius: float, work: Work) -> Neighbours:
        if self._reach(radius) < min(radius, self.graph.distances.max(initial=0)):
            raise self._too_short(radius)
        return self.rounding.cut(self.graph, radius)

    def shortest_pairs(self, pairs: list[int], work: Work) -> tuple[list[int], Neighbours]:
        edges = int((self.graph.distances < np.inf).sum()) // 2
        if len(pairs) > 1 and max(pairs) > edges:
            # The last edges are left out of a window: in an alpha complex they are outliers.
            pairs = [math.ceil(0.9 * edges * count / max(pairs)) for count in pairs]
        return pairs, self.graph

    def neighbourhoods(self, points: Array | None, k: int | None, radius: float, work: Work) -> Surroundings:
        radius = self._reach(radius)
        if points is not None:
            return Surroundings(
                *up_to_horizon(self.rounding.cut(self.graph.take(points), radius), k, radius), self.graph
            )
        graph = self.rounding.cut(self.graph, radius)
        return Surroundings(*up_to_horizon(graph, k, radius), graph)

    def guest_neighbourhoods(
        self, X: Data, estimator: str, k: int | None, radius: float, work: Work
    ) -> Surroundings:
        data, radius = numbers_of(X, self.metric, self.rows), self._reach(radius)
        given = distance_rows(data)
        given = given if isinstance(given, Neighbours) else finite_entries(given)
        check_width(np.shape(data)[1], len(self.rows), estimator)
        twins, zero = np.full(len(given.sizes), -1), given.distances == 0
        twins[owners_of(given.starts)[zero]] = given.members[zero]
        guests = given.where(self.rows.representatives[given.members] == given.members)
        guests = guests._replace(members=self.rows.points[guests.members].astype(np.int32))

        def new(rows: Array) -> Surroundings:
            return Surroundings(*up_to_horizon(guests.take(rows), k, radius))

        return self._with_guests(twins, new, k, radius, work)

    def distances_from(self, point: int) -> Array:
        row, distances = self.graph.take(np.array([point])), np.full(len(self), np.inf)
        distances[row.members] = row.distances
        return distances


def horizon_of(graph: Neighbours) -> float:
    """The scale up to which a graph that was cut from a metric space holds every pair."""
    if not graph.distances.any() or graph.sizes.min() == len(graph.sizes) - 1:
        return np.inf
    lengths = np.unique(graph.distances)
    longest = float(lengths[-1])
    sure = _neighbour_horizon(graph)
    # An even polygon is a radius graph and a k-neighbour graph at once.
    if sure < longest and (np.ptp(graph.sizes) > 1 or _ROOM * sure < longest):
        return sure
    if _is_mutual(graph) or _is_averaged(graph):
        raise ValueError(
            "the graph looks like a mutual or averaged k-neighbour graph, which omits link edges: "
            f"give a radius graph; {_ABSTRACT}"
        )
    # The radius lies above the longest edge by about one gap between lengths, and hardly ever by many.
    spread = longest - lengths[-_MANY] if len(lengths) >= _MANY else np.inf
    return float(min(longest + spread, _ROOM * longest))


def _neighbour_horizon(graph: Neighbours) -> float:
    """If every edge joins a point to one of its k nearest, the least distance that a missing pair can have."""
    k, tails, heads = int(graph.sizes.min()), owners_of(graph.starts), graph.members
    if not k:
        return np.inf
    reach = graph.kth_distances(k)
    if (graph.distances > np.maximum(reach[tails], reach[heads])).any():
        return np.inf
    # A missing pair is beyond the reach of both its ends.
    ranks = np.argsort(np.argsort(reach))
    earlier = np.bincount(tails[ranks[heads] < ranks[tails]], minlength=len(ranks))
    return float(reach[earlier < ranks].min())


def _with_just(graph: Neighbours, k: int) -> Neighbours | None:
    """The rows of the points that have exactly k neighbours, if they are many and all over the graph."""
    pieces = components(len(graph.sizes), *graph.edges()[0].T)
    rows = graph.take(np.flatnonzero((graph.sizes == k) & (np.bincount(pieces)[pieces] > 2 * k)))
    return rows if k >= 3 and len(rows.sizes) >= _MANY / 2 and len(np.unique(rows.members)) >= 3 * k else None


def _is_mutual(graph: Neighbours) -> bool:
    """Whether the points with most neighbours stop short. In a radius graph they have long edges too."""
    k = int(graph.sizes.max())
    if (rows := _with_just(graph, k)) is None:
        return False
    reach = np.median(rows.kth_distances(k))
    return bool(np.mean(graph.distances <= reach) ** k < 0.05 or reach * (1 + 2 / k) < graph.distances.max())


def _is_averaged(graph: Neighbours) -> bool:
    """Whether uneven numbers of neighbours pile up at their least. In a radius graph they thin out."""
    rows = _with_just(graph, int(graph.sizes.min()))
    uneven = len(np.unique(graph.sizes)) >= 6 and len(np.unique(graph.distances)) > len(graph.distances) / 4
    return uneven and rows is not None and len(rows.sizes) >= max(_MANY, len(graph.sizes) / 20)


def _with_copies_joined(graph: Neighbours) -> Neighbours:
    """Put zeros between copies: sparse formats drop them, and rounding leaves them just above zero."""
    if not graph.distances.any():
        return graph
    apart = graph.where(graph.distances > 1e-6 * np.median(graph.distances))
    lengths, groups = np.unique(apart.distances), defaultdict(list)
    for point, (start, stop) in enumerate(itertools.pairwise(apart.starts.tolist())):
        if start < stop:
            rounded = (apart.distances[start:stop] / lengths[-1]).astype(np.float32)
            groups[hash((apart.members[start:stop].tobytes(), rounded.tobytes()))].append(point)
    rarely_tied = len(lengths) > max(_MANY, len(apart.distances) / 16)

    def are_copies(row: Array) -> bool:
        # Opposite corners of a square have equal rows too.
        return rarely_tied or len(np.unique(row)) > 2 or 2 * row.min() <= lengths[-1]

    copies = [g for g in groups.values() if len(g) > 1 and are_copies(apart.take(np.array(g[:1])).distances)]
    if not copies:
        return graph
    zeros = np.concatenate([np.array(g)[np.column_stack(np.triu_indices(len(g), 1))] for g in copies])
    edges, distances = graph.edges()
    # A pair that was stored as well keeps its first entry, the zero.
    edges, first = np.unique(np.vstack([zeros, edges]), axis=0, return_index=True)
    distances = np.concatenate([np.zeros(len(zeros)), distances])[first]
    return Neighbours.graph(len(graph.sizes), edges[:, 0], edges[:, 1], distances)
