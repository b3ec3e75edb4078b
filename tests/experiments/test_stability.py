import gudhi
import numpy as np
import oracles
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, squareform
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh
from lhgudhi.data.reading import read_cloud
from lhgudhi.experiments import noise
from lhgudhi.topology.single_linkage import height_shift, merge_heights

POINTS = oracles.cloud(0, 45, 8)


def shaken(points, level, rng):
    return points + rng.uniform(-level, level, points.shape)


@pytest.mark.parametrize("count", [2, 3, 16, 17, 40])
def test_merge_heights_and_their_shift_are_scipys(count):
    rng, pairs = np.random.default_rng(count), np.triu_indices(count)
    for size in count, count, max(2, count // 2):
        kept = np.sort(rng.permutation(count)[:size])
        first, second = (linkage(rng.integers(30, size=(n, 2)), "single") for n in (count, size))
        before, after = oracles.merge_heights(first), oracles.merge_heights(second)
        assert np.array_equal(merge_heights(first, *pairs), before[pairs])
        assert height_shift(first, second, kept) == np.abs(before[np.ix_(kept, kept)] - after).max()


@pytest.mark.parametrize("level", [0.01, 0.7, 1.9])
@pytest.mark.parametrize(
    "metric",
    ["angular", "cosine", "correlation", "euclidean", "sqeuclidean", "cityblock", "chebyshev", "seuclidean"],
)
def test_every_point_moves_by_exactly_the_level(metric, level):
    level *= 90 if metric == "angular" else 1
    space = read_cloud(POINTS + 1, metric).space
    moved = noise.disturb(space, metric, "move", level, np.random.default_rng(1))[0].given
    fitted = {"V": POINTS.var(axis=0, ddof=1)} if metric == "seuclidean" else {}
    steps = cdist(POINTS + 1, moved, metric.replace("angular", "cosine"), **fitted).diagonal()
    assert np.allclose(np.degrees(np.arccos(1 - steps)) if metric == "angular" else steps, level, 1e-9, 0)


@pytest.mark.parametrize("metric", ["angular", "euclidean", "correlation"])
def test_a_trial_equals_brute_force(metric):
    given = []

    def remembered(points, level, rng):
        given.append(points.copy())
        given.append(shaken(points, level, rng))
        return given[-1]

    result = lh.stability(POINTS, [0.05], 1, kind=remembered, metric=metric)
    assert np.array_equal(given[0], POINTS)
    epsilon, window, tolerance = (result.parameters[name] for name in ("epsilon_", "window_", "tolerance_"))
    a, b = (lh.compare(X, epsilon, window, tolerance, n_scales=0, metric=metric) for X in given)
    D, E = (oracles.distances(X, metric) for X in given)
    heights = [oracles.merge_heights(both.persistent.linkage_) for both in (a, b)]
    changed = (a.fixed.betti_ != b.fixed.betti_).any(axis=1)
    expected = {
        "t": np.abs(D - E)[np.minimum(D, E) <= window[1]].max(),
        "betti_changed": changed.mean(),
        "barcode_shift": max(oracles.barcode_gap(x, y, *window) for x, y in zip(a.barcodes_, b.barcodes_)),
        "height_shift": np.abs(heights[0] - heights[1]).max(),
        "ari_fixed": adjusted_rand_score(a.fixed.labels_, b.fixed.labels_),
        "ari_persistent": adjusted_rand_score(a.persistent.labels_, b.persistent.labels_),
        "clusters_fixed": len(set(b.fixed.labels_)),
        "clusters_persistent": len(set(b.persistent.labels_)),
    }
    counts = [len(set(both.fixed.labels_)) for both in (a, b)]
    trees = [linkage(squareform(distances, checks=False), "single") for distances in (D, E)]

    def nearest_cut(tree, count):
        cuts = [fcluster(tree, height, "distance") for height in [-1, *tree[:, 2]]]
        return min(cuts, key=lambda labels: abs(len(set(labels)) - count))

    for name, (clean, noisy) in {
        "fixed": (a.fixed.labels_, b.fixed.labels_),
        "matched": map(nearest_cut, (a.persistent.linkage_, b.persistent.linkage_), counts),
        "single_linkage": map(nearest_cut, trees, counts),
    }.items():
        rest = clean != max(clean, key=clean.tolist().count)
        expected[f"ari_{name}"] = adjusted_rand_score(clean, noisy)
        expected[f"ari_{name}_rest"] = adjusted_rand_score(clean[rest], noisy[rest])
        expected[f"clusters_{name}"] = len(set(noisy))
    assert result.trials.iloc[0][list(expected)].to_dict() == pytest.approx(expected, abs=1e-8)
    assert [result[row]["betti_changed"][0] for row in range(len(POINTS))] == changed.tolist()


@pytest.mark.parametrize("kind", ["move", "gaussian", "drop"])
@pytest.mark.parametrize(
    "X, metric",
    [
        (POINTS, "angular"),
        (POINTS, "cosine"),
        (POINTS, "cityblock"),
        (oracles.distances(POINTS), "precomputed"),
        *((POINTS[:count], "euclidean") for count in (1, 2, 3)),
    ],
)
def test_no_trial_breaks_a_bound(X, metric, kind):
    result = lh.stability(X, n_trials=1, kind=kind, metric=metric)
    trials = result.trials
    assert len(trials) >= 3 and trials["bounds_hold"].all() and "nan" not in repr(result).lower()
    if kind == "drop":
        assert trials[["t", "bounds_hold"]].isna().all(axis=None)
    elif len(X) > 3:
        assert (trials["barcode_shift"] > 0).all()
        assert (trials["barcode_shift"] <= trials["t"] + 1e-12).all()
        assert (trials["height_shift"] <= 2 * trials["t"] + 1e-12).all()


@pytest.mark.parametrize("kind", ["move", "rescaled", "gaussian", "drop", shaken])
def test_no_noise_changes_nothing(kind):
    trial = lh.stability(POINTS.astype(np.float32), 0, 1, kind=kind, metric="angular").trials.iloc[0]
    assert (trial.filter(like="ari") == 1).all() and not trial.filter(regex="shift|changed|near").any()


def test_shells_claim_no_bound():
    result = lh.stability(lh.make_figure_eight(600), [0.01], 1, link="shell")
    trial = result.trials.iloc[0]
    assert trial[["t", "barcode_shift", "height_shift", "bounds_hold"]].isna().all()
    assert 0 < trial["mean_barcode_shift"] < 0.05 and "no bound is proved" in result.headline()


def test_twins_move_as_one_point():
    alone, doubled = (lh.stability(X, [0.1], 2) for X in (POINTS, POINTS[np.arange(60) % 45]))
    assert alone.trials.equals(doubled.trials)
    assert doubled[47]["betti_changed"] == alone[2]["betti_changed"]


def test_equal_seeds_give_equal_trials_for_any_jobs_and_after_a_checkpoint(tmp_path):
    def trials(seed=1, **options):
        return lh.stability(POINTS, [0.05, 0.1], 2, seed, **options).trials

    first = trials(n_jobs=1)
    assert first["t"].is_unique and not first.equals(trials(2))
    for options in {"n_jobs": 2, "block_size": 20}, {"checkpoint": tmp_path}, {"checkpoint": tmp_path}:
        assert first.equals(trials(**options))


@pytest.mark.parametrize("name", ["skipgram", "glove"])
def test_persistent_labels_resist_noise_better_on_the_papers_clouds(paper_clouds, name):
    result = lh.stability(paper_clouds[name], [2, 5], 10)
    assert (result.summary["ari_persistent"] > result.summary["ari_fixed"]).all()
    assert result.trials["bounds_hold"].all()


@pytest.mark.parametrize(
    "X, options, cause",
    [
        (POINTS, {"noise": []}, "at least one"),
        (POINTS, {"noise": [-1]}, "level"),
        (POINTS, {"noise": [181], "metric": "angular"}, "180"),
        (POINTS, {"noise": [1], "kind": "drop"}, "below 1"),
        (POINTS, {"kind": "shake"}, "kind"),
        (POINTS, {"n_trials": 0}, "n_trials"),
        (POINTS, {"random_state": -1}, "random_state"),
        (POINTS, {"metric": "canberra"}, "gaussian"),
        (POINTS, {"kind": lambda points, *_: points[1:]}, "shape"),
        (POINTS, {"kind": lambda points, *_: points * np.nan}, "noise function"),
        (POINTS, {"kind": shaken, "checkpoint": "unused"}, "checkpoint"),
        (oracles.distances(POINTS), {"kind": shaken, "metric": "precomputed"}, "coordinates"),
        (gudhi.RipsComplex(points=POINTS), {}, "points to move"),
    ],
)
def test_mistakes_are_named(X, options, cause):
    with pytest.raises(ValueError, match=cause):
        lh.stability(X, **options)
