"""Writes files whole or not at all."""

import contextlib
import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from lhgudhi._runtime.types import FilePath

_unfinished: set[Path] = set()
_drafting = threading.Lock()


def check_writable(path: FilePath) -> Path:
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: its folder does not exist")
    if not os.access(target.parent, os.W_OK) or (
        target.exists() and not (target.is_file() and os.access(target, os.W_OK))
    ):
        raise PermissionError(f"cannot write {path}: it is read-only, or not an ordinary file")
    return target


@contextlib.contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended without an error."""
    target = check_writable(path)
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with _drafting:
            _unfinished.add(draft)
            file = open(draft, "xb")  # noqa: SIM115
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
        _unfinished.discard(draft)


@contextlib.contextmanager
def unfinished_discarded() -> Iterator[None]:
    """For a process that exits inside the block without unwinding its threads: none can start another draft."""
    with _drafting:
        for draft in list(_unfinished):
            with contextlib.suppress(OSError):
                draft.unlink()
        yield
