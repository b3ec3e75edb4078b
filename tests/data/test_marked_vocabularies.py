"""Two vocabularies that spell the same words with other marks show no change."""

import numpy as np
import pytest

import lhgudhi as lh

WORDS = [a + b + c for a in "tkbmd" for b in "oaeu" for c in "nrs"]
VECTORS, PIECES = np.random.default_rng(0).normal(size=(2, len(WORDS), 8))
TITLED = [word.title() if row % 3 else word for row, word in enumerate(WORDS)]


@pytest.mark.parametrize(
    ("marked", "vectors", "plain"),
    [
        (WORDS + [f"{word}</w>" for word in WORDS], np.r_[PIECES, VECTORS], WORDS),
        (["PAD", "NUM", *WORDS], np.r_[PIECES[:2], VECTORS], TITLED),
    ],
    ids=["ends of words", "placeholders"],
)
def test_every_word_finds_its_partner(marked, vectors, plain):
    found = lh.compare_embeddings(lh.Embedding(marked, vectors), lh.Embedding(plain, VECTORS), n_neighbors=10)
    assert len(found.words) == len(WORDS) and found.change.max() < 0.01
