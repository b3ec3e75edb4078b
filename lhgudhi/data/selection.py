"""Chooses the rows of an embedding from what a reader gives, and tells the user what was left out."""

import hashlib
import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.export import unescaped
from lhgudhi.data.embedding import UnknownWord, Vocabulary, is_alphabetical
from lhgudhi.readers.table import Reading, Table, listed
from lhgudhi.readers.word_lists import WordList

_OPENING = 100  # the first words, which show whether a file is in alphabetical order


def _report(words: list[str], what: str) -> None:
    if words:
        warnings.warn(f"{what}: {listed(words)}", stacklevel=2)


def _digest(vector: Array) -> bytes:
    return hashlib.blake2b((vector + 0).tobytes(), digest_size=16).digest()


def gathered(stream: Iterator[Table], wanted: WordList | None, reading: Reading) -> Table:
    """As much of a vocabulary as is needed: the words that may be wanted, or enough for the limit."""
    only = {form.casefold() for word in (wanted.candidates() if wanted else ()) for form in spellings(word)}
    words: list[str] = []
    vectors, firsts, distinct = np.empty((0, 0)), set(), set()
    for piece in stream:
        assert piece.words is not None
        spare = len(piece) if wanted is None else _OPENING - len(words)
        rows = [at for at, word in enumerate(piece.words) if at < spare or word.casefold() in only]
        block, done = piece.vectors[rows], len(words)
        words += [piece.words[at] for at in rows]
        vectors = vectors if done else block[:0].copy()
        reading.check_bytes((len(words) - _OPENING) * block[:1].nbytes, "the vectors")
        # Growing in place never holds the array twice, and believes no header.
        vectors.resize((len(words), block.shape[1]), refcheck=False)
        vectors[done:] = block
        if reading.limit:
            for word, vector in zip(words[done:], block):
                if word not in firsts and vector.any():
                    firsts.add(word)
                    distinct.add(_digest(vector))
            # A few words in alphabetical order say nothing yet about the rest.
            undecided = len(words) <= max(reading.limit, _OPENING) and is_alphabetical(words, 0)
            if len(distinct) >= reading.limit and not undecided:
                break
    return Table(words, vectors)


def usable(table: Table, order: Array, limit: int | None, reading: Reading) -> Table:
    """The usable rows in this order, up to `limit` distinct vectors. If that changes nothing, the table itself."""
    aliases: dict[str, int] = {}
    rows = order[:limit]
    if table.metric != "precomputed" and (table.words or limit):
        rows, aliases = _distinct(table, order, limit)
    if len(rows):
        width = len(rows) if table.metric == "precomputed" else table.rows(rows[:1]).shape[1]
        reading.check_bytes(len(rows) * width * max(table.rows(rows[:1]).itemsize, 4), "the vectors")
    if table.order is None and table.compose is None and np.array_equal(rows, np.arange(len(table))):
        return table
    places = dict(zip(rows.tolist(), range(len(rows))))
    for alias, row in table.aliases.items():
        if table.words and (place := aliases.get(table.words[row], places.get(row))) is not None:
            aliases[alias] = place
    return replace(table.take(rows), aliases=aliases)


def _distinct(table: Table, order: Array, limit: int | None) -> tuple[Array, dict[str, int]]:
    """The rows to keep, and the words whose vector repeats one of theirs."""
    kept: list[int] = []
    aliases: dict[str, int] = {}
    seen: dict[bytes, int] = {}
    taken, repeated, zero = set(), [], []
    for row, vector, is_finite, is_zero in _examined(table, order):
        word = table.words[row] if table.words else f"row {row}"
        if not is_finite:
            raise ValueError(f"{word}: a value is not finite")
        if table.is_vocabulary and word in taken:
            repeated.append(word)
        elif table.words and is_zero and table.metric == "angular":
            zero.append(word)
        else:
            if not limit or (first := seen.setdefault(_digest(vector), len(kept))) == len(kept):
                kept.append(row)
            elif table.words and word not in taken:
                aliases[word] = first
            taken.add(word)
        if len(kept) == limit:
            break
    _report(repeated, "repeated words, of which the first is kept")
    _report(zero, "zero vectors have no direction and are left out")
    return np.array(kept, int), aliases


def _examined(table: Table, order: Array) -> Iterator[tuple[int, Array, bool, bool]]:
    for part in slices(len(order), 4096):
        block = table.rows(order[part])
        yield from zip(order[part].tolist(), block, np.isfinite(block).all(1).flat, (~block.any(1)).flat)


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

    if not (wanted := listing.entries(spelling)):
        raise UnknownWord("the word list is empty")
    if table.compose is not None:
        vocabulary = Vocabulary(list(dict.fromkeys([*table.words, *wanted])))
        table = Table(list(vocabulary.words), None, compose=table.compose, metric=table.metric)
    found = {word: spelling(word) for word in wanted}
    missing = [word for word in found if found[word] is None]
    if len(missing) == len(found):
        raise UnknownWord(f"none of the words is in the vocabulary: {listed(missing)}")
    _report(missing, "not in the vocabulary, and left out")
    most = 1 if table.is_vocabulary and table.metric != "precomputed" else None
    names = dict.fromkeys(filter(None, found.values()))
    chosen = [(row, word) for word in names for row in vocabulary.all_rows(word)[:most]]
    rows, words = zip(*(sorted(chosen, key=lambda pair: pair[0]) if ranked else chosen))
    return replace(table.take(np.array(rows)), words=list(words))


def report_twins(table: Table) -> None:
    """Whoever lists words expects each to count, but a pruned model gives many words one vector."""
    groups: dict[bytes, list[str]] = {}
    for word, vector in zip(table.words or [], table.vectors):
        groups.setdefault(_digest(vector), []).append(word)
    twins = [" = ".join(group) for group in groups.values() if len(group) > 1]
    _report(twins, "words that share a vector are one point")
