"""The front door for vectors: files, model names and live objects."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import FilePath
from lhgudhi.data import selection
from lhgudhi.data.embedding import METRICS, Embedding
from lhgudhi.data.types import Vectors
from lhgudhi.readers import word_lists
from lhgudhi.readers.files import open_source
from lhgudhi.readers.table import Reading, Table, as_counts

Words: TypeAlias = Iterable[str] | FilePath
CountsByWord: TypeAlias = Mapping[str, float]
Counts: TypeAlias = CountsByWord | ArrayLike | FilePath


def load_embedding(
    source: FilePath | Vectors,
    words: Words | None = None,
    limit: int | None = None,
    *,
    counts: Counts | None = None,
    metric: str = "auto",
    columns: Sequence[str | int] | None = None,
    encoding: str = "utf-8",
    labelled: bool | None = None,
    allow_pickle: bool = False,
    max_bytes: int = checks.MAX_BYTES,
) -> Embedding:
    """Read word vectors, or a point cloud.

    A repeated word keeps its first vector, and a word with a zero vector is left out; a warning names them.

    Parameters
    ----------
    source : path, name or object
        A file (word2vec, GloVe, fastText, CSV, TSV, .npy, .npz; plain or compressed); a name ("spacy:NAME",
        "gensim:NAME", "hf:MODEL", "sample:words", "sample:bank"); or gensim vectors or a model, a spaCy
        pipeline or `Vocab`, a DataFrame, a mapping or an array.
    words : list of str or path, optional
        Keep these words, in this order: as written if possible, else in another letter case. A warning
        names the missing ones. For a source without words, the name of each row.
    limit : int, optional
        Keep the most frequent distinct vectors, most frequent first. Without counts, the order of a file is
        taken as that of frequency, and reading stops early.
    counts : mapping, array or path, optional
        Real frequencies, by word or by row. Rows are then sorted by them.
    metric : {"auto", "angular", "euclidean", "precomputed"}, default="auto"
        How the rows are measured; "precomputed" reads them as distances. "auto" goes by the source.
    columns : list of str or int, optional
        The columns of a table that are coordinates, by name or by position from 0.
    encoding : str, default="utf-8"
        Of text files, including lists of words and counts.
    labelled : bool, optional
        Whether the first column of a table holds names, where numbers make that ambiguous.
    allow_pickle : bool, default=False
        Read gensim's own files, which can run code. Allow it only for files you trust.
    max_bytes : int, default=8 GiB
        Larger vectors are refused.

    Returns
    -------
    Embedding
        The chosen rows. Its `words` are None for a source that has none.

    Examples
    --------
    >>> from lhgudhi import load_embedding
    >>> load_embedding("sample:words", limit=3).words
    ['the', 'to', 'and']
    >>> load_embedding({"bank": [1, 0], "river": [0, 1]}, counts={"bank": 2, "river": 7}).words
    ['river', 'bank']
    """
    limit = None if limit is None else checks.integer("limit", limit, 1)
    wanted = None if words is None else word_lists.read_words(words, encoding)
    by_word, by_row = _given_counts(counts, encoding)
    reading = Reading(
        encoding,
        checks.choice("labelled", labelled, (None, True, False)),
        checks.choice("allow_pickle", allow_pickle, (True, False)),
        checks.integer("max_bytes", max_bytes, 1),
        limit=limit if wanted is None and counts is None else None,
        keeps_all=wanted is None and (limit is None or counts is not None),
        metric=checks.choice("metric", metric, METRICS),
        columns=None if columns is None else _checked_columns(columns),
    )
    with open_source(source, reading) as content:
        table = (
            content if isinstance(content, Table) else _drained(content, wanted, by_row is not None, reading)
        )
        if wanted is not None and table.words is None:
            table, wanted = _named(table, words, wanted, encoding), None
        if by_row is not None:
            table = _counted(table, by_row)
        chosen = table if wanted is None else selection.pick(table, wanted, ranked=limit is not None)
        if by_word is not None:
            chosen = _counted(chosen, _counts_of(chosen.words, by_word))
        ranked = chosen.counts is not None and (wanted is None or limit is not None)
        # A plain stream has been through this already, and a second pass would hold it twice.
        if chosen is content or ranked or words is not None or reading.limit != limit:
            order = np.argsort(-np.asarray(chosen.counts, float), kind="stable") if ranked else None
            chosen = selection.collect(chosen.pieces(order), limit, reading)
        if wanted is not None:
            selection.report_twins(chosen)
        return selection.finish(chosen, table if wanted is None else None)


def _checked_columns(columns: Sequence[str | int]) -> list[str | int]:
    if isinstance(columns, str | bytes | set) or not isinstance(columns, Iterable):
        raise TypeError(f"columns must be a list of names or positions, not {columns!r}")
    chosen = [
        name if isinstance(name, str) else checks.integer("a position in columns", name, 0)
        for name in columns
    ]
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"columns must name at least one column, and none twice, not {chosen!r}")
    return chosen


def _given_counts(counts: Counts | None, encoding: str) -> tuple[CountsByWord | None, ArrayLike | None]:
    """The counts by word and the counts by row, of which at most one is given."""
    given = word_lists.read_counts(counts, encoding) if word_lists.is_path(counts) else counts
    # A pandas Series has keys, but is no Mapping.
    if hasattr(given, "keys"):
        return cast(CountsByWord, given), None
    return None, cast(ArrayLike | None, given)


def _drained(
    stream: Iterator[Table], wanted: list[str] | None, counted_by_row: bool, reading: Reading
) -> Table:
    """As much of a stream as is needed. A column of counts can put any row first, so then all of it."""
    first = next(stream, None)
    if first is None:
        return Table([], np.empty((0, 0)))
    pieces = itertools.chain([first], stream)
    if (first.words is None and wanted is not None) or counted_by_row:
        # Names or counts are given row for row, so no row may go yet.
        parts = list(pieces)
        names = first.words and [word for part in parts for word in part.words or []]
        return Table(names, np.concatenate([part.vectors for part in parts]))
    only = (
        None if wanted is None else {form.casefold() for word in wanted for form in selection.spellings(word)}
    )
    return selection.collect(pieces, reading.limit if first.counts is None else None, reading, only)


def _named(table: Table, words: Words | None, names: list[str], encoding: str) -> Table:
    if word_lists.is_path(words) and len(lines := word_lists.read_lines(words, encoding)) == len(table):
        names = lines if len(names) != len(table) else names
    if len(names) != len(table):
        raise ValueError(
            f"the source has no words, so words must name each of its {len(table):,} rows, not {len(names):,}"
        )
    return replace(table, words=names)


def _counted(table: Table, counts: ArrayLike) -> Table:
    return replace(table, counts=as_counts(counts, len(table)))


def _counts_of(words: list[str] | None, counts: CountsByWord) -> list[float]:
    if words is None:
        raise ValueError("the source has no words, so counts must be an array with a number for each row")
    found = {word: [form for form in selection.accent_forms(word) if form in counts] for word in words}
    if missing := [word for word in words if not found[word]]:
        raise ValueError(
            f"counts has no entry for {selection.listed(missing)}; choose the counted ones with words"
        )
    return [counts[found[word][0]] for word in words]
