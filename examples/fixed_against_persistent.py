"""Cluster the same words at a fixed scale and persistently, and see which features last.

Usage: python examples/fixed_against_persistent.py [SOURCE]
"""

import sys

import matplotlib.pyplot as plt

import lhgudhi as lh


def main(source="sample:words"):
    words = lh.load_embedding(source, limit=3000)
    both = lh.compare(words)
    print(both, both.persistent.certify(t=0.1), sep="\n\n")

    longest = lh.explain(words, both.features.index[0], both.fixed.epsilon_)
    figure, cells = plt.subplots(2, 2, figsize=(15, 12), layout="constrained")
    lh.plot_comparison(both, ax=cells[0, 0])
    lh.plot_merge_tree(both, 30, ax=cells[0, 1])
    lh.plot_betti(longest, ax=cells[1, 0])
    lh.plot_barcode(longest, ax=cells[1, 1])
    figure.savefig("fixed-against-persistent.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
