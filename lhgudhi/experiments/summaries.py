"""Figures read off finished results, for the tables and pictures that show only a part of them."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

# The command line imports this module at start-up, so it loads nothing heavy.
if TYPE_CHECKING:
    import pandas as pd

    from lhgudhi._runtime.arrays import Array
    from lhgudhi.estimators.annulus import AnnulusHomology
    from lhgudhi.estimators.clustering import PersistentLocalClustering


class Subtree(NamedTuple):
    """A merge tree among some rows: the rows, and SciPy's linkage matrix of them."""

    leaves: "Array"
    linkage: "Array"


def richness(betti: "Array") -> "Array":
    """The sum of the Betti numbers of degree 1 and more."""
    return betti[..., 1:].sum(axis=-1)


def bar_lengths(frame: "pd.DataFrame") -> "Array":
    """For each row of a persistent result's frame, the total length of its bars of degree 1 and more."""
    names = [name for name in frame.columns if name.startswith("length_") and name != "length_0"]
    return np.sum([frame[name].to_numpy() for name in names], axis=0)


def strata_pieces(model: "AnnulusHomology") -> "pd.DataFrame":
    """For each stratum: its kind, its number of points, and their names."""
    frame = model.to_frame()
    pieces = frame.reset_index().query("stratum >= 0").groupby("stratum")
    return pieces.agg(kind=("kind", "first"), points=("kind", "size"), members=(frame.index.name, list))


def first_merges(model: "PersistentLocalClustering", count: int) -> Subtree:
    """The tree of the `count` rows that merge first. A cluster gives over a third only if others have no more."""
    from scipy.cluster.hierarchy import linkage

    from lhgudhi.topology.single_linkage import merge_heights

    if len(model.rows) < 2:
        raise ValueError("one point has no merge tree")
    nodes = model.linkage_[:, :2].astype(int).ravel()
    early = nodes[nodes < len(model.rows)]
    seen, surplus = dict.fromkeys(model.labels_, 0), []
    for label in model.labels_[early]:
        seen[label] += 1
        surplus.append(seen[label] > count // 3)
    leaves = early[np.argsort(surplus, kind="stable")[:count]]
    firsts, seconds = np.triu_indices(len(leaves), 1)
    return Subtree(leaves, linkage(merge_heights(model.linkage_, leaves[firsts], leaves[seconds])))
