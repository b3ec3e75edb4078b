"""Distances as people compute and keep them."""

import csv

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import pairwise_distances

import lhgudhi as lh

ANGLES = np.linspace(0, 2 * np.pi, 12, endpoint=False)
RING = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
ON_A_CURVE = [[0, 1, 0, 0]] * 12


@pytest.mark.parametrize("given", [np.array, pd.DataFrame, np.float32])
def test_a_distance_matrix_needs_no_metric(given):
    model = lh.LocalHomology(0.6).fit(given(cdist(RING, RING)))
    assert model.metric_ == "precomputed" and model.betti_.tolist() == ON_A_CURVE


def test_the_metric_overrules_the_look_of_a_matrix():
    distances = cdist(RING, RING)
    model = lh.LocalHomology(metric="euclidean").fit(distances)
    assert model.epsilon_ == pytest.approx(lh.LocalHomology().fit(cdist(distances, distances)).epsilon_)


def test_correlations_are_refused():
    with pytest.raises(ValueError, match="correlation"):
        lh.LocalHomology().fit(np.corrcoef(np.random.default_rng(0).normal(size=(6, 9))))


def test_condensed_distances():
    assert lh.LocalHomology(0.6, metric="precomputed").fit(pdist(RING)).betti_.tolist() == ON_A_CURVE
    with pytest.raises(ValueError, match="one for each pair"):
        lh.LocalHomology(0.6, metric="precomputed").fit(pdist(RING)[1:])


def test_infinity_is_never_joined():
    distances = cdist(RING, RING)
    near = distances < 0.6
    model = lh.PersistentLocalHomology(metric="precomputed").fit(np.where(near, distances, np.inf))
    sparse = lh.PersistentLocalHomology(metric="precomputed").fit(csr_matrix(distances * near))
    assert np.array_equal(model.betti(0.6), sparse.betti(0.6)) and model.betti(100)[:, 1].tolist() == [1] * 12
    assert len(model.transform(np.where(near, distances, np.inf)[:3])) == 3


def arccos(X):
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    return np.degrees(np.arccos(np.clip(unit @ unit.T, -1, 1)))


def cosine(X):
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    return 1 - unit @ unit.T


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("measure", [pairwise_distances, arccos, cosine])
def test_copies_are_twins_however_their_distance_is_rounded(measure, kind):
    words = lh.load_embedding("sample:words", limit=200).vectors.astype(kind)
    model = lh.LocalHomology(metric="precomputed").fit(measure(np.r_[words, words[:20]]))
    assert model.representatives_.tolist() == [*range(200), *range(20)]


@pytest.mark.parametrize("far", [1e4, 1e9])
def test_a_huge_distance_between_groups_makes_no_twins(far):
    distances = np.full((24, 24), far, np.float32)
    distances[:12, :12] = distances[12:, 12:] = cdist(RING, RING)
    assert lh.LocalHomology(0.6, metric="precomputed").fit(distances).betti_.tolist() == ON_A_CURVE * 2


def test_metadata_reaches_tables_and_saved_files(tmp_path):
    table = pd.DataFrame(RING, columns=["x", "y"]).assign(cluster=range(12), **{"=a,b": ["=1+1", "ok"] * 6})
    lh.LocalHomology(0.6).fit(table).save(tmp_path / "ring.lhg")
    lh.load(tmp_path / "ring.lhg").to_csv(tmp_path / "ring.csv")
    rows = list(csv.DictReader((tmp_path / "ring.csv").read_text().splitlines()))
    assert [row["input_cluster"] for row in rows] == [str(n) for n in range(12)]
    assert rows[0]["'=a,b"] == "'=1+1" and rows[0]["betti_1"] == "1"
    assert lh.sweep(table, [0.6, 1.1]).to_frame()["input_cluster"].tolist() == [*range(12)] * 2


def test_a_command_says_what_it_read(command, tmp_path):
    pd.DataFrame(RING, columns=["x", "y"]).assign(batch=3).to_csv(tmp_path / "ring.csv", index=False)
    np.savetxt(tmp_path / "distances.csv", cdist(RING, RING), delimiter=",")
    out = command("analyze", tmp_path / "ring.csv")[1]
    assert "Read 12 rows of 2 coordinates; metric: euclidean; set aside: batch." in out
    assert "3 coordinates" in command("analyze", tmp_path / "ring.csv", "--columns", "x,y,batch")[1]
    assert "Read the distances between 12 points" in command("sweep", tmp_path / "distances.csv")[1]
    assert "needs vectors" in command("map", tmp_path / "distances.csv", "-o", tmp_path / "m.html")[2]
