"""One small result of every kind, and the questions that each must answer.

To record a new release, run `python tests/storage/specimens.py tests/saved/format-N-release-V` with
that release, and keep the files whose schemas it added or changed.
"""

import json
import sys
from pathlib import Path

import gudhi
import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import lhgudhi as lh

POINTS = np.random.RandomState(0).normal(size=(24, 3))[[*range(24), 0, 5]]
NEW = np.random.RandomState(1).normal(size=(2, 3))
NAMES = ["bank", "wörd", "=1+1", "a\0", "", "two\nlines", *(f"w{row}" for row in range(6, 60))]


def words(vectors):
    return lh.Embedding(NAMES[: len(vectors)], vectors, np.arange(len(vectors), 0, -1), {"alias": 3})


def literal_tree():
    tree = gudhi.SimplexTree()
    for value, simplex in enumerate([[2, 5, 7], [5, 7, 9], [5, 7, 11], [11, 20], [7, 20]]):
        tree.insert(simplex, value / 4)
    return tree


def inputs():
    """By name: the data, its options and a scale."""
    distances = cdist(POINTS, POINTS)
    return {
        "words": (words(POINTS), {}, 55),
        "twins": (POINTS, {}, 1.5),
        "dense": (distances, {"metric": "precomputed"}, 1.5),
        "sparse": (csr_array((distances * (distances < 1.8))[:24, :24]), {"metric": "precomputed"}, 1.5),
        "function": (POINTS, {"metric": lambda u, v: abs(u - v).sum()}, 2.2),
        "correlation": (POINTS, {"metric": "correlation"}, 0.1),
        "mahalanobis": (POINTS, {"metric": "mahalanobis"}, 1.5),
        "flag": (gudhi.RipsComplex(points=POINTS[:24], max_edge_length=1.8), {}, 1.5),
        "literal": (literal_tree(), {"flag": False}, 1.0),
    }


def edited_senses(filtration):
    vectors = np.random.RandomState(2).normal(size=(60, 12))
    vectors[1:] += 3 * np.eye(12)[np.arange(59) % 4]
    model = lh.WordSenses(preprocess=filtration == "mutual", filtration=filtration, n_neighbors=30)
    model.fit(words(vectors.astype(np.float32))).rename("bank", 0, "finance")
    word = next(word for word in NAMES[6:] if len(model.senses(word)) > 1)
    return model.merge(word, [0, 1])


def specimens():
    made = {}
    for name, (X, options, scale) in inputs().items():
        made[f"fixed-{name}"] = lh.LocalHomology(scale, **options).fit(X)
        made[f"barcodes-{name}"] = lh.PersistentLocalHomology(scale, **options).fit(X)
        made[f"clustering-{name}"] = lh.PersistentLocalClustering((scale / 2, scale), **options).fit(X)
        outer = scale / 2 if name in ("sparse", "flag") else scale  # a graph must reach twice as far
        made[f"annulus-{name}"] = lh.AnnulusHomology((outer / 2, outer), **options).fit(X)
        if name in ("words", "twins", "sparse", "function", "flag"):
            busiest = np.bincount(made[f"fixed-{name}"].edges_.ravel())[6:].argmax() + 6
            made[f"explanation-{name}"] = lh.explain(X, busiest, scale, **options)
    X = words(POINTS)
    return made | {
        "barcodes-chosen": lh.PersistentLocalHomology(n_neighbors=8).fit(X, points=["w9", "bank", "alias"]),
        "shells-clustering": lh.PersistentLocalClustering(link="shell").fit(lh.make_figure_eight(400)),
        "shells-fixed": lh.LocalHomology(shell_neighbors=30).fit(lh.make_figure_eight(400)),
        "cones-clustering": lh.PersistentLocalClustering().fit(lh.make_theta_graph(400)),
        "explanation-shell": lh.explain(lh.make_figure_eight(400), 3, link="shell"),
        "shells-barcodes": lh.PersistentLocalHomology(link="shell").fit(POINTS),
        "split": lh.SplitNeighborhoods(8).fit(X),
        "pinches": lh.PinchTest(12).fit(X),
        "contextual": lh.ContextualSenses().fit(POINTS, groups=np.arange(len(POINTS)) % 2),
        "text-senses": lh.TextSenses(
            {"bank": lh.ContextualSenses().fit(POINTS)},
            {"bank": 40, "mole": 1},
            {"bank": np.arange(len(POINTS)) + 1},
            {"max_uses": len(POINTS)},
        ),
        "unfitted": lh.PersistentLocalClustering((1, 2), homology_coeff_field=3),
        "sweep": lh.sweep(X, [30, 55]),
        "comparison": lh.compare(X, 50, (40, 60), n_scales=3),
        "stability": lh.stability(X, [1, 2], 2, epsilon=50, window=(40, 60)),
        "certificate": made["clustering-words"].certify(0.5),
        "strata-canonical": lh.stratify(literal_tree()),
        "strata-sheaf": lh.stratify(literal_tree(), "sheaf"),
        "senses-link": edited_senses("link"),
        "senses-mutual": edited_senses("mutual"),
        "map": lh.WordMapper(n_blocks=3, node_size=4).fit(X),
        "change": lh.compare_embeddings(X, words(POINTS + POINTS**2), 5, center=False),
        "embedding": X,
    }


