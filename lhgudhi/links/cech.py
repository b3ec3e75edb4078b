"""The link in the Čech complex. That has the graph of the Rips complex, and so its scales and horizons."""

from dataclasses import dataclass

import numpy as np

from lhgudhi._runtime.arrays import Array, spans
from lhgudhi.data.cloud import Surroundings
from lhgudhi.data.points import PointCloud
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.links.rips import RipsLink
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.cech import cech_barcodes, check_largest

USUAL_DEGREE = 2
_TRIED = 16  # points
_LATEST = 1e300  # stands for an infinite ε, at which no bar could be born


@dataclass(frozen=True)
class CechLink(RipsLink):
    name = "cech"
    bounded = False  # a ball can grow by more than any distance does

    def __post_init__(self) -> None:
        if not isinstance(self.cloud, PointCloud) or self.cloud.metric == "precomputed":
            raise ValueError(
                "link='cech' needs coordinates, to find smallest balls. For a matrix of distances, a graph or "
                "a complex, use link='rips'"
            )
        if self.cloud.metric not in ("euclidean", "angular"):
            raise ValueError(
                f"link='cech' needs metric='euclidean' or metric='angular', not {self.cloud.metric!r}"
            )

    def _graph(self, epsilon: float) -> Neighbours:
        """A few links are tried first, since the graph of links that are too large may fill the memory."""
        space = self.cloud.source
        assert isinstance(space, VectorSpace)
        points = np.arange(0, len(self.cloud), 1 + len(self.cloud) // _TRIED)
        around, horizons, _ = self.cloud.neighbourhoods(points, None, min(epsilon, _LATEST), self.work)
        with self.cloud.naming(points, self.work):
            check_largest(space, points[:, None], around, horizons, self.max_degree, self.work)
        return super()._graph(epsilon)

    def _local_homology(self, graph: Neighbours, epsilon: float) -> tuple[Barcodes, Barcodes]:
        def at_scale(simplices: Array, around: Neighbours) -> Barcodes:
            scales = np.full(len(simplices), min(epsilon, _LATEST))
            found = self._of(simplices, scales, Surroundings(around, scales, graph))
            return found._replace(ends=np.tile([0, np.inf], (len(found.ends), 1)))

        at_points = at_scale(np.arange(len(self.cloud))[:, None], graph)
        edges = graph.edges()[0]
        parts = spans(graph.sizes[edges].min(axis=1), 2**23)
        return at_points, Barcodes.stack(at_scale(edges[part], graph.shared(edges[part])) for part in parts)

    def _of_simplices(self, simplices: Array, born: Array, found: Surroundings) -> Barcodes:
        with self.cloud.naming(simplices[:, 0], self.work):
            return self._cech(simplices, born, found)

    def _of_guests(self, born: Array, found: Surroundings) -> Barcodes:
        return self._cech(np.full((len(born), 1), -1), born, found)

    def _cech(self, centres: Array, born: Array, found: Surroundings) -> Barcodes:
        space, (around, horizons, graph) = self.cloud.source, found
        assert isinstance(space, VectorSpace)
        return cech_barcodes(space, graph, centres, around, born, horizons, self.max_degree, self.work)
