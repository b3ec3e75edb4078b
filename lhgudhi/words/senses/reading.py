"""Vectors for the uses of words: the user's own, or those of a language model, which reads each text once."""

from numbers import Real
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.matrices import as_matrix
from lhgudhi.words.senses.encoder import Encoded, Encoder
from lhgudhi.words.senses.language import folded
from lhgudhi.words.senses.uses import Uses, is_list


def read(encoder: Encoder, uses: list[Uses], words: list[str | None], work: Work) -> list[Encoded]:
    """For each word's uses, which share their texts. An inflected use is read as the word itself.

    Otherwise a plural would pass for a sense.
    """
    counts = [len(found.rows) for found in uses]
    rows, spans = (
        np.concatenate([found.rows for found in uses]),
        np.concatenate([found.spans for found in uses]),
    )
    bases = [word for word, count in zip(words, counts) for _ in range(count)]
    texts, order = list(uses[0].texts), np.lexsort((spans[:, 0], rows))
    for here in np.split(order, np.flatnonzero(np.diff(rows[order])) + 1) if len(rows) else []:
        row = rows[here[0]]
        texts[row], spans[here] = _uninflected(texts[row], spans[here], [bases[use] for use in here])
    states, predictions = (
        np.split(table, np.cumsum(counts)[:-1]) for table in encoder.encode(texts, rows, spans, work)
    )
    return list(map(Encoded, states, predictions))


def _uninflected(text: str, spans: Array, bases: list[str | None]) -> tuple[str, Array]:
    if (spans[1:, 0] < spans[:-1, 1]).any():  # as with "bank" inside "bank holiday"
        return text, spans
    parts, done = [], 0
    for (start, end), base in zip(spans.tolist(), bases):
        form = text[start:end]
        if base is not None and folded(form) != folded(base):
            form = base[:1].upper() + base[1:] if form[:1].isupper() else base
        parts += [text[done:start], form]
        done = end
    return "".join(parts) + text[done:], np.cumsum(list(map(len, parts))).reshape(-1, 2)


def is_vectors(X: Any) -> bool:
    """Whether it is a table of numbers, and not sentences."""
    if getattr(X, "ndim", None) == 2:
        return np.asarray(X).dtype.kind in "biuf"
    first = X[0] if isinstance(X, list | tuple) and X else None
    return is_list(first) and isinstance(next(iter(first), None), Real)


def as_uses(X: Any) -> tuple[Uses, Encoded]:
    """Vectors as uses without a text."""
    from sklearn.preprocessing import normalize

    vectors = as_matrix(X)
    for row in np.flatnonzero(~vectors.any(axis=1))[:1]:
        raise ValueError(f"row {row} is a zero vector, so it has no direction")
    count = len(vectors)
    uses = Uses([""] * count, np.arange(count), np.zeros((count, 2), np.int64))
    return uses, Encoded(normalize(vectors), np.empty((count, 0), np.int32))
