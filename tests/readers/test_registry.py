"""One entry in the registry is all that a new source needs."""

import gzip
import json

import pytest

import lhgudhi as lh
from lhgudhi.readers import registry
from lhgudhi.readers.table import Table

TEXT = b'{"bank": [1, 0], "river": [0, 1], "loan": [1, 1]}'


def read_json(file, reading):
    vectors = json.load(file.stream)
    return Table(list(vectors), lh.Embedding(vectors, list(vectors.values())).vectors)


@pytest.mark.parametrize("sign", [".json", b'{"', lambda head: b"[" in head], ids=["ending", "bytes", "test"])
@pytest.mark.parametrize("name", ["v.json", "V.JSON.gz"])
def test_a_new_format_gets_compression_and_selection(tmp_path, monkeypatch, sign, name):
    monkeypatch.setitem(registry.FORMATS, sign, read_json)
    (tmp_path / name).write_bytes(gzip.compress(TEXT) if name.endswith(".gz") else TEXT)
    assert lh.load_embedding(tmp_path / name, ["loan", "bank"]).vectors.tolist() == [[1, 1], [1, 0]]
    (tmp_path / "v.txt").write_text("fund 1.5 2.5\n")
    assert lh.load_embedding(tmp_path / "v.txt").words == ["fund"]


def test_a_new_scheme(tmp_path, monkeypatch):
    monkeypatch.setitem(registry.SCHEMES, "shelf", lambda name, reading: tmp_path / f"{name}.txt")
    (tmp_path / "v.txt").write_text("fund 1.5 2.5\nbank 0.5 1.5\n")
    assert lh.load_embedding("shelf:v", limit=1).words == ["fund"]
