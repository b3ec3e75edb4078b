"""Opens a pretrained text encoder from the hub or a folder, or says why it cannot serve."""

import contextlib
import logging
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lhgudhi._runtime.extras import require

_SUITABLE = "use an encoder such as BERT, DistilBERT, RoBERTa or XLM-R"
_NO_TOKENIZER = "has no fast tokenizer: it lacks tokenizer.json"
_PATIENCE = 10  # seconds for the hub's first answer
_NO_CONVERSION = "DISABLE_SAFETENSORS_CONVERSION"


class Pretrained(NamedTuple):
    """Objects of transformers, which may not be installed."""

    tokenizer: Any
    network: Any
    has_head: bool


def open_pretrained(model: str) -> Pretrained:
    """A cached model opens without a request to the hub."""
    require("torch", "senses")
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


def _read(model: str, local: bool) -> Pretrained:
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
    return Pretrained(tokenizer, network.eval().requires_grad_(False), has_head=not missing)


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
