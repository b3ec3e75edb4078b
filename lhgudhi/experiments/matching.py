"""Which rows of two embeddings stand for the same word. In doubt, a word is left out."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.data.embedding import Embedding
from lhgudhi.readers.tokens import piece_names

# Untrained tokens, and those that the `hf:` reader names by their row.
_NAMELESS = re.compile(r"\[unused\d+]|<part of a character \d+>|.+ <\d+>")
_SPECIAL = re.compile(r"\[.+]|(##)?<.+>")
_PIECES = 1 / 50
_END = "</w>"  # CLIP and subword-nmt mark where a word ends
_PLACEHOLDERS = 10
_AMBIGUOUS = -1


class Matching(NamedTuple):
    """Row `a[i]` and row `b[i]` are `words[i]`, in the order of the first embedding. No row is used twice."""

    words: list[str]
    a: Array
    b: Array
    counts: dict[str, int]


def match_words(a: Embedding, b: Embedding) -> Matching:
    """Pair words as written, then through aliases, then in lower case if an embedding has no capitals."""
    names_a, names_b = _names(a), _names(b)
    rows_a, rows_b = _rows(a, names_a), _rows(b, names_b)
    if _has_pieces(names_a) != _has_pieces(names_b):
        # Among whole words, "##th" is no piece: word2vec writes digits so.
        rows_a = {name: row for name, row in rows_a.items() if not name.startswith("##")}
    rounds = {
        "as_written": (rows_a, rows_b),
        "by_alias": (a.aliases | rows_a, b.aliases | rows_b),
        # Where both tell Bill from bill, they are different words.
        "by_case": (_lowered(rows_a), _lowered(rows_b))
        if _uncased(names_a) or _uncased(names_b)
        else ({}, {}),
    }
    pairs: dict[int, tuple[str, int]] = {}
    taken, doubtful, counts = set(), set(), {"in_a": len(a), "in_b": len(b)}
    for kind, (left, right) in rounds.items():
        before = len(pairs)
        for name, row in left.items():
            if name not in right or row in pairs or right[name] in taken:
                continue
            if _AMBIGUOUS in (row, right[name]):
                doubtful.add(name)
                continue
            pairs[row] = names_a[row] if kind == "by_case" else name, right[name]
            taken.add(right[name])
        counts[kind] = len(pairs) - before
    counts["ambiguous"] = len({name.lower() for name in doubtful})
    order = sorted(pairs)
    partners = [pairs[row][1] for row in order]
    return Matching([pairs[row][0] for row in order], np.array(order, int), np.array(partners, int), counts)


def _names(embedding: Embedding) -> list[str]:
    """The words, with a tokenizer's raw tokens named as the `hf:` reader names them."""
    words = embedding.words
    ending = _END * (sum(word.endswith(_END) for word in words) > len(words) / 20)
    special = {row for row, word in enumerate(words) if _SPECIAL.fullmatch(word) and not word.endswith(_END)}
    names = piece_names(dict(enumerate(words)), special, ending, False)
    return [unicodedata.normalize("NFC", name) for name in names.values()]


def _rows(embedding: Embedding, names: list[str]) -> dict[str, int]:
    """The row of each name. A name of several different vectors is ambiguous."""
    listed = defaultdict(list)
    for row, name in enumerate(names):
        if not _NAMELESS.fullmatch(name):
            listed[name].append(row)
    vectors = embedding.vectors
    return {
        name: rows[0] if len(rows) == 1 or (vectors[rows] == vectors[rows[0]]).all() else _AMBIGUOUS
        for name, rows in listed.items()
    }


def _lowered(rows: dict[str, int]) -> dict[str, int]:
    lowered: dict[str, int] = {}
    for name, row in rows.items():
        # Not `casefold`, which takes Maße for Masse.
        lowered[name.lower()] = _AMBIGUOUS if name.lower() in lowered else row
    return lowered


def _uncased(names: list[str]) -> bool:
    """Whether only a few placeholders, such as UNK, have capitals."""
    capitals = [name for name in names if name != name.lower() and not _SPECIAL.fullmatch(name)]
    return len(capitals) <= min(_PLACEHOLDERS, len(names) / 20) and all(map(str.isupper, capitals))


def _has_pieces(names: list[str]) -> bool:
    return sum(name.startswith("##") for name in names) > _PIECES * len(names)
