"""Turns any `X` into one validated thing: a metric space, a weighted graph or a literal complex."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.archive import storable
from lhgudhi._runtime.arrays import Array, lowest_members, owners_of, slices
from lhgudhi.data import complexes
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.numbers import as_matrix, is_sparse, symmetric_distances
from lhgudhi.data.objects import embedding_of
from lhgudhi.data.rows import Rows
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import DIRECTIONAL, FORMS, MatrixSpace, SciPySpace, Space, VectorSpace
from lhgudhi.geometry.twins import Twins, find_twins
from lhgudhi.topology.cells import Cells


@storable("Cloud")
@dataclass(frozen=True)
class Cloud:
    """The distinct points of an input. It has a `space` or a `graph`; a literal complex has `cells` too."""

    rows: Rows
    metric: str
    births: Array
    space: Space | None = None
    twins: Twins | None = None
    graph: Neighbours | None = None
    cells: Cells | None = None
    # For a flag complex that was cut off: its dimension and its number of simplices.
    truncation: tuple[int, int] | None = None
    # A radius graph of the space that is already at hand, and its radius.
    searched: tuple[Neighbours, float] | None = None

    def __len__(self) -> int:
        return len(self.births)

    @property
    def is_complex(self) -> bool:
        return self.rows.ids is not None

    @property
    def source(self) -> Space | Neighbours:
        """What gives the distance of any pair."""
        source = self.graph if self.space is None else self.space
        assert source is not None
        return source

    @property
    def least_scale(self) -> float:
        return -np.inf if self.is_complex else 0.0

    def arrays(self) -> list[Array]:
        """Everything that results depend on."""
        if self.twins is not None:
            return [self.twins.space.given]
        return [self.births, self.rows.representatives, *(self.graph or ()), *(self.cells or ())]

    def _state(self) -> dict[str, Any]:
        """Enough to place new points. The data are saved as given, and prepared again on loading."""
        data = None if self.twins is None else self.twins.space.given
        return {
            "rows": self.rows,
            "metric": self.metric,
            "births": self.births,
            "graph": self.graph,
            "data": data,
        }

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> "Cloud":
        data = state.pop("data")
        if data is None or state["metric"] == "custom":
            return cls(**state)
        return replace(read_cloud(data, state["metric"]), rows=state["rows"])

    def check_reading(self, graph: Neighbours) -> None:
        """Refuse to choose between the literal and the flag reading where they differ on `graph`."""
        if self.truncation and complexes.has_clique(graph, self.truncation[0] + 2, self.truncation[1]):
            raise complexes.ambiguous(self.truncation[0])


def read_cloud(
    X: Any, metric: Any = "auto", flag: bool | None = None, max_degree: int | None = None
) -> Cloud:
    checks.choice("flag", flag, (None, True, False))
    if not isinstance(metric, str) and not callable(metric):
        raise ValueError(f"metric must be a name such as 'angular' or 'euclidean', not {metric!r}")
    metric = metric.lower() if isinstance(metric, str) else metric
    if isinstance(X, Cloud):
        return X
    if complexes.is_complex(X):
        if metric not in ("auto", "precomputed"):
            raise ValueError(f"a GUDHI complex carries its own filtration, so metric={metric!r} cannot apply")
        return _complex_cloud(X, flag, max_degree)
    embedding = None if is_sparse(X) else embedding_of(X)
    if metric == "precomputed":
        cloud = _precomputed_cloud(symmetric_distances(X if embedding is None else embedding.vectors))
        return replace(
            cloud, rows=Rows(cloud.rows.representatives, embedding.vocabulary if embedding else None)
        )
    if metric == "auto":
        metric = "euclidean" if embedding is None or embedding.words is None else "angular"
    if embedding is None:
        return vector_cloud(as_matrix(X), metric)
    if metric not in embedding.prepared:
        embedding.prepared[metric] = _word_cloud(embedding, metric)
    return embedding.prepared[metric]


def _word_cloud(embedding: Embedding, metric: Any) -> Cloud:
    try:
        cloud = vector_cloud(embedding.vectors, metric)
    except ValueError:
        if metric in DIRECTIONAL and embedding.words:
            for row in np.flatnonzero(~embedding.vectors.any(axis=1)):
                word = embedding.words[row]
                raise ValueError(
                    f"{word!r} is a zero vector, without direction; load_embedding leaves those out"
                ) from None
        raise
    return replace(cloud, rows=Rows(cloud.rows.representatives, embedding.vocabulary))


def vector_cloud(vectors: Array, metric: Any) -> Cloud:
    space = VectorSpace(vectors, metric) if metric in FORMS else SciPySpace(vectors, metric)
    return space_cloud(space, metric if isinstance(metric, str) else "custom")


def space_cloud(space: Space, metric: str) -> Cloud:
    twins = find_twins(space)
    rows = Rows(twins.lowest)
    return Cloud(rows, metric, np.zeros(len(rows.distinct)), space.subspace(rows.distinct), twins)


def _unequal_twins(row: Any, twin: Any) -> ValueError:
    return ValueError(
        f"rows {twin} and {row} are twins, at distance 0, but their distances to others are not equal"
    )


def _precomputed_cloud(distances: Array | Neighbours) -> Cloud:
    if isinstance(distances, Neighbours):
        return _graph_cloud(distances)
    cloud = space_cloud(MatrixSpace(distances), "precomputed")
    lowest, slack = cloud.rows.representatives, 1e-9 * distances.max()
    copies = np.flatnonzero(lowest != np.arange(len(lowest)))
    for part in slices(len(copies), 256):
        gaps = np.abs(distances[copies[part]] - distances[lowest[copies[part]]]).max(axis=1)
        for row in copies[part][gaps > slack]:
            raise _unequal_twins(row, lowest[row])
    return cloud


def _graph_cloud(graph: Neighbours) -> Cloud:
    owners, zero = owners_of(graph.starts), graph.distances == 0
    rows = Rows(lowest_members(len(graph.starts) - 1, owners[zero], graph.members[zero]))
    apart, lowest = graph.where(~zero), rows.representatives
    expected = apart.take(lowest)
    # Twins have equal rows when they all touch one another, and see the rest alike.
    unequal = (apart.sizes != expected.sizes) | (graph.sizes - apart.sizes != np.bincount(lowest)[lowest] - 1)
    if not unequal.any():
        gaps = np.abs(apart.distances - expected.distances) > 1e-9 * graph.distances.max(initial=0)
        unequal[owners_of(apart.starts)[gaps | (apart.members != expected.members)]] = True
    for row in sorted(np.flatnonzero(unequal), key=lambda row: lowest[row] == row):
        raise _unequal_twins(row, lowest[row])
    distinct = apart.where(lowest[apart.members] == apart.members).take(rows.distinct)
    distinct = distinct._replace(members=rows.points[distinct.members].astype(np.int32))
    return Cloud(rows, "precomputed", np.zeros(len(rows.distinct)), graph=distinct)


def _complex_cloud(X: Any, flag: bool | None, max_degree: int | None) -> Cloud:
    import gudhi

    tree = X
    if isinstance(X, gudhi.RipsComplex):
        tree, flag = X.create_simplex_tree(1), True
    ids = complexes.vertex_ids(tree)
    births, graph = complexes.read_cells(tree, ids, 1).graph()
    cloud = Cloud(Rows(np.arange(len(ids)), ids=ids), "filtration", births, graph=graph)
    if flag:
        return cloud
    dimension = tree.dimension()
    uncut = max_degree is not None and max_degree < dimension
    if complexes.is_flag_skeleton(tree, graph):
        if uncut or not complexes.has_clique(graph, dimension + 2, tree.num_simplices()):
            return cloud
        if flag is None:
            return replace(cloud, truncation=(dimension, tree.num_simplices()))
    return replace(cloud, cells=complexes.read_cells(tree, ids, max_degree + 1 if uncut else dimension))  # type: ignore[operator]
