"""The token embeddings of a language model on Hugging Face, read from safetensors without PyTorch."""

import json
import math
import re
from collections.abc import Collection, Container
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from lhgudhi._runtime.extras import require
from lhgudhi.readers.table import Reading, Table

# The names that models give their token embeddings, the surest first.
_EMBEDDINGS = [
    r"(^|\.)(word_embeddings?|wte|embed_tokens|shared|embed_in|tok_embeddings|token_embedding)\.weight$",
    r"^((backbone|rwkv|model)\.)?embeddings?(\.weight)?$",
]
_FLOATS = "F16", "BF16", "F32", "F64"
# sentence-transformers keeps a static model in a folder of its own.
_WEIGHTS = "model.safetensors", "model.safetensors.index.json", "0_StaticEmbedding/model.safetensors"
_RARE = re.compile(r"\[unused\d+]|<part.*>|(##)?<0x..>|'.+'|##.|.##|[^ai]")
# Byte-level tokenizers write the bytes that do not print as the characters from U+0100 on.
_HIDDEN_BYTES = dict(enumerate([*range(33), *range(127, 161), 173], 256))


def read_tokens(model: str, reading: Reading) -> Table:
    reading.refuse_columns()
    safetensors = require("safetensors", "hf")
    require("ml_dtypes", "hf")  # teaches NumPy bfloat16
    found, weights = _weights(model)
    vocabulary = _fetch(model, str(PurePosixPath(found).with_name("tokenizer.json")))
    if weights is None or vocabulary is None:
        raise FileNotFoundError(f"the model {model!r} needs both safetensors weights and a tokenizer.json")
    try:
        tokenizer = json.loads(vocabulary.read_text("utf-8"))
        if found.endswith(".json"):
            weights = _shard(model, weights)
        with safetensors.safe_open(weights, "numpy") as tensors:
            held = tensors.keys()
            name = _embedding_name(held, model)
            layout = tensors.get_slice(name)
            # model2vec's "mapping" lets tokens share rows.
            if layout.get_dtype() not in _FLOATS or "mapping" in held:
                raise ValueError(
                    f"the model {model!r} is quantised ({name} is {layout.get_dtype()}); "
                    "name the model that it was made from"
                )
            reading.check_bytes(4 * math.prod(layout.get_shape()), "the token embeddings")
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


def _weights(model: str) -> tuple[str, Path | None]:
    """The name and path of the weights, or of their index."""
    faults = []
    for name in _WEIGHTS:
        try:
            if path := _fetch(model, name):
                return name, path
        except OSError as fault:  # offline, a file that the model never had looks like one not yet fetched
            faults.append(fault)
    if faults:
        raise faults[0]
    return _WEIGHTS[0], None


def _shard(model: str, index: Path) -> Path:
    shards = json.loads(index.read_text("utf-8"))["weight_map"]
    name = Path(shards[_embedding_name(shards, model)]).name
    if (path := _fetch(model, name)) is None:
        raise FileNotFoundError(f"the model {model!r} lacks its file {name}")
    return path


def _fetch(model: str, name: str) -> Path | None:
    if (folder := Path(model).expanduser()).is_dir():
        return folder / name if (folder / name).exists() else None
    hub = require("huggingface_hub", "hf")
    repository, _, revision = model.partition("@")
    try:
        return Path(hub.hf_hub_download(repository, name, revision=revision or None))
    except Exception as fault:  # the hub's errors share no base across its versions
        offline = isinstance(fault, hub.errors.LocalEntryNotFoundError)
        if isinstance(fault, hub.errors.EntryNotFoundError) and not offline:
            return None
        cause = str(fault).strip().partition("\n")[0]
        command = f"hf download {repository}" + f" --revision {revision}" * bool(revision)
        raise OSError(f"the model {model!r} could not be fetched ({cause}); try: {command}") from None


def _embedding_name(names: Collection[str], model: str) -> str:
    for pattern in _EMBEDDINGS:
        if fitting := [name for name in names if re.search(pattern, name)]:
            return min(fitting, key=len)
    # The output layer holds the same matrix only where the two are tied.
    config = _fetch(model, "config.json") if "lm_head.weight" in names else None
    if config and json.loads(config.read_text("utf-8")).get("tie_word_embeddings", True):
        return "lm_head.weight"
    raise ValueError(f"the model {model!r} has no token embeddings")


def _readable(tokenizer: dict[str, Any], count: int) -> dict[int, str]:
    vocab = tokenizer["model"]["vocab"]
    # A unigram model lists its tokens with their scores.
    pairs = (
        vocab.items() if isinstance(vocab, dict) else ((token, row) for row, (token, _) in enumerate(vocab))
    )
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {row: token for token, row in pairs} | added
    tokens = {row: tokens[row] for row in range(count) if row in tokens}
    ending = tokenizer["model"].get("end_of_word_suffix") or ""
    return piece_names(tokens, added, ending, "ByteLevel" in str(tokenizer.get("pre_tokenizer")))


def piece_names(tokens: dict[int, str], whole: Container[int], ending: str, in_bytes: bool) -> dict[int, str]:
    """Names in BERT's style: a token that begins a word is plain, and one that continues it starts with ##."""
    marks = [
        mark for mark in "Ġ▁" if sum(token.startswith(mark) for token in tokens.values()) > len(tokens) / 20
    ]
    if not marks and not ending:
        return tokens
    names, taken, byte_level = {}, set(), marks[:1] == ["Ġ"] or (bool(ending) and in_bytes)
    for row, token in tokens.items():
        name = token if row in whole else _piece_name(token, row, byte_level, ending)
        names[row] = f"{name} <{row}>" if name in taken else name
        taken.add(name)
    return names


def _piece_name(token: str, row: int, byte_level: bool, ending: str) -> str:
    ends_word = token.endswith(ending)
    token = token.removesuffix(ending)
    try:
        text = token.translate(_HIDDEN_BYTES).encode("latin-1").decode() if byte_level else token
    except UnicodeError:
        return f"<part of a character {row}>"
    text = text if byte_level else text.replace("▁", " ")
    if not text.strip() or not text.isprintable():
        return repr(text)
    if ending:  # CLIP marks where words end, so its other pieces are those that more must follow
        return text if ends_word else text + "##"
    return text[1:] if text[0] == " " else "##" + text
