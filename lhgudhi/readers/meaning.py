"""Decides what a table means: which columns are coordinates, what names the rows, and how they are measured."""

import re
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.matrices import as_matrix, as_numbers, is_sparse, square_kind
from lhgudhi.readers.cells import as_vector, counts_up, is_numeric, is_vector, most
from lhgudhi.readers.table import Reading, Table, as_counts, listed
from lhgudhi.readers.triangles import as_square, is_zero_filled

_LANGUAGE = {"word", "token", "term", "lemma", "text", "sentence", "wort", "mot"}
LANGUAGE_COLUMNS = _LANGUAGE | {name + "s" for name in _LANGUAGE}
WORD_COLUMNS = LANGUAGE_COLUMNS | {"label", "name", "key"}
ROW_COLUMNS = {"", "id", "index", "rank", "row", "no", "#"}
COUNT_COLUMNS = {"count", "counts", "freq", "frequency"}
# Keys, classes and clocks.
_NO_MEASUREMENT = re.compile(
    r"class|cluster|batch|target|category|labels|.*[_. ](id|idx|index|count|label|class|cluster)"
    r"|((elapsed|unix|gps|date|pseudo)[_. ]?)?(time|timestamp|date|frame|epoch)([_. ]([mun]?s|sec|utc))?"
)
_AXIS = re.compile(r"(.*[_. ])?([xyzw])([_. ].*)?")
_DEGREES = re.compile(r"(.*[_. ])?(lat|latitude|lon|lng|long|longitude)([_. ].*)?")
_PARAVIEW = {f"points{mark}{at}": axis for mark in ":_" for at, axis in enumerate("xyz")}
# A number with a unit or in a wrapping, as in "1.5 m" or "POINT (1.5 2.5)". Its column must not pass for names.
_MEASUREMENT = re.compile(r"(?!.*\d:\d\d:)(\S+ ?[(\[]|\d+:)?-?\d+\.\d+[^a-z]*[a-zµ/]{0,4}\W*", re.IGNORECASE)
SAMPLE = 40  # the rows that show what a column holds
_LONG_RUN = 10


def of_array(array: ArrayLike, reading: Reading, names: Sequence[str] | None = None) -> Table:
    """Points or distances, from numbers whose columns have no headings."""
    if reading.metric == "precomputed" and not is_sparse(array) and np.ndim(array) == 1:
        array = np.asanyarray(array)[None]
    matrix = as_numbers(array, "the source")
    if reading.columns is not None or (reading.labelled and names is None):
        return of_frame(pd.DataFrame(matrix, names, copy=False), reading)
    return _measured(matrix, None if names is None else [str(name) for name in names], reading)


def of_frame(frame: pd.DataFrame, reading: Reading) -> Table:
    """Points or distances, with the names, counts and metadata that the other columns give."""
    if frame.empty:
        raise ValueError(f"the table is empty: its shape is {frame.shape}")
    index = frame.index
    if _labels_match(index, frame.columns) and index.is_unique and reading.columns is None:
        frame = frame.iloc[:, frame.columns.map(str).get_indexer(index.map(str))]
    indexed = _names_rows(index, frame.columns, reading)
    chosen = coordinates(frame.head(SAMPLE), replace(reading, labelled=None) if indexed else reading)
    others = frame.iloc[:, sorted(set(range(frame.shape[1])) - set(chosen))].reset_index(drop=True)
    for level, name in enumerate(index.names if indexed or index.name is not None else ()):
        others.insert(level, "" if name is None else name, index.get_level_values(level), True)
    block = frame if chosen == list(range(frame.shape[1])) else frame.iloc[:, chosen]
    return of_parts(_vectors(block, reading), list(block.columns), others, reading)


def _names_rows(index: pd.Index, heads: pd.Index, reading: Reading) -> bool:
    if index.dtype.kind not in "iufM" or heading(index.name) in WORD_COLUMNS or _labels_match(index, heads):
        return True
    return bool(reading.labelled) and not counts_up(list(map(str, index)))


def heading(name: object) -> str:
    """A column's name as the rules know it: in lower case, and without a unit in brackets."""
    plain = "" if name is None else str(name).strip().lower()
    plain = _PARAVIEW.get(plain, plain)
    return "" if re.fullmatch(r"unnamed: \d+", plain) else re.sub(r" ?(\(.*\)|\[.*\])$", "", plain) or plain


