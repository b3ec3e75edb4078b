"""Score `ContextualSenses` and k-means on sentences with known senses. It makes the tables of docs/senses.md.

Usage: python examples/evaluate_contextual_senses.py MODEL SOURCE... [--most 1000]

A source is WordNet's folder of data.* files, or a table with the columns word, sense and text. The table marks the
use by `position`, its number among the text's words, or by `start` and `end`; it may have `period` and
`change_graded`. See docs/data.md.
"""

import argparse
import csv
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

import lhgudhi as lh
from lhgudhi.words.senses.shifts import shift_of
from lhgudhi.words.senses.uses import Finder


def located(table):
    """With the offsets of the form of the word that is nearest to the marked position."""
    found = []
    for word, rows in table.groupby("word"):
        finder = Finder([word])
        for row in rows.itertuples(index=False):
            mark = len(" ".join(row.text.split()[: row.position]))
            if uses := [(abs(start - mark), start, end) for _, start, end in finder.find(row.text)]:
                found.append(row._asdict() | dict(zip(["start", "end"], min(uses)[1:])))
    return pd.DataFrame(found)


def wordnet(folder):
    """The examples of each sense that has three or more which use the word."""
    rows = []
    for path in sorted(folder.glob("data.*")):
        for entry, _, gloss in (line.partition(" | ") for line in path.read_text().splitlines()):
            if len(examples := re.findall(r'"([^"]+)"', gloss)) >= 3:
                fields = entry.split()
                words = {re.sub(r"\(.*", "", word).lower() for word in fields[4::2][: int(fields[3], 16)]}
                sense = fields[0] + fields[2]
                rows += [
                    (word, sense, 0, text) for word in sorted(words) for text in examples if word.isalpha()
                ]
    table = located(pd.DataFrame(rows, columns=["word", "sense", "position", "text"]))
    return table[table.groupby(["word", "sense"])["text"].transform("size") >= 3]


def read(source, most):
    if source.is_dir():
        return wordnet(source)
    table = pd.read_csv(source, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    table = table.sample(frac=1, random_state=1).groupby("word").head(most)
    return table if "start" in table else located(table)


def fit(model, rows):
    """Only the offsets are given, not the word or its language."""
    spans = list(zip(rows["start"], rows["end"]))
    return lh.ContextualSenses(model).fit(rows["text"], spans=spans, groups=rows.get("period"))


def k_means(vectors):
    found = [KMeans(k, n_init=3, random_state=0).fit_predict(vectors) for k in range(2, min(7, len(vectors)))]
    return max(found, key=lambda labels: silhouette_score(vectors, labels, metric="cosine"))


def mixtures(vectors, senses, rng, size=20):
    """Groups of the commonest sense, against groups with a known share of the next; and groups drawn alike."""
    first, second = (np.flatnonzero(senses == sense) for sense in senses.value_counts().index[:2])
    groups = np.repeat([0, 1], size)
    for share in np.repeat([0, 0.1, 0.25, 0.5, 1], 4) if len(second) >= size <= len(first) / 2 else []:
        others = round(share * size)
        rows = np.r_[rng.permutation(first)[: 2 * size - others], rng.permutation(second)[:others]]
        alike = rng.permutation(len(vectors))[: 2 * size]
        shift, chance = (shift_of(vectors[chosen], chosen, groups) for chosen in (rows, alike))
        yield share, shift.distance, shift.p_value < 0.05, chance.p_value < 0.05


def evaluate(model, table):
    several, single, changes, mixed, rng = [], [], [], [], np.random.default_rng(0)
    for _, rows in table.groupby("word"):
        if len(rows) < 6:
            continue
        found, senses = fit(model, rows), rows["sense"]
        if "change_graded" in rows:
            changes.append((found.shift_, rows["change_graded"].iloc[0]))
        if senses.nunique() == 1:
            single.append(found)
            continue
        scores = [adjusted_rand_score(senses, labels) for labels in (found.labels_, k_means(found.vectors_))]
        several.append((*scores, found.unsure_))
        single += [fit(model, own.head(50)) for _, own in rows.groupby("sense") if len(own) >= 25]
        mixed += mixtures(found.vectors_, senses, rng)
    line = "{} words with several senses: ARI {:.3f}, k-means by silhouette {:.3f}; unsure of {:.0%}"
    print(line.format(len(several), *np.mean(several, axis=0)))
    if single:
        right, unsure = np.array([(found.n_senses_ == 1, found.unsure_) for found in single]).T
        print(f"{len(single)} samples of one sense: found in {right.mean():.0%}, ", end="")
        print(f"split with no warning in {(~right & ~unsure).mean():.0%}")
    if changes:
        print(f"{len(changes)} words: Spearman's rho of change {spearmanr(changes)[0]:.2f}")
    if mixed:
        trials = pd.DataFrame(mixed, columns=["share", "shift", "significant", "chance"])
        print(f"{len(trials)} mixtures: rho {spearmanr(trials['share'], trials['shift'])[0]:.2f}; ", end="")
        print(f"p < 0.05 for {trials['chance'].mean():.1%} of groups drawn alike")
        print(trials.groupby("share")[["shift", "significant"]].mean().round(3))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--most", type=int, default=1000, help="uses of each word")
    options = parser.parse_args()
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        for source in options.sources:
            print(source.name)
            evaluate(options.model, read(source, options.most))
