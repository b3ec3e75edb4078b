"""A fair sample of each word's uses in each part of a corpus, drawn in one pass."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.words.senses.documents import Passage
from lhgudhi.words.senses.spelling import BROKEN
from lhgudhi.words.senses.uses import Finder, Uses

_SPACE = re.compile(r"\s+")


class _Use(NamedTuple):
    place: int  # of its passage in the corpus
    start: int
    end: int
    group: int
    passage: Passage


class Sample(NamedTuple):
    """For each word its uses, their lines and its count in the corpus; and the group of each text."""

    uses: dict[str, Uses]
    lines: dict[str, Array]
    counts: dict[str, int]
    groups: list[int]


def sample_uses(
    passages: Iterable[tuple[int, Passage]], words: list[str], finder: Finder, most: int, seed: int
) -> Sample:
    """At most `most` uses of each word in each group. Each passage comes after the number of its group."""
    # A generator for each word, so that its sample does not depend on the other words.
    draws = [random.Random(seed) for _ in words]
    kept: list[dict[int, list[_Use]]] = [defaultdict(list) for _ in words]
    seen: list[Counter[int]] = [Counter() for _ in words]
    for place, (group, passage) in enumerate(passages):
        for word, start, end in finder.find(passage.text):
            seen[word][group] += 1
            reservoir, use = kept[word][group], _Use(place, start, end, group, passage)
            if len(reservoir) < most:
                reservoir.append(use)
            elif (slot := draws[word].randrange(seen[word][group])) < most:
                reservoir[slot] = use
    chosen = [sorted(use for reservoir in groups.values() for use in reservoir) for groups in kept]
    used = dict(sorted({use.place: use for own in chosen for use in own}.items()))
    row_of = {place: row for row, place in enumerate(used)}
    texts = [_tidy(use.passage.text).rstrip() for use in used.values()]
    sample = Sample({}, {}, {}, [use.group for use in used.values()])
    for name, own, counts in zip(words, chosen, seen):
        rows = np.array([row_of[use.place] for use in own], np.int64)
        spans = [len(_tidy(use.passage.text[:offset])) for use in own for offset in (use.start, use.end)]
        lines = [line + wraps * text.count("\n", 0, start) for _, start, _, _, (line, text, wraps) in own]
        sample.uses[name] = Uses(texts, rows, np.array(spans, np.int64).reshape(-1, 2))
        sample.lines[name], sample.counts[name] = np.array(lines, np.int64), counts.total()
    return sample


def _tidy(text: str) -> str:
    return _SPACE.sub(" ", BROKEN.sub("", text)).lstrip()
