"""A basis of shortest loops for the first homology of a small flag complex.

Edges are annotated with coordinates that sum to zero along exactly the boundaries, after Busaryev, Cabello,
Chen, Dey and Wang (2012); the shortest independent loops are then among those closed by one edge in a
breadth-first tree.
"""

import numpy as np

from lhgudhi.runtime.arrays import Array


def shortest_loops(times: Array, p: int) -> list[list[int]]:
    """Loops of vertices, shortest and then earliest first. `times[u, w]` is when an edge enters, or inf."""
    joined = np.isfinite(times)
    classes = _annotate(joined, p)
    candidates = (
        [c for root in range(len(times)) for c in _closed_paths(root, times, classes, p)]
        if classes.size
        else []
    )
    basis = np.zeros((0, classes.shape[2]), np.int64)
    loops: list[list[int]] = []
    for _, loop, coordinates in sorted(candidates, key=lambda candidate: candidate[0]):
        if len(loops) < classes.shape[2] and len(
            larger := _echelon(np.vstack([basis, coordinates]), p)
        ) > len(basis):
            basis = larger
            loops.append(loop)
    return loops


def _echelon(rows: Array, p: int) -> Array:
    """The rows of the reduced echelon form modulo p that are not zero."""
    rows, rank = rows.astype(np.int64) % p, 0
    for column in range(rows.shape[1]):
        for pivot in rank + np.flatnonzero(rows[rank:, column])[:1]:
            lead = rows[pivot] * pow(int(rows[pivot, column]), -1, p) % p
            rows[pivot] = rows[rank]
            rows = (rows - np.outer(rows[:, column], lead)) % p
            rows[rank] = lead
            rank += 1
    return rows[:rank]


def _annotate(joined: Array, p: int) -> Array:
    """For each directed edge, its coordinates in the first homology."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    degrees = joined.sum(axis=1)
    known = minimum_spanning_tree(joined / (1.0 + np.outer(degrees, degrees))).toarray() > 0
    known |= known.T
    classes = np.zeros((*joined.shape, 0), np.int32)
    while (unknown := np.triu(joined & ~known)).any():
        # Two sides of a triangle determine the third. Where none does, an edge becomes a new generator.
        u, w = np.nonzero(unknown & (known.astype(np.float32) @ known > 0))
        if len(u):
            via = (known[u] & known[w]).argmax(axis=1)
            classes[u, w] = (classes[u, via] + classes[via, w]) % p
        else:
            u, w = np.argwhere(unknown)[0]
            classes = np.pad(classes, [(0, 0), (0, 0), (0, 1)])
            classes[u, w, -1] = 1
        classes[w, u], known[u, w], known[w, u] = -classes[u, w] % p, True, True

    relations = np.zeros((0, classes.shape[2]), np.int64)
    tails, heads = np.nonzero(np.triu(joined))
    for apex in range(len(joined) if classes.size else 0):
        u, w = (end[(tails > apex) & joined[apex, tails] & joined[apex, heads]] for end in (tails, heads))
        around = (classes[apex, u] + classes[u, w] + classes[w, apex]) % p
        if around.any():
            relations = _echelon(np.vstack([relations, around[around.any(axis=1)]]), p)
    pivots = [int(np.flatnonzero(relation)[0]) for relation in relations]
    return np.delete((classes - classes[:, :, pivots] @ relations) % p, pivots, axis=2)


def _closed_paths(
    root: int, times: Array, classes: Array, p: int
) -> list[tuple[tuple[int, float], list[int], Array]]:
    """For each class that a breadth-first tree and one edge can make: (length, birth), the best loop, the class."""
    depths, parents, ready = np.full(len(times), -1), np.full(len(times), -1), np.full(len(times), -np.inf)
    sums, layer = np.zeros(classes.shape[1:], np.int64), np.array([root])
    depths[root] = 0
    while len(layer):
        arrivals = np.maximum(times[layer], ready[layer, None])
        new = np.flatnonzero((depths < 0) & np.isfinite(arrivals).any(axis=0))
        parents[new], ready[new] = layer[arrivals[:, new].argmin(axis=0)], arrivals[:, new].min(axis=0)
        depths[new], sums[new] = depths[layer[0]] + 1, sums[parents[new]] + classes[parents[new], new]
        layer = new

    def path(vertex: int) -> list[int]:
        return [] if vertex < 0 else [*path(parents[vertex]), int(vertex)]

    u, w = np.nonzero(np.triu(np.isfinite(times)) & (depths >= 0))
    coordinates = (sums[u] + classes[u, w] - sums[w]) % p
    lengths, births = depths[u] + depths[w] + 1, np.maximum(times[u, w], np.maximum(ready[u], ready[w]))
    order = np.flatnonzero(coordinates.any(axis=1))
    order = order[np.lexsort((births[order], lengths[order]))]
    best = {coordinates[edge].tobytes(): edge for edge in order[::-1]}.values()
    return [((lengths[e], births[e]), path(u[e]) + path(w[e])[:0:-1], coordinates[e]) for e in best]
