"""Strata as files for other programs: the graph for Gephi and its kin, the cloud for MeshLab and CloudCompare."""

import sys

import numpy as np

from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.types import FilePath
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.strata.sorting import KINDS
from lhgudhi.views.figures.strata import coordinates, strata_styles

_PLY_TYPES = {"d": "double", "f": "float", "B": "uchar", "i": "int"}


def write_graphml(model: Clusterer, path: FilePath) -> None:
    """GraphML has no lists, so a position becomes x, y, z or x0, x1 and so on."""
    import networkx as nx

    graph = model.graph_
    for node in graph.nodes.values():
        position = node.pop("position") or ()
        node.update(zip("xyz" if len(position) <= 3 else map("x{}".format, range(len(position))), position))
    with replacing(path) as file:
        nx.write_graphml(graph, file)


def write_ply(model: Clusterer, path: FilePath) -> None:
    """More than three coordinates are reduced to their principal components. `kind` is a place in `KINDS`."""
    from matplotlib.colors import to_rgb

    if model.points_ is None:
        raise ValueError("a .ply file needs coordinates, and this input is a matrix of distances")
    places, styles = coordinates(model.points_)[0].astype(float), strata_styles(model)
    colours = np.round([np.multiply(to_rgb(styles[label][1]), 255) for label in sorted(styles)]).astype("u1")
    columns = {
        **dict(zip("xyz", [*places.T, np.zeros(len(places))])),
        **dict(zip(["red", "green", "blue"], colours[model.labels_].T)),
        "stratum": model.labels_.astype("i"),
        "kind": np.searchsorted(KINDS, model.kinds_).astype("u1"),
        "dimension": model.dimensions_.astype("i"),
        "confidence": model.confidence_.astype("f4"),
    }
    header = (
        f"ply\nformat binary_{sys.byteorder}_endian 1.0\ncomment kind counts from 0: {', '.join(KINDS)}\n"
    )
    header += f"element vertex {len(places)}\n"
    header += "".join(
        f"property {_PLY_TYPES[column.dtype.char]} {name}\n" for name, column in columns.items()
    )
    with replacing(path) as file:
        file.write(f"{header}end_header\n".encode() + np.rec.fromarrays(list(columns.values())).tobytes())
