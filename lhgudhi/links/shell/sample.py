"""Prepares a cloud for shell links: where shells are taken, how large they are, and in which degrees."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, Interval
from lhgudhi.geometry import nets, search
from lhgudhi.geometry.spaces import Space, ThinSpace
from lhgudhi.links.shell import coordinates, noise
from lhgudhi.links.shell.coordinates import Frame
from lhgudhi.links.shell.shells import Shells, persistent_signs

_SAFE = 60  # a large sample affords this many neighbours, which leave no chance gap in a curve
_SAFE_SURFACE = 120
_LADDER = 30, 42, 60, 85, 120, 170, 240, 340, 480
_PROBES = 256
_FLOOR = 5.5  # deviations of the noise in the least radius
_CURVE_FLOOR = 7.0  # noise turns a crossing of curves into a blot, which a shell must clear
_SPACING, _SOLID_SPACING = 0.13, 0.26  # between centres, in radii
# The scales on which bars are measured. Below them a shell is not whole yet, and that of a solid closes late.
_EVIDENCE, _SOLID_EVIDENCE = (0.5, 1.0), (0.62, 1.0)


class Trial(NamedTuple):
    """How shells of one size do on a few points: the highest dimension met, and how many are plain spheres."""

    shells: Shells
    dimension: int
    score: float

    @property
    def evidence(self) -> Interval:
        return _SOLID_EVIDENCE if self.dimension > 2 else _EVIDENCE


@dataclass(frozen=True)
class Sample:
    """Shells are taken at `centres`, and point i of the cloud shares that of centre `owners[i]`.

    Without a `frame`, the centres are the cloud's own points.
    """

    shells: Shells
    centres: Space
    owners: Array
    dimension: int
    evidence: Interval
    frame: Frame | None = None


def prepare(space: Space, neighbours: int | Auto, work: Work) -> Sample:
    """With a number of neighbours, shells follow their definition. "auto" cleans and thins what has coordinates."""
    frame = coordinates.frame_of(space) if isinstance(neighbours, str) else None
    if frame is None:
        probes = np.random.default_rng(0).permutation(len(space))[:_PROBES]
        if isinstance(neighbours, str):
            trial = _best_trial(Shells(space, 0, capped=True), probes, work)
        else:
            trial = _trial(Shells(space, neighbours), probes[: _PROBES // 2], work)
        return Sample(trial.shells, space, np.arange(len(space)), trial.dimension, trial.evidence)

    points = frame.place(space)
    order = coordinates.shuffled(points)
    points, pooled = points[order], np.arange(len(points))
    deviation = noise.noise_level(points)
    if noise.matters(points, deviation):
        points, pooled = noise.denoised(points, deviation, work)
    strays = noise.strays(points, work)
    clean = ThinSpace(points[~strays])
    probes = (np.cumsum(~strays) - 1)[pooled[~strays[pooled]][:_PROBES]]
    trial = _best_trial(Shells(clean, 0, _FLOOR * deviation, thin=True), probes, work)
    if trial.dimension == 1:
        trial = trial._replace(shells=replace(trial.shells, floor=_CURVE_FLOOR * deviation))
    spacing = _SOLID_SPACING if trial.dimension > 2 else _SPACING
    centres = ThinSpace(clean.data[nets.greedy_net(clean, lambda batch: spacing * trial.shells.radii(batch))])
    owners = np.empty(len(space), np.int64)
    owners[order] = search.ranked(ThinSpace(points), centres, 0)[0][pooled]
    return Sample(trial.shells, centres, owners, trial.dimension, trial.evidence, frame)


def _best_trial(shells: Shells, probes: Array, work: Work) -> Trial:
    """Small shells are full of chance holes, and large ones reach other parts of the shape."""
    count = len(shells.space)
    sizes = [size for size in _LADDER if min(_SAFE, count / 35) <= size <= count / 5] or [max(1, count // 5)]
    trials: list[Trial] = []
    for step, size in enumerate(sizes):
        trial = _trial(replace(shells, neighbours=size), probes, work)
        # Where noise sets most radii, the few probes in sparse parts must not be outvoted.
        scant = trial.dimension > 1 and size < min(_SAFE_SURFACE, count / 30)
        trials.append(trial._replace(score=trial.score - 0.015 * step - 0.2 * scant))
        best = max(trials, key=lambda each: each.score)
        if best.score > 0.9 or (best.score > 0 and best.shells.neighbours < 0.6 * size):
            break
    return best


def _trial(shells: Shells, probes: Array, work: Work) -> Trial:
    centres = shells.space.subspace(probes)
    degree = min(3, shells.space.data.shape[1])
    barcodes = shells.barcodes(centres, shells.radii(centres), degree, work)
    late = persistent_signs(barcodes, _SOLID_EVIDENCE).dimensions
    dimension = max(d for d in (1, 2, 3) if d == 1 or np.mean(late == d) > 0.015)
    trial = Trial(shells, dimension, 0.0)
    signs = persistent_signs(barcodes, trial.evidence)
    plain = (signs.dimensions > 0) & ~signs.crowded
    return trial._replace(score=float(plain.mean() - 1.5 * signs.crowded.mean()))
