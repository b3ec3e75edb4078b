"""Exact neighbour search in blocks: an index proposes pairs, and float64 distances decide."""

import contextlib
import math
from collections.abc import Generator, Sequence
from typing import TypeVar

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, slices, starts_of
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import BudgetError
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.rounding import COARSEST
from lhgudhi.geometry.search.index import STAGE, Index, Shortlist
from lhgudhi.geometry.search.products import ProductIndex
from lhgudhi.geometry.search.tree import TreeIndex
from lhgudhi.geometry.spaces import Space

_SPARE = 4  # shortlisted beyond k, so that rounding and ties rarely force a second look
_PART = 2048  # queries
Part = TypeVar("Part", bound=Sequence[Array])


def index_of(space: Space) -> Index:
    return TreeIndex(space) if space.suits_tree else ProductIndex(space)


def check_edges(count: float, work: Work) -> None:
    if count > work.max_edges:
        raise BudgetError(
            f"the neighbourhood graph would have more than max_edges={work.max_edges:,} edges: "
            "use a smaller scale, fewer neighbours or fewer points, or raise max_edges"
        )


def radius_graph(space: Space, radius: float, work: Work) -> Neighbours:
    """The graph of all pairs at most `radius` apart."""
    count, index = len(space), index_of(space)
    if count > 2048 and math.comb(count, 2) > work.max_edges:
        sample = space.subspace(np.random.default_rng(0).choice(count, 512, replace=False))
        pairs = len(_block_edges((ProductIndex(sample), radius), (slice(0, 512), slice(0, 512)))[0])
        check_edges((pairs / 2 - 100) * (count / 512) ** 2, work)
    results = work.map(STAGE, _block_edges, (index, radius), *index.pair_blocks(work))
    return Neighbours.graph(count, *map(np.concatenate, zip(*_budgeted(results, 1, work))))


def _budgeted(results: Generator[Part, None, None], listings: int, work: Work) -> list[Part]:
    """The results of all blocks, unless the edges in them, each listed so many times, outgrow the budget."""
    parts, total = [], 0.0
    with contextlib.closing(results):
        for part in results:
            parts.append(part)
            check_edges(total := total + len(part[1]) / listings, work)
    return parts


def _decided(
    queries: Space, i: Array, space: Space, j: Array, radii: Array | float
) -> tuple[Array, Array, Array]:
    lengths = queries.between(i, space, j)
    inside = lengths <= radii
    return i[inside].astype(np.int32), j[inside].astype(np.int32), lengths[inside]


def _block_edges(shared: tuple[Index, float], block: tuple[slice, slice]) -> tuple[Array, Array, Array]:
    index, radius = shared
    i, j = index.pairs(block, radius)
    return _decided(index.space, i, index.space, j, radius)


def surroundings(
    queries: Space, space: Space, k: int | None, radius: float, selves: Array, work: Work
) -> tuple[Neighbours, Array]:
    """The points up to each query's horizon, the nearer of `radius` and its k-th neighbour, and the horizons."""
    if k is None:
        around = within(queries, space, space.rounding.reach(radius), selves, work)
        return space.rounding.cut(around, radius), np.full(len(queries), radius)
    around, horizons = nearest(queries, space, k, selves, work)
    return (space.rounding.cut(around, radius) if radius < np.inf else around), np.minimum(horizons, radius)


def within(queries: Space, space: Space, radius: float, selves: Array, work: Work) -> Neighbours:
    """The points of `space` within `radius` of each query, but for the point `selves[query]`."""
    bands = slices(len(queries), work.block_size or 256)
    results = work.map(STAGE, _block_within, (queries, space, radius, selves), bands, len(bands))
    return Neighbours.stack(_budgeted(results, 2, work))


def _block_within(shared: tuple[Space, Space, float, Array], band: slice) -> Neighbours:
    queries, space, radius, selves = shared
    return _within(queries.subspace(band), space, np.full(band.stop - band.start, radius), selves[band])


def balls(queries: Space, space: Space, radii: Array, work: Work | None = None) -> Neighbours:
    """The points of `space` within each query's own radius. Without `work`, the queries are one block."""
    if work is not None:
        parts = work.in_parts(
            lambda part: balls(queries.subspace(part), space, radii[part]), len(queries), _PART
        )
        return Neighbours.stack(parts)
    i, j = index_of(space).around(queries, radii)
    return Neighbours.rows(len(radii), *_decided(queries, i, space, j, radii[i]))


