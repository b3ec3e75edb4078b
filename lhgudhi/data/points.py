"""Inputs that can measure any pair: vectors, and dense distance matrices."""

import contextlib
from dataclasses import dataclass, replace
from typing import NoReturn, Self

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.matrices import ROUNDING, as_matrix
from lhgudhi._runtime.types import Metric
from lhgudhi.data.cloud import Cloud, Surroundings, check_width, unequal_twins, up_to_horizon
from lhgudhi.data.distances import distance_rows
from lhgudhi.data.objects import numbers_of
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.geometry import scales, search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.rounding import Rounding
from lhgudhi.geometry.spaces import FORMS, MatrixSpace, SciPySpace, Space, VectorSpace
from lhgudhi.geometry.twins import Twins, find_twins, stand_ins


@dataclass(frozen=True)
class PointCloud(Cloud):
    space: Space
    twins: Twins | None = None  # only a cloud of the user's own rows can place new ones
    # A radius graph of the space that is already at hand, and its radius.
    searched: tuple[Neighbours, float] | None = None
    nearest: tuple[int, Surroundings] | None = None  # likewise, so many neighbours of every point

    @classmethod
    def of_space(cls, space: Space, metric: str) -> Self:
        twins = find_twins(space)
        rows = Rows(twins.lowest)
        return cls(rows, metric, np.zeros(len(rows.distinct)), space.subspace(rows.distinct), twins)

    @classmethod
    def of_distinct(cls, space: Space, metric: str) -> Self:
        """Every point counts as its own, however close to another."""
        return cls(Rows(np.arange(len(space))), metric, np.zeros(len(space)), space)

    @classmethod
    def of_vectors(cls, vectors: Array, metric: Metric) -> Self:
        if not isinstance(metric, str):
            return cls.of_space(SciPySpace(vectors, metric), "custom")
        return cls.of_space((VectorSpace if metric in FORMS else SciPySpace)(vectors, metric), metric)

    @classmethod
    def of_distances(cls, distances: Array) -> Self:
        cloud = cls.of_space(MatrixSpace(distances), "precomputed")
        lowest, slack = cloud.rows.representatives, np.sqrt(ROUNDING) * distances.max()
        copies = np.flatnonzero(lowest != np.arange(len(lowest)))
        for part in slices(len(copies), 256):
            gaps = np.abs(distances[copies[part]] - distances[lowest[copies[part]]]).max(axis=1)
            for row in copies[part][gaps > slack]:
                raise unequal_twins(row, lowest[row])
        return cloud

    @property
    def source(self) -> Space:
        return self.space

    @property
    def rounding(self) -> Rounding:
        return self.space.rounding

    @property
    def given(self) -> Array:
        """The user's array, before any preparation."""
        return self.space.given

    @property
    def n_features(self) -> int:
        return int(self.given.shape[1])

    @property
    def coordinates(self) -> Array | None:
        return None if self.metric == "precomputed" else self.given

    def arrays(self) -> list[Array]:
        return [self.given]

    def first(self, count: int) -> "PointCloud":
        return self if len(self) <= count else self.of_space(self.space.subspace(slice(count)), self.metric)

    def graph_within(self, radius: float, work: Work) -> Neighbours:
        return self.rounding.cut(self._search(self.rounding.reach(radius), work), radius)

    def _search(self, reach: float, work: Work) -> Neighbours:
        if self.searched and reach <= self.searched[1]:
            return self.searched[0]
        if self.nearest is None:
            return search.radius_graph(self.space, reach, work)
        # Only the points whose neighbours are all within reach can have more.
        around, horizons, _ = self.nearest[1]
        known, crowded = np.flatnonzero(horizons > reach), np.flatnonzero(horizons <= reach)
        if len(crowded) > len(known):
            return search.radius_graph(self.space, reach, work)
        parts = [around.take(known).within(reach)]
        if len(crowded):
            parts.append(search.within(self.space.subspace(crowded), self.space, reach, crowded, work))
        edges, lengths = Neighbours.stack(parts).take(np.argsort(np.r_[known, crowded])).edges()
        return Neighbours.graph(len(self), edges[:, 0], edges[:, 1], lengths)

    def with_nearest(self, k: int, work: Work) -> Self:
        """The cloud with every point's k nearest at hand, from which its radius graphs mostly follow too."""
        return replace(self, nearest=(k, self.neighbourhoods(None, k, np.inf, work)))

    def shortest_pairs(self, pairs: list[int], work: Work) -> tuple[list[int], Neighbours]:
        if self.searched and scales.holds(self.searched[0], max(pairs), self.rounding):
            return pairs, self.searched[0]
        return pairs, scales.shortest_pairs(self.space, max(pairs), work)

    def with_search(self, radius: float | None, neighbours: float, work: Work) -> Self:
        with contextlib.suppress(checks.BudgetError):  # each fit then shrinks or refuses by its own rule
            if radius is not None:
                reach = self.rounding.reach(radius)
                return replace(self, searched=(self._search(reach, work), reach))
            pairs = scales.pair_count(neighbours, len(self))
            if self.nearest and 3 * pairs < len(lengths := self.nearest[1].around.distances):
                # No pair is listed more than twice, so this reach holds more pairs than are needed.
                return self.with_search(np.partition(lengths, 3 * pairs)[3 * pairs], neighbours, work)
            graph = scales.shortest_pairs(self.space, pairs, work)
            return replace(self, searched=(graph, graph.distances.max(initial=0)))
        return self

    def neighbourhoods(self, points: Array | None, k: int | None, radius: float, work: Work) -> Surroundings:
        if points is None and self.nearest and (k, radius) == (self.nearest[0], np.inf):
            return self.nearest[1]
        if points is None and k is None:
            graph = self.graph_within(radius, work)
            return Surroundings(*up_to_horizon(graph, None, radius), graph)
        queries = self.space if points is None else self.space.subspace(points)
        selves = np.arange(len(self)) if points is None else points
        return Surroundings(*search.surroundings(queries, self.space, k, radius, selves, work))

    def guests(self, X: Data, estimator: str) -> tuple[Space, Array]:
        """New points as a space, and the row of each one's twin among ours, or -1."""
        assert self.twins is not None
        read = distance_rows if self.metric == "precomputed" else as_matrix
        data = read(numbers_of(X, self.metric, self.rows))
        if isinstance(data, Neighbours):
            raise ValueError("the new distances must be dense and finite, as the fitted ones were")
        check_width(data.shape[1], self.n_features, estimator)
        guests = self.twins.space.guests(data)
        return guests, self.twins.of_guests(guests)

    def guest_neighbourhoods(
        self, X: Data, estimator: str, k: int | None, radius: float, work: Work
    ) -> Surroundings:
        guests, twins = self.guests(X, estimator)

        def new(rows: Array) -> Surroundings:
            queries = guests.subspace(rows)
            return Surroundings(*search.surroundings(queries, self.space, k, radius, twins[rows], work))

        found = self._with_guests(twins, new, k, radius, work)
        points = stand_ins(found.around, found.horizons, self.metric)
        copies = (twins < 0) & (points >= 0)
        if not copies.any():
            return found

        def kept(rows: Array) -> Surroundings:
            return Surroundings(found.around.take(rows), found.horizons[rows])

        return self._with_guests(np.where(copies, self.rows.distinct[points], -1), kept, k, radius, work)

    def distances_from(self, point: int) -> Array:
        return self.space.block(np.array([point]), self.space, slice(None))[0]


class UnmeasuredCloud(Cloud):
    """What is left after saving a cloud whose metric was a function: the names of its points."""

    def __init__(self, rows: Rows) -> None:
        super().__init__(rows, "custom", np.zeros(len(rows.distinct)))

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise ValueError(
            "a metric given as a function is not saved, so a loaded result cannot measure distances "
            "or place new points"
        )

    arrays = graph_within = shortest_pairs = neighbourhoods = guest_neighbourhoods = distances_from = _refuse

    @property
    def source(self) -> NoReturn:
        self._refuse()
