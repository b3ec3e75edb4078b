"""Time and peak memory of lhgudhi alone on large inputs, each in a process of its own.

python examples/benchmarks/scale.py spacy:en_core_web_lg [--size 0.1]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import lhgudhi as lh

FRAME = """
import pathlib, re, time, numpy as np, lhgudhi as lh
{setup}
start = time.perf_counter()
{job}
seconds = (time.perf_counter() - start) / {repeats}
peak = int(re.search("VmHWM:(.*)kB", pathlib.Path("/proc/self/status").read_text())[1])
print(f"{{seconds:.3g}} s | {{peak / 2**20:.2f}} GiB")
"""


def measure(title, setup, job, repeats=1):
    script = FRAME.format(setup=setup, job=job, repeats=repeats)
    print(
        f"| {title} | {subprocess.check_output([sys.executable, '-c', script], text=True).strip()} |",
        flush=True,
    )


def wall(title, arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    print(f"| {title} | {time.perf_counter() - start:.3g} s | |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", help="word vectors, as for lhgudhi.load_embedding")
    parser.add_argument("--size", type=float, default=1.0, help="a factor on the size of every input")
    given = parser.parse_args()
    print("| work | time | peak memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        wall("Start Python and import lhgudhi", ["-c", "import lhgudhi"])
        words = lh.load_embedding(given.source, limit=int(240_000 * given.size))
        np.savez(file := Path(folder) / "words.npz", words=words.words, vectors=words.vectors)
        warm = "small = lh.load_embedding('sample:bank'); lh.compare(small); lh.PersistentLocalHomology().fit(small)\n"
        count = len(words)
        setup = f"{warm}words = lh.load_embedding({str(file)!r})"
        ask = "lh.PersistentLocalHomology(n_jobs=1).fit(words, points=[words.words[row]])"
        measure(f"The first question about one of {count:,} words", setup + "; row = 0", ask)
        measure("Each later question", f"{setup}; row = 0; {ask}", f"for row in range(1, 21): {ask}", 20)
        setup = f"words = lh.load_embedding({str(file)!r}, limit={int(71_290 * given.size)})"
        measure("The map, one thread", setup, "lh.WordMapper(n_jobs=1).fit(words)")
        setup = f"words = lh.load_embedding({str(file)!r}, limit={int(50_000 * given.size)})"
        setup += "; model = lh.WordSenses().fit(words); model.senses(0)"
        measure(
            "The senses of one word, after fitting", setup, "for row in range(1, 51): model.senses(row)", 50
        )
        setup += "; sentences = [' '.join(model.embedding_.words[n % 997 :: 89][:25]) for n in range(10_000)]"
        measure("Tagging 10,000 sentences of 25 words", setup, "model.disambiguate(0, sentences)")
    setup = f"import gudhi; points = np.random.default_rng(0).random(({int(3600 * given.size) + 5}, 3))\n"
    setup += "tree = gudhi.AlphaComplex(points=points).create_simplex_tree(); lh.stratify(tree, 'sheaf')"
    for method in "canonical", "sheaf":
        measure(
            f"Strata of an alpha complex on {int(3600 * given.size) + 5:,} points, {method}",
            setup,
            f"lh.stratify(tree, {method!r})",
        )
    for count in int(10**5 * given.size), int(10**6 * given.size):
        setup = f"points = np.random.default_rng(0).random(({count}, 3)); lh.compare(points[:2000])"
        for name in "LocalHomology", "PersistentLocalClustering":
            measure(f"`{name}`, {count:,} points in R³", setup, f"lh.{name}(link='rips').fit(points)")
        setup = "model = lh.PersistentLocalClustering(n_jobs=1); model.fit(lh.make_crossing_spheres(3000, 0.03))\n"
        setup += f"points = lh.make_crossing_spheres({count}, 0.03)"
        measure(
            f"Strata of {count:,} points of crossing spheres, noise 0.03, one thread",
            setup,
            "model.fit(points)",
        )


if __name__ == "__main__":
    main()
