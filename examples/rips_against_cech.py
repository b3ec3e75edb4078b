"""How do the results of Temčinas, "Local Homology of Word Embeddings", change with the Čech complex?

    python examples/rips_against_cech.py FOLDER

FOLDER is that of reproduce_paper.py. Both complexes have the same edges at each ε. In the Čech complex a larger
simplex waits until a cap of diameter ε holds it.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh

DEGREE = 3
LATER = range(11)  # degrees that are added to the scale of the Čech complex


def compare(name, words, rows):
    printed = sorted({int(float(row["epsilon"])) for row in rows})
    scales = list(range(printed[0], printed[-1] + len(LATER)))
    rips = lh.sweep(words, printed, max_degree=DEGREE, link="rips")
    cech = lh.sweep(words, scales, max_degree=DEGREE, link="cech")

    def later(step):
        return cech.betti[[scales.index(scale + step) for scale in printed]]

    print(f"{name}\n  ε  equal Betti  branching: Rips  Čech  clusters: Rips  Čech  adjusted Rand")
    for scale, ours, theirs, labels in zip(printed, rips.betti, later(0), rips.labels):
        others = cech.labels[scales.index(scale)]
        print(
            f"{scale:3} {(ours == theirs).all(axis=1).mean():12.0%} {(ours[:, 1] > 0).sum():16}"
            f" {(theirs[:, 1] > 0).sum():5} {labels.max() + 1:15} {others.max() + 1:5}"
            f" {adjusted_rand_score(labels, others):14.2f}"
        )
    places = tuple(
        zip(*((printed.index(int(float(row["epsilon"]))), words.index(row["word"])) for row in rows))
    )
    kept = [(rips.betti[places] == later(step)[places]).all(axis=1).sum() for step in LATER]
    print(
        f"Rows of the table that Čech repeats: {kept[0]} of {len(rows)}; at best {max(kept)}, at ε + {np.argmax(kept)}°"
    )
    for scale, ours, theirs in zip(printed, rips.betti, later(0)):
        print(f"bank at {scale}°: Rips {ours[words.index('bank')]}, Čech {theirs[words.index('bank')]}")
    for link in "rips", "cech":
        bars = lh.PersistentLocalHomology(link=link).fit(words, points=["bank"]).barcodes_[0][1]
        longest = bars[np.argsort(bars[:, 0] - bars[:, 1])[:3]]
        print(f"bank, {link}: {len(bars)} bars of degree 1, the longest {longest.round(1).tolist()}")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the paper's data folder")
    folder = parser.parse_args().folder
    with open(folder / "tables.csv", newline="", encoding="utf-8") as file:
        table = list(csv.DictReader(file))
    for name in "skipgram", "glove":
        rows = [row for row in table if row["dataset"] == name]
        compare(name, lh.load_embedding(folder / f"{name}.txt"), rows)


if __name__ == "__main__":
    main()
