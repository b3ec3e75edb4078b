"""Recompute Tables 1 and 2 of Temčinas, "Local Homology of Word Embeddings", and mark the misprints.

    python examples/reproduce_paper.py data/paper

The folder holds the paper's point clouds as word2vec text, skipgram.txt and glove.txt; docs/data.md says how
to fetch them. The printed rows are in paper_tables.csv, beside this script.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

import lhgudhi as lh

TITLES = {"skipgram": "Table 1: skip-gram", "glove": "Table 2: GloVe"}
TABLES = Path(__file__).with_name("paper_tables.csv")
LINE = "{:<15}{:>7}  {:<12}{:<12}{}"


def paper_notation(betti):
    """Betti numbers as the paper writes them: by degree, without trailing zeros."""
    return " ".join(map(str, np.trim_zeros(betti, "b"))) or "0"


def recompute(embedding, rows):
    """The local Betti numbers, in every degree, of each row's word at the row's scale."""
    scales = sorted({float(row["epsilon"]) for row in rows})
    betti = lh.sweep(embedding, scales, max_degree=None).betti
    return [
        paper_notation(betti[scales.index(float(row["epsilon"])), embedding.index(row["word"])])
        for row in rows
    ]


def print_table(title, rows, computed):
    print(title)
    print(LINE.format("word", "epsilon", "printed", "computed", "").rstrip())
    for row, value in zip(rows, computed):
        mark = "" if value == row["printed"] else "<- misprint"
        print(LINE.format(row["word"], row["epsilon"], row["printed"], value, mark).rstrip())
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the paper's data folder")
    folder = parser.parse_args().folder
    missing = [name for name in ("skipgram.txt", "glove.txt") if not (folder / name).is_file()]
    if missing:
        parser.error(f"{folder} lacks {', '.join(missing)}; run examples/fetch_data.py")

    with open(TABLES, newline="", encoding="utf-8") as file:
        table = list(csv.DictReader(file))
    agreeing = 0
    for dataset, title in TITLES.items():
        rows = [row for row in table if row["dataset"] == dataset]
        computed = recompute(lh.load_embedding(folder / f"{dataset}.txt"), rows)
        print_table(title, rows, computed)
        agreeing += sum(value == row["printed"] for row, value in zip(rows, computed))
    print(f"{agreeing} of {len(table)} rows recompute as printed.")


if __name__ == "__main__":
    main()
