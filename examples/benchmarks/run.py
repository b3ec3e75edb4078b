"""Time lhgudhi beside the fastest recipes on public libraries, and check that their answers are equal.

    python examples/benchmarks/run.py spacy:en_core_web_lg [--paper FOLDER] [--only fixed,barcodes] [--size 0.1]

Both sides run on one thread with warm compiled code, and both search for their own neighbours.
"""

import argparse
import functools
import importlib.util
import time
from pathlib import Path

import gudhi
import numpy as np
import recipes
from threadpoolctl import threadpool_limits

import lhgudhi as lh

OURS = {"metric": "angular", "n_jobs": 1}


def timed(job, repeats=1):
    """The answer and the median time. A job of many seconds is steady enough to run once."""
    times = []
    while len(times) < repeats and sum(times) < 10:
        start = time.perf_counter()
        answer = job()
        times.append(time.perf_counter() - start)
    return answer, np.median(times)


def race(title, ours, theirs, equal, share=1.0):
    """`share` is the part of the job that the recipe does; its time is scaled up to the whole."""
    (mine, my_time), (other, their_time) = timed(ours, 5), timed(theirs)
    if not equal(mine, other):
        raise SystemExit(f"{title}: the answers differ")
    their_time /= share
    note = f" (from {share:.0%} of it)" if share < 1 else ""
    print(
        f"| {title} | {their_time:.3g} s{note} | {my_time:.3g} s | {their_time / my_time:.1f}× |", flush=True
    )


def same_barcodes(mine, other, precision):
    """Equal up to `precision`: ripser.py and giotto-ph work in float32, which also merges the shortest bars."""
    pairs = (
        [np.minimum(bars, 360.0) for bars in pair] for barcodes in zip(mine, other) for pair in zip(*barcodes)
    )
    return all(
        gudhi.hera.bottleneck_distance(*(b[b[:, 0] < b[:, 1]] for b in pair), 0) <= precision
        for pair in pairs
    )


def scale_for(vectors, neighbours):
    """A scale with this many neighbours a word, rounded so that it is no distance."""
    cosines = np.sort((recipes.directions(vectors[::7]) @ recipes.directions(vectors).T).ravel())
    return round(float(np.rad2deg(np.arccos(cosines[-(neighbours + 1) * len(vectors[::7])]))), 2)


def fixed(vectors, epsilon):
    model = lh.LocalHomology(epsilon, **OURS).fit(vectors)
    race(
        f"Fixed ε = {epsilon}°, {len(vectors):,} words, {len(model.edges_):,} edges",
        lambda: model.fit(vectors),
        lambda: recipes.fixed_epsilon(vectors, epsilon, 3),
        lambda mine, other: all(map(np.array_equal, (mine.betti_, mine.edge_betti_, mine.labels_), other)),
    )


def fastest(pilot):
    """The installed engine on which `pilot(engine)` is fastest, and how they all compare."""
    times = {}
    for name, engine in recipes.ENGINES.items():
        if name == "GUDHI" or importlib.util.find_spec("ripser" if name == "ripser.py" else "gph"):
            times[name] = timed(functools.partial(pilot, engine), 2)[1]
    best = min(times, key=times.get)
    return best, ", ".join(f"{name} {times[name] / times[best]:.1f}" for name in sorted(times, key=times.get))


def barcodes(vectors, neighbours, max_degree, step=1):
    points, pilot = np.arange(0, len(vectors), step), vectors[:4000]
    best, engines = fastest(
        functools.partial(recipes.barcodes, pilot, np.arange(0, len(pilot), 50), neighbours, max_degree)
    )
    model = lh.PersistentLocalHomology(n_neighbors=neighbours, max_degree=max_degree, **OURS)
    asked = "" if step == 1 else f"{len(points):,} of "
    race(
        f"Barcodes, {asked}{len(vectors):,} words, {neighbours} neighbours, degree ≤ {max_degree} ({engines})",
        lambda: model.fit(vectors, points=None if step == 1 else points).barcodes_,
        lambda: recipes.barcodes(vectors, points, neighbours, max_degree, recipes.ENGINES[best]),
        functools.partial(same_barcodes, precision=1e-8 if best == "GUDHI" else 2e-5),
    )


