"""Figures of one word: its link, its barcode, its Betti numbers. Each takes and returns an `Axes`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.types import Point, Points
from lhgudhi.estimators.pairwise import WithBarcodes
from lhgudhi.experiments.sweep import Sweep
from lhgudhi.results.base import has_strata
from lhgudhi.views.figures.link_layout import link_layout
from lhgudhi.views.figures.strata import placed
from lhgudhi.views.figures.style import COLOURS, GREY, PLAIN, Axes, axes, expect, label_points, titled, unit
from lhgudhi.views.text import short
from lhgudhi.words.explanation import Bar, Explanation

_MOST_BARS = 40


def draw_graph(
    ax: Axes, positions: Array, edges: Array, colours: list[str], labels: Mapping[int, Point]
) -> None:
    """A graph with labels at some places, the most important first, as far as there is room."""
    from matplotlib.collections import LineCollection

    alpha = min(0.8, 8 / np.sqrt(len(edges) + 1))
    ax.add_collection(LineCollection(list(positions[edges]), colors=GREY, linewidths=0.7, alpha=alpha))
    x, y = positions.T
    ax.scatter(x, y, c=colours or None, s=42, zorder=3, edgecolors="white", linewidths=0.6)
    ax.set(xlim=(-0.12, 1.12), ylim=(-0.08, 1.08))
    ax.set_axis_off()
    label_points(ax, positions[list(labels)], list(labels.values()))


def plot_link(explanation: Explanation, highlight: Points = "components", ax: "Axes | None" = None) -> Axes:
    """The link at ε as a labelled graph or, if it is a cone or a shell with coordinates, where it lies in the cloud.

    `highlight` is "components", "loops", the index of one of `explanation.cycles`, or a loop of words.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_link(lh.explain(lh.load_embedding("sample:bank"), "bank", 69))
    """
    expect(explanation, Explanation)
    size, edges = explanation.graph()
    words: list[Point] = list(explanation.neighbors[:size])
    named = _loops(explanation, highlight)
    if missing := [word for loop in named for word in loop if word not in words]:
        raise ValueError(f"{missing[0]!r} is not in the link at this scale")
    loops = [[words.index(word) for word in loop] for loop in named]
    labels = components(size, *edges.T)
    if explanation.positions is None:
        positions, ax = link_layout(size, edges, np.ones(len(edges))), axes(ax, (7.5, 5.5))
    else:
        positions, ax = _draw_shell(explanation, ax)
    colours = [GREY if loops else COLOURS[label % len(COLOURS)] for label in labels]
    for number, loop in enumerate(loops):
        colour = COLOURS[(number + 1) % len(COLOURS)]
        ax.plot(*positions[[*loop, loop[0]]].T, ["-", "--", ":"][number % 3], color=colour, linewidth=2.5)
        colours = [colour if place in loop else old for place, old in enumerate(colours)]
    kind = explanation.link_.capitalize() if has_strata(explanation) else "Link"
    title = f"{kind} of {_subject(explanation, explanation.word)} at ε = {explanation.epsilon:.4g}{explanation.unit}"
    ax.set_title(title + ("" if size else ": empty"), **PLAIN)
    if explanation.positions is not None:
        dots: dict[str, Any] = {"c": colours or None, "s": 16, "zorder": 3}
        ax.scatter(*positions.T, **dots)
        return ax
    marked, sizes = {place for loop in loops for place in loop}, np.bincount(labels)[labels]
    order = sorted(range(size), key=lambda place: (place not in marked, sizes[place]))
    draw_graph(ax, positions, edges, colours, {place: words[place] for place in order[:80]})
    return ax


def _subject(result: Explanation | Sweep | WithBarcodes, word: Point) -> str:
    return f"point {word}" if result.rows.words is None else f"“{short(word)}”"


def _draw_shell(shell: Explanation, ax: "Axes | None") -> tuple[Array, Axes]:
    """The centre and the edges. Returns the places of the points that have entered."""
    assert shell.centre is not None and shell.positions is not None
    size, edges = shell.graph()
    places, ax = placed(np.vstack([shell.centre, shell.positions]), ax)
    centre, entered = places[:1], places[1 : size + 1]
    # One line, broken after each edge.
    path = np.pad(entered[edges].astype(float), [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)
    alpha = min(0.8, 7 / np.sqrt(len(edges) + 1))
    ax.plot(*path.reshape(-1, places.shape[1]).T, color=GREY, linewidth=0.6, alpha=alpha, zorder=1)
    ax.plot(*centre.T, "*", color="black", markersize=11, label=f"centre; radius {shell.radius:.3g}")
    # A cube, so that a flat shell looks flat.
    reach = 1.05 * np.abs(places - centre).max() or 1
    ax.set(**{f"{axis}lim": (mid - reach, mid + reach) for axis, mid in zip("xyz", centre[0])})
    ax.set_aspect("equal")
    ax.legend(frameon=False, fontsize=9, loc="upper left")
    return entered, ax


def _loops(explanation: Explanation, highlight: Points) -> Sequence[Sequence[Point]]:
    if isinstance(highlight, str):
        checks.choice("highlight", highlight, ("components", "loops"))
        return explanation.cycles if highlight == "loops" else []
    if isinstance(highlight, Iterable) and np.iterable(highlight):
        return [list(highlight)]
    if not explanation.cycles:
        raise ValueError("the link has no loop at this scale")
    return [explanation.cycles[checks.integer("highlight", highlight, 0, len(explanation.cycles) - 1)]]


def plot_barcode(
    explanation: Explanation | WithBarcodes, word: Point | None = None, ax: "Axes | None" = None
) -> Axes:
    """The 40 longest bars of an explanation, with the words that begin and end each, or of one word of a fitted model.

    Local degree 0 is left out.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_barcode(lh.explain(lh.load_embedding("sample:bank"), "bank", 69))
    """
    expect(explanation, Explanation, *get_args(WithBarcodes))
    word, bars, last = _bars_of(explanation, word)
    longest = sorted(bars, key=lambda bar: bar.birth - min(bar.death, last))[:_MOST_BARS]
    shown = sorted(longest, key=lambda bar: bar[:3])
    ax = axes(ax, (8, 1.8 + 0.22 * len(shown)))
    ax.use_sticky_edges = False
    overhang = 0.08 * (last - min((bar.birth for bar in shown), default=last))
    for degree in sorted({bar.degree for bar in shown}):
        rows, births, deaths = np.array(
            [(row, *bar[1:3]) for row, bar in enumerate(shown) if bar.degree == degree]
        ).T
        colour = COLOURS[(degree - 1) % len(COLOURS)]
        lengths = np.minimum(deaths, last) - births
        ax.barh(rows, lengths, 0.55, births, color=colour, edgecolor=colour, label=f"degree {degree}")
        if len(cut := rows[deaths >= last]):
            ax.hlines(cut, last, last + overhang, colour, ":")
            ax.plot(np.full(len(cut), last + overhang), cut, ">", color=colour, markersize=5)
    if any(bar.death >= last for bar in shown):
        ax.axvline(last, color=GREY, linewidth=0.8, label="horizon: bars are cut here")
    if isinstance(explanation, Explanation):
        _mark_causes(ax, explanation, shown)
    else:
        ax.set_yticks([])
    part = f" (the longest {len(shown)} of {len(bars)})" if len(shown) < len(bars) else ""
    titled(ax, f"Local barcode of {_subject(explanation, word)}{part if bars else ': no bars'}")
    ax.set(xlabel=f"ε ({unit(explanation)})", ylim=(max(len(shown), 1) - 0.4, -0.6))
    ax.grid(axis="y", linewidth=0.4, alpha=0.4)
    ax.set_axisbelow(True)
    return ax


def _bars_of(result: Explanation | WithBarcodes, word: Point | None) -> tuple[Point, list[Bar], float]:
    """The point's name, its bars, and the scale at which the picture ends."""
    if isinstance(result, Explanation):
        if word is not None:
            raise TypeError("an explanation is of one word already; give the axes as ax=")
        return result.word, [bar for bar in result.bars if bar.degree], result.last_scale
    if word is None:
        raise TypeError("a model has a barcode for each point: name one, as in plot_barcode(model, 'bank')")
    row = result.rows.index(word)
    bars = [
        Bar(degree, birth, death, (), ())
        for degree, diagram in enumerate(result.barcodes_[row])
        for birth, death in diagram.tolist()
        if degree >= result.first_link_degree
    ]
    return result.rows.name(row), bars, result.covered(np.array([row]))[1]


