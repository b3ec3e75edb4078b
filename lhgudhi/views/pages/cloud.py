"""The view of a point cloud: its strata, how they hang together, and why each point is in its own."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg

from lhgudhi._runtime.arrays import Array
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.geometry.principal import principal_axes, principal_coordinates
from lhgudhi.results.base import has_strata
from lhgudhi.strata.signs import Bars
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.views.pages.document import View

_MOST_NUMBERS = 4_000_000
_REDUCED = 12  # of a cloud with more numbers, a page holds only that many principal coordinates
_UPRIGHT = [0, 2, 1]  # the second axis points up, and the least away from the eye
_TIE = 0.05  # the weight of plain variance beside that between the strata
_APART = 11  # strata with a place of their own
_SHRINKAGE = 0.05  # of the mean variance, so that a direction of mere noise parts nothing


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


def projections(places: Array, labels: Array, count: int) -> dict[str, Array]:
    """By name. The first `count` places are the points, which choose the axes; the others come along."""
    places = places - np.median(places[:count], axis=0)
    places = np.pad(places, [(0, 0), (0, max(0, 2 - places.shape[1]))])
    is_point, is_wide = np.arange(len(places)) < count, places.shape[1] > 3
    found = {"principal axes" if is_wide else "as given": _on_own_axes(places, is_point)}
    present, sizes = np.unique(labels[:count], return_counts=True)
    largest = [label for label in present[np.argsort(-sizes, kind="stable")] if label >= 0][:_APART]
    if len(largest) > 1:
        if is_wide:
            found["axes that part them"] = places @ _parting_axes(places[:count], labels[:count], largest)
        groups = [labels == label for label in largest] + [~np.isin(labels, largest)]
        found["side by side"] = _side_by_side(places, [group for group in groups if group.any()], is_point)
    return {name: seen.clip(-1e30, 1e30).astype(np.float32) for name, seen in found.items()}


def _on_own_axes(places: Array, is_point: Array) -> Array:
    if places.shape[1] <= 3:
        return places
    centred = places - places[is_point].mean(axis=0)
    return centred @ principal_axes(centred[is_point], 3)[:, _UPRIGHT]


def _parting_axes(points: Array, labels: Array, chosen: list[int]) -> Array:
    """Fisher's discriminants of the strata. Where they are too few, the principal axes follow."""
    centred = points - points.mean(axis=0)
    means = np.array([centred[labels == label].mean(axis=0) for label in chosen])
    total = centred.T @ centred / len(points)
    spread = total + _SHRINKAGE * total.diagonal().mean() * np.eye(len(total))
    axes = scipy.linalg.eigh(np.cov(means.T) + _TIE * total, spread)[1]
    return np.linalg.qr(axes[:, ::-1][:, :3])[0][:, _UPRIGHT]


def _side_by_side(places: Array, groups: list[Array], is_point: Array) -> Array:
    """Each group in a cell of a grid."""
    parts = [_on_own_axes(places[group], is_point[group]) for group in groups]
    parts = [part - (part.max(axis=0) + part.min(axis=0)) / 2 for part in parts]
    step, across = 2.4 * max(np.abs(part).max() for part in parts), math.ceil(math.sqrt(len(parts)))
    seen = np.zeros((len(places), parts[0].shape[1]))
    for cell, (group, part) in enumerate(zip(groups, parts)):
        part[:, [0, -1]] += step * np.array([cell % across, -(cell // across)])
        seen[group] = part
    return seen
