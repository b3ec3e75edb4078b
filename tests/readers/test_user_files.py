"""Files as other programs write them, each against its stated outcome."""

import json
import os
from pathlib import Path

import gudhi
import numpy as np
import pytest
from conftest import part_of

import lhgudhi as lh

_CASES = Path(os.environ.get("LHGUDHI_DATA", ""), "user-files", "cases.json")
# Without the data, one case remains, for the fixture to skip or fail.
_CALLS = _CASES.parent.with_name("user-files-2") / "cases.json"
CALLS = json.loads(_CALLS.read_text("utf-8")) if _CALLS.exists() else [{"file": "absent", "call": ""}]
NAMES = list(json.loads(_CASES.read_text("utf-8"))) if _CASES.exists() else ["absent"]


def assert_same_homology(found, distances):
    """At a scale between each two distances, and beyond the largest."""
    values = np.unique(distances[np.isfinite(distances)].round(4))
    for epsilon in [*(values[1:] + values[:-1]) / 2, values[-1] + 1]:
        expected = lh.LocalHomology(epsilon=epsilon, metric="precomputed").fit(distances)
        np.testing.assert_array_equal(lh.LocalHomology(epsilon=epsilon).fit(found).betti_, expected.betti_)


@pytest.mark.parametrize("name", NAMES)
def test_a_file_gives_its_stated_outcome(data, name):
    folder = part_of(data, "user-files")
    case = json.loads((folder / "cases.json").read_text("utf-8"))[name]
    options = {
        key: folder / value if key == "words" else value for key, value in case.get("with", {}).items()
    }
    if "error_names" in case:
        with pytest.raises(ValueError) as refusal:
            lh.load_embedding(folder / name, **options)
        # The file's own name must not pass for the explanation.
        assert case["error_names"] in str(refusal.value).replace(str(folder / name), "").lower()
        return
    if "simplices" in case:
        expected = gudhi.SimplexTree()
        for simplex in case["simplices"]:
            expected.insert(simplex)
        found = lh.load_complex(folder / name)
        assert sorted(s for s, _ in found.get_simplices()) == sorted(s for s, _ in expected.get_simplices())
        return
    found = lh.load_embedding(folder / name, **options)
    if "distances" in case:
        assert found.metric == "precomputed"
        assert_same_homology(found, np.array(case["distances"]))
    else:
        np.testing.assert_allclose(found.vectors, case["points"], atol=1e-6)
    assert found.words == case.get("words", found.words)
    assert found.metric == case.get("metric", found.metric)


@pytest.mark.parametrize(
    "case", [c for c in CALLS if "senses" not in c["call"]], ids=lambda case: case["file"]
)
def test_a_reported_file_gives_its_stated_outcome(data, case):
    known = {"lh": lh, "path": part_of(data, "user-files-2") / case["file"]}
    if "refuse" in case:
        with pytest.raises(ValueError, match=case["refuse"]):
            eval(case["call"], known)
    else:
        assert eval(case["check"], known | {"result": eval(case["call"], known)})
