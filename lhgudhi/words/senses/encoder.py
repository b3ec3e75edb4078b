"""A language model's view of each use of a word."""

import contextlib
import functools
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work, progress
from lhgudhi._runtime.extras import require
from lhgudhi.words.senses.contexts import unit_rows
from lhgudhi.words.senses.pieces import Batch, Pieces
from lhgudhi.words.senses.pretrained import open_pretrained

_BATCH_TOKENS, _PREDICTIONS = 1024, 100
# The hook of a pass and torch's number of threads are shared by all callers.
_one_pass = threading.Lock()


class Encoded(NamedTuple):
    """A row for each use, which is not masked. A token's state is the sum of its last two layers' directions."""

    states: Array  # the mean over the word's pieces
    contexts: Array  # the mean over its window
    predictions: Array  # the likeliest tokens at its first piece, best first; none without a trained head
    n_pieces: Array
    firsts: Array  # the two layers as they are, at its first piece, which files of version 1 need


class Encoder:
    """A model on the hub or in a folder."""

    def __init__(self, model: str, device: str = "auto", dtype: str = "auto") -> None:
        self._torch = torch = require("torch", "senses")
        self._device = _device(torch, device)
        tokenizer, self._network, self._has_head = open_pretrained(model)
        self.pieces, self._dtype = Pieces(tokenizer), getattr(torch, dtype.replace("auto", "float32"))
        self._network.to(self._device)
        # The sums between layers and the head stay in float32, or close predictions would tie.
        for layer in self._network.base_model.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.to(self._dtype)
        try:
            self._run(self.pieces.probe, 1)
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as fault:
            raise ValueError(
                f"the model {model!r} gives no states with device={device!r} and dtype={dtype!r}: {fault}"
            ) from fault

    def encode(self, texts: Sequence[str], spans: Array, work: Work) -> Encoded:
        """Use i is the characters `spans[i]` of `texts[i]`. Uses that share a window share a pass."""
        with work.status("Cutting texts into word pieces"):
            batches = self.pieces.batches(texts, spans, _BATCH_TOKENS)
        threads = min(work.workers, os.cpu_count() or 1)
        steps = progress(batches, "Encoding", len(batches)) if work.verbose else batches
        parts = [self._run(batch, threads) for batch in steps]
        order = np.concatenate([batch.uses for batch in batches]).argsort()
        found = Encoded(*(np.concatenate(column)[order] for column in zip(*parts)))
        if not np.isfinite(found.states).all():
            raise ValueError(f"the model's states are not finite in {self._dtype}")
        return found

    def _run(self, batch: Batch, threads: int) -> Encoded:
        torch, kind, layers = self._torch, self._device.type, []

        def before_head(_: object, __: object, output: Any) -> None:
            """The head is the costliest layer, and is shown only the uses."""
            torch.set_autocast_enabled(kind, False)
            last = output.last_hidden_state.float()
            layers.extend([last, output.hidden_states[-2].float()])
            output.last_hidden_state = last[batch.lines, batch.places][None]

        precision = torch.autocast(kind, self._dtype, enabled=self._dtype != torch.float32)
        with _one_pass, torch.inference_mode(), precision, contextlib.ExitStack() as stack:
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(threads)
            stack.enter_context(self._network.base_model.register_forward_hook(before_head))
            ids = torch.from_numpy(batch.ids).to(self._device)
            output = self._network(input_ids=ids, output_hidden_states=True, return_dict=True)
            logits = output.logits[0] if self._has_head else torch.empty(len(batch.uses), 0)
            predictions = logits.topk(min(_PREDICTIONS, logits.shape[1])).indices.int().cpu().numpy()
            last, before = (layer.cpu().numpy() for layer in layers)
        states = unit_rows(last) + unit_rows(before)
        targets = zip(batch.lines, batch.places, batch.places + batch.n_pieces)
        own = np.array([states[line, first:end].mean(axis=0) for line, first, end in targets])
        firsts = (last + before)[batch.lines, batch.places]
        return Encoded(own, states[:, 1:-1].mean(axis=1)[batch.lines], predictions, batch.n_pieces, firsts)


def _device(torch: Any, name: str) -> Any:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, ImportError, RuntimeError) as fault:
        raise ValueError(f"device={name!r} cannot be used: {str(fault).splitlines()[0]:.200}") from None


def load_encoder(model: str | os.PathLike[str], device: object = "auto", dtype: object = "auto") -> Encoder:
    """The encoder for a name on the hub or a folder. The last two stay loaded."""
    if not isinstance(model, str | os.PathLike) or model == "":
        raise TypeError(f"model must be a name on the hub or a folder, not {model!r}")
    dtype = checks.choice(
        "dtype", str(dtype).removeprefix("torch."), ("auto", "float32", "bfloat16", "float16")
    )
    folder = Path(os.path.expanduser(model))
    if folder.is_dir():
        changed = max((file.lstat().st_mtime_ns for file in folder.iterdir()), default=0)
        return _loaded(str(folder.resolve()), str(device), dtype, changed)
    if not isinstance(model, str) or folder.exists():
        raise FileNotFoundError(f"the model {os.fspath(model)!r} is not a folder")
    return _loaded(model, str(device), dtype, 0)


@functools.lru_cache(2)
def _loaded(model: str, device: str, dtype: str, changed: int) -> Encoder:
    """`changed` is only a key, so that a model saved anew is read anew."""
    return Encoder(model, device, dtype)
