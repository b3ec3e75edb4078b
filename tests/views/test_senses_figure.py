"""The figure of a word's senses."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import lhgudhi as lh


@pytest.fixture(scope="module")
def bank():
    return lh.load_embedding("sample:bank")


@pytest.fixture
def model(bank):
    return lh.WordSenses(2).fit(bank)


def test_the_figure_gives_each_sense_a_colour(model):
    ax = lh.plot_senses(model.rename("bank", 1, "$\\river$"), "bank", 3, Figure().add_subplot())
    assert {text.get_text() for text in ax.texts} == {w for s in model.senses("bank") for w in s.words[:3]}
    assert np.unique(ax.collections[1].get_facecolors(), axis=0, return_counts=True)[1].tolist() == [3, 3]
    assert "$\\river$" in ax.get_legend().get_texts()[1].get_text()
