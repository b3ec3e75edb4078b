"""Redraw figures 3 to 13 of the paper, the links of `bank` and `corporation`.

Usage: python examples/paper_figures.py data/paper [OUT_FOLDER]

docs/data.md says how to fetch the folder.
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt

import lhgudhi as lh

FIGURES = {
    3: ("skipgram", "bank", 66, "components"),
    4: ("skipgram", "bank", 78, "components"),
    5: ("skipgram", "bank", 74, "loops"),
    6: ("skipgram", "bank", 75, "loops"),
    7: ("skipgram", "bank", 78, "loops"),
    8: ("skipgram", "corporation", 75, "loops"),
    9: ("skipgram", "corporation", 76, "loops"),
    10: ("glove", "bank", 58, "components"),
    11: ("glove", "bank", 69, "components"),
    12: ("glove", "bank", 62, "loops"),
    13: ("glove", "bank", 65, "loops"),
}


def main(folder, out="."):
    clouds = {name: lh.load_embedding(Path(folder) / f"{name}.txt") for name in ("skipgram", "glove")}
    for number, (name, word, epsilon, highlight) in FIGURES.items():
        link = lh.explain(clouds[name], word, epsilon)
        figure = lh.plot_link(link, highlight).figure
        figure.suptitle(f"Figure {number} ({name})", size=10)
        figure.savefig(Path(out) / f"figure-{number}.png")
        plt.close(figure)
        print(f"Figure {number}: {name}, {word}, {epsilon}°, Betti numbers {link.betti}")


if __name__ == "__main__":
    main(*sys.argv[1:])
