"""Keeps finished blocks on disk, so that a long run can resume.

A block is filed under a hash of what it is computed from. Its place in the run would not do: under other
limits, an automatic scale takes other steps. A named tuple comes back as a plain one.
"""

import collections
import contextlib
import functools
import hashlib
import itertools
import json
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from lhgudhi._runtime import container, export
from lhgudhi.version import __version__

# These options decide whether and how fast a block is computed, never what it holds.
FREE_OPTIONS = "n_jobs", "verbose", "checkpoint", "max_simplices", "max_edges", "max_seconds"


def fingerprint(value: object) -> str:
    """A hash that is the same in every process, whatever has been cached on the value."""
    kind = type(value)
    digest = hashlib.sha256()
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        digest.update(f"{value.dtype}{value.shape}".encode())
        digest.update(np.ascontiguousarray(value).data)
    elif isinstance(value, np.generic):
        return fingerprint(value.item())
    elif isinstance(value, str | int | float | slice | None):
        digest.update(ascii(value).encode())
    elif isinstance(value, tuple | list):
        digest.update(f"[{','.join(map(fingerprint, value))}]".encode())
    elif isinstance(value, dict):
        return fingerprint(list(value.items()))
    elif hasattr(value, "decisive"):
        return fingerprint(value.decisive)
    elif kind.__module__.startswith("lhgudhi.") and hasattr(value, "__dict__"):
        cached = [
            name for name in vars(value) if isinstance(getattr(kind, name, 0), functools.cached_property)
        ]
        names = sorted(vars(value).keys() - {*cached, *FREE_OPTIONS})
        return fingerprint([kind.__name__, {name: vars(value)[name] for name in names}])
    else:
        return joblib.hash(value)
    return digest.hexdigest()


def _without_hints(block: object) -> object:
    """A block that begins with slices is known by them. What follows may vary with the timing of threads."""
    if isinstance(block, tuple) and isinstance(block[0], slice):
        return [part for part in block if isinstance(part, slice)]
    return block


class Checkpoint:
    def __init__(self, folder: Any, parameters: dict[str, Any], data: Iterable[Any]) -> None:
        self.folder = Path(folder).expanduser()
        identity = export.plain(
            {"data": fingerprint(list(data)), "lhgudhi version": __version__} | parameters
        )
        self.folder.mkdir(parents=True, exist_ok=True)
        manifest = self.folder / "checkpoint.json"
        if not any(self.folder.glob("block-*.lhg")):  # so a call that was refused has claimed nothing
            export.write_json(identity, manifest)
        try:
            earlier = dict(json.loads(manifest.read_bytes()))
        except (OSError, ValueError, TypeError):
            raise ValueError(f"the checkpoint in {folder} is damaged: use a new folder") from None
        if changed := [name for name in identity | earlier if identity.get(name) != earlier.get(name)]:
            raise ValueError(
                f"the checkpoint in {folder} was made from other data or parameters ({', '.join(changed)} changed): "
                "use a new folder"
            )

    def resume(
        self, run: Callable[[Iterable[Any]], Generator[Any, None, None]], stage: object, blocks: Iterable[Any]
    ) -> Generator[Any, None, None]:
        """The saved results of a stage, given by all that its blocks share, then those that `run` computes."""
        key, blocks = fingerprint(stage), iter(blocks)
        waiting: collections.deque[Path] = collections.deque()

        def path_of(block: object) -> Path:
            return self.folder / f"block-{fingerprint([key, _without_hints(block)])[:32]}.lhg"

        def noted(rest: Iterable[object]) -> Iterator[object]:
            for block in rest:
                waiting.append(path_of(block))
                yield block

        for block in blocks:
            try:
                saved = container.read(path_of(block))
            except (FileNotFoundError, ValueError):  # a damaged block is computed again
                break
            yield saved
        else:
            return
        with contextlib.closing(run(noted(itertools.chain([block], blocks)))) as results:
            for result in results:
                container.write(waiting.popleft(), result)
                yield result
