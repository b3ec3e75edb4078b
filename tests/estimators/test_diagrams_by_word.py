"""Words where rows go, and the ways over to GUDHI."""

import numpy as np
import oracles
import pytest
from gudhi.hera import bottleneck_distance
from matplotlib.figure import Figure

import lhgudhi as lh

BANK = lh.load_embedding("sample:bank")
WORDS = ["river", "bank", "loan", "money"]


@pytest.fixture(scope="module")
def model():
    return lh.PersistentLocalHomology(n_neighbors=25).fit(BANK)


def same(a, b):
    return all(np.array_equal(x, y) for p, q in zip(a, b, strict=True) for x, y in zip(p, q, strict=True))


def test_words_give_the_diagrams_of_their_vectors(model):
    expected = model.transform(BANK.take(WORDS).vectors)
    assert any(np.isinf(bars).any() for word in WORDS for bars in model.barcodes_[word])
    assert same(model.diagrams(WORDS), expected) and same(model.transform(np.array(WORDS)), expected)
    some = lh.PersistentLocalHomology(n_neighbors=25).fit(BANK, points=["bank"])
    assert same(some.transform(WORDS), expected) and same(some.diagrams("bank"), expected[1:2])
    with pytest.raises(KeyError, match="did you mean"):
        model.transform(["bankk"])


def test_the_other_estimators_give_finite_diagrams():
    eight = lh.make_figure_eight(200)
    named = lh.Embedding([f"p{row}" for row in range(200)], eight, metric="euclidean")
    annulus = lh.AnnulusHomology((0.2, 0.3), 1).fit(named)
    assert same(annulus.transform(["p7"]), annulus.transform(eight[[7]]))
    clustering = lh.PersistentLocalClustering().fit(BANK)
    assert same(clustering.diagrams(), clustering.barcodes_)


def test_distances_leave_out_degree_0_and_lose_no_bar(model):
    diagrams = model.diagrams(WORDS)
    for degrees, used in ("auto", [1, 2]), (2, [2]), ([0, 1], [0, 1]):
        expected = [
            [max(bottleneck_distance(a[k], b[k], 0) for k in used) for b in diagrams] for a in diagrams
        ]
        assert np.allclose(lh.bottleneck_matrix(model, WORDS, degrees=degrees), expected)
    top, bars = model.horizons_.min(), model.bars_frame().query("degree > 0")
    with pytest.warns(UserWarning, match=f"drops {(bars['birth'] >= top).sum():,} of {len(bars):,} bars"):
        lh.bottleneck_matrix(model, window=(0, top))
    for degrees in [], [3], "all", 1.5:
        with pytest.raises((ValueError, TypeError), match="degrees"):
            lh.bottleneck_matrix(model, degrees=degrees)


@pytest.mark.parametrize("X, point", [(BANK, "bank"), (lh.make_figure_eight(600), 0), ([[0.0]], 0)])
def test_gudhi_finds_the_bars_in_the_simplex_tree(X, point):
    link = lh.explain(X, point)
    tree = link.to_simplex_tree()
    found = [(k + 1, *ends) for k, ends in tree.persistence(2, persistence_dim_max=True) if k < 2]
    oldest = [(1, birth, np.inf) for birth in link.distances[:1]]
    assert sorted(found) == sorted(oldest + [bar[:3] for bar in link.bars if bar.degree])
    assert tree.num_vertices() == len(link.neighbors)


def test_a_huge_simplex_tree_is_refused():
    with pytest.raises(lh.BudgetError, match="max_dimension"):
        lh.explain(oracles.cloud(0, 60, 2), 0, link="rips").to_simplex_tree(30)


def test_a_models_barcode_is_drawn_by_word(model):
    ax = lh.plot_barcode(model, "Bank", Figure().add_subplot())
    drawn = [(bar.get_x(), bar.get_x() + bar.get_width()) for bar in ax.patches]
    assert np.allclose(drawn, np.vstack(model.diagrams("bank")[0][1:])) and "“bank”" in ax.get_title()
    with pytest.raises(TypeError, match="name one"):
        lh.plot_barcode(model)


def test_printed_clusterings_list_the_middling_clusters():
    both = lh.compare(BANK, n_scales=0)
    for model in both.fixed, both.persistent:
        groups = model.to_frame().query("3 <= cluster_size <= 100").groupby("cluster").groups.values()
        assert groups
        for words in groups:
            assert ", ".join(words[:3]) in str(model) and ", ".join(words[:3]) in str(both)
