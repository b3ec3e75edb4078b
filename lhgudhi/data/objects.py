"""A user's object as an `Embedding`, with every row kept."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime.arrays import is_frozen
from lhgudhi._runtime.matrices import is_sparse
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Data, Vectors
from lhgudhi.readers.objects import worded_table
from lhgudhi.readers.table import Reading, Table, listed


def embedding_of(X: Data, metric: str = "auto", keep: bool = False) -> Embedding | None:
    """An object that names its vectors, row for row."""
    if isinstance(X, Embedding):
        return X
    try:
        table = None if is_sparse(X) else worded_table(X, Reading(metric=metric))
    except ValueError as fault:
        if "columns=" in str(fault):
            fault.args = (f"{fault}, an option of load_embedding; an array is taken whole",)
        raise
    if table is None:
        return None
    stored = table.order is None and table.compose is None
    vectors = table.vectors if stored else table.rows(np.arange(len(table)))
    metric = (table.metric or metric) if metric == "auto" else metric
    return embedding_from(
        replace(table, vectors=vectors, metric=metric), keep and stored and not is_frozen(vectors)
    )


def embedding_from(table: Table, copy: bool) -> Embedding:
    described: dict[str, Any] = {"metric": table.metric, "metadata": table.metadata, "columns": table.columns}
    return Embedding(table.words, table.vectors, table.counts, table.aliases, **described, copy=copy)


def numbers_of(X: Any, metric: str, fitted: Rows) -> ArrayLike:
    """The vectors or distances alone, of new points. Their columns must stand as the fitted ones did."""
    heads = [str(name) for name in X.columns] if hasattr(X, "iloc") and X.ndim == 2 else []
    if metric == "precomputed" and not isinstance(X, Embedding):
        # Distances to the fitted points are not square, so they cannot be read as a table of their own.
        if heads and sorted(heads) == sorted(fitted.words or ()):
            _check_names(heads, fitted.words)
        return X
    if heads and fitted.columns and set(fitted.columns) <= set(heads):
        chosen = [at for at, name in enumerate(heads) if name in fitted.columns]
        _check_names([heads[at] for at in chosen], fitted.columns)
        return X.iloc[:, chosen]
    if (embedding := embedding_of(X, "euclidean")) is None:
        return X
    if embedding.columns and fitted.columns:
        _check_names(embedding.columns, fitted.columns)
    return embedding.vectors


def _check_names(given: list[str], fitted: list[str]) -> None:
    if given != fitted:
        raise ValueError(
            "the feature names must be those of the fit, in the same order: "
            f"X has {listed(given)}, and the fit had {listed(fitted)}"
        )


def as_embedding(X: Vectors) -> Embedding:
    """For the methods that need directions."""
    embedding = embedding_of(X, keep=True) or Embedding(None, cast(ArrayLike, X), copy=not is_frozen(X))
    if embedding.metric == "precomputed":
        raise ValueError("this needs vectors, but the input is a matrix of distances")
    return embedding
