"""Lets Ctrl-C through during a long compiled call. Python hears it only on the main thread, between calls."""

import contextvars
import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Worker(threading.Thread):
    """Kept between jobs, since starting a thread costs more than a small job. No executor's are daemons."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self.start()

    def run(self) -> None:
        for job, outcome in iter(self.jobs.get, None):
            try:
                outcome.set_result(job())
            except BaseException as fault:
                outcome.set_exception(fault)
            del job, outcome


_idle: list[_Worker] = []


def interruptible(job: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The job, run beside the main thread. After Ctrl-C it is left to finish unheard, or to end with the process."""

    @functools.wraps(job)
    def beside(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        if threading.current_thread() is not threading.main_thread():
            return job(*args, **options)
        worker = _idle.pop() if _idle else _Worker()
        if not worker.is_alive():  # after a fork
            worker = _Worker()
        outcome: Future[Result] = Future()
        worker.jobs.put((functools.partial(contextvars.copy_context().run, job, *args, **options), outcome))
        try:
            while not outcome.done():
                wait([outcome], 0.2)  # on Windows, an endless wait is deaf too
        except BaseException:
            worker.jobs.put(None)
            raise
        _idle.append(worker)
        return outcome.result()

    return beside
