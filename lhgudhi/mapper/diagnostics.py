"""Checks of frequency as a lens: its law, and whether close words are alike in it."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.objects import as_embedding
from lhgudhi.data.types import Vectors
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.mapper.graph import Mapper
from lhgudhi.mapper.nerve import power_law

_SAMPLE = 1000


class FrequencyLaw(NamedTuple):
    """The positive counts by rank, what the fitted power law expects there, and its exponent."""

    ranks: Array
    counts: Array
    expected: Array
    exponent: float


class Pairs(NamedTuple):
    """Pairs of words: their angles, and their differences in rank of frequency (NaN where that is unknown)."""

    angles: Array
    gaps: Array

    def closest(self) -> "Pairs":
        """The closest 1%, but at least 200, nearest first."""
        if np.isnan(self.gaps).any():
            raise ValueError(
                "the words are in alphabetical order, without ranks; give counts= to load_embedding"
            )
        close = np.argsort(self.angles)[: max(len(self.angles) // 100, 200)]
        return Pairs(self.angles[close], self.gaps[close])

    def medians(self) -> "Pairs":
        """The medians of up to 12 runs of consecutive pairs."""
        count = max(1, min(12, len(self.angles) // 40))
        runs = np.array_split(np.column_stack(self), count)
        return Pairs(*np.transpose([np.median(run, axis=0) for run in runs]))


def _embedding(source: Vectors | Mapper) -> Embedding:
    return source.embedding_ if isinstance(source, Mapper) else as_embedding(source)


def frequency_law(source: Vectors | Mapper) -> FrequencyLaw:
    counts = _embedding(source).counts
    if counts is None:
        raise ValueError(
            "these vectors have no counts, so their frequency law is unknown; give counts to load_embedding"
        )
    slope, intercept = power_law(counts)
    falling = np.sort(counts[counts > 0])[::-1]
    ranks = np.arange(1, len(falling) + 1)
    return FrequencyLaw(ranks, falling, np.exp(intercept) * ranks**slope, slope)


def sampled_pairs(source: Vectors | Mapper) -> Pairs:
    """All pairs among 1,000 random words."""
    words = _embedding(source)
    if len(words) < 2:
        raise ValueError("one word has no distances to show")
    rows = np.random.default_rng(0).permutation(len(words))[:_SAMPLE]
    space = VectorSpace(words.vectors[rows], "angular")
    ranks = words.ranks[rows] if words.is_ranked else np.full(len(rows), np.nan)
    i, j = np.triu_indices(len(rows), 1)
    return Pairs(space.between(i, space, j), np.abs(ranks[i] - ranks[j]))
