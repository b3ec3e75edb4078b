"""Search by screening every pair in float32: for vectors, by matrix products."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry.search.index import STAGE, Index, Shortlist
from lhgudhi.geometry.search.screening import Shortlists, close_pairs, shortlist
from lhgudhi.geometry.spaces import Space


class ProductIndex(Index):
    def pair_blocks(self, work: Work) -> tuple[Iterable[tuple[slice, slice]], int]:
        return _triangle(_bands(len(self.space), work))

    def pairs(self, block: tuple[slice, slice], radius: float) -> tuple[Array, Array]:
        rows, columns = block
        limits = self.bounds(np.full(rows.stop - rows.start, radius))
        return close_pairs(self.space, rows, self.space, columns, limits)

    def around(self, queries: Space, radii: Array) -> tuple[Array, Array]:
        everyone = slice(0, len(self.space))
        return close_pairs(queries, slice(0, len(radii)), self.space, everyone, self.bounds(radii))

    def shortlist(self, queries: Space, size: int) -> Shortlist:
        lists, rows = Shortlists(np.full(len(queries), np.inf), size), slice(0, len(queries))
        shortlist(queries, rows, self.space, slice(0, len(self.space)), lists, None)
        return lists.final(rows)

    def bounds(self, radii: Array) -> Array:
        return self.space.screen_limit(radii)

    def own_shortlists(self, size: int, bands: list[slice], work: Work) -> Iterable[Shortlist | None]:
        return map(_mutual_shortlists(self.space, size, work).final, bands)


def _bands(count: int, work: Work) -> list[slice]:
    size = work.block_size or min(max(count // 8, 1024), 4096 if count < 500_000 else 16_384)
    return slices(count, math.ceil(count / math.ceil(count / size)))


def _triangle(bands: list[slice]) -> tuple[Iterator[tuple[slice, slice]], int]:
    """Each pair of bands once, the diagonal first, and the number of pairs."""
    pairs = (pair for gap in range(len(bands)) for pair in zip(bands, bands[gap:]))
    return pairs, math.comb(len(bands) + 1, 2)


def _mutual_shortlists(space: Space, size: int, work: Work) -> Shortlists:
    """Shortlists for all points from one triangle of the products, which is half the work."""
    lists, bands = Shortlists(np.full(len(space), np.inf), size), _bands(len(space), work)
    pairs, count = _triangle(bands)
    blocks = ((i, j, lists.ceilings[i].copy(), lists.ceilings[j].copy()) for i, j in pairs)
    results = work.map(STAGE, _block_shortlists, (space, size), blocks, count)
    for result, (rows, columns) in zip(results, _triangle(bands)[0]):
        lists.merge(rows, *result[:3])
        if rows != columns:
            lists.merge(columns, *result[3:])
    return lists


def _block_shortlists(
    shared: tuple[Space, int], block: tuple[slice, slice, Array, Array]
) -> tuple[Array, ...]:
    (space, size), (rows, columns, row_ceilings, column_ceilings) = shared, block
    of_rows = Shortlists(row_ceilings, size)
    of_columns = of_rows if rows == columns else Shortlists(column_ceilings, size)
    shortlist(space, rows, space, columns, of_rows, of_columns)
    return of_rows.packed() if rows == columns else (*of_rows.packed(), *of_columns.packed())
