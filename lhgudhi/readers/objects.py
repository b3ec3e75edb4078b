"""Live objects: gensim's vectors and models, spaCy's pipelines, DataFrames, mappings, arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lhgudhi._runtime.matrices import as_matrix
from lhgudhi.readers.layout import COUNT_COLUMNS, ROW_COLUMNS, report_unused
from lhgudhi.readers.spacy_vectors import read_spacy_vocab
from lhgudhi.readers.table import Table, as_counts


def _spacy_vocab(X: Any) -> Any:
    from_spacy = any(kind.__module__.startswith("spacy.") for kind in type(X).__mro__)
    return getattr(X, "vocab", X) if from_spacy else None


def worded_table(X: Any) -> Table | None:
    """The table of an object that names its vectors."""
    if hasattr(X, "iloc"):
        return _frame_table(X) if X.ndim == 2 else worded_table(X.to_dict())
    if all(hasattr(X, name) for name in ("words", "vectors", "counts", "aliases")):  # an Embedding
        return Table(X.words, X.vectors, X.counts, aliases=X.aliases)
    if hasattr(keyed := getattr(X, "wv", X), "index_to_key"):
        return keyed_table(keyed)
    if (vocab := _spacy_vocab(X)) is not None:
        return read_spacy_vocab(vocab, getattr(X, "lang", None) or vocab.lang)
    if isinstance(X, Mapping):
        shapes = {np.shape(vector): word for word, vector in X.items()}
        if len(shapes) > 1:
            raise ValueError(
                f"the vectors of {' and '.join(map(repr, list(shapes.values())[:2]))} differ in length"
            )
        words = [str(word) for word in X]
        return Table(words, as_matrix(list(X.values()), "the mapping", words))
    return None


def table_of(X: Any) -> Table:
    table = worded_table(X)
    return Table(None, as_matrix(X, "the source")) if table is None else table


def keyed_table(keyed: Any) -> Table:
    # A repeated word leaves gensim an unused row under the key None.
    rows = np.array([row for row, key in enumerate(keyed.index_to_key) if key is not None], int)
    counts = keyed.expandos["count"][rows] if "count" in keyed.expandos else None
    # Where a file has no counts, gensim makes them up from the ranks; a word added later gets zero.
    if counts is not None and (len(counts) < 2 or not counts.all() or (np.diff(counts) == -1).mean() > 0.9):
        counts = None
    words = [str(keyed.index_to_key[row]) for row in rows]
    return Table(words, keyed.vectors, counts, None if len(rows) == len(keyed.vectors) else rows)


def _frame_table(frame: Any) -> Table | None:
    from pandas.api.types import infer_dtype

    texts = [name for name, column in frame.items() if infer_dtype(column) in ("string", "categorical")]
    if len(texts) > 1:
        raise ValueError(f"the DataFrame has several text columns, {texts}; keep one, for the words")
    frame = frame.set_index(texts[0]) if texts else frame
    if infer_dtype(frame.index) not in ("string", "categorical", "mixed", "mixed-integer"):
        return None
    if frame.index.isna().any():
        raise ValueError(
            "a word of the DataFrame is missing; pandas reads 'nan' and 'null' so unless keep_default_na=False"
        )
    words = [str(word) for word in frame.index]
    # Columns mean what they would in a file.
    heads = {str(name).lower(): name for name in frame.columns}
    counted = [heads[head] for head in heads if head in COUNT_COLUMNS]
    numbering = [heads[head] for head in heads if head in ROW_COLUMNS]
    if unused := numbering + counted[1:]:
        report_unused(unused)
    counts = as_counts(frame[counted[0]], len(frame)) if counted else None
    return Table(words, as_matrix(frame.drop(columns=counted + numbering), "the DataFrame", words), counts)
