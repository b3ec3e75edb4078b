"""The smallest ball around a few points, from their squared gaps alone, and so in any dimension.

The smallest cap around unit vectors is cut from the sphere by their smallest ball, if it is less than a hemisphere.
"""

import math

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.compiled import helper, subroutine

_FLAT = 1e-13  # a point whose squared height over the others is a smaller share of its gap lies in their span
_WHOLE = 1e-11  # angles are rounded, so a ball whose squared radius is this near to 1 holds the whole sphere


@helper
def squared_gap(distance: float, angular: bool) -> float:
    chord = 2 * math.sin(distance * (math.pi / 360)) if angular else distance
    return chord * chord


@helper
def diameter(squared_radius: float, angular: bool) -> float:
    """Of the ball, or of the cap in degrees, which stops at 180."""
    if not angular:
        return 2 * math.sqrt(squared_radius)
    return 180.0 if squared_radius > 1 - _WHOLE else math.asin(math.sqrt(squared_radius)) * (360 / math.pi)


@subroutine
def supported_radius(gaps: Array, points: Array, count: int, gram: Array) -> float:
    """The squared radius of the smallest ball around `points[:count]` if it needs them all, and otherwise 0.

    It needs them all if the centre of the sphere through them lies in their hull. `gram` is scratch space.
    """
    last, size = points[count - 1], count - 1
    # Seen from the last point, the centre's weights w solve G w = diag(G) / 2. The right side is column `size`.
    for i in range(size):
        gram[i, size] = gaps[last, points[i]] / 2
        for j in range(i, size):
            gram[i, j] = (gaps[last, points[i]] + gaps[last, points[j]] - gaps[points[i], points[j]]) / 2
    for i in range(size):
        if not gram[i, i] > _FLAT * gaps[last, points[i]]:
            return 0.0
        for j in range(i + 1, size):
            factor = gram[i, j] / gram[i, i]
            for k in range(j, count):
                gram[j, k] -= factor * gram[i, k]
    total = squared_radius = 0.0
    for i in range(size - 1, -1, -1):
        weight = gram[i, size]
        for j in range(i + 1, size):
            weight -= gram[i, j] * gram[j, size]
        weight /= gram[i, i]
        total += weight
        if weight < 0 or total > 1:
            return 0.0
        gram[i, size] = weight
        squared_radius += weight * gaps[last, points[i]] / 2
    return squared_radius
