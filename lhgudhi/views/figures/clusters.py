"""Figures of whole clusterings: the merge tree, the comparison, stability. Each takes and returns an `Axes`."""

from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi.estimators.clustering import PersistentLocalClustering
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.experiments.stability import METHODS, Stability
from lhgudhi.experiments.summaries import first_merges
from lhgudhi.views.figures.strata import plot_strata
from lhgudhi.views.figures.style import COLOURS, GREY, PLAIN, axes, distance_unit, expect, titled, unit
from lhgudhi.views.text import short

if TYPE_CHECKING:
    from matplotlib.axes import Axes


STABILITY_PANELS = "labels", "clusters", "barcodes", "heights", "betti", "rest"


def stability_panels(result: Stability) -> tuple[str, ...]:
    """The panels that have something to show of this result, as many as fill rows of two."""
    if result.trials["height_shift"].isna().all():
        return "labels", "rest", "clusters", "barcodes"
    return "labels", "rest", "clusters", "betti", "barcodes", "heights"


def plot_merge_tree(
    model: PersistentLocalClustering | Comparison, n_leaves: int = 40, ax: "Axes | None" = None
) -> "Axes":
    """The merge tree among the points that merge first; at most a third of them come from one cluster.

    Returns
    -------
    matplotlib.axes.Axes
        `ax`, or else the axes of a new figure.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> import matplotlib.pyplot as plt
    >>> model = lh.PersistentLocalClustering().fit(lh.load_embedding("sample:bank"))
    >>> ax = lh.plot_merge_tree(model, n_leaves=10)
    >>> plt.close(ax.figure)
    """
    from scipy.cluster.hierarchy import dendrogram

    expect(model, PersistentLocalClustering, Comparison)
    model = model.persistent if isinstance(model, Comparison) else model
    rows = model.rows
    leaves, tree = first_merges(model, checks.integer("n_leaves", n_leaves, 2, 500))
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
    part = f" of {len(leaves)} of the {len(rows):,} points" if len(leaves) < len(rows) else ""
    titled(ax, f"Merge tree{part}")
    return ax


def plot_comparison(both: Comparison, ax: "Axes | None" = None) -> "Axes":
    """How the fixed-ε result changes across the window or, with shell links, both methods' strata on the cloud.

    The two clouds are drawn side by side in the `child_axes` of `ax`. They need points with coordinates.

    Returns
    -------
    matplotlib.axes.Axes
        `ax`, or else the axes of a new figure.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> import matplotlib.pyplot as plt
    >>> ax = lh.plot_comparison(lh.compare(lh.load_embedding("sample:bank")))
    >>> plt.close(ax.figure)
    """
    expect(both, Comparison)
    if shows_clouds(both):
        return _draw_clouds(both, axes(ax, (12, 6.5)))
    ax, frame = axes(ax), both.across_window
    if frame.empty:
        raise ValueError("this comparison was made with n_scales=0, so it has no scales to show")
    names = {
        "ari_with_fixed": "agreement with the chosen ε (ARI)",
        "ari_with_persistent": "agreement with persistent clusters (ARI)",
        "singleton_share": "share of points that are alone",
        "betti_changed": "share whose Betti numbers changed",
    }
    for (column, name), colour, marker in zip(names.items(), COLOURS, "os^d"):
        ax.plot(frame.index, frame[column], color=colour, marker=marker, label=name)
    if np.isfinite(both.fixed.epsilon_):
        ax.axvline(both.fixed.epsilon_, color=GREY, linestyle="--", label="chosen ε")
    ax.set(
        xlabel=f"ε ({unit(both)})",
        ylabel="index or share",
        ylim=(-0.05, 1.05),
        title="Fixed-ε clusters across the window",
    )
    ax.legend(frameon=False, fontsize=8, loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2)
    return ax


def shows_clouds(both: Comparison) -> bool:
    return both.link_ == "shell" and both.persistent.points_ is not None


