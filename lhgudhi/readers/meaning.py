"""Decides what a table means: which columns are coordinates, what names the rows, and how they are measured."""

import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.matrices import as_matrix, as_numbers, is_sparse, square_kind
from lhgudhi.readers.cells import as_vector, counts_up, is_numeric, is_vector, most
from lhgudhi.readers.table import Reading, Table, as_counts
from lhgudhi.readers.triangles import as_square, is_zero_filled

if TYPE_CHECKING:
    import pandas as pd

LANGUAGE_COLUMNS = {
    *(
        name + plural
        for name in ("word", "token", "term", "lemma", "text", "sentence")
        for plural in ("", "s")
    ),
    "wort",
    "mot",
}
WORD_COLUMNS = LANGUAGE_COLUMNS | {"label", "name", "key"}
ROW_COLUMNS = {"", "id", "index", "rank", "row", "no", "#"}
COUNT_COLUMNS = {"count", "counts", "freq", "frequency"}
_RESERVED = WORD_COLUMNS | ROW_COLUMNS | COUNT_COLUMNS | {"class", "cluster", "target", "category", "labels"}
_AXIS = re.compile(r"(.*[_. ])?[xyzw]([_. ].*|\(.*)?")
SAMPLE = 40  # the rows that show what a column holds
ANGULAR_FROM = 20


def of_array(array: ArrayLike, reading: Reading, names: Sequence[str] | None = None) -> Table:
    """Points or distances, from numbers whose columns have no headings."""
    if reading.metric == "precomputed" and not is_sparse(array) and np.ndim(array) == 1:
        array = np.asanyarray(array)[None]
    matrix = as_numbers(array, "the source")
    if reading.columns is not None or (reading.labelled and names is None):
        import pandas as pd

        return of_frame(pd.DataFrame(matrix, names, copy=False), reading)
    return _measured(matrix, None if names is None else [str(name) for name in names], reading)


def of_frame(frame: "pd.DataFrame", reading: Reading) -> Table:
    """Points or distances, with the names, counts and metadata that the other columns give."""
    if frame.empty:
        raise ValueError(f"the table is empty: its shape is {frame.shape}")
    index = frame.index
    if _labels_match(index, frame.columns) and index.is_unique and reading.columns is None:
        frame = frame.iloc[:, frame.columns.map(str).get_indexer(index.map(str))]
    indexed = _index_names_rows(index, frame.columns, reading)
    chosen = coordinates(frame.head(SAMPLE), replace(reading, labelled=None) if indexed else reading)
    others = with_index(
        frame.iloc[:, sorted(set(range(frame.shape[1])) - set(chosen))], frame.columns, reading
    )
    together = chosen == list(range(chosen[0], chosen[-1] + 1))
    block = frame.iloc[:, slice(chosen[0], chosen[-1] + 1) if together else chosen]  # a slice copies nothing
    return of_parts(_vectors(block, reading), list(block.columns), others, reading)


def with_index(others: "pd.DataFrame", heads: Sequence[object], reading: Reading) -> "pd.DataFrame":
    """The columns that are no coordinates, after the index unless that only numbers the rows."""
    index, others = others.index, others.reset_index(drop=True)
    if index.name is not None or _index_names_rows(index, heads, reading):
        for level, name in enumerate(index.names):
            others.insert(level, "" if name is None else name, index.get_level_values(level), True)
    return others


def _index_names_rows(index: "pd.Index", heads: Sequence[object], reading: Reading) -> bool:
    if index.dtype.kind not in "iufM" or heading(index.name) in WORD_COLUMNS or _labels_match(index, heads):
        return True
    return bool(reading.labelled) and not counts_up(list(map(str, index)))


def heading(name: object) -> str:
    """A column's name as the rules know it."""
    plain = "" if name is None else str(name).strip().lower()
    return "" if re.fullmatch(r"unnamed: \d+", plain) else plain


