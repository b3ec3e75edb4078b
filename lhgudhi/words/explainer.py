"""Finds the link of one point, and makes its `Explanation`."""

from dataclasses import replace
from typing import Unpack

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, Name, Point
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.points import PointCloud
from lhgudhi.data.types import Data
from lhgudhi.estimators.fixed import LocalHomology
from lhgudhi.estimators.linked import LinkOptions
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.spaces import Space
from lhgudhi.links.rips import EPSILON_NEIGHBOURS
from lhgudhi.links.shell.link import EPSILON, ShellLink
from lhgudhi.topology import local
from lhgudhi.topology.persistence import flag_persistence
from lhgudhi.words.explanation import Bar, Explanation
from lhgudhi.words.shells import ShellFinder

_NEIGHBOURS = 50
_MOST_SCREENED = 2**26  # coordinates; a search would first copy them all, which costs more than one word does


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
    `max_degree="auto"` is 2, or 3 for the shells of a solid. Takes the keyword options of `Estimator`.

    On a dense sample, unless `epsilon` or `n_neighbors` is given, the link is the point's shell, with the bars of
    `PersistentLocalHomology`. That costs the preparation of the whole sample. There `epsilon="auto"` is 0.7 or,
    if later Betti numbers last longer, the middle of their stretch.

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
    return Explainer(X, epsilon, max_degree, n_neighbors, **options).explain(word)


class _Options(LocalHomology):
    _usual_degree = 2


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
            if counted and isinstance(link, ShellLink):
                raise ValueError("n_neighbors is for link='rips'; the size of a shell is shell_neighbors")
            self._shells = ShellFinder(link) if isinstance(link, ShellLink) else None
            self._degree, self._work = link.degree, link.work
        used = {"n_neighbors": self._k if self._shells is None else None, "link_": link.name}
        self._parameters = model.get_params() | used | {"max_degree": self._degree}

    def explain(self, word: Point) -> Explanation:
        self._cloud.check_flag()
        row = self._cloud.rows.index(word)
        with local.naming(lambda _: self._cloud.rows.describe(row), self._work):
            return self._rips(row) if self._shells is None else self._shell(row, self._shells)

    def _rips(self, row: int) -> Explanation:
        cloud, point = self._cloud, self._cloud.rows.points[row]
        scale = -np.inf if self._epsilon is None else self._epsilon
        around, horizon = _surroundings(cloud, point, scale, self._k, self._work)
        found = self._explanation(row, cloud.source, around, around.members, cloud.births[point], horizon)
        return replace(found, epsilon=_telling_scale(found) if self._epsilon is None else scale)

    def _shell(self, row: int, shells: ShellFinder) -> Explanation:
        around, radius, points, centre, positions = shells.around(self._cloud.rows.points[row])
        found = self._explanation(row, shells.sample.shells.space, around, points, 0, radius, unit=radius)
        found = replace(found, radius=radius, centre=centre, positions=positions)
        return found.at(_lasting_scale(found) if self._epsilon is None else self._epsilon)

    def _explanation(
        self,
        row: int,
        source: Space | Neighbours,
        around: Neighbours,
        points: Array,
        born: float,
        horizon: float,
        unit: float = 1.0,
    ) -> Explanation:
        """Of the flag filtration on `around`, whose members are named after `points`. It has no ε yet."""
        rows = self._cloud.rows
        local.check_sizes(around.sizes**2 // 2, self._work)
        link = source.induced(around, np.array([horizon]))
        link = link._replace(births=link.births / unit, values=link.values / unit)
        names = [rows.name(member) for member in rows.distinct[points]]
        return Explanation(
            rows.name(row),
            -np.inf,
            horizon / unit,
            names,
            around.distances / unit,
            _bars(link, names, born, self._degree, self._work),
            dict(self._parameters),
            np.column_stack([link.tails, link.heads]),
            link.values,
            self._cloud,
        )


def _surroundings(cloud: Cloud, point: int, epsilon: float, k: int, work: Work) -> tuple[Neighbours, float]:
    """The point's neighbours up to its horizon, nearest first, and the horizon."""

    def nearest(k: int | None, radius: float = np.inf) -> tuple[Neighbours, Array]:
        k = None if k is not None and k >= len(cloud) else k
        if (
            isinstance(cloud, PointCloud)
            and cloud.coordinates is not None
            and cloud.given.size > _MOST_SCREENED
        ):
            return _among_nearest(cloud, point, k, radius, work)
        return cloud.neighbourhoods(np.array([point]), k, radius, work)[:2]

    around, horizons = nearest(k)
    if horizons[0] < epsilon:
        around, horizons = nearest(len(nearest(None, epsilon)[0].members) + 25)
    order = np.lexsort((around.members, around.distances))
    return Neighbours(around.starts, around.members[order], around.distances[order]), float(horizons[0])


def _among_nearest(
    cloud: PointCloud, point: int, k: int | None, radius: float, work: Work
) -> tuple[Neighbours, Array]:
    """Measure every point once, and search only among those that can be neighbours."""
    gaps = cloud.distances_from(point)
    gaps[point] = 0  # which a metric of the user's own may not say
    near = np.flatnonzero(gaps <= cloud.rounding.reach(radius if k is None else np.partition(gaps, k)[k]))
    part = PointCloud.of_distinct(cloud.space.subspace(near), cloud.metric)
    around, horizons, _ = part.neighbourhoods(np.searchsorted(near, [point]), k, radius, work)
    return around._replace(members=near[around.members].astype(np.int32)), horizons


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


def _lasting_scale(shell: Explanation) -> float:
    """The usual ε, unless a later stretch in which no bar begins or ends is longer: then the middle of that."""
    ends = [end for bar in shell.bars for end in bar[1:3] if EPSILON < end < shell.horizon]
    scales = np.unique([EPSILON, *ends, shell.horizon])
    longest = np.diff(scales).argmax()
    return float(scales[longest : longest + 2].mean()) if longest else EPSILON
