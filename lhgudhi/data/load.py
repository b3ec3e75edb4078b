"""The front doors: `load_embedding` for files, model names and live objects, and `load_complex`."""

import mmap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime import checks
from lhgudhi._runtime.types import Auto, FilePath
from lhgudhi.data import cache, selection
from lhgudhi.data.embedding import METRICS, Embedding, is_alphabetical
from lhgudhi.data.objects import embedding_from
from lhgudhi.data.types import Vectors
from lhgudhi.readers import word_lists
from lhgudhi.readers.registry import open_source, read_simplices
from lhgudhi.readers.table import Reading, Table, as_counts, listed
from lhgudhi.readers.word_lists import WordList, is_path

if TYPE_CHECKING:
    import gudhi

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
    columns: str | Sequence[str | int] | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | int | Auto | None = "auto",
    encoding: str = "utf-8",
    labelled: bool | None = None,
    allow_pickle: bool = False,
    max_bytes: int = checks.MAX_BYTES,
) -> Embedding:
    """Read word vectors, or a point cloud, whose `words` are None.

    In a vocabulary, such as a word2vec file, a repeated word keeps its first vector; elsewhere its rows are
    separate points. Under the angular metric a word with a zero vector is left out. A warning names what is dropped.
    A large file or spaCy model is converted once, and kept in the user's cache folder unless `LHGUDHI_CACHE=off`.

    Parameters
    ----------
    source : path, name or object
        A file (word2vec, GloVe, fastText, a table, arrays, a scan, a mesh; plain or compressed); a name ("spacy:NAME",
        "gensim:NAME", "hf:MODEL", "sample:words", "sample:bank"); or gensim vectors or a model, a spaCy
        pipeline or `Vocab`, a DataFrame, an AnnData, a mapping or an array.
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
    columns : str, or list of str or int, optional
        The columns of a table that are coordinates, by name or by position from 0. It also picks one of
        several arrays, such as "X_pca" of an AnnData.
    sep, decimal : str, optional
        The separator of a text table, where " " is any run of blanks; and its decimal mark, "." or ",".
    header : bool, int, None or "auto", default="auto"
        Whether the first row of a text table names its columns; or the line that does, counted from 0.
        As in pandas, None is False.
    encoding : str, default="utf-8"
        Of text files, including lists of words and counts.
    labelled : bool, optional
        Whether the first column of a table holds names, where numbers make that ambiguous.
    allow_pickle : bool, default=False
        Read gensim's own files, which can run code. Allow it only for files you trust.
    max_bytes : int, default=8 GiB
        Larger vectors are refused.

    Examples
    --------
    >>> from lhgudhi import load_embedding
    >>> load_embedding("sample:words", limit=3).words
    ['the', 'to', 'and']
    >>> load_embedding({"bank": [1, 0], "river": [0, 1]}, counts={"bank": 2, "river": 7}).words
    ['river', 'bank']
    """
    limit = None if limit is None else checks.integer("limit", limit, 1)
    if header not in ("auto", None, True, False):
        header = checks.integer("header", header, 0, 2**20)
    wanted = None if words is None else word_lists.read_words(words, encoding)
    given: Any = word_lists.read_counts(counts, encoding) if is_path(counts) else counts
    # A pandas Series has keys, but is no Mapping.
    by_word, by_row = (given, None) if hasattr(given, "keys") else (None, given)
    reading = Reading(
        encoding,
        checks.choice("labelled", labelled, (None, True, False)),
        checks.choice("allow_pickle", allow_pickle, (True, False)),
        checks.integer("max_bytes", max_bytes, 1),
        limit=limit if wanted is None and counts is None and metric != "precomputed" else None,
        keeps_all=wanted is None and (limit is None or counts is not None),
        metric=checks.choice("metric", metric, METRICS),
        columns=None if columns is None else _checked_columns(columns),
        sep=None if sep is None else _checked_separator(sep),
        decimal=checks.choice("decimal", decimal, (None, ".", ",")),
        header=False if header is None else header,
    )
    read = partial(_read, source, wanted, limit, by_word, by_row, reading)
    # A pickle may draw on any other file, and a mapping of the user's own may answer as it likes.
    if not is_path(source) or allow_pickle or not isinstance(by_word, dict | None):
        return read()
    return cache.read_once(source, (reading, limit, wanted, by_word, np.asarray(by_row).tolist()), read)


