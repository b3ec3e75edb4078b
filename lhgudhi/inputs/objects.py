"""Embeddings from live objects."""

from typing import Any

from lhgudhi.inputs.embedding import Embedding


def embedding_of(X: Any) -> Embedding | None:
    if hasattr(X, "index_to_key"):
        return Embedding(X.index_to_key, X.vectors[: len(X.index_to_key)])
    return X if isinstance(X, Embedding) else None
