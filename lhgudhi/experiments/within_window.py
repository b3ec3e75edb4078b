"""Fixed-scale results inside a window, from the barcodes that the persistent clustering has already."""

import numpy as np

from lhgudhi._runtime.arrays import Array, components, spans
from lhgudhi.data.cloud import Surroundings
from lhgudhi.data.points import PointCloud
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.experiments.sweep import at_scales
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.links.base import Link
from lhgudhi.topology.single_linkage import lightest_forest

_FORESTS = 2  # rounds that try only a spanning forest; the last tries whatever still joins two clusters


def betti_changed(a: Array, b: Array) -> Array:
    """For each point, whether two tables of Betti numbers differ. They may end at different degrees."""
    width = min(a.shape[1], b.shape[1])
    return (a[:, :width] != b[:, :width]).any(axis=1) | a[:, width:].any(axis=1) | b[:, width:].any(axis=1)


def at_scales_beside(
    persistent: PersistentLocalClustering, link: Link, scales: Array
) -> list[tuple[Array, Array]]:
    """As `at_scales`, for links that `persistent` was fitted on."""
    cloud, (low, high), bars = link.cloud, persistent.window_, persistent.barcodes_
    if link.name != "rips" or not isinstance(cloud, PointCloud):
        return at_scales(link, scales)
    found = []
    for scale in scales:
        reach = float(cloud.rounding.reach(scale))  # distances that tie with the scale are within it
        if low <= scale and reach < high:
            betti = bars.flat.betti(reach, bars.width)
            found.append((betti[cloud.rows.points], _clusters(link, scale, betti)[cloud.rows.points]))
        else:
            found += at_scales(link, np.array([scale]))
    return found


def _clusters(link: Link, scale: float, betti: Array) -> Array:
    """An edge needs its own homology only if its ends are alike and not yet joined. Small links are tried first."""
    graph = link.cloud.graph_within(scale, link.work)
    edges, labels = graph.edges()[0], np.arange(len(betti))
    kinds = np.unique(betti, axis=0, return_inverse=True)[1].ravel()
    edges = edges[kinds[edges[:, 0]] == kinds[edges[:, 1]]]
    for attempt in range(_FORESTS + 1):
        edges = edges[labels[edges[:, 0]] != labels[edges[:, 1]]]
        if not len(edges):
            break
        tried = np.arange(len(edges))
        if attempt < _FORESTS:
            edges = edges[np.argsort(graph.sizes[edges].min(axis=1), kind="stable")]
            # With its place as its weight, an edge of the forest can be told again.
            pairs = np.sort(labels[edges], axis=1).astype(np.int64)
            firsts = np.unique(pairs[:, 0] * len(betti) + pairs[:, 1], return_index=True)[1]
            tried = lightest_forest(len(betti), pairs[firsts], firsts + 1.0)[1].astype(int) - 1
        kept = edges[tried][_alike(link, graph, scale, edges[tried], betti)]
        labels = components(len(betti), *labels[kept].T)[labels]
        edges = np.delete(edges, tried, axis=0)
    return labels


def _alike(link: Link, graph: Neighbours, scale: float, edges: Array, betti: Array) -> Array:
    """Which edges have the Betti numbers of their first end."""
    alike = np.empty(len(edges), bool)
    for part in spans(graph.sizes[edges].min(axis=1), 2**23):
        pairs = edges[part]
        scales = np.full(len(pairs), scale)
        shared = Surroundings(graph.shared(pairs), scales, graph)
        bars = link.cloud.simplex_barcodes(pairs, scales, shared, link.max_degree, link.work)
        alike[part] = ~betti_changed(bars.betti(scale, bars.width(link.max_degree)), betti[pairs[:, 0]])
    return alike
