"""The neighbourhood of a word, coloured by sense."""

from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.views.figures.link_layout import link_layout
from lhgudhi.views.figures.links import draw_graph
from lhgudhi.views.figures.style import COLOURS, PLAIN, axes, expect, short
from lhgudhi.words.senses.static import WordSenses

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_senses(model: WordSenses, word: str, n_words: int = 12, ax: "Axes | None" = None) -> "Axes":
    """The nearest `n_words` of each sense, with the edges that the filtration has among them.

    Returns
    -------
    matplotlib.axes.Axes
        `ax`, or else the axes of a new figure.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> import matplotlib.pyplot as plt
    >>> ax = lh.plot_senses(lh.WordSenses(n_senses=2).fit(lh.load_embedding("sample:bank")), "bank", 5)
    >>> plt.close(ax.figure)
    """
    expect(model, WordSenses)
    senses = model.senses(word)
    names, groups, edges = model.neighborhood(word, n_words)
    ax, positions = axes(ax, (9, 7)), _layout(groups, edges)
    for number, sense in enumerate(senses):
        label = f"sense {short(sense.name)}: {len(sense.words)} word{'s' * (len(sense.words) != 1)}"
        ax.plot([], [], "o", color=COLOURS[number % len(COLOURS)], label=label)
    if senses:
        legend = ax.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, fontsize=9)
        for text in legend.get_texts():
            text.set(**PLAIN)
    ax.set_title(f"Sense candidates of “{short(word)}”, from the {model.filtration_} filtration", **PLAIN)
    colours = [COLOURS[group % len(COLOURS)] for group in groups]
    draw_graph(ax, positions, edges, colours, names, range(len(names)))
    return ax


def _layout(groups: Array, edges: Array) -> Array:
    # Unseen long edges hold each sense together where the words that join it are not drawn.
    lengths = np.where(groups[:, None] == groups, 1.7, 0.0)
    tails, heads = edges.T
    lengths[tails, heads] = lengths[heads, tails] = np.where(groups[tails] == groups[heads], 1, 3)
    pairs = np.argwhere(np.triu(lengths, 1))
    return link_layout(len(groups), pairs, lengths[tuple(pairs.T)])
