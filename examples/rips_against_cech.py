"""How do the results of Temčinas, "Local Homology of Word Embeddings", change with the Čech complex?

    python examples/rips_against_cech.py data/paper

docs/data.md says how to fetch the folder. Both complexes have the same edges at each ε. In the Čech complex a larger
simplex waits until a cap of diameter ε holds it.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

import lhgudhi as lh

DEGREE = 3
TABLES = Path(__file__).with_name("paper_tables.csv")
LINE = "{:3g} {:12.0%} {:16} {:5} {:15} {:5}  {}, {}"
LATER = range(11)  # degrees that are added to the scale of the Čech complex


def compare_clouds(words, scales):
    rips, cech = (lh.sweep(words, scales, max_degree=DEGREE, link=link) for link in ("rips", "cech"))
    print("  ε  equal Betti  branching: Rips  Čech  clusters: Rips  Čech  bank: Rips, Čech")
    for at, scale in enumerate(scales):
        equal = (rips.betti[at] == cech.betti[at]).all(axis=1).mean()
        branching = [(sweep.betti[at, :, 1] > 0).sum() for sweep in (rips, cech)]
        clusters = [sweep.labels[at].max() + 1 for sweep in (rips, cech)]
        bank = [sweep.betti[at, words.index("bank")].tolist() for sweep in (rips, cech)]
        print(LINE.format(scale, equal, *branching, *clusters, *bank))


def compare_rows(words, rows):
    """Whether the Betti numbers of the paper's rows come back, at their scale or a later one."""
    chosen, top = sorted({word for word, _ in rows}), max(scale for _, scale in rows) + LATER[-1]
    rips, cech = (
        lh.PersistentLocalHomology(max_epsilon=top, max_degree=DEGREE, link=link).fit(words, points=chosen)
        for link in ("rips", "cech")
    )
    repeated = [
        sum(
            np.array_equal(rips.betti(scale, [word]), cech.betti(scale + step, [word]))
            for word, scale in rows
        )
        for step in LATER
    ]
    print(f"Of {len(rows)} rows, those that Čech repeats at ε, ε + 1°, ...: {repeated}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the paper's data folder")
    folder = parser.parse_args().folder
    with open(TABLES, newline="", encoding="utf-8") as file:
        table = list(csv.DictReader(file))
    for name in "skipgram", "glove":
        words = lh.load_embedding(folder / f"{name}.txt")
        rows = [(row["word"], float(row["epsilon"])) for row in table if row["dataset"] == name]
        print(name)
        compare_clouds(words, sorted({scale for _, scale in rows}))
        compare_rows(words, rows)


if __name__ == "__main__":
    main()
