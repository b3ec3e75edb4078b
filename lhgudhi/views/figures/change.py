"""What changed between two embeddings: over all words, or around one."""

import numpy as np

from lhgudhi._runtime.types import Point
from lhgudhi.views.figures.style import COLOURS, GREY, Axes, axes, expect, label_points, titled
from lhgudhi.views.text import short
from lhgudhi.words.change import EmbeddingChange

_COLOURS = {"scattered": GREY, "kept": COLOURS[2], "lost": COLOURS[1], "gained": COLOURS[0]}
_MARKERS = {"scattered": ".", "kept": "o", "lost": "v", "gained": "^"}


def plot_change(result: EmbeddingChange, word: Point | None = None, ax: "Axes | None" = None) -> Axes:
    """Every word's change against its overlap; or, for one word, its neighbours' angles in both embeddings.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> a = lh.load_embedding("sample:bank")
    >>> b = lh.Embedding(a.words, a.vectors[:, :30])
    >>> ax = lh.plot_change(lh.compare_embeddings(a, b, 10), "bank")
    """
    expect(result, EmbeddingChange)
    return _all_words(result, ax) if word is None else _one_word(result, word, ax)


def _all_words(result: EmbeddingChange, ax: "Axes | None") -> Axes:
    ax, top = axes(ax, (8, 6.5)), result.top(20)
    ax.scatter(result.overlap, result.change, 6, GREY, alpha=0.4, linewidths=0, rasterized=True)
    for role in "lost", "gained":
        chosen = top[top["side"] == role]
        label = f"{role} a side"
        ax.plot(chosen["overlap"], chosen["change"], _MARKERS[role], color=_COLOURS[role], label=label)
    ax.set(xlabel="overlap: the share of neighbours kept", ylabel="change")
    titled(ax, f"{len(result.words):,} shared words, and the {len(top)} that changed most")
    label_points(ax, top[["overlap", "change"]].to_numpy(), list(top.index))
    return ax


def _one_word(result: EmbeddingChange, word: Point, ax: "Axes | None") -> Axes:
    neighbours, record = result.neighbors(word), result[word]
    ax, angles = axes(ax, (8, 6.5)), neighbours[["angle_a", "angle_b"]].to_numpy()
    ax.axvline(record["horizon_a"], color=GREY, linestyle=":", label="horizons")
    ax.axhline(record["horizon_b"], color=GREY, linestyle=":")
    for role, colour in _COLOURS.items():
        ax.plot(*angles[neighbours["role"] == role].T, _MARKERS[role], color=colour, label=role)
    ax.set(xlabel="angle in the first embedding (degrees)", ylabel="angle in the second (degrees)")
    ax.margins(0.08)
    name = result.words[result.rows.index(word)]
    titled(ax, f"The neighbours of “{short(name)}”: change {record['change']:.2f}")
    named = np.flatnonzero(neighbours["role"] != "scattered")[:80]
    label_points(ax, angles[named], list(neighbours.index[named]))
    return ax
