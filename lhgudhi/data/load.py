"""The front door for vectors: files, model names and live objects."""

import hashlib
import itertools
import mmap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import FilePath
from lhgudhi.data import converted, selection
from lhgudhi.data.embedding import METRICS, Embedding
from lhgudhi.data.types import Vectors
from lhgudhi.readers import word_lists
from lhgudhi.readers.files import open_source
from lhgudhi.readers.table import Reading, Table, as_counts
from lhgudhi.readers.word_lists import WordList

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

    In a vocabulary, such as a word2vec file, a repeated word keeps its first vector; elsewhere its rows are
    separate points. Under the angular metric a word with a zero vector is left out. A warning names what is dropped.
    A large file or spaCy model is converted once, and kept in the user's cache folder unless `LHGUDHI_CACHE=off`.

    Parameters
    ----------
    source : path, name or object
        A file (word2vec, GloVe, fastText, CSV, TSV, .npy, .npz; plain or compressed); a name ("spacy:NAME",
        "gensim:NAME", "hf:MODEL", "sample:words", "sample:bank"); or gensim vectors or a model, a spaCy
        pipeline or `Vocab`, a DataFrame, a mapping or an array.
    words : list of str or path, optional
        Keep these words, in this order: as written if possible, else in another letter case. A warning
        names the missing ones. For a source without words, the name of each row; further columns
        of such a file, as in the metadata of TensorBoard's projector, become `metadata`.
    limit : int, optional
        Keep the most frequent distinct vectors, most frequent first. Without counts, the order of a file is
        taken as that of frequency, and reading stops early; ten rows or more in alphabetical order are refused.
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
    read = partial(_read, source, wanted, limit, by_word, by_row, reading)
    # A pickle may draw on any other file, and a mapping of the user's own may answer as it likes.
    if not word_lists.is_path(source) or allow_pickle or not (by_word is None or isinstance(by_word, dict)):
        return read()
    return converted.read_once(source, (reading, limit, wanted, _counts_key(by_word, by_row)), read)


def _counts_key(by_word: CountsByWord | None, by_row: ArrayLike | None) -> object:
    if by_row is None:
        return None if by_word is None else list(by_word.items())
    counts = np.asarray(by_row)
    return counts.shape, counts.dtype.str, hashlib.sha256(counts.tobytes()).hexdigest()


def _read(
    source: FilePath | Vectors,
    wanted: WordList | None,
    limit: int | None,
    by_word: CountsByWord | None,
    by_row: ArrayLike | None,
    reading: Reading,
) -> Embedding:
    with open_source(source, reading) as content:
        if isinstance(content, Table):
            table, opening = content, content.words
        else:
            table, opening = _drained(content, wanted, limit, by_row is not None, reading)
        if wanted is not None and table.words is None:
            table, wanted = _named(table, wanted), None
            opening = table.words
        table = _measured(table, reading)
        if by_row is not None:
            table = _counted(table, by_row)
        chosen = table if wanted is None else selection.pick(table, wanted, ranked=limit is not None)
        if by_word is not None:
            chosen = _counted(chosen, _counts_of(chosen.words, by_word))
        offered = len(chosen) if wanted is not None else max(len(table), len(opening or ()))
        ranked = chosen.counts is not None and (wanted is None or limit is not None)
        # A plain stream has been through this already.
        if isinstance(content, Table) or ranked or reading.limit is None or table.metric == "precomputed":
            order = np.argsort(-np.asarray(chosen.counts, float), kind="stable") if ranked else None
            chosen = selection.usable(chosen, order, limit, reading)
        if limit is not None and not ranked and len(chosen) == limit < offered:
            selection.check_order(opening, limit)
        if wanted is not None:
            selection.report_twins(chosen)
        # The caller may change an object later, or overwrite a file that is mapped into memory.
        borrowed = chosen is table and (not word_lists.is_path(source) or _is_mapped(chosen.vectors))
        chosen = replace(chosen, columns=table.columns)
        return selection.finish(chosen, table if wanted is None else None, copy=borrowed)


def _is_mapped(array: object) -> bool:
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, mmap.mmap)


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
    stream: Iterator[Table],
    wanted: WordList | None,
    limit: int | None,
    counted_by_row: bool,
    reading: Reading,
) -> tuple[Table, list[str] | None]:
    """As much of a stream as is needed, and its first words. Counts can put any row first, so then all of it."""
    first = next(stream, None)
    if first is None:
        return Table([], np.empty((0, 0))), None
    pieces = itertools.chain([first], stream)
    is_square = selection.metric_of(first, reading) == "precomputed"
    if (first.words is None and wanted is not None) or counted_by_row or is_square:
        # Names, counts or columns go with the rows one for one, so no row may go yet.
        table = selection.joined(list(pieces))
        return table, table.words
    only = None
    if wanted is not None:
        only = {form.casefold() for word in wanted.candidates() for form in selection.spellings(word)}
    opening = selection.Opening(pieces, limit)
    table = selection.collect(opening, reading.limit if first.counts is None else None, reading, only)
    return table, opening.read_on()


def _named(table: Table, listing: WordList) -> Table:
    names, columns = listing.row_names(len(table))
    if table.metadata is not None:
        own = table.metadata.reset_index(drop=True)
        columns = own if columns is None else own.join(columns, rsuffix="_words")
    # Rows that words name are word vectors, except for distances and for points in the plane or in space.
    keeps_metric = table.metric == "precomputed" or table.vectors.shape[1] <= 3
    metric = (table.metric or "euclidean") if keeps_metric else "angular"
    return replace(table, words=names, metric=metric, metadata=columns, is_vocabulary=False)


def _measured(table: Table, reading: Reading) -> Table:
    metric = selection.metric_of(table, reading)
    if metric == "precomputed":
        if table.compose is not None or np.shape(table.vectors)[1:] != (len(table),):
            raise ValueError(
                f"metric='precomputed' needs a square matrix, with a column for each of the {len(table):,} rows"
            )
        # Rows and columns are chosen by the same numbers.
        if table.order is not None:
            table = replace(table, vectors=table.rows(np.arange(len(table))), order=None)
    return replace(table, metric=metric)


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
