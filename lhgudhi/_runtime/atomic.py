"""Writes files whole or not at all."""

import contextlib
import glob
import os
import secrets
import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from lhgudhi._runtime.types import FilePath

_unfinished: dict[Path, IO[bytes]] = {}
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
    # Only a trial shows what Windows allows: it has access lists, and locks a file that a spreadsheet has open.
    try:
        if target.exists():
            os.close(os.open(target, os.O_WRONLY))
        with _draft(target):
            pass
    except PermissionError:
        raise PermissionError(
            f"cannot write {path}: access is denied, or another program has it open"
        ) from None
    return target


def _draft_prefix(target: Path) -> str:
    return f".{target.name[:24]}."  # a name may have 255 bytes, and a character takes up to four


def _lock(file: IO[bytes]) -> None:
    """A lock ends with its process, however that ends. Windows needs none: it deletes no open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _discard_abandoned(target: Path) -> None:
    """Delete the drafts of this target that a killed process left."""
    for draft in target.parent.glob(glob.escape(_draft_prefix(target)) + "[0-9a-f]" * 8 + ".part"):
        with contextlib.suppress(OSError):
            # An empty draft may be about to be locked.
            if draft.is_file() and draft.stat().st_size and draft not in _unfinished:
                with open(draft, "r+b") as file:
                    _lock(file)
                draft.unlink()


@contextlib.contextmanager
def _draft(target: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    draft = target.with_name(f"{_draft_prefix(target)}{secrets.token_hex(4)}.part")
    try:
        with _drafting:
            file = _unfinished[draft] = open(draft, "xb")  # noqa: SIM115
        with file:
            with contextlib.suppress(OSError):  # some network drives have no locks
                _lock(file)
            yield draft, file
    finally:
        draft.unlink(missing_ok=True)
        _unfinished.pop(draft, None)


@contextlib.contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended without an error."""
    target = check_writable(path)
    _discard_abandoned(target)
    with _draft(target) as (draft, file):
        if target.exists():
            shutil.copymode(target, draft)
        yield file
        file.flush()
        os.fsync(file.fileno())
        if sys.platform == "win32":  # it renames no open file; elsewhere the lock is held to the end
            file.close()
        os.replace(draft, target)


@contextlib.contextmanager
def unfinished_discarded() -> Iterator[None]:
    """For a process that exits inside the block without unwinding its threads: none can start another draft."""
    with _drafting:
        for draft, file in list(_unfinished.items()):
            with contextlib.suppress(OSError):
                file.close()  # Windows deletes no open file
            with contextlib.suppress(OSError):
                draft.unlink()
        yield