def coordinates(sample: pd.DataFrame, reading: Reading, headed: bool = True) -> list[int]:
    """The positions of the columns of coordinates, or of the one that holds whole vectors."""
    if reading.columns is not None:
        return [position(list(sample.columns), wanted) for wanted in reading.columns]
    heads = [heading(name) for name in sample.columns]
    kinds = [kind_of(column) for _, column in sample.items()]
    lists = [at for at, kind in enumerate(kinds) if kind == "vector" and heads[at] not in LANGUAGE_COLUMNS]
    if len(lists) > 1:
        raise ValueError(
            f"several columns hold vectors ({listed([heads[at] for at in lists])}): choose one with columns="
        )
    if lists:
        return lists
    numeric = [at for at, kind in enumerate(kinds) if kind == "number"]
    if reading.labelled and "text" not in kinds[1:] and not WORD_COLUMNS.intersection(heads):
        numeric = [at for at in numeric if at]
    unnumbered = [at for at in numeric if at or heads[0] not in ROW_COLUMNS | WORD_COLUMNS]
    # The headings of a matrix of distances are names, whatever they say.
    for square in numeric, unnumbered:
        if square and begins_square(sample.iloc[:, square].to_numpy()):
            return square
    if reading.metric == "precomputed":
        return [at for at in range(len(heads)) if at in unnumbered or (at and kinds[at] == "empty")]
    reserved = WORD_COLUMNS | ROW_COLUMNS | COUNT_COLUMNS
    free = [at for at in numeric if heads[at] not in reserved and not _NO_MEASUREMENT.fullmatch(heads[at])]
    if not free:
        raise ValueError("not a table of vectors: its rows have no coordinates; if they do, give columns=")
    if not headed:
        return free
    # A damaged member of a family must be refused, not left out. R calls a first column of words V1.
    members = [
        at for at, head in enumerate(heads) if at in free or not (head.isdecimal() or (at, head) == (0, "v1"))
    ]
    families = [
        group for group in _families(heads, members).values() if 2 * len({*free} & {*group}) >= len(group)
    ]
    return _whole_family(heads, families, len(free)) or sorted({*free}.union(*families))


def _families(heads: list[str], members: Sequence[int]) -> dict[object, list[int]]:
    """The columns whose names differ only in an axis, or only in a number."""
    families: dict[object, list[int]] = defaultdict(list)
    for at in members:
        if axis := _AXIS.fullmatch(heads[at]):
            families[axis[1], axis[3]].append(at)
        elif re.search(r"\d", heads[at]):
            families[re.sub(r"\d+", "0", heads[at])].append(at)
    return families


def _whole_family(heads: list[str], families: list[list[int]], measurements: int) -> list[int]:
    """A whole x, y, z or a long numbered run, beside which other measurements are metadata."""
    spaces = []
    for group in families:
        axes = [axis[2] for at in group if (axis := _AXIS.fullmatch(heads[at]))]
        if sorted(axes) in (list("xyz"), list("wxyz")):
            spaces.append(group)
        if len(group) >= max(_LONG_RUN, 0.75 * measurements) and _is_run(heads, group):
            return group
    bare = [group for group in spaces if len(heads[group[0]]) == 1]
    # With a prefix, as in acc_x and gyro_x, a triple need not be the position.
    placed = [group for group in spaces if re.match(r"(pos|point|coord|loc|cent|[xyz])", heads[group[0]])]
    return bare[0] if bare else placed[0] if len(placed) == 1 else []


def _is_run(heads: list[str], group: Sequence[int]) -> bool:
    numbers = sorted(int(re.sub(r"\D", "", heads[at]) or -1) for at in group)
    return counts_up(list(map(str, numbers)))


def of_parts(vectors: Array, heads: Sequence[object] | None, others: pd.DataFrame, reading: Reading) -> Table:
    """The table of the chosen coordinates, their headings if they have any, and the other columns."""
    titles = [heading(name) for name in others.columns]
    labels = [str(head) for head in heads or []]
    named = _name_column(others, labels, reading)
    words = None if named is None else _words(others.iloc[:, named])
    if words and words != labels and len(words) == len(labels) and sorted(words) == sorted(labels):
        vectors = vectors[:, np.argsort(labels)[np.argsort(np.argsort(words))]]  # columns in the rows' order
    in_one_cell = len(labels) == 1 < vectors.shape[1]
    # Beside a column of whole vectors, no other could have been meant as a coordinate.
    guessed = reading.columns is None and not in_one_cell
    # Up to three numbers in a cell are a position, and so are those of a column that says so.
    embedded = in_one_cell and vectors.shape[1] > 3 and not re.match("point|pos|coord", labels[0].lower())
    is_language = named is not None and titles[named] in LANGUAGE_COLUMNS
    table = _measured(vectors, words, reading, embedded or is_language)
    if table.metric == "precomputed":
        if words is None and len(labels) == len(table) and not counts_up([s.lstrip("VX") for s in labels]):
            table.words = labels
    elif (
        guessed
        and (heads or reading.labelled is not False)
        and (doubt := _doubt(vectors, heads, bool(words)))
    ):
        raise ValueError(f"{doubt}: say which are coordinates with columns=")
    if table.metric != "precomputed" and len(labels) == vectors.shape[1]:
        table.columns = labels if all(isinstance(head, str) for head in heads or []) else None
    counted = next((at for at, title in enumerate(titles) if title in COUNT_COLUMNS and words), None)
    if counted is not None:
        table.counts = as_counts(typed(others.iloc[:, counted]), len(table))
    rest = [at for at in range(len(titles)) if at not in (named, counted)]
    table.metadata = _metadata(others.iloc[:, rest], guessed) if len(others) == len(table) else None
    return table


