"""Exact neighbour search in blocks: screen in float32, or by a k-d tree, then decide in float64."""

import contextlib
import itertools
import math
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array, slices, starts_of
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import BudgetError
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.search.screening import Shortlists, close_pairs, shortlist
from lhgudhi.geometry.spaces import Space, VectorSpace

_STAGE = "Finding neighbours"
_SPARE = 4  # shortlisted beyond k, so that rounding and ties rarely force a second look


def _bands(count: int, work: Work) -> list[slice]:
    size = work.block_size or min(max(count // 8, 1024), 4096 if count < 500_000 else 16_384)
    return slices(count, math.ceil(count / math.ceil(count / size)))


def _triangle(bands: list[slice]) -> tuple[Iterator[tuple[slice, slice]], int]:
    """Each pair of bands once, the diagonal first, and the number of pairs."""
    pairs = (pair for gap in range(len(bands)) for pair in zip(bands, bands[gap:]))
    return pairs, math.comb(len(bands) + 1, 2)


def check_edges(count: float, work: Work) -> None:
    if count > work.max_edges:
        raise BudgetError(
            f"the neighbourhood graph would have more than max_edges={work.max_edges:,} edges: "
            "use a smaller scale, fewer neighbours or fewer points, or raise max_edges"
        )


def radius_graph(space: Space, radius: float, work: Work) -> Neighbours:
    """The graph of all pairs at most `radius` apart."""
    count = len(space)
    if count > 2048 and math.comb(count, 2) > work.max_edges:
        sample = space.subspace(np.random.default_rng(0).choice(count, 512, replace=False))
        pairs = len(_block_edges((sample, radius), (slice(0, 512), slice(0, 512)))[0])
        check_edges((pairs / 2 - 100) * (count / 512) ** 2, work)
    if space.tree is not None:
        bands = slices(count, work.block_size or 4096)
        results = work.map(_STAGE, _tree_edges, (space, radius), bands, len(bands))
    else:
        results = work.map(_STAGE, _block_edges, (space, radius), *_triangle(_bands(count, work)))
    return Neighbours.graph(count, *map(np.concatenate, zip(*_budgeted(results, 1, work))))


def _budgeted(results: Generator[Any, None, None], listings: int, work: Work) -> list[Any]:
    """The results of all blocks, unless the edges in them, each listed so many times, outgrow the budget."""
    parts, total = [], 0.0
    with contextlib.closing(results):
        for part in results:
            parts.append(part)
            check_edges(total := total + len(part[1]) / listings, work)
    return parts


def _decided(queries: Space, i: Array, space: Space, j: Array, radii: Any) -> tuple[Array, Array, Array]:
    lengths = queries.between(i, space, j)
    inside = lengths <= radii
    return i[inside].astype(np.int32), j[inside].astype(np.int32), lengths[inside]


def _block_edges(shared: tuple[Space, float], block: tuple[slice, slice]) -> tuple[Array, Array, Array]:
    (space, radius), (rows, columns) = shared, block
    limits = space.screen_limit(np.full(rows.stop - rows.start, radius))
    i, j = close_pairs(space, rows, space, columns, limits)
    return _decided(space, i, space, j, radius)


def _tree_edges(shared: tuple[VectorSpace, float], band: slice) -> tuple[Array, Array, Array]:
    space, radius = shared
    points = space.tree.indices[band]
    patch = type(space.tree)(space.tree.data[points])
    reach = float(space.tree_radius(np.array(radius)))
    pairs = patch.sparse_distance_matrix(space.tree, reach, output_type="ndarray")
    i, j = points[pairs["i"]], pairs["j"]
    return _decided(space, i[i < j], space, j[i < j], radius)


def surroundings(
    queries: Space, space: Space, k: int | None, radius: float, selves: Array, work: Work
) -> tuple[Neighbours, Array]:
    """The points up to each query's horizon, the nearer of `radius` and its k-th neighbour, and the horizons."""
    if k is None:
        return within(queries, space, radius, selves, work), np.full(len(queries), radius)
    around, horizons = nearest(queries, space, k, selves, work)
    return (around.within(radius) if radius < np.inf else around), np.minimum(horizons, radius)


def within(queries: Space, space: Space, radius: float, selves: Array, work: Work) -> Neighbours:
    """The points of `space` within `radius` of each query, but for the point `selves[query]`."""
    bands = slices(len(queries), work.block_size or 256)
    results = work.map(_STAGE, _block_within, (queries, space, radius, selves), bands, len(bands))
    return Neighbours.stack(_budgeted(results, 2, work))


def _block_within(shared: tuple[Space, Space, float, Array], band: slice) -> Neighbours:
    queries, space, radius, selves = shared
    return _within(queries.subspace(band), space, np.full(band.stop - band.start, radius), selves[band])


def _within(queries: Any, space: Space, radii: Array, selves: Array) -> Neighbours:
    if space.tree is not None:
        found = space.tree.query_ball_point(queries.coordinates(slice(None)), queries.tree_radius(radii))
        i = np.repeat(np.arange(len(found)), [len(members) for members in found])
        j = np.fromiter(itertools.chain.from_iterable(found), np.int64, len(i))
    else:
        i, j = close_pairs(
            queries, slice(0, len(radii)), space, slice(0, len(space)), space.screen_limit(radii)
        )
    i, j = i[j != selves[i]], j[j != selves[i]]
    return Neighbours.rows(len(radii), *_decided(queries, i, space, j, radii[i]))


def nearest(queries: Space, space: Space, k: int, selves: Array, work: Work) -> tuple[Neighbours, Array]:
    """Each query's `k` nearest points but `selves[query]`, ties included, and the distance to the last."""
    check_edges(len(queries) * k / 2, work)
    size = min(k + 1 + _SPARE, len(space))
    bands = slices(len(queries), work.block_size or max(1, min(1024, 2**18 // size)))
    lists = _mutual_shortlists(space, size, work) if queries is space and space.tree is None else None
    blocks = ((band, selves[band], lists and lists.final(band)) for band in bands)
    results = work.map("Measuring neighbours", _block_nearest, (queries, space, k, size), blocks, len(bands))
    parts = _budgeted(results, 2, work)
    return Neighbours.stack([Neighbours(*part[:3]) for part in parts]), np.concatenate([p[3] for p in parts])


def _mutual_shortlists(space: Space, size: int, work: Work) -> Shortlists:
    """Shortlists for all points from one triangle of the products, which is half the work."""
    lists, bands = Shortlists(np.full(len(space), np.inf), size), _bands(len(space), work)
    pairs, count = _triangle(bands)
    blocks = ((i, j, lists.ceilings[i].copy(), lists.ceilings[j].copy()) for i, j in pairs)
    results = work.map(_STAGE, _block_shortlists, (space, size), blocks, count)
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


def _block_nearest(shared: tuple[Any, Space, int, int], block: tuple[slice, Array, Any]) -> tuple[Array, ...]:
    (queries, space, k, size), (band, selves, listed) = shared, block
    queries = queries.subspace(band)
    count = len(queries)
    if space.tree is not None:
        gaps, points = space.tree.query(queries.coordinates(slice(None)), list(range(1, size + 1)))
        listed = gaps[:, -1], points
    elif listed is None:
        lists = Shortlists(np.full(count, np.inf), size)
        shortlist(queries, slice(0, count), space, slice(0, len(space)), lists, None)
        listed = lists.final(slice(0, count))
    ceilings, points = listed
    lengths = queries.between(np.repeat(np.arange(count), size), space, points.ravel()).reshape(count, size)
    lengths[(points < 0) | (points == selves[:, None])] = np.inf
    order = np.argsort(lengths, axis=1)
    points, lengths = np.take_along_axis(points, order, 1), np.take_along_axis(lengths, order, 1)
    horizons = lengths[:, k - 1].copy()

    # Whatever was left off a shortlist lies beyond its ceiling; if that is too close, search again.
    limits = space.screen_limit(horizons) if space.tree is None else queries.tree_radius(horizons)
    unsure = np.flatnonzero((ceilings <= limits) & (size < len(space)))
    inside = lengths <= horizons[:, None]
    found = Neighbours(starts_of(inside.sum(axis=1)), points[inside].astype(np.int32), lengths[inside])
    if len(unsure):
        again = _within(queries.subspace(unsure), space, horizons[unsure], selves[unsure])
        horizons[unsure] = again.kth_distances(k)
        rows = np.arange(count)
        rows[unsure] = count + np.arange(len(unsure))
        found = Neighbours.stack([found, again.within(horizons[unsure])]).take(rows)
    return *found, horizons
