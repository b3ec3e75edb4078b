"""Loads an embedding from a word2vec text file or from gensim."""

from typing import Any

import numpy as np

from lhgudhi.inputs.embedding import Embedding
from lhgudhi.inputs.objects import embedding_of


def load_embedding(source: Any, words: Any = None, limit: int | None = None) -> Embedding:
    """Read word2vec text or gensim `KeyedVectors`, keeping the given `words` or the first `limit`."""
    embedding = embedding_of(source)
    if embedding is None:
        with open(source, encoding="utf-8-sig") as file:
            names, numbers = zip(*(line.split(" ", 1) for line in file.read().splitlines()[1:]))
        embedding = Embedding(names, np.loadtxt(numbers, ndmin=2, comments=None), copy=False)
    if words is not None:
        embedding = embedding.take([embedding.index(word) for word in words])
    return embedding.take(slice(limit))
