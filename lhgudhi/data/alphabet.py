"""Tells rows that are sorted by spelling, whose order says nothing about frequency."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Sequence

# Fewer words can be in order by chance.
_FEWEST = 10
# Programs put tokens such as <unk> and [PAD] around a sorted vocabulary.
_RESERVED = re.compile(r"<.+>|\[.+\]")


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, _unaccented(word)))


# By bytes, without case (`_` falls between the two alphabets), and as spreadsheets and dictionaries sort.
_KEYS: tuple[Callable[[str], str], ...] = (str, str.lower, str.upper, _unaccented, _letters)


def in_order(words: Sequence[str]) -> bool:
    """Whether some usual way of sorting leaves the words as they are."""
    for key in _KEYS:
        keys = map(key, itertools.filterfalse(_RESERVED.fullmatch, words))
        if all(a <= b for a, b in itertools.pairwise(keys)):
            return True
    return False


def is_alphabetical(words: Sequence[str] | None) -> bool:
    """Whether ten words or more are sorted. Names such as p01, p02 only number their rows."""
    if words is None or not in_order(words):
        return False
    plain = set(itertools.filterfalse(_RESERVED.fullmatch, words))
    return len(plain) >= _FEWEST and len({re.sub(r"\d+", "", word) for word in plain}) > 1
