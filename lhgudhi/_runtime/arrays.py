"""Ragged arrays, stored flat: row i is `values[starts[i]:starts[i + 1]]`."""

import mmap
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lhgudhi._runtime.compiled import helper, kernel

Array: TypeAlias = NDArray[Any]


def starts_of(sizes: Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


def owners_of(starts: Array) -> Array:
    """The row of each value."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def take_rows(starts: Array, rows: Array) -> tuple[Array, Array]:
    """The starts of the chosen rows once packed together, and where their values stand now."""
    sizes = starts[rows + 1] - starts[rows]
    packed = starts_of(sizes)
    return packed, np.arange(packed[-1]) + np.repeat(starts[rows] - packed[:-1], sizes)


def keep_values(starts: Array, keep: Array) -> Array:
    """The starts after dropping the values where `keep` is false."""
    return np.searchsorted(np.flatnonzero(keep), starts)


def spans(costs: Array, target: float, longest: int | None = None) -> list[slice]:
    """Consecutive runs of items that each cost about `target`."""
    groups = (np.cumsum(costs) - costs) // target
    if longest:
        groups = groups + np.arange(len(costs)) // longest
    cuts = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(costs)]
    return [slice(a, b) for a, b in zip(cuts, cuts[1:]) if b > a]


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def aligned_zeros(size: int, kind: DTypeLike) -> Array:
    """Zeros that start on a cache line, as vector instructions like them."""
    flat = np.zeros(size + 64, kind)
    skip = -flat.ctypes.data % 64 // flat.itemsize
    return flat[skip : skip + size]


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def is_frozen(array: object) -> bool:
    """Whether neither the array nor one that it is a view of can be written."""
    if not isinstance(array, np.ndarray):
        return False
    while isinstance(array, np.ndarray):
        if array.flags.writeable:
            return False
        array = array.base
    return array is None or isinstance(array, bytes | mmap.mmap)


def detached(array: Array) -> Array:
    """The array, safe from what its owner does to it later."""
    return array if is_frozen(array) else array.copy()


@helper
def find_root(parents: Array, item: int) -> int:
    """Union-find with path halving."""
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@kernel
def _lowest_members(lowest: Array, first: Array, second: Array) -> None:
    for pair in range(len(first)):
        a, b = find_root(lowest, first[pair]), find_root(lowest, second[pair])
        lowest[max(a, b)] = min(a, b)
    for item in range(len(lowest)):
        lowest[item] = lowest[lowest[item]]


def lowest_members(count: int, first: Array, second: Array) -> Array:
    """For each item, the lowest item of its connected component under the given pairs."""
    lowest = np.arange(count)
    _lowest_members(lowest, first.astype(np.int64), second.astype(np.int64))
    return lowest


def components(count: int, first: Array, second: Array) -> Array:
    """Connected components, numbered in the order of their first items."""
    lowest = lowest_members(count, first, second)
    return (np.cumsum(lowest == np.arange(count)) - 1)[lowest]
