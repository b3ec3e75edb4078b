"""What all figures share: colours that colour-blind readers can tell apart, and labels that stay text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lhgudhi._runtime.arrays import Array
from lhgudhi.results.base import Result, link_of
from lhgudhi.views.text import short

if TYPE_CHECKING:
    import matplotlib.axes

Axes: TypeAlias = "matplotlib.axes.Axes"  # by name, since pages use these modules and need no matplotlib

# Okabe and Ito's palette.
COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
GREY = "#9AA0A6"
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}


def axes(
    ax: "Axes | None" = None, size: tuple[float, float] = (7, 4.5), projection: str | None = None
) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.figure(figsize=size, layout="constrained").add_subplot(projection=projection)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def titled(ax: Axes, title: str) -> None:
    """The legend goes under the axis label, where it hides no data, and fits a column of 3.3 inches."""
    from matplotlib.transforms import offset_copy

    ax.set_title(title, **PLAIN)
    if ax.get_legend_handles_labels()[0]:
        under = offset_copy(ax.transAxes, ax.figure.canvas.figure, y=-30, units="points")
        columns = 4 if ax.bbox.width > 5 * ax.figure.dpi else 2
        style: dict[str, Any] = {"frameon": False, "fontsize": 8, "columnspacing": 1, "handlelength": 1.5}
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=under, ncols=columns, **style)


def expect(result: object, *kinds: type) -> None:
    if not isinstance(result, kinds):
        names = " or ".join(kind.__name__ for kind in kinds)
        hint = "; get one from explain(X, word)" if "Explanation" in names else ""
        raise TypeError(f"this figure takes the type {names}, not {type(result).__name__}{hint}")
    if isinstance(result, BaseEstimator):
        check_is_fitted(result)


def distance_unit(result: Result) -> str:
    return "degrees" if result.metric_ == "angular" else f"{result.metric_} units"


def unit(result: Result) -> str:
    """Of ε and of bars."""
    units: dict[str | None, str] = {"shell": "units of the shell's radius", "cone": "degrees"}
    return units.get(link_of(result), distance_unit(result))


def label_points(
    ax: Axes,
    positions: Array,
    words: Sequence[object],
    size: float = 9,
    background: str = "white",
    **style: Any,
) -> None:
    """Label points, most important first, each on a free side of it. One with no free side gets no label."""
    from matplotlib.transforms import Bbox

    ax.figure.canvas.figure.draw_without_rendering()
    dots = ax.transData.transform(positions).reshape(-1, 2)
    taken = [Bbox([dot - 3, dot + 3]) for dot in dots]
    sides = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
    halo = {"boxstyle": "round,pad=0.08", "facecolor": background, "edgecolor": "none", "alpha": 0.75}
    for position, word in zip(positions, words):
        label = ax.annotate(
            short(word), position, (0, 0), textcoords="offset points", size=size, bbox=halo, **PLAIN | style
        )
        label.set_in_layout(False)
        for x, y in sides:
            label.set(
                position=6 * np.array([x, y]) / np.hypot(x, y),
                ha=["center", "left", "right"][x],
                va=["center", "bottom", "top"][y],
            )
            box = label.get_window_extent()
            if not box.count_overlaps(taken) and ax.bbox.x0 <= box.x0 and box.x1 <= ax.bbox.x1:
                taken.append(box.padded(4, 0))  # or two words would read as one
                break
        else:
            label.remove()
