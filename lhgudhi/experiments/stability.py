"""Stability experiments: both clusterings under noise, beside the bounds that the theory gives."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.checkpoint import fingerprint
from lhgudhi._runtime.types import Auto, Interval, Seed
from lhgudhi.data.points import PointCloud
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.estimators.linked import TrialOptions
from lhgudhi.experiments import noise as disturbances
from lhgudhi.experiments.agreement import METHODS, near_pairs
from lhgudhi.experiments.comparison import fit_both
from lhgudhi.experiments.noise import Kind, Second
from lhgudhi.experiments.trials import outcome, trial
from lhgudhi.geometry.spaces import DIRECTIONAL
from lhgudhi.results.base import Findings, has_strata

_STEPS = np.array([1.0, 2, 5, 10, 20, 50, 100])
_BROKEN = 0.25  # an adjusted Rand index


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
    def trials(self) -> pd.DataFrame:
        """A row for each trial. The manual explains its columns; one that does not apply is NaN."""
        return pd.DataFrame(self._trials)

    @property
    def summary(self) -> pd.DataFrame:
        """For each level of noise, the mean of each figure of `trials` and its standard deviation (`*_std`)."""
        groups = self.trials.drop(columns=["trial", "bounds_hold"]).groupby("noise", sort=False)
        means = groups.mean()
        spreads = groups.std().fillna(0).where(means.notna()).add_suffix("_std")
        return means.join(spreads)[[name + ending for name in means for ending in ("", "_std")]]

    @property
    def paired(self) -> pd.DataFrame:
        """By level: the mean of persistent minus fixed ARI, its 95% interval, and which is `steadier`.

        `matched_*` are the same at equal numbers of clusters. The interval is Student's, over the trials.
        """
        from scipy.special import stdtrit

        trials, columns = self.trials, dict[str, Any]()
        for prefix, method in ("", "persistent"), ("matched_", "matched"):
            gaps = (trials.get(f"ari_{method}", np.nan) - trials["ari_fixed"]).groupby(
                trials["noise"], sort=False
            )
            mean, count = gaps.mean(), gaps.count()
            spread = gaps.std().where(gaps.nunique() > 1)  # equal trials tell nothing of a rarer outcome
            # Halves of the same points vary as much as new points would (the delete-half jackknife).
            margin = stdtrit(count - 1, 0.975) * spread * np.sqrt(1 / count + self.is_against)
            steadier = np.select([mean > margin, mean < -margin], ["persistent", "fixed ε"], "cannot tell")
            figures = {"difference": mean, "low": mean - margin, "high": mean + margin, "steadier": steadier}
            columns |= {prefix + name: column for name, column in figures.items()}
        return pd.DataFrame(columns)

    @property
    def is_against(self) -> bool:
        """Whether a second input took the place of noise."""
        return "against" in self.parameters

    def to_frame(self) -> pd.DataFrame:
        """`trials`, indexed by the level of noise."""
        return self.trials.set_index("noise")

    def _level(self, level: float) -> str:
        unit = "°" * (self.metric_ == "angular" and self.parameters["kind"] in ("move", "rescaled"))
        return "second input" if self.is_against else f"{level:g}{unit}"

    def tables(self) -> dict[str, pd.DataFrame]:
        summary, paired = self.summary.dropna(axis=1, how="all"), self.paired
        cells = pd.DataFrame(
            {name: summary[name].combine(summary[f"{name}_std"], _spread) for name in summary.columns[::2]}
        )
        answers = summary.filter(["near_scatter"]).map(lambda mean: _rounded(mean, 2))
        for prefix, title in ("", "persistent - fixed"), ("matched_", "matched - fixed"):
            answers[title] = [
                _interval(*row) for row in paired.filter(regex=f"^{prefix}(diff|low|high)").to_numpy()
            ]
            answers["if matched" if prefix else "steadier"] = paired[f"{prefix}steadier"]
        columns = {
            "clusters_{}": "clusters",
            "ari_{}": "ARI",
            "ari_{}_rest": "ARI without the largest cluster",
        }
        rows = [
            [level, name, *(row.get(column.format(method), "–") for column in columns)]
            for level, row in cells.iterrows()
            for method, name in METHODS.items()
            if f"ari_{method}" in row
        ]
        labels = pd.DataFrame(rows, columns=["noise", "method", *columns.values()]).set_index("noise")
        shifts = cells.drop(columns=cells.filter(regex="^(ari|clusters)_").columns)
        answers, labels, shifts = (frame.rename(index=self._level) for frame in (answers, labels, shifts))
        return {
            "Which is steadier: the difference in ARI, with its 95% interval": answers,
            "Agreement with the clean labels (mean ± standard deviation)": labels,
            "Shifts and their bounds": shifts.T.rename_axis(index="figure", columns=None),
        }

    def _record(self, row: int) -> dict[str, Any]:
        return {"noise": self.noise, "betti_changed": self._changed[:, self._rows.points[row]]}

    def headline(self) -> str:
        holds, paired = self.trials["bounds_hold"].dropna(), self.paired
        bounds = f"bounds and certificates held in {holds.sum()}" if len(holds) else "no bound is proved here"
        scope = "on halves of both inputs" if self.is_against else f"at {len(self.noise)} levels"

        def verdicts(column: str, *answers: str) -> Iterator[str]:
            for answer in answers:
                if levels := ", ".join(map(self._level, paired.index[paired[column] == answer])):
                    subject = "the trials cannot tell which" if answer == "cannot tell" else answer
                    yield f"{subject} is steadier" + f" at {levels}" * (not self.is_against)

        parts = list(verdicts("steadier", "persistent", "fixed ε", "cannot tell"))
        parts += [f"at equal numbers of clusters {text}" for text in verdicts("matched_steadier", "fixed ε")]
        return "; ".join([f"{self._rows.counted()}, {len(self._trials)} trials {scope}", bounds, *parts])


def _interval(mean: float, low: float, high: float) -> str:
    if np.isnan(mean):
        return "–"
    return f"{mean:+.3f}" + ("" if np.isnan(low) else f" [{low:+.3f}, {high:+.3f}]")


def _spread(mean: float, deviation: float) -> str:
    return "–" if np.isnan(mean) else f"{_rounded(mean, 3)} ± {_rounded(deviation, 2)}"


def _rounded(value: float, digits: int) -> str:
    return f"{value:,.0f}" if value >= 10 ** (digits - 1) else f"{value:.{digits}g}"


def stability(
    X: Data,
    noise: float | Iterable[float] | Auto = "auto",
    n_trials: int = 10,
    random_state: Seed = 0,
    *,
    kind: Kind = "move",
    against: Data | None = None,
    match: str = "auto",
    epsilon: float | Auto = "auto",
    window: Interval | Auto = "auto",
    tolerance: float | Auto = "auto",
    max_degree: int | Auto | None = "auto",
    **options: Unpack[TrialOptions],
) -> Stability:
    """Repeat both clusterings on disturbed copies of the points, and measure what changes.

    Twins are merged, and "auto" values fixed, on the clean data. Equal seeds give equal results for any
    `n_jobs`. The other arguments are those of `compare`.

    Parameters
    ----------
    noise : list of float or "auto"
        The levels. "auto" rises by 1, 2, 5, 10, … until both methods have an adjusted Rand index under 0.25, in
        degrees for angles, and otherwise in small parts of the window's width or of a link's radius, up to half of that.
    kind : "move", "rescaled", "gaussian", "drop" or callable
        "move" turns each vector by exactly the level in degrees or, in another metric, moves it that far; in
        a distance matrix it moves each entry. "rescaled" does so too, and reads distances by their rank, so that
        ε and the window keep their numbers of neighbours. "gaussian" adds noise of that deviation to each coordinate.
        "drop" removes that share of the points. A function `f(points, level, rng)` returns moved points.
    against : optional
        A second embedding or sample, in place of noise. Each trial takes a random half of both, and rescales.
    match : "auto", "words", "rows" or "nearest"
        Which point of `against` stands for a point of X. "auto" is "words", or else the only one that fits.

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
    whole = _points(fixed, X)
    if callable(kind) and persistent.checkpoint is not None:
        raise ValueError("a checkpoint cannot tell whether noise given as a function has changed")
    largest, seed = disturbances.largest_level(kind, whole.metric), checks.seed(random_state)
    levels, second = None if checks.is_auto(noise) else _levels(noise, largest), None
    job = {"noise": levels, "n_trials": n_trials, "random_state": seed, "kind": kind}
    if against is not None:
        if levels is not None or kind != "move":
            raise ValueError("against= takes the place of noise, so give neither noise nor kind with it")
        other = _points(fixed, against)
        levels, second = np.array([0.5]), Second.of((X, against), whole, other, match)
        job |= {"against": fingerprint([other.given, second.ours, second.theirs]), "shared": len(second.ours)}
    with persistent.links(whole, not checks.is_auto(epsilon), epsilon=epsilon, **job) as link:
        link = fit_both(
            fixed, persistent, replace(link, cloud=PointCloud.of_distinct(whole.space, whole.metric))
        )
        clean = outcome(link, fixed.epsilon_, persistent)
        clean = clean._replace(link=replace(link, work=link.work.inner(), guessed=False))
        shared = clean, near_pairs(link)[0], kind, second, seed
        ladder = _auto_levels(kind, whole, persistent) if levels is None else levels
        ladder, results = ladder[ladder <= largest], list[tuple[dict[str, Any], Array]]()
        for stage in [ladder[:3], *ladder[3:, None]] if levels is None else [levels]:
            blocks = [(level, number) for level in stage.tolist() for number in range(n_trials)]
            try:
                # What a fit says of a disturbed copy would be read as said of the data.
                with warnings.catch_warnings(action="ignore", category=UserWarning):
                    results += list(link.work.map("Running trials", trial, shared, blocks, len(blocks)))
            except checks.BudgetError as fault:
                if not results:
                    raise
                warnings.warn(f"the levels of noise stop before {stage[0]:g}: {fault}", stacklevel=2)
                break
            last = [[figures["ari_fixed"], figures["ari_persistent"]] for figures, _ in results[-n_trials:]]
            if np.mean(last, axis=0).max() < _BROKEN:
                break
    levels = ladder[: len(results) // n_trials]
    parameters = fixed._parameters() | persistent._parameters() | job | {"noise": levels}
    changed = np.array([points for _, points in results]).reshape(len(levels), n_trials, -1)
    shares = np.ma.masked_less(changed, 0).mean(axis=1).filled(np.nan)
    return Stability(
        levels, whole.metric, parameters, [figures for figures, _ in results], shares, whole.rows
    )


def _points(model: LocalHomology, X: Data) -> PointCloud:
    if not isinstance(cloud := model.read(X), PointCloud):
        raise ValueError("a stability experiment needs points to move: vectors or a dense distance matrix")
    return cloud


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
    data, steps = cloud.space.data, _STEPS
    if kind == "drop":
        return _STEPS / 100
    if has_strata(model):
        # Beyond half its radius a link holds noise of full dimension, whose homology takes minutes.
        size, steps = float(np.median(model.radii_)) / 20, _STEPS[:4]
    else:
        size = 1.0 if cloud.metric == "angular" else (model.window_[1] - model.window_[0]) / 50
    if kind == "gaussian" and cloud.metric != "precomputed":
        # The deviation of a coordinate at which a point moves about as far as under "move".
        if cloud.metric in DIRECTIONAL:
            size = disturbances.angle_of(size, cloud.metric) * np.median(np.linalg.norm(data, axis=1))
        size /= data.shape[1] ** 0.5
    size = float(f"{size:.1g}")
    return np.array([float(f"{step * size:.2g}") for step in steps])