def _measured(matrix: Array, words: list[str] | None, reading: Reading, angular: bool = False) -> Table:
    metric = reading.metric
    if metric == "precomputed":
        matrix = as_square(matrix, reading)
    elif metric == "auto":
        metric = _automatic_metric(matrix, angular)
    if words is not None and len(words) != len(matrix):
        raise ValueError(f"there are {len(words):,} names for {len(matrix):,} points")
    if metric != "precomputed":
        matrix = as_matrix(matrix, "the table", words)
    return Table(words, matrix, metric=metric, is_vocabulary=False)


def _automatic_metric(matrix: Array, angular: bool) -> str:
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
    return "angular" if angular else "euclidean"


def position(names: Sequence[object], wanted: str | int) -> int:
    """By name, or by number: on the command line, that is text too."""
    found = [at for at, name in enumerate(names) if str(name) == wanted]
    if isinstance(wanted, str) and not found:
        found = [at for at, name in enumerate(names) if heading(name) == heading(wanted)]
    if not found and str(wanted).isdecimal() and int(wanted) < len(names):
        found = [int(wanted)]
    if len(found) != 1:
        fault = "several columns are named" if found else "there is no column"
        raise ValueError(f"columns: {fault} {wanted!r} among {listed(names)}")
    return found[0]


def kind_of(column: pd.Series) -> str:
    """By majority, so that one bad cell is an error and does not turn coordinates into words."""
    if column.dtype.kind in "iufcb":
        return "number"
    cells = [cell for cell in column.head(SAMPLE).dropna() if not isinstance(cell, str) or cell]
    if not cells:
        return "empty"
    if most([is_vector(cell) for cell in cells]):
        return "vector"
    numeric = [is_numeric(cell) or bool(_MEASUREMENT.fullmatch(cell)) for cell in map(str, cells)]
    return "number" if column.dtype.name != "category" and most(numeric) else "text"


def begins_square(rows: "Sequence[Sequence[object]] | Array") -> bool:
    """Whether the first rows of a table are those of a matrix of distances or similarities."""
    size = min(len(rows), len(rows[0]))
    try:
        corner = [[str(cell).replace(",", ".") for cell in row[:size]] for row in rows[:size]]
        return square_kind(np.array(corner, float)) is not None
    except ValueError:
        return False


