"""The map as a still picture, and three checks of frequency as its lens. Each takes and returns an `Axes`."""

from typing import Any

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.objects import as_embedding
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.mapper.graph import Mapper
from lhgudhi.mapper.nerve import power_law
from lhgudhi.views.figures.style import COLOURS, GREY, axes, expect, label_points
from lhgudhi.views.pages.word_map import node_positions, node_values

_NIGHT = "#11151c"
_SAMPLE = 1000


def plot_map(
    model: Mapper, color_by: str = "frequency", layout: str = "tsne", n_labels: int = 150, ax: Any = None
) -> Any:
    """The nodes, coloured by "frequency", "component" or "homology", in the "tsne" or the "graph" layout."""
    from matplotlib.colors import LinearSegmentedColormap

    expect(model, Mapper)
    values, places, ax = node_values(model, color_by), node_positions(model, layout), axes(ax, (11, 9))
    sizes = np.array(list(map(len, model.nodes_)))
    style = {"s": sizes / sizes.mean() * min(120, 60_000 / len(sizes)), "linewidths": 0, "alpha": 0.9}
    if color_by == "component":
        ax.scatter(*places.T, c=[COLOURS[value] if value < 6 else GREY for value in values], **style)
    else:
        shades = (
            LinearSegmentedColormap.from_list("", ["white", "#ff8a65", "#d7191c"])
            if color_by == "frequency"
            else "viridis"
        )
        name = "mean rank of frequency" if color_by == "frequency" else "mean total length of bars (degrees)"
        ax.figure.colorbar(
            ax.scatter(*places.T, c=values, cmap=shades, **style), ax=ax, shrink=0.5, label=name
        )
    ax.set(
        facecolor=_NIGHT,
        xticks=[],
        yticks=[],
        title=f"{len(model._rows):,} words in {len(sizes):,} nodes, by {color_by}",
    )
    # One candidate in each cell of a grid spreads the labels over the map.
    side = np.ceil(np.sqrt(1.3 * checks.integer("n_labels", n_labels, 0)))
    cells = ((places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-9) * side).astype(int)
    order = np.argsort(node_values(model, "frequency") / sizes, kind="stable")
    chosen = order[np.sort(np.unique(cells[order], axis=0, return_index=True)[1])][:n_labels]
    for label in label_points(
        ax, places[chosen], [model.node_words(node)[0] for node in chosen], 8, color="white"
    ):
        label.get_bbox_patch().set_facecolor(_NIGHT)
    return ax


def _words(source: Any) -> Embedding:
    if isinstance(source, Mapper):
        expect(source, Mapper)
        return source._embedding
    return as_embedding(source)


def plot_frequency_law(words: Any, ax: Any = None) -> Any:
    """Count against rank, with the fitted power law, for an embedding or a map that has real counts."""
    if (counts := _words(words).counts) is None:
        raise ValueError(
            "these vectors have no counts, so their frequency law is unknown; give counts to load_embedding"
        )
    (slope, intercept), ax = power_law(counts), axes(ax)
    ranks = np.arange(1, (counts > 0).sum() + 1)
    ax.loglog(ranks, np.sort(counts)[::-1][: len(ranks)], color=COLOURS[0], label="counts")
    ax.loglog(
        ranks,
        np.exp(intercept) * ranks**slope,
        "--",
        color=COLOURS[1],
        label=f"power law, exponent {slope:.2f}",
    )
    ax.set(xlabel="rank", ylabel="count", title="The frequency law")
    ax.legend(frameon=False)
    return ax


def _sampled_pairs(words: Embedding) -> tuple[Array, Array]:
    """The angles between all pairs of a sample, and their differences in rank."""
    if len(words) < 2:
        raise ValueError("one word has no distances to show")
    rows = np.random.default_rng(0).permutation(len(words))[:_SAMPLE]
    space, ranks = VectorSpace(words.vectors[rows], "angular"), words.ranks[rows]
    i, j = np.triu_indices(len(rows), 1)
    return space.between(i, space, j), np.abs(ranks[i] - ranks[j])


def plot_distances(words: Any, ax: Any = None) -> Any:
    """The histogram of the angles among 1,000 random words."""
    angles, ax = _sampled_pairs(_words(words))[0], axes(ax)
    ax.hist(angles, 80, color=COLOURS[0], log=True)
    ax.axvline(np.quantile(angles, 0.01), color=COLOURS[1], linestyle="--", label="closest 1%")
    ax.set(xlabel="angle (degrees)", ylabel="pairs", title="Distances in a random sample")
    ax.legend(fontsize=9, loc="upper left", framealpha=1)
    return ax


def plot_continuity(words: Any, ax: Any = None) -> Any:
    """Difference in frequency against distance, for the closest 1% of pairs. A good lens keeps it small."""
    (angles, gaps), ax = _sampled_pairs(_words(words)), axes(ax)
    close = np.argsort(angles)[: max(len(angles) // 100, 200)]
    groups = np.array_split(close, max(1, min(12, len(close) // 40)))
    ax.scatter(
        angles[close],
        gaps[close],
        5,
        COLOURS[5],
        alpha=0.5,
        linewidths=0,
        rasterized=True,
        label="close pairs",
    )
    ax.plot(
        *np.array([np.median([angles[group], gaps[group]], axis=1) for group in groups]).T,
        "o-",
        color=COLOURS[1],
        label="their median",
    )
    ax.axhline(np.median(gaps), color="black", linestyle="--", label="median of all pairs")
    ax.set(
        xlabel="angle (degrees)",
        ylabel="difference in rank of frequency",
        title="Are close words alike in frequency?",
    )
    ax.legend(fontsize=9, loc="upper left")
    return ax
