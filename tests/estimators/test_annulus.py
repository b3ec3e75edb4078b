"""The annulus: barcodes, kinds of points and automatic radii."""

import json

import numpy as np
import pandas as pd
import pytest
from oracles import assert_same_barcode, assert_same_barcodes, clip, cloud, distances, lattice, rips_tree
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist

import lhgudhi as lh

RADII = 0.15, 0.25


def shell_barcode(D, to_centre, radii, width, prime=2):
    shell = np.flatnonzero((radii[0] < to_centre) & (to_centre <= radii[1]))
    if not len(shell):
        return [np.empty((0, 2))] * width
    tree = rips_tree(D[np.ix_(shell, shell)], np.inf, width)
    tree.compute_persistence(prime, persistence_dim_max=tree.dimension() < width)
    return [tree.persistence_intervals_in_dimension(degree).reshape(-1, 2) for degree in range(width)]


def share(model, where, kind):
    assert where.any()
    return np.mean(model.kinds_[where] == kind)


def pieces(model, kind):
    return len(set(model.labels_[model.kinds_ == kind]))


@pytest.fixture(scope="module")
def eight():
    points = lh.make_figure_eight(800)
    return points, lh.AnnulusHomology(RADII, dimension=1).fit(points)


@pytest.mark.parametrize("dimension, prime", [(1, 2), (2, 2), (2, 3), (3, 5)])
@pytest.mark.parametrize("points, radii", [(cloud(0, 50, 3), (1.2, 1.6)), (lattice(0, n=26), (1, 2))])
def test_barcodes_and_kinds_equal_plain_gudhi(points, radii, dimension, prime):
    D, model = distances(points), lh.AnnulusHomology(radii, dimension, homology_coeff_field=prime).fit(points)
    kinds = []
    for row, to_centre in enumerate(D):
        expected = shell_barcode(D, to_centre, radii, dimension, prime)
        assert_same_barcode(model.barcodes_[row], expected)
        long = np.sum(np.diff(expected[-1]) > radii[1] - radii[0]) - (dimension == 1)
        enough = np.sum((radii[0] < to_centre) & (to_centre <= radii[1])) >= 2 * dimension
        kind = ["boundary", "regular", "singular"][min(long, 2)] if enough else "undetermined"
        kinds.append(kind)
    assert model.kinds_.tolist() == kinds
    assert np.array_equal(model.labels_ < 0, model.kinds_ == "undetermined")


def test_cyclooctane_has_the_published_singular_points(data):
    published = np.load(data / "shapes" / "cyclooctane.npz")
    model = lh.AnnulusHomology((0.25, 0.4)).fit(published["points"])
    assert np.flatnonzero(model.kinds_ == "singular").tolist() == sorted(published["singular"])
    assert (model.kinds_ == "singular").sum() == 278 and pieces(model, "singular") == 2


def test_default_radii_on_crossing_planes():
    points = lh.make_crossing_planes(6000)
    model = lh.AnnulusHomology().fit(points)
    outer = model.radii_[1]
    to_crossing, to_rim = np.hypot(points[:, 1], points[:, 2]), 1 - np.abs(points).max(axis=1)
    assert share(model, (to_crossing < outer / 10) & (to_rim > outer), "singular") >= 0.95
    assert share(model, (to_crossing > outer) & (to_rim > outer), "regular") >= 0.95
    assert share(model, (to_crossing > outer) & (to_rim < outer / 10), "boundary") >= 0.95
    sheets = np.sign(points[:, 1:]) @ [1, 2]
    far = (model.kinds_ == "regular") & (to_crossing > outer) & (to_rim > outer)
    assert len(set(zip(sheets[far], model.labels_[far]))) == len(set(model.labels_[far])) == 4


def test_default_radii_find_the_pinch():
    points = lh.make_pinched_torus()
    model, to_pinch = lh.AnnulusHomology().fit(points), np.linalg.norm(points - [2, 0, 0], axis=1)
    marked = to_pinch[model.kinds_ == "singular"]
    assert len(marked) >= 10 and marked.max() < model.radii_[1]
    assert share(model, to_pinch > model.radii_[1], "regular") >= 0.99
    assert pieces(model, "singular") == 1


def test_automatic_radii():
    points = cloud(1, 200, 2)
    outer = np.median(np.sort(distances(points))[:, 100])
    assert lh.AnnulusHomology().fit(points).radii_ == pytest.approx((5 / 8 * outer, outer))


def test_a_curve(eight):
    points, model = eight
    to_crossing = np.linalg.norm(points, axis=1)
    assert share(model, to_crossing < 0.05, "singular") == share(model, to_crossing > 0.3, "regular") == 1
    assert (pieces(model, "singular"), pieces(model, "regular")) == (1, 2)
    line = lh.AnnulusHomology((2.5, 4.5), 1).fit(np.arange(12.0)[:, None])
    assert line.kinds_.tolist() == ["boundary"] * 3 + ["regular"] * 6 + ["boundary"] * 3


