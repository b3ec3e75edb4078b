"""Lets Ctrl-C through during a long compiled call. Python hears it only on the main thread, between calls."""

import atexit
import contextlib
import contextvars
import ctypes
import functools
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_GRACE = 2.0  # seconds
_busy: list[int] = []  # the daemon threads that are inside a job
_idle: "list[_Worker]" = []
_Jobs = SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]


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
    os.register_at_fork(after_in_child=_idle.clear)


class _Worker(threading.Thread):
    """Kept between uses, since starting a thread costs more than a small job. No executor's are daemons."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.queues: SimpleQueue[_Jobs | None] = SimpleQueue()
        self.start()

    def run(self) -> None:
        for jobs in iter(self.queues.get, None):
            for job, outcome in iter(jobs.get, None):
                try:
                    if outcome.set_running_or_notify_cancel():
                        outcome.set_result(stopped_at_exit()(job)())
                except BaseException as fault:
                    outcome.set_exception(fault)
                del job, outcome


def _idle_worker() -> _Worker:
    try:
        return _idle.pop()
    except IndexError:
        return _Worker()


def _awaited(outcome: Future[Result]) -> Result:
    while not outcome.done():
        wait([outcome], 0.2)  # on Windows, an endless wait is deaf too
    return outcome.result()


def on_threads(tasks: Iterable[Callable[[], Result]], count: int) -> Generator[Result, None, None]:
    """The results in order. After Ctrl-C, running tasks are left to finish unheard, or to end with the process."""
    workers, jobs, pending = [_idle_worker() for _ in range(count)], _Jobs(), deque[Future[Result]]()
    try:
        for worker in workers:
            worker.queues.put(jobs)
        for task in tasks:
            pending.append(Future())
            jobs.put((functools.partial(contextvars.copy_context().run, task), pending[-1]))
            if len(pending) > 2 * count:
                yield _awaited(pending.popleft())
        while pending:
            yield _awaited(pending.popleft())
    except BaseException:
        for outcome in pending:
            outcome.cancel()
        for worker in workers:
            worker.queues.put(None)
        raise
    finally:
        for _ in workers:
            jobs.put(None)
    _idle.extend(workers)


def interruptible(job: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The job, run beside the main thread."""

    @functools.wraps(job)
    def beside(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        if threading.current_thread() is not threading.main_thread():
            with stopped_at_exit():
                return job(*args, **options)
        (result,) = on_threads([functools.partial(job, *args, **options)], 1)
        return result

    return beside
