"""A language model's view of each use of a word."""

import functools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work, progress
from lhgudhi.words.senses.network import Network, has_bfloat16
from lhgudhi.words.senses.pieces import Pieces
from lhgudhi.words.senses.pretrained import open_pretrained

_BATCH_TOKENS = 1024
_PROBE = "they sat on the bank of the river"


class Encoded(NamedTuple):
    """A row for each use, taken at its first word piece, which is not masked."""

    states: Array  # float32: the mean of the last two layers
    predictions: Array  # int32: the 100 likeliest tokens, best first; no columns without a trained head


class Encoder:
    """A model on the hub or in a folder. By default it uses `bfloat16` where the processor has it."""

    def __init__(self, model: str, bfloat16: bool | None = None) -> None:
        pretrained = open_pretrained(model)
        self._pieces = Pieces(pretrained.tokenizer)
        windows = self._pieces.windows([_PROBE], np.array([0, 0]), np.array([[16, 20], [5, 8]]))
        [probe] = self._pieces.batches(windows, _BATCH_TOKENS)
        self.bfloat16 = has_bfloat16() if bfloat16 is None else bfloat16
        try:
            self._network = Network(pretrained, probe, self.bfloat16)
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as fault:
            raise ValueError(f"the model {model!r} gives no state for each token: {fault}") from fault

    def encode(self, texts: Sequence[str], rows: Array, spans: Array, work: Work) -> Encoded:
        """Use i is the characters `spans[i]` of `texts[rows[i]]`."""
        rows, spans = np.asarray(rows), np.asarray(spans)
        _check_uses(len(texts), rows, spans)
        with work.status("Cutting texts into word pieces"):
            batches = self._pieces.batches(self._pieces.windows(texts, rows, spans), _BATCH_TOKENS)
        states = np.empty((len(rows), self._network.width), np.float32)
        predictions = np.empty((len(rows), self._network.n_predictions), np.int32)
        threads = min(work.workers, os.cpu_count() or 1)
        for batch in progress(batches, "Encoding", len(batches)) if work.verbose else batches:
            states[batch.uses], predictions[batch.uses] = self._network.run(batch, threads)
        return Encoded(states, predictions)

    def words(self, ids: Iterable[int]) -> list[str]:
        """Each token as a word, or "" for a piece of one, a special token, punctuation or a number."""
        return [self._pieces.word(int(token)) for token in ids]


def load_encoder(model: str | os.PathLike[str]) -> Encoder:
    """The encoder for a name on the hub or a folder. The last two stay loaded."""
    if not isinstance(model, str | os.PathLike) or model == "":
        raise TypeError(f"model must be a name on the hub or a folder, not {model!r}")
    folder = Path(os.path.expanduser(model))
    if folder.is_dir():
        changed = max((file.lstat().st_mtime_ns for file in folder.iterdir()), default=0)
        return _loaded(str(folder.resolve()), changed)
    if not isinstance(model, str) or folder.exists():
        raise FileNotFoundError(f"the model {os.fspath(model)!r} is not a folder")
    return _loaded(model, 0)


@functools.lru_cache(2)
def _loaded(model: str, changed: int) -> Encoder:
    """`changed` is only a key, so that a model saved anew is read anew."""
    return Encoder(model)


def _check_uses(count: int, rows: Array, spans: Array) -> None:
    if rows.size == spans.size == 0:
        return
    if rows.ndim != 1 or spans.shape != (len(rows), 2):
        raise ValueError(f"each use needs a row and a span of two, not shapes {rows.shape} and {spans.shape}")
    if rows.dtype.kind not in "iu" or spans.dtype.kind not in "iu":
        raise TypeError("rows and spans must be integers")
    if rows.min() < 0 or rows.max() >= count:
        raise ValueError(
            f"rows must count the {count} texts from 0, but run from {rows.min()} to {rows.max()}"
        )
