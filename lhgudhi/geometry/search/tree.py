"""Search by a k-d tree, for few dimensions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry.search.index import Index, Shortlist
from lhgudhi.geometry.spaces import Space, VectorSpace

if TYPE_CHECKING:
    from scipy.spatial import KDTree


class TreeIndex(Index):
    space: VectorSpace

    @property
    def tree(self) -> "KDTree":
        return self.space.tree

    def pair_blocks(self, work: Work) -> tuple[Iterable[tuple[slice, slice]], int]:
        bands = slices(len(self.space), work.block_size or 4096)
        return [(band, slice(None)) for band in bands], len(bands)

    def pairs(self, block: tuple[slice, slice], radius: float) -> tuple[Array, Array]:
        points = self.tree.indices[block[0]]
        patch = type(self.tree)(self.tree.data[points])
        reach = float(self.bounds(np.array(radius)))
        pairs = patch.sparse_distance_matrix(self.tree, reach, output_type="ndarray")
        i, j = points[pairs["i"]], pairs["j"]
        return i[i < j], j[i < j]

    def around(self, queries: Space, radii: Array) -> tuple[Array, Array]:
        return self.space.boxes.balls(_coordinates(queries), self.bounds(radii))

    def shortlist(self, queries: Space, size: int) -> Shortlist:
        gaps, points = self.tree.query(_coordinates(queries), list(range(1, size + 1)))
        return gaps[:, -1], points

    def ranked(self, queries: Space, rank: int) -> Array:
        """The point that has `rank` nearer ones, for each query."""
        return self.space.boxes.ranked(_coordinates(queries), rank)

    def bounds(self, radii: Array) -> Array:
        return self.space.tree_radius(radii)


def _coordinates(queries: Space) -> Array:
    assert isinstance(queries, VectorSpace)
    return queries.tree_coordinates()
