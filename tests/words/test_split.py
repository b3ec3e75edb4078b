import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize
from typer.testing import CliRunner

import lhgudhi as lh
from lhgudhi.cli.main import app

WORDS = lh.load_embedding("sample:words")


@pytest.fixture(scope="module")
def split():
    return lh.SplitNeighborhoods().fit(WORDS)


def test_planted_homonyms_rank_high_whatever_their_density():
    unit = normalize(WORDS.vectors)
    pairs = np.random.default_rng(0).permutation(len(unit))[:400].reshape(-1, 2)
    words, others = pairs[np.einsum("ij,ij->i", *unit[pairs.T]) < 0.2][:80].T
    unit[words] += unit[others]
    kept = np.setdiff1d(np.arange(len(unit)), others)
    model = lh.SplitNeighborhoods().fit(unit[kept])
    assert roc_auc_score(np.isin(kept, words), model.scores_) > 0.75
    assert abs(spearmanr(model.scores_, model.horizons_)[0]) < 0.15


def test_the_sides_of_a_word_between_two_topics_are_those_topics():
    rng = np.random.default_rng(0)
    topics = normalize(rng.normal(size=(12, 60)))
    vectors = np.r_[[topics[0] + topics[1]], np.repeat(topics, 25, axis=0) + rng.normal(0, 0.06, (300, 60))]
    model = lh.SplitNeighborhoods().fit(vectors)
    assert sorted(map(sorted, model.sides(0))) == [list(range(1, 26)), list(range(26, 51))]


def test_horizons_and_dimensions_follow_their_definitions(split):
    unit = normalize(WORDS.vectors.astype(float))
    chords = np.sort(np.linalg.norm(unit - unit[WORDS.words.index("bank")], axis=1))[1:51]
    assert split["bank"]["horizon"] == pytest.approx(np.degrees(2 * np.arcsin(chords[-1] / 2)))
    assert split["bank"]["dimension"] == pytest.approx(49 / np.log(chords[-1] / chords).sum())
    sphere = lh.SplitNeighborhoods().fit(np.random.default_rng(0).normal(size=(3000, 5)))
    assert np.median(sphere.dimensions_) == pytest.approx(4, abs=0.3)


def test_order_lengths_twins_and_threads_do_not_matter():
    vectors = WORDS.vectors[:400]
    rows = np.r_[np.random.default_rng(0).permutation(400), 3]
    moved = lh.SplitNeighborhoods(n_jobs=1).fit(vectors[rows] * np.arange(1, 402)[:, None])
    np.testing.assert_allclose(moved.scores_, lh.SplitNeighborhoods().fit(vectors).scores_[rows], atol=0.02)
    assert len(moved.top(999)) == 400


def test_neighbourhoods_that_are_all_alike_score_nothing():
    assert np.isfinite(lh.SplitNeighborhoods().fit(np.eye(30)).scores_).all()


@pytest.mark.parametrize(
    "options, X, cause",
    [
        ({}, np.eye(9), "20 distinct"),
        ({"n_neighbors": 2}, WORDS, "n_neighbors"),
        ({"metric": "cityblock"}, WORDS, "angles"),
        ({}, 1 - np.eye(30), "angles"),
    ],
)
def test_refusals_name_the_cause(options, X, cause):
    with pytest.raises(ValueError, match=cause):
        lh.SplitNeighborhoods(**options).fit(X)


def test_the_commands_show_the_most_split_words(split):
    shown = CliRunner().invoke(app, ["split", "sample:words", "--word", "bank", "--top", "2"]).output
    assert all(word in shown for word in ["bank", *split.top(2).index])
    assert "most split" in CliRunner().invoke(app, ["analyze", "sample:bank"]).output


def test_whole_documents_as_names_stay_brief_and_keep_their_metadata():
    texts = [f"{number} " + "long " * 200 for number in range(120)]
    table = pd.DataFrame({"text": texts, "id": range(120), "embedding": list(WORDS.vectors[:120])})
    assert len(str(lh.SplitNeighborhoods().fit(table))) < 500
    assert len(lh.explain(table, texts[0]).headline()) < 200
    assert lh.compare_embeddings(table, table).to_frame()["id"].tolist() == list(range(120))
