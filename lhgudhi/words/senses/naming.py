"""Names senses by the words that set them apart."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
import regex

from lhgudhi._runtime.arrays import Array
from lhgudhi.words.senses.language import folded

_LISTED, _IN_NAME = 10, 3
_CONTEXT = 120  # characters on either side


def context_words(text: str, start: int, end: int) -> list[str]:
    """The words around a use, nearest first. They stand in for predictions where a model makes none."""
    found = regex.compile(r"\b[\p{L}\p{M}]{3,}\b").finditer(text, max(0, start - _CONTEXT), end + _CONTEXT)
    return [word.group() for word in sorted(found, key=lambda word: abs(word.start() - start))]


def telling_words(
    lists: Iterable[list[str]], labels: Array, is_dull: Callable[[str], bool]
) -> list[list[str]]:
    """For each sense, the words that its uses list early and the other senses' uses do not."""
    tallies: list[Counter[str]] = [Counter() for _ in range(labels.max() + 1)]
    for words, label in zip(lists, labels):
        for rank, word in enumerate(dict.fromkeys(word.lower() for word in words if len(word) > 1)):
            tallies[label][word] += 1000 // (rank + 10)
    known = sorted(word for word in set().union(*tallies) if not is_dull(word))
    weights = np.array([[tally[word] for word in known] for tally in tallies]) / np.bincount(labels)[:, None]
    found = []
    for sense, own in enumerate(weights):
        lead = own - 2 * np.delete(weights, sense, axis=0).max(axis=0, initial=0)
        found.append(_distinct(known[at] for at in np.argsort(-lead, kind="stable") if lead[at] > 0))
    return found


def _distinct(words: Iterable[str]) -> list[str]:
    """Without a second form of a word, which mostly differs by a short ending."""
    kept: list[str] = []
    for word in words:
        pairs = (sorted([folded(word), folded(other)], key=len) for other in kept)
        if not any(
            long.startswith(short[:-1]) and len(long) - len(short) < 3 < len(short) + 1
            for short, long in pairs
        ):
            kept.append(word)
        if len(kept) == _LISTED:
            break
    return kept


def name_of(words: list[str], number: int) -> str:
    return ", ".join(words[:_IN_NAME]) or str(number)
