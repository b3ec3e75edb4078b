"""Exact stratifications of a `gudhi.SimplexTree`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from lhgudhi._runtime import checks
from lhgudhi._runtime.blocks import Work
from lhgudhi.data import simplex_trees
from lhgudhi.results.base import Findings
from lhgudhi.topology import stratification
from lhgudhi.topology.cells import Cells

if TYPE_CHECKING:
    import gudhi


class Stratum(NamedTuple):
    """A connected piece of a complex along which the local homology does not change.

    Attributes
    ----------
    dimension : int
    simplices : list of tuple of int
        The vertex ids of each simplex, smallest simplices first.

    Examples
    --------
    >>> import gudhi, lhgudhi as lh
    >>> tree = gudhi.SimplexTree()
    >>> _ = tree.insert([0, 1])
    >>> lh.stratify(tree)[0].simplices
    [(0, 1)]
    """

    dimension: int
    simplices: list[tuple[int, ...]]

    def __repr__(self) -> str:
        return f"Stratum(dimension={self.dimension}, {len(self.simplices):,} simplices from {self.simplices[-1]})"


class Strata(list[Stratum], Findings):  # type: ignore[misc]
    """A list of strata, highest dimension first, that can also be saved and become a table.

    Attributes
    ----------
    parameters : dict
        The method and the coefficient field.

    Examples
    --------
    >>> import gudhi, lhgudhi as lh
    >>> tree = gudhi.SimplexTree()
    >>> _ = tree.insert([0, 1])
    >>> lh.stratify(tree).headline()
    '3 canonical strata: 1 of dimension 1, 2 of dimension 0'
    """

    def __init__(self, strata: Iterable[Stratum], parameters: dict[str, Any]) -> None:
        super().__init__(strata)
        self.parameters = parameters

    def to_frame(self) -> pd.DataFrame:
        """A row for each simplex, with the columns `dimension` and `simplex`, indexed by stratum."""
        rows = [
            (n, stratum.dimension, list(cell)) for n, stratum in enumerate(self) for cell in stratum.simplices
        ]
        return pd.DataFrame(rows, columns=["stratum", "dimension", "simplex"]).set_index("stratum")

    def tables(self) -> dict[str, pd.DataFrame]:
        sizes = (
            self.to_frame()
            .groupby("stratum")
            .agg(dimension=("dimension", "first"), simplices=("simplex", "size"))
        )
        return {"Strata": sizes.assign(example=[str(list(stratum.simplices[-1])) for stratum in self])}

    def headline(self) -> str:
        counts = np.bincount([stratum.dimension for stratum in self])
        parts = (
            f"{counts[dimension]:,} of dimension {dimension}" for dimension in np.flatnonzero(counts)[::-1]
        )
        return f"{len(self):,} {self.parameters['method']} strata: {', '.join(parts)}"


def stratify(
    tree: "gudhi.SimplexTree",
    method: str = "canonical",
    *,
    homology_coeff_field: int = 2,
    n_jobs: int | None = None,
) -> Strata:
    """The strata of a complex, highest dimension first. It is read literally and without its filtration.

    Parameters
    ----------
    method : "canonical" or "sheaf"
        "canonical" peels off the parts that are homology manifolds, from the top dimension down. "sheaf"
        keeps simplices together while their local homology in the whole complex stays the same.

    Examples
    --------
    >>> import gudhi, lhgudhi as lh
    >>> tree = gudhi.SimplexTree()
    >>> _ = tree.insert([0, 1, 2])
    >>> [(stratum.dimension, len(stratum.simplices)) for stratum in lh.stratify(tree)]
    [(2, 1), (1, 6)]
    """
    peel = getattr(stratification, checks.choice("method", method, ("canonical", "sheaf")))
    work, ids = Work(homology_coeff_field, n_jobs=n_jobs), simplex_trees.vertex_ids(tree)
    poset = stratification.Poset(Cells.read(tree.get_simplices(), ids), work)
    labels = peel(poset)
    groups: list[list[tuple[int, ...]]] = [[] for _ in range(labels.max() + 1)]
    for label, row, size in zip(labels.tolist(), ids[poset.cells.table].tolist(), poset.sizes.tolist()):
        groups[label].append(tuple(row[:size]))
    strata = sorted(
        (Stratum(len(group[-1]) - 1, group) for group in groups), key=lambda stratum: -stratum.dimension
    )
    return Strata(strata, {"method": method, "homology_coeff_field": homology_coeff_field})
