"""Train word2vec on a text file, then map its vocabulary with the real counts as the lens.

Usage: python examples/map_a_corpus.py [TEXT_FILE]

The file is UTF-8, with a sentence or a paragraph on each line. Without one, gensim's small corpus of news stories is
used, whose vectors are crude.
"""

import sys

import matplotlib.pyplot as plt
from gensim.models import Word2Vec
from gensim.test.utils import datapath
from gensim.utils import simple_preprocess

import lhgudhi as lh


class Lines:
    """gensim passes over the text once for each epoch."""

    def __init__(self, path):
        self.path = path

    def __iter__(self):
        with open(self.path, encoding="utf-8-sig") as file:
            for tokens in map(simple_preprocess, file):
                # gensim ignores what follows the first 10,000 tokens of a sentence.
                yield from (tokens[start : start + 10_000] for start in range(0, len(tokens), 10_000))


def main(path=None):
    lines, epochs = (Lines(path), 5) if path else (Lines(datapath("lee_background.cor")), 20)
    words = lh.load_embedding(Word2Vec(lines, vector_size=100, sg=1, epochs=epochs, seed=0))
    model = lh.WordMapper(cover="power_law", verbose=True).fit(words)
    model.to_html("corpus-map.html")
    print(model, "Wrote corpus-map.html", sep="\n")

    figure, cells = plt.subplots(1, 3, figsize=(16, 4.5), layout="constrained")
    for plot, ax in zip([lh.plot_frequency_law, lh.plot_distances, lh.plot_continuity], cells):
        plot(words, ax=ax)
    figure.savefig("corpus-diagnostics.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
