"""Figures of whole clusterings: the merge tree, the comparison, stability. Each takes and returns an `Axes`."""

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.experiments.agreement import METHODS
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.experiments.stability import Stability
from lhgudhi.results.base import has_strata
from lhgudhi.topology.single_linkage import merge_heights
from lhgudhi.views.figures.strata import plot_strata
from lhgudhi.views.figures.style import COLOURS, GREY, PLAIN, Axes, axes, distance_unit, expect, titled, unit
from lhgudhi.views.text import short

WINDOW_CURVES = {
    "ari_with_fixed": "ARI with chosen ε",
    "ari_with_persistent": "ARI with persistent",
    "singleton_share": "share alone",
    "betti_changed": "Betti changed",
}


def _methods(column: str) -> dict[str, str]:
    return {column.format(method): name for method, name in METHODS.items()}


# For each panel: its title, its quantity, and the name of each column's curve.
STABILITY_PANELS = {
    "labels": ("Agreement with clean labels", "ARI", _methods("ari_{}")),
    "difference": (
        "Persistent minus fixed ε",
        "ARI (95% interval)",
        {"": "persistent", "matched_": METHODS["matched"]},
    ),
    "rest": ("Outside the largest cluster", "ARI", _methods("ari_{}_rest")),
    "clusters": ("Number of clusters", "clusters", _methods("clusters_{}")),
    "barcodes": (
        "Barcodes",
        "shift ({})",
        {"barcode_shift": "largest", "t": "bound t", "mean_barcode_shift": "mean"},
    ),
    "heights": ("Merge heights", "shift ({})", {"height_shift": "largest", "height_bound": "bound 2t"}),
    "betti": ("Betti numbers at ε", "share changed", {"betti_changed": "fixed ε"}),
}


def noise_axis(result: Stability) -> str:
    kinds = dict.fromkeys(["move", "rescaled"], f"noise ({distance_unit(result)})")
    kinds |= {"gaussian": "deviation of each coordinate", "drop": "share of points dropped"}
    return "a second input" if result.is_against else kinds.get(result.parameters["kind"], "level of noise")


def stability_panels(result: Stability) -> tuple[str, ...]:
    """The panels that have something to show of this result, as many as fill rows of two."""
    return tuple(STABILITY_PANELS)[: 4 if result.trials["height_shift"].isna().all() else 6]


def plot_merge_tree(
    model: PersistentLocalClustering | Comparison, n_leaves: int = 40, ax: "Axes | None" = None
) -> Axes:
    """The merge tree among the points that merge first; at most a third of them come from one cluster.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> model = lh.PersistentLocalClustering().fit(lh.load_embedding("sample:bank"))
    >>> ax = lh.plot_merge_tree(model, n_leaves=10)
    """
    from scipy.cluster.hierarchy import dendrogram, linkage

    expect(model, PersistentLocalClustering, Comparison)
    model = model.persistent if isinstance(model, Comparison) else model
    rows = model.rows
    leaves = _first_merged(model, checks.integer("n_leaves", n_leaves, 2, 500))
    firsts, seconds = np.triu_indices(len(leaves), 1)
    tree = linkage(merge_heights(model.linkage_, leaves[firsts], leaves[seconds]))
    members = list(leaves)
    for left in tree[:, 0]:
        members.append(members[int(left)])
    sizes = np.bincount(model.labels_[leaves])
    clusters = np.flatnonzero(sizes > 1).tolist()

    def colour(row: int) -> str:
        return COLOURS[clusters.index(model.labels_[row]) % 6] if sizes[model.labels_[row]] > 1 else GREY

    def branch(node: int) -> str:
        return colour(members[node]) if tree[node - len(leaves), 2] <= model.tolerance_ else GREY

    ax = axes(ax, (7, 1.5 + 0.17 * len(leaves)))
    order = dendrogram(tree, orientation="right", no_labels=True, link_color_func=branch, ax=ax)["leaves"]
    places, shown = 5 + 10 * np.arange(len(order)), leaves[order]
    ax.set_yticks(places, [short(rows.name(row)) for row in shown], size=8, **PLAIN)
    ax.scatter(np.zeros(len(shown)), places, s=14, c=list(map(colour, shown)), zorder=3)
    ax.axvline(model.tolerance_, color="black", linewidth=0.8, linestyle="--", label="tolerance")
    top = max(tree[:, 2].max(), min(model.tolerance_, float(np.ptp(model.window_)))) or 1
    ax.set(xlabel=f"merge height ({unit(model)})", xlim=(-0.02 * top, 1.05 * top))
    part = f": {len(leaves)} of {len(rows):,}" if len(leaves) < len(rows) else ""
    titled(ax, f"Merge tree{part}")
    return ax


