"""Persistence by column reduction, for large primes.

At each call GUDHI's `SimplexTree` tabulates the inverses modulo p in p * p steps, which is seconds for the largest.
"""

import numpy as np

from lhgudhi._runtime.arrays import Array

Column = dict[int, int]


def reduced_diagrams(cells: Array, top: int, prime: int) -> list[Array]:
    """The diagrams up to degree `top` of simplices, padded with -1, that enter at 1, 2, 3 and so on."""
    simplices = [tuple(sorted(vertex for vertex in row if vertex >= 0)) for row in cells.tolist()]
    codes = {simplex: code for code, simplex in enumerate(simplices, 1)}
    bars: list[list[tuple[float, float]]] = [[] for _ in range(top + 1)]
    pivots: dict[int, Column] = {}
    # Cofaces come first, so a simplex whose class is known to die needs no reduction.
    for simplex in sorted(simplices, key=len, reverse=True):
        code, degree = codes[simplex], len(simplex) - 1
        if code in pivots or degree > top + 1:
            continue
        faces = (simplex[:n] + simplex[n + 1 :] for n in range(len(simplex)))
        column = {codes[face]: (-1) ** n for n, face in enumerate(faces) if face}
        _reduce(column, pivots, prime)
        if column:
            pivots[max(column)] = column
            bars[degree - 1].append((max(column), code))
        elif degree <= top:
            bars[degree].append((code, np.inf))
    return [np.array(found, float) for found in bars]


def _reduce(column: Column, pivots: dict[int, Column], prime: int) -> None:
    while column and (last := max(column)) in pivots:
        factor = column[last] * pow(pivots[last][last], -1, prime)
        for row, entry in pivots[last].items():
            column[row] = (column.get(row, 0) - factor * entry) % prime
            if not column[row]:
                del column[row]
