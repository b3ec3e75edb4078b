"""The link in the Rips complex: a neighbour enters at its distance. It is the paper's."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from lhgudhi._runtime.arrays import Array, components, spans
from lhgudhi._runtime.types import Auto, Interval
from lhgudhi.data.cloud import Surroundings
from lhgudhi.data.points import PointCloud
from lhgudhi.data.types import Data
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.links.base import AtScale, Forest, Link, UpToHorizon, shrinking
from lhgudhi.topology import local, single_linkage
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.bottleneck import barcode_distances, end_distances

EPSILON_NEIGHBOURS = 12
WINDOW_NEIGHBOURS = 6, 18
HORIZON_NEIGHBOURS = 50
_SMALL_GRAPH = 2**15  # points and neighbours; below it, the cost of calls outweighs that of links
_SCALES_PER_PASS = 64


class RipsLink(Link):
    name = "rips"
    bounded = True

    def prepared(self, top: float | None) -> Self:
        return replace(self, cloud=self.cloud.with_search(top, WINDOW_NEIGHBOURS[1], self.work))

    def usual_scales(self) -> Interval:
        low, high = self.cloud.scales_for(list(WINDOW_NEIGHBOURS), self.work)[0]
        return low, high

    def at_scale(self, epsilon: float | Auto) -> AtScale:
        if isinstance(epsilon, str):
            return shrinking("epsilon", lambda share: self._at_scale(*self._auto_epsilon(share)))
        return self._at_scale(epsilon, self._graph(epsilon))

    def _auto_epsilon(self, share: float) -> tuple[float, Neighbours]:
        natural = self.cloud.natural_scale() if share == 1 else None
        if natural is not None:
            return natural, self.cloud.graph_within(natural, self.work)
        (epsilon,), graph = self.cloud.scales_for([share * EPSILON_NEIGHBOURS], self.work)
        return epsilon, graph

    def _at_scale(self, epsilon: float, graph: Neighbours) -> AtScale:
        self.cloud.check_reading(graph)
        return self._clustered(
            epsilon, graph, self.cloud.births > epsilon, *self._local_homology(graph, epsilon)
        )

    def at_scales(self, scales: Array) -> Iterator[AtScale]:
        """Small graphs go through one pass together, as their disjoint union."""
        count, waiting = len(self.cloud), list[tuple[float, Neighbours]]()
        joinable = self.name == "rips" and isinstance(self.cloud, PointCloud) and self.max_degree is not None
        for epsilon in scales:
            graph = self._graph(epsilon)
            complete = len(graph.members) == count * (count - 1)  # alone, it is answered at once
            joins = joinable and not complete and count + len(graph.members) < _SMALL_GRAPH
            if waiting and (not joins or len(waiting) == _SCALES_PER_PASS):
                yield from self._together(waiting)
                waiting = []
            if joins:
                waiting.append((epsilon, graph))
            else:
                yield self._at_scale(epsilon, graph)
        if waiting:
            yield from self._together(waiting)

    def _together(self, graphs: list[tuple[float, Neighbours]]) -> Iterator[AtScale]:
        count, union = len(self.cloud), Neighbours.union([graph for _, graph in graphs])
        with self.cloud.naming(np.tile(np.arange(count), len(graphs)), self.work):
            found = local.flag_betti(union, self.max_degree, self.work, len(graphs))
        unborn = np.concatenate([self.cloud.births > epsilon for epsilon, _ in graphs])
        _, betti, edges, edge_betti, labels, *_ = self._clustered(np.nan, union, unborn, *found)
        assert edge_betti is not None
        for at, (epsilon, _) in enumerate(graphs):
            first, stop = at * count, (at + 1) * count
            own = slice(*union.starts[[first, stop]] // 2)
            clusters = labels[first:stop] - labels[first]
            yield AtScale(epsilon, betti[first:stop], edges[own] - first, edge_betti[own], clusters)

    def _clustered(
        self, epsilon: float, graph: Neighbours, unborn: Array, at_points: Barcodes, at_edges: Barcodes
    ) -> AtScale:
        width = max(at_points.width(self.max_degree), at_edges.width(self.max_degree))
        betti, edge_betti = at_points.betti(0, width), at_edges.betti(0, width)
        betti[unborn] = 0
        edges = graph.edges()[0]
        kept = np.ones(len(edges), bool)
        for of_points, of_edges in zip(betti.T, edge_betti.T):
            kept &= (of_points[edges[:, 0]] == of_edges) & (of_points[edges[:, 1]] == of_edges)
        return AtScale(epsilon, betti, edges, edge_betti, components(len(betti), *edges[kept].T))

    def forest(self, window: Interval | Auto) -> Forest:
        if isinstance(window, str):
            return shrinking("window", lambda share: self._forest(*self._auto_window(share)))
        return self._forest(window, self._graph(window[1]))

    def _auto_window(self, share: float) -> tuple[Interval, Neighbours]:
        (low, high), graph = self.cloud.scales_for([share * k for k in WINDOW_NEIGHBOURS], self.work)
        if low == high and len(self.cloud) <= 3:
            low, high = (graph.distances.min() / 2, high) if high > 0 else (high, high + 1)
        if low == high and not graph.distances.any():
            raise ValueError(
                "every edge of this complex enters at 0, so it has no scales to persist over: use stratify or "
                "LocalHomology, or give its points, such as load_embedding reads from a mesh"
            )
        if low == high:
            raise ValueError(
                f"so many distances tie that window='auto' would run from {low:g} to {high:g}: "
                "give an explicit window=(low, high)"
            )
        return (float(low), float(high)), graph

    def _forest(self, window: Interval, graph: Neighbours) -> Forest:
        """The terms of a weight that need no barcode of the edge bound it from below."""
        cloud, (low, high) = self.cloud, window
        cloud.check_reading(graph)
        everyone = Surroundings(graph, np.full(len(cloud), high), graph)
        at_points = self._of(np.arange(len(cloud))[:, None], np.maximum(cloud.births, low), everyone)
        edges, lengths = graph.edges()
        starts = np.maximum(lengths, low)
        bounds = np.maximum((starts - low) / 2, end_distances(at_points, edges, window, self.work))

        def weigh(batch: Array) -> Array:
            weights = bounds[batch]
            for part in spans(graph.sizes[edges[batch]].min(axis=1), 2**23):
                pairs, born = edges[batch[part]], starts[batch[part]]
                shared = Surroundings(self._shared(graph, pairs), np.full(len(pairs), high), graph)
                at_edges = self._of(pairs, born, shared)
                for ends in pairs.T:
                    gaps = barcode_distances(at_points, ends, at_edges, np.arange(len(pairs)), born, high)
                    weights[part] = np.maximum(weights[part], gaps)
            return weights

        return Forest(window, at_points, *single_linkage.lazy_forest(len(cloud), edges, bounds, weigh))

    def _shared(self, graph: Neighbours, edges: Array) -> Neighbours:
        return Neighbours.stack(self.work.in_parts(lambda part: graph.shared(edges[part]), len(edges), 2**13))

    def barcodes(self, points: Array | None, k: int | Auto | None, radius: float) -> UpToHorizon:
        if not isinstance(k, str):
            return self._barcodes(points, k, radius)

        def attempt(share: float) -> UpToHorizon:
            return self._barcodes(points, max(1, int(share * HORIZON_NEIGHBOURS)), radius)

        return shrinking("n_neighbors", attempt)

    def _barcodes(self, points: Array | None, k: int | None, radius: float) -> UpToHorizon:
        cloud = self.cloud
        k = None if k is None else cloud.neighbour_limit(k)
        found = cloud.neighbourhoods(points, k, radius, self.work)
        if found.graph is not None:
            cloud.check_reading(found.graph, found.horizons.max())
            self._warn_if_complete(found.graph)
        points = np.arange(len(cloud)) if points is None else points
        barcodes = self._of(points[:, None], cloud.births[points], found)
        last = max(np.max(e, initial=0, where=np.isfinite(e)) for e in (cloud.events(found), barcodes.ends))
        return UpToHorizon(barcodes, found.horizons, k, float(last))

    def barcodes_to(self, horizons: Array) -> Barcodes:
        horizons = np.minimum(horizons, self.cloud.known_to(np.inf))
        graph = self.cloud.graph_within(horizons.max(initial=0), self.work)
        found = Surroundings(graph.within(horizons), horizons, graph)
        return self._of(np.arange(len(self.cloud))[:, None], self.cloud.births, found)

    def guest_barcodes(self, X: Data, estimator: str, k: int | None, radius: float) -> tuple[Barcodes, Array]:
        found = self.cloud.guest_neighbourhoods(X, estimator, k, radius, self.work)
        with local.naming("new row {}".format, self.work):
            return self._of_guests(np.zeros(len(found.horizons)), found), found.horizons

    def _of(self, simplices: Array, born: Array, found: Surroundings) -> Barcodes:
        return self._of_simplices(simplices, np.where(born > found.horizons, np.inf, born), found)

    # Another complex on the same graph replaces the next three.

    def _local_homology(self, graph: Neighbours, epsilon: float) -> tuple[Barcodes, Barcodes]:
        return self.cloud.local_homology(graph, epsilon, self.max_degree, self.work)

    def _of_guests(self, born: Array, found: Surroundings) -> Barcodes:
        source = self.cloud.source
        return local.flag_barcodes(source, found.around, born, found.horizons, 1, self.max_degree, self.work)

    def _of_simplices(self, simplices: Array, born: Array, found: Surroundings) -> Barcodes:
        return self.cloud.simplex_barcodes(simplices, born, found, self.max_degree, self.work)

    def _graph(self, scale: float) -> Neighbours:
        graph = self.cloud.graph_within(scale, self.work)
        self._warn_if_complete(graph)
        return graph

    def _warn_if_complete(self, graph: Neighbours) -> None:
        if self.guessed and len(self.cloud) > 3 and graph.sizes.min() == len(self.cloud) - 1:
            warnings.warn(
                "every pair of points is within the scale, so the graph is complete. A bare array is measured by "
                "Euclidean distance; for word vectors and a scale in degrees, pass metric='angular'",
                stacklevel=3,
            )