def _draw_clouds(both: Comparison, ax: "Axes") -> "Axes":
    points, (low, high) = both.persistent.points_, both.persistent.window_
    assert points is not None
    methods = {
        f"Fixed ε = {both.fixed.epsilon_:.3g}": both.fixed,
        f"Persistent, {low:.3g} to {high:.3g}": both.persistent,
    }
    ax.set_axis_off()
    for left, (name, model) in zip((0.03, 0.53), methods.items()):
        half = ax.inset_axes((left, 0.22, 0.42, 0.68), projection="3d" if points.shape[1] > 2 else None)
        plot_strata(model, ax=half)
        half.set_title(f"{name}\n{half.get_title()}")
    return ax


def plot_stability(result: Stability, panel: str = "labels", ax: "Axes | None" = None) -> "Axes":
    """Means over the trials, with a band of one standard deviation.

    `panel` is "labels", "rest" (the same without the largest cluster), "clusters", "barcodes", "heights" or "betti".

    Returns
    -------
    matplotlib.axes.Axes
        `ax`, or else the axes of a new figure.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> import matplotlib.pyplot as plt
    >>> result = lh.stability(lh.load_embedding("sample:bank"), [1, 2], n_trials=2)
    >>> ax = lh.plot_stability(result, "barcodes")
    >>> plt.close(ax.figure)
    """
    expect(result, Stability)

    def methods(column: str) -> list[tuple[str, str, str, str]]:
        colours = COLOURS[1], COLOURS[0], COLOURS[2], "black", COLOURS[1], COLOURS[0]
        lines = "o-", "o-", "d-", "^--", "s:", "s:"
        return list(zip(map(column.format, METHODS), METHODS.values(), colours, lines))

    def bounded(shift: str, bound: str, name: str) -> list[tuple[str, str, str, str]]:
        return [(shift, "largest shift", COLOURS[0], "o-"), (bound, f"bound {name}", "black", "^--")]

    title, quantity, curves = {
        "labels": ("Labels under noise", "adjusted Rand index with the clean labels", methods("ari_{}")),
        "rest": (
            "Labels outside the largest cluster",
            "adjusted Rand index with the clean labels",
            methods("ari_{}_rest"),
        ),
        "clusters": ("Clusters under noise", "number of clusters", methods("clusters_{}")),
        "barcodes": (
            "Barcodes under noise",
            f"bottleneck distance ({unit(result)})",
            [*bounded("barcode_shift", "t", "t"), ("mean_barcode_shift", "mean shift", COLOURS[2], "s-")],
        ),
        "heights": (
            "Merge heights under noise",
            f"shift ({unit(result)})",
            bounded("height_shift", "height_bound", "2t"),
        ),
        "betti": (
            "Betti numbers under noise",
            "share of points that changed",
            [("betti_changed", "fixed ε", COLOURS[1], "o-")],
        ),
    }[checks.choice("panel", panel, STABILITY_PANELS)]
    ax, summary = axes(ax), result.summary.sort_index()
    for column, name, colour, line in curves:
        if column in summary and summary[column].notna().any():
            mean, spread = summary[column], summary[f"{column}_std"]
            ax.plot(summary.index, mean, line, color=colour, label=name, markersize=4)
            ax.fill_between(
                summary.index, mean - spread, mean + spread, color=colour, alpha=0.12, linewidth=0
            )
    kinds = {
        "move": f"noise ({distance_unit(result)})",
        "gaussian": "deviation of each coordinate",
        "drop": "share of points dropped",
    }
    ax.set(xlabel=kinds.get(result.parameters["kind"], "level of noise"), ylabel=quantity, title=title)
    ax.set_ylim(
        min(0, ax.get_ylim()[0]), 1.03 if panel in ("labels", "rest", "betti") else 1.05 * ax.get_ylim()[1]
    )
    if ax.lines:
        ax.legend(frameon=False, fontsize=8)
    else:
        ax.text(0.5, 0.5, "not measured in this experiment", ha="center", transform=ax.transAxes)
    return ax
