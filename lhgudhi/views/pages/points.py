"""The views of points: their numbers, their clusters, and one point's link as front/panel.js shows it."""

from collections.abc import Callable

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import one_blas_thread
from lhgudhi._runtime.types import Name
from lhgudhi.experiments.comparison import Comparison
from lhgudhi.views.figures.link_layout import MOST_DRAWN, link_layout
from lhgudhi.views.figures.strata import coordinates
from lhgudhi.views.pages.document import View
from lhgudhi.words.explanation import Explanation

_MOST_PAIRS = 400_000  # of neighbours, over all the searches in one link


def point_view() -> View:
    """The panel alone, for the point in the address."""
    return View("point", "point", "Link", "The neighbours of one point, and how they join as ε grows.", dict)


def points_view(both: Callable[[], Comparison], noun: object) -> View:
    about = f"One {noun}’s link, numbers and clusters. The link is made of its neighbours, and shows its shape nearby."
    return View("points", "points", f"{noun}s".capitalize(), about, lambda: _numbers(both()), "comparison")


def _numbers(both: Comparison) -> dict[str, object]:
    columns = {}
    for name, column in both.to_frame().items():
        values = column.to_numpy()
        plain = values if values.dtype.kind in "biuf" else list(map(str, values))
        columns[str(name).replace("_", " ")] = plain
    scales = {"unit": both.unit, "epsilon": both.fixed.epsilon_, "window": both.persistent.window_}
    return {"columns": columns, "labels": _labels(both)} | scales


def clusters_view(both: Callable[[], Comparison]) -> View:
    about = "Neighbours share a cluster if their links are alike over a window of scales (persistent) or at one ε (fixed)."
    return View("clusters", "clusters", "Clusters", about, lambda: {"labels": _labels(both())}, "comparison")


def _labels(both: Comparison) -> dict[str, Array]:
    return {"persistent": both.persistent.labels_, "fixed": both.fixed.labels_}


def point_data(link: Explanation) -> dict[str, object]:
    """The link up to its horizon. A page's `epsilon`, if it has one, is offered beside the link's own."""
    place_of = {name: place for place, name in enumerate(link.neighbors)}
    with one_blas_thread():  # on matrices this small, threads only wait for each other
        by_scale, places = loops_by_scale(link), _places(link)
    loops = [
        [scale, found and [[place_of[name] for name in loop] for loop in found]] for scale, found in by_scale
    ]
    return {
        "name": str(link.word),
        "unit": link.unit,
        "radius": link.radius,
        "epsilon": link.epsilon,
        "high": link.last_scale,
        "horizon": link.horizon,
        "degrees": max([len(link.betti), *(bar.degree + 1 for bar in link.bars)]),
        "names": list(map(str, link.neighbors)),
        "entries": link.distances.astype(float),
        "edges": link.edges,
        "times": link.edge_times.astype(float),
        "places": None if places is None else places.astype(np.float32),
        "axes": 0 if link.positions is None or places is None else places.shape[1],
        "bars": [[*bar[:3], *(list(map(str, cause)) for cause in bar[3:])] for bar in link.bars],
        "loops": loops,
        "pinch": link.pinch
        and link.pinch._asdict() | {"text": str(link.pinch), "part": list(map(str, link.pinch.part))},
    }


def _places(link: Explanation) -> Array | None:
    """Within 1 of the origin, where a shell has its centre."""
    if link.centre is not None and link.positions is not None:
        places = coordinates(np.vstack([link.centre, link.positions]))[0]
        places = places[1:] - places[0]
        return places / (np.linalg.norm(places, axis=1).max(initial=0) or 1)
    if len(link.neighbors) > MOST_DRAWN:
        return None
    # Early edges are drawn short, so that the picture suits every position of the slider.
    times = link.edge_times
    lengths = 1 + 2 * np.searchsorted(np.sort(times), times) / max(len(times), 1)
    return 2 * link_layout(len(link.neighbors), link.edges, lengths) - 1


def loops_by_scale(link: Explanation) -> list[tuple[float, list[list[Name]] | None]]:
    """Each scale at which a bar of degree 2 begins or ends, with shortest loops there.

    They stay a basis until the next such scale, though shorter ones may appear on the way. A crowded link is
    searched only at its ε, at the ε that was asked for, and on its longest stretches; the others have None.
    """
    scales = sorted({end for bar in link.bars if bar.degree == 2 for end in bar[1:3] if end < np.inf})
    if not scales:
        return []
    lengths = np.diff([*scales, link.last_scale])
    wanted = [scale for scale in (link.epsilon, link.parameters["epsilon"]) if not checks.is_auto(scale)]
    searched = set(np.searchsorted(scales, wanted, side="right") - 1)
    searched.update(np.argsort(-lengths)[: _MOST_PAIRS // len(link.neighbors) ** 2])
    return [(scale, link.at(scale).cycles if at in searched else None) for at, scale in enumerate(scales)]