def coordinates(sample: "pd.DataFrame", reading: Reading, headed: bool = True) -> list[int]:
    """The positions of the columns of coordinates, or of the one that holds whole vectors."""
    if reading.columns is not None:
        return [_position(list(sample.columns), wanted) for wanted in reading.columns]
    heads = [heading(name) for name in sample.columns]
    kinds = [
        "number" if kind.kind in "iuf" else _kind(sample.iloc[:, at]) for at, kind in enumerate(sample.dtypes)
    ]
    lists = [at for at, kind in enumerate(kinds) if kind == "vector" and heads[at] not in LANGUAGE_COLUMNS]
    if len(lists) > 1:
        raise ValueError(f"several columns hold vectors ({_listed(heads, lists)}): choose one with columns=")
    if lists:
        return lists
    numeric = [at for at, kind in enumerate(kinds) if kind == "number"]
    if reading.labelled and "text" not in kinds[1:] and not WORD_COLUMNS.intersection(heads):
        numeric = [at for at in numeric if at]
    unnumbered = [at for at in numeric if at or heads[0] not in ROW_COLUMNS | WORD_COLUMNS]
    # The headings of a matrix of distances are names, whatever they say.
    if numeric and begins_square(sample.iloc[:, numeric].to_numpy()):
        return numeric
    if unnumbered and (
        reading.metric == "precomputed" or begins_square(sample.iloc[:, unnumbered].to_numpy())
    ):
        return unnumbered
    free = [at for at in numeric if heads[at] not in _RESERVED and not re.search(r"[_. ]id$", heads[at])]
    if not free:
        raise ValueError("not a table of vectors: its rows have no coordinates; if they do, give columns=")
    if not headed:
        return free
    # A damaged member of the family must be refused, not left out.
    first = 0 if WORD_COLUMNS.intersection(heads) else free[0]  # R calls a first column of words V1
    members = [at for at, head in enumerate(heads) if at in free or (at >= first and not head.isdecimal())]
    return _family(heads, members, free) or free


def looks_trained(sample: "pd.DataFrame", chosen: list[int], reading: Reading) -> bool:
    """Whether the rows are named, long vectors, which models give in single precision."""
    if (
        len(chosen) < ANGULAR_FROM
        or len(chosen) == sample.shape[1]
        or reading.metric not in ("auto", "angular")
    ):
        return False
    rest = sample.iloc[:, sorted(set(range(sample.shape[1])) - set(chosen))]
    return _name_column(rest, [], reading) is not None and not begins_square(
        sample.iloc[:, chosen].to_numpy()
    )


def of_parts(
    vectors: Array, heads: Sequence[object] | None, others: "pd.DataFrame", reading: Reading
) -> Table:
    """The table of the chosen coordinates, their headings if they have any, and the other columns."""
    titles = [heading(name) for name in others.columns]
    labels = [str(head) for head in heads or []]
    named = _name_column(others, labels, reading)
    words = None if named is None else _words(others.iloc[:, named])
    if words and words != labels and len(words) == len(labels) and sorted(words) == sorted(labels):
        vectors = vectors[:, np.argsort(labels)[np.argsort(np.argsort(words))]]  # columns in the rows' order
    table = _measured(vectors, words, reading, named is not None and titles[named] in LANGUAGE_COLUMNS)
    if table.metric == "precomputed":
        if words is None and len(labels) == len(table) and not counts_up([s.lstrip("VX") for s in labels]):
            table.words = labels
    elif reading.columns is None and len(labels or vectors.T) == vectors.shape[1]:
        _check_alike(vectors, heads, words is not None, reading)
    if table.metric != "precomputed" and len(labels) == vectors.shape[1]:
        table.columns = labels if all(isinstance(head, str) for head in heads or []) else None
    counted = next((at for at, title in enumerate(titles) if title in COUNT_COLUMNS and words), None)
    if counted is not None:
        table.counts = as_counts(_typed(others.iloc[:, counted]), len(table))
    rest = [at for at in range(len(titles)) if at not in (named, counted)]
    # Beside a column of whole vectors, no other could have been meant as a coordinate.
    guessed = reading.columns is None and not len(labels) == 1 < vectors.shape[1]
    table.metadata = _metadata(others.iloc[:, rest], guessed) if len(others) == len(table) else None
    return table


def _measured(matrix: Array, words: list[str] | None, reading: Reading, language: bool = False) -> Table:
    metric = reading.metric
    if metric == "precomputed":
        matrix = as_square(matrix, reading)
    elif metric == "auto":
        metric = _automatic_metric(matrix, words is not None, language)
    if words is not None and len(words) != len(matrix):
        raise ValueError(f"there are {len(words):,} names for {len(matrix):,} points")
    if metric != "precomputed":
        matrix = as_matrix(matrix, "the table", words)
    return Table(words, matrix, metric=metric, is_vocabulary=False)


