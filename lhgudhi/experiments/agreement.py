"""Clusterings set side by side: their agreement, and cuts that give them equally many clusters."""

import numpy as np

from lhgudhi._runtime.arrays import Array, components
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.topology.single_linkage import lightest_forest


def rand_index(a: Array, b: Array) -> float:
    """The adjusted Rand index of labels from 0. On small clouds, scikit-learn's checks would take most of a trial."""
    cells = np.unique(a.astype(np.int64) * (b.max() + 1) + b, return_counts=True)[1]
    both, first, second = (int(n @ (n - 1)) for n in (cells, np.bincount(a), np.bincount(b)))
    if both == first == second:
        return 1.0
    pairs = len(a) * (len(a) - 1)
    return 2 * (both * pairs - first * second) / ((first + second) * pairs - 2 * first * second)


def rand_index_of_rest(clean: Array, kept: Array, noisy: Array) -> float:
    """Among the kept points outside the largest clean cluster, which holds most pairs. NaN without two of them."""
    rest = clean[kept] != np.bincount(clean).argmax()
    return rand_index(clean[kept][rest], noisy[rest]) if rest.sum() > 1 else np.nan


def cut_for(heights: Array, merges: int) -> float:
    """The cut that makes as nearly this many merges as ties allow; -inf for none."""
    cuts, counts = np.unique(heights, return_counts=True)
    made = np.r_[0, np.cumsum(counts)]
    return float(np.r_[-np.inf, cuts][np.abs(made - merges).argmin()])


def plain_single_linkage(graph: Neighbours, clusters: int) -> Array:
    """By distances alone. The graph must hold all pairs up to a radius that leaves at most so many clusters."""
    size = len(graph.sizes)
    edges, lengths = lightest_forest(size, *graph.edges())
    return components(size, *edges[lengths <= cut_for(lengths, size - clusters)].T)
