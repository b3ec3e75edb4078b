"""Two embeddings: matching, planted sides, and what must not count as change."""

import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.stats import ortho_group
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

import lhgudhi as lh
from lhgudhi.experiments.matching import match_words

NAMES = [f"t{row // 30}w{row % 30}" for row in range(600)]


def topics(seed=0):
    random = np.random.default_rng(seed)
    return normalize(np.repeat(random.normal(size=(20, 60)), 30, 0) + 0.6 * random.normal(size=(600, 60)))


@pytest.fixture(scope="module")
def pair():
    """In the second, which is wider and in another order, t0w0 also belongs to topic 7."""
    vectors = topics()
    moved = vectors + np.random.default_rng(1).normal(0, 0.02, vectors.shape)
    moved[0] += 1.3 * vectors[215]
    moved = moved @ ortho_group.rvs(80, random_state=0)[:60]
    return lh.Embedding(NAMES, vectors), lh.Embedding(NAMES[::-1], moved[::-1])


def test_a_planted_side_is_gained_one_way_and_lost_the_other(pair):
    forward, back = lh.compare_embeddings(*pair, 25), lh.compare_embeddings(*pair[::-1], 25)
    assert forward.top(1).index.tolist() == ["t0w0"]
    gained = forward.sides("t0w0")["gained"]
    assert len(gained) > 5 and all(word.startswith("t7w") for word in gained)
    assert back.sides("t0w0")["lost"] == gained
    assert (forward["t0w0"]["side"], back["t0w0"]["side"]) == ("gained", "lost")
    np.testing.assert_allclose(forward.change, back.change[::-1], atol=1e-4)


def test_scores_follow_their_definition():
    a = topics()
    b, k = normalize(a + np.random.default_rng(2).normal(0, 0.1, a.shape)), 12
    result = lh.compare_embeddings(lh.Embedding(NAMES, a), lh.Embedding(NAMES, b), k, center=False)
    cosines = [x @ x.T - 3 * np.eye(600) for x in (a, b)]
    rims = [np.sort(table)[:, -k] for table in cosines]
    gaps = np.array([rim[:, None] - table for table, rim in zip(cosines, rims)])
    near = (gaps <= 1e-5) & (gaps <= 0).any(0)
    both, losses, usual = near[0] & near[1], [], []
    for here, there in (0, 1), (1, 0):
        shares, sizes = np.zeros((600, 600)), near[here].sum(1)
        for word in np.flatnonzero((near[here] & ~both).any(1)):
            gone = np.flatnonzero(near[here][word] & ~both[word])
            labels = connected_components(both[np.ix_(gone, gone)], directed=False)[1]
            weights = gaps[there, word, gone] ** 2 / rims[there][word] / sizes[word]
            shares[word, gone] = weights * (labels == np.bincount(labels, weights).argmax())
        losses.append(np.sqrt(shares.sum(1)))
        without_me = np.sqrt((shares.sum(1) - shares.T).clip(0))
        usual.append((near[here] * without_me).sum(1) / sizes + 0.01)
    losses, horizons = np.array(losses), np.degrees(np.arccos(rims)).T
    logs = np.log((losses + 0.01) / usual).max(0)
    trend = np.exp(Ridge(600 / 4).fit(horizons, logs).predict(horizons) - logs.mean())
    np.testing.assert_allclose(result.change, (losses / (losses + trend * usual)).max(0), atol=1e-6)
    np.testing.assert_allclose(result.overlap, 2 * both.sum(1) / (near[0].sum(1) + near[1].sum(1)))
    np.testing.assert_allclose(np.cos(np.radians(result.horizons)).T, rims)


@pytest.mark.parametrize("kind", ["words", "noise", "ties"])
def test_a_rotation_changes_nothing(kind):
    random = np.random.default_rng(0)
    vectors = {
        "words": lambda: lh.load_embedding("sample:words", limit=600).vectors,
        "noise": lambda: random.normal(size=(600, 100)),
        "ties": lambda: random.choice([-1.0, 1.0], (600, 12)),
    }[kind]().astype(np.float32)
    turned = (3 * vectors @ ortho_group.rvs(vectors.shape[1], random_state=0)).astype(np.float32)
    a, b = lh.Embedding(NAMES, vectors), lh.Embedding(NAMES, turned)
    result = lh.compare_embeddings(a, b, 20, center=kind != "ties")
    assert (result.change == 0).all() and (result.overlap == 1).all() and result.top().empty


def test_slight_noise_scores_slightly():
    noisy = topics() + np.random.default_rng(0).normal(0, 1e-4, (600, 60))
    assert (
        lh.compare_embeddings(lh.Embedding(NAMES, topics()), lh.Embedding(NAMES, noisy)).change.max() < 0.02
    )


