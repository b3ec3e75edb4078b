"""Clouds that other people made."""

import numpy as np
import pytest

import lhgudhi as lh


@pytest.mark.parametrize(
    "name, answer",
    [
        ("manifold/spot", "1 surface;"),
        ("manifold/rocker_arm", "1 surface;"),
        ("manifold/klein5d", "1 surface;"),
        ("crossing/spot_x_max_planck", "6 surfaces, meeting in 2 singular curves;"),
        ("graph/gps_chicago_east", "24 curves, meeting in 12 singular points;"),
    ],
)
@pytest.mark.filterwarnings("error::UserWarning")
def test_the_default_answer_is_true_and_sure(data, name, answer):
    if not (path := data / "real-clouds" / f"{name}.npz").exists():
        pytest.skip("the data folder has no real clouds")
    assert lh.PersistentLocalClustering().fit(np.load(path)["points"]).headline().startswith(answer)


@pytest.mark.parametrize("name, loops", [("unscored/coil", 3), ("lineage/dyngen_cycle", 1)])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_closed_curves_in_many_coordinates(data, name, loops):
    if not (path := data / "real-clouds" / f"{name}.npz").exists():
        pytest.skip("the data folder has no real clouds")
    model = lh.PersistentLocalClustering().fit(np.load(path)["points"])
    assert [model.betti_numbers(label) for label in model.curves_] == [[1, 1]] * loops
