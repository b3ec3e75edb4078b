"""Runs blocks of work, in order, on threads or on joblib's active backend."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import joblib
import threadpoolctl

from lhgudhi.runtime import checks

Result = TypeVar("Result")


@dataclass(frozen=True)
class Work:
    """The options that say how a computation runs and how large it may grow."""

    field: int = 2
    max_simplices: int = checks.MAX_SIMPLICES
    max_edges: int = checks.MAX_EDGES
    block_size: int | None = None
    n_jobs: int | None = None
    verbose: bool = False

    def __post_init__(self) -> None:
        checks.prime(self.field)
        checks.integer("max_simplices", self.max_simplices, 1, 2**53)
        checks.integer("max_edges", self.max_edges, 1)
        if self.block_size is not None:
            checks.integer("block_size", self.block_size, 1)
        if self.n_jobs is not None and checks.integer("n_jobs", self.n_jobs, -1024, 1024) == 0:
            raise ValueError("n_jobs must not be 0; -1 uses every core")

    def inner(self) -> "Work":
        """For a side computation, or one that is itself a block."""
        return replace(self, n_jobs=1, verbose=False)

    def map(
        self, stage: str, function: Callable[..., Result], shared: Any, blocks: Iterable[Any], count: int
    ) -> Iterator[Result]:
        """`function(shared, block)` for each of `count` blocks, which are drawn only as they are needed."""
        workers = 1 if count <= 1 else joblib.effective_n_jobs(self.n_jobs)
        with contextlib.ExitStack() as stack:
            if self.n_jobs is not None or workers > 1:
                stack.enter_context(_libraries().limit(limits=1, user_api="blas"))
            if workers == 1:
                results: Iterable[Result] = (function(shared, block) for block in blocks)
            else:
                parallel = joblib.Parallel(self.n_jobs, prefer="threads", return_as="generator", batch_size=1)
                results = parallel(joblib.delayed(function)(shared, block) for block in blocks)
            yield from progress(results, stage, count) if self.verbose and count > 1 else results


def progress(items: Iterable[Result], stage: str, count: int) -> Iterable[Result]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    shown = console.is_terminal or console.is_jupyter
    return track(items, stage, count, console=console, transient=True, disable=not shown)


@functools.cache
def _libraries() -> threadpoolctl.ThreadpoolController:
    return threadpoolctl.ThreadpoolController()
