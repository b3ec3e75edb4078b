"""Keeps finished blocks on disk, so that a long run can resume.

A run is deterministic, so its n-th stage has the same blocks every time.
A named tuple comes back as a plain one.
"""

import contextlib
import hashlib
import itertools
import json
from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from lhgudhi._runtime import container, export
from lhgudhi.version import __version__


class Checkpoint:
    def __init__(self, folder: Any, parameters: dict[str, Any], data: Iterable[Any]) -> None:
        self.folder, self.stages = Path(folder).expanduser(), 0
        digest = hashlib.sha256()
        for array in map(np.ascontiguousarray, data):
            digest.update(f"{array.dtype}{array.shape}".encode())
            digest.update(array.data)
        identity = export.plain({"data": digest.hexdigest(), "lhgudhi version": __version__} | parameters)
        self.folder.mkdir(parents=True, exist_ok=True)
        manifest = self.folder / "checkpoint.json"
        if not manifest.exists() and not any(self.folder.glob("block-*.lhg")):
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
        self, run: Callable[[Iterable[Any]], Generator[Any, None, None]], blocks: Iterable[Any]
    ) -> Generator[Any, None, None]:
        """The saved results of the next stage, then those that `run` computes for the other blocks."""
        stage = self.stages = self.stages + 1
        paths, blocks = (self.folder / f"block-{stage}-{n}.lhg" for n in itertools.count()), iter(blocks)
        for path in paths:
            saved = None
            with contextlib.suppress(FileNotFoundError, ValueError):  # a damaged block is computed again
                saved = container.read(path)
            if saved is None:
                break
            next(blocks)
            yield saved
        with contextlib.closing(run(blocks)) as results:
            for result in results:
                container.write(path, result)
                path = next(paths)
                yield result
