"""Time lhgudhi beside the fastest recipes on public libraries, and check that their answers are equal.

    python examples/benchmarks/run.py spacy:en_core_web_lg [--paper data/paper] [--only fixed,barcodes] [--size 0.1]

docs/data.md says how to fetch the data of --paper and --cyclooctane.

Both sides run on one thread with warm compiled code, and both search for their own neighbours. A recipe that
would take over 15 s does an evenly spread share of the links. That time is scaled up, what it does once for all
links is added unscaled, and the answers are compared on the share.
"""

import argparse
import functools
import importlib.util
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gudhi
import numpy as np
import recipes
from numba.core import event
from threadpoolctl import threadpool_limits

import lhgudhi as lh

OURS = {"metric": "angular", "n_jobs": 1}
LONGEST, SAMPLED = 15, 5  # seconds: the most for a whole recipe, and the aim for a share of one


def timed(job, repeats=1):
    """The answer and the median time. A job of seconds is steady enough to run once, unless it compiled."""
    times = []
    while len(times) < repeats and sum(times) < 1.5:
        start = time.perf_counter()
        with event.install_recorder("numba:compile") as compiling:
            answer = job()
        if not compiling.buffer:
            times.append(time.perf_counter() - start)
    return answer, np.median(times)


def print_row(title, their_time, my_time, share=1.0):
    note = f" (from {100 * share:.2g}% of it)" if share < 1 else ""
    ratio = their_time / my_time
    print(f"| {title} | {their_time:.4g} s{note} | {my_time:.3g} s | {ratio:.2f}× |", flush=True)


def check(title, equal):
    if not equal:
        raise SystemExit(f"{title}: the answers differ")


def race(title, ours, theirs, equal):
    (mine, my_time), (other, their_time) = timed(ours, 5), timed(theirs, 3)
    check(title, equal(mine, other))
    print_row(title, their_time, my_time)