def _read(
    source: FilePath | Vectors,
    wanted: WordList | None,
    limit: int | None,
    by_word: CountsByWord | None,
    by_row: ArrayLike | None,
    reading: Reading,
) -> Embedding:
    with open_source(source, reading) as content:
        # Counts by row and distances go with the rows one for one, so no row may go yet.
        only = wanted if by_row is None and reading.metric != "precomputed" else None
        table = content if isinstance(content, Table) else selection.gathered(content, only, reading)
        if wanted is not None and table.words is None:
            table, wanted = _named(table, wanted), None
        table = _measured(table, reading)
        if by_row is not None:
            table = replace(table, counts=as_counts(by_row, len(table)))
        offered = table if wanted is None else selection.pick(table, wanted, ranked=limit is not None)
        if by_word is not None:
            offered = replace(offered, counts=as_counts(_counts_of(offered.words, by_word), len(offered)))
        ranked = offered.counts is not None and (wanted is None or limit is not None)
        order = (
            np.argsort(-np.asarray(offered.counts, float), kind="stable")
            if ranked
            else np.arange(len(offered))
        )
        if limit is not None and not ranked and limit < len(offered) and is_alphabetical(table.words):
            raise ValueError(
                f"the rows are in alphabetical order, so limit={limit} cannot tell the most frequent ones: "
                "give counts=, or choose the rows with words= and no limit"
            )
        if not len(chosen := selection.usable(offered, order, limit, reading)):
            raise ValueError("there are no usable vectors")
        if wanted is not None:
            selection.report_twins(chosen)
        # The caller may change an object later, or overwrite a file that is mapped into memory.
        borrowed = not is_path(source) or _is_mapped(chosen.vectors)
        return embedding_from(chosen, copy=borrowed and chosen.vectors is table.vectors)


def _is_mapped(array: object) -> bool:
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, mmap.mmap)


def _checked_separator(sep: str) -> str:
    sep = {r"\t": "\t", r"\s+": " "}.get(sep, sep)  # as typed in a shell, or for pandas
    if not isinstance(sep, str) or len(sep) != 1 or not sep.isascii() or sep in '"\r\n':
        raise ValueError(f"sep must be one character, such as ';', not {sep!r}")
    return sep


def _checked_columns(columns: str | Sequence[str | int]) -> list[str | int]:
    if isinstance(columns, str):
        return [columns]
    if isinstance(columns, bytes | set) or not isinstance(columns, Iterable):
        raise TypeError(f"columns must be a list of names or positions, not {columns!r}")
    chosen = [
        name if isinstance(name, str) else checks.integer("a position in columns", name, 0)
        for name in columns
    ]
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"columns must name at least one column, and none twice, not {chosen!r}")
    return chosen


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
    usual = table.metric or ("euclidean" if table.words is None else "angular")
    metric = usual if reading.metric == "auto" else reading.metric
    if metric == "precomputed" and (table.order is not None or np.shape(table.vectors)[1:] != (len(table),)):
        raise ValueError(
            f"metric='precomputed' needs a square matrix, with a column for each of {len(table):,} rows"
        )
    return replace(table, metric=metric)


def _counts_of(words: list[str] | None, counts: CountsByWord) -> list[float]:
    if words is None:
        raise ValueError("the source has no words, so counts must be an array with a number for each row")
    found = {word: [form for form in selection.accent_forms(word) if form in counts] for word in words}
    if missing := [word for word in words if not found[word]]:
        raise ValueError(f"counts has no entry for {listed(missing)}; choose the counted ones with words")
    return [counts[found[word][0]] for word in words]


def load_complex(
    path: FilePath, *, encoding: str = "utf-8", max_simplices: int = checks.MAX_SIMPLICES
) -> "gudhi.SimplexTree":
    """Read a simplicial complex from a mesh or a list of simplices. All its filtration values are 0.

    Parameters
    ----------
    path : path
        A mesh (OFF, PLY, OBJ, STL, SWC), or a text file with the vertex ids of one simplex on each line; plain or
        compressed. A mesh's vertices are numbered from 0, like the rows that `load_embedding` gives for it.
        Its polygons are cut into triangles, and a vertex without a face stays as an isolated one.
        Where an exporter split the surface along a seam, the first vertex at each place stands for its copies.
    encoding : str, default="utf-8"
        Of a text file.
    max_simplices : int, optional
        A complex with more simplices, faces included, is refused.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from lhgudhi import load_complex
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "kite.txt")
    ...     _ = path.write_text("0 1 2\\n2 3\\n")
    ...     load_complex(path).num_simplices()
    9
    """
    from lhgudhi.topology.held_tree import HeldTree

    if not is_path(path):
        raise TypeError(f"path must name a file, not be a {type(path).__name__}")
    max_simplices = checks.integer("max_simplices", max_simplices, 1)
    too_large = checks.BudgetError(f"{path}: the complex has more than max_simplices={max_simplices:,}")
    tree, bound = HeldTree(), 0
    for simplex in read_simplices(path, Reading(encoding, needs_faces=True)):
        faces = 2 ** len(simplex) - 1
        # Counting is slow and the bound counts shared faces again and again, so it is corrected rarely.
        if bound + faces > 2 * max_simplices:
            bound = tree.num_simplices()
            if max(bound, faces) > max_simplices:
                raise too_large
        bound += faces
        tree.insert(simplex)
    if tree.num_simplices() > max_simplices:
        raise too_large
    return tree
