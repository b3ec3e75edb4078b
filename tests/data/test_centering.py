import numpy as np
import pandas as pd
import pytest

import lhgudhi as lh

VECTORS = np.random.default_rng(0).normal(1, np.arange(1, 9), (40, 8))
WORDS = [f"w{row}" for row in range(40)]


@pytest.mark.parametrize("count", [0, 3])
@pytest.mark.parametrize("kind, scale", [(np.float64, 1), (np.float64, 1e200), (np.float32, 1e30)])
def test_centred_vectors_equal_those_by_svd(count, kind, scale):
    unit = VECTORS / np.linalg.norm(VECTORS, axis=1, keepdims=True)
    unit -= unit.mean(axis=0)
    kept = np.linalg.svd(unit)[2][count:]
    rest = unit @ kept.T @ kept
    found = lh.Embedding(WORDS, (scale * VECTORS).astype(kind)).centered(count).vectors
    assert found.dtype == kind
    assert np.allclose(found, rest / np.linalg.norm(rest, axis=1, keepdims=True), atol=1e-4)


def test_centring_keeps_all_but_the_vectors():
    given = lh.Embedding(WORDS, VECTORS, np.arange(40), {"other": 3}, metadata=pd.DataFrame({"tag": WORDS}))
    found = given.centered()
    assert (found.words, found.aliases, found.counts.tolist()) == (WORDS, {"other": 3}, list(range(40)))
    assert found.metadata.equals(given.metadata) and np.array_equal(given.vectors, VECTORS)
    assert found.take(["W7", "other", 0]).words == ["w7", "w3", "w0"]
    assert found.take("w7").words == ["w7"]


@pytest.mark.parametrize(
    "given, cause",
    [
        (lh.Embedding(WORDS, VECTORS[:, :4]), "too few"),
        (lh.Embedding(WORDS, VECTORS * (np.arange(40) != 5)[:, None]), "'w5' is a zero vector"),
        (lh.Embedding(WORDS, np.ones((40, 8))), "no direction left"),
        (lh.Embedding(None, 1 - np.eye(9), metric="precomputed"), "distances"),
    ],
)
def test_what_cannot_be_centred_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        given.centered()
