"""Runs a transformer, and computes at the end only what the targets need."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.extras import require
from lhgudhi.words.senses.pieces import Batch
from lhgudhi.words.senses.pretrained import Pretrained

PREDICTIONS = 100
# The hooks of a pass and torch's number of threads are shared by all callers.
_one_pass = threading.Lock()


def has_bfloat16() -> bool:
    """Whether the processor multiplies in bfloat16; where it is emulated, float32 is faster."""
    torch = require("torch", "senses")
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return bool(torch.backends.mkldnn.is_available() and native())


class Network:
    """`probe` is any batch, on which the shortcut through the last layer is checked."""

    def __init__(self, pretrained: Pretrained, probe: Batch, bfloat16: bool) -> None:
        self._torch = require("torch", "senses")
        self._model, self._has_head = pretrained.network, pretrained.has_head
        self._body = self._model.base_model
        self._bfloat16 = False
        self._narrow_at = None
        states, predictions = self.run(probe, 1)
        self.width, self.n_predictions = states.shape[1], predictions.shape[1]
        self._find_shortcut(probe, states)
        if bfloat16:
            # The sums between layers and the head stay in float32, or close predictions would tie.
            for layer in self._layers(self._torch.nn.Linear):
                layer.bfloat16()
            self._bfloat16 = True

    def run(self, batch: Batch, threads: int) -> tuple[Array, Array]:
        """The states and predictions of the batch's uses."""
        torch = self._torch
        targets = torch.from_numpy(batch.lines), torch.from_numpy(batch.places)
        states = []

        def narrow(_: object, inputs: tuple[Any, ...]) -> Any:
            return inputs[0][targets][None]

        def before_head(_: object, __: object, output: Any) -> None:
            torch.set_autocast_enabled("cpu", False)
            last = output.last_hidden_state
            last = (last[targets] if self._narrow_at is None else last[0]).float()
            states.append((last + output.hidden_states[-2][targets]) / 2)
            output.last_hidden_state = last[None]

        with self._pass(threads) as stack:
            stack.enter_context(self._body.register_forward_hook(before_head))
            if self._narrow_at is not None:
                stack.enter_context(self._narrow_at.register_forward_pre_hook(narrow))
            output = self._model(
                input_ids=torch.from_numpy(batch.ids).long(),
                attention_mask=torch.from_numpy(batch.mask).long(),
                output_hidden_states=True,
                return_dict=True,
            )
            if not self._has_head:
                return states[0].numpy(), np.empty((len(batch.uses), 0), np.int32)
            logits = output.logits[0]
            return states[0].numpy(), logits.topk(min(PREDICTIONS, logits.shape[1])).indices.int().numpy()

    @contextlib.contextmanager
    def _pass(self, threads: int) -> Iterator[contextlib.ExitStack]:
        torch = self._torch
        precision = torch.autocast("cpu", torch.bfloat16, enabled=self._bfloat16)
        with _one_pass, torch.inference_mode(), precision, contextlib.ExitStack() as stack:
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(threads)
            yield stack

    def _layers(self, kind: type) -> list[Any]:
        return [layer for layer in self._body.modules() if isinstance(layer, kind)]

    def _find_shortcut(self, probe: Batch, expected: Array) -> None:
        """After the last attention, tokens no longer meet. In BERT and its kin that is the last norm but one."""
        try:
            self._narrow_at = self._layers(self._torch.nn.LayerNorm)[-2]
            agrees = np.allclose(self.run(probe, 1)[0], expected, atol=1e-3)
        except (RuntimeError, IndexError, ValueError):
            agrees = False
        if not agrees:
            self._narrow_at = None
