"""The token embeddings of a language model on Hugging Face, read from safetensors without PyTorch."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from lhgudhi.inputs.table import Reading, Table
from lhgudhi.runtime.extras import require

_EMBEDDING = re.compile(
    r"(^|\.)(word_embeddings|wte|embed_tokens|shared|embed_in|tok_embeddings|token_embedding)\.weight$"
)


def read_tokens(model: str, reading: Reading) -> Table:
    safetensors, tokenizers = require("safetensors", "hf"), require("tokenizers", "hf")
    require("ml_dtypes", "hf")  # teaches NumPy bfloat16
    weights = _fetch(model, "model.safetensors")
    if weights is None and (index := _fetch(model, "model.safetensors.index.json")):
        shards = json.loads(index.read_text("utf-8"))["weight_map"]
        weights = _fetch(model, Path(shards[_embedding_name(shards, model)]).name)
    vocabulary = _fetch(model, "tokenizer.json")
    if weights is None or vocabulary is None:
        raise FileNotFoundError(f"the model {model!r} needs both safetensors weights and a tokenizer.json")
    try:
        tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
        with safetensors.safe_open(weights, "numpy") as tensors:
            vectors = tensors.get_tensor(_embedding_name(tensors.keys(), model)).astype(
                np.float32, copy=False
            )
    except Exception as fault:  # both libraries raise plain exceptions
        raise ValueError(f"the model {model!r} cannot be read: {fault}") from None
    names = _readable(tokenizer, len(vectors))
    rows = list(names)
    if reading.limit:
        # Tokenizers learn common pieces first, but list their alphabet and reserved tokens before those.
        special = {row for row, token in tokenizer.get_added_tokens_decoder().items() if token.special}
        rows.sort(
            key=lambda row: (
                row in special or bool(re.fullmatch(r"\[unused\d+]|<part.*>|(##)?[^ -~]", names[row]))
            )
        )
    return Table([names[row] for row in rows], vectors, order=np.array(rows))


def _fetch(model: str, name: str) -> Path | None:
    if (folder := Path(model).expanduser()).is_dir():
        return folder / name if (folder / name).exists() else None
    hub = require("huggingface_hub", "hf")
    try:
        return Path(hub.hf_hub_download(model, name))
    except Exception as fault:  # the hub's errors share no base across its versions
        if isinstance(fault, hub.errors.EntryNotFoundError) and not isinstance(
            fault, hub.errors.LocalEntryNotFoundError
        ):
            return None
        cause = str(fault).strip().partition("\n")[0]
        raise OSError(
            f"the model {model!r} could not be fetched ({cause}); try: hf download {model}"
        ) from None


def _embedding_name(names: Iterable[str], model: str) -> str:
    for name in sorted(filter(_EMBEDDING.search, names), key=len):
        return name
    raise ValueError(f"the model {model!r} has no token embeddings")


def _readable(tokenizer: Any, count: int) -> dict[int, str]:
    """Names in BERT's style: a token that begins a word is plain, and one that continues it starts with ##."""
    tokens = {
        row: token for token, row in sorted(tokenizer.get_vocab().items(), key=lambda p: p[1]) if row < count
    }
    marks = [
        mark for mark in "Ġ▁" if sum(token.startswith(mark) for token in tokens.values()) > len(tokens) / 20
    ]
    if not marks:
        return tokens
    added, names, taken = tokenizer.get_added_tokens_decoder(), {}, set()
    for row, token in tokens.items():
        text = (
            tokenizer.decoder.decode([token])
            if marks[0] == "Ġ" and tokenizer.decoder
            else token.replace("▁", " ")
        )
        if row in added:
            name = token
        elif "\ufffd" in text:
            name = f"<part of a character {row}>"
        elif not text.strip() or not text.isprintable():
            name = repr(text)
        else:
            name = text[1:] if text[0] == " " else "##" + text
        names[row] = f"{name} <{row}>" if name in taken else name
        taken.add(name)
    return names