def _doubt(vectors: Array, heads: Sequence[object] | None, named: bool) -> str | None:
    """Unless the names are of one family, a column that is unlike the rest may be a key, a class or a clock."""
    names, width = [heading(head) for head in heads or []], vectors.shape[1]
    unlike = [name for name in names if not _DEGREES.fullmatch(name)]
    if unlike and len(unlike) == width - 2:
        return f"latitude and longitude are degrees, unlike {listed(unlike)}"
    if any(len(group) == width for group in _families(names, range(len(names))).values()):
        return None
    sample = vectors[:: max(1, len(vectors) // 1000)]
    shares = (sample == np.round(sample)).mean(axis=0)
    whole = np.flatnonzero((shares == 1) & (np.ptp(sample, axis=0) > 0) & (shares.min() <= 0.1)).tolist()
    if not heads and not named and whole == [0] and width > 2 and len(set(sample[:, 0])) == len(sample) >= 3:
        return "the first column holds distinct whole numbers, which may be names (labelled=True or labelled=False)"
    rising = np.flatnonzero((np.diff(vectors[:1000], axis=0) > 0).all(axis=0)).tolist()
    is_axis = names and re.fullmatch(r"x|.*\d", names[0])
    if rising == [0] and len(vectors) >= 20 and width > 2 and not is_axis:
        return "the first column of numbers only rises, so it may be a clock or a key"
    if not heads and width == 6 and np.allclose(np.linalg.norm(sample[:, 3:], axis=1), 1, atol=1e-3):
        return "the last three columns may be normals"
    if whole and len(sample) >= 5:
        which = listed([names[at] for at in whole]) if heads else f"{len(whole)} of the {width} columns"
        return f"the columns differ in kind, with only whole numbers in {which}"
    return None


def _vectors(block: pd.DataFrame, reading: Reading) -> Array:
    if block.shape[1] > 1 or kind_of(block.iloc[:, 0]) != "vector":
        for name, column in block.select_dtypes(exclude=["number", "bool"]).items():
            as_numbers(column.to_frame(), f"the column {name!r}")
        nullable = any(not isinstance(kind, np.dtype) for kind in block.dtypes)
        return as_numbers(block.to_numpy(float, na_value=np.nan) if nullable else block, "the table")
    return stacked(block.iloc[:, 0].tolist(), reading)


def stacked(cells: Sequence[object], reading: Reading) -> Array:
    """The matrix of a column that has a vector in each cell."""
    vectors: list[Array] = []
    for row, cell in enumerate(cells):
        try:
            vectors.append(vector := as_vector(cell))
            if vector.ndim != 1 or not vector.size or vector.dtype.kind not in "iufb":
                raise ValueError("it is missing, or not a list of numbers")
            if len(vector) != len(vectors[0]):
                raise ValueError(f"it has {len(vector)} numbers and the first has {len(vectors[0])}")
        except ValueError as fault:
            raise ValueError(f"the vector of row {row}: {fault}") from None
    if reading.keeps_all:
        reading.check_bytes(len(vectors) * vectors[0].nbytes, "the vectors")
    return as_numbers(vectors, "the vectors")


def _labels_match(rows: Sequence[object], labels: Sequence[object]) -> bool:
    names = [str(name) for name in rows] if len(rows) == len(labels) else []
    return set(names) == set(map(str, labels)) and not counts_up(names)


def _name_column(others: pd.DataFrame, labels: list[str], reading: Reading) -> int | None:
    if reading.labelled is False:
        return None
    titles = [heading(name) for name in others.columns]
    columns = [column for _, column in others.items()]
    every = range(len(titles))
    kinds = [kind_of(column) for column in columns]
    for at in every:
        matches = _labels_match(columns[at], labels)
        if matches or (titles[at] in LANGUAGE_COLUMNS and kinds[at] == "text"):
            return at
    texts = [at for at in every if kinds[at] == "text" and columns[at].dtype.kind != "M"]
    texts = [at for at in texts if not re.match("time|date", titles[at])]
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


def _words(column: pd.Series) -> list[str]:
    missing = column.isna().to_numpy() | (column == "").to_numpy(bool, na_value=True)
    if missing.any():
        raise ValueError(
            f"{column.index.name or 'row'} {column.index[missing.argmax()]}: the word is missing"
            + "; pandas reads 'nan' and 'null' so unless keep_default_na=False" * bool(column.isna().any())
        )
    if column.dtype.kind == "f" and (column % 1 == 0).all():
        column = column.astype("int64")
    return [str(word) for word in column.tolist()]


def typed(column: pd.Series, decimal: str = ".") -> pd.Series:
    """A column of text as numbers, if that loses nothing."""
    if pd.api.types.infer_dtype(column) != "string":
        return column
    plain = column.str.fullmatch(rf"(-?(0|[1-9]\d{{0,14}}|(?:0|[1-9]\d*)?[{decimal}]\d+([eE][-+]\d+)?))?")
    return pd.to_numeric(column.str.replace(",", ".").mask(column == "")) if plain.all() else column


def _metadata(rest: pd.DataFrame, guessed: bool) -> pd.DataFrame | None:
    kept = {}
    for name, column in rest.items():
        if not heading(name) and column.dropna().astype(str).str.fullmatch(r"-?\d*").all():
            continue  # the row numbers of pandas and R
        title = str(name) if heading(name) else "index"
        while title in kept:
            title += "_"
        kept[title] = typed(column)
    numeric = [title for title, column in kept.items() if kind_of(column) == "number"]
    if numeric and guessed:
        warnings.warn(
            f"columns that are not coordinates were left out: {', '.join(numeric)}; "
            "they are kept as metadata, and columns= chooses the coordinates",
            stacklevel=2,
        )
    return pd.DataFrame(kept).reset_index(drop=True) if kept else None
