"""Strata as files for other programs: the graph for Gephi and its kin, the cloud for MeshLab and CloudCompare."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.types import FilePath
from lhgudhi.strata.sorting import KINDS
from lhgudhi.views.figures.strata import coordinates, strata_styles

if TYPE_CHECKING:
    from lhgudhi.estimators.clusterer import Clusterer


def write_graphml(model: "Clusterer", path: FilePath) -> None:
    """GraphML has no lists, so a position becomes x, y, z or x0, x1 and so on."""
    import networkx as nx

    graph = model.graph_
    for node in graph.nodes.values():
        position = node.pop("position") or ()
        node.update(zip("xyz" if len(position) <= 3 else map("x{}".format, range(len(position))), position))
    with replacing(path) as file:
        nx.write_graphml(graph, file)


def write_ply(model: "Clusterer", path: FilePath) -> None:
    """More than three coordinates are reduced to their principal components. `kind` is a place in `KINDS`."""
    from matplotlib.colors import to_rgb
    from plyfile import PlyData, PlyElement

    if model.points_ is None:
        raise ValueError("a .ply file needs coordinates, and this input is a matrix of distances")
    places, styles = coordinates(model.points_)[0].astype(float), strata_styles(model)
    colours = np.round([np.multiply(to_rgb(styles[label][1]), 255) for label in sorted(styles)]).astype("u1")
    columns = {
        **dict(zip("xyz", [*places.T, np.zeros(len(places))])),
        **dict(zip(["red", "green", "blue"], colours[model.labels_].T)),
        "stratum": model.labels_.astype("i4"),
        "kind": np.searchsorted(KINDS, model.kinds_).astype("u1"),
        "dimension": model.dimensions_.astype("i4"),
        "confidence": model.confidence_.astype("f4"),
    }
    vertices = PlyElement.describe(pd.DataFrame(columns).to_records(index=False), "vertex")
    with replacing(path) as file:
        PlyData([vertices], comments=[f"kind counts from 0: {', '.join(KINDS)}"]).write(file)
