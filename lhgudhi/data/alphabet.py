"""Tells rows that are sorted by spelling, whose order says nothing about frequency."""

import itertools
import re
import unicodedata
from collections.abc import Sequence


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))


def is_alphabetical(words: Sequence[str] | None, fewest: int = 10) -> bool:
    """By bytes, without case, or as dictionaries sort. Fewer words than `fewest` can be so by chance."""
    # Programs put tokens such as <unk> and [PAD] around a sorted vocabulary.
    plain = [word for word in (words or [])[:2000] if not re.fullmatch(r"<.+>|\[.+\]", word)]
    if len(set(plain)) < fewest or (fewest and len({re.sub(r"\d+", "", word) for word in plain}) == 1):
        return False  # names such as p01, p02 only number their rows
    return any(
        all(a <= b for a, b in itertools.pairwise(map(key, plain))) for key in (str, str.lower, _letters)
    )
