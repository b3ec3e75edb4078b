"""A sweep takes small graphs through one pass, which must not show in its answers."""

import numpy as np

import lhgudhi as lh


def test_joined_large_and_complete_graphs_agree_with_single_fits():
    points = np.random.default_rng(0).random((220, 3))
    scales = [0.2, 0.0, 0.3, 0.95, 0.25, 2.0, *np.linspace(0.22, 0.05, 70)]
    swept = lh.sweep(points, scales, 3, link="rips", metric="euclidean")
    for scale, betti, labels in zip(scales, swept.betti, swept.labels, strict=True):
        alone = lh.LocalHomology(scale, max_degree=3, link="rips", metric="euclidean").fit(points)
        assert np.array_equal(betti, alone.betti_) and np.array_equal(labels, alone.labels_)
