"""Turn every vector by 1°, 2° and 5°, and measure how both clusterings respond.

Usage: python examples/stability.py [SOURCE ...]
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt

import lhgudhi as lh


def main(sources):
    for source in sources or ["sample:words"]:
        result = lh.stability(lh.load_embedding(source, limit=500), noise=[1, 2, 5], n_trials=10)
        print(source, result, sep="\n", end="\n\n")
        figure, cells = plt.subplots(2, 2, figsize=(12, 9), layout="constrained")
        for panel, ax in zip(["labels", "rest", "barcodes", "heights"], cells.flat):
            lh.plot_stability(result, panel, ax=ax)
        figure.savefig(f"stability-{Path(source.split(':')[-1]).stem}.png")


if __name__ == "__main__":
    main(sys.argv[1:])
