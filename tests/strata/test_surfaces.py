"""The default clustering of a dense sample, against the true strata."""

import gudhi
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.datasets import load_digits, make_moons, make_swiss_roll
from sklearn.metrics import adjusted_rand_score, roc_auc_score

import lhgudhi as lh

PLANES = lh.make_crossing_planes(3000, 0.02, return_strata=True)
EIGHT = lh.make_figure_eight(1500, 0.01)


@pytest.fixture(scope="module")
def planes():
    return lh.PersistentLocalClustering().fit(PLANES.points)


def lasting(diagrams):
    return (diagrams[1][:, 1] > 60).sum()


def check(model, sample):
    count = len(sample.strata)
    radii, singular = model.radii_[:count], model.kinds_[:count] == "singular"
    far, near = sample.distances > 1.5 * radii, sample.distances < 0.25 * radii
    assert adjusted_rand_score(sample.strata[far], model.labels_[:count][far]) >= 0.97
    assert np.mean(model.dimensions_[:count][far] == sample.dimensions[far]) >= 0.97
    assert singular[far].mean() <= 0.01
    assert singular[near].mean() >= 0.8


@pytest.mark.parametrize(
    "make, options, words",
    [
        (
            lh.make_crossing_spheres,
            {"noise": 0.03, "density": 20},
            "4 surfaces, meeting in 1 singular curve;",
        ),
        (lh.make_book, {"noise": 0.06, "n_features": 50}, "3 surfaces, meeting in 1 singular curve;"),
        (lh.make_theta_graph, {"noise": 0.03, "density": 20}, "3 curves, meeting in 2 singular points;"),
        (lh.make_pierced_sphere, {}, "1 surface and 3 curves, meeting in 2 singular points;"),
        (lh.make_pinched_torus, {"noise": 0.03}, "1 surface, with 1 singular point;"),
        (lh.make_ringed_ball, {}, "1 solid and 1 surface, meeting in 1 singular curve;"),
    ],
)
def test_the_strata_are_the_true_ones(make, options, words):
    sample = make(return_strata=True, **options)
    model = lh.PersistentLocalClustering().fit(sample.points)
    check(model, sample)
    assert model.headline().startswith(words)


@pytest.mark.parametrize("make", [lh.make_circle, lh.make_sphere, lh.make_torus])
def test_a_manifold_is_one_stratum(make):
    assert not lh.PersistentLocalClustering().fit_predict(make(noise=0.03, density=20)).any()


@pytest.mark.parametrize("dimension, count", [(3, 1500), (4, 2500)])
def test_spheres_up_to_dimension_four(dimension, count):
    points = np.random.default_rng(0).normal(size=(count, dimension + 1))
    model = lh.PersistentLocalClustering().fit(points / np.linalg.norm(points, axis=1, keepdims=True))
    assert model.strata_["dimension"].tolist() == [dimension]


def test_a_grid_has_the_same_strata_in_any_order_and_unit():
    u, v = np.mgrid[-1:1:30j, -1:1:30j].reshape(2, -1)
    X = np.r_[np.c_[u, v, 0 * u], np.c_[u, 0 * u, v]]
    kinds = [lh.PersistentLocalClustering().fit(points).kinds_ for points in (X, X[::-1], 1000 * X)]
    assert kinds[0].tolist() == kinds[1][::-1].tolist() == kinds[2].tolist()


def test_a_fixed_scale_finds_them_too():
    check(lh.LocalHomology().fit(PLANES.points), PLANES)


def test_outliers_make_no_strata():
    outliers = np.random.default_rng(0).uniform(-1.2, 1.2, (150, 3))
    check(lh.PersistentLocalClustering().fit(np.r_[PLANES.points, outliers, [[1e20, 0, 0]]]), PLANES)


def test_shells_find_them_too():
    model = lh.PersistentLocalClustering(link="shell").fit(PLANES.points)
    far = PLANES.distances > 1.5 * model.radii_
    assert model.headline().startswith("4 surfaces, meeting in 1 singular curve;")
    assert adjusted_rand_score(PLANES.strata[far], model.labels_[far]) >= 0.97


@pytest.mark.parametrize("estimator", [lh.LocalHomology, lh.PersistentLocalClustering])
@pytest.mark.parametrize("X", [PLANES.points, EIGHT, lh.make_sphere(900), load_digits().data[:300]])
@pytest.mark.filterwarnings("ignore:no strata")
def test_the_chosen_values_repeat_the_fit(estimator, X):
    model = estimator().fit(X)
    again = clone(model).set_params(**model.chosen_).fit(X)
    assert again.labels_.tolist() == model.labels_.tolist() and again.headline() == model.headline()


@pytest.mark.parametrize("degree", [None, 4])
def test_a_higher_degree_changes_no_stratum(degree):
    model = lh.LocalHomology(max_degree=degree).fit(np.indices((17, 17)).reshape(2, -1).T)
    assert model.headline().startswith("1 surface;")


