"""The neighbourhood of a word, coloured by sense."""

from typing import Any

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi.views.figures.link_layout import link_layout
from lhgudhi.views.figures.links import draw_graph
from lhgudhi.views.figures.style import COLOURS, PLAIN, axes, expect, short
from lhgudhi.words.senses.static import WordSenses


def plot_senses(model: WordSenses, word: str, n_words: int = 12, ax: Any = None) -> Any:
    """The nearest `n_words` of each sense, with the edges that the filtration has among them."""
    expect(model, WordSenses)
    senses, rows, count = model.senses(word), model._rows, checks.integer("n_words", n_words, 1, 100)
    around, _, link = model._graph.filtrations(np.array([model._row(word)]))
    # Sorted by place, so that each sense's nearest words are the first to get room for a label.
    words = sorted(
        (place, number, name)
        for number, sense in enumerate(senses)
        for place, name in enumerate(sense.words[:count])
    )
    groups, names = np.array([w[1] for w in words], int), [w[2] for w in words]
    shown = {point: at for at, point in enumerate(rows.points[rows.indices(names)])}
    edges = np.array([shown.get(point, -1) for point in around.members], int)[
        np.column_stack([link.tails, link.heads])
    ]
    edges = edges[(edges >= 0).all(axis=1)]
    # Unseen long edges hold each sense together where the words that join it are not drawn.
    lengths = np.where(groups[:, None] == groups, 1.7, 0.0)
    lengths[tuple(edges.T)] = lengths[tuple(edges.T[::-1])] = np.where(
        groups[edges[:, 0]] == groups[edges[:, 1]], 1, 3
    )
    pairs = np.argwhere(np.triu(lengths, 1))
    ax, positions = axes(ax, (9, 7)), link_layout(len(names), pairs, lengths[tuple(pairs.T)])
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
