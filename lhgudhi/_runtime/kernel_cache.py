"""Keeps compiled kernels in the user's cache folder, under a hash of the source that they are built from.

numba's own cache lies inside the package, where pip leaves it behind, and it notices a change only in a
kernel's own file, not in the helpers that are compiled into it.
"""

import contextlib
import functools
import hashlib
import os
import shutil
import time
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching

# Kernels stand only in these layers, which import from no other.
COMPILED_LAYERS = "_runtime", "geometry", "topology"
_PACKAGE = Path(__file__).parents[1]
_KEPT_SECONDS = 30 * 86_400


def source_hash() -> str:
    digest = hashlib.sha256(numba.__version__.encode())
    for layer in COMPILED_LAYERS:
        for path in sorted((_PACKAGE / layer).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:20]


@functools.cache
def folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    root = Path(chosen) / "lhgudhi" if chosen else platformdirs.user_cache_path("lhgudhi", appauthor=False)
    return root / "kernels" / source_hash()


def prune() -> None:
    """Delete the kernels of other versions that nothing was added to for a month."""
    with contextlib.suppress(OSError):
        for other in folder().parent.iterdir():
            if other != folder() and time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other)


class _Locator(caching._CacheLocator):
    def __init__(self, function: Any, file: str) -> None:
        self._py_file, self.module = file, function.__module__

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(folder())

    def get_source_stamp(self) -> str:
        return folder().name

    def get_disambiguator(self) -> str:
        return str(self.module)


class _Files(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # type: ignore[list-item]


class KernelCache(caching.FunctionCache):
    """A folder that cannot be written, as in a read-only image, is still read."""

    _impl_class = _Files

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with contextlib.suppress(OSError):
            return super().load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(sig, data)
