"""The user's cache of converted sources: a file for each key, and a cap on their total size."""

import contextlib
import functools
import hashlib
import importlib.util
import math
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import platformdirs

from lhgudhi.version import __version__

Value = TypeVar("Value")

_GIB = 4.0
_PACKAGE = Path(__file__).parents[1]
# Those that take part in reading a source or in preparing its words.
_LIBRARIES = ["numpy", "scipy", "sklearn", "pandas", "pyarrow", "gensim", "trimesh"]
_LIBRARIES += ["spacy", "wordfreq", "simplemma", "stopwordsiso"]
# The folder may be one that the user keeps other files in.
_ENTRY = "[0-9a-f]" * 40 + ".entry"
_DRAFT = "." + "[0-9a-f]" * 24 + ".*.part"
_DRAFT_SECONDS = 3600


def folder() -> Path:
    chosen = os.environ.get("LHGUDHI_CACHE_DIR")
    root = Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("lhgudhi", appauthor=False)
    return root / "sources"


def capacity() -> int:
    """In bytes; 0 if the cache is off."""
    text = os.environ.get("LHGUDHI_CACHE") or str(_GIB)
    with contextlib.suppress(ValueError):
        size = 0.0 if text.lower() == "off" else float(text)
        if 0 <= size < math.inf:
            return int(min(size, 2**30) * 2**30)
    raise ValueError(f"the variable LHGUDHI_CACHE must be off or a size in GiB, not {text!r}")


def stamp(path: Path) -> tuple[int, ...]:
    """A program can restore the time of modification, but not that of the last change of status."""
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@functools.cache
def _software() -> bytes:
    """Our version and source, and which installation of each library there is."""
    digest = hashlib.sha256(__version__.encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    for name in _LIBRARIES:
        with contextlib.suppress(ValueError, OSError):
            if (spec := importlib.util.find_spec(name)) and spec.origin:
                digest.update(repr((name, stamp(Path(spec.origin)))).encode())
    return digest.digest()


def entry(*key: object) -> Path:
    """The file for a key, whose parts must be told in full by their `repr`."""
    return folder() / f"{hashlib.sha256(_software() + ascii(key).encode()).hexdigest()[:40]}.entry"


def _is_private() -> bool:
    status = folder().stat()
    return not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o022)


def fetch(path: Path, read: Callable[[Path], Value]) -> Value | None:
    """What an entry holds; None if it is absent or damaged, or if another user could have written it."""
    try:
        value = read(path) if _is_private() else None
    except (OSError, ValueError):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # the longest unused go first
    return value


def keep(path: Path, size: int, write: Callable[[Path], None]) -> None:
    """Add an entry of about this size, if it fits and the folder allows. `write` must be atomic."""
    if size > capacity():
        return
    with contextlib.suppress(OSError):
        folder().mkdir(0o700, parents=True, exist_ok=True)
        if not _is_private():
            return
        folder().chmod(0o700)
        path.unlink(missing_ok=True)
        _shrink(capacity() - size)
        write(path)
        path.chmod(0o600)
        _shrink(capacity())


def entries() -> dict[Path, os.stat_result]:
    """The last used first."""
    found = {}
    for path in folder().glob(_ENTRY):
        with contextlib.suppress(FileNotFoundError):  # another process was quicker
            found[path] = path.stat()
    return dict(sorted(found.items(), key=lambda item: -item[1].st_mtime_ns))


def _shrink(room: int) -> None:
    for draft in folder().glob(_DRAFT):  # left by a process that was killed
        if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
            draft.unlink(missing_ok=True)
    for path, status in entries().items():
        if (room := room - status.st_size) < 0:
            path.unlink(missing_ok=True)


def clear() -> None:
    for path in [*entries(), *folder().glob(_DRAFT)]:
        path.unlink(missing_ok=True)
