"""Explanations on the command line."""

import json

import pandas as pd
import pytest

import lhgudhi as lh


def test_the_command_writes_what_explain_returns(command, tmp_path):
    files = [tmp_path / f"bank.{ending}" for ending in ("csv", "json", "lhg", "png")]
    arguments = "explain", "sample:bank", "bank", "--epsilon", 69, "--enters", "river"
    status, out, error = command(*arguments, *(f"--out={file}" for file in files))
    link, loaded = lh.explain(lh.load_embedding("sample:bank"), "bank", 69), lh.load(files[2])
    assert (status, error) == (0, "") and "river, shore" in out and "nobody" in out
    assert pd.read_csv(files[0])["death"].tolist() == pytest.approx([bar.death for bar in link.bars])
    assert len(json.loads(files[1].read_text())["rows"]) == len(link.bars)
    assert repr(loaded) == repr(link) and loaded.bars == link.bars and loaded["river"] == link["river"]
    assert files[3].read_bytes().startswith(b"\x89PNG")
