"""Finds the link of one point, and makes its `Explanation`."""

from dataclasses import replace
from typing import Unpack

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, Interval, Name, Point
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.estimators.linked import LinkOptions
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.links.rips import EPSILON_NEIGHBOURS
from lhgudhi.strata.cores import TOLERANCE
from lhgudhi.strata.link import LadderLink
from lhgudhi.strata.one_link import LinkFinder
from lhgudhi.topology import local
from lhgudhi.topology.persistence import flag_persistence
from lhgudhi.words.explanation import Bar, Explanation

_NEIGHBOURS = 50


def explain(
    X: Data,
    word: Point,
    epsilon: float | Auto = "auto",
    max_degree: int | Auto | None = "auto",
    *,
    n_neighbors: int | Auto = "auto",
    **options: Unpack[LinkOptions],
) -> Explanation:
    """The components, loops and bars of one word's link, in words. It costs one word's search, not a whole fit.

    Bars are followed to the word's `n_neighbors`-th neighbour, by default the 50th, or, if ε lies farther, 25
    neighbours beyond ε. `epsilon="auto"` is the middle of a long bar, preferring one that splits off many words.
    `max_degree="auto"` is 2, or the dimension of a solid. Takes the keyword options of `Estimator`.

    On a dense sample, unless `epsilon` or `n_neighbors` is given, the link is the point's cone, with the bars of
    `PersistentLocalHomology`. That costs reading the whole sample. There `epsilon="auto"` is the middle
    of the stretch in which its long bars are all alive.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.explain(lh.load_embedding("sample:bank"), "bank", 69).components[1]
    ['river', 'shore', 'creek', 'lake', 'flood']
    """
    return Explainer(X, epsilon, max_degree, n_neighbors, **options).explain(word)


class _Options(LocalHomology):
    _usual_degree = 2
    _seeks_strata = False


class Explainer:
    """Explains any number of points of one input, which is read and prepared once. See `explain`."""

    def __init__(
        self,
        X: Data | Cloud,
        epsilon: float | Auto = "auto",
        max_degree: int | Auto | None = "auto",
        n_neighbors: int | Auto = "auto",
        **options: Unpack[LinkOptions],
    ) -> None:
        model = _Options(epsilon, max_degree, **options).set_params(checkpoint=None)
        self._cloud = cloud = model.read(X, keep=True)
        counted = not checks.is_auto(n_neighbors)
        self._k = checks.integer("n_neighbors", n_neighbors, 1) if counted else _NEIGHBOURS
        self._epsilon = (
            None if checks.is_auto(epsilon) else checks.number("epsilon", epsilon, cloud.least_scale)
        )
        with model.links(cloud, counted) as link:
            if link.name == "cech":
                raise ValueError("explain and reports show graphs, and a Čech link is none: use link='rips'")
            if counted and isinstance(link, LadderLink):
                if link.name == "shell" or link.sizes != "auto":
                    raise ValueError(
                        "n_neighbors is for link='rips' and link='cone'; here the size is shell_neighbors"
                    )
                link = replace(link, sizes=self._k)
            self._finder = LinkFinder(link) if isinstance(link, LadderLink) else None
            self._degree, self._work = link.degree, link.work
        used = {"n_neighbors": self._k if counted or self._finder is None else None, "link_": link.name}
        self._parameters = model.get_params() | used | {"max_degree": self._degree}

    def explain(self, word: Point) -> Explanation:
        self._cloud.check_flag()
        row = self._cloud.rows.index(word)
        with local.naming(lambda _: self._cloud.rows.describe(row), self._work):
            return self._rips(row) if self._finder is None else self._radial(row, self._finder)

    def _rips(self, row: int) -> Explanation:
        cloud, point = self._cloud, self._cloud.rows.points[row]
        scale = -np.inf if self._epsilon is None else self._epsilon
        around, horizon = _surroundings(cloud, point, scale, self._k, self._work)
        local.check_sizes(around.sizes**2 // 2, self._work)
        link = cloud.source.induced(around, np.array([horizon]))
        found = self._explanation(row, link, around.members, cloud.births[point], horizon)
        return replace(found, epsilon=_telling_scale(found) if self._epsilon is None else scale)

    def _radial(self, row: int, finder: LinkFinder) -> Explanation:
        link, horizon, radius, points, centre, positions = finder.around(self._cloud.rows.points[row])
        found = self._explanation(row, link, points, 0, horizon)
        found = replace(found, radius=radius, centre=centre, positions=positions)
        return found.at(
            _deciding_scale(found, finder.link.usual.window) if self._epsilon is None else self._epsilon
        )

    def _explanation(
        self, row: int, link: Filtrations, points: Array, born: float, horizon: float
    ) -> Explanation:
        """Of a flag filtration whose vertices are named after `points`. It has no ε yet."""
        rows = self._cloud.rows
        names = [rows.name(member) for member in rows.distinct[points]]
        bars, edges = (
            _bars(link, names, born, self._degree, self._work),
            np.column_stack([link.tails, link.heads]),
        )
        about = dict(self._parameters), edges, link.values, self._cloud
        return Explanation(rows.name(row), -np.inf, horizon, names, link.births, bars, *about)


def _surroundings(cloud: Cloud, point: int, epsilon: float, k: int, work: Work) -> tuple[Neighbours, float]:
    """The point's neighbours up to its horizon, nearest first, and the horizon."""

    def nearest(k: int | None, radius: float = np.inf) -> tuple[Neighbours, Array]:
        k = None if k is not None and k >= len(cloud) else k
        return cloud.neighbourhoods(np.array([point]), k, radius, work)[:2]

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
    ordered = link._replace(births=moments[:size], values=moments[size:])
    found = flag_persistence(ordered, (max_degree or checks.TOP_DEGREE) - 1, work)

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


def _deciding_scale(link: Explanation, window: Interval) -> float:
    """Where the long bars are alive together, the middle of the longest stretch in which no bar begins or ends."""
    low, high = window
    bars = [(max(bar.birth, low), min(bar.death, high)) for bar in link.bars if bar.degree]
    for birth, death in sorted(bars, key=lambda bar: bar[0] - bar[1]):
        if death - birth > 2 * TOLERANCE * (window[1] - window[0]) and max(low, birth) < min(high, death):
            low, high = max(low, birth), min(high, death)
    scales = np.unique(np.clip([low, high, *np.ravel(bars)], low, high))
    longest = np.diff(scales).argmax()
    return float(scales[longest : longest + 2].mean())
