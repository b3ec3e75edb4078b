import gudhi
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import lhgudhi as lh

CLOUD = np.random.default_rng(0).normal(size=(120, 4))


def sphere(rng, size, dimension):
    points = rng.normal(size=(size, dimension + 1))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def pinch(rng, size, dimension):
    a, b = (sphere(rng, size // 2, dimension + 1)[:, :dimension] for _ in range(2))
    return np.vstack([np.zeros(2 * dimension), np.c_[a, 0 * a], np.c_[0 * b, b]])


def longest_bar(directions):
    """By Kruskal's algorithm and the elder rule."""
    angles = np.degrees(np.arccos((1 - cdist(directions, directions, "cosine")).clip(-1, 1)))
    parts, longest = {frozenset([at]): np.inf for at in range(len(angles))}, 0
    for i, j in sorted(zip(*np.triu_indices(len(angles), 1)), key=angles.__getitem__):
        a, b = (next(part for part in parts if at in part) for at in (i, j))
        if a != b:
            elder, younger = sorted([parts.pop(a), parts.pop(b)])
            longest = max(longest, angles[i, j] - younger)
            parts[a | b] = min(elder, angles[i, j]) if len(a | b) >= 3 else np.inf
    return longest


@pytest.mark.parametrize("metric", ["euclidean", "precomputed", "sqeuclidean", "angular", "cosine"])
def test_the_score_is_the_longest_bar_of_the_directions(metric):
    on_sphere = metric in ("angular", "cosine")
    X = CLOUD / np.linalg.norm(CLOUD, axis=1, keepdims=True) if on_sphere else CLOUD
    D = cdist(X, X)
    test = lh.PinchTest(25, metric=metric).fit(D if metric == "precomputed" else X, points=range(20))
    for row, score in enumerate(test.scores_):
        near = np.argsort(D[row])[1:26]
        radii = cdist(
            X[[row]], X[near], {"precomputed": "euclidean", "angular": "cosine"}.get(metric, metric)
        )[0]
        radii = np.arccos(1 - radii) if metric == "angular" else radii
        steps = X[near[radii >= 0.4 * radii.max()]] - X[row]
        steps -= on_sphere * np.outer(steps @ X[row], X[row])
        assert score == pytest.approx(longest_bar(steps), abs=0.01)


@pytest.mark.parametrize("dimension", [2, 5, 20])
def test_smooth_points_are_rarely_rejected_and_pinches_are_found(dimension):
    rng = np.random.default_rng(dimension)
    for X in sphere(rng, 8000, dimension), rng.normal(size=(8000, dimension)):
        test = lh.PinchTest().fit(X, points=range(600))
        assert (test.p_values_ <= 0.05).mean() <= 0.08 and np.median(test.p_values_) > 0.35
    tests = [lh.PinchTest().fit(pinch(rng, 400, dimension), points=[0]) for _ in range(20)]
    assert sum(test.p_values_[0] <= 0.05 for test in tests) >= 19


def test_one_pinch_among_2000_points_passes_the_false_discovery_rate():
    test = lh.PinchTest().fit(pinch(np.random.default_rng(0), 2000, 4))
    assert test.top(1).index[0] == 0 and test.q_values_[0] < 0.05 and (test.q_values_ <= 0.05).sum() <= 3
    assert len({int(row) > 1000 for row in test[0]["part"].split(", ")}) == 1
    assert "clumped" not in test.headline()


def test_words_are_said_to_be_clumped():
    assert "clumped" in lh.PinchTest().fit(lh.load_embedding("sample:words", limit=200)).headline()


def test_jobs_blocks_checkpoints_twins_and_saving_change_nothing(tmp_path):
    first = lh.PinchTest(n_jobs=1).fit(CLOUD)
    first.save(tmp_path / "test.lhg")
    assert lh.load(tmp_path / "test.lhg").to_frame().equals(first.to_frame())
    for options in {"n_jobs": 2, "block_size": 7}, *[{"checkpoint": tmp_path / "kept"}] * 2:
        assert lh.PinchTest(**options).fit(CLOUD).to_frame().equals(first.to_frame())
    doubled = lh.PinchTest().fit(CLOUD[np.arange(130) % 120])
    assert doubled.q_values_.tolist() == first.q_values_[np.arange(130) % 120].tolist()


def test_an_explanation_agrees_with_the_test():
    test, found = lh.PinchTest().fit(CLOUD, points=[7, 3]), lh.explain(CLOUD, 3, link="rips").pinch
    assert (found.bar, found.p_value) == (
        test[3]["score"],
        test[3]["p_value"],
    ) and found.null_mean < found.null_95


@pytest.mark.parametrize(
    "X", [np.arange(60.0)[:, None], np.eye(70), np.mgrid[:9, :9].reshape(2, -1).T, 1e-20 * CLOUD]
)
def test_degenerate_clouds_have_no_findings(X):
    test = lh.PinchTest(metric="euclidean").fit(X)
    assert np.isfinite(test.scores_).all() and (test.q_values_ > 0.05).all()


@pytest.mark.parametrize(
    "X, options, cause",
    [
        (CLOUD[:6], {}, "more than 6"),
        (CLOUD, {"n_neighbors": 5}, "n_neighbors"),
        (CLOUD, {"false_discovery_rate": 5}, "share"),
        (gudhi.RipsComplex(points=CLOUD[:9]), {}, "directions"),
    ],
)
def test_mistakes_are_named(X, options, cause):
    with pytest.raises(ValueError, match=cause):
        lh.PinchTest(**options).fit(X)


def test_the_command_writes_what_the_estimator_finds(command, tmp_path):
    status, out, _ = command("pinches", "sample:bank", "--word", "bank", "--out", tmp_path / "p.csv")
    test = lh.PinchTest().fit(lh.load_embedding("sample:bank"), points=["bank"])
    assert status == 0 and "1 of 1 points" in out
    assert pd.read_csv(tmp_path / "p.csv")["p_value"].tolist() == pytest.approx(test.p_values_)
    assert "Pinch test" in command("explain", "sample:bank", "bank")[1]
