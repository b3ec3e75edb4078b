"""The words behind the numbers of one link."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, Name, Point
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.base import LinkOptions
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.links.rips import EPSILON_NEIGHBOURS
from lhgudhi.results.base import Findings
from lhgudhi.topology import local
from lhgudhi.topology.loops import shortest_loops
from lhgudhi.topology.persistence import flag_persistence

if TYPE_CHECKING:
    import pandas as pd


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
    _edges: Array
    _times: Array
    _cloud: Cloud

    def __post_init__(self) -> None:
        self._rows, self.metric_ = self._cloud.rows, self._cloud.metric

    def at(self, epsilon: float) -> "Explanation":
        """The same link at another scale up to the horizon."""
        if checks.number("epsilon", epsilon, -np.inf) > self.horizon:
            raise ValueError(
                f"epsilon={epsilon:g} is beyond the horizon {self.horizon:g}; call explain again"
            )
        return replace(self, epsilon=float(epsilon))

    @property
    def edges(self) -> Array:
        """The edges of the link up to the horizon, as pairs of places in `neighbors`."""
        return self._edges

    @property
    def edge_times(self) -> Array:
        """When each of `edges` enters."""
        return self._times

    @property
    def betti(self) -> Array:
        """The local Betti numbers at ε."""
        return np.bincount(
            [bar.degree for bar in self._alive()], minlength=(self.parameters["max_degree"] or 1) + 1
        )

    def _alive(self) -> list[Bar]:
        return [
            bar
            for bar in self.bars
            if bar.birth <= self.epsilon and (self.epsilon < bar.death or bar.death == np.inf)
        ]

    @property
    def last_scale(self) -> float:
        """Where a picture ends: at the horizon or, without one, when the last word or bar has come or gone."""
        scales = np.array([self.epsilon, *self.distances, *(end for bar in self.bars for end in bar[1:3])])
        return self.horizon if self.horizon < np.inf else float(max(scales[np.isfinite(scales)], default=0))

    def graph(self) -> tuple[int, Array]:
        """The link at ε: its number of words, which are the first of `neighbors`, and its edges."""
        return int((self.distances <= self.epsilon).sum()), self._edges[self._times <= self.epsilon]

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
        times[tuple(edges.T)] = times[tuple(edges.T[::-1])] = self._times[self._times <= self.epsilon]
        loops = shortest_loops(times, self.parameters["homology_coeff_field"]) if len(edges) else []
        return [[self.neighbors[place] for place in loop] for loop in loops]

    def enters(self, word: Point) -> Entry:
        """Where another word enters the link, however far away it is."""
        cloud = self._cloud
        centre, guest = self._rows.points[self._rows.indices([self.word, word])]
        if centre == guest:
            raise ValueError(f"{word!r} is {self.word!r} or its twin, and so is not in its link")
        ours, theirs = cloud.distances_from(centre), cloud.distances_from(guest)
        ours[centre] = theirs[guest] = np.inf
        earlier = np.flatnonzero((ours <= ours[guest]) & np.isfinite(ours))
        met = earlier[theirs[earlier] <= ours[guest]] if ours[guest] < np.inf else earlier[:0]
        names = [
            self._rows.name(self._rows.distinct[point])
            for point in met[np.argsort(theirs[met], kind="stable")]
        ]
        return Entry(float(ours[guest]), int((ours < ours[guest]).sum()) + 1, names)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each bar."""
        import pandas as pd

        rows = [(*bar[:3], *(" – ".join(map(str, cause)) for cause in bar[3:])) for bar in self.bars]
        return pd.DataFrame(rows, columns=Bar._fields).set_index("degree")

    def _record(self, row: int) -> dict[str, Any]:
        return self.enters(self._rows.name(row))._asdict()

    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd

        parts = {"Components": self.components, "Loops": self.cycles}
        lists = {
            name: pd.DataFrame({"words": [", ".join(map(str, w)) for w in found]})
            for name, found in parts.items()
            if found
        }
        return lists | {"Bars": self.to_frame()}

    def headline(self) -> str:
        return f"the link of {self.word!r} at ε = {self.epsilon:.4g}{self.unit}, with Betti numbers {self.betti.tolist()}"


