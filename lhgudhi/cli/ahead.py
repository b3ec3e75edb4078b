"""Compiles the largest kernels in a second process, while a first command imports, reads and compiles the rest."""

import atexit
import contextlib
import os
import subprocess
import sys

import numpy as np

from lhgudhi._runtime import kernel_cache
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.graphs import Filtrations
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.topology.collapse.edges import collapse_edges

_KERNEL = f"{collapse_edges.__module__}._collapse"


def compile_ahead(n_jobs: object) -> None:
    folder = kernel_cache.folder()
    with contextlib.suppress(OSError):  # then this process compiles it
        if any(folder.glob(f"{_KERNEL}-*")) or n_jobs == 1 or Work().workers == 1:
            return
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            kernel_cache.awaited[_KERNEL] = process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            atexit.register(process.terminate)


if __name__ == "__main__":
    collapse_edges(Filtrations.empty(np.zeros(1, np.int64), np.empty(0), 0), 1)
    words = VectorSpace(np.eye(9, dtype=np.float32), "angular")
    words.induced(*search.nearest(words, words, 3, words.rows, Work(n_jobs=1)))