def _automatic_metric(matrix: Array, named: bool, language: bool) -> str:
    kind = square_kind(matrix)
    if kind == "similarities":
        raise ValueError(
            "the table is symmetric with ones on its diagonal, so it holds similarities or correlations: turn "
            "them into distances, such as 1 - r or 1 - abs(r); if its rows are points, say metric='euclidean'"
        )
    if kind == "distances":
        return "precomputed"
    pairs = len(matrix) * (len(matrix) - 1) // 2
    if len(matrix) >= 4 and is_zero_filled(matrix) and 2 * np.count_nonzero(matrix > 0) > pairs + len(matrix):
        raise ValueError(
            "the table is a triangle, which may hold distances: say metric='precomputed' or metric='euclidean'"
        )
    return "angular" if language or (named and matrix.shape[1] >= ANGULAR_FROM) else "euclidean"


def _position(names: list[object], wanted: str | int) -> int:
    if isinstance(wanted, str):
        found = [at for at, name in enumerate(names) if str(name) == wanted]
        found = found or [at for at, name in enumerate(names) if heading(name) == heading(wanted)]
    else:
        found = [wanted] if 0 <= wanted < len(names) else []
    if len(found) != 1:
        fault = "several columns are named" if found else "there is no column"
        raise ValueError(f"columns: {fault} {wanted!r} among {_listed(names, range(len(names)))}")
    return found[0]


def _listed(names: Sequence[object], positions: Sequence[int]) -> str:
    return ", ".join(str(names[at]) for at in positions[:12]) + ", ..." * (len(positions) > 12)


def _kind(column: "pd.Series") -> str:
    """By majority, so that one bad cell is an error and does not turn coordinates into words."""
    if column.dtype.kind in "iufcb":
        return "number"
    cells = [cell for cell in column.head(SAMPLE).dropna() if not isinstance(cell, str) or cell]
    if not cells:
        return "empty"
    if most([is_vector(cell) for cell in cells]):
        return "vector"
    plain = column.dtype.name != "category"
    return "number" if plain and most([is_numeric(str(cell)) for cell in cells]) else "text"


def begins_square(rows: "Sequence[Sequence[object]] | Array") -> bool:
    """Whether the first rows of a table are those of a matrix of distances or similarities."""
    size = min(len(rows), len(rows[0]))
    try:
        corner = [[str(cell).replace(",", ".") for cell in row[:size]] for row in rows[:size]]
        return square_kind(np.array(corner, float)) is not None
    except ValueError:
        return False


def _family(heads: list[str], members: Sequence[int], numeric: Sequence[int]) -> list[int]:
    """The largest set of columns that are named alike, if one stands out."""
    families = defaultdict(list)
    for at in members:
        if axis := _AXIS.fullmatch(heads[at]):
            families["axis", axis[1]].append(at)
        elif re.search(r"\d", heads[at]):
            families["numbered", re.sub(r"\d+(\.\d+)?", "0", heads[at])].append(at)
    numbers = set(numeric)
    found = [(key, group) for key, group in families.items() if 2 * len(numbers & set(group)) >= len(group)]
    found.sort(key=lambda pair: -len(pair[1]))
    if not found or len(found[0][1]) < 2 or (len(found) > 1 and len(found[0][1]) == len(found[1][1])):
        return []
    (style, _), family = found[0]
    in_sequence = counts_up([re.sub(r"\D", "", heads[at]) for at in family])
    return family if style == "axis" or in_sequence or 2 * len(family) > len(numeric) else []


