"""Principal components."""

from collections.abc import Callable

import numpy as np

from lhgudhi._runtime.arrays import Array, slices

_NOTHING = 1e-6  # what rounding leaves of a unit vector


def principal_axes(centred: Array, count: int) -> Array:
    """The directions of most variance of centred points, as columns. Those that the points lack are zero."""
    from sklearn.decomposition import PCA

    axes = np.zeros((centred.shape[1], count), centred.dtype)
    found = min(count, len(centred) - 1, centred.shape[1])
    if found and centred.any():
        # This solver is exact, and needs no memory that grows with the number of points.
        with np.errstate(invalid="ignore"):  # its shares of no variance, which are not used
            axes[:, :found] = PCA(found, svd_solver="covariance_eigh").fit(centred).components_.T
    return axes


def principal_coordinates(points: Array, count: int) -> Array:
    """The points along their first principal axes."""
    centred = points - points.mean(axis=0)
    return centred @ principal_axes(centred, count)


def centred_directions(vectors: Array, count: int, describe: Callable[[int], str] = "row {}".format) -> Array:
    """Unit vectors, less their mean and first `count` principal components, and made unit again.

    Beyond the result, the memory does not grow with the number of rows. `describe` names a row in an error.
    """
    size, width = vectors.shape
    if min(size - 1, width) < count + 2:
        raise ValueError(
            f"there are too few words or dimensions to centre them and remove {count} components: that takes "
            f"{count + 3} vectors of {count + 2} coordinates, and these are {size:,} of {width:,}"
        )
    unit, parts = np.empty_like(vectors), slices(size, max(1, 2**19 // width))

    def store(part: slice, block: Array, least: float, fault: str) -> None:
        peaks = np.abs(block).max(axis=1, keepdims=True)
        if peaks.min() <= least:
            raise ValueError(f"{describe(part.start + int(peaks.argmin()))} {fault}")
        block = block / peaks  # so that no square overflows
        unit[part] = block / np.linalg.norm(block, axis=1, keepdims=True)

    for part in parts:
        store(part, vectors[part].astype(float), 0, "is a zero vector, which has no direction")
    unit -= unit.mean(axis=0, dtype=float).astype(unit.dtype)
    leading = principal_axes(unit, count).astype(float)
    for part in parts:
        rest = unit[part] - unit[part] @ leading @ leading.T
        store(part, rest, _NOTHING, f"has no direction left without the mean and {count} components")
    return unit
