"""Counts the simplices of flag complexes without storing them."""

import numpy as np

from lhgudhi._runtime.arrays import Array, starts_of
from lhgudhi._runtime.compiled import kernel


def count_cliques(vertex_starts: Array, tails: Array, heads: Array, largest: int, cap: int) -> Array:
    """For each run of vertices, its cliques by size from 0 to `largest`.

    Counting stops for good at the first run with more than `cap` cliques.
    """
    count = int(vertex_starts[-1])
    low, high = np.minimum(tails, heads), np.maximum(tails, heads)
    forward = np.bincount(low, minlength=count)
    counts = np.zeros((len(vertex_starts) - 1, largest + 2), np.int64)
    stack = np.empty((largest + 1, forward.max(initial=0)), np.int64)
    graph = starts_of(forward), high[np.argsort(low)].astype(np.int64)
    heights, visited = np.zeros((2, largest + 1), np.int64)
    _count(vertex_starts, *graph, largest, cap, stack, heights, visited, np.zeros(count, np.int64), counts)
    return counts[:, : largest + 1]


@kernel
def _count(
    vertex_starts: Array,
    starts: Array,
    later: Array,
    largest: int,
    cap: int,
    stack: Array,
    heights: Array,
    visited: Array,
    depths: Array,
    counts: Array,
) -> None:
    # Depth-first: stack[size] lists the vertices that extend the current clique of that size.
    for run in range(len(vertex_starts) - 1):
        total = 0
        for root in range(vertex_starts[run], vertex_starts[run + 1]):
            counts[run, 1] += 1
            total += 1
            size, vertex = 0, root
            while largest > 1:
                if vertex >= 0:
                    height = 0
                    for at in range(starts[vertex], starts[vertex + 1]):
                        if depths[later[at]] == size:
                            depths[later[at]], stack[size + 1, height] = size + 1, later[at]
                            height += 1
                    size += 1
                    heights[size], visited[size] = height, 0 if size + 1 < largest else height
                    counts[run, size + 1] += height
                    total += height
                    if total > cap:
                        return
                if visited[size] < heights[size]:
                    vertex = stack[size, visited[size]]
                    visited[size] += 1
                else:
                    for at in range(heights[size]):
                        depths[stack[size, at]] = size - 1
                    size, vertex = size - 1, -1
                    if size == 0:
                        break
