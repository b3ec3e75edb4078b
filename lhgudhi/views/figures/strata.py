"""Point clouds and complexes in two or three dimensions, coloured by kind or stratum."""

from collections.abc import Callable
from textwrap import fill
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.matrices import as_matrix
from lhgudhi.data.types import Vectors
from lhgudhi.estimators.annulus import AnnulusHomology
from lhgudhi.estimators.clusterer import Clusterer
from lhgudhi.estimators.strata import Strata
from lhgudhi.geometry.principal import principal_coordinates
from lhgudhi.results.base import has_strata
from lhgudhi.results.strata import describe_strata
from lhgudhi.views.figures.style import COLOURS, GREY, Axes, axes, expect

# For each label: its name in the legend, and its colour.
Styles: TypeAlias = dict[int | str, tuple[str, str]]

_KIND_COLOURS = {"regular": COLOURS[5], "boundary": COLOURS[6], "singular": COLOURS[1], "undetermined": GREY}
# Black and red are kept for the singular set.
_STRATUM_COLOURS = (
    *(COLOURS[n] for n in (0, 4, 2, 3, 5)),
    *("#DDCC77", "#8C6BB1", "#999933", "#A6761D", "#99D8C9", "#FBB4AE", "#BCBDDC"),
)
_SINGULAR_COLOURS = "#000000", "#E3001B"
_MOST_POINTS = 20_000


def plot_strata(
    result: Clusterer | AnnulusHomology | Strata,
    points: Vectors | None = None,
    color_by: str = "auto",
    ax: "Axes | None" = None,
) -> Axes:
    """The points of a cloud by "stratum", "kind" or "dimension", or the simplices of `stratify`.

    It takes either clustering's strata, with their curves and junctions, or an `AnnulusHomology`.
    At most 20,000 points are drawn.
    `points` are the coordinates to draw, by default the fitted ones; for a complex, row i is vertex i. More
    than three axes are reduced to their principal components. A 2D `ax` takes the first two.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> import matplotlib.pyplot as plt
    >>> model = lh.AnnulusHomology((0.15, 0.25), dimension=1).fit(lh.make_figure_eight(500))
    >>> ax = lh.plot_strata(model)
    >>> plt.close(ax.figure)
    """
    expect(result, Clusterer, AnnulusHomology, Strata)
    if isinstance(result, Clusterer) and not has_strata(result):
        raise ValueError("the clusters of Rips links, or of Čech links, are not strata: fit with link='cone'")
    allowed = ("auto", "stratum", "dimension", *([] if isinstance(result, Strata) else ["kind"]))
    if checks.choice("color_by", color_by, allowed) == "auto":
        color_by = "kind" if isinstance(result, AnnulusHomology) else "stratum"
    if points is None and not isinstance(result, Strata):
        points = result.points_
    if points is None:
        raise ValueError("this result has no coordinates of its own: pass points")
    places, ax = placed(as_matrix(getattr(points, "vectors", points), "points"), ax)
    if isinstance(result, Strata):
        _draw_complex(ax, result, places, color_by)
    elif len(places) != len(result.kinds_):
        raise ValueError(f"points has {len(places):,} rows, but {len(result.kinds_):,} were fitted")
    else:
        _draw_cloud(ax, result, places, color_by)
    ax.set_aspect("equal")
    # The pad is in font sizes, so the legend clears the axis label however flat the axes are.
    ax.legend(
        frameon=False, fontsize=9, loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4, ncols=3
    )
    return ax


def placed(points: Array, ax: "Axes | None") -> tuple[Array, Axes]:
    """Labelled axes in the plane or in space, and the points in as many coordinates."""
    places, names = coordinates(points)
    ax = axes(ax, (7, 6), projection="3d" if len(names) == 3 else None)
    ax.set(xlabel=names[0], ylabel=names[1])
    ax.locator_params(nbins=4)
    if ax.name != "3d":
        return places[:, :2], ax
    ax.set(zlabel=[*names, "z"][2])
    return np.pad(places, [(0, 0), (0, 3 - places.shape[1])]), ax


def coordinates(points: Array) -> tuple[Array, list[str]]:
    """Two or three for each point, and their names."""
    if points.shape[1] <= 3:
        points = np.pad(points, [(0, 0), (0, points.shape[1] == 1)])
        return points, list("xyz"[: points.shape[1]])
    return principal_coordinates(points, 3), [f"component {n}" for n in (1, 2, 3)]


def _named_colours(labels: Array, name: Callable[[int], str]) -> Styles:
    """The commonest labels get a colour each, and the rest share grey."""
    values, counts = np.unique(labels, return_counts=True)
    common = [value for value in values[np.argsort(-counts, kind="stable")] if value >= 0][: len(COLOURS)]
    rest = "unknown" if len(common) == (values >= 0).sum() else "others"
    styles: Styles = {value: (name(value), colour) for value, colour in zip(common, COLOURS)}
    return styles | {value: (rest, GREY) for value in values if value not in styles}


def _name_colours(ax: Axes, styles: Styles, places: Array) -> None:
    """Empty lines, which give the legend one entry for each colour."""
    for name, colour in dict.fromkeys(styles.values()):
        if name:
            ax.plot(*places[:0].T, "o", color=colour, label=name)


def _styles(model: Clusterer | AnnulusHomology, labels: Array, color_by: str) -> Styles:
    if color_by == "kind":
        return {kind: (kind, colour) for kind, colour in _KIND_COLOURS.items() if kind in labels}
    if color_by == "dimension":
        return _named_colours(labels, "dimension {}".format)
    if isinstance(model, Clusterer):
        return strata_styles(model)
    return _named_colours(labels, lambda label: f"{label}: {model.kinds_[np.argmax(labels == label)]}")


