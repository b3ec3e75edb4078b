"""The strata of a sample, as a table and in words."""

from collections import Counter

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array
from lhgudhi.results.clusters import betti_columns

NAMES = {0: "point", 1: "curve", 2: "surface", 3: "solid"}


def _by_stratum(labels: Array, kinds: Array, dimensions: Array) -> tuple[Array, Array]:
    """A boundary belongs to its stratum, which is regular."""
    firsts = np.unique(labels, return_index=True)[1]
    return np.where(kinds[firsts] == "boundary", "regular", kinds[firsts]), dimensions[firsts]


def strata_table(
    labels: Array, kinds: Array, dimensions: Array, confidence: Array, betti: Array
) -> pd.DataFrame:
    """A row for each stratum, with the commonest local Betti numbers of its telling points.

    Those are the inner points of a regular stratum, and the crowded links of a singular one.
    """
    kind, dimension = _by_stratum(labels, kinds, dimensions)
    boundary = kinds == "boundary"
    sizes = {"size": np.bincount(labels), "boundary_points": np.bincount(labels, boundary).astype(int)}
    aside = boundary | ((kinds == "singular") & (betti.sum(axis=1) < 2))
    tally = pd.DataFrame({"stratum": labels, "aside": aside} | betti_columns(betti)).value_counts()
    usual = tally.reset_index().sort_values("aside", kind="stable").drop_duplicates("stratum")
    table = pd.DataFrame(sizes | {"kind": kind, "dimension": dimension}).rename_axis("stratum")
    table["confidence"] = np.bincount(labels, confidence) / table["size"]
    table = table[["size", "kind", "dimension", "confidence", "boundary_points"]]
    return table.join(usual.set_index("stratum").filter(like="betti").add_prefix("local_"))


def describe_strata(labels: Array, kinds: Array, dimensions: Array) -> str:
    """Such as "4 surfaces, meeting in 1 singular curve". What is undetermined is not counted."""
    kind, dimension = _by_stratum(labels, kinds, dimensions)
    regular = _listed(dimension[kind == "regular"])
    singular = _listed(dimension[kind == "singular"], "singular ")
    if not (regular and singular):
        return regular or singular or "no strata"
    return f"{regular}, {'meeting in' if (kind == 'regular').sum() > 1 else 'with'} {singular}"


def _listed(dimensions: Array, adjective: str = "") -> str:
    parts = []
    for dimension, count in sorted(Counter(dimensions.tolist()).items(), reverse=True):
        name = NAMES.get(dimension, f"{dimension}-manifold")
        parts.append(f"{count:,} {adjective}{name}{'s' * (count > 1)}")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
