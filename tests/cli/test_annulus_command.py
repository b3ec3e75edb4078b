"""The annulus on the command line."""

import numpy as np
import pandas as pd
import pytest

import lhgudhi as lh

RADII = 0.15, 0.25


@pytest.fixture(scope="module")
def eight():
    points = lh.make_figure_eight(800)
    return points, lh.AnnulusHomology(RADII, dimension=1).fit(points)


def test_command(command, eight, tmp_path):
    np.save(tmp_path / "eight.npy", eight[0])
    outputs = "--out", tmp_path / "a.csv", "--out", tmp_path / "a.png"
    status, output, _ = command(
        "strata", tmp_path / "eight.npy", "--radii", "0.15:0.25", "--dimension", 1, *outputs
    )
    assert status == 0 and "3 strata" in output and (tmp_path / "a.png").stat().st_size
    assert pd.read_csv(tmp_path / "a.csv")["kind"].tolist() == eight[1].kinds_.tolist()


def test_command_on_a_sample_with_empty_shells(command):
    status, output, _ = command("strata", "sample:figure-eight", "--radii", "5:6")
    assert status == 0 and "2,000 undetermined" in output
