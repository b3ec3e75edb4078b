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


@contextlib.contextmanager
def _draft(target: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    # A name may have 255 bytes, and a character takes up to four.
    draft = target.with_name(f".{target.name[:24]}.{secrets.token_hex(4)}.part")
    try:
        with _drafting:
            file = _unfinished[draft] = open(draft, "xb")  # noqa: SIM115
        with file:
            yield draft, file
    finally:
        draft.unlink(missing_ok=True)
        _unfinished.pop(draft, None)


@contextlib.contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once the block has ended without an error."""
    target = check_writable(path)
    with _draft(target) as (draft, file):
        if target.exists():
            shutil.copymode(target, draft)
        yield file
        file.flush()
        os.fsync(file.fileno())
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
