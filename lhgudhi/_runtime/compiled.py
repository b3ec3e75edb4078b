"""How kernels are compiled: lazily, without the GIL, cached on disk, and with one notice."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numba
from numba.core import codegen, compiler, event
from numba.core.compiler_lock import global_compiler_lock

from lhgudhi._runtime import kernel_cache

Compiled = Callable[..., Any]
_numba: Any = numba
# Kernels allocate nothing, so they can do without reference counts, which cost more than our inner loops.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


@contextlib.contextmanager
def _jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for debugging the user's own functions. Ours cannot run as plain Python."""
    with global_compiler_lock:
        disabled, _numba.config.DISABLE_JIT = _numba.config.DISABLE_JIT, 0
        try:
            yield
        finally:
            _numba.config.DISABLE_JIT = disabled


class _Unfinished(codegen.JITCodeLibrary):
    """A helper's code is only linked into kernels. numba would also optimise and emit it at each level of calls."""

    codegen: Any = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _HelperCompiler(compiler.Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Unfinished(target.codegen(), "helper"), *rest)


def _njit(function: Compiled, **options: object) -> Any:
    with _jit_enabled():
        compiled = _numba.njit(function, **options)
    if _numba.config.DISABLE_JIT:  # numba's own helpers heed the switch while they are compiled into ours
        compiled.compile = _jit_enabled()(compiled.compile)
    return compiled


def kernel(function: Compiled) -> Compiled:
    """A compiled function that Python may call."""
    compiled = _njit(function, nogil=True, **_OPTIONS)
    compiled._cache = kernel_cache.KernelCache(function)
    return compiled


def _inner(function: Compiled, **options: bool) -> Compiled:
    compiled = _njit(function, no_cpython_wrapper=True, pipeline_class=_HelperCompiler, **options, **_OPTIONS)
    typed = compiled.get_call_template
    # numba would compile it again for each constant that it is called with.
    compiled.get_call_template = lambda args, named: typed(tuple(map(_numba.types.unliteral, args)), named)
    return compiled


def helper(function: Compiled) -> Compiled:
    """A compiled function that only kernels call."""
    return _inner(function, forceinline=True)


def unordered(function: Compiled) -> Compiled:
    """A helper on finite numbers whose sums may be taken in any order, so that they become vector instructions."""
    return _inner(function, fastmath=True)


def subroutine(function: Compiled) -> Compiled:
    """A helper that is too large to copy into each of its callers."""
    return _inner(function)


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and str(started.data["dispatcher"].py_func.__module__).startswith("lhgudhi."):
            self.said = True
            kernel_cache.prune()
            log.warning(
                "lhgudhi is compiling the kernels that this needs; later runs load them from a cache."
            )

    def on_end(self, ended: Any) -> None:
        pass


log = logging.getLogger("lhgudhi")
event.register("numba:compile", _CompileNotice())
