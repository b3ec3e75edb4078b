"""From the clusters of sites to the strata of points, with what is doubtful set aside."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, components
from lhgudhi.strata import singular
from lhgudhi.strata.ladder import Reading

KINDS = "boundary", "regular", "singular", "undetermined"
BOUNDARY, REGULAR, SINGULAR, UNDETERMINED = range(4)
FEWEST = 60  # points
_GAPLESS = 100  # points: among fewer, a chance gap can be too wide to bridge
SURE = 0.5  # the least confidence of a point, or of a stratum, that is counted
_STEADY = 0.92  # of the junctions of a skeleton must hold at other widths


class Sorting(NamedTuple):
    """For each point: its stratum, its kind, the dimension of its stratum or -1, and a confidence from 0 to 1.

    The undetermined points share one label. `of_sites` is the stratum of each site, or -1.
    """

    labels: Array
    kinds: Array
    dimensions: Array
    confidence: Array
    of_sites: Array
    guessed: bool


def strata_of(reading: Reading, tolerance: float, least: int) -> Sorting:
    """`tolerance` is in widths of the window. Clusters of under `least` points found no stratum."""
    clusters = components(len(reading.radii), *reading.joins[reading.heights <= tolerance].T)
    labels, dimensions, thin, confidence, guessed = singular.sort_sites(reading, clusters, least)
    owners = reading.owners
    of_points = confidence[owners] * ~reading.astray
    sums, sizes = (
        np.bincount(labels[owners], values, labels.max() + 1) for values in (of_points, ~reading.astray)
    )
    counted = (sums >= SURE * sizes) & (sizes > 0)
    sure = counted[labels[owners]] & (of_points >= SURE)
    names, firsts, numbers = np.unique(
        np.where(sure, labels[owners], -1), return_index=True, return_inverse=True
    )
    ranks, renamed = np.argsort(np.argsort(firsts)), np.full(labels.max() + 2, -1)
    renamed[names] = ranks
    kinds = np.select(
        [~sure, thin[owners], reading.boundary[owners]], [UNDETERMINED, SINGULAR, BOUNDARY], REGULAR
    )
    of_points = np.where(sure, of_points, np.minimum(of_points, SURE - 0.01))
    return Sorting(
        ranks[numbers], kinds, np.where(sure, dimensions[owners], -1), of_points, renamed[labels], guessed
    )


def doubt(reading: Reading, found: Sorting) -> str | None:
    """Why these strata should not be trusted, and what would help."""
    unknown = np.mean(found.kinds == UNDETERMINED)
    if unknown == 1:
        return (
            "no link shows a stratum: the sample is too small, too sparse or too noisy for its shape. More points "
            "would help, or noise= if you know it; or max_degree is too low, or min_cluster_size too high"
        )
    if unknown > 0.1:
        return (
            f"{unknown:.0%} of the points are undetermined, and the strata may be wrong: they are strays, or the "
            "sample does not resolve their part of the shape. A denser sample would help, or noise= if you know it"
        )
    if len(found.kinds) < FEWEST or np.mean(found.kinds == BOUNDARY) > 0.6:
        return "most links are not whole, so the strata may be wrong. More points would help, or more shell_neighbors"
    if reading.positions is None and found.dimensions.max() == 1:
        return "curves may hide junctions, which are best found with Euclidean distances and shell_neighbors='auto'"
    if reading.thick:
        return (
            "the noise is about as thick as the curves are long, so only their coarse course is found: short branches "
            "are lost, and junctions are vague. Fewer noisy coordinates would help"
        )
    if reading.steadiness is not None:
        if len(found.kinds) < _GAPLESS and (found.kinds == BOUNDARY).any():
            return (
                "among so few points, the ends of a curve may be a gap of the sample. More points would help"
            )
        if reading.steadiness >= _STEADY:
            return None
        return (
            f"only {reading.steadiness:.0%} of the junctions hold at other widths, so their number is unsure: see "
            "confidence_. Less noise would help, or noise= if you know it"
        )
    if found.guessed:
        return "sheets touch where the sample cannot tell which continues which. A denser sample would help"
    if reason := singular.doubt(
        reading, found.of_sites, found.of_sites[reading.owners[found.kinds == SINGULAR]]
    ):
        return f"{reason}, so the number of strata is unsure. A denser sample would help"
    return None
