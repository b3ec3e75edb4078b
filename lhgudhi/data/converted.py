"""A large source is read once: its embedding is kept in the cache, and later mapped into memory.

An entry is a line that names the source, a line with the length and checksum of a JSON header, that header,
and the vectors from the next multiple of 64 bytes.
"""

import hashlib
import json
import mmap
import os
import time
import warnings
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.types import FilePath
from lhgudhi.data import cache
from lhgudhi.data.embedding import Embedding
from lhgudhi.readers import registry, spacy_vectors

LARGE = 2**24  # bytes; a smaller source is read about as quickly as its copy
# A clock may tick this slowly, so a younger file could change again and keep its times.
SETTLED_SECONDS = 2.0
_PROBES, _PROBE_BYTES = 32, 4096
# Windows tells when a file was made, not when its status changed, so there all of it is hashed.
_HASHES_ALL = os.name == "nt"
_MOST_HASHED = 2**30
_ALIGNMENT = 64


def read_once(source: FilePath, options: object, read: Callable[[], Embedding]) -> Embedding:
    """What `read` gives, with its warnings. The `repr` of `options` must tell all else that it depends on."""
    identity = _identity(source) if cache.capacity() else None
    if identity is None:
        return read()
    path = cache.entry("source", os.fspath(source), identity, options)
    if (kept := cache.fetch(path, _read)) is not None:
        for message in kept[1]:
            warnings.warn(message, stacklevel=3)
        return kept[0]
    embedding, messages = _with_warnings(read)
    if embedding.metadata is None and _identity(source) == identity:
        cache.keep(path, embedding.vectors.nbytes, partial(_write, os.fspath(source), embedding, messages))
    return embedding


def _with_warnings(read: Callable[[], Embedding]) -> tuple[Embedding, list[str]]:
    """Warnings are noted even if the user hides them, since the next caller may not."""
    caught: list[warnings.WarningMessage] = []
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            embedding = read()
    finally:
        for one in caught:
            warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)
    return embedding, [str(one.message) for one in caught if one.category is UserWarning]


def _files(source: FilePath) -> tuple[list[Path], list[Path]]:
    """The files that a source is read from, and the installed files that it depends on."""
    scheme, _, name = source.partition(":") if isinstance(source, str) else ("", "", "")
    if scheme == "spacy" and name:
        return spacy_vectors.model_files(name), spacy_vectors.frequency_files()
    path = Path(source).expanduser()
    # A .npy file is mapped as it is.
    if scheme in registry.SCHEMES or not path.is_file() or path.suffix.lower() == ".npy":
        return [], []
    return [path], []


def _identity(source: FilePath) -> list[object] | None:
    """What changes whenever the source does; None for one that is not to be kept."""
    try:
        own, installed = _files(source)
        statuses = [path.stat() for path in own]
        size = sum(status.st_size for status in statuses)
        if not own or size < LARGE or (_HASHES_ALL and size > _MOST_HASHED):
            return None
        if time.time() - max(status.st_ctime for status in statuses) < SETTLED_SECONDS:
            return None
        return [(str(path.resolve()), cache.stamp(path)) for path in own + installed] + [*map(_probed, own)]
    except (OSError, ValueError):  # the reader will say what is wrong
        return None


def _probed(path: Path) -> str:
    with open(path, "rb") as file:
        if _HASHES_ALL:
            return hashlib.file_digest(file, "sha256").hexdigest()
        digest, last = hashlib.sha256(), max(path.stat().st_size - _PROBE_BYTES, 0)
        for probe in range(_PROBES + 1):
            file.seek(last * probe // _PROBES)
            digest.update(file.read(_PROBE_BYTES))
        return digest.hexdigest()


def _checksum(vectors: Array) -> int:
    """Of the sums of the rows' bits, which take no longer than the memory does to deliver them."""
    return zlib.crc32(vectors.view(np.uint32).sum(axis=1, dtype=np.uint32).tobytes())


def _write(source: str, embedding: Embedding, messages: list[str], path: Path) -> None:
    vectors, counts = embedding.vectors, embedding.counts
    fields = {
        "words": embedding.words,
        "aliases": embedding.aliases,
        "counts": None if counts is None else [counts.tolist(), counts.dtype.str],
        "metric": embedding.metric,
        "vectors": [vectors.shape, vectors.dtype.str, _checksum(vectors)],
        "warnings": messages,
    }
    header = json.dumps(fields, default=int).encode()
    about = json.dumps(f"{len(vectors):,} rows of {source}")
    with replacing(path) as file:
        file.write(f"{about}\n{len(header)} {zlib.crc32(header)}\n".encode() + header)
        file.write(bytes(-file.tell() % _ALIGNMENT))
        file.write(vectors.data)


def _read(path: Path) -> tuple[Embedding, list[str]]:
    with open(path, "rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    memory.readline()
    length, checksum = map(int, memory.readline()[:40].split())
    header = memory.read(min(abs(length), len(memory)))
    if zlib.crc32(header) != checksum:
        raise ValueError("the header is damaged")
    fields = json.loads(header)
    shape, kind, checksum = fields["vectors"]
    vectors = np.frombuffer(memory, kind, offset=memory.tell() + -memory.tell() % _ALIGNMENT).reshape(shape)
    if _checksum(vectors) != checksum:
        raise ValueError("the vectors are damaged")
    counts = fields["counts"] and np.array(*fields["counts"])
    embedding = Embedding(
        fields["words"], vectors, counts, fields["aliases"], metric=fields["metric"], copy=False
    )
    return embedding, fields["warnings"]


def described(path: Path) -> str:
    """What an entry of the cache holds, for a listing."""
    try:
        with open(path, "rb") as file:
            line = file.readline(2**14)
        return "a model of senses" if line.startswith(b"PK") else str(json.loads(line))
    except (OSError, ValueError):
        return "damaged"
