"""Find the junctions of a real street network in a noisy sample of it, beside the usual method for maps.

    python examples/street_junctions.py data/clouds/streets.npy [PICTURE]

The file holds a straight piece of street a row, as x, y, x, y. The peer thins the sample's density, needs
scikit-image, and is told the noise. lhgudhi is told nothing.
"""

import importlib.util
import sys

import numpy as np
from scipy import ndimage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import lhgudhi as lh

NOISES = 1 / 40, 1 / 20, 1 / 10  # of the median distance from a junction to the nearest other
REACH = 5  # deviations of the noise, within which a junction counts as found
DENSITY = 5  # points on a stretch as long as one deviation


def true_junctions(pieces):
    ends, degrees = np.unique(pieces.reshape(-1, 2).round(1), axis=0, return_counts=True)
    return ends[degrees > 2]


def sampled(pieces, noise, rng):
    starts, steps = pieces[:, :2], pieces[:, 2:] - pieces[:, :2]
    lengths = np.linalg.norm(steps, axis=1)
    rows = rng.choice(len(pieces), int(DENSITY * lengths.sum() / noise), p=lengths / lengths.sum())
    return rng.normal(starts[rows] + rng.random((len(rows), 1)) * steps[rows], noise)


def by_strata(model):
    singular = np.unique(model.labels_[model.kinds_ == "singular"])
    return np.reshape([model.points_[model.labels_ == label].mean(axis=0) for label in singular], (-1, 2))


def by_thinning(points, noise):
    """Blur the points by their noise, keep what is above Otsu's threshold, and find where its skeleton forks."""
    from skimage.filters import threshold_otsu
    from skimage.morphology import skeletonize

    pixel, corner = noise / 2, points.min(axis=0) - 5 * noise
    cells = ((points - corner) / pixel).astype(int)
    counts = np.zeros(cells.max(axis=0) + 10)
    np.add.at(counts, tuple(cells.T), 1)
    density = ndimage.gaussian_filter(counts, 2)
    skeleton = skeletonize(density > threshold_otsu(density))
    forks = skeleton & (ndimage.convolve(skeleton.astype(int), np.ones((3, 3), int)) > 3)
    # Thinning often cuts a crossing into two forks side by side.
    labels, count = ndimage.label(ndimage.binary_dilation(forks, iterations=3))
    return corner + pixel * (0.5 + np.array(ndimage.center_of_mass(forks, labels, range(1, count + 1))))


def f1(found, truth, reach):
    near = cdist(found, truth) <= reach
    return 2 * near[linear_sum_assignment(near, maximize=True)].sum() / (len(found) + len(truth))


def main(file, picture=None):
    pieces = np.load(file).astype(float)
    truth = true_junctions(pieces)
    block = np.median(np.sort(cdist(truth, truth), axis=1)[:, 1])
    print(f"{len(truth)} junctions, usually {block:.3g} apart")
    for share in NOISES:
        noise = share * block
        points = sampled(pieces, noise, np.random.default_rng(0))
        model = lh.PersistentLocalClustering().fit(points)
        found = {"lhgudhi": by_strata(model)}
        if importlib.util.find_spec("skimage"):
            found["thinning"] = by_thinning(points, noise)
        scores = (
            f"{name} finds {len(own)}, F1 {f1(own, truth, REACH * noise):.2f}" for name, own in found.items()
        )
        print(
            f"noise {noise:.3g}, {len(points):,} points{', unsure' * bool(model.doubt_)}: {'; '.join(scores)}"
        )
        if picture and share == NOISES[1]:
            lh.plot_strata(model).figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
