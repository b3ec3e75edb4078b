"""The two weighted-graph types that flow from the geometry to the homology."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, starts_of, take_rows
from lhgudhi._runtime.compiled import helper, kernel


class Filtrations(NamedTuple):
    """Many flag filtrations, packed. Each numbers its own vertices from 0.

    Filtration i has the vertices `vertex_starts[i]:vertex_starts[i + 1]`, which enter at `births`, and
    the edges `edge_starts[i]:edge_starts[i + 1]`, which join `tails` to `heads` at `values`.
    """

    vertex_starts: Array
    births: Array
    edge_starts: Array
    tails: Array
    heads: Array
    values: Array

    @classmethod
    def empty(cls, vertex_starts: Array, births: Array, room: int) -> "Filtrations":
        """Vertices alone, with room for a kernel to write edges."""
        tails, heads = np.empty((2, room), np.int32)
        return cls(
            vertex_starts, births, np.zeros(len(vertex_starts), np.int64), tails, heads, np.empty(room)
        )

    def trimmed(self, count: int | None = None) -> "Filtrations":
        """The first `count` filtrations, without unused room."""
        stop = len(self.edge_starts) if count is None else count + 1
        vertex_starts, edge_starts = self.vertex_starts[:stop], self.edge_starts[:stop]
        edges = (column[: edge_starts[-1]] for column in self[3:])
        return Filtrations(vertex_starts, self.births[: vertex_starts[-1]], edge_starts, *edges)


class Neighbours(NamedTuple):
    """For each of several centres, the points around it and their distances.

    As the graph of a whole space it is symmetric, and each row's members ascend.
    """

    starts: Array
    members: Array
    distances: Array

    @classmethod
    def graph(cls, count: int, tails: Array, heads: Array, lengths: Array) -> "Neighbours":
        """The symmetric graph of edges that are each listed once."""
        from scipy.sparse import coo_array

        ends = np.concatenate([tails, heads], dtype=np.int32), np.concatenate([heads, tails], dtype=np.int32)
        pairs = coo_array((np.concatenate([lengths, lengths], dtype=float), ends), (count, count))
        pairs.has_canonical_format = True  # no pair repeats, and transposing sorts the rows sooner
        rows = pairs.tocsc().tocsr()
        return cls(rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False), rows.data)

    @classmethod
    def rows(cls, count: int, centres: Array, members: Array, distances: Array) -> "Neighbours":
        order = np.argsort(centres, kind="stable")
        starts = starts_of(np.bincount(centres, minlength=count))
        return cls(starts, members[order].astype(np.int32), distances[order])

    @classmethod
    def stack(cls, parts: Iterable[Iterable[Array]]) -> "Neighbours":
        starts, members, distances = zip(*parts)
        sizes = np.concatenate([np.diff(part) for part in starts])
        return cls(starts_of(sizes), np.concatenate(members), np.concatenate(distances))

    @classmethod
    def union(cls, graphs: list["Neighbours"]) -> "Neighbours":
        """The disjoint union of graphs on the same points, numbered graph after graph."""
        count = len(graphs[0].starts) - 1
        return cls.stack(g._replace(members=g.members + at * count) for at, g in enumerate(graphs))

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    def where(self, keep: Array) -> "Neighbours":
        kept = np.flatnonzero(keep)
        return Neighbours(np.searchsorted(kept, self.starts), self.members[kept], self.distances[kept])

    def within(self, radii: Array | float) -> "Neighbours":
        return self.where(self.distances <= (np.repeat(radii, self.sizes) if np.ndim(radii) else radii))

    def take(self, rows: Array) -> "Neighbours":
        starts, places = take_rows(self.starts, rows)
        return Neighbours(starts, self.members[places], self.distances[places])

    def edges(self) -> tuple[Array, Array]:
        """Of a symmetric graph: its edges (i < j, sorted) and their lengths."""
        owners = owners_of(self.starts)
        forward = np.flatnonzero(owners < self.members)
        return np.column_stack([owners[forward], self.members[forward]]), self.distances[forward]

    def kth_distances(self, k: int) -> Array:
        """The distance to each row's k-th nearest member, or inf if it has fewer."""
        sizes, kth = self.sizes, np.full(len(self.starts) - 1, np.inf)
        for size in np.unique(sizes[sizes >= k]):
            rows = np.flatnonzero(sizes == size)
            table = self.distances[self.starts[rows, None] + np.arange(size)]
            kth[rows] = np.partition(table, k - 1)[:, k - 1]
        return kth

    def shared(self, edges: Array) -> "Neighbours":
        """Of a symmetric graph: the common neighbours of each edge, at their larger distance."""
        room = int((self.starts[edges + 1] - self.starts[edges]).min(axis=1).sum())
        shared = Neighbours(np.zeros(len(edges) + 1, np.int64), np.empty(room, np.int32), np.empty(room))
        _intersect_rows(*self, edges.astype(np.int64), *shared)
        return Neighbours(shared.starts, *(column[: shared.starts[-1]] for column in shared[1:]))

    def induced(self, around: "Neighbours", horizons: Array) -> Filtrations:
        """Of a symmetric graph: the filtration on each row of `around`, whose distances are births."""
        sizes, reach = around.sizes, self.starts[around.members + 1] - self.starts[around.members]
        room = int(np.minimum(reach, np.repeat(sizes, sizes)).sum()) // 2 + 1
        links = Filtrations.empty(around.starts, around.distances, room)
        _induce(*self, around.members, horizons, np.zeros(len(self.starts), np.int32), *links)
        return links.trimmed()


