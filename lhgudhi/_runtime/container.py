"""The file of saved results and checkpoints: a zip of one JSON manifest and NumPy arrays. None of it is code.

The manifest lists elements as `[type, version, body]`, each after its parts; `[n]` refers to the n-th.
Arrays, lists, tuples and dicts are known here. `lhgudhi.storage` says how classes become records.
"""

import contextlib
import io
import itertools
import json
import os
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.types import FilePath
from lhgudhi.version import __version__

FORMAT = 2
MANIFEST = "lhgudhi.json"
# What a file holds has a type only once it is read.
Stored: TypeAlias = Any
Fields: TypeAlias = dict[str, Stored]
_PLAIN_TYPES = "array", "texts", "index", "dict", "list", "tuple"
_PLAIN_VERSION = 1


class Record(NamedTuple):
    """An object as it is stored. Format 1 had no versions, so its records have version 0."""

    type: str
    version: int
    fields: Fields


class TooNew(Exception):
    """A later release wrote this. The message says what is not understood."""


def write(path: FilePath, content: object, describe: Callable[[object], Record | None] | None = None) -> None:
    """Write whole or not at all. `describe` gives the records of the objects that it knows."""
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        writer = _Writer(archive, describe)
        top = writer.encode(content)
        manifest = {"format": FORMAT, "lhgudhi": __version__, "content": top, "objects": writer.elements}
        archive.writestr(MANIFEST, json.dumps(manifest), zipfile.ZIP_DEFLATED)


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, describe: Callable[[object], Record | None] | None) -> None:
        self.archive, self.describe = archive, describe
        self.elements: list[tuple[str, int, Stored]] = []
        # Each value is held, or a later one could take its id.
        self.places: dict[int, tuple[int, object]] = {}

    def encode(self, value: object) -> Stored:
        """Numbers and text stand as they are. Any other value is stored once, and referred to by its place."""
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, os.PathLike) or callable(value):
            return str(value)
        if id(value) not in self.places:
            element = self._element(value)
            self.places[id(value)] = len(self.elements), value
            self.elements.append(element)
        return [self.places[id(value)][0]]

    def _element(self, value: object) -> tuple[str, int, Stored]:
        if self.describe and (record := self.describe(value)):
            return (
                record.type,
                record.version,
                {key: self.encode(item) for key, item in record.fields.items()},
            )
        kind, body = self._plain(value)
        return kind, _PLAIN_VERSION, body

    def _plain(self, value: object) -> tuple[str, Stored]:
        if isinstance(value, np.ndarray):
            name = f"{len(self.archive.filelist)}.npy"
            with self.archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, value, allow_pickle=False)
            return "array", [name, self.archive.getinfo(name).CRC]
        if isinstance(value, dict) and _is_index(value):
            return "index", [self.encode(list(value)), self.encode(np.fromiter(value.values(), np.int64))]
        if isinstance(value, dict):
            return "dict", [[self.encode(key), self.encode(item)] for key, item in value.items()]
        if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
            # NumPy's own strings would pad every word to the longest, and lose a final NUL.
            letters = np.frombuffer("".join(value).encode("utf-8", "surrogatepass"), np.uint8)
            lengths = np.fromiter(map(len, value), np.uint32)
            return "texts", [self.encode(letters), self.encode(lengths)]
        if isinstance(value, list | tuple | range):
            return "tuple" if isinstance(value, tuple) else "list", [self.encode(item) for item in value]
        raise TypeError(f"lhgudhi saves its own results, not a {type(value).__name__}")


def _is_index(mapping: dict[object, object]) -> bool:
    """Whether it maps words to rows."""
    return bool(mapping) and all(
        isinstance(word, str) and (type(row) is int or isinstance(row, np.integer)) and 0 <= row < 2**63
        for word, row in mapping.items()
    )


def read(
    path: FilePath, restore: Callable[[Record], object] | None = None, max_bytes: int = checks.MAX_BYTES
) -> Stored:
    """What `write` was given. `restore` turns records into objects; without it they count as damage."""
    with open(Path(path).expanduser(), "rb") as file:
        with _explained(path):
            archive = zipfile.ZipFile(file)
        if (size := sum(member.file_size for member in archive.infolist())) > max_bytes:
            raise checks.BudgetError(
                f"{path} is damaged, or unpacks to {size:,} bytes, more than max_bytes={max_bytes:,}"
            )
        with _explained(path):
            manifest, reader = _manifest(archive), _Reader(archive, restore)
            for element in manifest["objects"]:
                reader.add(*element)
            return reader.decode(manifest["content"])


def saved_kind(path: FilePath) -> str:
    """The type of what a file holds."""
    with _explained(path), zipfile.ZipFile(path) as archive:
        return str(_manifest(archive)["objects"][-1][0])


def _manifest(archive: zipfile.ZipFile) -> Fields:
    manifest: Fields = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise TooNew(f"format {manifest['format']}, by lhgudhi {manifest['lhgudhi']}")
    if manifest["format"] == 1:
        manifest["objects"] = [(kind, 0, body) for kind, body in manifest["objects"]]
    return manifest


@contextlib.contextmanager
def _explained(path: FilePath) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except TooNew as fault:
        raise ValueError(f"{path} is too new for lhgudhi {__version__} ({fault}): upgrade lhgudhi") from None
    except Exception as fault:  # each decompressor and parser has errors of its own
        raise ValueError(f"{path} is not a saved lhgudhi result, or is damaged ({fault})") from None


class _Reader:
    def __init__(self, archive: zipfile.ZipFile, restore: Callable[[Record], object] | None) -> None:
        self.archive, self.restore = archive, restore
        self.values: list[Stored] = []

    def decode(self, item: Stored) -> Stored:
        return self.values[item[0]] if isinstance(item, list) else item

    def add(self, kind: str, version: int, body: Stored) -> None:
        if kind in _PLAIN_TYPES:
            if version > _PLAIN_VERSION:
                raise TooNew(f"version {version} of {kind}")
            self.values.append(self._plain(kind, body))
        elif self.restore:
            fields = {key: self.decode(item) for key, item in body.items()}
            self.values.append(self.restore(Record(kind, version, fields)))
        else:
            raise ValueError(f"it holds a {kind}")

    def _plain(self, kind: str, body: Stored) -> Stored:
        if kind == "array":
            name, checksum = body
            if checksum != self.archive.getinfo(name).CRC:
                raise ValueError(f"the array {name} was changed")
            # Reading it whole checks the sum before NumPy believes its header.
            return np.lib.format.read_array(io.BytesIO(self.archive.read(name)), allow_pickle=False)
        if kind == "texts":
            letters, lengths = map(self.decode, body)
            text = letters.tobytes().decode("utf-8", "surrogatepass")
            starts = itertools.accumulate(lengths.tolist(), initial=0)
            return [text[start:end] for start, end in itertools.pairwise(starts)]
        if kind == "index":
            words, rows = map(self.decode, body)
            return dict(zip(words, rows.tolist(), strict=True))
        if kind == "dict":
            return {self.decode(key): self.decode(item) for key, item in body}
        return (list if kind == "list" else tuple)(map(self.decode, body))
