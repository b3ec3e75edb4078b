"""A large source is read once: its embedding is kept in the user's cache folder, and later mapped into memory.

An entry is a .npy and a .json file. The first line of the latter tells the source, and the second all the rest.
"""

import contextlib
import hashlib
import json
import logging
import operator
import os
import time
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.folders import cache_root
from lhgudhi._runtime.types import FilePath
from lhgudhi.data.embedding import Embedding
from lhgudhi.readers import spacy_vectors
from lhgudhi.version import __version__

LARGE = 2**24  # bytes; a smaller source is read about as quickly as its copy
SETTLED_SECONDS = 2.0  # a clock may tick this slowly, so a younger file could change again and keep its times
_DRAFT_SECONDS = 3600
_KEY = "[0-9a-f]" * 40


def folder() -> Path:
    return cache_root() / "sources"


def capacity() -> int:
    """In bytes; 0 if the cache is off."""
    text = os.environ.get("LHGUDHI_CACHE") or "4"
    with contextlib.suppress(ValueError, OverflowError):
        if (size := 0 if text.lower() == "off" else int(float(text) * 2**30)) >= 0:
            return size
    raise ValueError(f"the variable LHGUDHI_CACHE must be off or a size in GiB, not {text!r}")


def _stamps(paths: Iterable[FilePath]) -> dict[str, list[int]]:
    """A program can restore the time of modification, but not that of the last change of status."""
    stamp = operator.attrgetter("st_size", "st_mtime_ns", "st_ctime_ns")
    return {os.fspath(path): list(stamp(os.stat(path))) for path in paths}


def _stamps_of(source: str) -> dict[str, list[int]]:
    """Of the files that a source is read from. Empty for one that is not to be kept."""
    with contextlib.suppress(OSError, ValueError):  # the reader will say what is wrong
        if source.startswith("spacy:"):
            stamps = _stamps(path.resolve() for path in spacy_vectors.model_files(source[6:]))
        else:
            stamps = _stamps([Path(source).expanduser().resolve()])
        sizes, _, changes = zip(*stamps.values())
        settled = time.time() - max(changes) / 1e9 >= SETTLED_SECONDS
        # A .npy file is mapped as it is.
        return stamps if settled and sum(sizes) >= LARGE and not source.lower().endswith(".npy") else {}
    return {}


def _is_private() -> bool:
    status = folder().stat()
    return not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o077)


def tidy(room: int, draft_seconds: float = _DRAFT_SECONDS) -> dict[Path, tuple[int, str]]:
    """Delete stale copies, and the longest unused beyond `room` bytes. Of the rest, give each size and source."""
    kept = {}
    with contextlib.suppress(OSError):
        # The user may keep other files in the folder.
        files = [*folder().glob(f"lhgudhi-{_KEY}.*"), *folder().glob(f"{_KEY}.entry")]  # the latter of 0.2.0
        files.sort(key=os.path.getmtime, reverse=True)
        for path in (file for file in files if file.suffix == ".json"):
            with contextlib.suppress(OSError, ValueError, TypeError), open(path, "rb") as file:
                about, stamps, size = json.loads(file.readline())
                if _stamps(stamps) == stamps and size <= room:
                    kept[path] = size, about
                    room -= size
        for path in files:
            if path.with_suffix(".json") not in kept:
                path.unlink(missing_ok=True)
        for draft in folder().glob(".lhgudhi-*.part"):  # of a process that was killed
            if time.time() - draft.stat().st_mtime >= draft_seconds:
                draft.unlink(missing_ok=True)
    return kept


def read_once(source: FilePath, options: object, read: Callable[[], Embedding]) -> Embedding:
    """What `read` gives, with its warnings. The `repr` of `options` must tell all else that it depends on."""
    name = os.fspath(source)
    tidy(capacity() or 2**63)  # while the cache is off, only what is stale goes
    if not capacity() or not (stamps := _stamps_of(name)):
        return read()
    key = hashlib.sha256(ascii((__version__, stamps, options)).encode()).hexdigest()[:40]
    path = folder() / f"lhgudhi-{key}.json"
    try:
        embedding, messages = _fetch(path)
    except (OSError, ValueError, EOFError, TypeError, KeyError):  # absent or damaged
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)  # the next caller may not hide them
            embedding = read()
        messages = [str(one.message) for one in caught if one.category is UserWarning]
        if embedding.metadata is None and _stamps_of(name) == stamps:
            with contextlib.suppress(OSError):
                _keep(path, embedding, messages, name, stamps)
    for message in messages:
        warnings.warn(message, stacklevel=3)
    return embedding


def _fetch(path: Path) -> tuple[Embedding, list[str]]:
    if not _is_private():
        raise PermissionError("another user could have written the entry")
    fields = json.loads(path.read_bytes().partition(b"\n")[2])
    messages, vectors = fields.pop("warnings"), np.load(path.with_suffix(".npy"), "r")
    with contextlib.suppress(OSError):
        os.utime(path)
    return Embedding(vectors=vectors, **fields, copy=False), messages


def _keep(path: Path, embedding: Embedding, messages: list[str], name: str, stamps: object) -> None:
    fields = {name: getattr(embedding, name) for name in ("words", "counts", "aliases", "metric", "columns")}
    content = json.dumps(fields | {"warnings": messages}, default=lambda array: array.tolist())
    size, about = embedding.vectors.nbytes + len(content), f"{len(embedding):,} rows of {name}"
    folder().mkdir(0o700, parents=True, exist_ok=True)
    if size > capacity() or not _is_private():
        return
    tidy(capacity() - size)
    with replacing(path) as file:
        file.write(f"{json.dumps([about, stamps, size])}\n{content}".encode())
    with replacing(path.with_suffix(".npy")) as file:
        np.save(file, embedding.vectors)
    logging.getLogger("lhgudhi").warning(
        f"lhgudhi keeps a copy of {about} in {folder()}, to read it faster; LHGUDHI_CACHE=off prevents this."
    )
