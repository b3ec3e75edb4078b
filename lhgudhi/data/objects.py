"""A user's object as an `Embedding`, with every row kept."""

from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime.arrays import is_frozen
from lhgudhi._runtime.matrices import is_sparse
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.types import Data, Vectors
from lhgudhi.readers.objects import worded_table
from lhgudhi.readers.table import Reading


def embedding_of(X: Data, metric: str = "auto", keep: bool = False) -> Embedding | None:
    """An object that names its vectors, row for row."""
    if isinstance(X, Embedding):
        return X
    table = None if is_sparse(X) else worded_table(X, Reading(metric=metric))
    if table is None:
        return None
    stored = table.order is None and table.compose is None
    vectors = table.vectors if stored else table.rows(np.arange(len(table)))
    copy = keep and stored and not is_frozen(vectors)
    metric = (table.metric or metric) if metric == "auto" else metric
    return Embedding(
        table.words, vectors, table.counts, table.aliases, metric=metric, metadata=table.metadata, copy=copy
    )


def numbers_of(X: Data, metric: str) -> ArrayLike:
    """The vectors or distances alone, of new points whose metric is known."""
    # Distances to the fitted points are not square, so they cannot be read as a table of their own.
    plain = metric == "precomputed" and not isinstance(X, Embedding)
    embedding = None if plain else embedding_of(X, "euclidean")
    return cast(ArrayLike, X) if embedding is None else embedding.vectors


def as_embedding(X: Vectors) -> Embedding:
    """For the methods that need directions."""
    embedding = embedding_of(X, keep=True) or Embedding(None, cast(ArrayLike, X), copy=not is_frozen(X))
    if embedding.metric == "precomputed":
        raise ValueError("this needs vectors, but the input is a matrix of distances")
    return embedding
