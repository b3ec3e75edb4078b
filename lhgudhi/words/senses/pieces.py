"""Cuts texts into word pieces, and into the windows that a language model reads."""

import collections
import copy
import itertools
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lhgudhi._runtime.arrays import Array

WINDOW = 48
# Windows start on a grid, so that a use is read alike whichever other uses are asked for.
_STRIDE = 16
_TEXTS_AT_ONCE = 256
_SPACES = "▁", "Ġ"

# For each window's token ids: the uses in it, each with the place of its first piece.
Windows: TypeAlias = dict[tuple[int, ...], list[tuple[int, int]]]


class Batch(NamedTuple):
    """Use `uses[i]` is the token `ids[lines[i], places[i]]`."""

    ids: Array
    mask: Array
    uses: Array
    lines: Array
    places: Array


class Pieces:
    """A fast tokenizer of transformers, as the encoder needs it."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = copy.deepcopy(tokenizer.backend_tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[MASK]" in a text is text
        self._padding = tokenizer.pad_token_id or 0
        self._specials = {*tokenizer.all_special_ids}
        self._spaces = {self._tokenizer.token_to_id(space) for space in _SPACES}
        spaced = self._cut([" a"])[0].tokens[0]
        self._marks_starts = spaced.startswith(_SPACES)
        # At the very start RoBERTa predicts tokens with no space, which read as pieces of words.
        self._lead = self._cut(["."])[0].ids if spaced.startswith("Ġ") else []
        framed = self._tokenizer.encode("a")
        inside = [place for place, text in enumerate(framed.sequence_ids) if text is not None]
        self._opening, self._closing = framed.ids[: inside[0]], framed.ids[inside[-1] + 1 :]

    def windows(self, texts: Sequence[str], rows: Array, spans: Array) -> Windows:
        uses_of = collections.defaultdict(list)
        for use, (row, (start, end)) in enumerate(zip(rows.tolist(), spans.tolist(), strict=True)):
            uses_of[row].append((use, start, end))
        windows = collections.defaultdict(list)
        remaining = iter(uses_of)
        while chosen := list(itertools.islice(remaining, _TEXTS_AT_ONCE)):
            # With a space before it, a text's first word is cut as it is anywhere else.
            encodings = self._cut([" " + texts[row] for row in chosen])
            for row, encoding in zip(chosen, encodings, strict=True):
                ids = self._lead + encoding.ids
                for use, first in self._first_pieces(texts[row], row, encoding, uses_of[row]):
                    piece = len(self._lead) + first
                    start = (piece - (WINDOW - _STRIDE) // 2) // _STRIDE * _STRIDE
                    start = max(0, min(start, len(ids) - WINDOW))
                    window = (*self._opening, *ids[start : start + WINDOW], *self._closing)
                    windows[window].append((use, len(self._opening) + piece - start))
        return windows

    def batches(self, windows: Windows, tokens: int) -> list[Batch]:
        """Windows of like length together, about `tokens` in a batch."""
        by_length = collections.defaultdict(list)
        for window in windows:
            # The padding follows from the window alone, and so does the rounding in attention.
            by_length[len(window) + (2 - len(window)) % 4].append(window)
        batches = []
        for length, alike in by_length.items():
            count = min(len(alike), -(-len(alike) * length // tokens))
            batches += [self._batch(alike[first::count], length, windows) for first in range(count)]
        return batches

    def word(self, token: int) -> str:
        piece = self._tokenizer.id_to_token(token) if token >= 0 else None
        if piece is None or token in self._specials:
            return ""
        if self._marks_starts and not piece.startswith(_SPACES):
            return ""
        word = self._tokenizer.decode([token]).strip()
        # Indic scripts write vowels as marks, which `isalpha` refuses.
        letters = all(unicodedata.category(character)[0] in "LM" for character in word)
        return word if letters and word[:1].isalpha() else ""

    def _cut(self, texts: list[str]) -> list[Any]:
        valid = [text.encode(errors="replace").decode() for text in texts]  # a lone surrogate becomes "?"
        return [self._tokenizer.encode(text, add_special_tokens=False) for text in valid]

    def _first_pieces(
        self, text: str, row: int, encoding: Any, uses: list[tuple[int, int, int]]
    ) -> Iterator[tuple[int, int]]:
        ids = encoding.ids
        starts, ends = np.array(encoding.offsets).reshape(-1, 2).T.copy() - 1
        for use, start, end in uses:
            if not 0 <= start <= end <= len(text):
                raise ValueError(
                    f"the span ({start}, {end}) is not within text {row}, of {len(text)} characters"
                )
            target = text[start:end].lstrip()
            piece = int(ends.searchsorted(end - len(target), "right"))
            while piece < len(ids) and ids[piece] in self._spaces:
                piece += 1
            if not target or piece == len(ids) or starts[piece] >= end:
                shown = text[start:end][:40]
                raise ValueError(f"the span ({start}, {end}) of text {row}, {shown!r}, covers no token")
            yield use, piece

    def _batch(self, chosen: list[tuple[int, ...]], length: int, windows: Windows) -> Batch:
        ids = np.full((len(chosen), length), self._padding, np.int32)
        mask = np.zeros(ids.shape, bool)
        targets = []
        for line, window in enumerate(chosen):
            ids[line, : len(window)] = window
            mask[line, : len(window)] = True
            targets += [(use, line, place) for use, place in windows[window]]
        return Batch(ids, mask, *np.array(targets).T.copy())
