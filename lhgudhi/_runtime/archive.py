"""The saved format: a zip of one JSON manifest and plain NumPy arrays. Nothing in it is code.

The tags given to `storable`, and the attribute names of those classes, are the format. Changing one needs a
new FORMAT and a migration in `load`.
"""

import contextlib
import io
import json
import os
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from lhgudhi._runtime import checks
from lhgudhi._runtime.atomic import replacing
from lhgudhi.version import __version__

FORMAT = 1
MANIFEST = "lhgudhi.json"
_CLASSES: dict[str, Any] = {}
_TAGS: dict[type, str] = {}
Class = TypeVar("Class", bound=type)


def storable(tag: str) -> Callable[[Class], Class]:
    """Let a class be saved: by its attributes, or by `_state()` and `_from_state(state)` if it has them."""

    def register(cls: Class) -> Class:
        _CLASSES[tag], _TAGS[cls] = cls, tag
        return cls

    return register


def save(result: Any, path: Any) -> None:
    """Write a result, a fitted estimator or an embedding to one file, whole or not at all. `load` reads it."""
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        writer = _Writer(archive)
        content = writer.encode(result)
        manifest = {"format": FORMAT, "lhgudhi": __version__, "content": content, "objects": writer.objects}
        archive.writestr(MANIFEST, json.dumps(manifest), zipfile.ZIP_DEFLATED)


class _Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.objects: list[Any] = []
        self.places: dict[int, tuple[int, Any]] = {}

    def encode(self, value: Any) -> Any:
        """Plain values stand as they are. Any other is stored once, and referred to by its place."""
        value = value.item() if isinstance(value, np.generic) else value
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, os.PathLike) or (callable(value) and type(value) not in _TAGS):
            return str(value)
        if id(value) not in self.places:
            stored = self._store(value)
            self.places[id(value)] = len(self.objects), value
            self.objects.append(stored)
        return [self.places[id(value)][0]]

    def _store(self, value: Any) -> list[Any]:
        if type(value) in _TAGS:
            state = (
                value._asdict()
                if hasattr(value, "_asdict")
                else getattr(value, "_state", lambda: vars(value))()
            )
            return [_TAGS[type(value)], {name: self.encode(item) for name, item in state.items()}]
        if isinstance(value, np.ndarray):
            name = f"{len(self.archive.filelist)}.npy"
            with self.archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, value, allow_pickle=False)
            return ["array", [name, self.archive.getinfo(name).CRC]]
        if isinstance(value, dict):
            return ["dict", [[self.encode(key), self.encode(item)] for key, item in value.items()]]
        if isinstance(value, list | tuple | range):
            return ["tuple" if isinstance(value, tuple) else "list", [self.encode(item) for item in value]]
        raise TypeError(f"lhgudhi saves its own results, not a {type(value).__name__}")


def load(path: Any, max_bytes: int = checks.MAX_BYTES) -> Any:
    with open(Path(path).expanduser(), "rb") as file:
        with _damaged(path):
            archive = zipfile.ZipFile(file)
        if (size := sum(member.file_size for member in archive.infolist())) > max_bytes:
            raise checks.BudgetError(
                f"{path} is damaged, or unpacks to {size:,} bytes, more than max_bytes={max_bytes:,}"
            )
        with _damaged(path):
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] == FORMAT:
                return _decode(archive, manifest)
            origin = f"format {manifest['format']}, by lhgudhi {manifest['lhgudhi']}"
    raise ValueError(f"{path} was saved in {origin}; this version reads format {FORMAT}, so upgrade lhgudhi")


def saved_kind(path: Path) -> str:
    """The tag of what a file holds, which is stored after its parts."""
    with _damaged(path), zipfile.ZipFile(path) as archive:
        return str(json.loads(archive.read(MANIFEST))["objects"][-1][0])


@contextlib.contextmanager
def _damaged(path: Any) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as fault:  # each decompressor and parser has errors of its own
        raise ValueError(f"{path} is not a saved lhgudhi result, or is damaged ({fault})") from None


def _decode(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> Any:
    objects: list[Any] = []

    def value(item: Any) -> Any:
        return objects[item[0]] if isinstance(item, list) else item

    for tag, body in manifest["objects"]:
        if tag == "array":
            if body[1] != archive.getinfo(body[0]).CRC:
                raise ValueError(f"the array {body[0]} was changed")
            # Reading it whole checks the sum before NumPy believes its header.
            objects.append(np.lib.format.read_array(io.BytesIO(archive.read(body[0])), allow_pickle=False))
        elif tag == "dict":
            objects.append({value(key): value(item) for key, item in body})
        elif tag in ("list", "tuple"):
            objects.append((list if tag == "list" else tuple)(map(value, body)))
        else:
            objects.append(_restore(_CLASSES[tag], {name: value(item) for name, item in body.items()}))
    return value(manifest["content"])


def _restore(cls: Any, state: dict[str, Any]) -> Any:
    if hasattr(cls, "_from_state"):
        return cls._from_state(state)
    if issubclass(cls, tuple):
        return cls(**state)
    restored = cls.__new__(cls)
    vars(restored).update(state)
    return restored


class Constructed:
    """For classes that are saved as the arguments of their constructor, which then checks them again."""

    _arguments: tuple[str, ...]

    def _state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._arguments}

    @classmethod
    def _from_state(cls, state: dict[str, Any]) -> Any:
        return cls(**state)
