"""Stability experiments: both clusterings under noise, beside the bounds that the theory gives."""

import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sklearn.metrics.cluster import adjusted_rand_score

from lhgudhi._runtime import checks
from lhgudhi._runtime.archive import storable
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.rows import Rows
from lhgudhi.estimators import engine
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.experiments import noise as disturbances
from lhgudhi.experiments.comparison import betti_changed, fit_both, fixed_results
from lhgudhi.geometry.spaces import DIRECTIONAL
from lhgudhi.results.base import Findings
from lhgudhi.topology.bottleneck import barcode_distances
from lhgudhi.topology.single_linkage import height_shift

if TYPE_CHECKING:
    import pandas as pd

_GRID = (np.arange(7) + 0.5) / 7  # where in its range each method's parameter is sampled for the averages


@storable("Stability")
@dataclass(repr=False, eq=False)
class Stability(Findings):
    """The outcome of `stability`. `result["bank"]` tells how often that word's Betti numbers changed."""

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
        `ari_*` compare labels with the clean ones; `*_averaged` are means over seven values of ε or of the
        tolerance. Dropping points has no `t` and no bounds.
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
        """`trials`, indexed by the level of noise."""
        return self.trials.set_index("noise")

    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd

        summary = self.summary
        cells = {
            name: [
                f"{_rounded(m, 3)} ± {_rounded(s, 2)}" for m, s in zip(summary[name], summary[f"{name}_std"])
            ]
            for name in summary.columns[::2]
            if summary[name].notna().any()
        }
        unit = self.unit if self.parameters["kind"] == "move" else ""
        table = pd.DataFrame(cells, [f"noise {level:g}{unit}" for level in summary.index]).T
        return {"Mean ± standard deviation by level of noise": table.rename_axis("figure")}

    def _record(self, row: int) -> dict[str, Any]:
        return {"noise": self.noise, "betti_changed": self._changed[:, self._rows.points[row]]}

    def headline(self) -> str:
        held = sum(trial["bounds_hold"] for trial in self._trials)
        bounds = "" if self.parameters["kind"] == "drop" else f"; bounds and certificates held in {held}"
        return f"{self._rows.counted()}, {len(self._trials)} trials at {len(self.noise)} levels{bounds}"


def _rounded(value: float, digits: int) -> str:
    return f"{value:,.0f}" if value >= 10 ** (digits - 1) else f"{value:.{digits}g}"


class _Outcome(NamedTuple):
    """Both methods on one cloud, at the chosen parameters and then over the grid."""

    cloud: Cloud
    betti: Array
    persistent: PersistentLocalClustering
    labels: dict[str, list[Array]]


