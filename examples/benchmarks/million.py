"""Barcodes of a million vectors from a memory-mapped file on threads, and of a tenth of them on a local Dask cluster.

    python examples/benchmarks/million.py spacy:en_core_web_lg [--size 0.1]

No public model has so many words, so each vector is a blend of two words of the source. It reads memory as Linux tells it.
"""

import argparse
import re
import tempfile
import threading
import time
from pathlib import Path

import joblib
import numpy as np

import lhgudhi as lh


def write_blends(source, count, file):
    words, rng = lh.load_embedding(source, limit=100_000).vectors, np.random.default_rng(0)
    blends = np.lib.format.open_memmap(file, "w+", np.float32, (count, words.shape[1]))
    for part in np.array_split(blends, 100):
        first, second = rng.integers(len(words), size=(2, len(part)))
        part[:] = words[first] + rng.uniform(0.5, 1, (len(part), 1)) * words[second]
    blends.flush()


def gibibytes(field):
    return int(re.search(field + ":(.*)kB", Path("/proc/self/status").read_text())[1]) / 2**20


def measured(vectors):
    """The barcodes' horizons, and a row of the table. Mapped pages, which the system can drop, are told apart."""
    peaks, done = [], threading.Event()

    def watch():
        while not done.wait(0.05):
            peaks.append((gibibytes("RssAnon"), gibibytes("VmRSS")))

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    horizons = lh.PersistentLocalHomology(metric="angular").fit(vectors).horizons_
    seconds = time.perf_counter() - start
    done.set()
    own, whole = np.max(peaks or [(0, 0)], axis=0)
    return horizons, f"{vectors.nbytes / 2**30:.2f} GiB | {seconds:.3g} s | {own:.2f} GiB | {whole:.2f} GiB |"


def main():
    from dask.distributed import Client

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", help="word vectors, as for lhgudhi.load_embedding")
    parser.add_argument("--size", type=float, default=1.0, help="a factor on the number of vectors")
    given = parser.parse_args()
    count = int(10**6 * given.size)
    print("| work | vectors | time | peak of own memory | with mapped pages |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        write_blends(given.source, count, file := Path(folder) / "blends.npy")
        vectors = np.load(file, mmap_mode="r")
        measured(vectors[:5000])  # compiles
        expected, row = measured(tenth := vectors[: count // 10])
        print(f"| {len(tenth):,} vectors, threads | {row}", flush=True)
        client = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with client, joblib.parallel_config(backend="dask"):
            horizons, row = measured(tenth)
            workers = max(client.run(gibibytes, "VmHWM").values())
        if not np.array_equal(horizons, expected):
            raise SystemExit("the cluster's answers differ")
        print(f"| {len(tenth):,} vectors, two Dask workers of {workers:.2f} GiB | {row}", flush=True)
        print(f"| {count:,} vectors, threads | {measured(vectors)[1]}")


if __name__ == "__main__":
    main()
