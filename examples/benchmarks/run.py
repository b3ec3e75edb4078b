"""Time lhgudhi beside the fastest recipes on public libraries, and check that their answers are equal.

    python examples/benchmarks/run.py spacy:en_core_web_lg [--paper data/paper] [--only fixed,barcodes] [--size 0.1]

docs/data.md says how to fetch the data of --paper and --cyclooctane.

Both sides take turns on one thread with warm compiled code, are timed by the processor's clock, and search for their
own neighbours. A recipe that would take over 4 s does an evenly spread share of the links. That time is scaled
up, what it does once for all links is added unscaled, and the answers are compared on the share.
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
import warnings
from pathlib import Path

import gudhi
import numpy as np
import recipes
from numba.core import event
from scipy.spatial import KDTree
from sklearn.base import clone
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

import lhgudhi as lh

OURS = {"metric": "angular", "link": "rips", "n_jobs": 1}
ROUNDS = 3
LONGEST, SAMPLED = 4, 2.5  # seconds: the most for a whole recipe, and the aim for a share of one


def timed(job, repeats=1, clock=time.process_time):
    """The answer and the median time. A job of seconds is steady enough to run once, unless it compiled."""
    times = []
    while len(times) < repeats and sum(times) < 1.5:
        start = clock()
        with event.install_recorder("numba:compile") as compiling:
            answer = job()
        if not compiling.buffer:
            times.append(clock() - start)
    return answer, np.median(times)


def in_turns(ours, theirs, clock=time.process_time):
    """The answer and the median time of each. They alternate, so that a slow spell of the machine hits both."""
    rounds = [[timed(job, 1, clock) for job in (ours, theirs)] for _ in range(ROUNDS)]
    return [(side[0][0], np.median([seconds for _, seconds in side])) for side in zip(*rounds)]


def print_row(title, their_time, my_time, share=1.0):
    note = f" (from {100 * share:.2g}% of it)" if share < 1 else ""
    ratio = their_time / my_time
    print(f"| {title} | {their_time:.3g} s{note} | {my_time:.3g} s | {ratio:.1f}× |", flush=True)


def check(title, equal):
    if not equal:
        raise SystemExit(f"{title}: the answers differ")


def race(title, ours, theirs, equal):
    (mine, my_time), (other, their_time) = in_turns(ours, theirs)
    check(title, equal(mine, other))
    print_row(title, their_time, my_time)


def spread(items, step):
    return items[step // 2 :: step]


def race_on_share(title, ours, theirs, equal, count, setup=0.0):
    """`theirs(step)` does the `spread` of `count` links, after `setup` seconds of work that all links share."""
    step = max(1, count // 40)
    whole = step * timed(lambda: theirs(step))[1]
    step = 1 if setup + whole < LONGEST else min(step, math.ceil(whole / SAMPLED))
    (mine, my_time), (other, their_time) = in_turns(ours, lambda: theirs(step))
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


def same_on_share(engine, exact=1e-8, single=2e-5):
    def equal(mine, other, step):
        chosen = [mine[at] for at in spread(range(len(mine)), step)]
        return same_barcodes(chosen, other, exact if engine.startswith("GUDHI") else single)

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


def fastest(pilot, engines):
    """The installed engine on which `pilot(engine)` is fastest."""
    times = {}
    for name, engine in engines.items():
        if name.startswith("GUDHI") or importlib.util.find_spec("ripser" if name == "ripser.py" else "gph"):
            times[name] = timed(functools.partial(pilot, engine), 2)[1]
    return min(times, key=times.get)


def barcodes(name, vectors, neighbours, max_degree, step=1):
    points, pilot = np.arange(0, len(vectors), step), recipes.both_precisions(vectors[:4000])
    probes = np.arange(0, len(pilot[0]), 50 if max_degree < 3 else 200)
    best = fastest(
        functools.partial(recipes.barcodes, pilot, probes, neighbours, max_degree), recipes.ENGINES
    )
    model = lh.PersistentLocalHomology(n_neighbors=neighbours, max_degree=max_degree, **OURS)
    asked, engine = "" if step == 1 else f"{len(points):,} of ", recipes.ENGINES[best]
    prepared, setup = timed(lambda: recipes.both_precisions(vectors))
    race_on_share(
        f"Barcodes, {asked}{len(vectors):,} {name}, {neighbours} neighbours, degree ≤ {max_degree} ({best})",
        lambda: model.fit(vectors, points=None if step == 1 else points).barcodes_,
        lambda step: recipes.barcodes(prepared, spread(points, step), neighbours, max_degree, engine),
        same_on_share(best),
        len(points),
        setup,
    )


def cones(name, points, neighbours, max_degree, step=1):
    centres, (tree, setup) = np.arange(0, len(points), step), timed(lambda: KDTree(points))
    recipe = functools.partial(recipes.cone_barcodes, tree, neighbours=neighbours, max_degree=max_degree)
    best = fastest(
        lambda engine: recipe(centres[:: len(centres) // 12 + 1], engine=engine), recipes.RIPS_ENGINES
    )
    model = lh.PersistentLocalHomology(link="cone", n_neighbors=neighbours, max_degree=max_degree, n_jobs=1)
    asked = "" if step == 1 else f"{len(centres):,} of "
    race_on_share(
        f"Cones, {asked}{len(points):,} points of {name}, {neighbours} neighbours, degree ≤ {max_degree} ({best})",
        lambda: model.fit(points, points=None if step == 1 else centres).barcodes_,
        lambda step: recipe(spread(centres, step), engine=recipes.RIPS_ENGINES[best]),
        same_on_share(best, 1e-6, 1e-4),
        len(centres),
        setup,
    )


def shapes(size):
    for name, noise in ("crossing spheres", 0), ("noisy crossing spheres", 0.03):
        cones(name, lh.make_crossing_spheres(max(int(4_000 * size), 120), noise), 100, 2)
    cones("a cube", np.random.default_rng(0).random((int(20_000 * size), 3)), 100, 3, step=40)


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
    points = np.random.default_rng(0).random((int(12_000 * size), 3))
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


def against(name, cloud, rival, labels, seconds):
    """The rival answers another question, so both are scored on the points that have a true label."""
    model, scored = lh.PersistentLocalClustering(n_jobs=1), cloud["label"] >= 0
    scored &= ~cloud.get("between", np.zeros(len(scored))).astype(bool)
    with warnings.catch_warnings(action="ignore"):
        mine, my_time = timed(lambda: model.fit_predict(cloud["points"]), 3)
    scores = (f"{adjusted_rand_score(cloud['label'][scored], found[scored]):.2f}" for found in (labels, mine))
    times = f"{seconds:.3g} s | {my_time:.3g} s | {seconds / my_time:.1f}×"
    print(f"| {name}, {len(scored):,} points | {rival} | {times} | {'; '.join(scores)} |", flush=True)


def strata(folder, elpigraph, size):
    print(
        "\n| cloud | rival | its time | lhgudhi | ratio | adjusted Rand index: its; ours |\n|---|---|---|---|---|---|"
    )
    spheres = lh.make_crossing_spheres(int(30_000 * size), 0.02, return_strata=True)
    clouds = {"crossing spheres": {"points": spheres.points, "label": spheres.strata}}
    clouds |= {
        file.stem: dict(np.load(file))
        for file in (sorted(Path(folder).glob("crossing/*.npz")) if folder else [])
    }
    for name, cloud in clouds.items():
        against(
            name,
            cloud,
            "HDBSCAN",
            *timed(functools.partial(HDBSCAN(50, copy=True).fit_predict, cloud["points"])),
        )
    if not (folder and elpigraph):
        return
    files = [file for kind in ("lineage", "graph") for file in sorted(Path(folder, kind).glob("*.npz"))]
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            elpigraph,
            Path(__file__).with_name("elastic.py"),
            out := Path(scratch, "found.npz"),
            *files,
        ]
        subprocess.run(
            command, env=os.environ | {"OMP_NUM_THREADS": "1"}, stdout=subprocess.DEVNULL, check=True
        )
        found = dict(np.load(out))
    for at, file in enumerate(files):
        against(file.stem, dict(np.load(file)), "ElPiGraph", found[f"labels{at}"], found[f"seconds{at}"])


def threads(words, size):
    """With one thread, blocks run beside the main one, whose own clock therefore tells the time outside them."""
    print("\n| work | one thread | two | ratio | outside blocks |\n|---|---|---|---|---|")
    spheres = lh.make_crossing_spheres(int(30_000 * size), 0.02)
    inputs = {"words": words, "points": spheres, "frequent words": words[: max(len(words) // 40, 100)]}
    for model, name in (
        (lh.LocalHomology(metric="angular", link="rips"), "words"),
        (lh.PersistentLocalHomology(metric="angular", link="rips"), "words"),
        (lh.PersistentLocalClustering(metric="angular", link="rips"), "words"),
        (lh.SplitNeighborhoods(), "words"),
        (lh.WordMapper(), "words"),
        (lh.PinchTest(), "frequent words"),
        (lh.LocalHomology(), "points"),
        (lh.PersistentLocalHomology(), "points"),
        (lh.PersistentLocalClustering(), "points"),
        (lh.LocalHomology(link="rips"), "points"),
        (lh.PersistentLocalClustering(link="rips"), "points"),
        (lh.AnnulusHomology(), "points"),
    ):
        X, link = inputs[name], ", Rips links" * (getattr(model, "link", "") == "rips")
        title = f"`{type(model).__name__}`, {len(X):,} {name}{link}"
        with warnings.catch_warnings(action="ignore"):
            alone, both = (functools.partial(clone(model).set_params(n_jobs=n).fit, X) for n in (1, 2))
            (_, one), (_, two) = in_turns(alone, both, time.perf_counter)
            main, whole = time.thread_time(), time.process_time()
            alone()
        outside = (time.thread_time() - main) / (time.process_time() - whole)
        print(f"| {title} | {one:.3g} s | {two:.3g} s | {one / two:.2f}× | {outside:.0%} |", flush=True)


def command_times(checkout, commands):
    """The seconds of each command in turn, in new processes that start from an empty cache of kernels."""
    with tempfile.TemporaryDirectory() as folder:
        paths = os.pathsep.join(filter(None, [str(Path(checkout).resolve()), os.environ.get("PYTHONPATH")]))
        env = os.environ | {"PYTHONPATH": paths, "NUMBA_CACHE_DIR": folder, "PYTHONDONTWRITEBYTECODE": ""}
        for arguments in commands:
            command, start = [sys.executable, "-m", "lhgudhi", *arguments], time.perf_counter()
            done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
            if done.returncode:
                raise SystemExit(f"lhgudhi {' '.join(arguments)} failed in {checkout}:\n{done.stderr}")
            yield time.perf_counter() - start


def commands(source, older):
    print("\n| command | older version | this one | ratio |\n|---|---|---|---|")
    explain = ["explain", str(Path(source).resolve()) if Path(source).exists() else source, "bank"]
    steps = [
        (["--version"], None),
        (["demo"], "The first `lhgudhi demo`, which compiles"),
        (["demo"], "The second"),
        (explain, None),
        (explain, "`lhgudhi explain SOURCE bank`, a second time"),
    ]
    roots, arguments = (older, Path(lh.__file__).parents[1]), [step[0] for step in steps]
    rounds = [[list(command_times(root, arguments)) for root in roots] for _ in range(ROUNDS)]
    for (_, title), *pair in zip(steps, *np.median(rounds, axis=0)):
        if title:
            print_row(title, *pair)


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
    parser.add_argument(
        "--clouds",
        help="a folder with crossing/, graph/ and lineage/, whose .npz files hold `points`, `label` and `tips`",
    )
    parser.add_argument("--elpigraph", help="a Python that has elpigraph-python")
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

    def sparse():
        for name, some in (
            ("words", words(12_000)),
            (f"words from rank {int(60_000 * size):,}", words(6_000, 60_000)),
        ):
            fixed(name, some, scale_for(some, 8))

    def slices():
        for rank in 0, 30_000, 60_000:
            barcodes(f"words from rank {int(rank * size):,}", words(12_000, rank), k, 2)

    def tokens():
        some = lh.load_embedding(given.tokens, limit=int(8_000 * size)).vectors
        fixed("tokens", some, scale_for(some, 20))
        barcodes("tokens", some, k, 2)

    def outsized():
        points = np.random.default_rng(0).normal(size=(int(20_000 * size), 50))
        model, scales = (
            lh.PersistentLocalHomology(max_degree=1, link="rips", n_jobs=1),
            np.r_[1e3, np.ones(49)],
        )
        (_, large), (_, plain) = in_turns(lambda: model.fit(points * scales), lambda: model.fit(points))
        print_row(
            f"{len(points):,} points in R^50, one coordinate 1,000 times larger (ours, without it)",
            plain,
            large,
        )

    cases = {
        "fixed": lambda: fixed("words", words(20_000), given.epsilon or scale_for(words(20_000), 20)),
        "sparse": sparse,
        "barcodes": slices,
        "deep": lambda: barcodes("words", words(20_000), int(1.75 * k), 3, step=40),
        "tokens": lambda: given.tokens and tokens(),
        "clustering": lambda: clustering(vectors[: max(int(1_000 * size), 24)]),
        "cones": lambda: shapes(size),
        "outsized": outsized,
        "paper": lambda: given.paper and paper(given.paper),
        "trees": lambda: trees(size),
        "annulus": lambda: given.cyclooctane and annulus(given.cyclooctane),
        "map": lambda: word_map(words(20_000)),
        "strata": lambda: strata(given.clouds, given.elpigraph, size),
        "threads": lambda: threads(words(20_000), size),
        "commands": lambda: given.old and commands(given.source, given.old),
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