def _check_alike(vectors: Array, heads: Sequence[object] | None, named: bool, reading: Reading) -> None:
    """Without a family, whole numbers beside measurements may be keys, classes or counts."""
    every = range(vectors.shape[1])
    names = [heading(head) for head in heads or []]
    if (heads and len(_family(names, every, every)) == len(every)) or (
        not heads and reading.labelled is False
    ):
        return
    sample = vectors[:: max(1, len(vectors) // 1000)]
    shares = (sample == np.round(sample)).mean(axis=0)
    whole = np.flatnonzero((shares == 1) & (np.ptp(sample, axis=0) > 0)).tolist()
    if not whole or shares.min() > 0.1:
        return
    distinct = len(np.unique(sample[:, 0])) == len(sample) >= 3
    if not heads and not named and whole == [0] and distinct and len(every) > 2:
        raise ValueError(
            "the first column holds distinct whole numbers, which may be names or coordinates: "
            "say labelled=True or labelled=False"
        )
    if len(sample) >= 5:
        which = _listed(names, whole) if heads else f"{len(whole)} of the {len(every)} columns of numbers"
        raise ValueError(
            f"the columns differ in kind, with only whole numbers in {which}: "
            "say which are coordinates with columns="
        )


def _vectors(block: "pd.DataFrame", reading: Reading) -> Array:
    if block.shape[1] > 1 or _kind(block.iloc[:, 0]) != "vector":
        for name, column in block.select_dtypes(exclude=["number", "bool"]).items():
            as_numbers(column.to_frame(), f"the column {name!r}")
        nullable = any(not isinstance(kind, np.dtype) for kind in block.dtypes)
        return as_numbers(block.to_numpy(float, na_value=np.nan) if nullable else block, "the table")
    return stacked(block.iloc[:, 0].tolist(), reading)


def stacked(cells: Sequence[object], reading: Reading, first: int = 0, width: int | None = None) -> Array:
    """The matrix of a column that has a vector in each cell, from its row `first` on."""
    matrix = np.empty((0, 0))
    for row, cell in enumerate(cells):
        try:
            vector = as_vector(cell)
            if vector.ndim != 1 or not vector.size or vector.dtype.kind not in "iufb":
                raise ValueError("it is missing, or not a list of numbers")
            if not row:
                if reading.keeps_all:
                    reading.check_bytes(len(cells) * vector.nbytes, "the vectors")
                matrix = np.empty((len(cells), width or len(vector)), "f4" if vector.dtype == "f4" else "f8")
            if len(vector) != matrix.shape[1]:
                raise ValueError(f"it has {len(vector)} numbers and the first has {matrix.shape[1]}")
        except ValueError as fault:
            fault.args = (f"the vector of row {first + row}: {fault}",)
            raise
        matrix[row] = vector
    return matrix


def _labels_match(rows: Sequence[object], labels: Sequence[object]) -> bool:
    names = [str(name) for name in rows] if len(rows) == len(labels) else []
    return set(names) == set(map(str, labels)) and not counts_up(names)


def _name_column(others: "pd.DataFrame", labels: list[str], reading: Reading) -> int | None:
    if reading.labelled is False:
        return None
    titles = [heading(name) for name in others.columns]
    columns = [column for _, column in others.items()]
    every = range(len(titles))
    kinds = [_kind(column) for column in columns]
    for at in every:
        matches = _labels_match(columns[at], labels)
        if matches or (titles[at] in LANGUAGE_COLUMNS and kinds[at] == "text"):
            return at
    texts = [at for at in every if kinds[at] == "text" and columns[at].dtype.kind != "M"]
    headed = [at for at in every if titles[at] in WORD_COLUMNS and kinds[at] in ("text", "number")]
    for at in [at for at in headed if at in texts] + texts + headed:
        cells = columns[at].head(10_000)
        if not cells.map(np.isscalar).any():
            continue
        always = reading.labelled or titles[at] in LANGUAGE_COLUMNS | {"name", "", "column 0"}
        # Values that keep repeating are classes, and a column with many gaps holds notes.
        distinct = cells[cells != ""].dropna().astype(str).nunique()
        if always or 2 * distinct > len(cells):
            return at
    return 0 if reading.labelled and titles else None


def _words(column: "pd.Series") -> list[str]:
    missing = column.isna().to_numpy() | (column == "").to_numpy(bool, na_value=True)
    if missing.any():
        raise ValueError(
            f"{column.index.name or 'row'} {column.index[missing.argmax()]}: the word is missing"
            + "; pandas reads 'nan' and 'null' so unless keep_default_na=False" * bool(column.isna().any())
        )
    if column.dtype.kind == "f" and (column % 1 == 0).all():
        column = column.astype("int64")
    return [str(word) for word in column.tolist()]


def _typed(column: "pd.Series") -> "pd.Series":
    """A column of text as numbers, if that loses nothing."""
    import pandas as pd

    if pd.api.types.infer_dtype(column) != "string":
        return column
    plain = column.str.fullmatch(r"(-?(0|[1-9]\d{0,14})(\.\d+(e[-+]\d+)?)?)?")
    return pd.to_numeric(column.mask(column == "")) if plain.all() else column


def _metadata(rest: "pd.DataFrame", guessed: bool) -> "pd.DataFrame | None":
    import pandas as pd

    kept = {}
    for name, column in rest.items():
        if not heading(name) and column.astype(str).str.fullmatch(r"-?\d*").all():
            continue  # the row numbers of pandas and R
        title = str(name) if heading(name) else "index"
        while title in kept:
            title += "_"
        kept[title] = _typed(column)
    numeric = [title for title, column in kept.items() if _kind(column) == "number"]
    if numeric and guessed:
        warnings.warn(
            f"columns that are not coordinates were left out: {', '.join(numeric)}; "
            "they are kept as metadata, and columns= chooses the coordinates",
            stacklevel=2,
        )
    return pd.DataFrame(kept).reset_index(drop=True) if kept else None
