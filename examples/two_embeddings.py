"""Compare two embeddings, and measure `change` beside plain overlap on real and on planted changes.

Usage: python examples/two_embeddings.py A B [--skip 6000] [--size 10000]
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import ortho_group, spearmanr
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize

import lhgudhi as lh


def planted_copy(words, count, noise, random):
    """A rotated copy with noise of about this length, and which words were mixed with another."""
    vectors = normalize(words.vectors)
    size, width = vectors.shape
    chosen, others = random.choice(size, (2, count), replace=False)
    vectors[chosen] = normalize(vectors[chosen] + vectors[others])
    vectors += random.normal(0, noise / np.sqrt(width), vectors.shape)
    rotation = ortho_group.rvs(width, random_state=random)
    return lh.Embedding(words.words, vectors @ rotation), np.isin(np.arange(size), chosen)


def planted_scores(words, noises):
    random = np.random.default_rng(1)
    for noise in noises:
        copy, planted = planted_copy(words, min(200, len(words) // 20), noise, random)
        forward, back = lh.compare_embeddings(words, copy), lh.compare_embeddings(copy, words)
        yield {
            "noise": noise,
            "mean overlap": forward.overlap.mean(),
            "AUC of change": roc_auc_score(planted, forward.change),
            "backwards": roc_auc_score(planted, back.change),
            "AUC of low overlap": roc_auc_score(planted, -forward.overlap),
            "called gained": (forward.to_frame()["side"][planted] == "gained").mean(),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs=2)
    parser.add_argument("--skip", type=int, default=0, help="leave out the first shared words")
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--noise", type=float, nargs="*", default=[0.25, 0.5, 1, 1.5])
    options = parser.parse_args()
    a, b = (lh.load_embedding(source, limit=100_000) for source in options.sources)
    shared = [word for word in a if word in b][options.skip :][: options.size]
    a, b = a.take(shared), b.take(shared)

    result = lh.compare_embeddings(a, b)
    print(result.headline(), result.top(20, 3).round(2).to_string(), sep="\n")
    print("Lowest overlap:", ", ".join(result.to_frame().nsmallest(20, "overlap").index))
    if result.change.any():
        for name, score in {"change": result.change, "low overlap": -result.overlap}.items():
            correlations = [f"{spearmanr(score, horizon)[0]:.2f}" for horizon in result.horizons.T]
            print(f"Spearman's correlation of {name} with the horizons:", *correlations)
    figure, (left, right) = plt.subplots(1, 2, figsize=(14, 6.5), layout="constrained")
    lh.plot_change(result, int(result.change.argmax()), ax=right)
    lh.plot_change(result, ax=left)
    figure.savefig("two-embeddings.png", dpi=90)
    print(
        "Planted in the first:", pd.DataFrame(planted_scores(a, options.noise)).round(3).to_string(), sep="\n"
    )


if __name__ == "__main__":
    main()
