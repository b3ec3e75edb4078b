"""Prepares a cloud for its links: without noise and strays, and with well-spread sites at which to read."""

import contextlib
from dataclasses import dataclass, replace

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import LinkTooLarge
from lhgudhi._runtime.types import Auto
from lhgudhi.geometry import nets, search
from lhgudhi.geometry.spaces import Space, ThinSpace, VectorSpace
from lhgudhi.links.cone import Cones
from lhgudhi.links.radial import TIE
from lhgudhi.strata import centroids, coordinates, noise, skeleton
from lhgudhi.strata.coordinates import TOP_DIMENSION, Frame
from lhgudhi.strata.signs import Bars
from lhgudhi.strata.skeleton import Skeleton

FLOOR = 4.0  # deviations of the noise in the least radius
ENOUGH = {1: 16, 2: 32, 3: 128, 4: 256}  # neighbours for a random sample to show its dimension
_SOME = 0.25  # of the trial points: a dimension that fewer show is left out
_TRIALS = 256
_TRIAL_SIZES = {1: (8, 16), 2: (32, 64), 3: (64, 128), 4: (128, 256)}


@dataclass(frozen=True)
class Sample:
    """Links among the points of `space` are read at `sites`, and point i of the cloud shares that of `owners[i]`.

    Without a `frame`, `space` holds the cloud's own `points`. On a skeleton it holds the nodes.
    """

    space: Space
    sites: Space
    owners: Array
    gaps: Array  # from each point to its site
    noise: Array  # at each site
    dimension: int  # the highest that trial points show, or 0
    level: float = 0.0
    frame: Frame | None = None
    points: Array | None = None
    skeletons: tuple[Skeleton, ...] = ()
    thick: bool = False


def whole(space: Space, work: Work | None) -> Sample:
    """Every point is a site, as it stands. With `work`, its dimension is tried."""
    everyone, zeros, dimension = np.arange(len(space)), np.zeros(len(space)), 0
    if work is not None and _is_thin(space) and (frame := coordinates.frame_of(space)):
        dimension = _dimension(_shares(ThinSpace(frame.place(space)), 0.0, work))
    return Sample(space, space, everyone, zeros, zeros, dimension, points=everyone)


def prepare(space: Space, level: float | Auto, work: Work, insist: bool) -> Sample | None:
    """None if the cloud shows no curves, surfaces or solids, unless one insists."""
    if (frame := coordinates.frame_of(space)) is None:
        if level not in ("auto", 0):
            raise ValueError("noise can be taken out only where the distances are Euclidean")
        dimension = _dimension(_shares(space, 0.0, work)) if _is_thin(space) else 0
        return _as_given(space, dimension, work) if dimension or insist else None
    some = frame.place(coordinates.some_of(space, centroids.MOST_POINTS))
    found = (
        _cleaned(frame, frame.place(space), level, work) if _is_thin(VectorSpace(some, "euclidean")) else None
    )
    if found is not None and found.dimension:
        return found
    some = some[coordinates.shuffled(VectorSpace(some, "euclidean"), some, work)]
    if some.shape[1] > 1 and (graphs := centroids.skeletons(some, work)):
        level = found.level if found else 0.0
        return replace(_on_skeleton(frame, frame.place(space), graphs, level, work), thick=True)
    return (found or _cleaned(frame, frame.place(space), level, work)) if insist else None


def _is_thin(space: Space) -> bool:
    return bool(np.median(coordinates.growth(space, (5, 30, 200))) < TOP_DIMENSION + 0.5)


