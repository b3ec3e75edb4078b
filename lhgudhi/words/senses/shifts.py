"""How far the uses of a word differ between groups of texts, such as periods or authors."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from lhgudhi._runtime.arrays import Array
from lhgudhi.words.senses.sentences import unit_rows
from lhgudhi.words.senses.uses import is_list

_PERMUTATIONS, _FOLDS = 999, 50


class Shift(NamedTuple):
    distance: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan


def group_codes(groups: Iterable[object], count: int) -> tuple[Array, list[str]]:
    """Each text's group, or -1 where it is missing, and the groups' names in the order of their values."""
    if not is_list(groups):
        raise TypeError(f"groups must be a list with an entry for each sentence, not {type(groups).__name__}")
    codes, names = pd.factorize(pd.Series(list(groups), dtype=object), sort=True)
    if len(codes) != count:
        raise ValueError(f"groups needs an entry for each of the {count:,} sentences, but has {len(codes):,}")
    return codes, list(map(str, names))


def shift_of(vectors: Array, texts: Array, groups: Array) -> Shift:
    """The cosine distance between the groups' mean vectors, as a mean over pairs of groups.

    `texts` and `groups` number each use's text and group. A text counts once, as its uses go together.
    """
    from scipy.stats import t

    _, firsts, texts = np.unique(texts, return_index=True, return_inverse=True)
    units = _sums(vectors, texts) / np.bincount(texts)[:, None].astype(vectors.dtype)
    known = groups[firsts] >= 0
    units, groups = units[known], np.unique(groups[firsts][known], return_inverse=True)[1]
    if groups.max(initial=0) < 1:
        return Shift()
    rng, distance = np.random.default_rng(0), _distance(_sums(units, groups))
    chance = np.array([_distance(_sums(units, rng.permutation(groups))) for _ in range(_PERMUTATIONS)])
    p_value = float(1 + (chance >= distance - 1e-7).sum()) / (1 + _PERMUTATIONS)
    if np.bincount(groups).min() < 3:
        return Shift(distance, 0.0, max(1.0, distance), p_value)
    # Chance adds to the distance, the more the fewer the uses. A jackknife measures that, and the error.
    centre, variance, sums = distance, 0.0, _sums(units, groups)
    for group in range(len(sums)):
        own = rng.permutation(np.flatnonzero(groups == group))
        folds = np.array_split(own, min(_FOLDS, len(own)))
        chosen = (np.arange(len(sums)) == group)[:, None]
        without = np.array([_distance(sums - chosen * units[fold].sum(axis=0)) for fold in folds])
        centre -= (len(folds) - 1) * (without.mean() - distance)
        variance += (len(folds) - 1) * without.var()
    margin = t.ppf(0.975, min(len(units) - len(sums), _FOLDS)) * np.sqrt(variance)
    low = float(np.clip(centre - margin, 0, distance)) if p_value <= 0.05 else 0.0
    return Shift(distance, low, float(np.clip(centre + margin, distance, max(1.0, distance))), p_value)


def _sums(vectors: Array, labels: Array) -> Array:
    return csc_array((np.ones(len(labels), vectors.dtype), labels, np.arange(len(labels) + 1))) @ vectors


def _distance(sums: Array) -> float:
    unit = unit_rows(sums.astype(float))
    return float(((unit - unit.mean(axis=0)) ** 2).sum() / (len(unit) - 1))
