"""A language model's view of each use of a word. It opens from the hub or a folder, or says why it cannot serve."""

import contextlib
import functools
import logging
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work, progress
from lhgudhi._runtime.extras import require
from lhgudhi.words.senses.pieces import Batch, Pieces
from lhgudhi.words.senses.sentences import unit_rows

_BATCH_TOKENS, _PREDICTIONS = 1024, 100
# The hook of a pass and torch's number of threads are shared by all callers.
_one_pass = threading.Lock()
_SUITABLE = "use an encoder such as BERT, DistilBERT, RoBERTa or XLM-R"
_NO_TOKENIZER = "has no fast tokenizer: it lacks tokenizer.json"
_PATIENCE = 10  # seconds for the hub's first answer
_NO_CONVERSION = "DISABLE_SAFETENSORS_CONVERSION"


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
        tokenizer, self._network, self._has_head = _open_pretrained(model)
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


def _open_pretrained(model: str) -> tuple[Any, Any, bool]:
    """The tokenizer, the network, and whether that has a trained head. A cached model needs no request."""
    require("transformers", "senses")
    with _quiet():
        if Path(model).is_dir():
            if not Path(model, "config.json").is_file():
                raise FileNotFoundError(f"the folder {model!r} holds no model: it has no config.json")
            return _read(model, local=True)
        if _is_cached(model):
            with contextlib.suppress(OSError):  # a download may have been cut short
                return _read(model, local=True)
        _find_on_hub(model)
        return _read(model, local=False)


def _is_cached(model: str) -> bool:
    hub = require("huggingface_hub", "senses")
    # Without its settings a cased tokenizer would open, and silently fold case. Offline, nothing can add them.
    needed = ["config.json"] + ["tokenizer_config.json"] * (not hub.constants.HF_HUB_OFFLINE)
    try:
        return all(hub.try_to_load_from_cache(model, name) is not None for name in needed)
    except ValueError:
        return False


def _find_on_hub(model: str) -> None:
    """One request, where transformers would retry each file for long."""
    hub = require("huggingface_hub", "senses")
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(model, "config.json"), timeout=_PATIENCE)
    except hub.errors.HFValidationError:
        raise FileNotFoundError(f"the model {model!r} is neither a folder nor a name on the hub") from None
    except Exception as fault:  # the hub's errors share no base across its versions
        if getattr(getattr(fault, "response", None), "status_code", None) in (401, 403, 404):
            raise FileNotFoundError(
                f"the model {model!r} is not a folder, and the hub has no such model open to you; "
                "check the name, or for a private model run: hf auth login"
            ) from None
        raise ConnectionError(
            f"the model {model!r} is not on this computer, and the hub cannot be reached ({_cause(fault)}); "
            "connect once to download it, or give the folder of a copy"
        ) from None


def _read(model: str, local: bool) -> tuple[Any, Any, bool]:
    transformers = require("transformers", "senses")
    options = {"local_files_only": local, "trust_remote_code": False}
    with _explained(model):
        config = transformers.AutoConfig.from_pretrained(model, **options)
    if config.is_encoder_decoder:
        raise ValueError(f"the model {model!r} is a sequence-to-sequence model; {_SUITABLE}")
    if getattr(config, "is_decoder", False) or type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        raise ValueError(
            f"the model {model!r} ({config.model_type}) does not read text on both sides of a word; {_SUITABLE}"
        )

    with _explained(model):
        tokenizer = transformers.AutoTokenizer.from_pretrained(model, **options)
    if not getattr(tokenizer, "is_fast", False):
        raise ValueError(f"the model {model!r} has no fast tokenizer to locate words with; {_SUITABLE}")
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:  # transformers makes up an empty one
        raise FileNotFoundError(f"the model {model!r} {_NO_TOKENIZER}")

    config._attn_implementation = None  # the file could name a kernel, which is code from the hub
    with _explained(model):
        network, report = transformers.AutoModelForMaskedLM.from_pretrained(
            model, config=config, dtype="float32", weights_only=True, output_loading_info=True, **options
        )
    # Whatever the file lacks was filled in at random.
    missing = sorted(report["missing_keys"])
    if lacking := [name for name in missing if name.startswith(f"{network.base_model_prefix}.")]:
        raise ValueError(f"the model {model!r} lacks {len(lacking)} of its weights, such as {lacking[0]}")
    network = network.base_model if missing else network
    return tokenizer, network.eval().requires_grad_(False), not missing


@contextlib.contextmanager
def _explained(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as fault:  # each file format has errors of its own
        if "trust_remote_code" in str(fault):
            raise ValueError(
                f"the model {model!r} needs its own code, which is never run; {_SUITABLE}"
            ) from None
        if "tiktoken" in str(fault) or "sentencepiece" in str(fault).lower():
            raise FileNotFoundError(f"the model {model!r} {_NO_TOKENIZER}") from None
        if pointer := next(filter(_is_pointer, Path(model).glob("*model*")), None):
            raise OSError(f"{pointer} is a Git LFS pointer: the weights were not downloaded") from None
        if "weights_only" in str(fault):
            raise ValueError(f"the model {model!r} has pickled weights that cannot be read safely") from None
        kind = OSError if isinstance(fault, OSError) else ValueError
        raise kind(f"the model {model!r} cannot be read: {_cause(fault)}") from fault


def _is_pointer(path: Path) -> bool:
    return path.is_file() and path.stat().st_size < 1024 and path.read_bytes().startswith(b"version https:")


def _cause(fault: Exception) -> str:
    return str(fault).strip().partition("\n")[0] or type(fault).__name__


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """No load reports. The hub's bar stays, since a download takes a while."""
    logs = require("transformers.utils.logging", "senses")
    with contextlib.ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        logs.get_verbosity()  # sets up the logger
        for logger in map(logging.getLogger, ("transformers", "huggingface_hub")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        hook = logs.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": True}))
        stack.callback(logs.set_tqdm_hook, hook)
        # Otherwise transformers asks the hub to convert a model that has no safetensors.
        if _NO_CONVERSION not in os.environ:
            os.environ[_NO_CONVERSION] = "1"
            stack.callback(os.environ.pop, _NO_CONVERSION, None)
        yield


@functools.lru_cache(2)
def _loaded(model: str, device: str, dtype: str, changed: int) -> Encoder:
    """`changed` is only a key, so that a model saved anew is read anew."""
    return Encoder(model, device, dtype)
