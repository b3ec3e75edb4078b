"""Chooses the rows of an embedding from what a reader gives, and tells the user what was left out."""

import contextlib
import hashlib
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.export import unescaped
from lhgudhi._runtime.matrices import as_matrix
from lhgudhi.data import alphabet
from lhgudhi.data.embedding import Embedding, UnknownWord, Vocabulary
from lhgudhi.readers.table import Reading, Table
from lhgudhi.readers.word_lists import WordList

if TYPE_CHECKING:
    import pandas as pd


def listed(words: list[str]) -> str:
    return ", ".join(map(repr, words[:20])) + (f" and {len(words) - 20:,} more" if len(words) > 20 else "")


def _report(words: list[str], what: str) -> None:
    if words:
        warnings.warn(f"{what}: {listed(words)}", stacklevel=2)


def metric_of(table: Table, reading: Reading) -> str:
    if reading.metric != "auto":
        return reading.metric
    return table.metric or ("euclidean" if table.words is None else "angular")


def usable(table: Table, order: Array | None, limit: int | None, reading: Reading) -> Table:
    """The usable rows of a table whose metric is settled. With nothing to drop or move, the table itself."""
    if order is not None and (np.diff(order) > 0).all():
        order = None
    if table.metric == "precomputed":
        reading.check_bytes(
            min(len(table), limit or len(table)) ** 2 * table.vectors.itemsize, "the distances"
        )
        if order is None and (limit is None or limit >= len(table)):
            return table
        return table.take((np.arange(len(table)) if order is None else order)[:limit])
    if order is None and limit is None and table.order is None and isinstance(table.vectors, np.ndarray):
        reading.check_bytes(table.vectors.size * _kind(table.vectors).itemsize, "the vectors")
        repeats = table.words and table.is_vocabulary and len(set(table.words)) < len(table)
        zeros = table.words and table.metric == "angular" and not table.vectors.any(axis=1).all()
        if not (repeats or zeros):
            return table
    return collect(table.pieces(order), limit, reading)


def _kind(block: Array) -> np.dtype:
    return as_matrix(np.zeros_like(block[:1]), "the vectors").dtype if len(block) else block.dtype


def collect(
    pieces: Iterable[Table], limit: int | None, reading: Reading, only: set[str] | None = None
) -> Table:
    """The usable rows in order, up to `limit` distinct vectors, and of those `only` some case-folded words."""
    words: list[str] = []
    taken: set[str] = set()
    seen: dict[int, int] = {}
    aliases: dict[str, int] = {}
    repeated, zero, counts, metadata = [], [], [], []
    vectors, total = np.empty((0, 0)), 0
    piece = Table([], vectors)
    for piece in pieces:
        block = piece.vectors
        if not total:
            vectors = np.empty((0, block.shape[1]), _kind(block))
        finite = np.isfinite(block).all(axis=1)
        placed = block.any(axis=1) | (metric_of(piece, reading) != "angular")
        kept: list[int] = []
        for at, word in enumerate(piece.words or map(str, range(total, total + len(block)))):
            if only is not None and word.casefold() not in only:
                continue
            if not finite[at]:
                raise ValueError(f"{word if piece.words else f'row {word}'}: a value is not finite")
            row = total + len(kept)
            if piece.is_vocabulary and word in taken:
                repeated.append(word)
            elif piece.words and not placed[at]:
                zero.append(word)
            elif limit and (first := seen.setdefault(_digest(block[at]), row)) != row:
                if piece.words and word not in taken:
                    aliases[word] = first
                    taken.add(word)
            else:
                kept.append(at)
                if piece.words:
                    words.append(word)
                    taken.add(word)
                if row + 1 == limit:
                    break
        reading.check_bytes((total + len(kept)) * block.shape[1] * vectors.itemsize, "the vectors")
        # Growing in place never holds the array twice, and believes no header.
        vectors.resize((total + len(kept), block.shape[1]), refcheck=False)
        vectors[total:] = block[kept]
        counts += [] if piece.counts is None else [piece.counts[kept]]
        metadata += [] if piece.metadata is None else [piece.metadata.iloc[kept]]
        if (total := total + len(kept)) == limit:
            break
    _report(repeated, "repeated words, of which the first is kept")
    _report(zero, "zero vectors have no direction and are left out")
    return Table(
        words if words or not total else None,
        vectors,
        np.concatenate(counts) if counts else None,
        aliases=aliases,
        metric=piece.metric,
        metadata=_stacked(metadata),
        is_vocabulary=piece.is_vocabulary,
    )


