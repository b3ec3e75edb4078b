"""Cone and shell links in commands, explanations, figures and the report."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from plyfile import PlyData
from scipy.spatial.distance import cdist

import lhgudhi as lh
from lhgudhi.strata import sample
from lhgudhi.words.survey import Survey

EIGHT = lh.make_figure_eight(1000, 0.01)
CROSSING = int(np.linalg.norm(EIGHT, axis=1).argmin())


@pytest.fixture(scope="module")
def both():
    return lh.compare(EIGHT, n_scales=0)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"shell_neighbors": 60},
        {"metric": "precomputed"},
        {"metric": "cityblock", "link": "shell"},
        {"link": "cone", "n_neighbors": 30},
    ],
)
def test_a_link_has_the_bars_of_the_estimator(options, tmp_path):
    X = cdist(EIGHT, EIGHT) if options.get("metric") == "precomputed" else EIGHT
    lh.explain(X, CROSSING, **options).save(tmp_path / "shell.lhg")
    shell, model = lh.load(tmp_path / "shell.lhg"), lh.PersistentLocalHomology(**options).fit(X)
    assert (shell.link_, shell.radius) == (model.link_, model.radii_[CROSSING])
    for degree, expected in enumerate(model.barcodes_[CROSSING]):
        bars = [bar[1:3] for bar in shell.bars if bar.degree == degree]
        np.testing.assert_allclose(np.reshape(bars, (-1, 2)), np.reshape(sorted(expected.tolist()), (-1, 2)))
    assert len(set(shell.neighbors)) == len(shell.neighbors)
    assert shell.enters(shell.neighbors[1]).epsilon == shell.distances[1]
    assert (
        lh.plot_link(shell, ax=Figure().add_subplot())
        .get_title()
        .startswith(f"{model.link_.title()} of point")
    )


def test_a_cone_lies_where_its_rows_do():
    X = lh.make_sphere(3000, 0.01) + [5, 0, -2]
    shell = lh.explain(X, 7)
    assert shell.betti.tolist() == [0, 0, 1] and len(shell.cycles) == 1 and shell.link_ == "cone"
    assert np.linalg.norm(shell.positions - X[shell.neighbors], axis=1).max() < 0.25 * shell.radius
    assert lh.explain(X, 7, 0.1).link_ == lh.explain(X, 7, n_neighbors=9).link_ == "rips"


def test_the_default_scale_shows_the_loops_of_a_crossing():
    noisy = lh.make_crossing_planes(6000, 0.02)
    assert lh.explain(noisy, np.linalg.norm(noisy, axis=1).argmin()).betti[2] > 1
    X = np.r_[[[0, 0, 0]], lh.make_crossing_planes(6000)]
    shell = lh.explain(X, 0, link="cone", n_neighbors=128)
    assert shell.betti.tolist() == [0, 0, 3] and len(shell.cycles) == 3


def test_a_survey_prepares_the_sample_once(both, monkeypatch):
    calls, prepare = [], sample.prepare
    monkeypatch.setattr(sample, "prepare", lambda *given: calls.append(1) or prepare(*given))
    survey = Survey(EIGHT, both)
    assert {survey.link(row).link_ for row in survey.chosen} == {"cone"} and len(calls) == 1


def test_figures_show_every_point_and_the_right_unit(both):
    for half in lh.plot_comparison(both, Figure().add_subplot()).child_axes:
        assert sum(len(dots.get_offsets()) for dots in half.collections) == len(EIGHT)
    ax = lh.plot_strata(both.persistent, ax=Figure().add_subplot())
    singular = EIGHT[both.persistent.kinds_ == "singular"]
    np.testing.assert_allclose(ax.collections[1].get_offsets(), singular)
    assert "degrees" in lh.plot_betti(lh.sweep(EIGHT), ax=Figure().add_subplot()).get_xlabel()
    ax = lh.plot_stability(lh.stability(EIGHT, [0.01], 1), "barcodes", Figure().add_subplot())
    assert "degrees" in ax.get_ylabel() and "euclidean" in ax.get_xlabel() and len(ax.lines) == 1


def test_strata_writes_labels_graph_and_cloud(command, both, tmp_path):
    np.save(tmp_path / "in.npy", EIGHT)
    status, output, _ = command(
        "strata", tmp_path / "in.npy", *(f"-o{tmp_path}/out.{end}" for end in ("csv", "graphml", "ply"))
    )
    assert status == 0 and "2 curves, meeting in 1 singular point" in output and "word" not in output
    assert pd.read_csv(tmp_path / "out.csv")["cluster"].tolist() == both.persistent.labels_.tolist()
    assert sorted(degree for _, degree in nx.read_graphml(tmp_path / "out.graphml").degree) == [1, 1, 2]
    vertices = PlyData.read(tmp_path / "out.ply")["vertex"]
    assert vertices["stratum"].tolist() == both.persistent.labels_.tolist()
    np.testing.assert_array_equal(np.c_[vertices["x"], vertices["y"]], EIGHT)


def test_strata_claims_none_among_words(command):
    status, output, _ = command("strata", "sample:bank")
    assert status == 0 and "not strata" in output and "singular" not in output


@pytest.mark.parametrize(
    "line, message",
    [
        ("strata --method shell --radii 1:2", "for --method annulus"),
        ("strata --dimension 1 --shell-neighbors 50", "do not apply"),
        ("strata --noise -1", "noise"),
        ("sweep --shell-neighbors many", "whole number"),
        ("analyze --min-cluster-size 0", "--min-cluster-size"),
        ("explain --link shell --epsilon 2 0", "end there"),
        ("explain --link shell --n-neighbors 9 0", "--shell-neighbors"),
    ],
)
def test_bad_options_are_named(command, line, message):
    name, *options = line.split()
    status, _, errors = command(name, "sample:circle", *options)
    assert status == 1 and message in errors
