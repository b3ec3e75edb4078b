"""Cuts texts into word pieces, and into the windows that a language model reads."""

import copy
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array

WINDOW = 48
_STRIDE = 16  # windows start on a grid, so that near uses share one
_SPACES = "▁", "Ġ"


class Batch(NamedTuple):
    """Use `uses[i]` is `n_pieces[i]` tokens from `ids[lines[i], places[i]]` on. Nothing is padded."""

    ids: Array
    uses: Array
    lines: Array
    places: Array
    n_pieces: Array


class Pieces:
    """A fast tokenizer of transformers, as the encoder needs it."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = copy.deepcopy(tokenizer.backend_tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[MASK]" in a text is text
        self._unknown, self._specials = tokenizer.unk_token_id, {*tokenizer.all_special_ids}
        self._spaces = {self._tokenizer.token_to_id(space) for space in _SPACES}
        spaced = self._cut(" a").tokens[0]
        self._marks_starts = spaced.startswith(_SPACES)
        # At the very start RoBERTa predicts tokens with no space, which read as pieces of words.
        self._lead = self._cut(".").ids if spaced.startswith("Ġ") else []
        framed = self._tokenizer.encode("a a a")
        inside = [place for place, text in enumerate(framed.sequence_ids) if text is not None]
        self._opening, self._closing = framed.ids[: inside[0]], framed.ids[inside[-1] + 1 :]
        self.probe = _batch([(tuple(framed.ids), [(0, inside[0], 1)])])

    def batches(self, texts: Sequence[str], spans: Array, tokens: int) -> list[Batch]:
        """Windows of one length together, about `tokens` in a batch."""
        by_length: dict[int, dict[tuple[int, ...], list[tuple[int, int, int]]]] = defaultdict(dict)
        for use, (text, (start, end)) in enumerate(zip(texts, spans.tolist(), strict=True)):
            window, place, count = self._window(text, start, end)
            by_length[len(window)].setdefault(window, []).append((use, place, count))
        batches = []
        for length, windows in by_length.items():
            alike, count = list(windows.items()), min(len(windows), -(-len(windows) * length // tokens))
            batches += [_batch(alike[first::count]) for first in range(count)]
        return batches

    def is_whole(self, word: str) -> bool:
        return sum(token not in self._spaces for token in self._cut(" " + word).ids) == 1

    def word(self, token: int) -> str:
        """The token as it begins a word, or "" for a later piece, a special token, punctuation or a number."""
        piece = self._tokenizer.id_to_token(token) if token >= 0 else None
        if piece is None or token in self._specials:
            return ""
        if self._marks_starts and not piece.startswith(_SPACES):
            return ""
        word = self._tokenizer.decode([token]).strip()
        # Indic scripts write vowels as marks, which `isalpha` refuses.
        letters = all(unicodedata.category(character)[0] in "LM" for character in word)
        return word if letters and word[:1].isalpha() else ""

    def _cut(self, text: str) -> Any:
        valid = text.encode(errors="replace").decode()  # a lone surrogate becomes "?"
        return self._tokenizer.encode(valid, add_special_tokens=False)

    def _window(self, text: str, start: int, end: int) -> tuple[tuple[int, ...], int, int]:
        """The tokens around a use, the place of its first piece among them, and the number of its pieces."""
        # With a space before it, a text's first word is cut as it is anywhere else.
        encoding = self._cut(" " + text)
        ids = self._lead + encoding.ids
        own = [
            place
            for place, (first, last) in enumerate(encoding.offsets, len(self._lead))
            if first <= end and last > start + 1 and ids[place] not in self._spaces
        ]
        if not own or any(ids[place] == self._unknown for place in own):
            raise ValueError(
                f"the model cannot spell {text[start:end][:40]!r}; choose one that knows the language"
            )
        first = (own[0] - (WINDOW - _STRIDE) // 2) // _STRIDE * _STRIDE
        first = max(0, min(first, len(ids) - WINDOW))
        window = (*self._opening, *ids[first : first + WINDOW], *self._closing)
        return window, len(self._opening) + own[0] - first, len(own)


def _batch(windows: list[tuple[tuple[int, ...], list[tuple[int, int, int]]]]) -> Batch:
    targets = [(use, line, *where) for line, (_, uses) in enumerate(windows) for use, *where in uses]
    return Batch(np.array([ids for ids, _ in windows], np.int64), *np.array(targets).T.copy())