def _draw_structure(ax: Axes, model: Clusterer, places: Array) -> None:
    """The curves and the singular points, projected as the fitted points were."""
    assert model.points_ is not None
    some = slice(None, None, len(places) // 5000 + 1)
    mean, middle = model.points_[some].mean(axis=0, dtype=float), places[some].mean(axis=0)
    projection = np.linalg.lstsq(model.points_[some] - mean, places[some] - middle, rcond=1e-9)[0]
    graph = model.graph_
    for label, curve in model.curves_.items():
        colour = _SINGULAR_COLOURS[graph.nodes[label]["kind"] == "singular"]  # red on the black band
        ax.plot(*((curve - mean) @ projection + middle).T, color=colour, linewidth=1, zorder=5)
    points = [node["position"] for node in graph.nodes.values() if node["dimension"] == 0]
    if points:
        junctions = (np.array(points) - mean) @ projection + middle
        ax.plot(
            *junctions.T, "o", color=_SINGULAR_COLOURS[1], markeredgecolor="white", markersize=6, zorder=6
        )


def strata_styles(model: Clusterer) -> Styles:
    """A colour for each of the largest regular strata, and one for the singular strata of each dimension."""
    table = model.strata_.sort_values("size", ascending=False, kind="stable")
    singular = table["kind"] == "singular"

    def named(strata: pd.Index) -> str:
        part = table.loc[strata]
        return describe_strata(strata.to_numpy(), part["kind"].to_numpy(), part["dimension"].to_numpy())

    regular = table.index[table["kind"] == "regular"]
    largest = regular[: len(_STRATUM_COLOURS)].sort_values()
    styles: Styles = {
        label: (f"{label}: {named(largest[[place]]).removeprefix('1 ')}", colour)
        for place, (label, colour) in enumerate(zip(largest, _STRATUM_COLOURS))
    }
    if len(regular) > len(largest):  # as in a network, whose arcs only need to differ from their neighbours
        styles = {label: ("", _STRATUM_COLOURS[place % len(largest)]) for place, label in enumerate(regular)}
    styles |= dict.fromkeys(table.index[table["kind"] == "undetermined"], ("undetermined", "#DDDDDD"))
    for dimension, part in reversed(list(table[singular].groupby("dimension"))):
        styles |= dict.fromkeys(part.index, (named(part.index), _SINGULAR_COLOURS[dimension == 0]))
    return styles


def _draw_cloud(ax: Axes, model: Clusterer | AnnulusHomology, places: Array, color_by: str) -> None:
    """The singular set comes last, and shows through whatever lies before it."""
    labels = {"stratum": model.labels_, "kind": model.kinds_, "dimension": model.dimensions_}[color_by]
    styles, singular = _styles(model, labels, color_by), model.kinds_ == "singular"
    shown = np.sort(np.random.default_rng(0).permutation(len(places))[:_MOST_POINTS])
    dots: dict[str, Any] = {"linewidths": 0, "rasterized": True}
    if ax.name == "3d":
        dots["depthshade"] = ax.computed_zorder = False  # type: ignore[attr-defined]
    # One collection for all the rest, so that a 3D view sorts them by depth.
    for rows, size in (shown[~singular[shown]], 5), (shown[singular[shown]], 8):
        if len(rows):
            dots.update(c=[styles[label][1] for label in labels[rows]], s=size)
            ax.scatter(*places[rows].T, **dots)
    _name_colours(ax, styles, places)
    ax.set_title(f"Points by {color_by}")
    if isinstance(model, AnnulusHomology):
        ax.set_title(f"Points by {color_by}, radii {model.radii_[0]:.3g} and {model.radii_[1]:.3g}")
    elif color_by == "stratum":
        ax.set_title(fill(describe_strata(model.labels_, model.kinds_, model.dimensions_), 48))
    if isinstance(model, Clusterer) and hasattr(model, "graph_") and model.points_ is not None:
        _draw_structure(ax, model, places)


def _draw_complex(ax: Axes, strata: Strata, places: Array, color_by: str) -> None:
    from matplotlib.collections import LineCollection, PolyCollection
    from mpl_toolkits.mplot3d.art3d import Line3DCollection, Poly3DCollection

    by_stratum, spatial = color_by == "stratum", ax.name == "3d"
    labels = np.array([number if by_stratum else s.dimension for number, s in enumerate(strata)])
    styles = _named_colours(
        labels, lambda n: f"{n}: dimension {strata[n].dimension}" if by_stratum else f"dimension {n}"
    )
    lines, faces = (Line3DCollection, Poly3DCollection) if spatial else (LineCollection, PolyCollection)
    cells = [
        (cell, styles[label][1], s.dimension)
        for s, label in zip(strata, labels.tolist())
        for cell in s.simplices
        if len(cell) <= 3
    ]
    if not all(cell[0] >= 0 and cell[-1] < len(places) for cell, _, _ in cells):
        raise ValueError(f"points needs a row for each vertex id, but has only rows 0 to {len(places) - 1}")
    for size in 3, 2, 1:
        if chosen := [entry for entry in cells if len(entry[0]) == size]:
            simplices, colours, dimensions = zip(*chosen)
            corners, own = places[np.array(simplices)], np.array(dimensions) == size - 1
            if size == 1:
                dots: dict[str, Any] = {"c": colours, "s": np.where(own, 60, 5), "zorder": 3}
                ax.scatter(*corners[:, 0].T, **dots)
            elif size == 2:
                ax.add_collection(lines(corners, colors=colours, linewidths=np.where(own, 2.5, 0.5)))
            else:
                ax.add_collection(faces(corners, facecolors=colours, alpha=0.25, linewidths=0))
    _name_colours(ax, styles, places)
    ax.set_title(f"{strata.parameters['method'].capitalize()} strata")
