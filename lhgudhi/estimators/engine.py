"""What the estimators ask of a cloud, whatever kind it is: graphs, scales, Betti numbers, barcodes."""

import contextlib
import math
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import BudgetError, LinkTooLarge
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.guests import read_guests
from lhgudhi.geometry import scales, search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.topology import local
from lhgudhi.topology.barcodes import Barcodes

Result = TypeVar("Result")

EPSILON_NEIGHBOURS = 12
WINDOW_NEIGHBOURS = 6, 18
HORIZON_NEIGHBOURS = 50


def graph_within(cloud: Cloud, radius: float, work: Work) -> Neighbours:
    if cloud.searched and radius <= cloud.searched[1]:
        return cloud.searched[0].within(radius)
    if cloud.space is not None:
        return search.radius_graph(cloud.space, radius, work)
    assert cloud.graph is not None
    return cloud.graph.within(radius)


def scales_for(cloud: Cloud, neighbours: list[float], work: Work) -> tuple[list[float], Neighbours]:
    """The scale for each average number of neighbours, and the graph at the largest."""
    pairs = [scales.pair_count(k, len(cloud)) for k in neighbours]
    graph = cloud.searched[0] if cloud.searched else cloud.graph
    if cloud.space is not None and (graph is None or not scales.holds(graph, max(pairs))):
        graph = scales.shortest_pairs(cloud.space, max(pairs), work)
    assert graph is not None
    lengths = graph.edges()[1]
    lengths = lengths[lengths < np.inf]
    if cloud.space is None and len(pairs) > 1 and max(pairs) > len(lengths):
        # A given graph may lack that many edges, and its last ones, in an alpha complex, are outliers.
        pairs = [math.ceil(0.9 * len(lengths) * count / max(pairs)) for count in pairs]
    found = [scales.scale_after(lengths, count) for count in pairs]
    graph = graph.within(max(found))
    search.check_edges(len(graph.members) // 2, work)
    return found, graph


def with_search(cloud: Cloud, top: float | None, work: Work) -> Cloud:
    """The cloud with one search made for several fits: up to `top`, or to the top of the automatic window."""
    if cloud.space is None:
        return cloud
    with contextlib.suppress(BudgetError):  # each fit then shrinks or refuses by its own rule
        if top is not None:
            return replace(cloud, searched=(graph_within(cloud, top, work), top))
        graph = scales.shortest_pairs(cloud.space, scales.pair_count(WINDOW_NEIGHBOURS[1], len(cloud)), work)
        return replace(cloud, searched=(graph, graph.distances.max(initial=0)))
    return cloud


def auto_epsilon(cloud: Cloud, share: float, work: Work) -> tuple[float, Neighbours]:
    if cloud.is_complex and share == 1:
        return np.inf, graph_within(cloud, np.inf, work)
    (epsilon,), graph = scales_for(cloud, [share * EPSILON_NEIGHBOURS], work)
    return epsilon, graph


def auto_window(cloud: Cloud, share: float, work: Work) -> tuple[tuple[float, float], Neighbours]:
    (low, high), graph = scales_for(cloud, [share * k for k in WINDOW_NEIGHBOURS], work)
    if low == high and len(cloud) <= 3:
        low, high = (graph.distances.min() / 2, high) if high > 0 else (high, high + 1)
    if low == high:
        raise ValueError(
            f"so many distances tie that window='auto' would run from {low:g} to {high:g}: "
            "give an explicit window=(low, high)"
        )
    return (float(low), float(high)), graph


def shrinking(option: str, attempt: Callable[[float], Result]) -> Result:
    """Try an automatic option with its full number of neighbours, then with halves until it fits the budget."""
    share = 1.0
    while True:
        try:
            result = attempt(share)
        except BudgetError:
            if (share := share / 2) < 1 / 64:
                raise
            continue
        if share < 1:
            message = f"{option}='auto' took 1/{1 / share:.0f} of its usual neighbours to stay within the size limits"
            warnings.warn(message, stacklevel=4)
        return result


@contextlib.contextmanager
def naming(describe: Callable[[int], str], work: Work) -> Iterator[None]:
    try:
        yield
    except LinkTooLarge as fault:
        raise BudgetError(
            f"a link at {describe(fault.link)} is too large for the budget max_simplices={work.max_simplices:,}: "
            "use a smaller scale (epsilon, window, n_neighbors) or a lower max_degree, or raise max_simplices"
        ) from None


def _naming_points(cloud: Cloud, points: Array, work: Work) -> contextlib.AbstractContextManager[None]:
    return naming(lambda link: cloud.rows.describe(cloud.rows.distinct[points[link]]), work)


def local_betti(
    cloud: Cloud, graph: Neighbours, epsilon: float, max_degree: int | None, work: Work
) -> tuple[Array, Array]:
    """The local Betti numbers of the points and the edges of the graph at `epsilon`."""
    cloud.check_reading(graph)
    points, unborn = np.arange(len(cloud)), cloud.births > epsilon
    if cloud.cells is None:
        with _naming_points(cloud, points, work):
            both = local.flag_betti(graph, max_degree, work)
    else:
        still = cloud.cells._replace(values=(cloud.cells.values > epsilon).astype(float))
        at_vertices, at_edges = (
            local.cell_barcodes(
                still, simplices, np.zeros(len(simplices)), np.zeros(len(simplices)), max_degree, work
            )
            for simplices in (points[:, None], graph.edges()[0])
        )
        both = at_vertices, at_edges
    width = max(barcodes.width(max_degree) for barcodes in both)
    return both[0].betti(0, width) * ~unborn[:, None], both[1].betti(0, width)


def neighbourhoods(
    cloud: Cloud, points: Array | None, k: int | None, radius: float, work: Work
) -> tuple[Neighbours, Array, Neighbours | None]:
    """Around the points, or all of them: who is within the horizon, the horizons, and the graph if at hand."""
    if points is None and (k is None or cloud.space is None):
        graph = graph_within(cloud, radius, work)
        return *up_to_horizon(graph, k, radius), graph
    if cloud.space is None:
        assert cloud.graph is not None and points is not None
        return *up_to_horizon(cloud.graph.take(points), k, radius), cloud.graph
    queries = cloud.space if points is None else cloud.space.subspace(points)
    selves = np.arange(len(cloud)) if points is None else points
    return *search.surroundings(queries, cloud.space, k, radius, selves, work), None


def guest_neighbourhoods(
    cloud: Cloud, X: Any, estimator: str, k: int | None, radius: float, work: Work
) -> tuple[Neighbours, Array]:
    """The same around new points, each without its fitted twin."""
    guests, twins = read_guests(cloud, X, estimator)
    # A twin stands for its fitted point exactly, although their vectors may differ in the last digits.
    known, new, found = np.flatnonzero(twins >= 0), np.flatnonzero(twins < 0), []
    if len(known):
        found.append(neighbourhoods(cloud, twins[known], k, radius, work)[:2])
    if len(new) and cloud.space is not None:
        found.append(search.surroundings(guests.subspace(new), cloud.space, k, radius, twins[new], work))
    elif len(new):
        found.append(up_to_horizon(guests.take(new), k, radius))
    order, (arounds, horizons) = np.argsort(np.concatenate([known, new])), zip(*found)
    return Neighbours.stack(list(arounds)).take(order), np.concatenate(horizons)[order]


def up_to_horizon(around: Neighbours, k: int | None, radius: float) -> tuple[Neighbours, Array]:
    horizons = (
        np.full(len(around.starts) - 1, radius) if k is None else np.minimum(around.kth_distances(k), radius)
    )
    return around.within(horizons), horizons


def simplex_barcodes(
    cloud: Cloud,
    graph: Neighbours | None,
    simplices: Array,
    around: Neighbours,
    born: Array,
    horizons: Array,
    max_degree: int | None,
    work: Work,
) -> Barcodes:
    """The barcodes from `born` to `horizons` of vertices or edges, whose common neighbours are `around`."""
    born = np.where(born > horizons, np.inf, born)
    if cloud.cells is not None:
        return local.cell_barcodes(cloud.cells, simplices, born, horizons, max_degree, work)
    source = cloud.source if graph is None else graph
    with _naming_points(cloud, simplices[:, 0], work):
        return local.flag_barcodes(source, around, born, horizons, simplices.shape[1], max_degree, work)
