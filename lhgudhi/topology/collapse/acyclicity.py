"""Proves, where it easily can, that a growing set of vertices spans no homology in low degrees.

The set is built up in a fixed order: first an apex, then at once everything adjacent to the apex from its
arrival on, then the rest one by one. By Mayer-Vietoris, a vertex adds no homology up to degree n if its
neighbours among the earlier ones have none up to degree n - 1.

`ranks[u, w]` is when the edge uw enters, and "never" on the diagonal. A row below the graph's says when each
vertex arrives in the set; it empties as vertices are placed, and move to the next row.
"""

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.compiled import helper, subroutine
from lhgudhi._runtime.simd import RANK_LANES, both_present, latest, lowest_bit, move_reached

SPARE_ROWS = 6  # the last two are the caller's


@helper
def first_present(ranks: Array, u: int, v: int, time: int, start: int) -> int:
    """The first column from `start` on where both rows are at most `time`, or -1."""
    skipped = start & (RANK_LANES - 1)
    for chunk in range(start // RANK_LANES, ranks.shape[1] // RANK_LANES):
        present = both_present(ranks, u, v, time, chunk) >> skipped << skipped
        if present:
            return chunk * RANK_LANES + lowest_bit(present)
        skipped = 0
    return -1


@helper
def _cone(ranks: Array, waiting: int, time: int) -> int:
    """Place an apex and its cone, and return when the first of the others arrives."""
    apex = first_present(ranks, waiting, waiting, time, 0)
    return move_reached(ranks, waiting, apex, apex, time)


@helper
def _connected_until(ranks: Array, waiting: int, time: int, never: int, cone_only: bool) -> int:
    time, start = _cone(ranks, waiting, time), 0
    while time < never and not cone_only:
        vertex = first_present(ranks, waiting, waiting, time, start)
        if vertex < 0:
            break
        anchor, start = first_present(ranks, waiting + 1, vertex, time, 0), vertex + 1
        if anchor >= 0:
            time, start = move_reached(ranks, waiting, anchor, vertex, ranks[waiting + 1, anchor]), 0
    return time


@helper
def _simply_connected_until(ranks: Array, waiting: int, time: int, never: int, contractible: bool) -> int:
    time, start, end = _cone(ranks, waiting, time), 0, never
    while time < end:
        vertex = first_present(ranks, waiting, waiting, time, start)
        if vertex < 0:
            break
        start = vertex + 1
        if latest(ranks, waiting + 2, waiting + 1, vertex, time) == time:
            until = _connected_until(ranks, waiting + 2, time, never, contractible)
            if until > time:
                end, time, start = min(end, until), move_reached(ranks, waiting, vertex, vertex, never), 0
    return min(time, end)


@subroutine
def acyclic_until(ranks: Array, u: int, v: int, time: int, degree: int, never: int) -> int:
    """A moment before which, from `time` on, the common neighbours of `u` and `v` are acyclic up to `degree`."""
    waiting = len(ranks) - SPARE_ROWS
    while time < never and latest(ranks, waiting, u, v, time) == time:
        if degree == 0:
            end = _connected_until(ranks, waiting, time, never, False)
        else:
            end = _simply_connected_until(ranks, waiting, time, never, degree > 1)
        if end == time or degree == 0:
            return end
        time = end
    return time
