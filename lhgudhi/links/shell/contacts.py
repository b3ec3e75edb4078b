"""The graph of nearby centres. Lengths are in radii, and masses in balls of half a radius."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, components

if TYPE_CHECKING:
    from scipy.sparse import csr_array

STEP = 0.45  # a longer contact may leap from one stratum to another


class Contacts(NamedTuple):
    """The pairs of nearby centres, and their distances."""

    pairs: Array
    lengths: Array


class ContactGraph:
    def __init__(self, count: int, contacts: Contacts) -> None:
        self.count, self.lengths = count, contacts.lengths
        self.tails, self.heads = np.ascontiguousarray(contacts.pairs.T)

    def only(self, edges: Array) -> "ContactGraph":
        return ContactGraph(
            self.count, Contacts(np.column_stack([self.tails[edges], self.heads[edges]]), self.lengths[edges])
        )

    def steps(self) -> "ContactGraph":
        return self.only(self.lengths <= STEP)

    def across(self, values: Array) -> "ContactGraph":
        return self.only(values[self.tails] != values[self.heads])

    def among(self, points: Array) -> "ContactGraph":
        return self.only(points[self.tails] & points[self.heads])

    def agreeing(self, values: Array) -> "ContactGraph":
        return self.only(values[self.tails] == values[self.heads])

    @cached_property
    def _matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        ends = np.r_[self.tails, self.heads], np.r_[self.heads, self.tails]
        return csr_array((np.tile(self.lengths + 1e-9, 2).astype(float), ends), (self.count, self.count))

    @cached_property
    def masses(self) -> Array:
        return 1 / self._totals(np.ones(self.count))

    def _totals(self, values: Array) -> Array:
        there = np.bincount(self.tails, values[self.heads], self.count)
        return values + there + np.bincount(self.heads, values[self.tails], self.count)

    def share(self, marked: Array) -> Array:
        """Of each point and its contacts, the share that is marked."""
        return self._totals(marked.astype(float)) * self.masses

    def highest(self, values: Array) -> Array:
        """Of each point and its contacts."""
        found = values.copy()
        np.maximum.at(found, self.tails, values[self.heads])
        np.maximum.at(found, self.heads, values[self.tails])
        return found

    def pieces(self) -> Array:
        return components(self.count, self.tails, self.heads)

    def nearest(self, sources: Array, limit: float = np.inf) -> tuple[Array, Array]:
        """The length of the way to the nearest source, and that source or -1."""
        from scipy.sparse.csgraph import dijkstra

        if not sources.any():
            return np.full(self.count, np.inf), np.full(self.count, -1)
        options = {"limit": limit, "min_only": True, "return_predecessors": True}
        lengths, _, origins = dijkstra(self._matrix, indices=np.flatnonzero(sources), **options)
        return lengths, np.maximum(origins, -1)


def averaged(contacts: Contacts, values: Array) -> Array:
    """The mean over each centre and its contacts."""
    return ContactGraph(len(values), contacts).share(values)


def largest(values: Array, groups: Array) -> Array:
    """For each point, the largest of the values in its group, and at least 0."""
    found = np.zeros(len(groups), values.dtype)
    np.maximum.at(found, groups, values)
    return found[groups]