@helper
def edge_entry(length: float, births: Array, u: int, w: int) -> float:
    """The Rips rule: an edge enters once it is short enough and both its ends are there."""
    return max(length, births[u], births[w])


@kernel
def enter_edges(births: Array, tails: Array, heads: Array, values: Array) -> None:
    """Turn the lengths of edges into their entries."""
    for edge in range(len(values)):
        values[edge] = edge_entry(values[edge], births, tails[edge], heads[edge])


@helper
def first_at_least(ascending: Array, low: int, high: int, target: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] < target:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _intersect_rows(
    starts: Array,
    members: Array,
    distances: Array,
    edges: Array,
    shared_starts: Array,
    shared: Array,
    reaches: Array,
) -> None:
    count = 0
    for edge in range(len(edges)):
        u, v = edges[edge, 0], edges[edge, 1]
        if starts[u + 1] - starts[u] > starts[v + 1] - starts[v]:
            u, v = v, u
        there = starts[v]
        for here in range(starts[u], starts[u + 1]):
            there = first_at_least(members, there, starts[v + 1], members[here])
            if there < starts[v + 1] and members[there] == members[here]:
                shared[count], reaches[count] = members[here], max(distances[here], distances[there])
                count += 1
        shared_starts[edge + 1] = count


@kernel
def _induce(
    starts: Array,
    members: Array,
    lengths: Array,
    points: Array,
    horizons: Array,
    places: Array,
    vertex_starts: Array,
    births: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    values: Array,
) -> None:
    count = 0
    for link in range(len(horizons)):
        first, size = vertex_starts[link], vertex_starts[link + 1] - vertex_starts[link]
        for u in range(size):
            places[points[first + u]] = u + 1
        for u in range(size):
            point = points[first + u]
            low, high = first_at_least(members, starts[point], starts[point + 1], point), starts[point + 1]
            # Searching a hub's row beats scanning it.
            search = high - low > 16 * size
            for step in range(size if search else high - low):
                at = first_at_least(members, low, high, points[first + step]) if search else low + step
                if search and (at == high or members[at] != points[first + step]):
                    continue
                w = places[members[at]] - 1
                if w >= 0 and lengths[at] <= horizons[link]:
                    tails[count], heads[count] = u, w
                    values[count] = edge_entry(lengths[at], births, first + u, first + w)
                    count += 1
        for u in range(size):
            places[points[first + u]] = 0
        edge_starts[link + 1] = count
