"""Words with their vectors."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lhgudhi.inputs.numbers import as_matrix
from lhgudhi.runtime.arrays import Array, read_only


class UnknownWord(KeyError, ValueError):
    """A word is not in the vocabulary."""

    def __str__(self) -> str:
        return str(self.args[0])


class Vocabulary:
    """Finds the row of a word: as written, then among the aliases, then in another letter case."""

    def __init__(self, words: Sequence[str], aliases: Mapping[str, int] | None = None) -> None:
        self.words, self.aliases = words, dict(aliases or {})

    def __getstate__(self) -> dict[str, Any]:
        return {"words": self.words, "aliases": self.aliases}

    @cached_property
    def rows(self) -> dict[str, int]:
        rows = dict(zip(self.words, range(len(self.words))))
        return rows | {alias: row for alias, row in self.aliases.items() if alias not in rows}

    @cached_property
    def folded(self) -> dict[str, int]:
        return {word.casefold(): row for word, row in reversed(self.rows.items())}

    def take(self, rows: Array) -> "Vocabulary":
        places = dict(zip(rows.tolist(), range(len(rows))))
        aliases = {alias: places[row] for alias, row in self.aliases.items() if row in places}
        return Vocabulary([self.words[row] for row in rows], aliases)

    def get(self, word: str) -> int | None:
        row = self.rows.get(word)
        return self.folded.get(word.casefold()) if row is None else row

    def index(self, word: str) -> int:
        row = self.get(word)
        if row is None:
            alike = difflib.get_close_matches(word, self.words[:20_000], 3, 0.8)
            hint = f"; did you mean {' or '.join(map(repr, alike))}?" if alike else ""
            raise UnknownWord(f"{word!r} is not among the {len(self.words):,} words{hint}")
        return row


class Embedding:
    """Distinct words and their vectors, most frequent first where that is known.

    Parameters
    ----------
    words : sequence of str
    vectors : array of shape (len(words), dimension)
        Finite numbers, kept as float32 or float64. They are copied, and the copy is read-only, so that
        later questions can reuse what the first one prepared.
    counts : array of shape (len(words),), optional
        Real frequencies of the words.
    aliases : mapping of str to int, optional
        Further words that share a row.
    """

    def __init__(
        self,
        words: Iterable[str],
        vectors: Any,
        counts: Any = None,
        aliases: Mapping[str, int] | None = None,
        *,
        copy: bool = True,
    ) -> None:
        self.vocabulary = Vocabulary([str(word) for word in words], aliases)
        if np.ndim(vectors) == 2 and len(vectors) != len(self):
            raise ValueError(f"there are {len(self):,} words but {len(vectors):,} vectors")
        self._vectors = read_only(as_matrix(vectors, "the vectors", self.words, copy))
        if len(set(self.words)) < len(self):
            repeated = next(word for row, word in enumerate(self.words) if self.vocabulary.rows[word] != row)
            raise ValueError(f"the word {repeated!r} is repeated; load_embedding keeps the first of each")
        self.counts = None if counts is None else np.array(counts)
        if self.counts is not None and not (
            self.counts.shape == (len(self),)
            and self.counts.dtype.kind in "iuf"
            and (np.isfinite(self.counts) & (self.counts >= 0)).all()
        ):
            raise ValueError(
                f"counts must be {len(self):,} finite numbers that are not negative, one for each word"
            )
        self.prepared: dict[Any, Any] = {}

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words  # type: ignore[return-value]

    @property
    def vectors(self) -> Array:
        return self._vectors

    @property
    def aliases(self) -> dict[str, int]:
        return self.vocabulary.aliases

    def index(self, word: str) -> int:
        """The row of a word."""
        return self.vocabulary.index(word)

    def take(self, rows: Any) -> "Embedding":
        """The embedding of some rows, given as a slice, a mask or row numbers."""
        rows = np.arange(len(self))[rows]
        part, counts = self.vocabulary.take(rows), None if self.counts is None else self.counts[rows]
        return Embedding(part.words, self.vectors[rows], counts, part.aliases, copy=False)

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.vocabulary.rows

    def __iter__(self) -> Any:
        return iter(self.words)

    def __getitem__(self, word: str) -> Array:
        return self.vectors[self.index(word)]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"prepared": {}}

    def __repr__(self) -> str:
        first = ", ".join(map(repr, self.words[:5])) + (", …" if len(self) > 5 else "")
        return f"Embedding({len(self):,} words × {self.vectors.shape[1]}: {first})"
