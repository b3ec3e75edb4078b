"""Makes the singular set of the fronts between clusters, and parts it into strata of its own."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.strata import fronts
from lhgudhi.strata.contacts import Contacts
from lhgudhi.strata.cores import TOLERANCE
from lhgudhi.strata.fronts import FEW
from lhgudhi.strata.ladder import Reading
from lhgudhi.strata.skeleton import TWIG

_COMPACT = 7  # spacings: a singular set that is no longer is a point


class Sites(NamedTuple):
    """For each site: its stratum, the dimension of that, whether it is singular, and a confidence from 0 to 1."""

    labels: Array
    dimensions: Array
    singular: Array
    confidence: Array
    guessed: bool = False


def sort_sites(reading: Reading, clusters: Array, least: int) -> Sites:
    graph = reading.contacts
    masses = np.bincount(reading.owners[~reading.astray], minlength=graph.count)
    if reading.steadiness is not None:
        return _of_skeleton(reading, graph, clusters, masses, least)
    clusters, guessed = fronts.confirmed(reading, graph, clusters, masses, least)
    dimensions = (fronts.dimensions_of(reading, clusters) * (np.bincount(clusters, masses) >= least))[
        clusters
    ]
    pinches, known = fronts.pinches(reading, graph, clusters, dimensions), graph.among(dimensions > 0)
    # A pinch may cut a sheet in two, and so may a sheet a curve.
    if (cuts := pinches | (known.across(dimensions).touched & (dimensions == 1))).any():
        parts = graph.among(~cuts).agreeing(clusters).pieces()
        whole = (np.bincount(parts)[parts] >= FEW ** np.minimum(dimensions, 2) // 3) | ~_largest(
            cuts, clusters
        )
        clusters = graph.agreeing(clusters).spread(parts, whole & ~cuts, graph.count - 1)

    singular = known.across(clusters).touched | pinches
    singular |= known.mean(singular) > 0.6
    inside = graph.among(singular)
    pieces = inside.pieces()
    pinched, lowest = _largest(pinches, pieces), -_largest(-known.lowest(dimensions), pieces)
    compact = pinched | (_diameters(inside, pieces) < _COMPACT)
    # Sheets that only come close touch in a few contacts. Where a curve ends on something, so few are enough.
    certain = pinched | _largest(known.across(dimensions).touched, pieces) | (lowest == 1)
    evidence = (np.bincount(pieces, reading.excesses) / np.bincount(pieces))[pieces] / (2 * TOLERANCE)
    near = fronts.clusters_near(graph, clusters, singular)
    touching = compact | (np.bincount(pieces, near > 2) < fronts.THIRD * np.bincount(pieces))[pieces]
    evidence = np.select([certain, touching], [1, 0], np.minimum(evidence, 1))

    own = np.where(compact, 0, lowest - 1)
    meeting = inside.mean(near * (own == 1)) > fronts.MEETING
    own[inside.mean(meeting, 2) > 0] = 0
    parts = inside.agreeing(own).pieces()
    own[(np.bincount(parts)[parts] < FEW) & _largest(meeting, pieces)] = 0
    labels = np.where(singular, graph.count + inside.agreeing(own).pieces(), clusters)
    guessed |= _changes_sheets(graph, clusters, np.where(singular & (own > 0), labels, -1))
    confidence = np.where(singular, evidence, reading.confidence * (dimensions > 0))
    return Sites(labels, np.where(singular, own, dimensions), singular, confidence, guessed)


def _changes_sheets(graph: Contacts, clusters: Array, labels: Array) -> bool:
    """The same sheets meet all along a singular stratum. If it touches more than any part of it does, one is cut in two."""
    near = fronts.clusters_near(graph, clusters, labels >= 0)
    return any(
        (np.bincount(clusters[labels == label]) >= FEW).sum() > np.quantile(near[labels == label], 0.75)
        for label in np.unique(labels[labels >= 0])
    )


def doubt(reading: Reading, labels: Array, singular: Array) -> str | None:
    """What speaks against these strata of the sites, of which some are `singular`."""
    graph, marked = reading.contacts, np.isin(labels, singular)
    regular = (labels >= 0) & ~marked
    inner = np.bincount(labels[regular], (graph.mean(marked, 3) == 0)[regular])[np.unique(labels[regular])]
    if narrow := int((inner < 3 * FEW).sum()) * marked.any():
        return f"{narrow} of the strata {'is' if narrow == 1 else 'are'} hardly wider than a link"
    return None


def _largest(values: Array, groups: Array) -> Array:
    """For each site, the largest of the values in its group."""
    found = np.full(groups.max() + 1, values.min())
    np.maximum.at(found, groups, values)
    return found[groups]


def _diameters(inside: Contacts, pieces: Array) -> Array:
    """Of each site's piece. The site farthest from any site is an end of a long way."""
    lengths = np.zeros(inside.count)
    for _ in range(2):
        order, ends = np.lexsort((-lengths, pieces)), np.zeros(inside.count, bool)
        ends[order[np.unique(pieces[order], return_index=True)[1]]] = True
        lengths = inside.nearest(ends)[0]
    return _largest(lengths, pieces)


def _of_skeleton(reading: Reading, graph: Contacts, clusters: Array, masses: Array, least: int) -> Sites:
    """A junction is a crowded link that no cluster took. Two that are nearer than the shortest arc are one."""
    forks = (np.bincount(clusters)[clusters] == 1) & (reading.excesses > 0)
    arcs = graph.among(~forks).agreeing(clusters).pieces()
    ends = graph.across(forks)
    entered = arcs[np.where(forks[ends.tails], ends.heads, ends.tails)]
    lengths = np.bincount(arcs[graph.pairs].ravel(), np.repeat(graph.lengths / 2, 2), graph.count)
    lengths += np.bincount(entered, ends.lengths / 2, graph.count)
    singular = forks | ((np.bincount(entered, minlength=graph.count) == 2) & (lengths < TWIG))[arcs]
    singular |= (graph.mean(forks) > 0) & (np.bincount(arcs)[arcs] > 3) & (not reading.thick)
    pieces, networks = graph.among(singular).pieces(), graph.pieces()
    confidence = np.where(singular, _largest(reading.confidence * forks, pieces), reading.confidence)
    confidence *= np.bincount(networks, masses)[networks] >= least
    return Sites(np.where(singular, graph.count + pieces, arcs), 1 - singular, singular, confidence)