def _mark_causes(ax: Axes, explanation: Explanation, shown: list[Bar]) -> None:
    for side, causes in (ax, "begins"), (ax.secondary_yaxis("right"), "ends"):
        names = [" – ".join(short(word, 16) for word in getattr(bar, causes)) for bar in shown]
        side.set_yticks(range(len(shown)), names, size=8, **PLAIN)
        side.set_ylabel(f"{causes} with")
    if explanation.epsilon <= explanation.last_scale:
        label = f"ε = {explanation.epsilon:.4g}{explanation.unit}"
        ax.axvline(explanation.epsilon, color="black", linewidth=0.8, linestyle="--", label=label)


def plot_betti(result: Explanation | Sweep, word: Point | None = None, ax: "Axes | None" = None) -> Axes:
    """Local Betti numbers over ε: of an explained word, of one word of a sweep, or a sweep's means.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> ax = lh.plot_betti(lh.explain(lh.load_embedding("sample:bank"), "bank", 69))
    """
    from matplotlib.ticker import MaxNLocator

    expect(result, Explanation, Sweep)
    ax = axes(ax)
    if isinstance(result, Explanation):
        word = result.word
        scales, betti = _betti_curve(result)
    else:
        order = np.argsort(result.epsilons)
        betti = result.betti.mean(axis=1) if word is None else result[word]["betti"]
        scales, betti = result.epsilons[order], betti[order]
    for degree, numbers in enumerate(betti.T):
        # Lower degrees are wider, so that a curve shows from under those that coincide with it.
        style: dict[str, Any] = {"linewidth": max(1, 3.8 - 1.2 * degree), "drawstyle": "steps-post"}
        if isinstance(result, Sweep):
            style = {"marker": "so^v"[degree % 4], "markersize": max(3, 8 - 1.5 * degree)}
        colour = COLOURS[(degree - 1) % len(COLOURS)] if degree else GREY
        ax.plot(scales, numbers, color=colour, label=f"degree {degree}", **style)
    ax.set(xlabel=f"ε ({unit(result)})", ylabel="mean Betti number" if word is None else "Betti number")
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=word is not None, min_n_ticks=1))
    titled(ax, "Mean local homology" if word is None else f"Local homology of {_subject(result, word)}")
    return ax


def _betti_curve(link: Explanation) -> tuple[Array, Array]:
    """The scales at which the link changes, with a margin at each end, and the Betti numbers from each on."""
    last = link.last_scale
    first = min(link.distances, default=last)
    margin = ((last - first) or abs(last) or 1) / 20
    start = first - margin if len(link.distances) else last
    stop = min(last + margin, link.horizon)
    changes = [end for bar in link.bars for end in (bar.birth, bar.death) if first <= end <= last]
    scales = np.unique([start, *changes, stop])
    rows = [link.at(scale).betti for scale in scales]
    width = max(map(len, rows))
    return scales, np.array([np.pad(row, (0, width - len(row))) for row in rows], float)