@pytest.mark.parametrize(
    "options, X, cause",
    [
        ({}, np.indices((40, 40)).reshape(2, -1).T * [1, 8], "as thick as"),
        ({"metric": "cityblock"}, lh.make_figure_eight(300), "may hide junctions"),
        ({"link": "cone"}, lh.make_circle(20), "More points"),
    ],
)
def test_an_answer_that_the_sample_cannot_carry_is_doubted(options, X, cause):
    with pytest.warns(UserWarning, match=cause):
        assert lh.PersistentLocalClustering(**options).fit(X).doubt_


def test_the_tolerance_decides(planes):
    assert not planes.labels_at(30)[planes.kinds_ != "undetermined"].any()
    assert lh.PersistentLocalClustering(tolerance=30).fit(PLANES.points).headline().startswith("1 surface;")


@pytest.mark.parametrize(
    "other, surfaces",
    [(lh.make_sphere(1000) * 0.1 + 5, 2), (lh.make_sphere(100) + 50, 2), (np.array([[1000.0, 0, 0]]), 1)],
)
def test_a_separate_object_is_never_given_to_a_far_stratum(other, surfaces):
    model = lh.PersistentLocalClustering().fit(np.r_[lh.make_sphere(2000, 0.04), other])
    assert model.labels_[0] not in model.labels_[2000:]
    assert (model.strata_["kind"] == "regular").sum() <= surfaces


def test_a_cloud_without_strata_says_so():
    with pytest.warns(UserWarning, match="no strata"):
        assert lh.LocalHomology().fit(load_digits().data[:400]).link_ == "rips"


def test_what_is_not_resolved_is_undetermined_and_not_counted():
    sphere = np.pad(lh.make_sphere(1500), [(0, 0), (0, 9)])
    blob = np.random.default_rng(0).normal(size=(400, 12)) + 9
    with pytest.warns(UserWarning, match="undetermined"):
        model = lh.PersistentLocalClustering().fit(np.r_[sphere, blob])
    assert model.headline().startswith("1 surface; 400 undetermined; unsure")
    assert model.confidence_[1500:].max() < 0.5 < model.confidence_[:1500].min()


def test_the_swiss_roll_is_one_surface():
    model = lh.PersistentLocalClustering().fit(make_swiss_roll(1500, random_state=0)[0])
    assert model.headline().startswith("1 surface;")


def test_curves_that_only_come_close_stay_apart():
    points, moons = make_moons(2000, noise=0.04, random_state=0)
    assert adjusted_rand_score(moons, lh.PersistentLocalClustering().fit_predict(points)) > 0.98


def test_the_table_describes_each_cluster(planes):
    table = planes.strata_
    assert table["size"].tolist() == np.bincount(planes.labels_).tolist()
    described = sorted(table[["kind", "dimension", "local_betti_1", "local_betti_2"]].values.tolist())
    assert described == [["regular", 2, 0, 1]] * 4 + [["singular", 1, 0, 3]]
    edge = np.abs(PLANES.points).max(axis=1)
    assert np.mean(planes.kinds_[edge > 0.95] == "boundary") > 0.7
    assert not (planes.kinds_[edge < 0.6] == "boundary").any()
    assert planes[7]["kind"] == planes.to_frame().loc[7, "kind"]


def test_order_unit_position_twins_and_threads_do_not_matter(planes):
    rows = np.random.default_rng(1).permutation(3000)
    rows = np.r_[rows, rows[:50]]
    turn = np.linalg.qr(np.random.default_rng(2).normal(size=(3, 3)))[0]
    moved = lh.PersistentLocalClustering(n_jobs=1, block_size=99).fit(PLANES.points[rows] @ turn * 1e3 + 77)
    assert adjusted_rand_score(planes.labels_[rows], moved.labels_) == 1
    np.testing.assert_allclose(moved.radii_, planes.radii_[rows] * 1e3)


def test_distances_give_what_their_points_give():
    given = lh.PersistentLocalClustering().fit(cdist(EIGHT, EIGHT))
    assert given.labels_.tolist() == lh.PersistentLocalClustering().fit_predict(EIGHT).tolist()
    assert (
        lh.PersistentLocalClustering(metric="cityblock")
        .fit(lh.make_circle(600))
        .headline()
        .startswith("1 curve;")
    )


@pytest.mark.parametrize(
    "model, X",
    [
        (lh.LocalHomology(0.02), EIGHT),
        (lh.PersistentLocalClustering((0.01, 0.02)), EIGHT),
        (lh.PersistentLocalHomology(n_neighbors=10), EIGHT),
        (lh.PersistentLocalHomology(0.02), EIGHT),
        (lh.LocalHomology(link="rips"), EIGHT),
        (lh.LocalHomology(), EIGHT[:59]),
        (lh.LocalHomology(), load_digits().data),
        (lh.LocalHomology(), lh.Embedding([f"w{n}" for n in range(600)], lh.make_sphere(600))),
        (lh.LocalHomology(), gudhi.RipsComplex(points=EIGHT[:600], max_edge_length=0.05)),
    ],
)
def test_scales_words_complexes_and_sparse_samples_get_rips_links(model, X):
    assert model.fit(X).link_ == "rips"
    assert not any(hasattr(model, name) for name in ("radii_", "kinds_", "strata_"))


