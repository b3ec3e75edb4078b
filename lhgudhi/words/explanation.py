"""The words or points behind the numbers of one link."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.types import Auto, Name, Point
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.points import PointCloud
from lhgudhi.data.rows import brief
from lhgudhi.data.simplex_trees import clique_counts
from lhgudhi.estimators.pinch_link import Pinch, pinch_at
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.results.base import Findings
from lhgudhi.topology.loops import shortest_loops

if TYPE_CHECKING:
    import gudhi


class Bar(NamedTuple):
    """A bar and its causes: one word if that word arrives in the link, two if the edge between them does.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.explain([[0], [-1], [2], [4]], 0).bars[1]
    Bar(degree=1, birth=2.0, death=3.0, begins=(2,), ends=(1, 2))
    """

    degree: int
    birth: float
    death: float
    begins: tuple[Name, ...]
    ends: tuple[Name, ...]


class Entry(NamedTuple):
    """Where a word enters a link: the scale, its rank among the neighbours, and the words that it meets there.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.explain([[0], [-1], [2], [4]], 0).enters(3)
    Entry(epsilon=4.0, rank=3, meets=[2])
    """

    epsilon: float
    rank: int
    meets: list[Name]


@dataclass(repr=False, eq=False)
class Explanation(Findings):
    """The link of one word. Where points have no words, row numbers stand for them.

    Attributes
    ----------
    word, epsilon
    horizon : float
        How far the bars are followed; one that is alive there dies at `inf`.
    neighbors : list
        The words up to the horizon, nearest first.
    distances : array
        Their distances, at which they enter.
    bars : list of Bar
    edges, edge_times : arrays
        The edges up to the horizon, as pairs of places in `neighbors`, and when each enters.
    link_ : "rips", "cone" or "shell"
        For a cone every scale is an angle, and for a shell it is in units of `radius`; `distances` tell when the
        points enter. Where the sample was cleaned, each of the link's points is named by a row near it.
    radius : float or None
    centre, positions : arrays or None
        The coordinates of the centre of a cone or a shell and of its `neighbors`, if there are any.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> link = lh.explain(lh.load_embedding("sample:bank"), "bank", 69)
    >>> len(link.components), len(link.at(60).components)
    (2, 1)
    """

    word: Name
    epsilon: float
    horizon: float
    neighbors: list[Name]
    distances: Array
    bars: list[Bar]
    parameters: dict[str, Any]
    edges: Array
    edge_times: Array
    _cloud: Cloud
    radius: float | None = None
    centre: Array | None = None
    positions: Array | None = None

    def __post_init__(self) -> None:
        self._rows, self.metric_ = self._cloud.rows, self._cloud.metric

    @property
    def link_(self) -> str:
        return "rips" if self.radius is None else self.parameters["link_"]

    def at(self, epsilon: float) -> "Explanation":
        """A copy at another scale up to the horizon."""
        if checks.number("epsilon", epsilon, -np.inf) > self.horizon:
            hint = "call explain again" if self.radius is None else f"the scales of a {self.link_} end there"
            raise ValueError(f"epsilon={epsilon:g} is beyond the horizon {self.horizon:g}; {hint}")
        return replace(self, epsilon=float(epsilon))

    @property
    def betti(self) -> Array:
        """The local Betti numbers at ε."""
        return np.bincount(
            [bar.degree for bar in self._alive()], minlength=(self.parameters["max_degree"] or 1) + 1
        )

    def _alive(self) -> list[Bar]:
        born = [bar for bar in self.bars if bar.birth <= self.epsilon]
        return [bar for bar in born if self.epsilon < bar.death or bar.death == np.inf]

    @property
    def last_scale(self) -> float:
        """Where a picture ends: at the horizon or, without one, when the last word or bar has come or gone."""
        scales = np.array([self.epsilon, *self.distances, *(end for bar in self.bars for end in bar[1:3])])
        return self.horizon if self.horizon < np.inf else float(max(scales[np.isfinite(scales)], default=0))

    def graph(self) -> tuple[int, Array]:
        """The link at ε: its number of words, which are the first of `neighbors`, and its edges."""
        return int((self.distances <= self.epsilon).sum()), self.edges[self.edge_times <= self.epsilon]

    @property
    def components(self) -> list[list[Name]]:
        """The components of the link at ε, each nearest word first, in the order in which they were born."""
        size, edges = self.graph()
        labels = components(size, *edges.T)
        return [
            [self.neighbors[place] for place in np.flatnonzero(labels == label)]
            for label in np.unique(labels)
        ]

    @cached_property
    def cycles(self) -> list[list[Name]]:
        """A shortest loop of words for each class of degree 2 at ε. The last word joins the first."""
        if self.parameters["max_degree"] != 1 and not any(bar.degree == 2 for bar in self._alive()):
            return []
        size, edges = self.graph()
        times = np.full((size, size), np.inf)
        times[tuple(edges.T)] = times[tuple(edges.T[::-1])] = self.edge_times[self.edge_times <= self.epsilon]
        loops = shortest_loops(times, self.parameters["homology_coeff_field"]) if len(edges) else []
        return [[self.neighbors[place] for place in loop] for loop in loops]

    @cached_property
    def pinch(self) -> Pinch | None:
        """The point's `bar` in `PinchTest`, with `null_mean`, `null_95`, `p_value` and `part`; None without directions."""
        if not isinstance(self._cloud, PointCloud):
            return None
        return pinch_at(self._cloud, int(self._rows.points[self._rows.index(self.word)]))

    def enters(self, word: Point) -> Entry:
        """Where another word enters the link, however far away it is. A cone or a shell knows only its `neighbors`."""
        cloud = self._cloud
        centre, guest = self._rows.points[self._rows.indices([self.word, word])]
        if centre == guest:
            raise ValueError(f"{word!r} is {self.word!r} or its twin, and so is not in its link")
        if self.radius is not None:
            return self._enters_radial(self._rows.name(self._rows.distinct[guest]))
        ours, theirs = cloud.distances_from(centre), cloud.distances_from(guest)
        ours[centre] = theirs[guest] = np.inf
        earlier = np.flatnonzero((ours <= ours[guest]) & np.isfinite(ours))
        met = earlier[theirs[earlier] <= ours[guest]] if ours[guest] < np.inf else earlier[:0]
        names = list(map(self._rows.name, self._rows.distinct[met[np.argsort(theirs[met], kind="stable")]]))
        return Entry(float(ours[guest]), int((ours < ours[guest]).sum()) + 1, names)

    def _enters_radial(self, name: Name) -> Entry:
        if name not in self.neighbors:
            raise ValueError(f"{name!r} is not among the {len(self.neighbors)} points of this {self.link_}")
        place = self.neighbors.index(name)
        scale = float(self.distances[place])
        edges = self.edges[(self.edges == place).any(axis=1) & (self.edge_times <= scale)]
        met = [self.neighbors[other] for other in np.sort(edges[edges != place])]
        return Entry(scale, int((self.distances < scale).sum()) + 1, met)

    def to_simplex_tree(self, max_dimension: int | Auto = "auto") -> "gudhi.SimplexTree":
        """The filtered link up to the horizon. `prune_above_filtration(epsilon)` leaves the link at ε.

        Its vertex i is `neighbors[i]`, and its reduced homology in degree k is the local homology in degree k + 1.
        "auto" keeps the simplices that `bars` depend on. One that exceeds `max_simplices` is refused.
        """
        import gudhi

        usual = self.parameters["max_degree"] or max([1, *(bar.degree + 1 for bar in self.bars)])
        top = (
            usual if checks.is_auto(max_dimension) else checks.integer("max_dimension", max_dimension, 1, 64)
        )
        size, limit = len(self.neighbors), self.parameters.get("max_simplices", checks.MAX_SIMPLICES)
        graph = Neighbours.graph(size, self.edges[:, 0], self.edges[:, 1], self.edge_times)
        if clique_counts(graph, top + 1, limit).sum() > limit:
            raise checks.BudgetError(
                f"up to dimension {top} this link has more than max_simplices={limit:,}: lower max_dimension"
            )
        tree = gudhi.SimplexTree()
        tree.insert_batch(np.arange(size)[None], self.distances)
        tree.insert_batch(self.edges.T, self.edge_times)
        tree.expansion(top)
        return tree

    def to_frame(self) -> pd.DataFrame:
        """A row for each `Bar`, indexed by degree."""
        rows = [(*bar[:3], *(" – ".join(map(str, cause)) for cause in bar[3:])) for bar in self.bars]
        return pd.DataFrame(rows, columns=Bar._fields).set_index("degree")

    def _record(self, row: int) -> dict[str, Any]:
        return self.enters(self._rows.name(row))._asdict()

    def tables(self) -> dict[str, pd.DataFrame]:
        noun = "points" if self._rows.words is None else "words"
        parts = {"Components": self.components, "Loops": self.cycles}
        lists = {
            name: pd.DataFrame({noun: [", ".join(map(str, w)) for w in found]})
            for name, found in parts.items()
            if found
        }
        tables = lists | {"Bars": self.to_frame()}
        if self.pinch is not None:
            figures = self.pinch._asdict() | {
                "part": ", ".join(str(brief(name)) for name in self.pinch.part[:5])
            }
            tables["Pinch test, in degrees"] = pd.DataFrame([figures], [brief(self.word)])
        return tables

    def headline(self) -> str:
        scale = f"ε = {self.epsilon:.4g}{self.unit}, with Betti numbers {self.betti.tolist()}"
        if self.radius is None:
            return f"the link of {brief(self.word)!r} at {scale}"
        point = self._rows.describe(self._rows.index(self.word))
        return f"the {self.link_} of radius {self.radius:.3g} around {point} at {scale}"