def _first_merged(model: PersistentLocalClustering, count: int) -> Array:
    """The `count` rows that merge first. A cluster gives over a third only if others have no more."""
    if len(model.rows) < 2:
        raise ValueError("one point has no merge tree")
    nodes = model.linkage_[:, :2].astype(int).ravel()
    early = nodes[nodes < len(model.rows)]
    surplus = pd.Series(early).groupby(model.labels_[early]).cumcount() >= count // 3
    return early[np.argsort(surplus.to_numpy(), kind="stable")[:count]]


def plot_comparison(both: Comparison, ax: "Axes | None" = None) -> Axes:
    """How the fixed-ε result changes across the window or, with strata, both methods' strata on the cloud.

    The two clouds are drawn side by side in the `child_axes` of `ax`. They need points with coordinates.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_comparison(lh.compare(lh.load_embedding("sample:bank")))
    """
    expect(both, Comparison)
    if has_strata(both) and both.persistent.points_ is not None:
        return _draw_clouds(both, axes(ax, (12, 6.5)))
    ax, frame = axes(ax), both.across_window
    if frame.empty:
        raise ValueError("this comparison was made with n_scales=0, so it has no scales to show")
    for (column, name), colour, marker in zip(WINDOW_CURVES.items(), COLOURS, "os^d"):
        ax.plot(frame.index, frame[column], color=colour, marker=marker, markersize=4, label=name)
    if np.isfinite(both.fixed.epsilon_):
        ax.axvline(both.fixed.epsilon_, color=GREY, linestyle="--", label="chosen ε")
    ax.set(xlabel=f"ε ({unit(both)})", ylabel="index or share", ylim=(-0.05, 1.05))
    titled(ax, "Fixed ε across the window")
    return ax


def _draw_clouds(both: Comparison, ax: Axes) -> Axes:
    points, (low, high) = both.persistent.points_, both.persistent.window_
    assert points is not None
    methods = {
        f"Fixed ε = {both.fixed.epsilon_:.3g}": both.fixed,
        f"Persistent, {low:.3g} to {high:.3g}": both.persistent,
    }
    ax.set_axis_off()
    narrow = ax.bbox.width < 5 * ax.figure.dpi
    for left, (name, model) in zip((0.03, 0.53), methods.items()):
        place = (left, 0, 0.44, 0.85) if narrow else (left, 0.22, 0.42, 0.68)
        half = ax.inset_axes(place, projection="3d" if points.shape[1] > 2 else None)
        plot_strata(model, ax=half)
        half.set_title(f"{name}\n{half.get_title()}")
        if narrow:  # a column has room for the clouds and their names alone
            half.set_title(name, size=9)
            half.set_axis_off()
            half.legend([], [], frameon=False)
    return ax


def plot_stability(result: Stability, panel: str = "labels", ax: "Axes | None" = None) -> Axes:
    """Means over the trials, with a band of one standard deviation.

    `panel` is "labels", "rest" (the same without the largest cluster), "clusters", "barcodes", "heights", "betti",
    or "difference": persistent minus fixed, with its 95% interval.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> result = lh.stability(lh.load_embedding("sample:bank"), [1, 2], n_trials=2)
    >>> ax = lh.plot_stability(result, "barcodes")
    """
    expect(result, Stability)
    title, quantity, curves = STABILITY_PANELS[checks.choice("panel", panel, tuple(STABILITY_PANELS))]
    ax, summary, paired = axes(ax), result.summary.sort_index(), result.paired.sort_index()
    styles = list(zip((COLOURS[1], COLOURS[0], COLOURS[2], "black"), ("s-", "o-", "d-", "^--")))
    for place, (column, name) in enumerate(curves.items()):
        if panel == "difference":
            mean, low, high = (paired[column + part] for part in ("difference", "low", "high"))
        elif column in summary and (mean := summary[column]).notna().any():
            low, high = mean - summary[f"{column}_std"], mean + summary[f"{column}_std"]
        else:
            continue
        colour, line = styles[3 if name.startswith("bound") else place + (panel == "difference")]
        if len(summary) == 1:  # a band needs two levels
            ax.errorbar([place], mean, high - mean, fmt=line[0], color=colour, label=name)
        else:
            ax.plot(summary.index, mean, line, color=colour, label=name, markersize=4)
            ax.fill_between(summary.index, low, high, color=colour, alpha=0.12, linewidth=0)
    ax.set(xlabel=noise_axis(result), ylabel=quantity.format(unit(result)))
    if len(summary) == 1:
        ax.set_xticks([(len(curves) - 1) / 2], [] if result.is_against else [f"{result.noise[0]:g}"])
    elif 0 < 10 * result.noise.min() <= result.noise.max():
        ax.set_xscale("log")
        ax.set_xticks(result.noise, [f"{level:g}" for level in result.noise], size=8)
        ax.minorticks_off()
    if not ax.lines:
        ax.text(0.5, 0.5, "not measured here", ha="center", transform=ax.transAxes)
    elif panel == "difference":
        ax.axhline(0, color=GREY, linewidth=0.8)
    titled(ax, title)
    return ax
