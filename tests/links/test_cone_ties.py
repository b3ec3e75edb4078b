"""Angles that tie, as on a lattice, whatever rounding does to them."""

import numpy as np
import pytest

import lhgudhi as lh


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("form", ["plain", "scaled", "single", "padded", "precomputed"])
@pytest.mark.parametrize(
    ("basis", "neighbours", "epsilon"),
    [(np.eye(3), 18, 60), (np.eye(2), 8, 45), (np.array([[1, 0], [0.5, 0.75**0.5]]), 6, 60)],
)
def test_a_lattice_has_spheres_at_the_very_angle_of_its_neighbours(form, basis, neighbours, epsilon):
    steps = np.indices((6,) * len(basis)).reshape(len(basis), -1).T
    X, inner = steps @ basis * (1 if form == "plain" else 0.3), ((steps > 0) & (steps < 5)).all(axis=1)
    X = {
        "single": X.astype(np.float32),
        "padded": np.pad(X, [(0, 0), (0, 16)]),
        "precomputed": np.linalg.norm(X[:, None] - X, axis=2),
    }.get(form, X)
    metric = "precomputed" if form == "precomputed" else "euclidean"
    model = lh.LocalHomology(epsilon, len(basis), link="cone", shell_neighbors=neighbours, metric=metric)
    assert (model.fit(X).betti_[inner] == np.eye(len(basis) + 1)[-1]).all()