def ranked(queries: Space, space: Space, rank: int, work: Work | None = None) -> tuple[Array, Array]:
    """For each query, the point of `space` that has `rank` nearer ones, and its distance. See `balls`."""
    if work is not None:
        parts = work.in_parts(lambda part: ranked(queries.subspace(part), space, rank), len(queries), _PART)
        points, gaps = map(np.concatenate, zip(*parts))
        return points, gaps
    index, count = index_of(space), len(queries)
    if isinstance(index, TreeIndex):
        points = index.ranked(queries, rank)
        return points, queries.between(np.arange(count), space, points)
    shared = queries, space, rank + 1, min(rank + 1 + _SPARE, len(space))
    starts, members, lengths, horizons = _block_nearest(shared, (slice(0, count), np.full(count, -1), None))
    return members[np.lexsort((lengths, owners_of(starts)))[starts[:-1] + rank]], horizons


def _within(queries: Space, space: Space, radii: Array, selves: Array) -> Neighbours:
    i, j = index_of(space).around(queries, radii)
    others = j != selves[i]
    i, j = i[others], j[others]
    return Neighbours.rows(len(radii), *_decided(queries, i, space, j, radii[i]))


def nearest(queries: Space, space: Space, k: int, selves: Array, work: Work) -> tuple[Neighbours, Array]:
    """Each query's `k` nearest points but `selves[query]`, ties included, and the distance to the last."""
    check_edges(len(queries) * k / 2, work)
    size = min(k + 1 + _SPARE, len(space))
    bands = slices(len(queries), work.block_size or max(1, min(1024, 2**18 // size)))
    lists = index_of(space).own_shortlists(size, bands, work) if queries is space else [None] * len(bands)
    blocks = ((band, selves[band], listed) for band, listed in zip(bands, lists))
    results = work.map("Measuring neighbours", _block_nearest, (queries, space, k, size), blocks, len(bands))
    parts = _budgeted(results, 2, work)
    del lists, blocks, results  # the shortlists are larger than the answer, and must not outlast its joining
    return Neighbours.stack(part[:3] for part in parts), np.concatenate([p[3] for p in parts])


def _block_nearest(
    shared: tuple[Space, Space, int, int], block: tuple[slice, Array, Shortlist | None]
) -> tuple[Array, ...]:
    (queries, space, k, size), (band, selves, listed) = shared, block
    queries = queries.subspace(band)
    count, index = len(queries), index_of(space)
    ceilings, points = listed or index.shortlist(queries, size)
    lengths = queries.between(np.repeat(np.arange(count), size), space, points.ravel()).reshape(count, size)
    lengths[(points < 0) | (points == selves[:, None])] = np.inf
    order = np.argsort(lengths, axis=1)
    points, lengths = np.take_along_axis(points, order, 1), np.take_along_axis(lengths, order, 1)
    horizons = lengths[:, k - 1].copy()

    # Whatever was left off a shortlist lies beyond its ceiling; if that is too close, search again.
    reaches = space.rounding.reach(horizons)
    unsure = np.flatnonzero((ceilings <= index.bounds(reaches)) & (size < len(space)))
    inside = lengths <= reaches[:, None]
    found = Neighbours(starts_of(inside.sum(axis=1)), points[inside].astype(np.int32), lengths[inside])
    if len(unsure):
        again = _within(queries.subspace(unsure), space, reaches[unsure], selves[unsure])
        horizons[unsure] = again.kth_distances(k)
        again = _thinned(again.within(space.rounding.reach(horizons[unsure])), space, k)
        rows = np.arange(count)
        rows[unsure] = count + np.arange(len(unsure))
        found = Neighbours.stack([found, again]).take(rows)
    return (
        found.starts,
        found.members,
        np.minimum(found.distances, horizons[owners_of(found.starts)]),
        horizons,
    )


def _thinned(around: Neighbours, space: Space, k: int) -> Neighbours:
    """Seen from a fill value, a whole cloud ties and is as good as one point: `k` neighbours stand for it."""
    keep = np.ones(len(around.members), bool)
    for row in np.flatnonzero(around.sizes > 4 * k + 64):
        first, last = around.starts[row : row + 2]
        tied = first + np.argsort(around.distances[first:last])[k - 1 :]
        gaps = space.block(around.members[tied[:1]], space, around.members[tied[1:]])[0]
        keep[tied[1:]] = gaps.max() > COARSEST * around.distances[tied[0]]
    return around.where(keep)