def spread(items, step):
    return items[step // 2 :: step]


def race_on_share(title, ours, theirs, equal, count, setup=0.0):
    """`theirs(step)` does the `spread` of `count` links, after `setup` seconds of work that all links share."""
    step = max(1, count // 40)
    whole = step * timed(lambda: theirs(step))[1]
    step = 1 if setup + whole < LONGEST else min(step, math.ceil(whole / SAMPLED))
    (mine, my_time), (other, their_time) = timed(ours, 5), timed(lambda: theirs(step))
    check(title, equal(mine, other, step))
    share = len(spread(range(count), step)) / count
    print_row(title, setup + their_time / share, my_time, share)


def same_barcodes(mine, other, precision):
    """Equal up to `precision`: ripser.py and giotto-ph work in float32, which also merges the shortest bars."""
    pairs = (
        [np.minimum(bars, 360.0) for bars in pair] for barcodes in zip(mine, other) for pair in zip(*barcodes)
    )
    return all(
        gudhi.hera.bottleneck_distance(*(b[b[:, 0] < b[:, 1]] for b in pair), 0) <= precision
        for pair in pairs
    )


def same_on_share(engine):
    def equal(mine, other, step):
        chosen = [mine[at] for at in spread(range(len(mine)), step)]
        return same_barcodes(chosen, other, 1e-8 if engine == "GUDHI" else 2e-5)

    return equal


def scale_for(vectors, neighbours):
    """A scale with this many neighbours a word, rounded so that it is no distance."""
    cosines = (recipes.directions(vectors[::7]) @ recipes.directions(vectors).T).ravel()
    place = -(neighbours + 1) * len(vectors[::7])
    return round(float(np.rad2deg(np.arccos(np.partition(cosines, place)[place]))), 2)


def fixed(name, vectors, epsilon):
    graph, search = timed(lambda: recipes.fixed_graph(vectors, epsilon))

    def equal(mine, other, step):
        betti = mine.betti_, mine.edge_betti_
        same = all(np.array_equal(spread(own, step), given) for own, given in zip(betti, other))
        return same and np.array_equal(mine.labels_, recipes.fixed_clusters(graph[2], *betti))

    race_on_share(
        f"Fixed ε = {epsilon}°, {len(vectors):,} {name}, {len(graph[2]):,} edges",
        lambda: lh.LocalHomology(epsilon, **OURS).fit(vectors),
        lambda step: recipes.fixed_betti(graph, 3, step),
        equal,
        len(vectors),
        search,
    )


def fastest(pilot):
    """The installed engine on which `pilot(engine)` is fastest, and how they all compare."""
    times = {}
    for name, engine in recipes.ENGINES.items():
        if name == "GUDHI" or importlib.util.find_spec("ripser" if name == "ripser.py" else "gph"):
            times[name] = timed(functools.partial(pilot, engine), 2)[1]
    best = min(times, key=times.get)
    return best, ", ".join(f"{name} {times[name] / times[best]:.1f}" for name in sorted(times, key=times.get))


def barcodes(name, vectors, neighbours, max_degree, step=1):
    points, pilot = np.arange(0, len(vectors), step), recipes.both_precisions(vectors[:4000])
    probes = np.arange(0, len(pilot[0]), 50 if max_degree < 3 else 200)
    best, engines = fastest(functools.partial(recipes.barcodes, pilot, probes, neighbours, max_degree))
    model = lh.PersistentLocalHomology(n_neighbors=neighbours, max_degree=max_degree, **OURS)
    asked, engine = "" if step == 1 else f"{len(points):,} of ", recipes.ENGINES[best]
    prepared, setup = timed(lambda: recipes.both_precisions(vectors))
    race_on_share(
        f"Barcodes, {asked}{len(vectors):,} {name}, {neighbours} neighbours, degree ≤ {max_degree} ({engines})",
        lambda: model.fit(vectors, points=None if step == 1 else points).barcodes_,
        lambda step: recipes.barcodes(prepared, spread(points, step), neighbours, max_degree, engine),
        same_on_share(best),
        len(points),
        setup,
    )


def shells(name, points, neighbours, max_degree, step=1):
    centres = np.arange(0, len(points), step)
    best, engines = fastest(
        functools.partial(recipes.shell_barcodes, points, centres[::100], neighbours, max_degree)
    )
    model = lh.PersistentLocalHomology(shell_neighbors=neighbours, max_degree=max_degree, n_jobs=1)
    model.fit(points, points=centres[:10])
    asked, engine = "" if step == 1 else f"{len(centres):,} of ", recipes.ENGINES[best]
    race_on_share(
        f"Shells, {asked}{len(points):,} points of {name}, {neighbours} neighbours, "
        f"degree ≤ {max_degree} ({engines})",
        lambda: model.fit(points, points=None if step == 1 else centres).barcodes_,
        lambda step: recipes.shell_barcodes(points, spread(centres, step), neighbours, max_degree, engine),
        same_on_share(best),
        len(centres),
    )


def shapes(size):
    for name, noise in ("crossing spheres", 0), ("noisy crossing spheres", 0.03):
        shells(name, lh.make_crossing_spheres(int(8_000 * size), noise), 100, 2)
    shells("a cube", np.random.default_rng(0).random((int(20_000 * size), 3)), 200, 3, step=20)


def clustering(vectors):
    window = scale_for(vectors, 5), scale_for(vectors, 15)
    tolerance = (window[1] - window[0]) / 6.1
    race(
        f"Persistent clustering, {len(vectors):,} words, 15 neighbours",
        lambda: lh.PersistentLocalClustering(window, tolerance, **OURS).fit_predict(vectors),
        lambda: recipes.persistent_clusters(vectors, window, tolerance, 3),
        np.array_equal,
    )


def paper(folder):
    for name, last in ("skipgram", 81), ("glove", 74):
        vectors, scales = lh.load_embedding(Path(folder) / f"{name}.txt").vectors, range(40, last + 1)
        race(
            f"The paper's sweep, {name}",
            functools.partial(lh.sweep, vectors, scales, 4, **OURS),
            lambda vectors=vectors, scales=scales: [
                recipes.fixed_epsilon(vectors, scale, 4) for scale in scales
            ],
            lambda mine, other: all(map(np.array_equal, (mine.betti, mine.labels), list(zip(*other))[::2])),
        )


def trees(size):
    points = np.random.default_rng(0).random((int(36_000 * size), 3))
    few = points[: len(points) // 7]
    rips = gudhi.RipsComplex(points=few, max_edge_length=1.97 / len(few) ** (1 / 3)).create_simplex_tree(3)
    for name, tree in (
        ("an alpha", gudhi.AlphaComplex(points=points).create_simplex_tree()),
        ("a cut-off Rips", rips),
    ):
        simplices = sorted((simplex for simplex, _ in tree.get_skeleton(1)), key=lambda s: (len(s), s))
        race_on_share(
            f"Every vertex and edge of {name} complex, {tree.num_simplices():,} simplices",
            functools.partial(lh.LocalHomology(flag=False, n_jobs=1).fit, tree),
            lambda step, tree=tree, simplices=simplices: [
                recipes.star_betti(tree, simplex, 3) for simplex in spread(simplices, step)
            ],
            lambda mine, other, step: np.array_equal(
                spread(np.vstack([mine.betti_, mine.edge_betti_]), step), other
            ),
            len(simplices),
        )


def annulus(file):
    points = np.load(file)["points"]
    race(
        f"Annuli of {len(points):,} points in R^{points.shape[1]}",
        lambda: lh.AnnulusHomology((0.25, 0.4), n_jobs=1).fit(points).barcodes_,
        lambda: recipes.annuli(points, 0.25, 0.4),
        lambda mine, other: same_barcodes([barcode[1:] for barcode in mine], other, 1e-12),
    )


def word_map(vectors):
    """KeplerMapper does four middle bands. It spends by pairs of words in a band, and by pairs of nodes."""
    from kepler import kepler_graph, nerve_of, own_graph

    title = f"Map of {len(vectors):,} words: graph and layout, against KeplerMapper's graph alone"
    model, my_time = timed(functools.partial(lh.WordMapper(n_jobs=1).fit(vectors[:500]).fit, vectors))
    first = max(0, len(model.bands_) // 2 - 2)
    bands = model.bands_[first : first + 4]
    (nodes, edges), both = timed(lambda: kepler_graph(vectors, bands))
    joining = timed(lambda: nerve_of(nodes))[1]
    own_nodes, own_edges = own_graph(model)
    chosen = set(nodes)
    own_edges = {tuple(edge) for edge in own_edges if chosen.issuperset(edge)}
    same_edges = {tuple(edge) for edge in edges if edge[0] != edge[1]} == {
        (a, b) for a, b in own_edges if a != b
    }
    check(title, chosen <= set(own_nodes) and same_edges)
    share = sum(len(band) ** 2 for band in bands) / sum(len(band) ** 2 for band in model.bands_)
    print_row(title, (both - joining) / share + joining * (len(own_nodes) / len(nodes)) ** 2, my_time, share)


def threads(words, size):
    print("\n| work | one thread | two | ratio |\n|---|---|---|---|")
    spheres = lh.make_crossing_spheres(int(12_000 * size))
    for model, X, name in (
        (lh.LocalHomology(metric="angular"), words, "words"),
        (lh.PersistentLocalHomology(metric="angular"), words, "words"),
        (lh.PersistentLocalClustering(metric="angular"), words, "words"),
        (lh.SplitNeighborhoods(), words[: len(words) // 2], "words"),
        (lh.WordMapper(), words, "words"),
        (lh.LocalHomology(), spheres, "points of crossing spheres"),
        (lh.AnnulusHomology(), spheres, "points of crossing spheres"),
    ):
        model.fit(X[:1000])
        one, two = (timed(functools.partial(model.set_params(n_jobs=n).fit, X), 3)[1] for n in (1, 2))
        print_row(f"{type(model).__name__}, {len(X):,} {name}", one, two)


def command_time(checkout, arguments, rehearsal):
    """The seconds of a command in a new process. Without a rehearsal it has to compile."""
    with tempfile.TemporaryDirectory() as folder:
        paths = os.pathsep.join(filter(None, [str(Path(checkout).resolve()), os.environ.get("PYTHONPATH")]))
        env = os.environ | {"PYTHONPATH": paths} | ({} if rehearsal else {"NUMBA_CACHE_DIR": folder})

        def run(arguments):
            command = [sys.executable, "-m", "lhgudhi", *arguments]
            done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
            if done.returncode:
                raise SystemExit(f"lhgudhi {' '.join(arguments)} failed in {checkout}:\n{done.stderr}")

        if rehearsal:
            run(rehearsal)
        return timed(lambda: run(arguments))[1]


def commands(source, older, size):
    print("\n| command | older version | this one | ratio |\n|---|---|---|---|")
    source = str(Path(source).resolve()) if Path(source).exists() else source
    explain, senses = ([name, source, "bank"] for name in ("explain", "senses"))
    stability, report = (
        ["stability", source, "--limit", str(int(5000 * size))],
        ["demo", "--out", "report.html"],
    )
    for when, arguments, rehearsal in (
        ("again", explain, explain),
        ("again", senses, senses),
        ("warm", stability, ["stability", "sample:bank", "--n-trials", "1"]),
        ("warm", report, report),
        ("compiling", ["demo"], None),
    ):
        times = [command_time(root, arguments, rehearsal) for root in (older, Path(lh.__file__).parents[1])]
        print_row(f"`lhgudhi {' '.join(arguments)}`, {when}", *times)


def warm_up(vectors):
    lh.compare(vectors, **OURS)
    lh.PersistentLocalHomology(**OURS).fit(vectors)
    lh.LocalHomology().fit(gudhi.AlphaComplex(points=vectors[:50, :3]).create_simplex_tree())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", help="word vectors, as for lhgudhi.load_embedding")
    parser.add_argument("--paper", help="the folder with the paper's skipgram.txt and glove.txt")
    parser.add_argument("--cyclooctane", help="an .npz file whose array `points` holds that data set")
    parser.add_argument("--only", help="a comma-separated choice of cases")
    parser.add_argument("--size", type=float, default=1.0, help="a factor on the size of every input")
    parser.add_argument("--tokens", help="a language model's vectors, such as hf:openai-community/gpt2")
    parser.add_argument("--old", help="a checkout of an older version, against which commands are timed")
    parser.add_argument(
        "--neighbors", type=int, default=100, help="for barcodes; degree 3 takes 1.75 times as many"
    )
    parser.add_argument(
        "--epsilon", type=float, help="for the dense fixed case; by default, that for 20 neighbours"
    )
    given = parser.parse_args()
    size, k = given.size, given.neighbors
    vectors = lh.load_embedding(given.source, limit=int(75_000 * size)).vectors

    def words(count, rank=0):
        return vectors[int(rank * size) : int((rank + count) * size)]

    def kind(name, some, neighbours):
        """Other vectors than the commonest words: fixed ε, dense and sparse, and barcodes."""
        for share, mean in (0.4, 20), (0.24, 8):
            few = some[: int(share * len(some))]
            fixed(name, few, scale_for(few, mean))
        barcodes(name, some, neighbours, 2)

    def tokens():
        return lh.load_embedding(given.tokens, limit=int(20_000 * size)).vectors

    cases = {
        "fixed": lambda: fixed("words", words(20_000), given.epsilon or scale_for(words(20_000), 20)),
        "sparse": lambda: fixed("words", words(12_000), scale_for(words(12_000), 8)),
        "barcodes": lambda: barcodes("words", words(50_000), k, 2),
        "deep": lambda: barcodes("words", words(50_000), int(1.75 * k), 3, step=50),
        "middle": lambda: barcodes(f"words from rank {int(30_000 * size):,}", words(12_000, 30_000), k, 2),
        "rare": lambda: kind(f"words from rank {int(60_000 * size):,}", words(15_000, 60_000), int(1.2 * k)),
        "tokens": lambda: given.tokens and kind("tokens", tokens(), int(0.8 * k)),
        "clustering": lambda: clustering(words(1_500)),
        "shells": lambda: shapes(size),
        "paper": lambda: given.paper and paper(given.paper),
        "trees": lambda: trees(size),
        "annulus": lambda: given.cyclooctane and annulus(given.cyclooctane),
        "map": lambda: word_map(words(71_290)),
        "threads": lambda: threads(words(16_000), size),
        "commands": lambda: given.old and commands(given.source, given.old, size),
    }
    chosen = given.only.split(",") if given.only else list(cases)
    if unknown := set(chosen) - set(cases):
        parser.error(f"--only knows {', '.join(cases)}, not {', '.join(sorted(unknown))}")
    warm_up(vectors[:5000])
    print("| work | best recipe | lhgudhi | ratio |\n|---|---|---|---|")
    with threadpool_limits(1):
        for name in chosen:
            cases[name]()


if __name__ == "__main__":
    main()
