"""Single linkage on sparse weights: the spanning forest, SciPy's linkage matrix, and the flattest cut."""

from collections.abc import Callable

import numpy as np

from lhgudhi._runtime.arrays import Array, find_root, starts_of
from lhgudhi._runtime.compiled import kernel


def _joining(count: int, edges: Array, weights: Array) -> Array:
    """Kruskal's algorithm: the edges of a minimum spanning forest, lightest first."""
    order = np.argsort(weights, kind="stable")
    return _unjoined(count, edges, order, np.ones(len(edges), bool))


def lightest_forest(count: int, edges: Array, weights: Array) -> tuple[Array, Array]:
    """The edges and weights of a minimum spanning forest."""
    forest = _joining(count, edges, weights)
    return edges[forest], weights[forest]


def lazy_forest(
    count: int, edges: Array, bounds: Array, weigh: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """The edges and weights of a minimum spanning forest, from lower `bounds` on costly weights.

    Only edges that would be in the forest at their bound are weighed, and a few that are next in line.
    """
    weights, known = bounds.copy(), np.zeros(len(edges), bool)
    order = np.argsort(bounds, kind="stable")  # the edges still open: lightest first, and known before equal
    for attempt in range(2**30):
        forest = _unjoined(count, edges, order, np.ones(len(edges), bool))
        if known[forest].all():
            break
        wanted = np.zeros(len(edges), bool)
        wanted[forest[~known[forest]]] = True
        # Weighing ever more of the runners-up bounds the number of rounds.
        wanted[order[~known[order]][: 64 * 2**attempt]] = True
        batch = np.flatnonzero(wanted)
        weights[batch], known[batch] = weigh(batch), True
        order = np.concatenate([batch, order[~wanted[order]]])  # nearly sorted, so the sort is a merge
        order = _unjoined(count, edges, order[np.argsort(weights[order], kind="stable")], known)
    return edges[forest], weights[forest]


def _unjoined(count: int, edges: Array, order: Array, joining: Array) -> Array:
    """The edges of `order` whose ends no earlier ones connect, if only the `joining` ones count."""
    kept = np.empty_like(order)
    return kept[: _sweep(np.ascontiguousarray(edges, np.int32), order, joining, np.arange(count), kept)]


@kernel
def _sweep(edges: Array, order: Array, joining: Array, roots: Array, kept: Array) -> int:
    count = 0
    for edge in order:
        a, b = find_root(roots, edges[edge, 0]), find_root(roots, edges[edge, 1])
        kept[count] = edge
        count += a != b
        if joining[edge]:
            roots[max(a, b)] = min(a, b)
    return count


def linkage(count: int, edges: Array, weights: Array, ceiling: float) -> Array:
    """SciPy's linkage matrix, where pairs that are not edges weigh `ceiling`."""
    chain = np.column_stack([np.arange(count - 1), np.arange(1, count)])
    edges, weights = np.concatenate([edges, chain]), np.append(weights, np.full(count - 1, ceiling))
    tree = _joining(count, edges, weights)
    merges = np.empty((count - 1, 4))
    merges[:, 2] = weights[tree]
    _name_merges(edges[tree].astype(np.int64), np.arange(2 * count - 1), np.ones(2 * count - 1), merges)
    return merges


@kernel
def _name_merges(edges: Array, clusters: Array, sizes: Array, merges: Array) -> None:
    for step in range(len(edges)):
        a, b, new = (
            find_root(clusters, edges[step, 0]),
            find_root(clusters, edges[step, 1]),
            len(edges) + 1 + step,
        )
        clusters[a] = clusters[b] = new
        sizes[new] = sizes[a] + sizes[b]
        merges[step, 0], merges[step, 1], merges[step, 3] = min(a, b), max(a, b), sizes[new]


def flattest_cut(merges: Array, width: float) -> float:
    """The height in [width/12, width/4] whose clusters best agree with those width/40 above and below."""
    count = len(merges) + 1
    sizes = np.append(np.ones(count), merges[:, 3])
    joined = starts_of(sizes[merges[:, :2].astype(int)].prod(axis=1).astype(np.int64)).astype(float)
    heights = width * np.arange(14, 67) / 240
    pairs = joined[np.searchsorted(merges[:, 2], heights, "right")]
    # Cuts of one tree are nested, so their adjusted Rand index needs only the pairs that each joins.
    fine, coarse = pairs[:-6], pairs[6:]
    chance = fine * coarse / max(joined[-1], 1)
    agreement = np.divide(
        fine - chance, (fine + coarse) / 2 - chance, out=np.ones(len(fine)), where=fine < coarse
    )
    return float(heights[6 + np.argmax(agreement[:-6] + agreement[6:])])


def merge_heights(merges: Array, a: Array, b: Array) -> Array:
    """The height at which each pair of points merges: the highest step between them in the order of the leaves."""
    count, children = len(merges) + 1, merges[:, :2].astype(int).tolist()
    sizes, firsts, steps = (
        [1] * count + merges[:, 3].astype(int).tolist(),
        [0] * (2 * count - 1),
        np.zeros(count),
    )
    for merge in range(count - 2, -1, -1):
        left, right = children[merge]
        firsts[left], firsts[right] = firsts[count + merge], firsts[count + merge] + sizes[left]
        steps[firsts[right] - 1] = merges[merge, 2]
    low, high = np.sort(np.array(firsts)[[a, b]], axis=0)
    heights, span = np.zeros(len(a)), 1
    while span < count:  # steps[i] is now the highest of `span` steps from i on
        fits = np.flatnonzero(high - low >= span)
        heights[fits] = np.maximum(steps[low[fits]], steps[high[fits] - span])
        steps, span = np.maximum(steps, np.roll(steps, -span)), 2 * span
    return heights


def height_shift(merges: Array, other: Array, kept: Array) -> float:
    """The largest change, over all pairs of points, in the height at which they merge.

    Point i of `other` is point `kept[i]` of `merges`. Neighbours in the order of a tree's leaves determine
    all its heights, so only those pairs are compared.
    """
    from scipy.cluster.hierarchy import leaves_list

    if len(kept) < 2:
        return 0.0
    orders = leaves_list(other), np.argsort(np.argsort(leaves_list(merges))[kept])
    a, b = np.concatenate([order[:-1] for order in orders]), np.concatenate([order[1:] for order in orders])
    return float(np.abs(merge_heights(other, a, b) - merge_heights(merges, kept[a], kept[b])).max())
