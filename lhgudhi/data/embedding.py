"""Words with their vectors."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, read_only
from lhgudhi._runtime.matrices import as_matrix, as_numbers
from lhgudhi.geometry.principal import centred_directions
from lhgudhi.readers.table import as_counts

METRICS = ("auto", "angular", "euclidean", "precomputed")


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))


def is_alphabetical(words: Sequence[str] | None, fewest: int = 10) -> bool:
    """Then their order says nothing of frequency. Fewer words than `fewest` can be so by chance."""
    # Programs put tokens such as <unk> and [PAD] around a sorted vocabulary.
    plain = [word for word in (words or [])[:2000] if not re.fullmatch(r"<.+>|\[.+\]", word)]
    if len(set(plain)) < fewest or (fewest and len({re.sub(r"\d+", "", word) for word in plain}) == 1):
        return False  # names such as p01, p02 only number their rows
    return any(
        all(a <= b for a, b in itertools.pairwise(map(key, plain))) for key in (str, str.lower, _letters)
    )


class UnknownWord(KeyError, ValueError):
    """A word is not in the vocabulary."""

    def __str__(self) -> str:
        return str(self.args[0])


def folded(word: str) -> str:
    """One form for all letter cases, and for both ways of writing an accent."""
    return unicodedata.normalize("NFC", word.casefold())


class Vocabulary:
    """Finds the row of a word: as written, then among the aliases, then in another letter case."""

    def __init__(self, words: Sequence[str], aliases: Mapping[str, int] | None = None) -> None:
        self.words, self.aliases = words, dict(aliases or {})

    def __getstate__(self) -> dict[str, Any]:
        return {"words": self.words, "aliases": self.aliases}

    @cached_property
    def rows(self) -> dict[str, int]:
        rows: dict[str, int] = {}
        for word, row in itertools.chain(zip(self.words, itertools.count()), self.aliases.items()):
            rows.setdefault(word, row)
        return rows

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {folded(word): word for word in reversed(self.rows)}

    @cached_property
    def _later_rows(self) -> dict[str, list[int]]:
        later: dict[str, list[int]] = {}
        for row, word in enumerate(self.words):
            if self.rows[word] != row:
                later.setdefault(word, []).append(row)
        return later

    def take(self, rows: Array) -> "Vocabulary":
        places = dict(zip(rows.tolist(), range(len(rows))))
        aliases = {alias: places[row] for alias, row in self.aliases.items() if row in places}
        return Vocabulary([self.words[row] for row in rows], aliases)

    def spelling(self, word: str) -> str | None:
        """The word as the vocabulary has it."""
        return word if word in self.rows else self._folded.get(folded(word))

    def all_rows(self, word: str) -> list[int]:
        spelling = self.spelling(word)
        return [] if spelling is None else [self.rows[spelling], *self._later_rows.get(spelling, ())]

    def index(self, word: str) -> int:
        """The row of a word. A name of several rows is refused."""
        rows = self.all_rows(word)
        if len(rows) > 1:
            shown = ", ".join(map(str, rows[:10])) + (", …" if len(rows) > 10 else "")
            raise ValueError(f"{word!r} names {len(rows):,} rows ({shown}); choose one by its number")
        if not rows:
            alike = difflib.get_close_matches(word, self.words[:20_000], 3, 0.8)
            hint = f"; did you mean {' or '.join(map(repr, alike))}?" if alike else ""
            raise UnknownWord(f"{word!r} is not among the {len(self.words):,} words{hint}")
        return rows[0]


def _as_distances(distances: ArrayLike, copy: bool) -> Array:
    matrix = as_numbers(distances, "the distances", copy)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"metric='precomputed' needs a square matrix, not one of shape {matrix.shape}")
    if np.isnan(matrix.min()):
        row = np.isnan(matrix).any(axis=1).argmax()
        raise ValueError(f"row {row}: a distance is NaN; write inf for points that are never joined")
    return matrix


def _as_metadata(metadata: pd.DataFrame, size: int) -> pd.DataFrame | None:
    if not isinstance(metadata, pd.DataFrame):
        raise TypeError(f"metadata must be a pandas DataFrame, not {type(metadata).__name__}")
    if not len(metadata.columns):
        return None
    if len(metadata) != size:
        raise ValueError(f"metadata has {len(metadata):,} rows, but there are {size:,} vectors")
    return metadata.reset_index(drop=True)


class Embedding:
    """Words or named points with their vectors, most frequent first where that is known.

    `embedding["bank"]` is a vector, and `embedding.index("bank")` its row.

    Parameters
    ----------
    words : sequence of str, or None
        Without words it is a plain point cloud, and is measured like a bare array. Rows with the same
        name are separate points.
    vectors : array of shape (n, dimension)
        Finite numbers, kept as float32 or float64. They are copied unless `copy=False`, and are read-only,
        so that later questions can reuse what the first one prepared.
    counts : array of shape (n,), optional
        Real frequencies of the words.
    aliases : mapping of str to int, optional
        Further words that share a row.
    metric : {"auto", "angular", "euclidean", "precomputed"}, default="auto"
        "auto" is angular with words and Euclidean without. With "precomputed", `vectors` is a square matrix
        of distances, in which `inf` means never joined.
    metadata : DataFrame, optional
        Further columns, with a row for each row.
    columns : sequence of str, optional
        The names of the coordinates, by which `transform` checks new points.

    Attributes
    ----------
    words, vectors, counts, aliases, metric, metadata, columns
        As given, with "auto" settled and `metadata` indexed by row number. What is unknown is None, or no aliases.

    Examples
    --------
    >>> from lhgudhi import Embedding
    >>> words = Embedding(["bank", "river"], [[1.0, 0.0], [0.6, 0.8]])
    >>> words["river"]
    array([0.6, 0.8])
    >>> len(words), "bank" in words
    (2, True)
    """

    def __init__(
        self,
        words: Iterable[str] | None,
        vectors: ArrayLike,
        counts: ArrayLike | None = None,
        aliases: Mapping[str, int] | None = None,
        *,
        metric: str = "auto",
        metadata: pd.DataFrame | None = None,
        columns: Sequence[str] | None = None,
        copy: bool = True,
    ) -> None:
        names = None if words is None else [str(word) for word in words]
        if names is not None and isinstance(vectors, Sized) and len(vectors) != len(names):
            raise ValueError(f"there are {len(names):,} words but {len(vectors):,} vectors")
        if checks.choice("metric", metric, METRICS) == "auto":
            metric = "euclidean" if names is None else "angular"
        self.metric = metric
        if metric == "precomputed":
            self._vectors = read_only(_as_distances(vectors, copy))
        else:
            self._vectors = read_only(as_matrix(vectors, "the vectors", names, copy))
        self.vocabulary = None if names is None else Vocabulary(names, aliases)
        # `Any` stands for None, as in typeshed, so that callers who gave words need not check for it.
        self.words: list[str] | Any = names
        self.aliases = {} if self.vocabulary is None else self.vocabulary.aliases
        self.metadata = None if metadata is None else _as_metadata(metadata, len(self))
        self.counts = None if counts is None else as_counts(counts, len(self))
        self.columns = None if columns is None else [str(name) for name in columns]
        if self.columns is not None and len(self.columns) != self.vectors.shape[1]:
            raise ValueError(
                f"columns has {len(self.columns):,} names for {self.vectors.shape[1]:,} coordinates"
            )
        self.prepared: dict[Any, Any] = {}

    @property
    def vectors(self) -> Array:
        return self._vectors

    @property
    def is_ranked(self) -> bool:
        """Whether the commoner words are known: by counts, or by an order of the rows that is not alphabetical."""
        return self.counts is not None or not is_alphabetical(self.words)

    @property
    def ranks(self) -> Array:
        """0 for the commonest word, by the counts if there are any and else by the order of the rows."""
        if not self.is_ranked:
            raise ValueError(
                "the words are in alphabetical order, so their frequencies are unknown; give counts= to load_embedding"
            )
        counts = np.zeros(len(self)) if self.counts is None else self.counts.astype(float)
        return np.argsort(np.argsort(-counts, kind="stable"))

    def index(self, word: str) -> int:
        """The row of a word: as written, then among the aliases, then in another letter case.

        An unknown word raises a `KeyError` that suggests others, and a name of several vectors a `ValueError`.
        """
        if self.vocabulary is None:
            raise UnknownWord(f"these points have no words, so there is no {word!r}")
        rows = self.vocabulary.all_rows(word)
        if len(rows) > 1 and (self.vectors[rows] == self.vectors[rows[0]]).all():
            return rows[0]
        return self.vocabulary.index(word)

    def take(self, rows: slice | Sequence[int | str] | Array) -> "Embedding":
        """The rows of a slice, a mask, numbers or words, with all that is known of them. Of distances, their columns too."""
        if not isinstance(rows, slice) and not (isinstance(rows, np.ndarray) and rows.dtype.kind in "iub"):
            keys = [rows] if isinstance(rows, str) else rows
            rows = [self.index(key) if isinstance(key, str) else key for key in keys]
        chosen = np.arange(len(self))[cast(Array, rows)]
        part = None if self.vocabulary is None else self.vocabulary.take(chosen)
        return Embedding(
            None if part is None else part.words,
            self.vectors[np.ix_(chosen, chosen) if self.metric == "precomputed" else chosen],
            None if self.counts is None else self.counts[chosen],
            None if part is None else part.aliases,
            metric=self.metric,
            metadata=None if self.metadata is None else self.metadata.iloc[chosen],
            columns=None if self.metric == "precomputed" else self.columns,
            copy=False,
        )

    def centered(self, n_components: int = 3) -> "Embedding":
        """Make the vectors unit, take away their mean and first principal components, and make them unit again.

        Those few directions mostly tell frequency, and differ from one model to the next. They are found among
        these rows, so choose the rows first. The result is an angular copy, with the same words, counts and metadata.
        """
        count = checks.integer("n_components", n_components, 0)
        if self.metric == "precomputed":
            raise ValueError("only vectors can be centred, and these are distances")
        vectors = centred_directions(
            self.vectors, count, lambda row: f"row {row}" if self.words is None else repr(self.words[row])
        )
        counts, aliases, metadata = self.counts, self.aliases, self.metadata
        return Embedding(
            self.words, vectors, counts, aliases, metric="angular", metadata=metadata, copy=False
        )

    def __len__(self) -> int:
        return len(self.vectors)

    def __contains__(self, word: object) -> bool:
        return self.vocabulary is not None and word in self.vocabulary.rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.words or ())

    def __getitem__(self, word: str) -> Array:
        return self.vectors[self.index(word)]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"prepared": {}}

    def __repr__(self) -> str:
        if self.words is None:
            return f"Embedding({len(self):,} points × {self.vectors.shape[1]})"
        first = ", ".join(map(repr, self.words[:5])) + (", …" if len(self) > 5 else "")
        return f"Embedding({len(self):,} words × {self.vectors.shape[1]}: {first})"
