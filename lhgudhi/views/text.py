"""Words as they are shown: always as text, never as markup or control codes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from lhgudhi._runtime.arrays import Array
    from lhgudhi.data.embedding import Embedding

_LONGEST_NAME = 60
_FEW = 3


def visible(word: object) -> str:
    """The word with its control characters spelled out, and in quotes if it is blank."""
    text = "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in str(word))
    return text if text.strip() else repr(text)


def short(word: object, most: int = 24) -> str:
    text = visible(word)
    return text if len(text) <= most else text[: most - 1] + "…"


def some(words: Iterable[object], most: int = 8) -> str:
    """The first few words. Names may be whole documents, so each is cut, and long ones are fewer."""
    words = list(words)
    names = [short(word, _LONGEST_NAME) for word in words[:most]]
    if sum(map(len, names)) > _LONGEST_NAME / 2 * max(len(names), 2 * _FEW):
        names, most = names[:_FEW], _FEW
    more = f", … ({len(words) - most:,} more)" if len(words) > most else ""
    return ", ".join(names) + more


def betti_text(betti: "Array") -> str:
    """The paper's notation: Betti numbers by degree, without trailing zeros."""
    return " ".join(map(str, np.trim_zeros(betti, "b"))) or "0"


def what_was_read(data: "Embedding", metric: str) -> str:
    named = " named" * (data.words is not None)
    if metric == "precomputed":
        text = f"Read the distances between {len(data):,}{named} points"
    else:
        text = f"Read {len(data):,}{named} rows of {data.vectors.shape[1]:,} coordinates; metric: {metric}"
    if data.metadata is not None:
        text += f"; set aside: {some(data.metadata.columns)}"
    return text + "."
