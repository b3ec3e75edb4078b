"""CSV and JSON hold the table of `to_frame`, and words stay text."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import lhgudhi as lh

ESCAPED = [
    "=1+1",
    "+a",
    "-ing",
    "@home",
    " =x",
    "'s",
    "007",
    "1/2",
    "1e5",
    "50%",
    "TRUE",
    "sept2",
    "1-Mar",
    "#N/A",
]
PLAIN = ["bank", "café", "a,b", "a;=b", 'a"b', "two\nlines", "nan", "</script>", "may", "3d", "marker1"]
VECTORS = np.random.default_rng(0).normal(size=(len(ESCAPED + PLAIN), 3))
EMBEDDING = lh.Embedding(ESCAPED + PLAIN, VECTORS)
RESULTS = {
    "fixed": lambda X: lh.LocalHomology().fit(X),
    "sweep": lambda X: lh.sweep(X, [0.5, 1]),
    "barcodes": lambda X: lh.PersistentLocalHomology().fit(X),
    "clusters": lambda X: lh.PersistentLocalClustering().fit(X),
    "comparison": lh.compare,
}


def strict_json(path):
    return json.loads(path.read_text("utf-8"), parse_constant=pytest.fail)


@pytest.mark.parametrize("kind", RESULTS)
def test_exports_hold_the_frame(tmp_path, kind):
    result = RESULTS[kind](VECTORS)
    frame = result.to_frame().reset_index()
    result.to_csv(tmp_path / "r.csv")
    assert_frame_equal(pd.read_csv(tmp_path / "r.csv"), frame, check_dtype=False)
    result.to_json(tmp_path / "r.json")
    content = strict_json(tmp_path / "r.json")
    assert (content["result"], content["lhgudhi"]) == (type(result).__name__, lh.__version__)
    assert content["parameters"]["max_degree_"] in (2, 3)
    rows = pd.DataFrame(content["rows"])[frame.columns].astype(float)
    assert_frame_equal(rows, frame.astype(float).replace(np.inf, np.nan))


def test_words_stay_text_in_csv_and_are_exact_in_json(tmp_path):
    model = lh.LocalHomology().fit(EMBEDDING)
    model.to_csv(tmp_path / "r.csv")
    assert (tmp_path / "r.csv").read_bytes().startswith(b"\xef\xbb\xbfword,")
    with open(tmp_path / "r.csv", encoding="utf-8-sig", newline="") as file:
        assert [row["word"] for row in csv.DictReader(file)] == [f"'{word}" for word in ESCAPED] + PLAIN
    model.to_json(tmp_path / "r.json")
    content = strict_json(tmp_path / "r.json")
    assert [row["word"] for row in content["rows"]] == EMBEDDING.words
    assert content["parameters"]["epsilon_"] == model.epsilon_


def test_an_exported_csv_serves_as_a_word_list(tmp_path):
    words = [word for word in EMBEDDING.words if "\n" not in word]
    lh.LocalHomology().fit(lh.load_embedding(EMBEDDING, words)).to_csv(tmp_path / "r.csv")
    with pytest.warns(UserWarning, match="heading"):
        assert lh.load_embedding(EMBEDDING, tmp_path / "r.csv").words == words


def test_a_bar_that_outlives_its_horizon_dies_at_null(tmp_path):
    lh.PersistentLocalHomology(1.5).fit([[0], [1], [2]]).to_json(tmp_path / "r.json")
    assert strict_json(tmp_path / "r.json")["rows"][1]["barcode"][1] == [[1, None]]
