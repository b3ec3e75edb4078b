"""Principal components."""

import numpy as np

from lhgudhi._runtime.arrays import Array


def principal_axes(centred: Array, count: int) -> Array:
    """The directions of most variance of centred points, as columns. Those that the points lack are zero."""
    from sklearn.decomposition import PCA

    axes = np.zeros((centred.shape[1], count), centred.dtype)
    found = min(count, len(centred) - 1, centred.shape[1])
    if found and centred.any():
        # This solver is exact, and needs no memory that grows with the number of points.
        axes[:, :found] = PCA(found, svd_solver="covariance_eigh").fit(centred).components_.T
    return axes


def principal_coordinates(points: Array, count: int) -> Array:
    """The points along their first principal axes."""
    centred = points - points.mean(axis=0)
    return centred @ principal_axes(centred, count)
