"""Layouts of Mapper's nodes in the plane, by openTSNE."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.interrupts import on_threads
from lhgudhi.geometry.principal import principal_coordinates

if TYPE_CHECKING:
    from openTSNE.affinity import Affinities

_FEWEST = 8  # below this t-SNE has no neighbourhoods to keep
_NODES_PER_THREAD = 500
_MANY = 2000  # nodes, from which the iterations take seconds


def centroid_layout(centroids: Array, seed: int, threads: int) -> Array:
    """t-SNE of unit vectors, started from their first two principal components."""
    from openTSNE import affinity

    start = principal_coordinates(centroids, 2)
    jitter = np.random.default_rng(seed).normal(0, 0.01 if len(start) >= _FEWEST else 0.1, start.shape)
    start = start / (start.std() or 1) + jitter
    if len(centroids) < _FEWEST:
        return start
    perplexity = min(30, (len(centroids) - 1) / 3, max(5, len(centroids) / 40))
    affinities = affinity.PerplexityBasedNN(centroids, perplexity, method="exact")
    # From this start, further iterations spread a large map but hardly change who lies next to whom.
    early, late = (40, 140) if len(centroids) >= _MANY else (150, 400)
    # OpenMP's threads belong to the one that starts them, and would hang it in a forked child. Ours are replaced there.
    (places,) = on_threads([partial(_settled, affinities, start, early, late, threads)], 1)
    return places


def graph_layout(start: Array, edges: Array, weights: Array) -> Array:
    """A force-directed layout of the graph alone: t-SNE with the edges as its only attraction."""
    from openTSNE import affinity
    from scipy.sparse import csr_matrix

    if len(start) < _FEWEST:
        return start
    pull = csr_matrix((weights.astype(float), edges.T), (len(start), len(start)))
    return _settled(affinity.PrecomputedAffinities(pull + pull.T), start / (start.std() or 1))


def _settled(
    affinities: "Affinities", start: Array, early: int = 150, late: int = 400, threads: int = 1
) -> Array:
    from openTSNE import TSNE

    # Barnes-Hut sums each node's forces on one thread, so their number does not change the layout.
    threads = min(threads, 1 + len(start) // _NODES_PER_THREAD)
    tsne = TSNE(
        negative_gradient_method="bh", theta=0.8, n_iter=late, early_exaggeration_iter=early, n_jobs=threads
    )
    return np.array(tsne.fit(affinities=affinities, initialization=start * 1e-4))
