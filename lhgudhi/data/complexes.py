"""Inputs that are GUDHI complexes, read as the flag complex of their graph or literally."""

import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi.data import simplex_trees
from lhgudhi.data.cloud import Surroundings
from lhgudhi.data.graphs import GraphCloud, horizon_of
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.topology import local
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.topology.cells import Cells
from lhgudhi.topology.persistence import cell_persistence

if TYPE_CHECKING:
    import gudhi

_SAMPLE = 300


@dataclass(frozen=True)
class FlagComplex(GraphCloud):
    # For a flag complex that was cut off: its dimension and its number of simplices.
    truncation: tuple[int, int] | None = field(default=None, kw_only=True)
    least_scale: ClassVar[float] = -np.inf

    def guest_neighbourhoods(
        self, X: Data, estimator: str, k: int | None, radius: float, work: Work
    ) -> Surroundings:
        raise ValueError("new points cannot be placed in a GUDHI complex; use fit_transform")

    def natural_scale(self) -> float | None:
        if self._is_uncut():
            return None
        if not self.truncation and len(self) > 3 and self.graph.sizes.min() == len(self) - 1:
            warnings.warn(
                "the whole complex is one simplex, which has no local homology: give epsilon", stacklevel=3
            )
        return np.inf

    def _is_uncut(self) -> bool:
        """Whether it is a filtration that ends by joining every pair, where no local shape is left."""
        complete = len(self) > 3 and self.graph.sizes.min() == len(self) - 1
        return bool(complete and self.graph.distances.min() < self.graph.distances.max())

    def check_reading(self, graph: Neighbours, scale: float = np.inf) -> None:
        if self.truncation is None:
            return
        dimension, simplices = self.truncation
        if simplex_trees.has_clique(graph.within(scale), dimension + 2, simplices):
            raise simplex_trees.ambiguous(dimension)

    def check_flag(self) -> None:
        if self.truncation:
            raise _not_flag()


@dataclass(frozen=True)
class LiteralComplex(FlagComplex):
    """Only the simplices in `cells` count."""

    cells: Cells
    is_alpha: bool = False

    def arrays(self) -> list[Array]:
        return [*super().arrays(), *self.cells]

    def natural_scale(self) -> float | None:
        if self.is_alpha:
            return np.inf if _shape_scales(self.cells, self.graph) is None else None
        return None if self._is_uncut() else np.inf

    def scales_for(self, neighbours: list[float], work: Work) -> tuple[list[float], Neighbours]:
        shape = _shape_scales(self.cells, self.graph) if self.is_alpha else None
        if shape is None:
            return super().scales_for(neighbours, work)
        low, best, high = shape
        found = [best] if len(neighbours) == 1 else [low, high]
        return found, self.graph.within(found[-1])

    def neighbour_limit(self, k: int) -> int | None:
        # Simplices may still enter after a vertex's last neighbour.
        return k if k < len(self) else None

    def events(self, found: Surroundings) -> Array:
        return self.cells.values

    def check_flag(self) -> None:
        raise _not_flag()

    def local_homology(
        self, graph: Neighbours, epsilon: float, max_degree: int | None, work: Work
    ) -> tuple[Barcodes, Barcodes]:
        still = self.cells._replace(values=(self.cells.values > epsilon).astype(float))

        def of(simplices: Array) -> Barcodes:
            zeros = np.zeros(len(simplices))
            return local.cell_barcodes(still, simplices, zeros, zeros, max_degree, work)

        return of(np.arange(len(self))[:, None]), of(graph.edges()[0])

    def simplex_barcodes(
        self, simplices: Array, born: Array, found: Surroundings, max_degree: int | None, work: Work
    ) -> Barcodes:
        return local.cell_barcodes(self.cells, simplices, born, found.horizons, max_degree, work)


def _not_flag() -> ValueError:
    return ValueError("explain reads a complex as the flag complex of its graph: pass flag=True, or use link")


