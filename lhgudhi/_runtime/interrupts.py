"""Lets Ctrl-C through during a long compiled call. Python hears it only on the main thread, between calls."""

import contextvars
import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def interruptible(job: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The job, run beside the main thread. After Ctrl-C it is left to finish unheard, or to end with the process."""

    @functools.wraps(job)
    def beside(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        if threading.current_thread() is not threading.main_thread():
            return job(*args, **options)
        outcome: Future[Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(job(*args, **options))
            except BaseException as fault:
                outcome.set_exception(fault)

        worker = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
        worker.start()
        while worker.is_alive():
            worker.join(0.2)  # on Windows, an endless wait is deaf too
        return outcome.result()

    return beside
