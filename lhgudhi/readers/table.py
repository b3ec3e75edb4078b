"""What a reader is given, and what it gives: rows as the source has them, before any is checked or chosen."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.checks import MAX_BYTES, BudgetError


def listed(words: Sequence[object]) -> str:
    return ", ".join(map(repr, words[:20])) + (f" and {len(words) - 20:,} more" if len(words) > 20 else "")


def as_counts(counts: ArrayLike, size: int) -> Array:
    counts = np.array(counts)
    numeric = counts.shape == (size,) and counts.dtype.kind in "iuf"
    if not numeric or not (np.isfinite(counts) & (counts >= 0)).all():
        raise ValueError(f"counts must be {size:,} finite numbers that are not negative, one for each word")
    return counts


@contextlib.contextmanager
def damaged(what: str) -> Iterator[None]:
    """Around a library's parser, which may report damage by an error of any kind."""
    try:
        yield
    except (MemoryError, BudgetError):
        raise
    except Exception as fault:
        raise ValueError(
            f"the {what} is damaged or cut short ({str(fault) or type(fault).__name__})"
        ) from None


@dataclass
class Table:
    """Rows of vectors, with or without words. Row i is `vectors[order[i]]` if there is an order."""

    words: list[str] | None
    vectors: Any
    counts: Array | None = None
    order: Array | None = None
    aliases: dict[str, int] = field(default_factory=dict)
    # For models that build a vector for any word from its letters, and so store none.
    compose: Callable[[list[str]], Array] | None = None
    # "angular", "euclidean" or "precomputed" (a square matrix). None leaves it to the rule for embedding formats.
    metric: str | None = None
    # The columns that are neither coordinates, names nor counts, with a row for each row here.
    metadata: pd.DataFrame | None = None
    # In a vocabulary a repeated word is a mistake; elsewhere its rows are separate points.
    is_vocabulary: bool = True
    # The headings of the coordinates, if they have any.
    columns: list[str] | None = None

    def __len__(self) -> int:
        return len(self.vectors if self.words is None else self.words)

    def rows(self, rows: Array) -> Array:
        if self.compose is not None and self.words is not None:
            return self.compose([self.words[row] for row in rows])
        return np.asarray(self.vectors[rows if self.order is None else self.order[rows]])

    def take(self, rows: Array) -> "Table":
        """A copy of some rows, without aliases. Of distances, those rows and columns."""
        return Table(
            None if self.words is None else [self.words[row] for row in rows],
            np.asarray(self.vectors[np.ix_(rows, rows)]) if self.metric == "precomputed" else self.rows(rows),
            None if self.counts is None else self.counts[rows],
            metric=self.metric,
            metadata=None if self.metadata is None else self.metadata.iloc[rows],
            is_vocabulary=self.is_vocabulary,
            columns=self.columns,
        )


# A whole table or, where the format lets reading stop early, a stream of a vocabulary's words and vectors.
Content: TypeAlias = Table | Iterator[Table]


@dataclass
class File:
    """An open file. `stream` and its first bytes, `head`, are already decompressed."""

    path: Path
    stream: BufferedReader
    head: bytes
    compressed: bool
    text: IO[str] | None = None  # held here, since a dropped wrapper would close the stream

    @property
    def name(self) -> str:
        """In lower case, and without the ending of its compression."""
        return (self.path.stem if self.compressed else self.path.name).lower()

    @contextlib.contextmanager
    def on_disk(self, reading: "Reading", what: str) -> Iterator[Path]:
        """A real path, for the libraries that cannot read a stream. An unpacked copy is held to `max_bytes`."""
        if not self.compressed:
            yield self.path.absolute()
            return
        with tempfile.TemporaryDirectory() as folder:
            self.stream.seek(0)
            with open(path := Path(folder, "unpacked"), "wb") as copy:
                while chunk := self.stream.read(2**20):
                    reading.check_bytes(copy.tell() + len(chunk), f"{what} unpacked in part,")
                    copy.write(chunk)
            yield path


@dataclass(frozen=True)
class Reading:
    """The options of `load_embedding` that readers need."""

    encoding: str = "utf-8"
    labelled: bool | None = None
    allow_pickle: bool = False
    max_bytes: int = MAX_BYTES
    limit: int | None = None
    keeps_all: bool = True
    metric: str = "auto"
    columns: Sequence[str | int] | None = None
    sep: str | None = None
    decimal: str | None = None
    header: bool | int | str = "auto"
    needs_faces: bool = False

    def check_bytes(self, size: float, what: str) -> None:
        if size > self.max_bytes:
            raise BudgetError(
                f"{what} would take {size / 2**30:,.3g} GiB, more than max_bytes={self.max_bytes:,}: "
                "read a part with limit or words, or raise max_bytes"
            )

    def refuse_columns(self) -> None:
        if self.columns is not None:
            raise ValueError(
                "columns= chooses among the columns of a table, and this source holds whole vectors"
            )

    def check_header(self, count: int, dimension: int) -> None:
        """Of a word2vec file."""
        self.refuse_columns()
        if count >= 2**31 or not 0 < dimension < 2**20:
            raise ValueError(
                f"the header promises {count} words of {dimension} numbers, which cannot be true"
            )
        if self.keeps_all:
            self.check_bytes(4 * count * dimension, f"the {count} words that the header promises")
