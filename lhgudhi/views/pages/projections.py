"""Ways to show a cloud in three dimensions. None stretches it, so one scale bar serves."""

import math

import numpy as np
import scipy.linalg

from lhgudhi._runtime.arrays import Array
from lhgudhi.geometry.principal import principal_axes

_UPRIGHT = [0, 2, 1]  # the second axis points up, and the least away from the eye
_TIE = 0.05  # the weight of plain variance beside that between the strata
_APART = 11  # strata with a place of their own
_SHRINKAGE = 0.05  # of the mean variance, so that a direction of mere noise parts nothing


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
