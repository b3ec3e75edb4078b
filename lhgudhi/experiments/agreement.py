"""Clusterings set side by side: their agreement, and cuts that give them equally many clusters."""

import numpy as np

from lhgudhi._runtime.arrays import Array, components, owners_of
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.links.base import Link
from lhgudhi.results.base import has_strata
from lhgudhi.topology.single_linkage import lightest_forest

METHODS = {
    "fixed": "fixed ε",
    "persistent": "persistent",
    "matched": "persistent, matched",
    "single_linkage": "single linkage",
}
_NEAR = 12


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


def betti_changed(a: Array, b: Array) -> Array:
    """For each point, whether two tables of Betti numbers differ. They may end at different degrees."""
    width = min(a.shape[1], b.shape[1])
    return (a[:, :width] != b[:, :width]).any(axis=1) | a[:, width:].any(axis=1) | b[:, width:].any(axis=1)


def cut_for(heights: Array, merges: int) -> float:
    """The cut that makes as nearly this many merges as ties allow; -inf for none."""
    cuts, counts = np.unique(heights, return_counts=True)
    made = np.r_[0, np.cumsum(counts)]
    return float(np.r_[-np.inf, cuts][np.abs(made - merges).argmin()])


def near_pairs(link: Link) -> tuple[Array, Array]:
    """Each point with each of its 12 nearest, and their distances."""
    around = link.cloud.neighbourhoods(None, link.cloud.neighbour_limit(_NEAR), np.inf, link.work).around
    return np.column_stack([owners_of(around.starts), around.members]).astype(np.int32), around.distances


def rivals(
    link: Link, epsilon: float, fixed: Array, persistent: PersistentLocalClustering
) -> dict[str, Array]:
    """The labels of the rows by each of `METHODS`. The last two have as many clusters as `fixed`, or nearly."""
    rows, size, wanted = link.cloud.rows, len(link.cloud), int(fixed.max()) + 1
    if has_strata(persistent):  # strata grow out of a cut, so the tree does not tell their number
        cuts = np.r_[persistent.tolerance_, np.ptp(persistent.window_) * np.arange(1, 14, 2) / 28]
        matched = min(map(persistent.labels_at, cuts), key=lambda found: abs(found.max() + 1 - wanted))
        pairs = near_pairs(link)
    else:
        cut = cut_for(persistent.linkage_[:, 2], len(rows) - wanted)
        matched = persistent.labels_at(cut) if cut >= 0 else rows.points
        pairs = link.cloud.graph_within(
            epsilon, link.work
        ).edges()  # the fixed clusters refine its components
    edges, lengths = lightest_forest(size, *pairs)
    plain = components(size, *edges[lengths <= cut_for(lengths, size - wanted)].T)
    return dict(zip(METHODS, (fixed, persistent.labels_, matched, plain[rows.points])))
