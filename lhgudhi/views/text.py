"""Words as they are shown: always as text, never as markup or control codes."""

from collections.abc import Iterable
from typing import Any

import numpy as np


def visible(word: Any) -> str:
    """The word with its control characters spelled out, and in quotes if it is blank."""
    text = "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in str(word))
    return text if text.strip() else repr(text)


def some(words: Iterable[Any], most: int = 8) -> str:
    words = list(words)
    return ", ".join(map(visible, words[:most])) + (
        f", … ({len(words) - most:,} more)" if len(words) > most else ""
    )


def betti_text(betti: Any) -> str:
    """The paper's notation: Betti numbers by degree, without trailing zeros."""
    return " ".join(map(str, np.trim_zeros(betti, "b"))) or "0"
