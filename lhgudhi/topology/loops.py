"""A basis of shortest loops for the first homology of a small flag complex.

Edges are annotated with coordinates that sum to zero along exactly the boundaries, after Busaryev, Cabello,
Chen, Dey and Wang (2012); the shortest independent loops are then among those closed by one edge in a
breadth-first tree.
"""

import numpy as np

from lhgudhi._runtime.arrays import Array, slices, starts_of


class _Annotation:
    """For each edge of a graph, its coordinates in what is left of the first homology."""

    def __init__(self, joined: Array, p: int) -> None:
        from scipy.sparse.csgraph import minimum_spanning_tree

        self.p, self.numbers = p, np.zeros(joined.shape, np.int32)
        self.tails, self.heads = tails, heads = np.nonzero(np.triu(joined))
        self.numbers[tails, heads] = self.numbers[heads, tails] = np.arange(len(tails))
        self.table, generators = np.zeros((len(tails), 1), np.int32), 0
        degrees = joined.sum(axis=1)
        known = minimum_spanning_tree(joined / (1.0 + np.sqrt(np.outer(degrees, degrees)))).toarray() > 0
        known |= known.T
        while len(waiting := np.flatnonzero(~known[tails, heads])):
            # Two sides of a triangle determine the third. Where none does, an edge becomes a new generator.
            found = waiting[(known.astype(np.float32) @ known)[tails[waiting], heads[waiting]] > 0]
            if len(found):
                via = (known[tails[found]] & known[heads[found]]).argmax(axis=1)
                self.table[found] = (self.along(tails[found], via) + self.along(via, heads[found])) % p
            else:
                if generators == self.table.shape[1]:
                    self.table = np.pad(self.table, [(0, 0), (0, generators)])
                found = waiting[:1]
                self.table[found, generators], generators = 1, generators + 1
            known[tails[found], heads[found]] = known[heads[found], tails[found]] = True
        for part in slices(len(joined) if generators else 0, max(1, 2**14 // max(len(tails), 1))):
            apexes = np.arange(part.start, part.stop)
            places, edges = np.nonzero((tails > apexes[:, None]) & joined[part, tails] & joined[part, heads])
            apex, u, w = apexes[places], tails[edges], heads[edges]
            self.fill(self.along(apex, u) + self.along(u, w) + self.along(w, apex))
            if not self.table.size:
                break

    def along(self, u: Array | int, w: Array | int) -> Array:
        return self.table[self.numbers[u, w]] * np.sign(np.subtract(w, u), dtype=np.int32)[:, None]

    def fill(self, cycles: Array) -> list[int]:
        """Make boundaries of these cycles, in order. Returns those that were not boundaries by their turn."""
        p, filled = self.p, []
        rows = np.vstack([cycles % p, self.table])
        for cycle in np.flatnonzero(rows[: len(cycles)].any(axis=1)):
            if len(used := np.flatnonzero(rows[cycle])):
                lead = rows[cycle, used] * pow(int(rows[cycle, used[-1]]), -1, p) % p
                block = np.ix_(np.flatnonzero(rows[:, used[-1]]), used)
                rows[block] = (rows[block] - rows[block][:, -1:] * lead) % p
                filled.append(int(cycle))
        table = rows[len(cycles) :]
        self.table = table.compress(table.any(axis=0), axis=1)
        return filled


def shortest_loops(times: Array, p: int) -> list[list[int]]:
    """Loops of vertices, shortest and then earliest first. `times[u, w]` is when an edge enters, or inf."""
    classes = _Annotation(np.isfinite(times), p)
    # A loop that is no boundary has an edge with coordinates, so one end of each such edge is enough as a root.
    roots = np.unique(classes.tails[classes.table.any(axis=1)])
    candidates = sorted(candidate for root in roots for candidate in _closed_paths(root, times, classes))
    loops: list[list[int]] = []
    for part in slices(len(candidates), 1024):
        batch = [loop for *_, loop in candidates[part]]
        steps = np.array([step for loop in batch for step in zip(loop, loop[1:] + loop[:1])])
        sums = np.add.reduceat(classes.along(*steps.T), starts_of(np.array(list(map(len, batch))))[:-1])
        loops += [batch[place] for place in classes.fill(sums)]
        if not classes.table.size:
            break
    return loops


def _closed_paths(root: int, times: Array, classes: _Annotation) -> list[tuple[int, float, list[int]]]:
    """For each class that a breadth-first tree and one edge can make, the length, birth and vertices of its best loop."""
    depths, parents, ready = np.full(len(times), -1), np.full(len(times), -1), np.full(len(times), -np.inf)
    sums, layer = np.zeros((len(times), classes.table.shape[1]), np.int32), np.array([root])
    depths[root], paths = 0, {root: [int(root)]}
    while len(layer):
        arrivals = np.maximum(times[layer], ready[layer, None])
        new = np.flatnonzero((depths < 0) & np.isfinite(arrivals).any(axis=0))
        parents[new], ready[new] = layer[arrivals[:, new].argmin(axis=0)], arrivals[:, new].min(axis=0)
        depths[new], sums[new] = depths[layer[0]] + 1, sums[parents[new]] + classes.along(parents[new], new)
        paths |= {vertex: [*paths[parents[vertex]], vertex] for vertex in new.tolist()}
        layer = new

    u, w = classes.tails, classes.heads
    coordinates = (sums[u] + classes.table - sums[w]) % classes.p
    lengths, births = depths[u] + depths[w] + 1, np.maximum(times[u, w], np.maximum(ready[u], ready[w]))
    order = np.flatnonzero(coordinates.any(axis=1) & (depths[u] >= 0))
    order = order[np.lexsort((births[order], lengths[order]))]
    best = {coordinates[edge].tobytes(): edge for edge in order[::-1]}.values()
    return [(int(lengths[e]), float(births[e]), paths[u[e]] + paths[w[e]][:0:-1]) for e in best]
