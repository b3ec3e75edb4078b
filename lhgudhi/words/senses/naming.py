"""Names senses by the words that set them apart."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
import regex

from lhgudhi._runtime.arrays import Array
from lhgudhi.words.senses.language import UNSPACED, forms, is_listed, stop_words
from lhgudhi.words.senses.spelling import folded

_LISTED = 10
_CONTEXT = 120  # characters on either side
_WORD = regex.compile(rf"(?V1)\b[[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{3,}}\b")


def context_words(before: str, after: str) -> list[str]:
    """The words around a use, nearest first. They stand in for predictions where a model makes none."""
    left = [(len(before) - word.end(), word[0]) for word in _WORD.finditer(before)]
    right = [(word.start(), word[0]) for word in _WORD.finditer(after)]
    return [word for gap, word in sorted(left + right) if gap < _CONTEXT]


def telling_words(
    lists: Iterable[list[str]], labels: Array, texts: list[str], own: set[str], language: str
) -> list[list[str]]:
    """For each sense, the words that its uses list early and the other senses' uses do not.

    A model also predicts beginnings of words, so a word must stand in the `texts` or in the dictionary.
    """
    written = {word.lower() for text in texts for word in _WORD.findall(text)}
    dull = stop_words(language) | {form for word in own for form in forms(word, language)}
    tallies: list[Counter[str]] = [Counter() for _ in range(labels.max() + 1)]
    for words, label in zip(lists, labels):
        for rank, word in enumerate(dict.fromkeys(word.lower() for word in words if len(word) > 2)):
            tallies[label][word] += 1000 // (rank + 10)
    listed = sorted(set().union(*tallies) - dull)
    known = [word for word in listed if word in written or is_listed(word, language)]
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
