"""Stability experiments: both clusterings under noise, beside the bounds that the theory gives."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Auto, Interval, Seed
from lhgudhi.data.points import PointCloud
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.estimators.linked import ClusterOptions
from lhgudhi.experiments import noise as disturbances
from lhgudhi.experiments.agreement import cut_for, plain_single_linkage, rand_index, rand_index_of_rest
from lhgudhi.experiments.comparison import fit_both
from lhgudhi.experiments.noise import Kind
from lhgudhi.experiments.within_window import at_scales_beside, betti_changed
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import DIRECTIONAL, Space
from lhgudhi.links.base import Link
from lhgudhi.results.base import Findings
from lhgudhi.topology.bottleneck import barcode_distances
from lhgudhi.topology.single_linkage import height_shift

if TYPE_CHECKING:
    import pandas as pd

_GRID = (np.arange(7) + 0.5) / 7  # where in its range each method's parameter is sampled for the averages
METHODS = {
    "fixed": "fixed ε",
    "persistent": "persistent",
    "matched": "persistent, as many clusters",
    "single_linkage": "single linkage, as many clusters",
    "fixed_averaged": "fixed ε, averaged",
    "persistent_averaged": "persistent, averaged",
}


@dataclass(repr=False, eq=False)
class Stability(Findings):
    """The outcome of `stability`. `result["bank"]` tells how often that word's Betti numbers changed.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.stability(lh.load_embedding("sample:bank"), noise=[1, 2], n_trials=2).summary.index.tolist()
    [1.0, 2.0]
    """

    noise: Array
    metric_: str
    parameters: dict[str, Any]
    _trials: list[dict[str, Any]]
    _changed: Array
    _rows: Rows

    @property
    def trials(self) -> "pd.DataFrame":
        """A row for each trial.

        `t` is the largest change of a distance that lies within the window's top or ε, before or after; no
        other matters. `barcode_shift` is at most `t` and `height_shift` at most `height_bound`, which is 2t.
        `ari_*` compare labels with the clean ones, and `ari_*_rest` do so without the largest clean cluster.
        `*_matched` is the persistent tree, and `*_single_linkage` plain single linkage, cut to as many clusters
        as the fixed ε gives. `*_averaged` are means over seven values of ε or of the tolerance.

        Only Rips links of moved points have bounds; else `t` and `bounds_hold` are NaN. With shell links so are
        the largest shifts, which one changed shell takes to their cap: read `mean_barcode_shift`.
        """
        import pandas as pd

        return pd.DataFrame(self._trials)

    @property
    def summary(self) -> "pd.DataFrame":
        """For each level of noise, the mean of each figure of `trials` and its standard deviation (`*_std`)."""
        groups = self.trials.drop(columns=["trial", "bounds_hold"]).groupby("noise", sort=False)
        means = groups.mean()
        spreads = groups.std().fillna(0).where(means.notna()).add_suffix("_std")
        return means.join(spreads)[[name + ending for name in means for ending in ("", "_std")]]

    def to_frame(self) -> "pd.DataFrame":
        """`trials`, indexed by the level of noise.

        Returns
        -------
        DataFrame
            The rows of `trials`.

        Examples
        --------
        >>> import lhgudhi as lh
        >>> result = lh.stability(lh.load_embedding("sample:bank"), noise=[1], n_trials=2)
        >>> result.to_frame().index.name
        'noise'
        """
        return self.trials.set_index("noise")

    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd

        summary = self.summary
        unit = self.unit if self.parameters["kind"] == "move" else ""
        levels = [f"{level:g}{unit}" for level in summary.index]
        cells = {
            name: list(map(_spread, summary[name], summary[f"{name}_std"]))
            for name in summary.columns[::2]
            if summary[name].notna().any()
        }
        columns = {
            "clusters_{}": "clusters",
            "ari_{}": "ARI",
            "ari_{}_rest": "ARI without the largest cluster",
        }
        blank = ["–"] * len(levels)
        rows = [
            [level, name, *(cells.get(column.format(method), blank)[place] for column in columns)]
            for place, level in enumerate(levels)
            for method, name in METHODS.items()
            if f"ari_{method}" in cells
        ]
        labels = pd.DataFrame(rows, columns=["noise", "method", *columns.values()]).set_index("noise")
        others = {
            name: column for name, column in cells.items() if not name.startswith(("ari_", "clusters_"))
        }
        shifts = pd.DataFrame(others, [f"noise {level}" for level in levels]).T.rename_axis("figure")
        return {
            "Agreement with the clean labels": labels,
            "Mean ± standard deviation by level of noise": shifts,
        }

    def _record(self, row: int) -> dict[str, Any]:
        return {"noise": self.noise, "betti_changed": self._changed[:, self._rows.points[row]]}

    def headline(self) -> str:
        held = sum(trial["bounds_hold"] for trial in self._trials)
        bounded = self.parameters["kind"] != "drop" and self.parameters.get("link_", "rips") == "rips"
        bounds = f"; bounds and certificates held in {held}" if bounded else "; no bound is proved here"
        return f"{self._rows.counted()}, {len(self._trials)} trials at {len(self.noise)} levels{bounds}"


def _spread(mean: float, deviation: float) -> str:
    return "–" if np.isnan(mean) else f"{_rounded(mean, 3)} ± {_rounded(deviation, 2)}"


def _rounded(value: float, digits: int) -> str:
    return f"{value:,.0f}" if value >= 10 ** (digits - 1) else f"{value:.{digits}g}"


class _Outcome(NamedTuple):
    """The methods on one cloud. Each has one labelling or, if it is averaged, one for each place in the grid."""

    link: Link
    space: Space
    graph: Neighbours | None  # the pairs that any result can depend on, where bounds are proved
    betti: Array
    persistent: PersistentLocalClustering
    labels: dict[str, list[Array]]


def stability(
    X: Data,
    noise: float | Iterable[float] | Auto = "auto",
    n_trials: int = 10,
    random_state: Seed = 0,
    *,
    kind: Kind = "move",
    epsilon: float | Auto = "auto",
    window: Interval | Auto = "auto",
    tolerance: float | Auto = "auto",
    max_degree: int | Auto | None = "auto",
    **options: Unpack[ClusterOptions],
) -> Stability:
    """Repeat both clusterings on disturbed copies of the points, and measure what changes.

    Twins are merged, and "auto" values fixed, on the clean data. Equal seeds give equal results for any
    `n_jobs`. The other arguments are those of `compare`.

    Parameters
    ----------
    noise : list of float or "auto"
        The levels. "auto" is 1°, 2° and 5° for angles, and otherwise small parts of the window's width or
        of a shell's radius.
    kind : "move", "gaussian", "drop" or callable
        "move" turns each vector by exactly the level in degrees or, in another metric, moves it that far; in
        a distance matrix it moves each entry. "gaussian" adds noise of that deviation to each coordinate.
        "drop" removes that share of the points. A function `f(points, level, rng)` returns moved points.

    Returns
    -------
    Stability
        The figures of each trial, and their means for each level.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> trials = lh.stability(lh.load_embedding("sample:bank"), noise=[1], n_trials=3).trials
    >>> bool((trials["barcode_shift"] <= trials["t"]).all())
    True
    """
    fixed = LocalHomology(epsilon, max_degree, **options)
    persistent = PersistentLocalClustering(window, tolerance, max_degree, **options)
    checks.integer("n_trials", n_trials, 1, 10**6)
    kind = kind if callable(kind) else checks.choice("kind", kind, disturbances.KINDS)
    whole = fixed.read(X)
    if not isinstance(whole, PointCloud):
        raise ValueError("a stability experiment needs points to move: vectors or a dense distance matrix")
    if callable(kind) and persistent.checkpoint is not None:
        raise ValueError("a checkpoint cannot tell whether noise given as a function has changed")
    levels = None if checks.is_auto(noise) else _levels(noise, disturbances.largest_level(kind, whole.metric))
    seed = checks.seed(random_state)
    job = {"noise": levels, "n_trials": n_trials, "random_state": seed, "kind": kind}
    with persistent.links(whole, not checks.is_auto(epsilon), epsilon=epsilon, **job) as link:
        link = fit_both(
            fixed, persistent, replace(link, cloud=PointCloud.of_distinct(whole.space, whole.metric))
        )
        levels = _auto_levels(kind, whole, persistent) if levels is None else levels
        parameters = fixed._parameters() | persistent._parameters() | job | {"noise": levels}
        frozen = copy.copy(persistent).set_params(window=persistent.window_, tolerance=persistent.tolerance_)
        clean = _outcome(link, fixed.epsilon_, frozen)
        clean = clean._replace(link=replace(clean.link, work=link.work.inner(), guessed=False))
        blocks = [(level, trial) for level in levels.tolist() for trial in range(n_trials)]
        shared = clean, fixed.epsilon_, kind, seed
        results = list(link.work.map("Running trials", _trial, shared, blocks, len(blocks)))
    changed = np.array([points for _, points in results]).reshape(len(levels), n_trials, -1)
    shares = (changed > 0).sum(axis=1) / np.maximum((changed >= 0).sum(axis=1), 1)
    return Stability(
        levels, whole.metric, parameters, [figures for figures, _ in results], shares, whole.rows
    )


def _levels(noise: object, largest: float) -> Array:
    given = list(noise) if np.iterable(noise) and not isinstance(noise, str) else [noise]
    levels = np.array(
        list(dict.fromkeys(checks.number("each level of noise", level, finite=True) for level in given))
    )
    if not len(levels):
        raise ValueError("noise must list at least one level")
    if levels.max() > largest:
        limit = "a share below 1" if largest < 1 else f"at most {largest:g}"
        raise ValueError(f"here a level of noise must be {limit}, not {levels.max():g}")
    return levels


def _auto_levels(kind: Kind, cloud: PointCloud, model: PersistentLocalClustering) -> Array:
    steps, data = np.array([1.0, 2.0, 5.0]), cloud.space.data
    if kind == "drop":
        return steps / 100
    if model.link_ == "shell":
        size = float(np.median(model.radii_)) / 20
    else:
        size = 1.0 if cloud.metric == "angular" else (model.window_[1] - model.window_[0]) / 50
    if kind == "gaussian" and cloud.metric != "precomputed":
        # The deviation of a coordinate at which a point moves about as far as under "move".
        if cloud.metric in DIRECTIONAL:
            size = disturbances.angle_of(size, cloud.metric) * np.median(np.linalg.norm(data, axis=1))
        size /= data.shape[1] ** 0.5
    return steps * float(f"{size:.1g}")


def _outcome(
    link: Link, epsilon: float, frozen: PersistentLocalClustering, clean: _Outcome | None = None
) -> _Outcome:
    """Without `clean`, these are the clean links, on which `frozen` was fitted."""
    low, high = frozen.window_
    link = link.prepared(max(high, epsilon))
    graph = link.cloud.graph_within(max(high, epsilon), link.work) if link.bounded else None
    if clean is not None and _no_denser(graph, clean.graph):  # so its time needs no estimate
        link = replace(link, work=replace(link.work, max_seconds=np.inf))
    persistent = frozen if clean is None else copy.copy(frozen).fit_link(link)
    fixed = at_scales_beside(persistent, link, np.r_[epsilon, low + (high - low) * _GRID])
    cuts = np.r_[persistent.tolerance_, (high - low) / 2 * _GRID]
    by_scale, by_cut = [labels for _, labels in fixed], list(map(persistent.labels_at, cuts))
    labels = {"fixed": by_scale[:1], "persistent": by_cut[:1]}
    wanted = int(by_scale[0].max()) + 1
    if link.name == "shell":
        # Strata grow out of a cut, so the tree does not tell their number. Distances alone part no strata that meet.
        labels["matched"] = [min(by_cut, key=lambda found: abs(found.max() + 1 - wanted))]
    else:
        cut = cut_for(persistent.linkage_[:, 2], len(link.cloud) - wanted)
        labels["matched"] = [persistent.labels_at(cut) if cut >= 0 else np.arange(len(link.cloud))]
        pairs = link.cloud.graph_within(epsilon, link.work)  # the fixed clusters refine its components
        labels["single_linkage"] = [plain_single_linkage(pairs, wanted)]
    labels |= {"fixed_averaged": by_scale[1:], "persistent_averaged": by_cut[1:]}
    assert isinstance(link.cloud, PointCloud)
    return _Outcome(link, link.cloud.space, graph, fixed[0][0], persistent, labels)


def _no_denser(graph: Neighbours | None, clean: Neighbours | None) -> bool:
    """Whether, rank for rank, the links are at most a little larger than the clean ones."""
    if graph is None or clean is None:
        return False
    ours, theirs = np.sort(graph.sizes)[::-1], np.sort(clean.sizes)[::-1]
    return bool((ours <= 1.1 * theirs[: len(ours)] + 2).all())


def _trial(
    shared: tuple[_Outcome, float, Kind, int], block: tuple[float, int]
) -> tuple[dict[str, Any], Array]:
    (clean, epsilon, kind, seed), (level, trial) = shared, block
    rng = np.random.default_rng([seed, trial, int(np.float64(level).view(np.uint64))])
    metric = clean.link.cloud.metric
    space, kept = disturbances.disturb(clean.space, metric, kind, level, rng)
    link = replace(clean.link, cloud=PointCloud.of_distinct(space, metric))
    noisy = _outcome(link, epsilon, clean.persistent, clean)
    before, after = clean.persistent, noisy.persistent
    changed = np.full(len(clean.space), -1, np.int8)
    changed[kept] = betti_changed(clean.betti[kept], noisy.betti)

    bounded = link.bounded and kind != "drop"
    t = _distance_change(clean, noisy) if bounded else np.nan
    pairs = before.barcodes_.flat, kept, after.barcodes_.flat, np.arange(len(kept))
    shifts = barcode_distances(*pairs, *before.window_)
    bars, heights, holds = np.nan, np.nan, np.nan
    if link.name != "shell":
        bars, heights = shifts.max(), height_shift(before.linkage_, after.linkage_, kept)
    if bounded:
        rounding = 1e-12 * before.window_[1]
        holds = bool(max(bars, heights / 2) <= t + rounding and before.certify(t).admits(after.labels_))
    figures = {"noise": level, "trial": trial, "t": t, "betti_changed": changed[kept].mean()}
    figures |= {"barcode_shift": bars, "mean_barcode_shift": shifts.mean()}
    figures |= {"height_shift": heights, "height_bound": 2 * t}
    for method, found in noisy.labels.items():
        own = clean.labels[method]
        figures[f"ari_{method}"] = np.mean([rand_index(a[kept], b) for a, b in zip(own, found)])
        if len(found) == 1:
            figures[f"ari_{method}_rest"] = rand_index_of_rest(own[0], kept, found[0])
        figures[f"clusters_{method}"] = np.mean([labels.max() + 1 for labels in found])
    return figures | {"bounds_hold": holds}, changed


def _distance_change(clean: _Outcome, noisy: _Outcome) -> float:
    """Over the pairs that either search found: a pair that is out of reach in both changes no result."""
    changes = []
    for here, there in (clean, noisy), (noisy, clean):
        assert here.graph is not None
        edges, lengths = here.graph.edges()
        changes.append(
            np.abs(there.space.between(edges[:, 0], there.space, edges[:, 1]) - lengths).max(initial=0)
        )
    return float(max(changes))
