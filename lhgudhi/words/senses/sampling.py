"""A fair sample of each word's uses in each part of a corpus, drawn in one pass."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.words.senses.uses import Finder, Uses

_SPACE = re.compile(r"\s+")


class Passage(NamedTuple):
    group: int
    line: int
    text: str


class _Use(NamedTuple):
    place: int  # of its passage in the corpus
    start: int
    end: int
    passage: Passage


class Sample(NamedTuple):
    """For each word its uses, their lines and its count in the corpus; and the group of each text."""

    uses: dict[str, Uses]
    lines: dict[str, Array]
    counts: dict[str, int]
    groups: list[int]


def sample_uses(
    passages: Iterable[Passage],
    words: list[str],
    finder: Finder,
    most: int,
    seed: int,
    multiline: bool = True,
) -> Sample:
    """At most `most` uses of each word in each group. With `multiline`, a passage may run over several lines."""
    # A generator for each word, so that its sample does not depend on the other words.
    draws = [random.Random(seed) for _ in words]
    kept: list[dict[int, list[_Use]]] = [defaultdict(list) for _ in words]
    seen: list[Counter[int]] = [Counter() for _ in words]
    for place, passage in enumerate(passages):
        for word, start, end in finder.find(passage.text):
            seen[word][passage.group] += 1
            reservoir, use = kept[word][passage.group], _Use(place, start, end, passage)
            if len(reservoir) < most:
                reservoir.append(use)
            elif (slot := draws[word].randrange(seen[word][passage.group])) < most:
                reservoir[slot] = use
    chosen = [sorted(use for reservoir in groups.values() for use in reservoir) for groups in kept]
    used = dict(sorted({use.place: use.passage for own in chosen for use in own}.items()))
    row_of = {place: row for row, place in enumerate(used)}
    texts = [_tidy(passage.text).rstrip() for passage in used.values()]
    sample = Sample({}, {}, {}, [passage.group for passage in used.values()])
    for name, own, counts in zip(words, chosen, seen):
        rows = np.array([row_of[use.place] for use in own], np.int64)
        spans = [len(_tidy(use.passage.text[:offset])) for use in own for offset in (use.start, use.end)]
        lines = [use.passage.line + multiline * use.passage.text.count("\n", 0, use.start) for use in own]
        sample.uses[name] = Uses(texts, rows, np.array(spans, np.int64).reshape(-1, 2))
        sample.lines[name], sample.counts[name] = np.array(lines, np.int64), counts.total()
    return sample


def _tidy(text: str) -> str:
    return _SPACE.sub(" ", text).lstrip()
