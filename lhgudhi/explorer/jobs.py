"""Long computations that run once, tell how far they are, and can be cancelled."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from typing import Generic, TypeVar

from lhgudhi._runtime.blocks import observer
from lhgudhi._runtime.interrupts import stopped_at_exit

Value = TypeVar("Value")
_PATIENCE = 0.3  # seconds that a question about progress waits for the end


class _Run(threading.Thread, Generic[Value]):
    """One attempt."""

    def __init__(self, compute: Callable[[], Value]) -> None:
        super().__init__(daemon=True)
        self._compute, self.outcome = compute, Future[Value]()
        self.began = self.stage_began = time.monotonic()
        self.stage, self.done, self.count = "Preparing", 0, 0

    def run(self) -> None:
        observer.set(self._told)
        try:
            value = stopped_at_exit()(self._compute)()
            if self.outcome.set_running_or_notify_cancel():
                self.outcome.set_result(value)
        except Exception as fault:
            if self.outcome.set_running_or_notify_cancel():
                self.outcome.set_exception(fault)

    def _told(self, stage: str, done: int, count: int) -> None:
        if self.outcome.cancelled():
            raise CancelledError
        if (stage, count) == (self.stage, self.count) or self.done == self.count:  # else a part of one block
            self.stage_began = self.stage_began if done else time.monotonic()
            self.stage, self.done, self.count = stage, done, count


class Job(Generic[Value]):
    """Calling it gives its value, and waits for that if need be."""

    def __init__(self, compute: Callable[[], Value]) -> None:
        self._compute, self._lock = compute, threading.Lock()
        self._run: _Run[Value] | None = None

    def start(self, again: bool = False) -> _Run[Value]:
        """A job that failed or was cancelled stays so, unless it is started `again`."""
        with self._lock:
            if self._run is None or (again and self._run.outcome.done() and self.value is None):
                self._run = _Run(self._compute)
                self._run.start()
            return self._run

    def cancel(self) -> None:
        """It stops at its next block."""
        if self._run is not None:
            self._run.outcome.cancel()

    def __call__(self) -> Value:
        try:
            return self.start().outcome.result()
        except CancelledError:
            raise ValueError("It was cancelled.") from None

    @property
    def value(self) -> Value | None:
        """None unless it has succeeded."""
        with suppress(Exception):
            return None if self._run is None else self._run.outcome.result(0)
        return None

    def progress(self) -> dict[str, object]:
        """For front/waiting.js. Only the present stage has an estimate."""
        run = self._run
        if run is None or run.outcome.cancelled():
            return {"state": "cancelled"}
        if wait([run.outcome], _PATIENCE).done and not run.outcome.cancelled():
            fault = run.outcome.exception()
            return {"state": "failed", "fault": str(fault) or repr(fault)} if fault else {"state": "done"}
        now, done, count = time.monotonic(), run.done, run.count
        left = (now - run.stage_began) * (count / done - 1) if 0 < done < count else None
        figures = {"done": done, "count": count, "left": left, "seconds": now - run.began}
        return {"state": "running", "stage": run.stage, **figures}
