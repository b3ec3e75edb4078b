"""KeplerMapper's graph of a vocabulary, with the cover and the clusters of `WordMapper`."""

import kmapper
import numpy as np
from recipes import directions
from sklearn.cluster import AgglomerativeClustering


class GivenBands(kmapper.Cover):
    def __init__(self, bands):
        super().__init__(len(bands))
        self.bands = bands

    def fit(self, data):
        return self.bands

    def transform(self, data, centers=None):
        return [data[band] for band in self.bands]


class WardBySize(AgglomerativeClustering):
    def fit_predict(self, X, y=None):
        return AgglomerativeClustering(max(1, round(len(X) / 25))).fit_predict(X)

    def get_params(self, deep=True):
        return {}


def kepler_graph(vectors, bands, clusterer=None):
    """The nodes, each a tuple of rows, and the edges between them, both sorted."""
    lens = np.arange(len(vectors), dtype=float)[:, None]
    graph = kmapper.KeplerMapper().map(
        lens, directions(vectors), clusterer or WardBySize(), GivenBands(bands)
    )
    nodes = {name: tuple(sorted(rows)) for name, rows in graph["nodes"].items()}
    edges = [sorted([nodes[a], nodes[b]]) for a, others in graph["links"].items() for b in others]
    return sorted(nodes.values()), sorted(edges)


def nerve_of(nodes):
    """The last step of `kepler_graph` alone, which tries every pair of nodes."""
    return kmapper.GraphNerve().compute({name: list(rows) for name, rows in enumerate(nodes)})


def own_graph(model):
    nodes = [tuple(rows.tolist()) for rows in model.nodes_]
    return sorted(nodes), sorted(sorted([nodes[a], nodes[b]]) for a, b in model.edges_)
