"""Words with their vectors."""

import difflib
import itertools
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime.arrays import Array, read_only
from lhgudhi._runtime.matrices import as_matrix
from lhgudhi.readers.table import as_counts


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

    def take(self, rows: Array) -> "Vocabulary":
        places = dict(zip(rows.tolist(), range(len(rows))))
        aliases = {alias: places[row] for alias, row in self.aliases.items() if row in places}
        return Vocabulary([self.words[row] for row in rows], aliases)

    def spelling(self, word: str) -> str | None:
        """The word as the vocabulary has it."""
        return word if word in self.rows else self._folded.get(folded(word))

    def get(self, word: str) -> int | None:
        spelling = self.spelling(word)
        return None if spelling is None else self.rows[spelling]

    def index(self, word: str) -> int:
        row = self.get(word)
        if row is None:
            alike = difflib.get_close_matches(word, self.words[:20_000], 3, 0.8)
            hint = f"; did you mean {' or '.join(map(repr, alike))}?" if alike else ""
            raise UnknownWord(f"{word!r} is not among the {len(self.words):,} words{hint}")
        return row


class Embedding:
    """Distinct words and their vectors, most frequent first where that is known.

    `embedding["bank"]` is a vector, and `embedding.index("bank")` its row.

    Parameters
    ----------
    words : sequence of str, or None
        Without words it is a plain point cloud, and is measured like a bare array.
    vectors : array of shape (n, dimension)
        Finite numbers, kept as float32 or float64. They are copied unless `copy=False`, and are read-only,
        so that later questions can reuse what the first one prepared.
    counts : array of shape (n,), optional
        Real frequencies of the words.
    aliases : mapping of str to int, optional
        Further words that share a row.

    Attributes
    ----------
    words : list of str, or None
        The word of each row.
    vectors : ndarray of shape (n, dimension)
        Read-only.
    counts : ndarray of shape (n,), or None
        The frequency of each word, if known.
    aliases : dict of str to int
        The row of each further word.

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
        copy: bool = True,
    ) -> None:
        names = None if words is None else [str(word) for word in words]
        if names is not None and isinstance(vectors, Sized) and len(vectors) != len(names):
            raise ValueError(f"there are {len(names):,} words but {len(vectors):,} vectors")
        self._vectors = read_only(as_matrix(vectors, "the vectors", names, copy))
        self.vocabulary = None if names is None else Vocabulary(names, aliases)
        if names is not None and len(set(names)) < len(names):
            repeated = Counter(names).most_common(1)[0][0]
            raise ValueError(f"the word {repeated!r} is repeated; load_embedding keeps the first of each")
        self.counts = None if counts is None else as_counts(counts, len(self))
        self.prepared: dict[Any, Any] = {}

    @property
    def words(self) -> list[str] | Any:
        # `Any` stands for None, as in typeshed, so that callers who gave words need not check for it.
        return None if self.vocabulary is None else self.vocabulary.words

    @property
    def vectors(self) -> Array:
        return self._vectors

    @property
    def aliases(self) -> dict[str, int]:
        return {} if self.vocabulary is None else self.vocabulary.aliases

    @property
    def ranks(self) -> Array:
        """0 for the commonest word, by the counts if there are any and else by the order of the rows."""
        return (
            np.arange(len(self))
            if self.counts is None
            else np.argsort(np.argsort(-self.counts.astype(float), kind="stable"))
        )

    def index(self, word: str) -> int:
        """Find a word: as written, then among the aliases, then in another letter case.

        Returns
        -------
        int
            Its row. An unknown word raises a `KeyError` that suggests others.

        Examples
        --------
        >>> Embedding(["bank", "river"], [[1, 0], [0, 1]]).index("River")
        1
        """
        if self.vocabulary is None:
            raise UnknownWord(f"these points have no words, so there is no {word!r}")
        return self.vocabulary.index(word)

    def take(self, rows: slice | list[int] | list[bool] | range | Array) -> "Embedding":
        """Choose rows by a slice, a mask or their numbers.

        Returns
        -------
        Embedding
            Those rows, with their words, counts and aliases.

        Examples
        --------
        >>> Embedding(["bank", "river"], [[1, 0], [0, 1]]).take([1])
        Embedding(1 words × 2: 'river')
        """
        chosen = np.arange(len(self))[rows]
        counts = None if self.counts is None else self.counts[chosen]
        if self.vocabulary is None:
            return Embedding(None, self.vectors[chosen], counts, copy=False)
        part = self.vocabulary.take(chosen)
        return Embedding(part.words, self.vectors[chosen], counts, part.aliases, copy=False)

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
