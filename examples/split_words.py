"""Test the split score, and a baseline, on planted homonyms. It makes the tables of docs/split.md.

Usage: python examples/split_words.py SOURCE [FIRST LAST]    (ranks of the words; by default 0 and 10000)
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import lhgudhi as lh


def split_score(unit):
    return lh.SplitNeighborhoods().fit(unit).scores_


def principal_split(unit):
    """The angle, seen from a word, between the halves into which a first principal component cuts its neighbours."""
    scores = []
    for word, around in zip(unit, NearestNeighbors(n_neighbors=50).fit(unit).kneighbors()[1]):
        directions = normalize(unit[around] - np.outer(unit[around] @ word, word))
        centred = directions - directions.mean(axis=0)
        side = np.linalg.eigh(centred @ centred.T)[1][:, -1] > 0
        one, other = normalize([directions[side].mean(axis=0), directions[~side].mean(axis=0)])
        scores.append(-one @ other)
    return np.array(scores)


def planted(unit, rng):
    """One word in fifty becomes the sum of itself and an unrelated word, which is dropped."""
    unit, free = unit.copy(), rng.permutation(len(unit)).tolist()
    marks = np.zeros(len(unit), int)
    for _ in range(len(unit) // 50):
        word = free.pop()
        cosines = unit[free[:200]] @ unit[word]
        other = free.pop(int(np.argmax(cosines <= max(0.2, cosines.min()))))
        unit[word] += unit[other]
        marks[word], marks[other] = 1, -1
    return normalize(unit[marks >= 0]), marks[marks >= 0]


def figures(score, unit):
    rng = np.random.default_rng(0)
    mixed, marks = planted(unit, rng)
    scores, horizons = score(mixed), lh.SplitNeighborhoods().fit(mixed).horizons_
    probes, rest = np.split(rng.permutation(len(unit)), [len(unit) // 25])
    halves = [score(unit[np.r_[probes, half]])[: len(probes)] for half in (rest[::2], rest[1::2])]
    return {
        "AUC": roc_auc_score(marks, scores),
        "horizon": spearmanr(scores, horizons)[0],
        "halves": spearmanr(*halves)[0],
    }


def main(source, first=0, last=10_000):
    words = lh.load_embedding(source)
    rows = [row for row in np.argsort(words.ranks) if words.words[row].isalpha()]
    words = words.take(np.array(rows[int(first) : int(last)]))
    methods = {"split": split_score, "baseline": principal_split}
    spaces = {"raw": normalize(words.vectors), "centred": words.centered().vectors}
    table = {
        (space, name): figures(score, unit)
        for space, unit in spaces.items()
        for name, score in methods.items()
    }
    print(pd.DataFrame(table).T.round(2))
    print(lh.SplitNeighborhoods().fit(words).top(20).round(1).to_string())
    print(
        "The baseline's top 20:",
        *(words.words[row] for row in np.argsort(-principal_split(spaces["raw"]))[:20]),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
