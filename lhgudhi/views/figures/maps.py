"""The map as a still picture, and three checks of frequency as its lens. Each takes and returns an `Axes`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi.data.types import Vectors
from lhgudhi.mapper.diagnostics import frequency_law, sampled_pairs
from lhgudhi.mapper.graph import Mapper
from lhgudhi.views.figures.style import COLOURS, GREY, axes, expect, label_points

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_NIGHT = "#11151c"


def plot_map(
    model: Mapper,
    color_by: str = "frequency",
    layout: str = "tsne",
    n_labels: int = 150,
    ax: "Axes | None" = None,
) -> "Axes":
    """The nodes, coloured by "frequency", "component" or "homology", in the "tsne" or the "graph" layout.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_map(lh.WordMapper().fit(lh.load_embedding("sample:bank")), "component")
    """
    from matplotlib.colors import LinearSegmentedColormap

    expect(model, Mapper)
    values, places, ax = model.node_values(color_by), model.node_positions(layout), axes(ax, (11, 9))
    sizes = np.array(list(map(len, model.nodes_)))
    x, y = places.T
    style: dict[str, Any] = {
        "s": sizes / sizes.mean() * min(120, 60_000 / len(sizes)),
        "linewidths": 0,
        "alpha": 0.9,
    }
    if color_by == "component":
        ax.scatter(x, y, c=[COLOURS[value] if value < 6 else GREY for value in values], **style)
    else:
        shades: str | LinearSegmentedColormap = "viridis"
        name = "mean total length of bars (degrees)"
        if color_by == "frequency":
            shades = LinearSegmentedColormap.from_list("", ["white", "#ff8a65", "#d7191c"])
            name = "mean rank of frequency"
        dots = ax.scatter(x, y, c=values, cmap=shades, **style)
        ax.figure.colorbar(dots, ax=ax, shrink=0.5, label=name)
    ax.set(
        facecolor=_NIGHT,
        xticks=[],
        yticks=[],
        title=f"{len(model.rows):,} words in {len(sizes):,} nodes, by {color_by}",
    )
    # One candidate in each cell of a grid spreads the labels over the map.
    side = np.ceil(np.sqrt(1.3 * checks.integer("n_labels", n_labels, 0)))
    cells = ((places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-9) * side).astype(int)
    order = np.argsort(model.node_values("frequency") / sizes, kind="stable")
    chosen = order[np.sort(np.unique(cells[order], axis=0, return_index=True)[1])][:n_labels]
    names = [model.node_words(node)[0] for node in chosen]
    label_points(ax, places[chosen], names, 8, color="white", background=_NIGHT)
    return ax


def plot_frequency_law(words: Vectors | Mapper, ax: "Axes | None" = None) -> "Axes":
    """Count against rank, with the fitted power law, for an embedding or a map that has real counts.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> words = lh.Embedding(["the", "of", "owl"], [[1, 0], [0, 1], [1, 1]], counts=[60, 30, 20])
    >>> ax = lh.plot_frequency_law(words)
    >>> ax.lines[1].get_label()
    'power law, exponent -1.00'
    """
    law, ax = frequency_law(words), axes(ax)
    ax.loglog(law.ranks, law.counts, color=COLOURS[0], label="counts")
    ax.loglog(
        law.ranks, law.expected, "--", color=COLOURS[1], label=f"power law, exponent {law.exponent:.2f}"
    )
    ax.set(xlabel="rank", ylabel="count", title="The frequency law")
    ax.legend(frameon=False)
    return ax


def plot_distances(words: Vectors | Mapper, ax: "Axes | None" = None) -> "Axes":
    """The histogram of the angles among 1,000 random words.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_distances(lh.load_embedding("sample:bank"))
    """
    angles, ax = sampled_pairs(words).angles, axes(ax)
    ax.hist(angles, 80, color=COLOURS[0], log=True)
    ax.axvline(float(np.quantile(angles, 0.01)), color=COLOURS[1], linestyle="--", label="closest 1%")
    ax.set(xlabel="angle (degrees)", ylabel="pairs", title="Distances in a random sample")
    ax.legend(fontsize=9, loc="upper left", framealpha=1)
    return ax


def plot_continuity(words: Vectors | Mapper, ax: "Axes | None" = None) -> "Axes":
    """Difference in frequency against distance, for the closest 1% of pairs. A good lens keeps it small.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_continuity(lh.load_embedding("sample:bank"))
    """
    pairs, ax = sampled_pairs(words), axes(ax)
    close = pairs.closest()
    ax.scatter(
        close.angles, close.gaps, 5, COLOURS[5], alpha=0.5, linewidths=0, rasterized=True, label="close pairs"
    )
    ax.plot(*close.medians(), "o-", color=COLOURS[1], label="their median")
    ax.axhline(float(np.median(pairs.gaps)), color="black", linestyle="--", label="median of all pairs")
    ax.set(
        xlabel="angle (degrees)",
        ylabel="difference in rank of frequency",
        title="Are close words alike in frequency?",
    )
    ax.legend(fontsize=9, loc="upper left")
    return ax
