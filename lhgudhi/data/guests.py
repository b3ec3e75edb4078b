"""New points, read so that they can be measured against a fitted cloud."""

from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.numbers import as_matrix, distance_rows, is_sparse
from lhgudhi.data.objects import embedding_of
from lhgudhi.geometry.graphs import Neighbours


def read_guests(cloud: Cloud, X: Any, estimator: str) -> tuple[Any, Array]:
    """The new points, as a space or as rows of neighbours, and each one's distinct fitted twin or -1."""
    if cloud.is_complex:
        raise ValueError("new points cannot be placed in a GUDHI complex; use fit_transform")
    if cloud.space is None and cloud.graph is None:
        raise ValueError(
            "a metric given as a function is not saved, so a loaded result cannot place new points"
        )
    embedding = None if is_sparse(X) else embedding_of(X)
    read = distance_rows if cloud.metric == "precomputed" else as_matrix
    data = read(X if embedding is None else embedding.vectors)
    if isinstance(data, Neighbours) != (cloud.twins is None):
        raise ValueError(
            "the new distances must be sparse if the fitted ones were, and dense if they were dense"
        )
    width = X.shape[1] if isinstance(data, Neighbours) else data.shape[1]
    expected = len(cloud.rows) if cloud.twins is None else cloud.twins.space.data.shape[1]
    if width != expected:
        raise ValueError(f"X has {width} features, but {estimator} is expecting {expected} features as input")
    if isinstance(data, Neighbours):
        twins = np.full(X.shape[0], -1)
        twins[owners_of(data.starts)[data.distances == 0]] = data.members[data.distances == 0]
        rows = data.where(cloud.rows.representatives[data.members] == data.members)
        guests: Any = rows._replace(members=cloud.rows.points[rows.members].astype(np.int32))
    else:
        assert cloud.twins is not None
        guests = cloud.twins.space.guests(data)
        twins = cloud.twins.of_guests(guests)
    return guests, np.where(twins < 0, -1, cloud.rows.points[twins])
