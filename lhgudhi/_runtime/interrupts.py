"""Lets Ctrl-C through during a long compiled call. Python hears it only on the main thread, between calls."""

import atexit
import contextlib
import contextvars
import ctypes
import functools
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_GRACE = 2.0  # seconds
_busy: list[int] = []  # the daemon threads that are inside a job


@contextlib.contextmanager
def stopped_at_exit() -> Iterator[None]:
    """For a job on a daemon thread. One that returns from GUDHI while Python shuts down aborts the process."""
    _busy.append(threading.get_ident())
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # forked inside the job
            _busy.remove(threading.get_ident())


@atexit.register
def _stop_jobs() -> None:
    """Each job ends when its compiled call does. A call that outlasts the grace will hardly end during the exit."""
    for thread in set(_busy):
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))
    deadline = time.monotonic() + _GRACE
    while _busy and time.monotonic() < deadline:
        time.sleep(0.01)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_busy.clear)


class _Worker(threading.Thread):
    """Kept between jobs, since starting a thread costs more than a small job. No executor's are daemons."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self.start()

    def run(self) -> None:
        for job, outcome in iter(self.jobs.get, None):
            try:
                outcome.set_result(stopped_at_exit()(job)())
            except BaseException as fault:
                outcome.set_exception(fault)
            del job, outcome


_idle: list[_Worker] = []


def interruptible(job: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The job, run beside the main thread. After Ctrl-C it is left to finish unheard, or to end with the process."""

    @functools.wraps(job)
    def beside(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        if threading.current_thread() is not threading.main_thread():
            with stopped_at_exit():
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