def ask(name, result):
    kind, _, source = name.partition("-")
    if kind == "embedding":
        yield "content", [result.words, result.vectors, result.counts, result.aliases]
        return
    if hasattr(result, "get_params"):
        given = result.get_params()
        yield "parameters", given | {"metric": None} if source == "function" else given
    if kind == "unfitted":
        return
    yield "headline", str(result).splitlines()[0]
    yield "table", result.to_frame().reset_index().to_dict("list")
    if kind in ("barcodes", "annulus") and source not in ("sparse", "function", "flag", "literal"):
        yield "transform", result.transform(cdist(NEW, POINTS) if source == "dense" else NEW)
    if kind in ("barcodes", "annulus", "clustering", "certificate", "comparison"):
        yield "barcodes", list(result.barcodes_)
    if kind == "cones":
        yield (
            "structure",
            [list(result.graph_.edges), result.curves_, result.betti_numbers(), result.labels_at(90)],
        )
    if kind in ("shells", "cones") and source != "comparison":
        yield "points", [result.radii_, result.singularity_, result.kinds_, result.shell_neighbors_]
    if kind == "fixed":
        yield "edges", [result.edges_, result.edge_betti_]
    if kind == "clustering":
        yield "labels_at", [result.labels_at(share * result.window_[1]) for share in (0, 0.05, 0.15)]
        yield "certify", [result.linkage_, result.certify(0.01).apart]
    if kind == "explanation":
        earlier = result.at(0.8 * result.epsilon)
        yield "at", [earlier.betti, earlier.components, earlier.cycles, result.bars]
        if source != "function":
            yield "enters", result.enters(result.neighbors[-1])
    if kind == "comparison":
        frames = result.summary, result.across_window, result.features
        yield "tables", [frame.reset_index().to_dict("list") for frame in frames]
    if kind in ("sweep", "stability", "certificate", "map") or source in ("words", "chosen"):
        yield "alias", result["alias"]
    if kind == "change":
        yield "sides", [result["bank"], result.matched]
    if kind == "strata":
        yield "strata", list(result)
    if kind == "senses":
        yield "senses", result.senses("bank")
        yield "disambiguate", result.disambiguate("bank", ["w6 bank w10", "bank w7 w11"], return_scores=True)
    if kind == "map":
        yield "nodes", result.nodes_frame().to_dict("list")
        yield "paths", [result.path("bank", "w20"), result.nearest_nodes(NEW[0]), result.bands_]


def answers(name, result):
    """As JSON would hold them."""
    return json.loads(json.dumps(dict(ask(name, result)), default=lambda array: array.tolist()))


if __name__ == "__main__":
    folder, made = Path(sys.argv[1]), specimens()
    folder.mkdir()
    for name, result in made.items():
        lh.save(result, folder / f"{name}.lhg")
        (folder / f"{name}.json").write_text(json.dumps(answers(name, result)) + "\n")
