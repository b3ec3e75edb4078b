"""Estimates the time that many links will take from a few of them, and refuses a hopeless job."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numba.core import event

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.checks import BudgetError
from lhgudhi._runtime.compiled import log

_PROBES, _LINKS_PER_PROBE = 8, 16
_BATCH = 2**19  # pairs of vertices
_LONG = 30.0  # seconds from which the estimate is shown
_PATIENCE = 3.0  # seconds after which no further link is timed
_QUICK = 1e9  # so many cliques at most are always done within a minute or so


class TooSlow(BudgetError):
    """No automatic scale shrinks for this, or the answer would depend on the machine."""


def check_effort(
    sizes: Array, top: int, compute: Callable[[Array, int], object], work: Work, quick: float = _QUICK
) -> None:
    """`compute(links, degree)` does the work for some links, of `sizes[links]` vertices. `top` is the degree wanted."""
    if len(sizes) < _LINKS_PER_PROBE or work.max_seconds == np.inf:
        return
    sizes = sizes.astype(float)
    if np.minimum(sizes ** min(max(top, 0) + 2, 12), 2 ** np.minimum(sizes, 99)).sum() < quick:
        return
    if top <= 2 and _glance(sizes, top, compute) < min(_LONG, work.max_seconds) / 3:
        return
    seconds, whole = _estimate(sizes, top, compute, work.max_seconds * work.workers)
    seconds /= work.workers
    job = f"these {len(sizes):,} links, of up to {sizes.max():,.0f} points,"
    duration = f"{'about' if whole else 'over'} {_spoken(seconds)}"
    if seconds > work.max_seconds:
        raise TooSlow(
            f"{job} would take {duration}: use a smaller scale (epsilon, window, n_neighbors) "
            f"or a lower max_degree, or raise max_seconds={work.max_seconds:g}"
        )
    if seconds > _LONG or not whole:
        log.warning(f"lhgudhi expects {job} to take {duration}.")


def _glance(sizes: Array, top: int, compute: Callable[[Array, int], object]) -> float:
    """A generous guess from one call on links of middling size, which spares a short job the full estimate."""
    links = _middle(np.argsort(sizes, kind="stable"), sizes**2 + 1, top)
    start = time.perf_counter()
    compute(links, top)
    costs = sizes**3 + 1
    return float((time.perf_counter() - start) * costs.sum() / costs[links].sum())


def _estimate(
    sizes: Array, top: int, compute: Callable[[Array, int], object], limit: float
) -> tuple[float, bool]:
    """The seconds on one thread, and whether that is more than a lower bound.

    Links are grouped by size and the middle of each group is timed. Time is taken to grow with a link's pairs.
    """
    pairs = sizes**2 + 1
    groups = np.array_split(np.argsort(sizes, kind="stable"), min(_PROBES, len(sizes) // _LINKS_PER_PROBE))
    probes = [_middle(group, pairs, top) for group in groups]
    # Each further degree may cost many times more, so high ones are approached step by step.
    for degree in range(3, min(top, int(sizes[probes[0][0]]) // 2)):
        seconds = _timed(partial(compute, probes[0], degree))
        if seconds > _PATIENCE / 2:
            return seconds * len(sizes) / len(probes[0]), False
    total, spent, left = 0.0, 0.0, pairs.sum()
    for group, links in zip(groups, probes):
        seconds = _timed(partial(compute, links, top))
        rate = seconds / pairs[links].sum()
        total += rate * pairs[group].sum()
        left -= pairs[group].sum()
        spent += seconds
        if spent > _PATIENCE or total > limit:
            break
    return float(total + rate * left), True


def _middle(group: Array, pairs: Array, top: int) -> Array:
    """One large link, or enough small ones that the cost of a call does not count."""
    middle = len(group) // 2
    count = min(len(group) // 64, _BATCH // pairs[group[middle]]) if top <= 2 else 1
    return group[middle : middle + max(1, int(count))]


def _timed(compute: Callable[[], object]) -> float:
    """The first call may compile or load a kernel, so it counts only if it is long without compiling."""
    times: list[float] = []
    while len(times) < 2:
        start = time.perf_counter()
        with event.install_recorder("numba:compile") as compiling:
            compute()
        times.append(time.perf_counter() - start)
        if times[0] > 2 and not compiling.buffer:
            break
    return min(times)


def _spoken(seconds: float) -> str:
    for unit, size in ("days", 86_400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} seconds"
