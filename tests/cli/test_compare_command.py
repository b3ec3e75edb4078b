"""The comparison on the command line."""

import json

import pandas as pd

import lhgudhi as lh


def test_the_command_writes_what_compare_returns(command, tmp_path):
    files = [tmp_path / f"both.{ending}" for ending in ("csv", "json", "lhg", "svg")]
    status, out, error = command("compare", "sample:bank", "--epsilon", 69, *(f"--out={f}" for f in files))
    both, loaded = lh.compare(lh.load_embedding("sample:bank"), 69), lh.load(files[2])
    assert (status, error) == (0, "") and "persist" in out and "short-lived" in out
    assert pd.read_csv(files[0])["fixed_cluster"].tolist() == both.fixed.labels_.tolist()
    assert json.loads(files[1].read_text())["parameters"]["tolerance_"] == both.persistent.tolerance_
    assert repr(loaded) == repr(both) and loaded.features.equals(both.features)
    assert loaded["bank"]["fixed"]["betti"].tolist() == both["bank"]["fixed"]["betti"].tolist()
    assert "<svg" in files[3].read_text()
