"""A filtered complex read literally, as a table of simplices, and the links in it."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, starts_of
from lhgudhi._runtime.compiled import kernel
from lhgudhi.geometry.graphs import Neighbours


class Cells(NamedTuple):
    """Simplices as ascending rows of vertices from 0, padded with -1, and each vertex's star among them."""

    table: Array
    values: Array
    star_starts: Array
    stars: Array

    @classmethod
    def read(cls, simplices: Iterable[tuple[list[int], float]], ids: Array) -> "Cells":
        """From GUDHI's (vertices, value) pairs, where vertex i of the table has the id `ids[i]`."""
        tables, values = [], []
        pairs = iter(simplices)
        while batch := list(itertools.islice(pairs, 512)):
            vertices, filtrations = zip(*batch)
            tables.append((np.fromiter(map(len, vertices), np.int32), list(itertools.chain(*vertices))))
            values.append(np.array(filtrations))
        sizes = np.concatenate([size for size, _ in tables])
        flat = np.searchsorted(ids, np.concatenate([vertices for _, vertices in tables])).astype(np.int32)
        table = np.full((len(sizes), sizes.max()), -1, np.int32)
        table[np.arange(sizes.max()) < sizes[:, None]] = flat
        order = np.argsort(sizes.astype(np.int8), kind="stable")
        table = table[order]
        rows, flat = np.nonzero(table >= 0)[0], table[table >= 0]
        stars = rows[np.argsort(flat, kind="stable")]
        return cls(
            table, np.concatenate(values)[order], starts_of(np.bincount(flat, minlength=len(ids))), stars
        )

    @property
    def sizes(self) -> Array:
        return (self.table >= 0).sum(axis=1)

    def graph(self) -> tuple[Array, Neighbours]:
        """The births of the vertices, and the graph of the edges."""
        sizes, births = self.sizes, np.empty(len(self.star_starts) - 1)
        births[self.table[sizes == 1, 0]] = self.values[sizes == 1]
        edges = self.table[sizes == 2, :2].reshape(-1, 2)
        return births, Neighbours.graph(len(births), edges[:, 0], edges[:, 1], self.values[sizes == 2])

    def link_costs(self, simplices: Array) -> Array:
        return (self.star_starts[simplices + 1] - self.star_starts[simplices]).min(axis=1)

    def links(
        self, simplices: Array, horizons: Array, largest: int, without: Array
    ) -> tuple[Array, Array, Array]:
        """The cells of each simplex's link, up to `largest` vertices: their owners, rows and values.

        Vertices are renamed so that no two links share one. Link i leaves out the vertex `without[i]`, or -1.
        """
        room, width = int(self.link_costs(simplices).sum()), max(1, min(largest, self.table.shape[1]))
        owners, sources = np.empty((2, room), np.int64)
        rows, names = np.empty((room, width), np.int32), np.empty(len(self.star_starts), np.int32)
        count = _links(
            *self, np.ascontiguousarray(simplices, np.int64), horizons, without, names, owners, sources, rows
        )
        return owners[:count], rows[:count], self.values[sources[:count]]


@kernel
def _links(
    table: Array,
    values: Array,
    star_starts: Array,
    stars: Array,
    simplices: Array,
    horizons: Array,
    without: Array,
    names: Array,
    owners: Array,
    sources: Array,
    rows: Array,
) -> int:
    count = named = 0
    shift, width = simplices.shape[1], rows.shape[1]
    for owner in range(len(simplices)):
        pivot = simplices[owner, 0]
        for place in range(shift):
            vertex = simplices[owner, place]
            if star_starts[vertex + 1] - star_starts[vertex] < star_starts[pivot + 1] - star_starts[pivot]:
                pivot = vertex
        # Stars list small simplices first, so a vertex is named before any cell that holds it.
        for at in range(star_starts[pivot], star_starts[pivot + 1]):
            cell, matched, size = stars[at], 0, 0
            for place in range(table.shape[1]):
                vertex = table[cell, place]
                if matched < shift and vertex == simplices[owner, matched]:
                    matched += 1
                elif vertex >= 0:
                    size += width * (vertex == without[owner])  # too large, and so left out
                    rows[count, min(size, width - 1)] = vertex
                    size += 1
            if matched == shift and 0 < size <= width and values[cell] <= horizons[owner]:
                if size == 1:
                    names[rows[count, 0]] = named
                    named += 1
                for place in range(width):
                    rows[count, place] = names[rows[count, place]] if place < size else -1
                owners[count], sources[count] = owner, cell
                count += 1
    return count
