"""Keeps compiled kernels in the user's cache folder, under a hash of the source that they are built from.

numba's own cache lies inside the package, where pip leaves it behind, and it notices a change only in a
kernel's own file, not in the helpers that are compiled into it. Its shared index can also be left damaged,
or point at the code of another processor. Here each compiled signature is one file with a checksum.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from lhgudhi._runtime.atomic import replacing
from lhgudhi._runtime.folders import cache_root

# Kernels stand only in these layers, which import from no other.
COMPILED_LAYERS = "_runtime", "geometry", "topology"
_PACKAGE = Path(__file__).parents[1]
_PATIENCE = 30  # seconds
_KEPT_SECONDS = 30 * 86_400
awaited: dict[str, subprocess.Popen[bytes]] = {}  # kernels that another process is compiling


def source_hash() -> str:
    digest = hashlib.sha256(numba.__version__.encode())
    for layer in COMPILED_LAYERS:
        for path in sorted((_PACKAGE / layer).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:20]


@functools.cache
def folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    root = Path(chosen) / "lhgudhi" if chosen else cache_root()
    return root / "kernels" / source_hash()


def prune() -> None:
    """Delete the kernels of other versions that nothing was added to for a month."""
    with contextlib.suppress(OSError):
        for other in folder().parent.iterdir():
            if other != folder() and time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other)


class KernelCache(caching.NullCache):
    """A file that cannot be read is compiled again. A folder that cannot be written is still read."""

    def __init__(self, function: Any) -> None:
        self.name = f"{function.__module__}.{function.__qualname__}"

    def _path(self, sig: Any, codegen: Any) -> Path:
        key = sig, codegen.magic_tuple(), sys.implementation.cache_tag  # the tuple names the processor
        return folder() / f"{self.name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}.nbc"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        path, process = self._path(sig, target_context.codegen()), awaited.pop(self.name, None)
        end = time.monotonic() + _PATIENCE
        while process and process.poll() is None and not path.exists() and time.monotonic() < end:
            time.sleep(0.02)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        checksum, saved = content[:32], content[32:]
        if hashlib.sha256(saved).digest() != checksum:
            return None
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(saved))

    def save_overload(self, sig: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses in this process
            return
        saved = serialize.dumps(compiled._reduce())
        with contextlib.suppress(OSError):
            folder().mkdir(parents=True, exist_ok=True)
            with replacing(self._path(sig, compiled.codegen)) as file:
                file.write(hashlib.sha256(saved).digest() + saved)
