"""Score `ContextualSenses` and tuned baselines on sentences with known senses. It makes the table of docs/senses.md.

Usage: python examples/evaluate_contextual_senses.py MODEL TUNING.tsv OTHER.tsv

The manual's files are data/senses/coarsewsd20-dev.tsv and data/senses/twsi-dev.tsv; see docs/data.md.

A file has the columns word, sense, position (of the word among the text's) and text. Each method's cut is tuned on
the first file: for a word of that file on its other words, and for the second file on all of them.
"""

import csv
import sys

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import average, fcluster
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.utils.extmath import safe_sparse_dot

from lhgudhi._runtime.blocks import Work
from lhgudhi.words.senses.calibration import calibration_of
from lhgudhi.words.senses.encoder import load_encoder
from lhgudhi.words.senses.induction import SenseTree
from lhgudhi.words.senses.reading import read
from lhgudhi.words.senses.uses import find_uses

MOST_USES, ONE_SENSE = 1000, 50


def samples(file, encoder):
    """For each word, the vector and the true sense of its uses: in each text, the nearest to the marked position."""
    table = pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    for word, rows in table.sample(frac=1, random_state=1).groupby("word").head(MOST_USES).groupby("word"):
        uses = find_uses(list(rows["text"]), word)
        if len(set(uses.rows)) < 6:
            continue
        marks = [len(" ".join(text.split()[:place])) for text, place in zip(rows["text"], rows["position"])]
        gaps = pd.Series(np.abs(uses.spans[:, 0] - np.array(marks)[uses.rows]))
        nearest = gaps.groupby(uses.rows).idxmin().to_numpy()
        uses = uses._replace(rows=uses.rows[nearest], spans=uses.spans[nearest])
        [encoded] = read(encoder, [uses], [word], Work())
        features = calibration_of(encoder).features(encoded, np.unique(encoded.predictions))
        yield features, pd.factorize(rows["sense"].to_numpy()[uses.rows])[0]


def clusterings(features, calibration):
    """For each method, its labels at each of its cuts."""
    tree = SenseTree.of(features)
    products, shared = features @ tree.sums.T, 1 - calibration.scale(tree)

    def ours(factor):
        return tree.nearness(products, tree.groups(1 - factor * shared)).argmax(axis=1)

    distances = (1 - safe_sparse_dot(features, features.T, dense_output=True)).clip(0)
    np.fill_diagonal(distances, 0)
    merges = average(squareform(distances, checks=False))
    means = [KMeans(k, random_state=0).fit_predict(features) for k in range(2, min(7, len(distances) // 2))]
    widths = [silhouette_score(distances, labels, metric="precomputed") for labels in means]
    best, single = means[np.argmax(widths)], np.zeros(len(distances), int)
    return {
        "lhgudhi, as shipped": [ours(1)],
        "lhgudhi, cut tuned": [ours(factor) for factor in np.arange(0.8, 1.25, 0.025)],
        "average linkage": [fcluster(merges, cut, "distance") for cut in np.arange(0.4, 0.9, 0.01)],
        "k-means by silhouette": [
            best if max(widths) > least else single for least in np.arange(0, 0.4, 0.02)
        ],
    }


def scores(found, calibration):
    """By method: for each sample and cut, the adjusted Rand index and the error in the number of senses."""
    rows = {}
    for features, truth in found:
        for method, cuts in clusterings(features, calibration).items():
            row = [
                (adjusted_rand_score(truth, labels), abs(len(set(labels)) - len(set(truth))))
                for labels in cuts
            ]
            rows.setdefault(method, []).append(row)
    return {method: np.array(table) for method, table in rows.items()}


def main(model, tuning_file, other_file):
    encoder = load_encoder(model)
    words = list(samples(tuning_file, encoder))
    parts = ((features, np.flatnonzero(truth == sense)) for features, truth in words for sense in set(truth))
    pure = [
        (features[rows[:ONE_SENSE]], [0] * len(rows[:ONE_SENSE]))
        for features, rows in parts
        if len(rows) >= 25
    ]
    sets = words, samples(other_file, encoder), pure
    tuning, other, one_sense = (scores(found, calibration_of(encoder)) for found in sets)
    print("| method | ARI | senses off by | ARI, second file | one sense found |\n|---|---|---|---|---|")
    for method, table in tuning.items():
        totals = table[:, :, 0].sum(axis=0)
        left_out = np.mean([row[np.argmax(totals - row[:, 0])] for row in table], axis=0)
        rest = (
            other[method][:, totals.argmax(), 0].mean(),
            np.mean(one_sense[method][:, totals.argmax(), 1] == 0),
        )
        print("| {} | {:.2f} | {:.1f} | {:.2f} | {:.0%} |".format(method, *left_out, *rest))


if __name__ == "__main__":
    main(*sys.argv[1:])
