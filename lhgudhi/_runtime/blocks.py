"""Runs blocks of work, in order, on threads or on joblib's active backend."""

import contextlib
import contextvars
import functools
import math
import os
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

import joblib
import threadpoolctl

from lhgudhi._runtime import checks, cluster
from lhgudhi._runtime.arrays import slices
from lhgudhi._runtime.checkpoint import Checkpoint
from lhgudhi._runtime.interrupts import interruptible, on_threads

if TYPE_CHECKING:
    from rich.console import Console

Result = TypeVar("Result")
Shared = TypeVar("Shared")
Block = TypeVar("Block")
_THREAD_VARIABLES = "VECLIB_MAXIMUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"
# It is told each stage, with how many of how many blocks are done. It may raise, to stop the work.
observer = contextvars.ContextVar[Callable[[str, int, int], None]]("observer", default=lambda *_: None)


@dataclass(frozen=True)
class Work:
    """The options that say how a computation runs and how large it may grow."""

    field: int = 2
    max_simplices: int = checks.MAX_SIMPLICES
    max_edges: int = checks.MAX_EDGES
    block_size: int | None = None
    n_jobs: int | None = None
    verbose: bool = False
    checkpoint: Checkpoint | None = None
    max_seconds: float = checks.MAX_SECONDS

    def __post_init__(self) -> None:
        checks.prime(self.field)
        checks.integer("max_simplices", self.max_simplices, 1, 2**53)
        checks.integer("max_edges", self.max_edges, 1)
        checks.number("max_seconds", self.max_seconds)
        if self.block_size is not None:
            checks.integer("block_size", self.block_size, 1)
        if self.n_jobs is not None and checks.integer("n_jobs", self.n_jobs, -1024, 1024) == 0:
            raise ValueError("n_jobs must not be 0; -1 uses every core")

    def inner(self) -> "Work":
        """For a side computation, or one that is itself a block."""
        return replace(self, n_jobs=1, verbose=False, checkpoint=None)

    @property
    def decisive(self) -> int:
        """All that the result of a block takes from here, for a checkpoint."""
        return self.field

    @property
    def workers(self) -> int:
        if self.n_jobs is not None:
            return 1 if self.n_jobs == 1 else joblib.effective_n_jobs(self.n_jobs)
        backend, configured = joblib.parallel.get_active_backend()
        if configured not in (None, 1) or cluster.active_client():
            return joblib.effective_n_jobs(configured or -1)
        # Like NumPy, take the threads that the environment allows; inside another pool, only one.
        return 1 if backend.nesting_level else min(_allowed_threads(), joblib.cpu_count())

    def map(
        self,
        stage: str,
        function: Callable[[Shared, Block], Result],
        shared: Shared,
        blocks: Iterable[Block],
        count: int,
    ) -> Generator[Result, None, None]:
        """`function(shared, block)` for each of `count` blocks, which are drawn only as they are needed.

        In a block that begins with slices, the rest must follow from them and `shared`, or be only a hint.
        """
        run = functools.partial(self._run, function, shared, count)
        if self.checkpoint is None:
            results = run(blocks)
        else:
            results = self.checkpoint.resume(run, (stage, function.__qualname__, shared), blocks)
        with contextlib.closing(results):
            shown = progress(results, stage, count) if self.verbose and count > 1 else results
            observer.get()(stage, 0, count)
            for done, result in enumerate(shown, 1):
                observer.get()(stage, done, count)
                yield result

    def in_parts(self, function: Callable[[slice], Result], count: int, size: int) -> list[Result]:
        """`function` on slices of `count` items. For a step too short for a cluster, a checkpoint or a progress bar."""
        workers = min(self.workers, os.cpu_count() or 1) if 4 * count > size else 1
        each = math.ceil(count / (size * workers))  # parts for each thread, which then end together
        parts = slices(count, math.ceil(count / (each * workers))) if count else [slice(0, 0)]
        if workers > 1:
            with one_blas_thread():
                return list(_on_threads(function, parts, workers))
        return list(map(interruptible(function), parts))

    def status(self, stage: str) -> contextlib.AbstractContextManager[Any]:
        """A spinner, for a stage that has no blocks."""
        observer.get()(stage, 0, 0)
        return _console().status(stage) if self.verbose else contextlib.nullcontext()

    def _run(
        self, function: Callable[..., Result], shared: object, count: int, blocks: Iterable[object]
    ) -> Generator[Result, None, None]:
        if count > 1 and self.n_jobs != 1 and cluster.active_client():
            yield from cluster.results(function, shared, blocks)
            return
        workers = self.workers if count > 1 else 1
        with contextlib.ExitStack() as stack:
            if count > 1 or self.n_jobs == 1:
                stack.enter_context(one_blas_thread())
            if workers == 1:
                yield from (interruptible(function)(shared, block) for block in blocks)
                return
            if _plain_threads():
                yield from _on_threads(functools.partial(function, shared), blocks, workers)
                return
            parallel = joblib.Parallel(workers, prefer="threads", return_as="generator", batch_size=1)
            results = parallel(joblib.delayed(function)(shared, block) for block in blocks)
            try:
                for result in results:  # noqa: UP028 (yield from would close them itself)
                    yield result
            except GeneratorExit:
                # Stopping early is no cause for joblib's warning.
                with warnings.catch_warnings(action="ignore"):
                    results.close()
                raise


def _plain_threads() -> bool:
    """Whether the user left joblib's backend to us, or asked for threads."""
    backend = joblib.parallel.get_active_backend(prefer="threads")[0]
    return isinstance(backend, joblib.parallel.ThreadingBackend)


def _on_threads(
    function: Callable[[Block], Result], blocks: Iterable[Block], workers: int
) -> Generator[Result, None, None]:
    """joblib polls for results every 10 ms, which is longer than many of our blocks take."""

    def alone(block: Block) -> Result:
        with joblib.parallel_config(backend=joblib.parallel.SequentialBackend(nesting_level=1)):
            return function(block)

    return on_threads((functools.partial(alone, block) for block in blocks), workers)


def _allowed_threads() -> int:
    limits = [library["num_threads"] for library in _blas().info()]
    if not limits:  # threadpoolctl does not see Accelerate, which NumPy uses on macOS
        settings = (os.environ.get(name, "").split(",")[0].strip() for name in _THREAD_VARIABLES)
        limits = [int(setting) for setting in settings if setting.isdecimal() and int(setting)]
    return min(limits, default=joblib.cpu_count())


def _console() -> "Console":
    from rich.console import Console

    return Console(stderr=True)


def progress(items: Iterable[Result], stage: str, count: int) -> Iterable[Result]:
    from rich.progress import track

    console = _console()
    shown = console.is_terminal or console.is_jupyter
    return track(items, stage, count, console=console, transient=True, disable=not shown)


_limiting = threading.Lock()


@contextlib.contextmanager
def one_blas_thread() -> Iterator[None]:
    """Our threads replace those of the matrix products. The limit is global, and only its setter can lift it."""
    with contextlib.ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(_blas().limit(limits=1))
        yield


@functools.cache
def _blas() -> threadpoolctl.ThreadpoolController:
    return threadpoolctl.ThreadpoolController().select(user_api="blas")
