"""The figures of a map."""

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

import lhgudhi as lh

matplotlib.use("agg")


@pytest.fixture(scope="module")
def words():
    return lh.load_embedding("sample:words", limit=1500)


@pytest.fixture(scope="module")
def model(words):
    return lh.WordMapper().fit(words)


def counted(words):
    return lh.Embedding(words.words, words.vectors, (1e6 / np.arange(3, len(words) + 3)).astype(int))


def test_figures_show_the_map_and_its_diagnostics(words, model):
    for color_by in "frequency", "component", "homology":
        ax = lh.plot_map(model, color_by, n_labels=20, ax=Figure().add_subplot())
        assert np.array_equal(ax.collections[0].get_offsets(), model.positions_)
        assert ax.texts and {text.get_text() for text in ax.texts} <= set(words.words)
    assert (
        "exponent -0.9"
        in lh.plot_frequency_law(counted(words), Figure().add_subplot()).get_legend().texts[1].get_text()
    )
    assert (
        sum(bar.get_height() for bar in lh.plot_distances(words, Figure().add_subplot()).patches) == 499_500
    )
    assert len(lh.plot_continuity(model, Figure().add_subplot()).collections[0].get_offsets()) == 4995
    with pytest.raises(ValueError, match="no counts"):
        lh.plot_frequency_law(words)