def grid(dimension, side, offset=0):
    """A cube of the integer lattice in R³, whose middle row is its centre."""
    points = np.indices([side] * dimension).reshape(dimension, -1).T - side // 2
    return np.pad(points, [(0, 0), (0, 3 - dimension)]) + offset


def test_dimension_three():
    solid = np.pad(grid(3, 5), [(0, 0), (0, 3)])
    with pytest.warns(UserWarning, match="kinds say little"):  # next to all of it is boundary
        model = lh.AnnulusHomology((1.9, 2.3), 3).fit(solid)
    assert model.kinds_[[0, 62]].tolist() == ["boundary", "regular"]
    wedge = np.vstack([solid, np.roll(solid, 3, axis=1)])
    assert lh.AnnulusHomology((1.9, 2.3), 3).fit(wedge).kinds_[62] == "singular"


def test_dimension_estimate():
    points = np.vstack([grid(1, 5), grid(2, 5, 20), grid(3, 5, 40), [[99, 99, 99]]])
    model = lh.AnnulusHomology((1.75, 2.3), 1, max_dimension=3).fit(points)
    assert model.dimensions_[[2, 5 + 12, 30 + 62, 0, -1]].tolist() == [1, 2, 3, -1, -1]


def test_transform_equals_plain_gudhi():
    points, new, radii = cloud(2, 60, 3), np.vstack([cloud(3, 8, 3), [[50, 0, 0]]]), (1.0, 1.6)
    D, across = distances(points), cdist(new, points)
    expected = [clip(shell_barcode(D, row, radii, 2), 0, 3.2) for row in across]
    model = lh.AnnulusHomology(radii)
    assert_same_barcodes(model.fit_transform(points), model.transform(points))
    assert_same_barcodes(model.transform(new), expected)
    assert_same_barcodes(model.set_params(metric="precomputed").fit(D).transform(across), expected)
    with pytest.raises(ValueError, match="expecting 60 features"):
        model.transform(across[:, :5])


def test_twins_are_one_point(eight):
    points, model = eight
    rows = np.r_[:800, 0:800:3]
    twinned = lh.AnnulusHomology(RADII, 1).fit(points[rows])
    assert (
        twinned.to_frame()[["kind", "stratum", "dimension"]].values.tolist()
        == model.to_frame()[["kind", "stratum", "dimension"]].values[rows].tolist()
    )
    assert_same_barcode(twinned.barcodes_[801], model.barcodes_[3])
    assert (
        lh.AnnulusHomology().fit(points[np.r_[:150, :150]]).radii_
        == lh.AnnulusHomology().fit(points[:150]).radii_
    )


@pytest.mark.parametrize("form", ["dense", "sparse", "tree"])
def test_distances_and_graphs_give_the_same_result(eight, form):
    points, model = eight
    D, reach = distances(points), 2 * RADII[1]
    if form == "tree":
        found = lh.AnnulusHomology(RADII, 1).fit(rips_tree(D, reach, 1))
    else:
        X = D if form == "dense" else csr_matrix(D * (reach >= D))
        found = lh.AnnulusHomology(RADII, 1, metric="precomputed").fit(X)
    assert found.to_frame().values.tolist() == model.to_frame().values.tolist()
    assert_same_barcodes(found.barcodes_[:40], model.barcodes_[:40])


@pytest.mark.parametrize("points", [cloud(0, 1), cloud(0, 2), cloud(0, 4), np.ones((5, 2))])
@pytest.mark.parametrize("radii", ["auto", (1, 2)])
def test_tiny_clouds_are_undetermined(points, radii):
    model = lh.AnnulusHomology(radii)
    assert set(model.fit_predict(points)) == {-1} and set(model.kinds_) == {"undetermined"}
    assert "0 strata" in str(model) and len(model.transform(points)) == len(points)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"radii": (1, 2.74)}, "below 2.732 times"),
        ({"radii": (0, 1)}, "no bar can be longer"),
        ({"radii": (2, 1)}, "lower to a higher"),
        ({"radii": 1}, "pair"),
        ({"radii": (1, np.nan)}, "number"),
        ({"dimension": 0}, "dimension"),
        ({"max_dimension": 1}, "max_dimension"),
        ({"radii": (3, 5), "max_edges": 5}, "max_edges"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        lh.AnnulusHomology(**options).fit(cloud(0))


def test_saving_and_export(eight, tmp_path):
    points, model = eight
    model.save(tmp_path / "a.lhg")
    loaded = lh.load(tmp_path / "a.lhg")
    assert loaded.to_frame().equals(model.to_frame()) and loaded.radii_ == RADII and str(loaded) == str(model)
    assert_same_barcodes(loaded.transform(points[:5] + 0.01), model.transform(points[:5] + 0.01))
    model.to_csv(tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv", index_col=0).values.tolist() == model.to_frame().values.tolist()
    model.to_json(tmp_path / "a.json")
    rows = json.loads((tmp_path / "a.json").read_text())["rows"]
    assert [row["kind"] for row in rows] == model.kinds_.tolist()
    assert rows[7]["barcode"] == [[[b, d if d < np.inf else None] for b, d in model[7]["barcode"][0]]]
