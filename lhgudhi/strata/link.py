"""Answers the questions of a `Link` with cones or shells, each of the size that suits its point."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Auto, Interval
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.points import PointCloud
from lhgudhi.data.types import Data
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import Space
from lhgudhi.links.base import AtScale, Forest, Link, UpToHorizon
from lhgudhi.links.cone import Cones
from lhgudhi.links.radial import RadialLinks
from lhgudhi.strata import cores, ladder, sample, sorting
from lhgudhi.strata.contacts import Contacts
from lhgudhi.strata.deadline import Deadline
from lhgudhi.strata.ladder import Reading, Rung
from lhgudhi.strata.sample import ENOUGH, Sample
from lhgudhi.strata.signs import Bars, BettiNumbers, Reader
from lhgudhi.strata.sorting import FEWEST, Sorting
from lhgudhi.topology.barcodes import Barcodes

_NO_LENGTHS = "sqeuclidean", "cosine", "correlation"


def may_have_strata(cloud: Cloud) -> bool:
    """Words have none, and links at a radius compare lengths, so the metric must be one."""
    if not isinstance(cloud, PointCloud) or cloud.metric in _NO_LENGTHS:
        return False
    return cloud.rows.words is None or cloud.metric in ("euclidean", "precomputed")


@dataclass(frozen=True)
class LadderLink(Link):
    """One number as `sizes` asks for the link of every point exactly as defined.

    With `fit_degree`, `max_degree` gives way to the sample's dimension.
    """

    cloud: PointCloud
    kind: type[RadialLinks] = Cones
    sizes: tuple[int, ...] | int | Auto = "auto"
    noise: float | Auto = "auto"
    min_cluster_size: int = 10
    fit_degree: bool = False
    _readings: dict[type, tuple[Reader, Reading]] = field(default_factory=dict, init=False)
    _sorted: dict[object, Sorting] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.cloud, PointCloud):
            raise ValueError(
                f"link={self.name!r} needs coordinates or a dense matrix of distances, not a graph or a complex"
            )
        if len(self.cloud) < 5:
            raise ValueError(f"link={self.name!r} needs 5 distinct points or more, not {len(self.cloud)}")
        if isinstance(self.sizes, int):
            checks.integer("shell_neighbors", self.sizes, 1, len(self.cloud) - 1)
            if self.noise not in ("auto", 0):
                raise ValueError(
                    "one number of neighbours takes the points as they stand: with noise, give it in a list"
                )

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.kind.name

    def if_stratified(self, fewest: int = FEWEST) -> Self | None:
        """These links, if the cloud shows curves, surfaces or solids."""
        if len(self.cloud) < fewest or (found := self._prepared(False)) is None:
            return None
        vars(self)["sample"] = found
        return self

    def _prepared(self, insist: bool) -> Sample | None:
        with self.work.status("Preparing the sample"):
            return sample.prepare(self.cloud.space, self.noise, self._timed, insist)

    @cached_property
    def _timed(self) -> Deadline:
        return Deadline.of(self.work)

    @property
    def exact(self) -> bool:
        return isinstance(self.sizes, int)

    @cached_property
    def sample(self) -> Sample:
        if self.exact:
            return sample.whole(self.cloud.space, self._timed if self.fit_degree else None)
        found = self._prepared(True)
        assert found is not None
        return found

    @property
    def degree(self) -> int | None:
        return max(2, self.sample.dimension) if self.fit_degree else self.max_degree

    def links(self, size: int) -> RadialLinks:
        """Too few neighbours show nothing in a high degree, and cost much there."""
        found, degree = self.sample, self.degree
        if not self.exact and degree is not None and degree > 3 and size < ENOUGH[3] * self.kind.appetite:
            degree = 3
        return self.kind(
            found.space, min(size, len(found.space) - 1), degree, found.frame is not None, found.dimension
        )

    def ladder(self, reader: Reader) -> tuple[int, ...]:
        """Betti numbers are read at one size alone."""
        if not isinstance(self.sizes, str):
            return (self.sizes,) if isinstance(self.sizes, int) else self.sizes
        sizes = ladder.usual_sizes(self.sample, self.kind.appetite)
        return sizes if isinstance(reader, Bars) else sizes[-2:][:1]

    @cached_property
    def _rungs(self) -> dict[int, Rung]:
        return {}

    def rungs(self, reader: Reader) -> list[Rung]:
        sizes = (2,) if self.sample.skeletons else self.ladder(reader)
        for size in sorted(set(sizes) - self._rungs.keys()):
            try:
                self._rungs[size] = ladder.climb(self.sample, self.links(size), self.exact, self._timed)
            except checks.LinkTooLarge:
                raise self._too_large() from None
        return [self._rungs[size] for size in sizes]

    def _too_large(self) -> checks.BudgetError:
        return checks.BudgetError(
            f"a {self.name} link is too large for the budget max_simplices={self.work.max_simplices:,}, as an outlier's "
            "can be: use fewer shell_neighbors or a lower max_degree, or raise max_simplices"
        )

    @cached_property
    def _contacts(self) -> tuple[Contacts, Contacts]:
        count = 3 * max(2, self.sample.dimension) * (2 if self.exact else 1)
        return Contacts.of(self.sample.sites, count, self._timed)

    def reading(self, reader: Reader) -> Reading:
        if self._readings.get(type(reader), [None])[0] != reader:
            if self.sample.skeletons:
                found = ladder.read_skeleton(self.sample, self.rungs(reader)[0], reader)
            else:
                found = ladder.read(self.sample, self.rungs(reader), *self._contacts, reader)
            joins, heights = cores.forest(found)
            self._readings[type(reader)] = reader, found._replace(joins=joins, heights=heights)
        return self._readings[type(reader)][1]

    def strata(self, reader: Reader, tolerance: float, least: int) -> Sorting:
        if (asked := (reader, tolerance, least)) not in self._sorted:
            self._sorted.clear()
            self._sorted[asked] = sorting.strata_of(self.reading(reader), tolerance, least)
        return self._sorted[asked]

    def chosen(self, reader: Reader) -> tuple[tuple[int, ...] | int, float]:
        """The sizes and the noise that repeat this reading."""
        return self.sizes if isinstance(self.sizes, int) else self.ladder(reader), self.sample.level

    def _own(self, reader: Reader) -> Barcodes:
        """The barcode of each site at its own size."""
        levels, rungs = self.reading(reader).levels, self.rungs(reader)
        parts = [rung.barcodes.take(rung.owners[levels == level]) for level, rung in enumerate(rungs)]
        return Barcodes.stack(parts).take(np.argsort(np.argsort(levels, kind="stable")))

    @property
    def usual(self) -> Bars:
        return Bars(self.kind.window)

    def _leaders(self, reading: Reading) -> Array:
        """For each site a point that it owns or, if it has none, that a site nearby does."""
        leaders = np.full(len(reading.radii), -1)
        leaders[reading.owners[::-1]] = np.arange(len(reading.owners))[::-1]
        return leaders if leaders.min() >= 0 else reading.contacts.spread(leaders, leaders >= 0, 0)

    def _checked(self, name: str, scale: float) -> float:
        if scale > (horizon := self.links(1).horizon):
            raise ValueError(
                f"with link={self.name!r}, {name} is in {self.kind.unit} and ends at {horizon:g}, not {scale:g}"
            )
        return scale

    def tolerance(self, merges: Array, width: float) -> float:
        return cores.TOLERANCE * width

    def usual_scales(self) -> Interval:
        return self.kind.window

    def at_scale(self, epsilon: float | Auto) -> AtScale:
        usual = self.kind.epsilons[self.sample.dimension > 2]
        reader = BettiNumbers(usual if isinstance(epsilon, str) else self._checked("epsilon", epsilon))
        barcodes, reading = self._own(reader), self.reading(reader)
        betti = barcodes.betti(reader.epsilon, barcodes.width(self.degree))[reading.owners]
        pairs = np.sort(self._leaders(reading)[reading.pairs])
        keys = np.unique(pairs[pairs[:, 0] < pairs[:, 1]] @ [len(betti), 1])
        labels = self.strata(reader, cores.TOLERANCE, self.min_cluster_size).labels
        return AtScale(reader.epsilon, betti, np.column_stack(np.divmod(keys, len(betti))), None, labels)

    def forest(self, window: Interval | Auto) -> Forest:
        reader = (
            self.usual if isinstance(window, str) else Bars((window[0], self._checked("window", window[1])))
        )
        reading, (low, high) = self.reading(reader), reader.window
        leaders = self._leaders(reading)
        followers = np.flatnonzero(leaders[reading.owners] != np.arange(len(reading.owners)))
        edges = np.concatenate(
            [np.column_stack([leaders[reading.owners[followers]], followers]), leaders[reading.joins]]
        )
        weights = np.r_[np.zeros(len(followers)), reading.heights * (high - low)]
        # Most bars end before the window, and need no copy for each point unless they tell the top degree.
        barcodes = self._own(reader) if self.degree is None else self._own(reader).clipped(low, high)
        return Forest(reader.window, barcodes.take(reading.owners), edges, weights)

    def barcodes(self, points: Array | None, k: int | Auto | None, radius: float) -> UpToHorizon:
        points = np.arange(len(self.cloud)) if points is None else points
        if isinstance(self.sizes, int):
            barcodes, radii = self._anew(self.links(self.sizes), self.cloud.space.subspace(points))
        else:
            sites = self.sample.owners[points]
            barcodes, radii = self._own(self.usual).take(sites), self.reading(self.usual).radii[sites]
        horizon = self._horizon(radius)
        count = self.sizes if isinstance(self.sizes, int) and isinstance(k, int) else None
        return UpToHorizon(barcodes.up_to(horizon), np.full(len(points), horizon), count, horizon, radii)

    def _horizon(self, radius: float) -> float:
        return self.links(1).horizon if radius == np.inf else self._checked("max_epsilon", radius)

    def _anew(self, links: RadialLinks, centres: Space, guests: bool = False) -> tuple[Barcodes, Array]:
        try:
            return links.barcodes(centres, self._timed, guests=guests)
        except checks.LinkTooLarge:
            raise self._too_large() from None

    def barcodes_to(self, horizons: Array) -> Barcodes:
        reader = BettiNumbers(self.kind.epsilons[0])
        barcodes = self._own(self._readings.get(BettiNumbers, [reader])[0]).take(self.sample.owners)
        return barcodes.where(np.repeat(horizons >= 0, np.diff(barcodes.starts)))

    def guest_barcodes(self, X: Data, estimator: str, k: int | None, radius: float) -> tuple[Barcodes, Array]:
        """A guest shares the link of its twin or of a site close by, as the fitted points do, or has its own."""
        guests, twins = self.cloud.guests(X, estimator)
        hosts = np.where(twins >= 0, self.cloud.rows.points[twins], -1)
        if not self.exact:
            nearest, gaps = search.ranked(guests, self.cloud.space, 0)
            hosts = np.where(
                gaps <= self.reading(self.usual).radii[self.sample.owners[nearest]] / 2, nearest, hosts
            )
        hosted, alone = np.flatnonzero(hosts >= 0), np.flatnonzero(hosts < 0)
        links = self.links(self.ladder(self.usual)[0] if self.exact else ENOUGH[2])
        if self.sample.frame is not None:  # a guest may lie outside the frame
            links = replace(links, space=self.cloud.space, thin=False)
        own = self._anew(links, guests.subspace(alone), True)[0]
        shared, horizon = self.barcodes(hosts[hosted], k, radius).barcodes, self._horizon(radius)
        barcodes = Barcodes.stack([shared, own.up_to(horizon)]).take(np.argsort(np.r_[hosted, alone]))
        return barcodes, np.full(len(guests), horizon)
