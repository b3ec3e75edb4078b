"""The rows that a user gave, and how each is named."""

import numbers
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.types import Point, Points
from lhgudhi.data.embedding import Vocabulary


def brief(name: str | int) -> str | int:
    """A name may be a whole document, which must not flood a headline or a cell."""
    return name[:59] + "…" if isinstance(name, str) and len(name) > 60 else name


@dataclass(frozen=True)
class Rows:
    """The user's rows: what they are called, and which distinct point each one is.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> rows = lh.LocalHomology(1).fit([[0], [1], [0]]).rows
    >>> rows.counted(), rows.points.tolist()
    ('3 points (2 distinct)', [0, 1, 0])
    """

    representatives: Array
    vocabulary: Vocabulary | None = None
    ids: Array | None = None  # of the vertices of a complex
    metadata: pd.DataFrame | None = None
    origins: Array | None = None  # where these are a choice of the user's rows, their numbers
    columns: list[str] | None = None  # the names of the coordinates
    distinct: Array = field(init=False)
    points: Array = field(init=False)

    def __post_init__(self) -> None:
        first = self.representatives == np.arange(len(self.representatives))
        object.__setattr__(self, "distinct", np.flatnonzero(first))
        object.__setattr__(self, "points", (np.cumsum(first) - 1)[self.representatives])

    def __len__(self) -> int:
        return len(self.representatives)

    @property
    def words(self) -> Any:
        return None if self.vocabulary is None else self.vocabulary.words

    @cached_property
    def numbers(self) -> Array:
        """The number by which the user knows each row: a vertex id, or its row in the input."""
        if self.ids is not None:
            return self.ids
        return np.arange(len(self)) if self.origins is None else self.origins

    @cached_property
    def _rows_of_ids(self) -> dict[int, int]:
        return {number: row for row, number in reversed(list(enumerate(self.numbers.tolist())))}

    def counted(self) -> str:
        distinct = f" ({len(self.distinct):,} distinct)" if len(self.distinct) < len(self) else ""
        return f"{len(self):,} points{distinct}"

    def index(self, key: Point, by_id: bool = True) -> int:
        """The row, counted from 0, of a word, of a complex's vertex id, or else of a row number."""
        if isinstance(key, str):
            if self.vocabulary is None:
                raise ValueError(f"the points have no words, so ask by row number, not for {key!r}")
            return self.vocabulary.index(key)
        if isinstance(key, bool) or not isinstance(key, numbers.Integral):
            raise TypeError(f"a point is named by a word or a row number, not by {key!r}")
        if by_id and (self.ids is not None or self.origins is not None):
            if int(key) not in self._rows_of_ids:
                if self.origins is not None:
                    raise IndexError(f"{key} is not among the points that were fitted")
                raise IndexError(f"the complex has no vertex {key}")
            return self._rows_of_ids[int(key)]
        if not -len(self) <= int(key) < len(self):
            raise IndexError(f"there is no row {key} among {len(self):,} points")
        return int(key) % len(self)

    def indices(self, keys: Points | None) -> Array:
        if keys is None:
            return np.arange(len(self))
        keys = keys if np.iterable(keys) and not isinstance(keys, str) else [keys]
        return np.array([self.index(key) for key in keys], np.int64)

    def name(self, row: int) -> str | int:
        """What the point in a row is called: its word where there are words, and otherwise its number."""
        return self.words[row] if self.vocabulary else int(self.numbers[row])

    def frame_index(self, rows: Array | None = None) -> pd.Index:
        """The names of some rows, or of all, as the index of a table."""
        rows = np.arange(len(self)) if rows is None else rows
        if self.words is not None:
            return pd.Index(np.array(self.words, object)[rows], name="word")
        return pd.Index(self.numbers[rows], name="point" if self.ids is None else "vertex")

    def take(self, rows: Array) -> "Rows":
        """Some rows, each a point of its own, under the names that they have here."""
        vocabulary = self.vocabulary and self.vocabulary.take(rows)
        ids = None if self.ids is None else self.ids[rows]
        metadata = None if self.metadata is None else self.metadata.iloc[rows].reset_index(drop=True)
        return Rows(np.arange(len(rows)), vocabulary, ids, metadata, self.numbers[rows], self.columns)

    def frame(self, columns: dict[str, Array], rows: Array | None = None) -> pd.DataFrame:
        """A table of these columns, then of the metadata, for some rows or for all."""
        frame = pd.DataFrame(columns, self.frame_index(rows))
        if self.metadata is None:
            return frame
        metadata = self.metadata if rows is None else self.metadata.iloc[rows]
        for label, values in metadata.items():
            name = str(label)
            while name in frame or name in (frame.index.name, "barcode"):
                name = f"input_{name}"
            frame[name] = values.array
        return frame

    def describe(self, row: int) -> str:
        if self.vocabulary is not None:
            return repr(self.words[row])
        return f"{'row' if self.ids is None else 'vertex'} {self.numbers[row]}"