def stability(
    X: Any,
    noise: Any = "auto",
    n_trials: int = 10,
    random_state: Any = 0,
    *,
    kind: Any = "move",
    epsilon: Any = "auto",
    window: Any = "auto",
    tolerance: Any = "auto",
    max_degree: int | None = 3,
    **options: Any,
) -> Stability:
    """Repeat both clusterings on disturbed copies of the points, and measure what changes.

    Twins are merged, and "auto" values fixed, on the clean data. Equal seeds give equal results for any
    `n_jobs`. The other arguments are those of `compare`.

    Parameters
    ----------
    noise : list of float or "auto"
        The levels. "auto" is 1°, 2° and 5° for angles, and otherwise small parts of the window's width.
    kind : "move", "gaussian", "drop" or callable
        "move" turns each vector by exactly the level in degrees or, in another metric, moves it that far; in
        a distance matrix it moves each entry. "gaussian" adds noise of that deviation to each coordinate.
        "drop" removes that share of the points. A function `f(points, level, rng)` returns moved points.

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
    whole = fixed._read(X, checks.degree(max_degree, 1))
    if whole.space is None:
        raise ValueError("a stability experiment needs points to move: vectors or a dense distance matrix")
    if callable(kind) and persistent.checkpoint is not None:
        raise ValueError("a checkpoint cannot tell whether noise given as a function has changed")
    levels = None if checks.is_auto(noise) else _levels(noise, disturbances.largest_level(kind, whole.metric))
    seed = checks.seed(random_state)
    job = {"noise": levels, "n_trials": n_trials, "random_state": seed, "kind": kind}
    with persistent._running(whole, epsilon=epsilon, **job) as work:
        cloud = fit_both(fixed, persistent, _plain_cloud(whole.space, whole.metric), work)
        levels = _auto_levels(kind, cloud, persistent.window_) if levels is None else levels
        parameters = fixed._parameters() | persistent._parameters() | job | {"noise": levels}
        frozen = copy.copy(persistent).set_params(tolerance=persistent.tolerance_)
        clean = _outcome(fixed, frozen, cloud, work, refit=False)
        blocks = [(level, trial) for level in levels.tolist() for trial in range(n_trials)]
        results = list(
            work.map("Running trials", _trial, (fixed, clean, kind, seed, work.inner()), blocks, len(blocks))
        )
    changed = np.array([points for _, points in results]).reshape(len(levels), n_trials, -1)
    shares = (changed > 0).sum(axis=1) / np.maximum((changed >= 0).sum(axis=1), 1)
    return Stability(
        levels, whole.metric, parameters, [figures for figures, _ in results], shares, whole.rows
    )


def _levels(noise: Any, largest: float) -> Array:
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


def _auto_levels(kind: Any, cloud: Cloud, window: tuple[float, float]) -> Array:
    assert cloud.space is not None
    steps, data = np.array([1.0, 2.0, 5.0]), cloud.space.data
    if kind == "drop":
        return steps / 100
    size = 1.0 if cloud.metric == "angular" else (window[1] - window[0]) / 50
    if kind == "gaussian" and cloud.metric != "precomputed":
        # The deviation of a coordinate at which a point moves about as far as under "move".
        if cloud.metric in DIRECTIONAL:
            size = disturbances.angle_of(size, cloud.metric) * np.median(np.linalg.norm(data, axis=1))
        size /= data.shape[1] ** 0.5
    return steps * float(f"{size:.1g}")


def _plain_cloud(space: Any, metric: str) -> Cloud:
    return Cloud(Rows(np.arange(len(space))), metric, np.zeros(len(space)), space)


def _outcome(
    fixed: LocalHomology, frozen: PersistentLocalClustering, cloud: Cloud, work: Work, refit: bool
) -> _Outcome:
    low, high = frozen.window_
    top = max(high, fixed.epsilon_)
    cloud = replace(cloud, searched=(engine.graph_within(cloud, top, work), top))
    persistent = (
        copy.copy(frozen)._fit(cloud, (low, high), engine.graph_within(cloud, high, work), work)
        if refit
        else frozen
    )
    at_scales = fixed_results(fixed, cloud, np.r_[fixed.epsilon_, low + (high - low) * _GRID], work)
    cuts = np.r_[persistent.tolerance_, (high - low) / 2 * _GRID]
    labels = {
        "fixed": [labels for _, labels in at_scales],
        "persistent": list(map(persistent.labels_at, cuts)),
    }
    return _Outcome(cloud, at_scales[0][0], persistent, labels)


def _trial(
    shared: tuple[LocalHomology, _Outcome, Any, int, Work], block: tuple[float, int]
) -> tuple[dict[str, Any], Array]:
    (fixed, clean, kind, seed, work), (level, trial) = shared, block
    rng = np.random.default_rng([seed, trial, int(np.float64(level).view(np.uint64))])
    assert clean.cloud.space is not None
    space, kept = disturbances.disturb(clean.cloud.space, clean.cloud.metric, kind, level, rng)
    noisy = _outcome(fixed, clean.persistent, _plain_cloud(space, clean.cloud.metric), work, refit=True)
    before, after = clean.persistent, noisy.persistent
    changed = np.full(len(clean.cloud), -1, np.int8)
    changed[kept] = betti_changed(clean.betti[kept], noisy.betti)

    t = np.nan if kind == "drop" else _distance_change(clean.cloud, noisy.cloud)
    pairs = before.barcodes_.flat, kept, after.barcodes_.flat, np.arange(len(kept))
    bars = barcode_distances(*pairs, *before.window_).max()
    heights = height_shift(before.linkage_, after.linkage_, kept)
    figures = {"noise": level, "trial": trial, "t": t, "betti_changed": changed[kept].mean()}
    figures |= {"barcode_shift": bars, "height_shift": heights, "height_bound": 2 * t}
    scores = {
        method: np.array(
            [(adjusted_rand_score(a[kept], b), b.max() + 1) for a, b in zip(clean.labels[method], labels)]
        )
        for method, labels in noisy.labels.items()
    }
    for ending, part in ("", slice(1)), ("_averaged", slice(1, None)):
        for method, table in scores.items():
            figures |= dict(
                zip([f"ari_{method}{ending}", f"clusters_{method}{ending}"], table[part].mean(axis=0))
            )
    rounding = 1e-12 * before.window_[1]
    holds = kind == "drop" or (
        max(bars, heights / 2) <= t + rounding and before.certify(t).admits(after.labels_)
    )
    return figures | {"bounds_hold": bool(holds)}, changed


def _distance_change(clean: Cloud, noisy: Cloud) -> float:
    """Over the pairs that either search found: a pair that is out of reach in both changes no result."""
    changes = []
    for here, there in (clean, noisy), (noisy, clean):
        assert here.searched is not None and there.space is not None
        edges, lengths = here.searched[0].edges()
        changes.append(
            np.abs(there.space.between(edges[:, 0], there.space, edges[:, 1]) - lengths).max(initial=0)
        )
    return float(max(changes))