def joined(parts: list[Table]) -> Table:
    """Every row of a stream, unchecked."""
    counts = [part.counts for part in parts if part.counts is not None]
    return replace(
        parts[0],
        words=parts[0].words and [word for part in parts for word in part.words or []],
        vectors=np.concatenate([part.vectors for part in parts]),
        counts=np.concatenate(counts) if counts else None,
        metadata=_stacked([part.metadata for part in parts if part.metadata is not None]),
    )


def _stacked(frames: "list[pd.DataFrame]") -> "pd.DataFrame | None":
    if not frames:
        return None
    import pandas as pd

    return pd.concat(frames, ignore_index=True)


class Opening:
    """Passes a stream on, and notes enough of its first words to tell whether `limit` may trust their order."""

    def __init__(self, pieces: Iterator[Table], limit: int | None) -> None:
        self.pieces, self.most = pieces, 0 if limit is None else max(limit + 1, 100)
        self.words: list[str] = []

    def __iter__(self) -> Iterator[Table]:
        for piece in self.pieces:
            self.words += (piece.words or [])[: self.most - len(self.words)]
            yield piece

    def read_on(self) -> list[str]:
        """The first words, after reading past the limit for as long as they are in order."""
        # A fault in rows that nobody asked for is no reason to refuse the others.
        with contextlib.suppress(ValueError):
            while 0 < len(self.words) < self.most and alphabet.in_order(self.words):
                if next(iter(self), None) is None:
                    break
        return self.words


def check_order(words: list[str] | None, limit: int) -> None:
    if alphabet.is_alphabetical(words):
        raise ValueError(
            f"the rows are in alphabetical order, so limit={limit} cannot tell the most frequent ones: "
            "give counts=, or choose the rows with words= and no limit"
        )


def _digest(vector: Array) -> int:
    return int.from_bytes(hashlib.blake2b((vector + 0).tobytes(), digest_size=16).digest())


def spellings(word: str) -> list[str]:
    """How a typed word may stand in a vocabulary, likeliest first."""
    return [*accent_forms(word), word.replace(" ", "_"), word.replace("’", "'"), unescaped(word)]


def accent_forms(word: str) -> list[str]:
    return [word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)]


def pick(table: Table, listing: WordList, ranked: bool) -> Table:
    """The rows of the listed words, in their order or the table's. Each is named as the table spells it."""
    assert table.words is not None
    vocabulary = Vocabulary(table.words, table.aliases)

    def spelling(word: str) -> str | None:
        return next(filter(None, map(vocabulary.spelling, spellings(word))), None)

    wanted = listing.entries(spelling)
    if table.compose is not None:
        vocabulary = Vocabulary(list(dict.fromkeys([*table.words, *wanted])))
        table = Table(list(vocabulary.words), None, compose=table.compose, metric=table.metric)
    found = {word: spelling(word) for word in wanted}
    missing = [word for word in found if found[word] is None]
    if len(missing) == len(found):
        raise UnknownWord(
            f"none of the words is in the vocabulary: {listed(missing)}"
            if missing
            else "the word list is empty"
        )
    _report(missing, "not in the vocabulary, and left out")
    most = 1 if table.is_vocabulary and table.metric != "precomputed" else None
    names = dict.fromkeys(filter(None, found.values()))
    chosen = [(row, word) for word in names for row in vocabulary.all_rows(word)[:most]]
    rows, words = zip(*(sorted(chosen, key=lambda pair: pair[0]) if ranked else chosen))
    return replace(table.take(np.array(rows)), words=list(words))


def report_twins(table: Table) -> None:
    """Whoever lists words expects each to count, but a pruned model gives many words one vector."""
    groups: dict[int, list[str]] = {}
    for word, vector in zip(table.words or [], table.vectors):
        groups.setdefault(_digest(vector), []).append(word)
    _report(
        [" = ".join(group) for group in groups.values() if len(group) > 1],
        "words that share a vector are one point",
    )


def finish(table: Table, source: Table | None, copy: bool) -> Embedding:
    """The embedding, with those aliases of the source whose rows were kept."""
    if not len(table):
        raise ValueError("there are no usable vectors")
    aliases = table.aliases
    if source is not None and source is not table and source.aliases and source.words and table.words:
        rows = dict(zip(table.words, range(len(table)))) | aliases
        aliases = aliases | {
            a: rows[word] for a, row in source.aliases.items() if (word := source.words[row]) in rows
        }
    return Embedding(
        table.words,
        table.vectors,
        table.counts,
        aliases,
        metric=table.metric or "auto",
        metadata=table.metadata,
        columns=table.columns,
        copy=copy,
    )
