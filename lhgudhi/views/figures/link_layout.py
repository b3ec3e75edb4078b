"""Places the words of a link in the unit square.

networkx's layouts are slower, and crowd the core of a link so that its labels collide.
"""

import numpy as np
from scipy.sparse import csr_matrix

from lhgudhi._runtime.arrays import Array

MOST_DRAWN = 400


def link_layout(size: int, edges: Array, lengths: Array) -> Array:
    """Distances follow paths along the edges, so components part and loops open; then crowding is eased."""
    from scipy.sparse.csgraph import shortest_path

    if size > MOST_DRAWN:
        raise ValueError(f"the link has {size:,} words, and at most {MOST_DRAWN} are drawn")
    if size < 3:
        return np.array([[0.3, 0.5], [0.7, 0.5]])[:size]
    paths = shortest_path(csr_matrix((lengths, edges.T), (size, size)), directed=False)
    paths[np.isinf(paths)] = paths[np.isfinite(paths)].max() + 0.8
    centring = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(-centring @ paths**2 @ centring / 2)
    jitter = np.random.default_rng(0).normal(0, 0.01, (size, 2))
    places = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1])) + jitter
    weights = np.divide(1, paths**2, out=np.zeros_like(paths), where=paths > 0)
    points = places @ [1, 1j]
    for _ in range(60):  # stress majorisation, weighted towards near pairs
        gaps = points[:, None] - points
        wishes = points + paths * gaps / np.maximum(np.abs(gaps), 1e-9)
        points = (points + (weights * wishes).sum(axis=1) / weights.sum(axis=1)) / 2
    # A large link has a dense core and a few far words; mixing in ranks gives the core its share of the square.
    share = float(np.clip((size - 15) / 40, 0, 0.6))
    x, y = (
        (1 - share) * _stretched(v) + share * _stretched(v.argsort().argsort())
        for v in (points.real, points.imag)
    )
    points = x + 1j * y
    room = min(0.2, 0.62 / np.sqrt(size))
    for _ in range(30):
        points = _stretched(points.real) + 1j * _stretched(points.imag)
        gaps = points[:, None] - points
        points = points + (gaps * np.maximum(room / np.maximum(np.abs(gaps), 1e-9) - 1, 0)).sum(axis=1) / 3
    return np.column_stack([_stretched(points.real), _stretched(points.imag)])


def _stretched(values: Array) -> Array:
    return (values - values.min()) / (np.ptp(values) or 1)
