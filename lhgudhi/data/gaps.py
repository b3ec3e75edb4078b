"""What a graph of distances lacks: the pairs beyond its horizon, and the zeros between copies."""

import itertools
from collections import defaultdict

import numpy as np

from lhgudhi._runtime.arrays import Array, components, owners_of
from lhgudhi.geometry.graphs import Neighbours

ABSTRACT = "for a graph whose other pairs are never joined, give a dense matrix with inf, or a SimplexTree"
_ROOM = 1.25  # the most by which a radius may exceed the longest edge
_MANY = 20


def horizon_of(graph: Neighbours) -> float:
    """The scale up to which a graph that was cut from a metric space holds every pair."""
    if not graph.distances.any() or graph.sizes.min() == len(graph.sizes) - 1:
        return np.inf
    lengths = np.unique(graph.distances)
    longest = float(lengths[-1])
    sure = _neighbour_horizon(graph)
    # An even polygon is a radius graph and a k-neighbour graph at once.
    if sure < longest and (np.ptp(graph.sizes) > 1 or _ROOM * sure < longest):
        return sure
    if _is_mutual(graph) or _is_averaged(graph):
        raise ValueError(
            "the graph looks like a mutual or averaged k-neighbour graph, which omits link edges: "
            f"give a radius graph; {ABSTRACT}"
        )
    # The radius lies above the longest edge by about one gap between lengths, and hardly ever by many.
    spread = longest - lengths[-_MANY] if len(lengths) >= _MANY else np.inf
    return float(min(longest + spread, _ROOM * longest))


def _neighbour_horizon(graph: Neighbours) -> float:
    """If every edge joins a point to one of its k nearest, the least distance that a missing pair can have."""
    k, tails, heads = int(graph.sizes.min()), owners_of(graph.starts), graph.members
    if not k:
        return np.inf
    reach = graph.kth_distances(k)
    if (graph.distances > np.maximum(reach[tails], reach[heads])).any():
        return np.inf
    # A missing pair is beyond the reach of both its ends.
    ranks = np.argsort(np.argsort(reach))
    earlier = np.bincount(tails[ranks[heads] < ranks[tails]], minlength=len(ranks))
    return float(reach[earlier < ranks].min())


def _with_just(graph: Neighbours, k: int) -> Neighbours | None:
    """The rows of the points that have exactly k neighbours, if they are many and all over the graph."""
    pieces = components(len(graph.sizes), *graph.edges()[0].T)
    rows = graph.take(np.flatnonzero((graph.sizes == k) & (np.bincount(pieces)[pieces] > 2 * k)))
    return rows if k >= 3 and len(rows.sizes) >= _MANY / 2 and len(np.unique(rows.members)) >= 3 * k else None


def _is_mutual(graph: Neighbours) -> bool:
    """Whether the points with most neighbours stop short. In a radius graph they have long edges too."""
    k = int(graph.sizes.max())
    if (rows := _with_just(graph, k)) is None:
        return False
    reach = np.median(rows.kth_distances(k))
    return bool(np.mean(graph.distances <= reach) ** k < 0.05 or reach * (1 + 2 / k) < graph.distances.max())


def _is_averaged(graph: Neighbours) -> bool:
    """Whether uneven numbers of neighbours pile up at their least. In a radius graph they thin out."""
    rows = _with_just(graph, int(graph.sizes.min()))
    uneven = len(np.unique(graph.sizes)) >= 6 and len(np.unique(graph.distances)) > len(graph.distances) / 4
    return uneven and rows is not None and len(rows.sizes) >= max(_MANY, len(graph.sizes) / 20)


def with_copies_joined(graph: Neighbours) -> Neighbours:
    """Put zeros between copies: sparse formats drop them, and rounding leaves them just above zero."""
    if not graph.distances.any():
        return graph
    apart = graph.where(graph.distances > 1e-6 * np.median(graph.distances))
    lengths, groups = np.unique(apart.distances), defaultdict(list)
    for point, (start, stop) in enumerate(itertools.pairwise(apart.starts.tolist())):
        if start < stop:
            rounded = (apart.distances[start:stop] / lengths[-1]).astype(np.float32)
            groups[hash((apart.members[start:stop].tobytes(), rounded.tobytes()))].append(point)
    rarely_tied = len(lengths) > max(_MANY, len(apart.distances) / 16)

    def are_copies(row: Array) -> bool:
        # Opposite corners of a square have equal rows too.
        return rarely_tied or len(np.unique(row)) > 2 or 2 * row.min() <= lengths[-1]

    copies = [g for g in groups.values() if len(g) > 1 and are_copies(apart.take(np.array(g[:1])).distances)]
    if not copies:
        return graph
    zeros = np.concatenate([np.array(g)[np.column_stack(np.triu_indices(len(g), 1))] for g in copies])
    edges, distances = graph.edges()
    # A pair that was stored as well keeps its first entry, the zero.
    edges, first = np.unique(np.vstack([zeros, edges]), axis=0, return_index=True)
    distances = np.concatenate([np.zeros(len(zeros)), distances])[first]
    return Neighbours.graph(len(graph.sizes), edges[:, 0], edges[:, 1], distances)
