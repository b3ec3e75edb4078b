"""Mapper's construction: cover a lens with bands, cluster each band, join the clusters that overlap."""

import math

import numpy as np
from sklearn.base import ClusterMixin, clone

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi.geometry.distances import condensed_chords
from lhgudhi.geometry.spaces import VectorSpace

LINKAGES = "ward", "average", "complete", "single"


def block_count(words: int) -> int:
    """Twenty blocks, but none so small that its clusters mean nothing or so large that it outgrows memory."""
    return max(min(20, max(words // 500, 4)), math.ceil(words / 4000))


def power_law(counts: Array) -> tuple[float, float]:
    """The slope and intercept of log count against log rank."""
    falling = np.sort(counts[counts > 0])[::-1]
    if len(falling) < 2 or falling[0] == falling[-1]:
        raise ValueError("a power law needs at least two different positive counts")
    slope, intercept = np.polyfit(np.log(np.arange(1, len(falling) + 1)), np.log(falling.astype(float)), 1)
    return float(slope), float(intercept)


def power_law_blocks(counts: Array, count: int) -> list[Array]:
    """Blocks between the counts at which the fitted law expects equal numbers of words."""
    slope, intercept = power_law(counts)
    limits = np.exp(intercept) * (np.arange(1, count) * len(counts) / count) ** slope
    blocks = np.searchsorted(-limits, -counts.astype(float))
    return [np.flatnonzero(blocks == block) for block in np.unique(blocks)]


def bands_of(blocks: list[Array]) -> list[Array]:
    """Adjacent pairs of blocks and the two end blocks alone, so that every point is in two bands."""
    return [np.sort(np.concatenate(blocks[max(at - 1, 0) : at + 1])) for at in range(len(blocks) + 1)]


def cluster_band(shared: tuple[VectorSpace, str | ClusterMixin, int], band: Array) -> Array:
    """Labels from 0 for the points of one band. A point that the clusterer calls noise is a cluster alone."""
    space, clusterer, node_size = shared
    unit = space.coordinates(band)
    if len(band) == 1:
        return np.zeros(1, np.int64)
    if isinstance(clusterer, str):
        import fastcluster
        from scipy.cluster.hierarchy import fcluster

        # fastcluster.linkage would first copy the distances, even when told not to.
        merges = np.empty((len(band) - 1, 4))
        fastcluster.linkage_wrap(len(band), condensed_chords(unit), merges, fastcluster.mthidx[clusterer])
        merges[:, 2] = np.arange(len(merges))  # so that tied heights cannot blur the cut
        labels = fcluster(merges, len(band) - max(1, round(len(band) / node_size)) - 0.5, "distance")
    else:
        model = clone(clusterer)
        if (getattr(model, "n_clusters", None) or 0) > len(band):
            model.set_params(n_clusters=len(band))
        labels = np.array(model.fit_predict(unit))
        labels[labels < 0] = labels.max() + 1 + np.arange((labels < 0).sum())
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]


def edge_costs(centroids: Array, edges: Array) -> Array:
    """A whole number for each edge, which rises with the gap between its centroids. A path minimises their sum."""
    cosines = [np.einsum("ij,ij->i", *centroids[edges[part].T]) for part in slices(len(edges), 4096)]
    return 1 + np.round(1000 * (1 - np.concatenate(cosines))).astype(int)
