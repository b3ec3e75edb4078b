"""Live objects: gensim's vectors and models, spaCy's pipelines, DataFrames, AnnData, mappings, arrays."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime.matrices import as_numbers
from lhgudhi.readers.arrays import annotated_table
from lhgudhi.readers.meaning import of_array, of_frame
from lhgudhi.readers.spacy_vectors import read_spacy_vocab
from lhgudhi.readers.table import Reading, Table


def worded_table(X: Any, reading: Reading) -> Table | None:
    """The table of a DataFrame, or of another object that names its vectors."""
    if hasattr(X, "iloc"):
        return of_frame(X, reading) if X.ndim == 2 else mapping_table(X, reading)
    if hasattr(X, "obsm"):
        return annotated_table(X, reading)
    if all(hasattr(X, name) for name in ("words", "vectors", "aliases", "metadata")):  # an Embedding
        metric = X.metric if reading.metric == "auto" else reading.metric
        table = Table(X.words, X.vectors, X.counts, aliases=X.aliases, metric=metric, is_vocabulary=False)
        table.metadata, table.columns = X.metadata, X.columns
        return table
    if hasattr(keyed := getattr(X, "wv", X), "index_to_key"):
        return keyed_table(keyed)
    if any(kind.__module__.startswith("spacy.") for kind in type(X).__mro__):
        vocab = getattr(X, "vocab", X)
        return read_spacy_vocab(vocab, getattr(X, "lang", None) or vocab.lang)
    return mapping_table(X, reading) if isinstance(X, Mapping) else None


def table_of(X: Any, reading: Reading) -> Table:
    table = worded_table(X, reading)
    return of_array(X, reading) if table is None else table


def mapping_table(mapping: Mapping[object, ArrayLike], reading: Reading) -> Table:
    """Also of a Series, whose words may repeat."""
    shapes = {np.shape(vector): word for word, vector in mapping.items()}
    if len(shapes) > 1:
        raise ValueError(
            f"the vectors of {' and '.join(map(repr, list(shapes.values())[:2]))} differ in length"
        )
    vectors = as_numbers([vector for _, vector in mapping.items()], "the mapping")
    reading = replace(reading, metric="angular") if reading.metric == "auto" else reading
    return of_array(vectors, reading, [str(word) for word, _ in mapping.items()])


def keyed_table(keyed: Any) -> Table:
    # A repeated word leaves gensim an unused row under the key None.
    rows = np.array([row for row, key in enumerate(keyed.index_to_key) if key is not None], int)
    counts = keyed.expandos["count"][rows] if "count" in keyed.expandos else None
    # Where a file has no counts, gensim makes them up from the ranks; a word added later gets zero.
    if counts is not None and (len(counts) < 2 or not counts.all() or (np.diff(counts) == -1).mean() > 0.9):
        counts = None
    words = [str(keyed.index_to_key[row]) for row in rows]
    return Table(words, keyed.vectors, counts, None if len(rows) == len(keyed.vectors) else rows)
