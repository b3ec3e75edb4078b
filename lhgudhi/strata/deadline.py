"""One limit of time for all the stages of a fit."""

import contextlib
import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from lhgudhi._runtime.blocks import Work
from lhgudhi.topology.effort import TooSlow


@dataclass(frozen=True)
class Deadline(Work):
    """Gives up once `max_seconds` have passed, or as soon as the blocks of a stage show that they will."""

    end: float = np.inf

    @classmethod
    def of(cls, work: Work) -> "Deadline":
        options = {field.name: getattr(work, field.name) for field in fields(Work)}
        # No neighbourhood graph is built here, only a few pairs for each point.
        options["max_edges"] = 2**53
        return cls(**options, end=time.time() + work.max_seconds)

    def map(
        self, stage: str, function: Callable[..., Any], shared: Any, blocks: Iterable[Any], count: int
    ) -> Generator[Any, None, None]:
        with contextlib.closing(super().map(stage, function, shared, blocks, count)) as results:
            for done, result in enumerate(results):
                now = time.time()
                if done == 0:
                    start = now  # the first block may compile
                left = (now - start) / done * (count - 1 - done) if now - start > 3 else 0
                if now + left > self.end:
                    raise TooSlow(
                        f"the links of this cloud would take more than max_seconds={self.max_seconds:g} "
                        f"({stage.lower()}): use fewer points, or raise max_seconds"
                    )
                yield result
