"""A k-d tree for many searches of middling size.

SciPy's returns balls only as Python lists, and reads the points of a leaf from all over memory.
"""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.compiled import helper, kernel

_LEAF = 24
_START, _STOP, _CHILD = range(3)


class Boxes(NamedTuple):
    """Each node holds a run of `points`, which are the given ones in `order`, between its two `corners`."""

    points: Array
    order: Array
    nodes: Array
    corners: Array

    @classmethod
    def of(cls, points: Array) -> "Boxes":
        room = len(points) // 4 + 1  # where that is too little, the last leaves stay large
        nodes, corners = np.zeros((room, 3), np.int64), np.empty((room, 2, points.shape[1]))
        boxes = cls(np.array(points, float, order="C"), np.arange(len(points)), nodes, corners)
        count = _split(*boxes)
        return boxes._replace(nodes=nodes[:count].copy(), corners=corners[:count].copy())

    def balls(self, centres: Array, radii: Array) -> tuple[Array, Array]:
        """The sorted pairs of a centre and a point within its radius."""
        centres, stack = np.array(centres, float, order="C"), np.empty(len(self.nodes) + 1, np.int64)
        with np.errstate(over="ignore"):
            squares = np.square(radii, dtype=float)
        parts, done = [np.empty(0, np.int64)], 0
        while done < len(centres):
            keys = np.empty(len(self.points) + 2**18, np.int64)
            done, count = _balls(*self, centres, squares, done, stack, keys)
            parts.append(np.sort(keys[:count]))
        keys = np.concatenate(parts)
        return keys >> 32, keys & (2**32 - 1)

    def ranked(self, centres: Array, rank: int) -> Array:
        """The point that has `rank` nearer ones, for each centre."""
        stack, found = np.empty(len(self.nodes) + 1, np.int64), np.empty(len(centres), np.int64)
        heap, held = np.full(rank + 2, -1.0), np.zeros(rank + 2, np.int64)
        _ranked(*self, np.array(centres, float, order="C"), stack, heap, held, found)
        return found


@helper
def _partition(points: Array, order: Array, start: int, stop: int, axis: int, cut: float) -> int:
    for at in range(start, stop):
        if points[at, axis] < cut:
            order[at], order[start] = order[start], order[at]
            for k in range(points.shape[1]):
                points[at, k], points[start, k] = points[start, k], points[at, k]
            start += 1
    return start


@kernel
def _split(points: Array, order: Array, nodes: Array, corners: Array) -> int:
    """Halve each box across its longest side."""
    nodes[0, _STOP], node, count = len(points), 0, 1
    while node < count:
        start, stop, axis, longest = nodes[node, _START], nodes[node, _STOP], 0, 0.0
        for k in range(points.shape[1]):
            low, high = np.inf, -np.inf
            for at in range(start, stop):
                low, high = min(low, points[at, k]), max(high, points[at, k])
            corners[node, 0, k], corners[node, 1, k] = low, high
            if high - low > longest:
                axis, longest = k, high - low
        if stop - start > _LEAF and count + 2 <= len(nodes):
            middle = _partition(points, order, start, stop, axis, corners[node, 0, axis] + longest / 2)
            if start < middle < stop:
                nodes[count, _START], nodes[count, _STOP] = start, middle
                nodes[count + 1, _START], nodes[count + 1, _STOP] = middle, stop
                nodes[node, _CHILD], count = count, count + 2
        node += 1
    return count


@helper
def _to_box(centres: Array, centre: int, corners: Array, node: int) -> float:
    square = 0.0
    for k in range(centres.shape[1]):
        gap = max(corners[node, 0, k] - centres[centre, k], centres[centre, k] - corners[node, 1, k])
        square += max(gap, 0.0) ** 2
    return square


@helper
def _to_point(centres: Array, centre: int, points: Array, at: int) -> float:
    square = 0.0
    for k in range(centres.shape[1]):
        square += (points[at, k] - centres[centre, k]) ** 2
    return square


@kernel
def _balls(
    points: Array,
    order: Array,
    nodes: Array,
    corners: Array,
    centres: Array,
    squares: Array,
    first: int,
    stack: Array,
    keys: Array,
) -> tuple[int, int]:
    count = 0
    for centre in range(first, len(centres)):
        if count + len(points) >= len(keys):
            return centre, count
        stack[0], depth = 0, 1
        while depth:
            depth -= 1
            node = stack[depth]
            child = nodes[node, _CHILD]
            if _to_box(centres, centre, corners, node) > squares[centre]:
                continue
            if child:
                stack[depth], stack[depth + 1] = child, child + 1
                depth += 2
            else:
                for at in range(nodes[node, _START], nodes[node, _STOP]):
                    keys[count] = centre << 32 | order[at]
                    count += _to_point(centres, centre, points, at) <= squares[centre]
    return len(centres), count


@helper
def _replace_top(heap: Array, held: Array, square: float, point: int) -> None:
    """In a heap with the largest on top, whose last place is only padding."""
    at, child = 0, 1
    while child < len(heap) - 1:
        child += heap[child + 1] > heap[child]
        if heap[child] <= square:
            break
        heap[at], held[at] = heap[child], held[child]
        at, child = child, 2 * child + 1
    heap[at], held[at] = square, point


@kernel
def _ranked(
    points: Array,
    order: Array,
    nodes: Array,
    corners: Array,
    centres: Array,
    stack: Array,
    heap: Array,
    held: Array,
    found: Array,
) -> None:
    for centre in range(len(centres)):
        for at in range(len(heap) - 1):
            heap[at] = np.inf
        stack[0], depth = 0, 1
        while depth:
            depth -= 1
            node = stack[depth]
            child = nodes[node, _CHILD]
            if _to_box(centres, centre, corners, node) >= heap[0]:
                continue
            if child:
                nearer = _to_box(centres, centre, corners, child) < _to_box(
                    centres, centre, corners, child + 1
                )
                stack[depth], stack[depth + 1] = child + nearer, child + 1 - nearer
                depth += 2
            else:
                for at in range(nodes[node, _START], nodes[node, _STOP]):
                    square = _to_point(centres, centre, points, at)
                    if square < heap[0]:
                        _replace_top(heap, held, square, at)
        found[centre] = order[held[0]]
