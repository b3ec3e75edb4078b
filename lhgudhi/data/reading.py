"""Turns any `X` into the cloud of its kind."""

from dataclasses import replace

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import detached
from lhgudhi._runtime.matrices import as_matrix, as_numbers, is_sparse, square_kind
from lhgudhi._runtime.types import Metric
from lhgudhi.data import simplex_trees
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.complexes import read_complex
from lhgudhi.data.distances import symmetric_distances
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.graphs import GraphCloud
from lhgudhi.data.objects import embedding_of
from lhgudhi.data.points import PointCloud
from lhgudhi.data.types import Data
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import DIRECTIONAL
from lhgudhi.readers.meaning import of_array
from lhgudhi.readers.table import Reading


def table_metric(metric: Metric) -> str:
    """How a table must be read, for it to be measured by any metric."""
    if metric in ("auto", "precomputed"):
        return str(metric)
    return "angular" if metric in DIRECTIONAL else "euclidean"


def read_cloud(
    X: Data | Cloud,
    metric: Metric = "auto",
    flag: bool | None = None,
    max_degree: int | None = None,
    keep: bool = False,
) -> Cloud:
    """With `keep`, the cloud outlives the call, so it shares no array that the caller can change."""
    checks.choice("flag", flag, (None, True, False))
    if not isinstance(metric, str) and not callable(metric):
        raise ValueError(f"metric must be a name such as 'angular' or 'euclidean', not {metric!r}")
    metric = metric.lower() if isinstance(metric, str) else metric
    if isinstance(X, Cloud):
        return X
    if simplex_trees.is_complex(X):
        if metric not in ("auto", "precomputed"):
            raise ValueError(f"a GUDHI complex carries its own filtration, so metric={metric!r} cannot apply")
        return read_complex(X, flag, max_degree)
    embedding = embedding_of(X, table_metric(metric), keep)
    if metric == "auto":
        metric = _bare_metric(X) if embedding is None else embedding.metric
    if metric == "precomputed":
        return _distance_cloud(X, embedding, keep)
    if embedding is None:
        vectors = as_matrix(X)
        return PointCloud.of_vectors(detached(vectors) if keep else vectors, metric)
    if metric not in embedding.prepared:
        embedding.prepared[metric] = _named(_word_cloud(embedding, metric), embedding)
    return embedding.prepared[metric]


def _bare_metric(X: Data) -> str:
    matrix = as_numbers(X)
    # Only a square table can be anything but points.
    return "euclidean" if square_kind(matrix) is None else str(of_array(matrix, Reading()).metric)


def _named(cloud: Cloud, embedding: Embedding) -> Cloud:
    rows = replace(
        cloud.rows, vocabulary=embedding.vocabulary, metadata=embedding.metadata, columns=embedding.columns
    )
    return replace(cloud, rows=rows)


def _distance_cloud(X: Data, embedding: Embedding | None, keep: bool) -> Cloud:
    distances = symmetric_distances(X if embedding is None else embedding.vectors)
    cloud: Cloud
    if not isinstance(distances, Neighbours):
        cloud = PointCloud.of_distances(detached(distances) if keep and embedding is None else distances)
    else:
        cloud = GraphCloud.of_sparse(distances) if is_sparse(X) else GraphCloud.of_graph(distances)
    return cloud if embedding is None else _named(cloud, embedding)


def _word_cloud(embedding: Embedding, metric: Metric) -> Cloud:
    try:
        # Only distances can hold inf.
        vectors = as_matrix(embedding.vectors) if embedding.metric == "precomputed" else embedding.vectors
        return PointCloud.of_vectors(vectors, metric)
    except ValueError:
        if metric in DIRECTIONAL and embedding.words:
            for row in np.flatnonzero(~embedding.vectors.any(axis=1)):
                word = embedding.words[row]
                raise ValueError(
                    f"{word!r} is a zero vector, without direction; load_embedding leaves those out"
                ) from None
        raise
