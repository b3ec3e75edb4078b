"""Answers the questions of a `Link` with shells. Scales are in units of each point's radius, from 0 to 1."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, components
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, Interval
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.points import PointCloud
from lhgudhi.data.types import Data
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import Space
from lhgudhi.links.base import AtScale, Forest, Link, UpToHorizon
from lhgudhi.links.shell.batches import CONTACT, contacts_of, shell_barcodes
from lhgudhi.links.shell.contacts import Contacts, averaged
from lhgudhi.links.shell.reading import ShellReading
from lhgudhi.links.shell.sample import Sample, prepare
from lhgudhi.links.shell.shells import Shells, Signs, fixed_signs, persistent_signs
from lhgudhi.topology import local, single_linkage
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.bottleneck import end_distances

EPSILON, WINDOW, TOLERANCE = 0.7, (0.7, 1.0), 1 / 24
PAIR = 0.35  # of the smaller radius
_FEWEST = 5
_NO_CONTACTS = Contacts(np.empty((0, 2), np.int32), np.empty(0, np.float32))


@dataclass(frozen=True)
class ShellLink(Link):
    """With `fit_degree`, `max_degree` gives way to the sample's dimension."""

    cloud: PointCloud
    neighbours: int | Auto = "auto"
    min_cluster_size: int = 10
    fit_degree: bool = False
    name = "shell"

    @classmethod
    def of(
        cls,
        cloud: Cloud,
        max_degree: int | None,
        work: Work,
        neighbours: object,
        least: int,
        fit_degree: bool,
    ) -> Self:
        """The links of an input that can have shells."""
        if not isinstance(cloud, PointCloud):
            raise ValueError(
                "link='shell' needs coordinates or a dense matrix of distances, not a graph or a complex"
            )
        if len(cloud) < _FEWEST:
            raise ValueError(f"link='shell' needs {_FEWEST} distinct points or more, not {len(cloud)}")
        if checks.is_auto(neighbours):
            return cls(cloud, max_degree, work, False, "auto", least, fit_degree)
        count = checks.integer("shell_neighbors", neighbours, 1, len(cloud) - 1)
        return cls(cloud, max_degree, work, False, count, least, fit_degree)

    @cached_property
    def sample(self) -> Sample:
        with self.work.status("Choosing the shells"), local.naming(lambda _: "a point", self.work):
            return prepare(self.cloud.space, self.neighbours, self.work)

    @property
    def degree(self) -> int | None:
        return max(2, self.sample.dimension) if self.fit_degree else self.max_degree

    def tolerance(self, merges: Array, width: float) -> float:
        return TOLERANCE * width

    def usual_scales(self) -> Interval:
        return 0.5, 1.0

    def at_scale(self, epsilon: float | Auto) -> AtScale:
        epsilon = EPSILON if isinstance(epsilon, str) else _checked("epsilon", epsilon)
        barcodes, owners = self._everywhere[0], self.sample.owners
        betti = barcodes.betti(epsilon, barcodes.width(self.degree))
        kinds = np.unique(betti, axis=0, return_inverse=True)[1].ravel()
        pairs = self._pairs
        clusters = components(len(betti), *pairs[kinds[pairs[:, 0]] == kinds[pairs[:, 1]]].T)
        shells = self._reading(lambda bars: fixed_signs(bars.betti(epsilon, betti.shape[1])))
        sorting = shells.strata(clusters[owners], self.min_cluster_size)
        return AtScale(
            epsilon, betti[owners], _sorted_pairs(self._leaders[pairs]), None, sorting.labels, shells, sorting
        )

    def forest(self, window: Interval | Auto) -> Forest:
        window = WINDOW if isinstance(window, str) else (window[0], _checked("window", window[1]))
        barcodes, owners, pairs = self._everywhere[0], self.sample.owners, self._pairs
        clipped = barcodes.clipped(*window)
        weights = end_distances(clipped, pairs, window, self.work)
        pairs, weights = single_linkage.lightest_forest(barcodes.rows, pairs, weights)
        followers = np.flatnonzero(self._leaders[owners] != np.arange(len(owners)))
        to_leaders = np.column_stack([self._leaders[owners[followers]], followers])
        edges = np.concatenate([to_leaders, self._leaders[pairs]])
        evidence = self.sample.evidence if window == WINDOW else window
        shells = self._reading(lambda bars: persistent_signs(bars, evidence))
        # Most bars end before the window, and need no copy for each point unless they tell the top degree.
        at_points = (barcodes if self.degree is None else clipped).take(owners)
        return Forest(window, at_points, edges, np.r_[np.zeros(len(followers)), weights], shells)

    def barcodes(self, points: Array | None, k: int | Auto | None, radius: float) -> UpToHorizon:
        if k is not None and not isinstance(k, str):
            raise ValueError("n_neighbors is for link='rips'; the size of a shell is shell_neighbors")
        horizon, sample = _horizon(radius), self.sample
        wanted, owners = np.unique(
            sample.owners if points is None else sample.owners[points], return_inverse=True
        )
        barcodes, radii = self._of(sample.centres.subspace(wanted), self._leaders[wanted])
        signs = persistent_signs(barcodes, sample.evidence)
        shells = ShellReading(
            sample.shells.neighbours, owners, radii, *signs, np.zeros(len(radii), bool), *_NO_CONTACTS
        )
        return UpToHorizon(
            barcodes.up_to(horizon).take(owners), np.full(len(owners), horizon), None, horizon, shells
        )

    def barcodes_to(self, horizons: Array) -> Barcodes:
        barcodes = self._everywhere[0].take(self.sample.owners)
        return barcodes.where(np.repeat(horizons >= 0, np.diff(barcodes.starts)))

    def guest_barcodes(self, X: Data, estimator: str, k: int | None, radius: float) -> tuple[Barcodes, Array]:
        """A guest shares the shell of its twin or of a centre close by, as the fitted points do, or has its own."""
        sample, horizon = self.sample, _horizon(radius)
        shells = sample.shells
        guests, twins = self.cloud.guests(X, estimator)
        hosts = np.where(twins >= 0, sample.owners[self.cloud.rows.points[twins]], -1)
        if sample.frame is not None:
            hosts = np.where(hosts < 0, self._hosts(guests), hosts)
            shells = Shells(self.cloud.space, shells.neighbours, shells.floor, capped=True)
        hosted, alone = np.flatnonzero(hosts >= 0), np.flatnonzero(hosts < 0)
        shared = self._of(sample.centres.subspace(hosts[hosted]), self._leaders[hosts[hosted]])[0]
        with local.naming(lambda link: f"new row {alone[link]}", self.work):
            own = shell_barcodes(shells, guests.subspace(alone), self.degree, self.work, guests=True)[0]
        barcodes = Barcodes.stack([shared, own]).take(np.argsort(np.r_[hosted, alone]))
        return barcodes.up_to(horizon), np.full(len(guests), horizon)

    def _hosts(self, guests: Space) -> Array:
        """The centre of each guest's nearest point, or -1 if that is too far for noise or the sample's spacing."""
        sample, space = self.sample, self.cloud.space
        nearest, gaps = search.ranked(guests, space, 0)
        hosts, spacing = sample.owners[nearest], search.ranked(space.subspace(nearest), space, 1)[1]
        reach = CONTACT * sample.shells.radii(sample.centres.subspace(hosts))
        return np.where(gaps <= reach + spacing, hosts, -1)

    def _of(self, centres: Space, points: Array) -> tuple[Barcodes, Array]:
        try:
            return shell_barcodes(self.sample.shells, centres, self.degree, self.work)
        except checks.LinkTooLarge as fault:
            rows = self.cloud.rows
            raise checks.BudgetError(
                f"the shell of {rows.describe(rows.distinct[points[fault.link]])} is too large for the budget "
                f"max_simplices={self.work.max_simplices:,}, as an outlier's can be: use shell_neighbors='auto', "
                "a lower max_degree, or raise max_simplices"
            ) from None

    @cached_property
    def _everywhere(self) -> tuple[Barcodes, Array]:
        """The barcodes and radii of all centres."""
        return self._of(self.sample.centres, self._leaders)

    @cached_property
    def _leaders(self) -> Array:
        """For each centre, the first point that shares its shell."""
        return np.unique(self.sample.owners, return_index=True)[1]

    @cached_property
    def _contacts(self) -> Contacts:
        return contacts_of(self.sample.centres, self._everywhere[1], self.work)

    @property
    def _pairs(self) -> Array:
        """Thinned centres lie too far apart for the usual reach of a pair."""
        pairs, lengths = self._contacts
        return pairs[lengths <= PAIR] if self.sample.frame is None else pairs

    @cached_property
    def _second_look(self) -> tuple[Array, Barcodes]:
        """The centres with several late bars, and the barcodes of smaller shells there."""
        sample, late = self.sample, self._everywhere[0].clipped(*self.usual_scales())
        busy = np.flatnonzero(np.diff(late.starts) > 1)
        smaller = sample.shells.smaller(sample.dimension)
        with self.cloud.naming(self._leaders[busy], self.work):
            return busy, shell_barcodes(smaller, sample.centres.subspace(busy), self.degree, self.work)[0]

    def _reading(self, signs_of: Callable[[Barcodes], Signs]) -> ShellReading:
        sample, (barcodes, radii) = self.sample, self._everywhere
        signs, doubtful = signs_of(barcodes), np.zeros(len(radii), bool)
        if sample.frame is not None:
            # A singularity is a cone, so a smaller shell still sees it.
            busy, closer = self._second_look[0], signs_of(self._second_look[1])
            doubtful[busy] = ~closer.crowded & (closer.dimensions >= signs.dimensions[busy])
            signs = signs._replace(singularity=averaged(self._contacts, signs.singularity))
        return ShellReading(sample.shells.neighbours, sample.owners, radii, *signs, doubtful, *self._contacts)


def _checked(name: str, scale: float) -> float:
    if scale > 1:
        raise ValueError(
            f"with link='shell', {name} is in units of each point's radius and ends at 1, not {scale:g}"
        )
    return scale


def _sorted_pairs(pairs: Array) -> Array:
    pairs = np.sort(pairs)
    return pairs[np.argsort(pairs[:, 0] << 32 | pairs[:, 1])]


def _horizon(radius: float) -> float:
    return 1.0 if radius == np.inf else _checked("max_epsilon", radius)