def _cleaned(frame: Frame, placed: Array, level: float | Auto, work: Work) -> Sample:
    order = coordinates.shuffled(ThinSpace(placed), placed, work)
    # On a grid, a trace of jitter settles ties in that order, where rounding would settle them by chance.
    jitter = 1e-10 * np.median(np.abs(placed).max(axis=1))
    points = placed[order] + np.random.default_rng(0).normal(0, jitter, placed.shape)
    measured = noise.Noise(points, work)
    level = measured.level() if isinstance(level, str) else level
    local = deviations = measured.at_points(level)
    moved, pools = points, np.arange(len(points))
    if level:
        moved, deviations, pools = noise.denoised(points, local, work)
    kept = np.flatnonzero(~noise.strays(ThinSpace(moved), work))
    if level:
        kept = kept[
            nets.greedy_net(
                ThinSpace(moved[kept]), lambda some: noise.CELL * deviations[kept[some.rows]], work
            )
        ]
    clean = ThinSpace(moved[kept])
    shares = _shares(clean, FLOOR * level, work)
    # Noise makes a blot of every junction, so some surface is no sign against a network.
    dimension = _dimension(shares) if len(clean) > 8 * ENOUGH[2] or not level else 0
    if shares[1] > shares[2:].sum() and (graphs := skeleton.skeletons(points, local, work)):
        return _on_skeleton(frame, placed, graphs, level, work)
    chosen = net(clean, 2, work)
    sites = ThinSpace(clean.data[chosen])
    owners, gaps = (
        found[pools][np.argsort(order)] for found in search.ranked(ThinSpace(moved), sites, 0, work)
    )
    # Curves that have no skeleton are too thick to be read as they are.
    return Sample(
        clean, sites, owners, gaps, deviations[kept[chosen]], dimension * (dimension > 1), level, frame
    )


def _as_given(space: Space, dimension: int, work: Work) -> Sample:
    points = np.random.default_rng(0).permutation(len(space))
    sites = (clean := space.subspace(points)).subspace(net(clean, 2, work))
    return Sample(
        clean, sites, *search.ranked(space, sites, 0, work), np.zeros(len(sites)), dimension, points=points
    )


def _on_skeleton(frame: Frame, placed: Array, graphs: list[Skeleton], level: float, work: Work) -> Sample:
    sites = ThinSpace(graphs[0].nodes)
    owners, gaps = search.ranked(space := ThinSpace(placed), sites, 0, work)
    for node in np.flatnonzero(graphs[0].degrees > 2):  # a junction in a gap of the sample needs a point too
        if node not in owners:
            point = search.ranked(sites.subspace(np.array([node])), space, 0)[0]
            owners[point], gaps[point] = node, 0
    thick = level > 0 and len(sites) < 2 * ENOUGH[1]  # so short a curve might as well be a strip
    return Sample(sites, sites, owners, gaps, graphs[0].widths, 1, level, frame, None, tuple(graphs), thick)


def net(space: Space, rank: int, work: Work) -> Array:
    """Well-spread points, each of which stands for its `rank` nearest."""
    return nets.greedy_net(
        space, lambda some: TIE * search.ranked(some, space, min(rank, len(space) - 1), work)[1], work
    )


def _shares(space: Space, floor: float, work: Work) -> Array:
    """By dimension, the share of some trial points whose links are spheres of it, at two sizes in a row."""
    thin, width, shares = isinstance(space, ThinSpace), space.data.shape[1], np.zeros(TOP_DIMENSION + 1)
    if len(space) < ENOUGH[1]:
        return shares
    growth, quick = coordinates.growth(space, (10,)), replace(work, max_simplices=2**22)
    for dimension, sizes in _TRIAL_SIZES.items():
        likely = shares.sum() < 0.75 and np.mean(np.abs(growth - dimension) < 0.6) > _SOME
        if dimension > width or (dimension > 2 and not (likely and thin and 3 * sizes[1] < len(space))):
            continue
        trials = coordinates.some_of(space, _TRIALS // 4 ** max(dimension - 2, 0))
        links = [
            Cones(space, min(size, len(space) // 3), min(width, max(dimension, 2)), thin, dimension)
            for size in sizes
        ]
        with contextlib.suppress(LinkTooLarge):  # which no sphere is
            plain = np.arange(len(trials))
            for each in links:
                plain = plain[
                    Bars(Cones.window).shapes(each.barcodes(trials.subspace(plain), quick, floor)[0])
                    == dimension
                ]
            shares[dimension] = len(plain) / len(trials)
    return shares


def _dimension(shares: Array) -> int:
    """The highest that enough points show, or 0."""
    return int(np.flatnonzero(shares >= _SOME).max(initial=0))