def explain(
    X: Data,
    word: Point,
    epsilon: float | Auto = "auto",
    max_degree: int | None = 2,
    *,
    n_neighbors: int = 50,
    **options: Unpack[LinkOptions],
) -> Explanation:
    """The components, loops and bars of one word's link, in words. It costs one word's search, not a whole fit.

    Bars are followed to the word's `n_neighbors`-th neighbour or, if ε lies farther, 25 neighbours beyond ε.
    `epsilon="auto"` is the middle of a long bar, preferring one that splits off many words. Takes
    the keyword options of `Estimator`.

    Returns
    -------
    Explanation
        The link at ε, which `at` moves to any other scale up to the horizon.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.explain(lh.load_embedding("sample:bank"), "bank", 69).components[1]
    ['river', 'shore', 'creek', 'lake', 'flood']
    """
    model = LocalHomology(epsilon, max_degree, **options)
    cloud, work = model.read(X, keep=True), model.work()
    cloud.check_flag()
    row, k = cloud.rows.index(word), checks.integer("n_neighbors", n_neighbors, 1)
    scale = -np.inf if checks.is_auto(epsilon) else checks.number("epsilon", epsilon, cloud.least_scale)
    around, horizon = _surroundings(cloud, cloud.rows.points[row], scale, k, work)
    with local.naming(lambda _: cloud.rows.describe(row), work):
        local.check_sizes(around.sizes**2 // 2, work)
        link = cloud.source.induced(around, np.array([horizon]))
        names = [cloud.rows.name(row) for row in cloud.rows.distinct[around.members]]
        bars = _bars(link, names, cloud.births[cloud.rows.points[row]], max_degree, work)
    edges, parameters = np.column_stack([link.tails, link.heads]), model.get_params() | {"n_neighbors": k}
    found = Explanation(
        cloud.rows.name(row),
        scale,
        horizon,
        names,
        around.distances,
        bars,
        parameters,
        edges,
        link.values,
        cloud,
    )
    return found.at(_telling_scale(found)) if checks.is_auto(epsilon) else found


def _surroundings(cloud: Cloud, point: int, epsilon: float, k: int, work: Work) -> tuple[Neighbours, float]:
    """The point's neighbours up to its horizon, nearest first, and the horizon."""

    def nearest(k: int | None, radius: float = np.inf) -> tuple[Neighbours, Array]:
        everyone = k is not None and k >= len(cloud)
        return cloud.neighbourhoods(np.array([point]), None if everyone else k, radius, work)[:2]

    around, horizons = nearest(k)
    if horizons[0] < epsilon:
        around, horizons = nearest(len(nearest(None, epsilon)[0].members) + 25)
    order = np.lexsort((around.members, around.distances))
    return Neighbours(around.starts, around.members[order], around.distances[order]), float(horizons[0])


def _bars(link: Filtrations, names: list[Name], born: float, max_degree: int | None, work: Work) -> list[Bar]:
    """With every vertex and edge given a moment of its own, each end of a bar names its cause."""
    size, times = len(names), np.concatenate([link.births, link.values])
    later = np.concatenate([np.arange(size), np.maximum(link.tails, link.heads)])
    order = np.lexsort((later, times))
    moments = np.argsort(order).astype(float)
    found = flag_persistence(
        link._replace(births=moments[:size], values=moments[size:]),
        (max_degree or checks.TOP_DEGREE) - 1,
        work,
    )

    def event(moment: float) -> tuple[float, tuple[Name, ...]]:
        if moment == np.inf:
            return np.inf, ()
        cell = order[int(moment)]
        arrives = times[cell] == link.births[later[cell]]
        places = [later[cell]] if arrives else sorted([link.tails[cell - size], link.heads[cell - size]])
        return float(times[cell]), tuple(names[place] for place in places)

    first, cause = event(0 if size else np.inf)
    bars = [Bar(0, float(born), first, (), cause)]
    for degree, (birth, begins), (death, ends) in zip(
        found.degrees, map(event, found.births), map(event, found.deaths)
    ):
        bars.append(Bar(int(degree) + 1, birth, death, begins, ends))
    return sorted((bar for bar in bars if bar.birth < bar.death), key=lambda bar: bar[:3])


def _telling_scale(link: Explanation) -> float:
    """The middle of the longest bar, where one of degree 1 is weighted by the size of the second component."""
    last = link.last_scale
    scores = {float(max(link.distances[:EPSILON_NEIGHBOURS], default=last)): 0.0}
    for degree, birth, death, *_ in link.bars:
        if degree in (1, 2) and (length := min(death, last) - birth) > 0:
            sizes = sorted(map(len, link.at(birth + length / 2).components)) if degree == 1 else []
            scores[birth + length / 2] = length * max([1, *sizes[:-1]])
    return max(scores, key=scores.__getitem__)
