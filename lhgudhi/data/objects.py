"""A user's object as an `Embedding`, with every row kept."""

from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi.data.embedding import Embedding
from lhgudhi.data.types import Data, Vectors
from lhgudhi.readers.objects import worded_table


def embedding_of(X: Data) -> Embedding | None:
    """An object that names its vectors, row for row."""
    if isinstance(X, Embedding):
        return X
    table = worded_table(X)
    if table is None:
        return None
    stored = table.order is None and table.compose is None
    vectors = table.vectors if stored else table.rows(np.arange(len(table)))
    return Embedding(table.words, vectors, table.counts, table.aliases, copy=False)


def as_embedding(X: Vectors) -> Embedding:
    return embedding_of(X) or Embedding(None, cast(ArrayLike, X))
