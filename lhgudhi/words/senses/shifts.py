"""How the shares of senses differ between groups of texts, such as periods or authors."""

from collections.abc import Iterable

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.words.senses.uses import is_list


def group_codes(groups: Iterable[object], count: int) -> tuple[Array, list[str]]:
    """Each text's group, or -1 where it is missing, and the groups' names in the order of their values."""
    import pandas as pd

    if not is_list(groups):
        raise TypeError(f"groups must be a list with an entry for each sentence, not {type(groups).__name__}")
    codes, names = pd.factorize(pd.Series(list(groups), dtype=object), sort=True)
    if len(codes) != count:
        raise ValueError(f"groups needs an entry for each of the {count:,} sentences, but has {len(codes):,}")
    return codes, list(map(str, names))


def shift_of(counts: Array) -> float:
    """Cramér's V of a table of groups by senses, less what chance gives (Bergsma): from 0 to 1."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    total, free = counts.sum(), np.array(counts.shape) - 1
    if free.min() < 1 or free.max() >= total - 1:
        return 0.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / total
    excess = ((counts - expected) ** 2 / expected).sum() / total - free.prod() / (total - 1)
    return float(np.sqrt(np.clip(excess / (free - free**2 / (total - 1)).min(), 0, 1)))
