"""Figures, columns and words that describe a clustering and its Betti numbers."""

import numpy as np

from lhgudhi._runtime.arrays import Array


def cluster_figures(labels: Array) -> dict[str, float]:
    sizes = np.bincount(labels)
    return {
        "clusters": len(sizes),
        "largest": sizes.max(),
        "singleton_share": (sizes == 1).sum() / len(labels),
    }


def cluster_columns(labels: Array) -> dict[str, Array]:
    return {"cluster": labels, "cluster_size": np.bincount(labels)[labels]}


def describe_clusters(labels: Array) -> str:
    sizes = np.bincount(labels)
    return f"{len(sizes):,} cluster{'s' * (len(sizes) > 1)} (largest {sizes.max():,}; {(sizes == 1).sum():,} of one point)"


def betti_columns(betti: Array) -> dict[str, Array]:
    return {f"betti_{degree}": column for degree, column in enumerate(betti.T)}
