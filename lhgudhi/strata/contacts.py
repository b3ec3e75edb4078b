"""The graph of neighbouring sites, on which strata are sorted."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lhgudhi._runtime.arrays import Array, components, owners_of
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import Space


class Contacts:
    def __init__(self, count: int, pairs: Array, lengths: Array) -> None:
        self.count, self.pairs, self.lengths = count, pairs, lengths
        self.tails, self.heads = np.ascontiguousarray(pairs.T)

    @classmethod
    def of(cls, sites: Space, count: int, work: Work) -> "tuple[Contacts, Contacts]":
        """Each site with its `count` nearest, and apart from these the pairs of which one has far nearer ones.

        Lengths are in local spacings.
        """
        around, reach = search.nearest(sites, sites, min(count, len(sites) - 1), np.arange(len(sites)), work)
        tails, heads = owners_of(around.starts).astype(np.int64), around.members
        keys = np.minimum(tails, heads) * len(sites) + np.maximum(tails, heads)
        keys, firsts = np.unique(keys, return_index=True)
        pairs, gaps = np.column_stack(np.divmod(keys, len(sites))).astype(np.int32), around.distances[firsts]
        found = cls(len(sites), pairs, (gaps / np.sqrt(reach[pairs].prod(axis=1))).astype(np.float32))
        near = gaps <= 2 * reach[pairs].min(axis=1)
        return found.only(near)._bridged(sites, reach, 8 * count, work), found.only(~near)

    def with_(self, other: "Contacts") -> "Contacts":
        return Contacts(self.count, np.vstack([self.pairs, other.pairs]), np.r_[self.lengths, other.lengths])

    def _bridged(self, sites: Space, reach: Array, count: int, work: Work) -> "Contacts":
        """A dense patch has all its contacts within itself, so each piece gets its shortest way out, if that is short."""
        pieces = self.pieces()
        rest = np.flatnonzero(pieces != np.bincount(pieces).argmax())
        if not len(rest):
            return self
        rest = rest[np.argsort(-reach[rest], kind="stable")[: 2**14]]
        around = search.nearest(sites.subspace(rest), sites, min(count, len(sites) - 1), rest, work)[0]
        pairs = np.column_stack([rest[owners_of(around.starts)], around.members]).astype(np.int32)
        lengths = around.distances / reach[pairs].max(axis=1)
        ways = np.flatnonzero((pieces[pairs[:, 0]] != pieces[pairs[:, 1]]) & (lengths <= 1.5))
        ways = ways[np.argsort(around.distances[ways], kind="stable")]
        ways = ways[np.unique(pieces[pairs[ways, 0]], return_index=True)[1]]
        return self.with_(Contacts(self.count, pairs[ways], lengths[ways].astype(np.float32)))

    def only(self, edges: Array) -> "Contacts":
        return Contacts(self.count, self.pairs.compress(edges, axis=0), self.lengths.compress(edges))

    def among(self, sites: Array) -> "Contacts":
        return self.only(sites.take(self.tails) & sites.take(self.heads))

    def agreeing(self, values: Array) -> "Contacts":
        return self.only(values.take(self.tails) == values.take(self.heads))

    def across(self, values: Array) -> "Contacts":
        return self.only(values.take(self.tails) != values.take(self.heads))

    @property
    def touched(self) -> Array:
        return np.bincount(self.pairs.ravel(), minlength=self.count) > 0

    @cached_property
    def adjacency(self) -> "csr_array":
        """With every site beside itself."""
        selves = np.arange(self.count, dtype=np.int32)
        ends = np.r_[self.tails, self.heads, selves], np.r_[self.heads, self.tails, selves]
        return csr_array((np.ones(len(ends[0]), np.float32), ends), (self.count, self.count))

    def mean(self, values: Array, steps: int = 1) -> Array:
        """Over each site and its contacts, so many times. The sites are the last axis."""
        for _ in range(steps):
            values = (self.adjacency @ values.T.astype(np.float32)).T / np.diff(self.adjacency.indptr)
        return values

    def lowest(self, values: Array) -> Array:
        """Of each site and its contacts."""
        return np.minimum.reduceat(values[self.adjacency.indices], self.adjacency.indptr[:-1])

    def pieces(self) -> Array:
        return components(self.count, self.tails, self.heads)

    def nearest(self, sources: Array, tolls: Array | None = None) -> tuple[Array, Array]:
        """The length of the way to the nearest source, and that source or -1. Sites may slow the way by `tolls`."""
        from scipy.sparse.csgraph import dijkstra

        if not sources.any():
            return np.full(self.count, np.inf), np.full(self.count, -1)
        costs = self.lengths * (1.0 if tolls is None else (tolls[self.tails] + tolls[self.heads]) ** 2)
        graph = csr_array((costs.astype(float) + 1e-9, (self.tails, self.heads)), (self.count, self.count))
        ways, _, origins = dijkstra(graph, False, np.flatnonzero(sources), True, min_only=True)
        return ways, np.maximum(origins, -1)

    def spread(self, values: Array, known: Array, otherwise: int) -> Array:
        """Each site takes the value of the nearest one where it is known."""
        return np.append(values, otherwise)[self.nearest(known)[1]]
