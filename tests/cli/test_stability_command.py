"""The noise experiment on the command line."""

import json

import pandas as pd
import pytest

import lhgudhi as lh


def test_the_command_writes_what_stability_returns(command, tmp_path):
    files = [tmp_path / f"trials.{ending}" for ending in ("csv", "json", "lhg", "pdf")]
    arguments = "stability", "sample:bank", "--noise", "1,3", "--n-trials", 2, "--seed", 4
    status, out, error = command(*arguments, *(f"--out={file}" for file in files))
    result, loaded = lh.stability(lh.load_embedding("sample:bank"), [1, 3], 2, 4), lh.load(files[2])
    assert (status, error) == (0, "") and "held in 4" in out
    assert pd.read_csv(files[0])["t"].tolist() == pytest.approx(result.trials["t"].tolist())
    assert [row["noise"] for row in json.loads(files[1].read_text())["rows"]] == [1, 1, 3, 3]
    assert loaded.summary.equals(result.summary) and loaded["bank"]["noise"].tolist() == [1, 3]
    assert files[3].read_bytes().startswith(b"%PDF")
