"""Certificates hold under the worst changes, and can be kept."""

import json

import numpy as np
import oracles
import pandas as pd
import pytest

import lhgudhi as lh

POINTS = oracles.cloud(0, 45, 8)


def test_certified_pairs_and_bars_survive_the_worst_changes():
    D, t, rng = oracles.distances(POINTS), 0.015, np.random.default_rng(0)
    model = lh.PersistentLocalClustering(tolerance=0.12, metric="precomputed").fit(D)
    promise, heights = model.certify(t), oracles.merge_heights(model.linkage_)
    verdicts = np.array([[promise.pair(i, j) for j in range(45)] for i in range(45)])
    assert np.array_equal(verdicts == "together", heights <= 0.12 - 2 * t)
    assert np.array_equal(verdicts == "apart", heights > 0.12 + 2 * t)
    assert set(verdicts[np.triu_indices(45, 1)]) == {"together", "apart", "undecided"} and len(promise.bars)
    for _ in range(8):
        change = np.triu(rng.choice([-t, t], D.shape), 1)
        moved = lh.PersistentLocalClustering(model.window_, 0.12, metric="precomputed")
        labels = moved.fit_predict(D + change + change.T)
        same = labels[:, None] == labels
        assert same[verdicts == "together"].all() and not same[verdicts == "apart"].any()
        assert promise.admits(labels)
        for point, degree, *ends in promise.bars.itertuples():
            assert np.abs(moved.barcodes_[point][degree] - ends).max(axis=1).min() <= t + 1e-12
    assert not promise.admits(np.arange(45)) and not promise.admits(np.zeros(45))
    with pytest.raises(ValueError, match="45"):
        promise.admits([0, 1])


def test_a_certificate_is_saved_and_exported(tmp_path):
    promise = lh.PersistentLocalClustering().fit(lh.load_embedding("sample:bank")).certify(0.1)
    promise.save(tmp_path / "c.lhg")
    promise.to_csv(tmp_path / "c.csv")
    promise.to_json(tmp_path / "c.json")
    assert repr(lh.load(tmp_path / "c.lhg")) == repr(promise)
    assert pd.read_csv(tmp_path / "c.csv")["lasting_bars"].sum() == len(promise.bars)
    assert [row["apart"] for row in json.loads((tmp_path / "c.json").read_text())["rows"]] == list(
        promise.apart
    )
