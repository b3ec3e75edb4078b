"""How the strata hang together: which touch which, and the course of each curve."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array
from lhgudhi.strata.ladder import Reading

if TYPE_CHECKING:
    import networkx as nx


def graph_of(
    reading: Reading, of_sites: Array, table: pd.DataFrame, labels: Array, points: Array | None
) -> "nx.Graph":
    """A node for each stratum, at the mean of its points if they have coordinates."""
    import networkx as nx

    graph = nx.Graph()
    means = None if points is None else np.column_stack([np.bincount(labels, axis) for axis in points.T])
    for label, row in table.query("kind != 'undetermined'").iterrows():
        position = None if means is None else tuple((means[label] / row["size"]).tolist())
        graph.add_node(label, **row[["kind", "dimension", "size", "confidence"]].to_dict(), position=position)
    pairs = of_sites[reading.contacts.across(of_sites).pairs]
    graph.add_edges_from(pair for pair in np.unique(pairs, axis=0).tolist() if all(map(graph.has_node, pair)))
    return graph


def curves_of(reading: Reading, of_sites: Array, table: pd.DataFrame, positions: Array) -> dict[int, Array]:
    """A closed curve ends where it began, and an arc runs on to the singular points at its ends."""
    import networkx as nx

    wanted = table.index[table["dimension"] == 1].tolist()
    inside, ends = reading.contacts.agreeing(of_sites), reading.contacts.across(of_sites)
    inside = inside.among(np.isin(of_sites, wanted))
    graph = nx.empty_graph(np.flatnonzero(np.isin(of_sites, wanted)).tolist())
    graph.add_weighted_edges_from(zip(*inside.pairs.T.tolist(), inside.lengths.tolist()))
    points = np.isin(of_sites, table.index[table["dimension"] == 0])
    pairs = np.vstack([ends.pairs, ends.pairs[:, ::-1]])
    joints = dict(pairs[points[pairs[:, 1]]].tolist())
    curves = {}
    for label in wanted:
        part = graph.subgraph(np.flatnonzero(of_sites == label).tolist()).copy()
        path = _course(part.subgraph(max(nx.connected_components(part), key=len)).copy())
        first, last = ([joints[end]] if end in joints else [] for end in (path[0], path[-1]))
        curves[label] = positions[first + path + last]
    return curves


def _course(graph: "nx.Graph") -> list[int]:
    """The longest of the shortest ways, and back again if there is a way round its middle."""
    import networkx as nx

    end = min(graph)
    for _ in range(2):
        start, lengths = end, nx.single_source_dijkstra_path_length(graph, end)
        end = max(lengths, key=lengths.__getitem__)
    path = nx.dijkstra_path(graph, start, end)
    middle = nx.single_source_dijkstra_path_length(graph, path[len(path) // 2], 0.4 * lengths[end])
    rest = graph.subgraph(graph.nodes - middle.keys())
    if len(path) > 3 and start in rest and end in rest and nx.has_path(rest, end, start):
        return path + nx.dijkstra_path(rest, end, start)[1:]
    return path
