"""Figures, columns and words that describe a clustering."""

from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array


def cluster_figures(labels: Array) -> dict[str, Any]:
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
