"""Chooses the rows of an embedding from what a reader gives, and tells the user what was left out."""

import hashlib
import unicodedata
import warnings
from collections.abc import Iterable

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.export import unescaped
from lhgudhi._runtime.matrices import as_matrix
from lhgudhi.data.embedding import Embedding, UnknownWord, Vocabulary
from lhgudhi.readers.table import Reading, Table


def listed(words: list[str]) -> str:
    return ", ".join(map(repr, words[:20])) + (f" and {len(words) - 20:,} more" if len(words) > 20 else "")


def _report(words: list[str], what: str) -> None:
    if words:
        warnings.warn(f"{what}: {listed(words)}", stacklevel=2)


def collect(
    pieces: Iterable[Table], limit: int | None, reading: Reading, only: set[str] | None = None
) -> Table:
    """The usable rows in order, up to `limit` distinct vectors, and of those `only` some case-folded words."""
    rows: dict[str, int] = {}
    seen: dict[int, int] = {}
    aliases: dict[str, int] = {}
    repeated, zero, counts = [], [], []
    vectors, total = np.empty((0, 0)), 0
    for piece in pieces:
        block = piece.vectors
        if not total:
            vectors = np.empty((0, block.shape[1]), as_matrix(np.zeros_like(block[:1]), "the vectors").dtype)
        directed, finite = block.any(axis=1), np.isfinite(block).all(axis=1)
        kept: list[int] = []
        for at, word in enumerate(piece.words or map(str, range(total, total + len(block)))):
            if only is not None and word.casefold() not in only:
                continue
            if not finite[at]:
                raise ValueError(f"{word if piece.words else f'row {word}'}: a value is not finite")
            row = total + len(kept)
            if piece.words and (word in rows or word in aliases):
                repeated.append(word)
            elif piece.words and not directed[at]:
                zero.append(word)
            elif limit and (first := seen.setdefault(_digest(block[at]), row)) != row:
                aliases |= {word: first} if piece.words else {}
            else:
                kept.append(at)
                if piece.words:
                    rows[word] = row
                if row + 1 == limit:
                    break
        reading.check_bytes((total + len(kept)) * block.shape[1] * vectors.itemsize, "the vectors")
        # Growing in place never holds the array twice, and believes no header.
        vectors.resize((total + len(kept), block.shape[1]), refcheck=False)
        vectors[total:] = block[kept]
        counts += [] if piece.counts is None else [piece.counts[kept]]
        if (total := total + len(kept)) == limit:
            break
    _report(repeated, "repeated words, of which the first is kept")
    _report(zero, "zero vectors have no direction and are left out")
    words = list(rows) if rows or not total else None
    return Table(words, vectors, np.concatenate(counts) if counts else None, aliases=aliases)


def _digest(vector: Array) -> int:
    return int.from_bytes(hashlib.blake2b((vector + 0).tobytes(), digest_size=16).digest())


def spellings(word: str) -> list[str]:
    """How a typed word may stand in a vocabulary, likeliest first."""
    return [*accent_forms(word), word.replace(" ", "_"), word.replace("’", "'"), unescaped(word)]


def accent_forms(word: str) -> list[str]:
    return [word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)]


def pick(table: Table, wanted: list[str], ranked: bool) -> Table:
    """The rows of the wanted words, in their order or the table's. Each is named as the table spells it."""
    assert table.words is not None
    vocabulary = Vocabulary(table.words, table.aliases)
    if table.compose is not None:
        vocabulary = Vocabulary(list(dict.fromkeys([*table.words, *wanted])))
        table = Table(list(vocabulary.words), None, compose=table.compose)
    found = {word: next(filter(None, map(vocabulary.spelling, spellings(word))), None) for word in wanted}
    missing = [word for word, spelling in found.items() if spelling is None]
    if len(missing) == len(found):
        raise UnknownWord(
            f"none of the words is in the vocabulary: {listed(missing)}"
            if missing
            else "the word list is empty"
        )
    _report(missing, "not in the vocabulary, and left out")
    chosen = {word: vocabulary.rows[word] for word in found.values() if word is not None}
    words = sorted(chosen, key=chosen.__getitem__) if ranked else list(chosen)
    rows = np.array([chosen[word] for word in words])
    return Table(words, table.rows(rows), None if table.counts is None else table.counts[rows])


def report_twins(table: Table) -> None:
    """Whoever lists words expects each to count, but a pruned model gives many words one vector."""
    groups: dict[int, list[str]] = {}
    for word, vector in zip(table.words or [], table.vectors):
        groups.setdefault(_digest(vector), []).append(word)
    _report(
        [" = ".join(group) for group in groups.values() if len(group) > 1],
        "words that share a vector are one point",
    )


def finish(table: Table, source: Table | None) -> Embedding:
    """The embedding, with those aliases of the source whose rows were kept."""
    if not len(table):
        raise ValueError("there are no usable vectors")
    aliases = table.aliases
    if source is not None and source.aliases and source.words and table.words:
        rows = dict(zip(table.words, range(len(table)))) | aliases
        aliases = aliases | {
            a: rows[word] for a, row in source.aliases.items() if (word := source.words[row]) in rows
        }
    return Embedding(table.words, table.vectors, table.counts, aliases, copy=False)
