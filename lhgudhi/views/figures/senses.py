"""The uses or the neighbourhood of a word, coloured by sense."""

from typing import cast

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.views.figures.link_layout import link_layout
from lhgudhi.views.figures.links import draw_graph
from lhgudhi.views.figures.style import COLOURS, GREY, PLAIN, Axes, axes, expect
from lhgudhi.views.text import short
from lhgudhi.words.senses.contextual import ContextualSenses
from lhgudhi.words.senses.corpus import TextSenses
from lhgudhi.words.senses.static import WordSenses


def plot_senses(
    model: ContextualSenses | TextSenses | WordSenses,
    word: str | None = None,
    n_words: int = 12,
    ax: "Axes | None" = None,
) -> Axes:
    """A word's senses.

    For `ContextualSenses`, the uses in the plane beside the barcode and its cut. For `TextSenses`, such a row
    for each word, or for `word` alone. For `WordSenses`, the nearest `n_words` of each sense of `word`, with
    the edges that the filtration has among them. Of several panels, the first is returned.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_senses(lh.WordSenses(n_senses=2).fit(lh.load_embedding("sample:bank")), "bank", 5)
    """
    expect(model, ContextualSenses, TextSenses, WordSenses)
    if isinstance(model, TextSenses):
        words = model.models if word is None else [word]
        return _rows([cast(ContextualSenses, model[name]) for name in words], ax)
    if isinstance(model, ContextualSenses):
        return _rows([model], ax)
    if word is None:
        raise TypeError("say which word to draw: plot_senses(model, word)")
    senses = model.senses(word)
    names, groups, edges = model.neighborhood(word, n_words)
    ax, positions = axes(ax, (9, 7)), _layout(groups, edges)
    for number, sense in enumerate(senses):
        label = f"sense {short(sense.name)}: {len(sense.words)} word{'s' * (len(sense.words) != 1)}"
        ax.plot([], [], "o", color=COLOURS[number % len(COLOURS)], label=label)
    if senses:
        _legend(ax, 4)
    ax.set_title(f"Sense candidates of “{short(word)}”, from the {model.filtration_} filtration", **PLAIN)
    colours = [COLOURS[group % len(COLOURS)] for group in groups]
    draw_graph(ax, positions, edges, colours, dict(enumerate(names)))
    return ax


def _legend(ax: Axes, columns: int) -> None:
    legend = ax.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=columns, fontsize=9)
    for text in legend.get_texts():
        text.set(**PLAIN)


def _rows(models: list[ContextualSenses], ax: "Axes | None") -> Axes:
    ax = axes(ax, (12, 4.5 * len(models)))
    cell = ax.get_subplotspec()
    if cell is None:
        raise ValueError("ax must be a subplot, as it is divided into panels")
    grid = cell.subgridspec(len(models), 2, width_ratios=(3, 2))
    ax.set_subplotspec(grid[0, 0])
    for row, model in enumerate(models):
        _draw_uses(axes(ax.figure.add_subplot(grid[row, 0])) if row else ax, model)
        _draw_bars(axes(ax.figure.add_subplot(grid[row, 1])), model)
    return ax


def _draw_uses(ax: Axes, model: ContextualSenses) -> None:
    labels = model.use_labels_
    for number, sense in enumerate(model.senses_):
        turn, colour = divmod(number, len(COLOURS))
        x, y = model.positions_[labels == number].T
        name = f"{number}: {short(sense.name, 36)} ({sense.share:.0%})"
        ax.scatter(x, y, 18, COLOURS[colour], marker="o^s"[turn % 3], alpha=0.7, linewidths=0, label=name)
    _legend(ax, 2)
    of = "" if model.word_ is None else f" of “{short(model.word_)}”"
    ax.set_title(f"{len(labels):,} uses{of}, in their first two principal coordinates", **PLAIN)
    ax.set(xticks=[], yticks=[])


def _draw_bars(ax: Axes, model: ContextualSenses) -> None:
    deaths = model.bars_[:, 1]
    cut = [model.scale_] if np.isfinite(model.scale_) else []
    edge = 1.15 * max([*deaths[np.isfinite(deaths)], *cut, 0]) or 1
    colours, names = [GREY] * len(deaths), [""] * len(deaths)
    for number, sense in enumerate(model.senses_):
        bar = next(bar for bar, death in enumerate(deaths) if death == sense.bar[1] and not names[bar])
        colours[bar], names[bar] = COLOURS[number % len(COLOURS)], f"{number}: {short(sense.name, 30)}"
    ax.barh(range(len(deaths)), np.minimum(deaths, edge), 0.6, color=colours)
    ax.set_yticks(range(len(deaths)), names, fontsize=9, **PLAIN)
    ax.tick_params(left=False)
    for scale in cut:
        ax.axvline(scale, color="black", linestyle="--", linewidth=1)
    ax.set(xlim=(0, edge), ylim=(len(deaths) - 0.4, -0.6), xlabel="scale")
    ax.set_title(f"The barcode, cut at {model.scale_:.3g}")


def _layout(groups: Array, edges: Array) -> Array:
    # Unseen long edges hold each sense together where the words that join it are not drawn.
    lengths = np.where(groups[:, None] == groups, 1.7, 0.0)
    tails, heads = edges.T
    lengths[tails, heads] = lengths[heads, tails] = np.where(groups[tails] == groups[heads], 1, 3)
    pairs = np.argwhere(np.triu(lengths, 1))
    return link_layout(len(groups), pairs, lengths[tuple(pairs.T)])
