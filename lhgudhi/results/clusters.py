"""Figures, columns and words that describe a clustering and its Betti numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array

MIDDLING = 3, 100  # a pair says little, and a larger cluster of words has no one theme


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


def middling(labels: Array) -> Array:
    """The clusters of middling size, largest first."""
    sizes = np.bincount(labels)
    order = np.argsort(-sizes, kind="stable")
    return order[(MIDDLING[0] <= sizes[order]) & (sizes[order] <= MIDDLING[1])]


def with_homology(model: Any) -> Array:
    """For each row of a clustering, whether it has a class of degree 1 or more, at ε or anywhere in the window."""
    if hasattr(model, "betti_"):
        return model.betti_[:, 1:].any(axis=1)
    owners, bars = model.barcodes_.long_form()
    return np.bincount(owners[bars["degree"] > 0], minlength=len(model.labels_)) > 0


def homology_text(members: Array) -> str:
    """Of a cluster, from `with_homology` of its members."""
    return (
        "none" if not members.any() else "all" if members.all() else f"{members.sum():,} of {len(members):,}"
    )


def middling_table(
    labels: Array, words: Sequence[str] | None, kind: str, homology: Array
) -> dict[str, pd.DataFrame]:
    """By its title, a table of the ten largest clusters of middling size, if there are any and they have words."""
    if words is None or not len(found := middling(labels)):
        return {}
    members = [[words[row] for row in np.flatnonzero(labels == label).tolist()] for label in found[:10]]
    columns: dict[str, list] = {"size": list(map(len, members))}
    columns["with homology"] = [homology_text(homology[labels == at]) for at in found[:10]]
    columns["words"] = [", ".join(names[:8]) + ", …" * (len(names) > 8) for names in members]
    part = f" (the largest 10 of {len(found):,})" * (len(found) > 10)
    title = f"{kind} of {MIDDLING[0]} to {MIDDLING[1]} words{part}"
    return {title: pd.DataFrame(columns, pd.Index(found[:10], name="cluster"))}


def betti_columns(betti: Array) -> dict[str, Array]:
    return {f"betti_{degree}": column for degree, column in enumerate(betti.T)}


def bar_lengths(frame: pd.DataFrame) -> Array:
    """For each row of a persistent result's frame, the total length of its bars of degree 1 and more."""
    names = [name for name in frame.columns if name.startswith("length_") and name != "length_0"]
    return np.sum([frame[name].to_numpy() for name in names], axis=0)