def test_twins_in_both_count_once_and_twins_in_one_do_not(pair):
    a, b = (np.array([words[name] for name in NAMES]) for words in pair)
    names = [*NAMES, "copy"]
    first = lh.Embedding(names, a[[*range(600), 0]])
    result = lh.compare_embeddings(first, lh.Embedding(names, b[[*range(600), 0]]), 25)
    np.testing.assert_allclose(result.change[:600], lh.compare_embeddings(*pair, 25).change)
    assert result["copy"] == result["t0w0"] and result.to_frame().loc["copy", "twin_of"] == "t0w0"
    parted = lh.compare_embeddings(first, lh.Embedding(names, b[[*range(600), 400]]), 25)
    assert parted.top(1).index[0] == "copy" and parted.sides("copy")["gained"][0] == NAMES[400]


@pytest.mark.parametrize(
    ("a", "b", "pairs"),
    [
        ("US us Paris [CLS]", "paris us [CLS]", [(1, 1), (2, 0), (3, 2)]),
        ("Bill Rome", "bill Rome", [(1, 1)]),
        ("Apple APPLE Maße", "apple masse", []),
        ("ing ##ing ##S", "##ing ing ##s", [(0, 1), (1, 0), (2, 2)]),
        ("the Ġthe Ġé", "the é ##the", [(0, 2), (1, 0)]),
        ("the ▁the ▁é", "the é", [(1, 0), (2, 1)]),
        ("##th " + " ".join(NAMES), "##th t0w0", [(1, 1)]),
        ("bank bank [unused0] caf\u00e9", "bank [unused0] cafe\u0301", [(3, 2)]),
    ],
    ids=range(8),
)
def test_matching_pairs_no_wrong_rows(a, b, pairs):
    a, b = (lh.Embedding(text.split(), np.eye(len(text.split()))) for text in (a, b))
    found, back = match_words(a, b), match_words(b, a)
    assert list(zip(found.a, found.b)) == pairs == sorted(zip(back.b, back.a))


def test_aliases_and_repeated_rows_are_matched_once():
    a = lh.Embedding(
        ["colour", "x", "x", "y", "y"], np.eye(4)[[0, 1, 1, 2, 3]], aliases={"color": 0, "hue": 0}
    )
    found = match_words(a, lh.Embedding(["x", "color", "hue", "y"], np.eye(4)))
    assert (found.words, found.a.tolist(), found.b.tolist()) == (["color", "x"], [0, 1], [1, 0])
    assert [found.counts[kind] for kind in ("as_written", "by_alias", "ambiguous")] == [1, 1, 1]


def test_bad_input_is_named(pair):
    a, b = pair
    for other, message in [
        (b.vectors, "b has no words"),
        (b.take(slice(100)), "share 100 words.*lower n_neighbors"),
        (lh.Embedding(["x"], [[1, 2]]), "share 0 words.*'x'"),
        (lh.Embedding(NAMES, 1 - np.eye(600), metric="precomputed"), "needs vectors"),
        (lh.Embedding(NAMES, topics() * (np.arange(600) != 3)[:, None]), "'t0w3' is a zero vector"),
        ("b.vec", "load_embedding"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            lh.compare_embeddings(a, other)
    with pytest.raises(TypeError, match="compare_embeddings"):
        lh.compare(a, b)


def test_the_figures_keep_words_as_text(pair):
    a, b = (lh.Embedding([f"${word}^^$" for word in words], words.vectors) for words in pair)
    result = lh.compare_embeddings(a, b, 25)
    for word, label in (None, "$t0w0^^$"), ("$t0w0^^$", "$t7w5^^$"):
        ax = lh.plot_change(result, word)
        assert label in [text.get_text() for text in ax.texts]
        plt.close(ax.figure)


def test_the_command_prints_exports_and_saves(pair, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, words in zip("ab", pair):
        np.savez(name, words=words.words, vectors=words.vectors)
    start = "diff", "a.npz", "b.npz", "--n-neighbors", 25
    status, out, error = command(*start, "-o", "c.csv", "-o", "c.json", "-o", "c.lhg")
    assert status == 0 and "600 words matched" in out and "t0w0" in out, error
    result = lh.compare_embeddings(*pair, 25)
    assert lh.load("c.lhg")["t0w0"] == result["t0w0"]
    np.testing.assert_allclose(pd.read_csv("c.csv")["change"], result.change)
    assert json.loads((tmp_path / "c.json").read_text())["rows"][0]["side"] == "gained"
    assert "t7w5" in command(*start, "--word", "t0w0")[1]
