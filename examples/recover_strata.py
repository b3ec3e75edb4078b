"""Score four methods against the true strata of sampled shapes, as the noise rises. It makes the table of docs/strata.md.

Usage: python examples/recover_strata.py [SHAPE ...]
"""

import sys
import warnings
from itertools import product

import numpy as np
import pandas as pd
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh
from lhgudhi.datasets.shapes import SHAPES

# Curves and surfaces of size about 1 that have several strata.
SCORED = [
    "figure-eight",
    "theta-graph",
    "crossing-planes",
    "wedge-of-spheres",
    "crossing-spheres",
    "book",
    "three-planes",
    "pierced-sphere",
]
NOISES = 0, 0.03, 0.06
DENSITIES = 1, 20
SEED = 11


def scores(name, noise, density):
    """Adjusted Rand indices beyond half a radius from the singular set, and whether the strata are counted right."""
    sample = SHAPES[name](noise=noise, density=density, random_state=SEED, return_strata=True)
    both = lh.compare(sample.points, n_scales=0)
    labels = {"persistent": both.persistent.labels_, "fixed ε": both.fixed.labels_}
    try:
        labels["annulus"] = lh.AnnulusHomology(dimension=int(sample.dimensions.max())).fit_predict(
            sample.points
        )
    except ValueError:  # it refuses a sample that it cannot read
        labels["annulus"] = np.zeros(len(sample.points))
    labels["HDBSCAN"] = HDBSCAN(50, copy=True).fit_predict(sample.points)
    far = sample.distances > 0.5 * both.persistent.radii_
    figures = {
        method: adjusted_rand_score(sample.strata[far], found[far]) for method, found in labels.items()
    }
    for method, model in ("persistent", both.persistent), ("fixed ε", both.fixed):
        figures[f"{method}, counted"] = float(
            (model.strata_["kind"] == "regular").sum() == sample.strata.max() + 1
        )
    return figures


def main(*names):
    warnings.simplefilter("ignore", UserWarning)  # a doubtful answer is scored like any other
    cases = list(product(names or SCORED, NOISES, DENSITIES))
    index = pd.MultiIndex.from_tuples(cases, names=["shape", "noise", "density"])
    table = pd.DataFrame([scores(*case) for case in cases], index)
    by_noise = table.groupby("noise")
    print("Mean, and in brackets the worst case:")
    print((by_noise.mean().map("{:.2f}".format) + by_noise.min().map(" ({:.2f})".format)).to_string())
    print("\nCases under 0.9 for the persistent clustering:")
    print(table.query("persistent < 0.9").round(2).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