def shells(name, points, neighbours, max_degree, step=1):
    centres = np.arange(0, len(points), step)
    best, engines = fastest(
        functools.partial(recipes.shell_barcodes, points, centres[::100], neighbours, max_degree)
    )
    model = lh.PersistentLocalHomology(shell_neighbors=neighbours, max_degree=max_degree, n_jobs=1)
    model.fit(points, points=centres[:10])
    asked = "" if step == 1 else f"{len(centres):,} of "
    race(
        f"Shells, {asked}{len(points):,} points of {name}, {neighbours} neighbours, "
        f"degree ≤ {max_degree} ({engines})",
        lambda: model.fit(points, points=None if step == 1 else centres).barcodes_,
        lambda: recipes.shell_barcodes(points, centres, neighbours, max_degree, recipes.ENGINES[best]),
        functools.partial(same_barcodes, precision=1e-8 if best == "GUDHI" else 2e-5),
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
        race(
            f"Every vertex and edge of {name} complex, {tree.num_simplices():,} simplices",
            functools.partial(lh.LocalHomology(flag=False, n_jobs=1).fit, tree),
            lambda tree=tree, simplices=simplices: [
                recipes.star_betti(tree, simplex, 3) for simplex in simplices[::97]
            ],
            lambda mine, other: np.array_equal(np.vstack([mine.betti_, mine.edge_betti_])[::97], other),
            share=1 / 97,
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
    from kepler import kepler_graph, own_graph

    model = lh.WordMapper(n_jobs=1).fit(vectors[:500])
    race(
        f"Map of {len(vectors):,} words: graph and layout, against KeplerMapper's graph alone",
        lambda: model.fit(vectors),
        lambda: kepler_graph(vectors, model.bands_),
        lambda mine, other: own_graph(mine) == other,
    )


def threads(vectors):
    for model in (
        lh.LocalHomology(),
        lh.PersistentLocalHomology(n_neighbors=100),
        lh.PersistentLocalClustering(),
    ):
        name = type(model.set_params(**OURS)).__name__
        one, two = (timed(lambda m=model, n=n: m.set_params(n_jobs=n).fit(vectors), 3)[1] for n in (1, 2))
        print(
            f"| {name}, {len(vectors):,} words, 1 and 2 threads | {one:.3g} s | {two:.3g} s | {one / two:.2f}× |"
        )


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
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the commonest words")
    parser.add_argument(
        "--neighbors", type=int, default=100, help="for barcodes; degree 3 takes 1.75 times as many"
    )
    parser.add_argument(
        "--epsilon", type=float, help="for the dense fixed case; by default, that for 20 neighbours"
    )
    given = parser.parse_args()
    vectors = lh.load_embedding(given.source, limit=given.skip + int(71_290 * given.size)).vectors[
        given.skip :
    ]

    def first(count):
        return vectors[: int(count * given.size)]

    cases = {
        "fixed": lambda: fixed(first(20_000), given.epsilon or scale_for(first(20_000), 20)),
        "sparse": lambda: fixed(first(12_000), scale_for(first(12_000), 8)),
        "barcodes": lambda: barcodes(first(50_000), given.neighbors, 2),
        "deep": lambda: barcodes(first(50_000), int(1.75 * given.neighbors), 3, step=50),
        "clustering": lambda: clustering(first(1_500)),
        "shells": lambda: shapes(given.size),
        "paper": lambda: given.paper and paper(given.paper),
        "trees": lambda: trees(given.size),
        "annulus": lambda: given.cyclooctane and annulus(given.cyclooctane),
        "map": lambda: word_map(vectors),
        "threads": lambda: threads(first(20_000)),
    }
    warm_up(vectors[:1500])
    print("| work | best recipe | lhgudhi | ratio |\n|---|---|---|---|")
    with threadpool_limits(1):
        for name in given.only.split(",") if given.only else cases:
            cases[name]()


if __name__ == "__main__":
    main()
