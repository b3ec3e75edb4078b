"""Score `WordSenses` and simple baselines on sentences with known senses.

Usage: python examples/evaluate_senses.py SOURCE FILE.tsv [FILE.tsv ...]

The manual's files are data/senses/coarsewsd20-dev.tsv and data/senses/twsi-dev.tsv; see docs/data.md.

A file has the columns word, part (train or test), sense and text. The adjusted Rand index (ARI) is over all
of a word's sentences. For mapped accuracy each cluster takes its commonest sense in the training part, and is
scored on the test part. Both are means over the words. All methods share the vectors and the sentence model.
"""

import csv
import sys
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh
from lhgudhi.words.senses.sentences import sense_scores, sentence_vectors, unit_rows

SENSES = 4


def chinese_whispers(vectors, rng, degree=20):
    """Each vertex repeatedly takes the label that weighs most among its neighbours."""
    likeness = vectors @ vectors.T - 2 * np.eye(len(vectors))
    joined = likeness >= np.sort(likeness)[:, [-min(degree, len(vectors) - 1)]]
    weights, labels = np.where(joined & joined.T, likeness, 0), np.arange(len(vectors))
    for vertex in np.concatenate([rng.permutation(len(vectors)) for _ in range(15)]):
        if weights[vertex].any():
            labels[vertex] = np.bincount(labels, weights[vertex]).argmax()
    return labels


def k_means(vectors, count):
    return KMeans(min(count, len(vectors)), n_init=5, random_state=0).fit_predict(vectors)


def all_labels(models, word, rows, rng):
    model, texts = models["lhgudhi"], list(rows["text"])
    words, lexicon = model.embedding_, model._graph.lexicon
    own = lexicon.forms(word)
    unit = words.vectors
    centre = unit[words.index(word)]
    sentences = sentence_vectors(texts, own, centre, words, model._weights, lexicon)
    nearest = [row for row in np.argsort(-(unit @ centre))[:250] if words.words[row].lower() not in own]
    neighbours = unit[nearest[:200]]

    def nearest_centre(vectors, labels):
        groups = [label for label, _ in Counter(labels).most_common(SENSES)]
        senses = np.array([vectors[labels == group].mean(axis=0) for group in groups])
        return np.nan_to_num(sense_scores(sentences, senses, centre, refine=False)).argmax(axis=1)

    yield "one cluster", np.zeros(len(texts), int)
    yield "random neighbours", nearest_centre(rng.permutation(neighbours)[:SENSES], np.arange(SENSES))
    yield "k-means of neighbours", nearest_centre(neighbours, k_means(neighbours, SENSES))
    apart = unit_rows(neighbours - np.outer(neighbours @ centre, centre))
    yield "k-means of neighbours, less the word", nearest_centre(neighbours, k_means(apart, SENSES))
    yield "Chinese Whispers", nearest_centre(neighbours, chinese_whispers(neighbours, rng))
    for name, fitted in models.items():
        yield name, fitted.disambiguate(word, texts)
        yield f"{name}, refined", fitted.disambiguate(word, texts, refine=True)
    for count in 2, SENSES:
        yield f"k-means of sentences, k = {count}", k_means(sentences, count)


def mapped_accuracy(rows, labels):
    table = rows.assign(label=labels)
    train, test = table[table["part"] == "train"], table[table["part"] != "train"]
    if train.empty or test.empty:
        return np.nan
    meanings = train.groupby("label")["sense"].agg(lambda senses: senses.mode()[0])
    return (test["label"].map(meanings).fillna(train["sense"].mode()[0]) == test["sense"]).mean()


def main(source, *files):
    words = lh.load_embedding(source, limit=50_000)
    models = {
        "lhgudhi": lh.WordSenses(SENSES).fit(words),
        "lhgudhi, link": lh.WordSenses(SENSES, filtration="link").fit(words),
    }
    for file in files:
        table = pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, keep_default_na=False)
        known = {word: rows for word, rows in table.groupby("word") if word in models["lhgudhi"]}
        scores, rng = defaultdict(list), np.random.default_rng(0)
        for word, rows in known.items():
            for method, labels in all_labels(models, word, rows, rng):
                scores[method].append(
                    (adjusted_rand_score(rows["sense"], labels), mapped_accuracy(rows, labels))
                )
        print(f"\n{file}: {len(known)} of {table['word'].nunique()} words are in the vocabulary")
        print("| method | ARI | mapped accuracy |\n|---|---|---|")
        for method, pairs in scores.items():
            print("| {} | {:.3f} | {:.3f} |".format(method, *np.nanmean(pairs, axis=0)))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
