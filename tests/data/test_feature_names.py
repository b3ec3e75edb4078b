"""New points are refused if their columns are not those of the fit."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import lhgudhi as lh

FRAME = pd.DataFrame(lh.make_sphere(80) * [1, 2, 4], columns=list("xyz"))


def bars(diagrams):
    return [[degree.tolist() for degree in row] for row in diagrams]


@pytest.mark.parametrize("estimator", [lh.PersistentLocalHomology, lh.AnnulusHomology])
def test_columns_are_checked_by_name_also_after_saving(estimator, tmp_path):
    model = estimator().fit(FRAME)
    model.save(tmp_path / "model.lhg")
    new = FRAME.head(3) + 0.01
    for fitted in model, lh.load(tmp_path / "model.lhg"):
        assert fitted.feature_names_in_.tolist() == ["x", "y", "z"]
        assert bars(fitted.transform(new.assign(part=1))) == bars(fitted.transform(new.to_numpy()))
        for other in new[["z", "y", "x"]], new.add_prefix("n"), lh.load_embedding(new[["y", "x", "z"]]):
            with pytest.raises(ValueError, match="in the same order"):
                fitted.transform(other)
    assert not hasattr(model.fit(FRAME.to_numpy()), "feature_names_in_")


def test_the_columns_that_were_chosen_are_found_again():
    model = lh.PersistentLocalHomology().fit(lh.load_embedding(FRAME, columns=["x", "z"]))
    assert bars(model.transform(FRAME.head(2))) == bars(model.transform(FRAME.to_numpy()[:2, [0, 2]]))


def test_distances_to_named_points_must_follow_their_order():
    names = [f"p{row}" for row in np.arange(len(FRAME))]
    distances = pd.DataFrame(cdist(FRAME, FRAME), names, names)
    model = lh.PersistentLocalHomology().fit(distances)
    assert len(model.transform(distances.head(2))) == 2
    with pytest.raises(ValueError, match="in the same order"):
        model.transform(distances.iloc[:2, ::-1])


def test_a_refused_frame_is_told_where_to_choose_its_columns():
    with pytest.raises(ValueError, match="'ward'.*columns=, an option of load_embedding"):
        lh.LocalHomology().fit(FRAME[["x", "y"]].assign(ward=np.arange(80) % 3))
