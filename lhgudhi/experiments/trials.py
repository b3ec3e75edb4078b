"""One trial of a stability experiment: the methods on two clouds, and how far they differ."""

import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.data.points import PointCloud
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.experiments import noise
from lhgudhi.experiments.agreement import betti_changed, near_pairs, rand_index, rand_index_of_rest, rivals
from lhgudhi.experiments.noise import Second
from lhgudhi.experiments.sweep import at_scales
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import Space
from lhgudhi.links.base import Link
from lhgudhi.results.base import has_strata
from lhgudhi.topology.bottleneck import barcode_distances
from lhgudhi.topology.single_linkage import height_shift


class Outcome(NamedTuple):
    """The methods on one cloud."""

    link: Link
    space: Space
    graph: Neighbours | None  # the pairs that any result can depend on, where bounds are proved
    epsilon: float
    betti: Array
    persistent: PersistentLocalClustering
    labels: dict[str, Array]


def outcome(link: Link, epsilon: float, persistent: PersistentLocalClustering) -> Outcome:
    """Of links on which `persistent` was fitted."""
    graph = link.cloud.graph_within(max(persistent.window_[1], epsilon), link.work) if link.bounded else None
    ((betti, fixed),) = at_scales(link, np.array([epsilon]))
    assert isinstance(link.cloud, PointCloud)
    return Outcome(
        link, link.cloud.space, graph, epsilon, betti, persistent, rivals(link, epsilon, fixed, persistent)
    )


def _repeated(clean: Outcome, space: Space, rescaled: bool) -> Outcome:
    """On other points, at the clean scales or at those that give a point as many neighbours."""
    model, cloud = clean.persistent, PointCloud.of_distinct(space, clean.link.cloud.metric)
    link = replace(clean.link, cloud=cloud)
    scales = np.array([clean.epsilon, *model.window_])
    if rescaled and not has_strata(model):  # these scales follow the radius already
        scales = noise.same_ranks(scales, clean.link.cloud, link.cloud, link.work)
    epsilon, low, high = scales.tolist()
    tolerance = model.tolerance_ * ((high - low) / (model.window_[1] - model.window_[0]))
    link = link.prepared(max(high, epsilon))
    if clean.graph is not None:
        sizes = np.sort(link.cloud.graph_within(max(high, epsilon), link.work).sizes)
        # Links that are, rank for rank, hardly larger than the clean ones need no estimate of their time.
        if (
            len(sizes) <= len(clean.graph.sizes)
            and (sizes <= 1.1 * np.sort(clean.graph.sizes)[-len(sizes) :] + 2).all()
        ):
            link = replace(link, work=replace(link.work, max_seconds=np.inf))
    model = copy.copy(model).set_params(window=(low, high), tolerance=tolerance)
    return outcome(link, epsilon, model.fit_link(link))


def trial(
    shared: tuple[Outcome, Array, noise.Kind, Second | None, int], block: tuple[float, int]
) -> tuple[dict[str, Any], Array]:
    """The figures, and for each clean point whether its Betti numbers changed, or -1 if it took no part."""
    (clean, near, kind, second, seed), (level, number) = shared, block
    rng = np.random.default_rng([seed, number, int(np.float64(level).view(np.uint64))])
    # Point `ours[i]` before is point `theirs[i]` after, and point `kept[i]` of the clean cloud.
    if second is None:
        space, kept = noise.disturb(clean.space, clean.link.cloud.metric, kind, level, rng)
        before, ours, theirs = clean, kept, np.arange(len(kept))
    else:
        kept, space, theirs = second.halves(clean.space, rng, clean.link.work)
        before, ours = _repeated(clean, clean.space.subspace(kept), True), np.arange(len(kept))
        near = near_pairs(before.link)[0]
    rescaled = second is not None or kind == "rescaled"
    after = _repeated(clean, space, rescaled)
    changed = np.full(len(clean.space), -1, np.int8)
    changed[kept] = betti_changed(before.betti[ours], after.betti[theirs])

    figures: dict[str, Any] = {"noise": level, "trial": number, "near_drift": np.nan, "near_scatter": np.nan}
    if kind != "drop" and len(near):
        moves = _lengths(after.space, theirs[near]) - _lengths(before.space, near)
        figures |= {"near_drift": moves.mean(), "near_scatter": moves.std()}
    figures |= {"t": np.nan, "betti_changed": changed[kept].mean()}
    figures |= dict.fromkeys(["barcode_shift", "mean_barcode_shift", "height_shift", "height_bound"], np.nan)
    for method, found in after.labels.items():
        figures[f"ari_{method}"] = rand_index(before.labels[method][ours], found[theirs])
        figures[f"ari_{method}_rest"] = rand_index_of_rest(before.labels[method], ours, found[theirs])
        figures[f"clusters_{method}"] = float(found.max() + 1)
    shifts = {} if rescaled else _shifts(clean, after, kept, kind != "drop")
    return figures | {"bounds_hold": np.nan} | shifts, changed


def _lengths(space: Space, pairs: Array) -> Array:
    return space.between(pairs[:, 0], space, pairs[:, 1])


def _shifts(clean: Outcome, noisy: Outcome, kept: Array, moved: bool) -> dict[str, Any]:
    """How far barcodes and merge heights have moved and, where they are proved, the bounds on that."""
    before, after = clean.persistent, noisy.persistent
    pairs = before.barcodes_.flat, kept, after.barcodes_.flat, np.arange(len(kept))
    shifts = barcode_distances(*pairs, *before.window_)
    if has_strata(before):
        return {"mean_barcode_shift": shifts.mean()}
    bars, heights = shifts.max(), height_shift(before.linkage_, after.linkage_, kept)
    figures = {"mean_barcode_shift": shifts.mean(), "barcode_shift": bars, "height_shift": heights}
    if not moved or clean.graph is None or noisy.graph is None:
        return figures
    t = 0.0  # a pair that is out of reach in both clouds changes no result
    for (edges, lengths), there in (clean.graph.edges(), noisy.space), (noisy.graph.edges(), clean.space):
        t = float(np.abs(_lengths(there, edges) - lengths).max(initial=t))
    holds = max(bars, heights / 2) <= t + 1e-12 * before.window_[1] and before.certify(t).admits(
        after.labels_
    )
    return figures | {"t": t, "height_bound": 2 * t, "bounds_hold": bool(holds)}