def read_complex(
    given: "gudhi.SimplexTree | gudhi.RipsComplex", flag: bool | None, max_degree: int | None
) -> FlagComplex:
    """The flag reading, which is much faster, wherever it gives the literal one's answers."""
    import gudhi

    tree = given
    if isinstance(given, gudhi.RipsComplex):
        tree = given.create_simplex_tree(1)
    ids = simplex_trees.vertex_ids(tree)
    births, graph = simplex_trees.read_cells(tree, ids, 1).graph()
    skeleton = Rows(np.arange(len(ids)), ids=ids), "filtration", births, graph
    if tree is not given:
        return FlagComplex(*skeleton, horizon=horizon_of(graph))
    if flag:
        return FlagComplex(*skeleton)
    dimension, simplices = tree.dimension(), tree.num_simplices()
    needed = dimension + 1 if max_degree is None else max_degree + 1
    if simplex_trees.is_flag_skeleton(tree, graph):
        if needed <= dimension or not simplex_trees.has_clique(graph, dimension + 2, simplices):
            return FlagComplex(*skeleton)
        if flag is None:
            return FlagComplex(*skeleton, truncation=(dimension, simplices))
    if _is_whole_alpha(tree, births, graph):
        return LiteralComplex(*skeleton, simplex_trees.read_cells(tree, ids, dimension), is_alpha=True)
    return LiteralComplex(*skeleton, simplex_trees.read_cells(tree, ids, min(needed, dimension)))


def _is_whole_alpha(tree: "gudhi.SimplexTree", births: Array, graph: Neighbours) -> bool:
    """Whether the tree grows from its vertices, edge by edge, to the Euler characteristic of a ball."""
    lengths = graph.edges()[1]
    if births.max() > 0 or len(np.unique(lengths[(lengths > 0) & (lengths < np.inf)])) < 10:
        return False
    return bool(sum((-1) ** (len(simplex) - 1) for simplex, _ in tree.get_simplices()) == 1)


def _shape_scales(cells: Cells, graph: Neighbours) -> tuple[float, float, float] | None:
    """The first, best and last scale at which the most vertices lie on a curve, a surface or the like.

    As a whole an alpha complex is only the convex hull. None if the points fill that.
    """
    count, lengths = len(graph.sizes), graph.edges()[1]
    lengths = lengths[(lengths > 0) & (lengths < np.inf)]
    scales = np.geomspace(np.quantile(lengths, 0.05), lengths.max(), 200)
    sample = np.random.default_rng(0).permutation(count)[:_SAMPLE, None]
    born, horizons = np.zeros(len(sample)), np.full(len(sample), np.inf)
    barcodes = local.cell_barcodes(cells, sample, born, horizons, None, Work(n_jobs=1))
    width = barcodes.width(None)
    betti = np.array([barcodes.betti(scale, width) for scale in scales])
    shares = (betti * (betti.sum(axis=2, keepdims=True) == 1)).mean(axis=1)
    # A vertex that is still regular in the whole complex lies inside the hull.
    shares[:, barcodes.betti(np.finfo(float).max, width).any(axis=0)] = shares[:, 0] = 0
    # Any cloud is full of short paths at first, so a small share counts only around a hole of its dimension.
    holes = _holes(cells, float(np.median(lengths)))
    shares[:, shares.max(axis=0) < np.where(np.isin(np.arange(width), holes), 0.4, 0.75)] = 0
    if shares.any():
        share = shares[:, shares.max(axis=0).argmax()]
        good, best = scales[share >= 0.9 * share.max()], scales[share == share.max()]
        high = max(min(good[-1], scales[-2]), 1.1 * good[0])
        return float(good[0]), float(best[len(best) // 2]), float(high)
    if len(holes):
        raise ValueError(
            "the alpha complex is a curve or a surface at no scale, and as a whole it is only the convex hull: "
            "give epsilon or window as squared radii, or use AnnulusHomology on a noisy sample"
        )
    return None


def _holes(cells: Cells, usual: float) -> Array:
    """The degrees of the holes that are far wider than the gaps between points. Values are squared radii."""
    owners, top = np.zeros(len(cells.values), int), cells.table.shape[1] - 2
    bars = cell_persistence(owners, cells.table, cells.values, top, Work(n_jobs=1))
    return bars.degrees[(bars.degrees > 0) & (bars.deaths > np.maximum(6 * bars.births, 10 * usual))]
