"""The skeleton of curves inside noise as thick as they are long, such as lineages of cells: a graph of centroids."""

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.strata.skeleton import BAND, Skeleton, prune
from lhgudhi.topology.single_linkage import lightest_forest

MOST_POINTS = 4096
_COUNTS = 56, 40, 28, 20, 14, 10, 8
_EXPLAINED = (
    0.95  # of the pairs of neighbours must lie within three steps along the graph, or all but a cell's
)
_STIFFNESS = 0.6
_TOUCH = 0.05  # neighbours in the other cell for each point, where a loop closes
_SLENDER = 22  # the least length of the graph, in deviations across it
_STEPS = 6  # nodes to an edge


def skeletons(points: Array, work: Work) -> list[Skeleton]:
    """The graph with the most centroids that explains who neighbours whom, then its rivals; none if no graph does."""
    points = points[:MOST_POINTS]
    space = VectorSpace(points, "euclidean")
    around = search.nearest(space, space, min(10, len(points) - 1), np.arange(len(points)), work)[0]
    pairs = owners_of(around.starts), around.members
    best, steadiest = [], 0.0
    for count, fewer in zip(_COUNTS, _COUNTS[1:]):
        if len(points) < 8 * count:
            continue
        skeleton, explained, slender = _fitted(points, pairs, count, 0)
        if explained < min(_EXPLAINED, 1 - 1.2 / count):
            continue
        if slender < _SLENDER:
            break
        rivals = [_fitted(points, pairs, *rival)[0] for rival in [(count, 1), ((count + fewer) // 2, 2)]]
        if (steadiness := skeleton.lasting(rivals)[1]) > steadiest:
            best, steadiest = [skeleton, *rivals], steadiness
        if steadiness == 1:
            break
    return best


def _fitted(
    points: Array, pairs: tuple[Array, Array], count: int, seed: int
) -> tuple[Skeleton, float, float]:
    """Centroids are drawn to their cells' means and, as by springs, to their neighbours in the graph."""
    import networkx as nx
    from scipy.cluster.vq import vq
    from scipy.spatial.distance import cdist
    from sklearn.cluster import KMeans

    centroids = KMeans(count, n_init=2, random_state=seed).fit(points).cluster_centers_
    for _ in range(8):
        used, cells = np.unique(vq(points, centroids)[0], return_inverse=True)
        sizes, count = np.bincount(cells), len(used)
        shared = np.bincount(cells[pairs[0]] * count + cells[pairs[1]], minlength=count**2).reshape(
            count, count
        )
        shared = (shared + shared.T) * (1 - np.eye(count)) * len(points) / len(pairs[0])
        joined = _graph(cdist(centroids[used], centroids[used]), shared / np.minimum.outer(sizes, sizes))
        springs = _STIFFNESS * sizes.mean() * (np.diag(joined.sum(axis=1)) - joined)
        before = centroids
        centroids = np.linalg.solve(np.diag(sizes) + springs, (cells == np.arange(count)[:, None]) @ points)
        if np.array_equal(before, centroids):
            break

    spreads = [np.linalg.eigvalsh(np.cov(points[cells == cell].T)) for cell in np.flatnonzero(sizes > 2)]
    width, gaps = float(np.sqrt(np.median([spread[-2] for spread in spreads]))), cdist(centroids, centroids)
    explained = shared[_ways(joined) <= 3].sum() / max(shared.sum(), 1e-9)
    ways = _ways(joined * gaps)
    graph = nx.from_numpy_array(joined)
    prune(graph, lambda u, w: gaps[u, w], BAND * width)
    length = ways[np.isfinite(ways)].max() * (2 if nx.cycle_basis(graph) else 1)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    return (
        _divided(Skeleton.of(graph, centroids, np.full(count, width))),
        explained,
        length / max(width, 1e-300),
    )


def _graph(gaps: Array, touch: Array) -> Array:
    """The shortest forest among cells that touch, and the pairs that close a long loop."""
    pairs = np.argwhere(np.triu(touch > 0))
    joined = np.zeros(gaps.shape, bool)
    joined[*lightest_forest(len(gaps), pairs, gaps[*pairs.T])[0].T] = True
    joined |= joined.T
    steps = _ways(joined)
    while True:
        far = np.where(steps > max(6, len(gaps) / 3), touch, 0)
        u, w = np.unravel_index(far.argmax(), far.shape)
        if far[u, w] < _TOUCH:
            return joined
        joined[u, w] = joined[w, u] = True
        through = steps[:, [u]] + 1 + steps[w]
        steps = np.minimum(steps, np.minimum(through, through.T))


def _ways(lengths: Array) -> Array:
    """All shortest ways, where 0 is no edge. SciPy takes longer to check so small a graph than this takes."""
    ways = np.where(lengths, lengths, np.inf)
    np.fill_diagonal(ways, 0)
    for node in range(len(ways)):
        np.minimum(ways, ways[:, node, None] + ways[node], out=ways)
    return ways


def _divided(skeleton: Skeleton) -> Skeleton:
    """With nodes along each edge, so that few points fall to a junction."""
    nodes, widths, edges = skeleton
    shares = np.arange(1, _STEPS)[:, None] / _STEPS
    inner = nodes[edges[:, :1]] * (1 - shares) + nodes[edges[:, 1:]] * shares
    names = len(nodes) + np.arange(len(edges) * (_STEPS - 1)).reshape(len(edges), _STEPS - 1)
    paths = np.column_stack([edges[:, 0], names, edges[:, 1]])
    nodes = np.vstack([nodes, *inner])
    return Skeleton(
        nodes, np.resize(widths, len(nodes)), np.stack([paths[:, :-1], paths[:, 1:]], 2).reshape(-1, 2)
    )
