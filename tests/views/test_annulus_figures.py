"""The figures of the annulus."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from oracles import cloud, distances

import lhgudhi as lh

RADII = 0.15, 0.25


@pytest.fixture(scope="module")
def eight():
    points = lh.make_figure_eight(800)
    return points, lh.AnnulusHomology(RADII, dimension=1).fit(points)


@pytest.mark.parametrize("projection", [None, "3d"])
@pytest.mark.parametrize(
    "color_by, entry", [("kind", "singular"), ("stratum", "regular"), ("dimension", "dimension 1")]
)
def test_figures_show_every_point(eight, projection, color_by, entry):
    ax = lh.plot_strata(eight[1], color_by=color_by, ax=Figure().add_subplot(projection=projection))
    ax.figure.draw_without_rendering()
    assert sum(len(dots.get_offsets()) for dots in ax.collections) == 800
    assert any(entry in label for label in ax.get_legend_handles_labels()[1])


def test_figures_refuse_bad_input(eight):
    with pytest.raises(ValueError, match="3 rows, but 800"):
        lh.plot_strata(eight[1], np.eye(3), ax=Figure().add_subplot())
    with pytest.raises(ValueError, match="color_by"):
        lh.plot_strata(eight[1], color_by="size")
    with pytest.raises(ValueError, match="pass points"):
        lh.plot_strata(lh.AnnulusHomology(metric="precomputed").fit(distances(cloud(0))))
