from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cosine
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh
from lhgudhi._runtime.blocks import Work
from lhgudhi.words.senses.encoder import load_encoder
from lhgudhi.words.senses.reading import as_read, encode
from lhgudhi.words.senses.shifts import shift_of

MONEY = [
    "She deposited her salary at the bank on Friday.",
    "The bank raised the interest rate on our loan.",
    "Several banks refused to lend the firm any money.",
    "He opened a savings account with a Swiss bank.",
    "The bank charges a fee for each cash withdrawal.",
    "Shares in the bank fell after it reported heavy losses.",
]
WATER = [
    "We moored the boat on the left bank of the river.",
    "Willows grow along the banks of the stream.",
    "The town lies on the north bank of the Danube.",
    "They fished from the muddy bank of the creek.",
    "A path follows the east bank of the canal.",
    "Otters dig their dens in the bank of the river.",
]


def blobs(sizes, noise=0.1, offset=0.0, width=64, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return np.eye(width)[truth] + rng.normal(0, noise, (len(truth), width)) + offset, truth


@pytest.mark.parametrize("sizes", [[200], [20], [120, 60], [90, 50, 30, 10], [5, 5], [2500, 400, 100]])
@pytest.mark.parametrize("offset", [0, 1])
def test_vectors_fall_into_their_groups_however_alike_they_all_are(sizes, offset):
    vectors, truth = blobs(sizes, offset=offset)
    model = lh.ContextualSenses().fit(vectors)
    assert model.labels_.tolist() == truth.tolist() or adjusted_rand_score(truth, model.labels_) == 1
    assert [sense.size for sense in model.senses_] == sizes
    assert model.predict(vectors).tolist() == model.labels_at(model.scale_).tolist() == model.labels_.tolist()
    assert (model.bars_[:, 1] > model.scale_).sum() == len(sizes)


@pytest.mark.parametrize("vectors", [np.ones((30, 4)), np.random.default_rng(0).normal(size=(300, 200))])
def test_copies_and_pure_noise_have_one_sense(vectors):
    assert lh.ContextualSenses().fit(vectors).n_senses_ == 1


def test_edits_reach_predictions_exports_and_saved_files(tmp_path):
    vectors, _ = blobs([30, 20, 10])
    model = lh.ContextualSenses().fit(vectors).rename(2, "=rare").merge([0, 1])
    model.save(tmp_path / "senses.lhg")
    model = lh.load(tmp_path / "senses.lhg")
    assert [(sense.name, sense.size) for sense in model.senses_] == [("0", 50), ("=rare", 10)]
    assert model.predict(vectors[[0, 35, 55]]).tolist() == [0, 0, 1]
    model.to_csv(tmp_path / "senses.csv")
    assert pd.read_csv(tmp_path / "senses.csv")["sense"].iloc[-1] == "'=rare"


def test_groups_give_shares_and_a_shift_beyond_chance():
    vectors, truth = blobs([60, 40])
    model = lh.ContextualSenses().fit(vectors, groups=[1990] * 40 + [2020] * 60)
    np.testing.assert_allclose(model.shares_, [[1, 0], [1 / 3, 2 / 3]])
    np.testing.assert_allclose(model.vectors_, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    assert model.shift_ == pytest.approx(cosine(model.vectors_[:40].mean(0), model.vectors_[40:].mean(0)))
    low, high = model.shift_interval_
    assert low < cosine([1, 0], [1, 2]) < high and model.shift_p_value_ == 0.001
    model.fit(vectors, groups=np.arange(100) % 2)
    assert model.shift_ < 0.03 and model.shift_p_value_ > 0.05 and model.shift_interval_[0] == 0
    assert np.isnan(model.fit(vectors, groups=[1] * 99 + [None]).shift_)


def test_a_shift_needs_no_second_sense():
    vectors, _ = blobs([200])
    vectors[100:, 1] += 0.2
    model = lh.ContextualSenses().fit(vectors, groups=np.arange(200) // 100)
    assert model.n_senses_ == 1 and model.shift_p_value_ == 0.001
    assert model.shift_interval_[0] < cosine([1, 0], [1, 0.2]) < model.shift_interval_[1]


def test_uses_one_sentence_are_no_evidence_for_each_other(monkeypatch):
    monkeypatch.setattr("lhgudhi.words.senses.shifts._PERMUTATIONS", 39)
    texts = np.arange(60) // 3
    found = [shift_of(blobs([20], seed=seed)[0][texts], texts, texts % 2).p_value for seed in range(100)]
    assert np.mean(np.array(found) <= 0.05) <= 0.1 and 0.4 < np.mean(found) < 0.6


def test_a_file_of_version_1_keeps_its_senses_and_its_shift(language_model):
    model = lh.load(Path(__file__).parents[1] / "saved" / "contextual-senses-1.lhg")
    assert "account, company, trust (50%); shore, river, end (50%)" in str(model)
    # Twelve of 14 uses are in their sense's group, so phi² is 25/49, less 1/13 by chance.
    assert model.shift_ == pytest.approx(np.sqrt((25 / 49 - 1 / 13) / (12 / 13)))
    assert model.predict(MONEY + WATER).tolist() == [0] * 6 + [1] * 6
    read = as_read(model._uses, "bank")
    features = model._space.features(encode(load_encoder(language_model), read, Work()))
    np.testing.assert_allclose(features @ model._tree.sums.T, model._products, atol=0.03)


@pytest.mark.parametrize(
    "X, options, cause",
    [
        (MONEY[:3], {"word": "bank"}, "at least 6 uses.*3 of 'bank'"),
        (MONEY, {}, "word="),
        (MONEY, {"word": "bank", "groups": [1]}, "each of the 6"),
        (MONEY, {"spans": [None] * 6}, "there are 0"),
        (np.zeros((9, 2)), {}, "zero vector"),
        (np.full((9, 2), np.nan), {}, "NaN|finite"),
    ],
)
def test_refusals_come_before_any_model_is_loaded(X, options, cause):
    with pytest.raises(ValueError, match=cause):
        lh.ContextualSenses("no/such-model").fit(X, **options)


def test_a_real_model_finds_and_names_the_senses_of_bank(language_model, tmp_path):
    both = "The bank lent us money for a cabin on the bank of the river."
    model = lh.ContextualSenses(language_model).fit([*MONEY, *WATER, "No such word here.", both], word="bank")
    money, water = model.labels_[[0, 6]]
    assert model.labels_.tolist() == [money] * 6 + [water] * 6 + [-1, money] and money != water
    assert model.to_frame().loc[13, "label"].tolist() == [money, water]
    assert "shore" in model.senses_[water].words and model.senses_[water].examples[0] in WATER
    model.save(tmp_path / "bank.lhg")
    new = ["Reeds cover the river's bank.", "", "The bank approved the mortgage."]
    assert lh.load(tmp_path / "bank.lhg").predict(new).tolist() == [water, -1, money]
    assert not model.unsure_


def test_too_few_uses_are_called_so(language_model):
    with pytest.warns(UserWarning, match="6 different uses of 'bank' are too few"):
        model = lh.ContextualSenses(language_model).fit(MONEY * 3, word="bank")
    assert model.unsure_ and "1 sense (unsure: few uses) in 18 uses" in str(model)
