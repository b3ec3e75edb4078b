"""The figure of a stratified complex."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from oracles import closure, tree_of

import lhgudhi as lh

# Complexes


def sphere(dimension, first=0):
    return list(combinations(range(first, first + dimension + 2), dimension + 1))


WHISKERS = [*sphere(2), (0, 4), (0, 5)]


@pytest.fixture
def strata():
    return lh.stratify(tree_of(closure(WHISKERS)), "sheaf")


@pytest.mark.parametrize("axes", [2, 3, 5])
@pytest.mark.parametrize("projection", [None, "3d"])
def test_figure_of_a_complex(strata, axes, projection):
    points = np.random.default_rng(0).normal(size=(6, axes))
    ax = lh.plot_strata(strata, points, "dimension", Figure().add_subplot(projection=projection))
    ax.figure.draw_without_rendering()
    assert sorted(ax.get_legend_handles_labels()[1]) == ["dimension 0", "dimension 1", "dimension 2"]


def test_figure_of_a_complex_needs_every_vertex(strata):
    with pytest.raises(ValueError, match="pass points"):
        lh.plot_strata(strata)
    with pytest.raises(ValueError, match="a row for each vertex"):
        lh.plot_strata(strata, np.eye(3), ax=Figure().add_subplot())
