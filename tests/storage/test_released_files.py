"""Files that released versions saved must open and give the answers that they gave then.

Never rewrite one: add the next with specimens.py.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from specimens import answers

import lhgudhi as lh

SAVED = Path(__file__).parents[1] / "saved"
FILES = sorted(SAVED.glob("format-*/*.lhg"))
IGNORED_BY_SPLIT = "homology_coeff_field", "flag", "max_simplices", "max_seconds"  # no longer its options

# format-1.lhg holds a dict from a name to a result and the CSV text of its table.
CHECK = """
import sys, lhgudhi as lh
saved = lh.load(sys.argv[1])
words = saved.pop("embedding")
for name, (result, table) in saved.items():
    assert result.to_frame().to_csv(float_format="%.5g", lineterminator="\\n") == table, name
    assert str(result)
assert len(saved["barcodes"][0].transform(words)) == len(saved["annulus"][0].transform(words)) == len(words)
assert saved["comparison"][0].persistent.labels_at(0).max() > 0
assert saved["senses"][0].senses("bank")[0].name == "finance"
assert saved["explanation"][0].enters("river").rank > 1
assert "Map of a vocabulary" in saved["map"][0].to_html()
"""


def test_a_released_file_opens_in_a_process_that_has_imported_nothing_else():
    run = subprocess.run(
        [sys.executable, "-c", CHECK, SAVED / "format-1.lhg"], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr


def leaves(value, path=""):
    if isinstance(value, dict | list) and value:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {place: leaf for key, item in items for place, leaf in leaves(item, f"{path}/{key}").items()}
    return {path: repr(value) if isinstance(value, dict | list) else value}


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_a_released_file_answers_as_it_did_and_again_once_saved_anew(file, tmp_path):
    expected = leaves(json.loads(file.with_suffix(".json").read_text()))
    lh.save(lh.load(file), tmp_path / "again.lhg")
    for path in file, tmp_path / "again.lhg":
        found = leaves(answers(file.stem, lh.load(path)))
        for key, value in expected.items():  # a later release may answer more
            if file.stem == "split" and key.removeprefix("/parameters/") in IGNORED_BY_SPLIT:
                continue
            if isinstance(value, float):  # senses are computed in single precision
                assert found[key] == pytest.approx(value, rel=1e-5, abs=1e-6, nan_ok=True), key
            elif (file.stem, key) == ("stability", "/headline"):
                assert found[key].startswith(value)
            elif key == "/headline" and file.stem in ("shells-clustering", "shells-fixed"):
                assert (
                    found[key].split(";")[0] == value.split(";")[0]
                )  # the options are now spelt as in a call
            else:
                assert found[key] == value, key


def test_no_released_file_is_missing():
    assert sum(file.parent.name == "format-1" for file in FILES) == 53
    assert sum(file.parent.name == "format-2" for file in FILES) == 62
    assert sum(file.parent.name == "format-2-release-0.3.0" for file in FILES) == 13


def test_a_released_embedding_is_read_as_vectors():
    words = lh.load_embedding(SAVED / "format-1" / "embedding.lhg", limit=3)
    assert words.words == ["bank", "wörd", "=1+1"]
