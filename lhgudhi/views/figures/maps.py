"""The map as a still picture, and three checks of frequency as its lens. Each takes and returns an `Axes`."""

from typing import Any

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.objects import as_embedding
from lhgudhi.data.types import Vectors
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.mapper.graph import Mapper
from lhgudhi.mapper.nerve import power_law
from lhgudhi.views.figures.style import COLOURS, GREY, Axes, axes, expect, label_points

_NIGHT = "#11151c"


def plot_map(
    model: Mapper,
    color_by: str = "frequency",
    layout: str = "tsne",
    n_labels: int = 150,
    ax: "Axes | None" = None,
) -> Axes:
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
    areas = sizes / sizes.mean() * min(120, 60_000 / len(sizes))
    style: dict[str, Any] = {"s": areas, "linewidths": 0, "alpha": 0.9}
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
    ax.set(facecolor=_NIGHT, xticks=[], yticks=[])
    ax.set_title(f"{len(model.rows):,} words in {len(sizes):,} nodes, by {color_by}")
    # One candidate in each cell of a grid spreads the labels over the map.
    side = np.ceil(np.sqrt(1.3 * checks.integer("n_labels", n_labels, 0)))
    cells = ((places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-9) * side).astype(int)
    order = np.argsort(model.node_values("frequency") / sizes, kind="stable")
    chosen = order[np.sort(np.unique(cells[order], axis=0, return_index=True)[1])][:n_labels]
    names = [model.node_words(node)[0] for node in chosen]
    label_points(ax, places[chosen], names, 8, color="white", background=_NIGHT)
    return ax


def plot_frequency_law(words: Vectors | Mapper, ax: "Axes | None" = None) -> Axes:
    """Count against rank, with the fitted power law, for an embedding or a map that has real counts.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> words = lh.Embedding(["the", "of", "owl"], [[1, 0], [0, 1], [1, 1]], counts=[60, 30, 20])
    >>> ax = lh.plot_frequency_law(words)
    >>> ax.lines[1].get_label()
    'power law, exponent -1.00'
    """
    if (counts := _embedding(words).counts) is None:
        raise ValueError(
            "these vectors have no counts, so their frequency law is unknown; give counts to load_embedding"
        )
    (slope, intercept), falling, ax = power_law(counts), np.sort(counts[counts > 0])[::-1], axes(ax)
    ranks = np.arange(1, len(falling) + 1)
    ax.loglog(ranks, falling, color=COLOURS[0], label="counts")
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


def plot_distances(words: Vectors | Mapper, ax: "Axes | None" = None) -> Axes:
    """The histogram of the angles among 1,000 random words.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_distances(lh.load_embedding("sample:bank"))
    """
    angles, ax = _sampled_pairs(_embedding(words))[1], axes(ax)
    ax.hist(angles, 80, color=COLOURS[0], log=True)
    ax.axvline(float(np.quantile(angles, 0.01)), color=COLOURS[1], linestyle="--", label="closest 1%")
    ax.set(xlabel="angle (degrees)", ylabel="pairs", title="Distances in a random sample")
    ax.legend(fontsize=9, loc="upper left", framealpha=1)
    return ax


def plot_continuity(words: Vectors | Mapper, ax: "Axes | None" = None) -> Axes:
    """Difference in frequency against distance, for the closest 1% of pairs. A good lens keeps it small.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_continuity(lh.load_embedding("sample:bank"))
    """
    embedding = _embedding(words)
    (pairs, angles), ranks, ax = _sampled_pairs(embedding), embedding.ranks, axes(ax)
    gaps = np.ptp(ranks[pairs], axis=0)
    close = np.column_stack([angles, gaps])[np.argsort(angles)[: max(len(angles) // 100, 200)]]
    medians = np.array(
        [np.median(run, axis=0) for run in np.array_split(close, np.clip(len(close) // 40, 1, 12))]
    )
    ax.scatter(close[:, 0], close[:, 1], 5, COLOURS[5], alpha=0.5, lw=0, rasterized=True, label="close pairs")
    ax.plot(*medians.T, "o-", color=COLOURS[1], label="their median")
    ax.axhline(float(np.median(gaps)), color="black", linestyle="--", label="median of all pairs")
    ax.set(xlabel="angle (degrees)", ylabel="difference in rank of frequency")
    ax.set_title("Are close words alike in frequency?")
    ax.legend(fontsize=9, loc="upper left")
    return ax


def _embedding(source: Vectors | Mapper) -> Embedding:
    if not isinstance(source, Mapper):
        return as_embedding(source)
    expect(source, Mapper)
    return source.embedding_


def _sampled_pairs(words: Embedding) -> tuple[Array, Array]:
    """The rows of all pairs among 1,000 random words, and their angles."""
    if len(words) < 2:
        raise ValueError("one word has no distances to show")
    rows = np.random.default_rng(0).permutation(len(words))[:1000]
    space, (i, j) = VectorSpace(words.vectors[rows], "angular"), np.triu_indices(len(rows), 1)
    return rows[[i, j]], space.between(i, space, j)
