"""Inputs that hold only some pairs: sparse distance matrices."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from lhgudhi._runtime.arrays import Array, lowest_members, owners_of
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud, Surroundings, check_width, unequal_twins, up_to_horizon
from lhgudhi.data.distances import distance_rows, finite_entries
from lhgudhi.data.gaps import ABSTRACT, horizon_of, with_copies_joined
from lhgudhi.data.objects import numbers_of
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.geometry.graphs import Neighbours


@dataclass(frozen=True)
class GraphCloud(Cloud):
    """The pairs that the graph lacks are farther apart than `horizon`. If it is inf, they are never joined."""

    graph: Neighbours
    horizon: float = field(default=np.inf, kw_only=True)

    @classmethod
    def of_sparse(cls, graph: Neighbours) -> Self:
        """Of a graph that holds only the shorter distances."""
        graph = with_copies_joined(graph)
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
            f"Give a radius graph that reaches so far, or a smaller scale; {ABSTRACT}"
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
