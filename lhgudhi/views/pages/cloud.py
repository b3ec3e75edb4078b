"""The view of a point cloud: its strata, how they hang together, and why each point is in its own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.geometry.principal import principal_coordinates
from lhgudhi.results.base import has_strata
from lhgudhi.strata.signs import Bars
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.views.pages.document import View
from lhgudhi.views.pages.projections import projections

_MOST_NUMBERS = 4_000_000
_REDUCED = 12  # of a cloud with more numbers, a page holds only that many principal coordinates


def cloud_view(found: Callable[[], Comparison | Clusterer], coordinates: Array) -> View:
    about = "The points, coloured by what their links say. Pick one to see why."
    return View("cloud", "cloud", "Cloud", about, lambda: _cloud(found(), coordinates), "comparison")


def _cloud(found: Comparison | Clusterer, points: Array) -> dict[str, object]:
    models = [found.persistent, found.fixed] if isinstance(found, Comparison) else [found]
    width, held = points.shape[1], points
    axes = found.rows.columns or (
        list("xyz"[:width]) if width <= 3 else [f"x{axis}" for axis in range(width)]
    )
    if points.size > _MOST_NUMBERS and width > _REDUCED:
        held = principal_coordinates(points.astype(float), _REDUCED).astype(np.float32)
        axes = [f"principal axis {axis + 1} of {width}" for axis in range(_REDUCED)]
    methods = [_method(model, points) for model in models]
    return {"axes": axes, "width": width, "coordinates": held, "methods": methods}


def _method(model: Clusterer, points: Array) -> dict[str, object]:
    title = "Persistent" if isinstance(model, PersistentLocalClustering) else "Fixed ε"
    labels, sizes = np.unique(model.labels_, return_counts=True)
    parts = {label: {"label": label, "size": size} for label, size in zip(labels.tolist(), sizes.tolist())}
    data: dict[str, object] = {"title": title, "labels": model.labels_}
    if has_strata(model):
        data |= _reasons(model)
        for label, row in model.strata_.filter(["kind", "dimension", "confidence"]).to_dict("index").items():
            parts[label] |= row
    places, owners = _structure(model, parts, points)
    return data | {"parts": list(parts.values()), "views": projections(places, owners, len(points))}


def _structure(model: Clusterer, parts: dict[int, dict[str, Any]], points: Array) -> tuple[Array, Array]:
    """The points, then the places of each stratum's node and curve, which `parts` come to point at; and their labels."""
    places, owners, count = [points.astype(float)], [model.labels_], len(points)
    if (graph := getattr(model, "graph_", None)) is not None:  # a result of an earlier release has none
        curves = getattr(model, "curves_", {})
        for label, position in graph.nodes(data="position"):
            places.append(np.vstack([position, *curves.get(label, [])]))
            owners.append(np.full(len(places[-1]), label))
            parts[label] |= {"touches": list(graph[label]), "node": count, "end": count + len(places[-1])}
            count += len(places[-1])
    return np.vstack(places), np.concatenate(owners)


def _reasons(model: Clusterer) -> dict[str, object]:
    """What is known of each point: its bars over the window, or its Betti numbers at one scale."""
    names, kinds = np.unique(model.kinds_, return_inverse=True)
    confidence = getattr(model, "confidence_", np.full(len(kinds), np.nan))
    data = {
        "kindNames": names,
        "kinds": kinds,
        "dimensions": model.dimensions_,
        "confidence": confidence.astype(np.float32),
        "radii": model.radii_.astype(np.float32),
        "link": model.link_,
        "unit": model.unit,
        "isEuclidean": model.metric_ == "euclidean",
        "isSmoothed": bool(getattr(model, "noise_", 0)),
        "doubt": getattr(model, "doubt_", None),
    }
    if not isinstance(model, PersistentLocalClustering):
        return data | {name: getattr(model, f"{name}_") for name in ("epsilon", "betti")}
    bars = model.barcodes_.by_row()
    alone = Barcodes(np.arange(len(bars.degrees) + 1), bars.degrees, bars.ends)
    long = Bars(model.window_).dimensions(alone) > 0
    found = {
        "starts": bars.starts,
        "degrees": bars.degrees,
        "ends": bars.ends.astype(np.float32),
        "long": long,
    }
    return data | {"window": model.window_, "width": model.barcodes_.width, "bars": found}
