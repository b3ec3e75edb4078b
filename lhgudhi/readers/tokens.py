"""The token embeddings of a language model on Hugging Face, read from safetensors without PyTorch."""

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from lhgudhi._runtime.extras import require
from lhgudhi.readers.table import Reading, Table

_EMBEDDING = re.compile(
    r"(^|\.)(word_embeddings|wte|embed_tokens|shared|embed_in|tok_embeddings|token_embedding)\.weight$"
)
_RARE = re.compile(r"\[unused\d+]|<part.*>|<0x..>|'.+'|##.|[^ai]")
# Byte-level tokenizers write the bytes that do not print as the characters from U+0100 on.
_HIDDEN_BYTES = dict(enumerate([*range(33), *range(127, 161), 173], 256))


def read_tokens(model: str, reading: Reading) -> Table:
    safetensors = require("safetensors", "hf")
    require("ml_dtypes", "hf")  # teaches NumPy bfloat16
    weights = _fetch(model, "model.safetensors")
    if weights is None and (index := _fetch(model, "model.safetensors.index.json")):
        shards = json.loads(index.read_text("utf-8"))["weight_map"]
        weights = _fetch(model, Path(shards[_embedding_name(shards, model)]).name)
    vocabulary = _fetch(model, "tokenizer.json")
    if weights is None or vocabulary is None:
        raise FileNotFoundError(f"the model {model!r} needs both safetensors weights and a tokenizer.json")
    try:
        tokenizer = json.loads(vocabulary.read_text("utf-8"))
        with safetensors.safe_open(weights, "numpy") as tensors:
            name = _embedding_name(tensors.keys(), model)
            reading.check_bytes(4 * math.prod(tensors.get_slice(name).get_shape()), "the token embeddings")
            vectors = tensors.get_tensor(name).astype(np.float32, copy=False)
        names = _readable(tokenizer, len(vectors))
    except (safetensors.SafetensorError, json.JSONDecodeError, KeyError) as fault:
        raise ValueError(f"the model {model!r} cannot be read: {fault!r}") from None
    rows = list(names)
    if reading.limit:
        # Tokenizers learn common pieces first, but list their alphabet and reserved tokens before those.
        special = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
        rows.sort(key=lambda row: row in special or _RARE.fullmatch(names[row]) is not None)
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


def _readable(tokenizer: dict[str, Any], count: int) -> dict[int, str]:
    """Names in BERT's style: a token that begins a word is plain, and one that continues it starts with ##."""
    vocab = tokenizer["model"]["vocab"]
    # A unigram model lists its tokens with their scores.
    pairs = (
        vocab.items() if isinstance(vocab, dict) else ((token, row) for row, (token, _) in enumerate(vocab))
    )
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {row: token for token, row in pairs} | added
    tokens = {row: tokens[row] for row in range(count) if row in tokens}
    marks = [
        mark for mark in "Ġ▁" if sum(token.startswith(mark) for token in tokens.values()) > len(tokens) / 20
    ]
    if not marks:
        return tokens
    names, taken = {}, set()
    for row, token in tokens.items():
        name = token if row in added else _piece_name(token, row, byte_level=marks[0] == "Ġ")
        names[row] = f"{name} <{row}>" if name in taken else name
        taken.add(name)
    return names


def _piece_name(token: str, row: int, byte_level: bool) -> str:
    try:
        text = (
            token.translate(_HIDDEN_BYTES).encode("latin-1").decode()
            if byte_level
            else token.replace("▁", " ")
        )
    except UnicodeError:
        return f"<part of a character {row}>"
    if not text.strip() or not text.isprintable():
        return repr(text)
    return text[1:] if text[0] == " " else "##" + text