def test_experiments_follow_the_same_rule():
    assert lh.compare(EIGHT, n_scales=2).link_ == lh.sweep(EIGHT).parameters["link_"] == "cone"
    assert lh.compare(EIGHT, 0.02, n_scales=0).link_ == lh.sweep(EIGHT, [0.02]).parameters["link_"] == "rips"
    trials = lh.stability(EIGHT, n_trials=1).trials[:3]
    assert trials["t"].isna().all() and (trials["ari_persistent"] > 0.9).all()


def test_new_points_and_chosen_points_get_the_fitted_barcodes():
    model = lh.PersistentLocalHomology()
    fitted = model.fit_transform(EIGHT)
    chosen = lh.PersistentLocalHomology().fit_transform(EIGHT, points=[9, 4])
    np.testing.assert_equal(chosen, [fitted[9], fitted[4]])
    np.testing.assert_equal(model.transform(EIGHT[:20]), fitted[:20])
    crossing, plain, outside = model.transform([[0, 0], [1, 0], [0, 9]])
    assert lasting(crossing) > lasting(plain) == 1 > lasting(outside)


def test_a_new_point_off_the_plane_of_a_flat_cloud_is_not_taken_for_its_shadow():
    model = lh.PersistentLocalHomology().fit(np.c_[EIGHT, np.zeros(1500)])
    crossing, above = model.transform([[0, 0, 0], [0, 0, 1e3]])
    assert lasting(crossing) > 1 > lasting(above)


def test_a_degree_that_is_too_low_is_told():
    with pytest.warns(UserWarning, match="max_degree is too low"):
        lh.PersistentLocalClustering(max_degree=1).fit(lh.make_sphere(1000))


def test_a_checkpoint_resumes_and_a_refit_forgets(tmp_path):
    model = lh.PersistentLocalClustering(checkpoint=tmp_path)
    labels = model.fit_predict(EIGHT).tolist()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*") if path.is_file()}
    assert model.fit_predict(EIGHT).tolist() == labels == model.labels_at(5).tolist()
    assert len(kept) > 1 and all(path.stat().st_mtime_ns == time for path, time in kept.items())
    assert not hasattr(model.set_params(checkpoint=None).fit(EIGHT[:50]), "kinds_")


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: lh.PersistentLocalClustering().fit(EIGHT).certify(0.01), "link='rips'"),
        (lambda: lh.LocalHomology(69, link="shell").fit(EIGHT), "ends at 1"),
        (lambda: lh.LocalHomology(170, link="cone").fit(EIGHT), "ends at 125"),
        (lambda: lh.LocalHomology(link="rips", noise=0.1).fit(EIGHT), "noise is for"),
        (lambda: lh.LocalHomology(shell_neighbors=9, noise=0.1).fit(EIGHT), "in a list"),
        (lambda: lh.LocalHomology(max_seconds=1e-4).fit(PLANES.points), "fewer points, or raise max_seconds"),
        (lambda: lh.LocalHomology(link="ball").fit(EIGHT), "link must be"),
        (lambda: lh.LocalHomology(shell_neighbors=1500).fit(EIGHT), "from 1 to 1499"),
        (lambda: lh.LocalHomology(link="shell").fit(EIGHT[:3]), "distinct points"),
        (lambda: lh.LocalHomology(min_cluster_size=0).fit(EIGHT), "min_cluster_size"),
        (lambda: lh.PersistentLocalHomology(n_neighbors=9, link="shell").fit(EIGHT), "shell_neighbors"),
        (lambda: lh.LocalHomology(link="shell").fit(gudhi.RipsComplex(points=EIGHT[:9])), "coordinates"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("count", [5, 6, 13, 70, 160])
@pytest.mark.parametrize("width", [1, 2, 40])
@pytest.mark.parametrize("link", ["cone", "shell"])
def test_any_small_cloud_can_be_given_these_links(count, width, link):
    points = np.random.default_rng(count).normal(size=(count, width))
    assert lh.compare(points, link=link, n_scales=1).persistent.strata_["size"].sum() == count


@pytest.mark.parametrize("options, least", [({}, 0.93), ({"shell_neighbors": 120}, 0.97)])
def test_cyclooctane_is_four_surfaces_on_two_circles(data, options, least):
    """The published points were found with annuli, which shells resemble more than cones do."""
    with np.load(data / "shapes" / "cyclooctane.npz") as file:
        model = lh.PersistentLocalClustering(**options).fit(file["points"])
        published = np.isin(np.arange(6040), file["singular"])
    assert model.headline().startswith("4 surfaces, meeting in 2 singular curves;")
    assert roc_auc_score(published, model.singularity_) >= least
