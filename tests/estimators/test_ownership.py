"""A fitted result depends on nothing that happens afterwards, or before."""

import gudhi
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import lhgudhi as lh

ESTIMATORS = [lh.LocalHomology, lh.PersistentLocalHomology, lh.PersistentLocalClustering]


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(300, 2))


def flat(diagrams):
    return np.concatenate([diagram for point in diagrams for diagram in point]).tolist()


def read_only_view(X):
    view = X.view()
    view.flags.writeable = False
    return view


@pytest.mark.parametrize("given", [np.asarray, read_only_view, lambda X: pd.DataFrame(X, copy=False)])
@pytest.mark.parametrize("estimator", [lh.PersistentLocalHomology, lh.AnnulusHomology])
def test_changing_the_array_changes_no_answer(estimator, given, X, tmp_path):
    new, model = X[:20] + 0.01, estimator().fit(given(X))
    before = flat(model.transform(new))
    X *= 2
    model.save(tmp_path / "m.lhg")
    assert flat(model.transform(new)) == flat(lh.load(tmp_path / "m.lhg").transform(new)) == before


@pytest.mark.parametrize("prepare", [np.asarray, lambda X: cdist(X, X)])
def test_an_explanation_keeps_its_own_points(prepare, X):
    given = prepare(X)
    link = lh.explain(given, 0, link="rips")
    before = link.enters(7)
    given *= 2
    assert link.enters(7) == before


def test_a_read_only_array_is_not_copied(X):
    X.flags.writeable = False
    assert np.shares_memory(lh.AnnulusHomology().fit(X).points_, X)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_refitting_leaves_nothing_of_the_earlier_input(estimator, X):
    tree = gudhi.RipsComplex(points=X, max_edge_length=0.4)
    assert vars(estimator().fit(tree).fit(X)).keys() == vars(estimator().fit(X)).keys()
    assert vars(estimator().fit(X).fit(tree)).keys() == vars(estimator().fit(tree)).keys()


def test_chosen_points_keep_their_numbers(X, tmp_path):
    whole = lh.PersistentLocalHomology().fit(X)
    lh.PersistentLocalHomology().fit(X, points=[17, 0]).save(tmp_path / "m.lhg")
    part = lh.load(tmp_path / "m.lhg")
    assert (
        [part[row]["horizon"] for row in (17, 0)]
        == part.horizons_.tolist()
        == whole.horizons_[[17, 0]].tolist()
    )
    assert part.to_frame().equals(whole.to_frame().loc[[17, 0]])
    with pytest.raises(IndexError, match="1 is not among the points that were fitted"):
        part[1]
