"""Vectors for the uses of words: the user's own, or those of a language model."""

from collections import Counter
from numbers import Real
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import regex
from scipy.sparse import csr_array, hstack

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.matrices import as_matrix
from lhgudhi.words.senses.encoder import Encoded, Encoder
from lhgudhi.words.senses.induction import Features
from lhgudhi.words.senses.language import UNSPACED
from lhgudhi.words.senses.sentences import unit_rows
from lhgudhi.words.senses.spelling import normalised
from lhgudhi.words.senses.uses import Uses, is_list

Read: TypeAlias = tuple[str, str, str]
_REACH = 600  # characters on either side, which fill any window
_COMPARED, _SHARED = 12, 0.6  # words on either side that tell a repeat, and the share of their runs
_OPENING = regex.compile(r"""(?r)(?:[\p{Ps}\p{Pi}"*]|\B')+$""")
_CLOSING = regex.compile(r"""^(?:[\p{Pe}\p{Pf}"*]|'\B)+""")
_WORD = regex.compile(rf"[{UNSPACED}]|[^\W\d{UNSPACED}]+")


def commonest_form(uses: Uses) -> str:
    spelt = Counter(normalised(uses.texts[row][start:end]).strip() for row, (start, end) in zip(*uses[1:]))
    totals = Counter(form.lower() for form in spelt.elements())
    return min(spelt, key=lambda form: (-totals[form.lower()], len(form), -spelt[form], form))


def as_read(uses: Uses, word: str | None) -> list[Read]:
    """What the model reads before, at and after each use.

    It reads the word itself, after a space and without quotes, or a plural or a bracket would pass for a sense.
    """
    found = []
    for row, (start, end) in zip(uses.rows, uses.spans.tolist()):
        text = uses.texts[row]
        form = normalised(text[start:end]).strip()
        if word is not None:
            initial = word[:1].upper() if form[:1].isupper() else word[:1].lower()
            form = normalised(initial + word[1:]).strip()
        before = _OPENING.sub("", normalised(text[max(0, start - _REACH) : start])).strip()
        gap = " " * bool(before and not regex.match(f"[{UNSPACED}]", form))
        found.append((before + gap, form, _CLOSING.sub("", normalised(text[end : end + _REACH])).rstrip()))
    return found


def encode(encoder: Encoder, read: list[Read], work: Work) -> Encoded:
    spans = np.array([(len(before), len(before + form)) for before, form, _ in read])
    return encoder.encode(list(map("".join, read)), spans, work)


def whole_share(encoder: Encoder, read: list[Read]) -> float:
    """Of the words around the uses, the share that the model spells in one piece."""
    words = Counter(word for before, _, after in read for word in _WORD.findall(f"{before} {after}"))
    return sum(count for word, count in words.items() if encoder.pieces.is_whole(word)) / max(
        1, words.total()
    )


def originals(read: list[Read]) -> Array:
    """For each use, itself or the earlier one that it repeats: which has most of its runs of three words."""
    found = np.arange(len(read))
    owners: dict[tuple[object, ...], int] = {}
    for use, (before, _, after) in enumerate(read):
        left, right = (_WORD.findall(side.lower()) for side in (before[-150:], after[:150]))
        words = ["", *left[-_COMPARED:], "*", *right[:_COMPARED], ""]
        # The side tells two uses in one sentence apart.
        runs = {(at < words.index("*"), *words[at : at + 3]) for at in range(len(words) - 2)}
        shared = Counter(owners[run] for run in sorted(runs) if run in owners).most_common(1)
        if shared and shared[0][1] > _SHARED * len(runs):
            found[use] = shared[0][0]
        else:
            owners.update(dict.fromkeys(runs, use))
    return found


class Space(NamedTuple):
    """Where a word's uses are compared. `origin` is the mean state of the text around them.

    With `at_first_piece`, as in files of version 1, it is the mean state of some other words.
    """

    origin: Array
    tokens: Array  # those that the model predicted
    predicted: float = 0.7  # their weight in a cosine
    at_first_piece: bool = False

    @classmethod
    def of(cls, encoded: Encoded, kept: Array) -> Self:
        # At a piece of a word a model predicts its spelling, and not its meaning.
        is_whole = np.median(encoded.n_pieces[kept]) == 1
        tokens = np.unique(encoded.predictions[kept if is_whole else []])
        return cls(unit_rows(unit_rows(encoded.contexts[kept]).mean(axis=0)), tokens)

    def states(self, encoded: Encoded) -> Array:
        """Unit vectors, without what the whole text shares."""
        if self.at_first_piece:
            return unit_rows(unit_rows(encoded.firsts) - self.origin)
        return unit_rows(encoded.states - np.outer(encoded.states @ self.origin, self.origin))

    def features(self, encoded: Encoded) -> Features:
        """Unit vectors that join the state with the set of predictions, as far as `tokens` lists them."""
        states, predictions = self.states(encoded), encoded.predictions
        if not len(self.tokens):
            return states
        uses, ranks = np.nonzero(np.isin(predictions, self.tokens))
        places = uses.astype(np.int32), self.tokens.searchsorted(predictions[uses, ranks]).astype(np.int32)
        values = np.full(len(uses), np.sqrt(self.predicted / predictions.shape[1]), np.float32)
        bags = csr_array((values, places), (len(states), len(self.tokens)))
        return hstack([csr_array(states * np.float32(np.sqrt(1 - self.predicted))), bags], format="csr")


def is_vectors(X: Any) -> bool:
    """Whether it is a table of numbers, and not sentences."""
    if getattr(X, "ndim", None) == 2:
        return np.asarray(X).dtype.kind in "biuf"
    first = X[0] if isinstance(X, list | tuple) and X else None
    return is_list(first) and isinstance(next(iter(first), None), Real)


def as_uses(X: Any) -> tuple[Uses, Array]:
    """Vectors as uses without a text, and their directions."""
    from sklearn.preprocessing import normalize

    vectors = as_matrix(X)
    for row in np.flatnonzero(~vectors.any(axis=1))[:1]:
        raise ValueError(f"row {row} is a zero vector, so it has no direction")
    count = len(vectors)
    return Uses([""] * count, np.arange(count), np.zeros((count, 2), np.int64)), normalize(vectors)
