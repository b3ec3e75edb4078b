"""Shrinks links at one scale by strong collapse (Barmak and Minian, 2012), on bitsets.

A vertex whose closed neighbourhood lies inside another's can go without changing the homotopy type.
The link of the edge vu is the link of u inside the link of v, so one bit matrix serves all edges at v.
"""

from collections.abc import Iterator

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.compiled import helper, kernel
from lhgudhi._runtime.simd import lowest_bit
from lhgudhi.geometry.graphs import Filtrations

WHOLE_LINK = -1


def strong_cores(links: Filtrations, parents: Array, pivots: Array) -> Iterator[Filtrations]:
    """In batches, the core of the link of vertex `pivots[job]` in graph `parents[job]`, or of all of it."""
    most_vertices = int(np.diff(links.vertex_starts).max(initial=0))
    room = 2**18 + int(np.diff(links.edge_starts).max(initial=0))
    matrix = np.empty((most_vertices + 4) * (most_vertices // 64 + 1), np.int64)
    done = 0
    while done < len(parents):
        cores = Filtrations.empty(np.zeros(len(parents) - done + 1, np.int64), np.empty(0), room)
        jobs = parents[done:].astype(np.int64), pivots[done:].astype(np.int64)
        scratch = matrix, np.empty(most_vertices, np.int32)
        count = _cores(links.vertex_starts, *links[2:5], *jobs, *scratch, cores.vertex_starts, *cores[2:5])
        cores = cores.trimmed(count)
        yield cores._replace(births=np.zeros(cores.vertex_starts[-1]), values=np.zeros(len(cores.tails)))
        done += count


@helper
def _is_dominated(bits: Array, x: int, alive: int, rivals: int) -> bool:
    words = bits.shape[1]
    for word in range(words):
        bits[rivals, word] = bits[x, word] & bits[alive, word]
    bits[rivals, x >> 6] &= ~(1 << (x & 63))
    for place in range(words):
        while bits[rivals, place]:
            rival = 64 * place + lowest_bit(bits[rivals, place])
            witness = -1
            for word in range(words):
                missed = bits[x, word] & bits[alive, word] & ~bits[rival, word]
                if missed:
                    witness = 64 * word + lowest_bit(missed)
                    break
            if witness < 0:
                return True
            # Whoever dominates x is adjacent to the witness, which rules out many rivals at once.
            for word in range(place, words):
                bits[rivals, word] &= bits[witness, word]
    return False


@kernel
def _cores(
    vertex_starts: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    parents: Array,
    pivots: Array,
    matrix: Array,
    names: Array,
    core_vertex_starts: Array,
    core_edge_starts: Array,
    core_tails: Array,
    core_heads: Array,
) -> int:
    count = 0
    for job in range(len(parents)):
        link, pivot = parents[job], pivots[job]
        if count + edge_starts[link + 1] - edge_starts[link] > len(core_tails):
            return job
        size = vertex_starts[link + 1] - vertex_starts[link]
        words, alive, suspects, rivals = size // 64 + 1, size, size + 1, size + 2
        bits = matrix[: (size + 4) * words].reshape((size + 4, words))
        everyone = size + 3
        if job == 0 or link != parents[job - 1]:
            for cell in range((size + 4) * words):
                matrix[cell] = 0
            for u in range(size):
                bits[u, u >> 6] |= 1 << (u & 63)
                bits[everyone, u >> 6] |= 1 << (u & 63)
            for e in range(edge_starts[link], edge_starts[link + 1]):
                bits[tails[e], heads[e] >> 6] |= 1 << (heads[e] & 63)
                bits[heads[e], tails[e] >> 6] |= 1 << (tails[e] & 63)
        for word in range(words):
            bits[alive, word] = bits[suspects, word] = bits[everyone if pivot == WHOLE_LINK else pivot, word]
        if pivot != WHOLE_LINK:
            bits[alive, pivot >> 6] = bits[suspects, pivot >> 6] = bits[alive, pivot >> 6] ^ 1 << (pivot & 63)

        place = clean = 0
        while clean < words:
            waiting = bits[suspects, place]
            clean = 0 if waiting else clean + 1
            while waiting:
                x = 64 * place + lowest_bit(waiting)
                waiting &= waiting - 1
                if _is_dominated(bits, x, alive, rivals):
                    bits[alive, place] ^= 1 << (x & 63)
                    for word in range(words):
                        bits[suspects, word] |= bits[x, word] & bits[alive, word]
                bits[suspects, place] &= ~(1 << (x & 63))
            place = place + 1 if place + 1 < words else 0

        survivors = 0
        for place in range(words):
            waiting = bits[alive, place]
            while waiting:
                x = 64 * place + lowest_bit(waiting)
                waiting &= waiting - 1
                names[x] = survivors
                for word in range(place + 1):
                    earlier = bits[x, word] & bits[alive, word]
                    if word == place:
                        earlier &= (1 << (x & 63)) - 1
                    while earlier:
                        core_tails[count], core_heads[count] = (
                            names[64 * word + lowest_bit(earlier)],
                            survivors,
                        )
                        earlier &= earlier - 1
                        count += 1
                survivors += 1
        core_vertex_starts[job + 1], core_edge_starts[job + 1] = core_vertex_starts[job] + survivors, count
    return len(parents)
