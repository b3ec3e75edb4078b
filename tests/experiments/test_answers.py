"""What a referee asks: intervals, true labels, realistic noise, and tables for print."""

from dataclasses import replace

import numpy as np
import oracles
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import ttest_rel
from sklearn.metrics import adjusted_rand_score

import lhgudhi as lh

POINTS = oracles.cloud(0, 60, 8)
D = oracles.distances(POINTS)
NAMES = [f"w{row}" for row in range(60)]


def test_the_paired_interval_is_students_and_the_headline_follows_it():
    result = lh.stability(POINTS, [0, 0.1], 6)
    trials = result.trials.query("noise > 0")
    for prefix, method in ("", "persistent"), ("matched_", "matched"):
        interval = ttest_rel(trials[f"ari_{method}"], trials["ari_fixed"]).confidence_interval()
        assert result.paired.loc[0.1, [f"{prefix}low", f"{prefix}high"]].tolist() == pytest.approx(interval)
    assert "cannot tell which is steadier at 0" in result.headline()
    for gap, winner in (0.2, "persistent"), (-0.2, "fixed ε"):
        rows = [
            row | {"ari_persistent": row["ari_fixed"] + gap + row["trial"] / 99} for row in result._trials
        ]
        assert f"; {winner} is steadier at 0, 0.1" in replace(result, _trials=rows).headline()


def test_the_paired_interval_covers_a_known_difference_at_its_rate():
    rng, levels = np.random.default_rng(0), np.repeat(np.arange(3000), 10)
    fixed = rng.beta(8, 3, len(levels))
    persistent = (fixed + rng.beta(12, 2, len(levels))) / 2
    rows = {"noise": levels, "ari_fixed": fixed, "ari_persistent": persistent, "ari_matched": fixed}
    paired = replace(lh.stability(POINTS, [0], 1), _trials=pd.DataFrame(rows).to_dict("records")).paired
    known = (12 / 14 - 8 / 11) / 2
    assert ((paired["low"] <= known) & (known <= paired["high"])).mean() == pytest.approx(0.95, abs=0.015)


def test_a_level_is_also_given_as_the_change_of_near_distances():
    trial = lh.stability(POINTS, [0.5], 1, kind=lambda points, level, _: points * (1 + level)).trials.iloc[0]
    changes = 0.5 * np.sort(D)[:, 1:13]
    assert trial[["near_drift", "near_scatter"]].tolist() == pytest.approx([changes.mean(), changes.std()])


def test_rescaled_noise_does_not_just_leave_epsilon_behind():
    words = lh.load_embedding("sample:words", limit=300)
    frozen, rescaled = (
        lh.stability(words, [45], 1, kind=kind).trials.iloc[0] for kind in ("move", "rescaled")
    )
    assert frozen["near_drift"] == rescaled["near_drift"] > 10
    assert frozen["clusters_fixed"] == 300 > rescaled["clusters_fixed"]
    assert (lh.stability(words, [0], 1, kind="rescaled").trials.filter(like="ari") == 1).all(axis=None)


def test_automatic_levels_stop_where_both_methods_break():
    best = lh.stability(POINTS, n_trials=2).summary[["ari_fixed", "ari_persistent"]].max(axis=1)
    assert best.iloc[-1] < 0.25 <= best.iloc[2:-1].min()


def test_the_same_shape_in_other_units_and_order_agrees_wholly():
    first = lh.Embedding(NAMES, POINTS, metric="euclidean")
    second = lh.Embedding(NAMES[:5:-1], 8 * np.c_[POINTS, np.zeros(60)][:5:-1], metric="euclidean")
    for X, Y, match in (first, second, "auto"), (POINTS, 8 * POINTS, "rows"):
        result = lh.stability(X, n_trials=2, against=Y, match=match)
        assert (result.summary[["ari_fixed", "ari_persistent"]] == 1).all(axis=None)
        assert "cannot tell" in result.headline() and "second input" in repr(result)
    assert (
        lh.stability(POINTS, n_trials=2, against=POINTS[::-1], match="rows").trials["ari_fixed"].max() < 0.3
    )


def test_a_second_sample_is_paired_by_the_nearest_point():
    rng = np.random.default_rng(0)
    X, Y = (rng.normal(size=(size, 8)) + 99 * rng.integers(3, size=(size, 1)) for size in (60, 70))
    result = lh.stability(X, n_trials=2, against=Y, epsilon=50, window=(40, 60))
    assert (result.trials["ari_single_linkage"] > 0.5).all()


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"against": POINTS}, "match='rows'"),
        ({"against": POINTS[1:, 1:]}, "cannot pair"),
        ({"against": POINTS[:5]}, "needs 8"),
        ({"against": POINTS[1:], "noise": [1]}, "neither"),
        ({"against": lh.Embedding(NAMES, POINTS)}, "metric="),
    ],
)
def test_a_second_input_that_cannot_be_paired_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        lh.stability(POINTS, **options)


def test_true_labels_score_both_methods_and_the_baseline():
    truth = np.where(POINTS[:, 0] > 0, "up", "down").astype(object)
    truth[:10] = None
    words = lh.Embedding(NAMES, POINTS, metric="euclidean", metadata=pd.DataFrame({"side": truth}))
    both = lh.compare(words, truth=truth, n_scales=0)
    plain = fcluster(linkage(POINTS), both.fixed.labels_.max() + 1, "maxclust")
    for method, labels in {
        "fixed": both.fixed.labels_,
        "persistent": both.persistent.labels_,
        "single_linkage": plain,
    }.items():
        assert both.scores.loc[method, "ari"] == pytest.approx(adjusted_rand_score(truth[10:], labels[10:]))
    for same in "side", dict(zip(NAMES[10:], truth[10:])), pd.Series(truth, NAMES)[::-1]:
        assert lh.compare(words, truth=same, n_scales=0).scores.equals(both.scores)
    for wrong, cause in ("kind", "side"), (truth[1:], "60 rows"), ({"other": 1}, "fewer than two"):
        with pytest.raises(ValueError, match=cause):
            lh.compare(words, truth=wrong)


def test_a_printed_cluster_says_if_it_has_no_homology():
    angles = np.arange(12) * np.pi / 6
    ring, clump = np.c_[np.cos(angles), np.sin(angles)], 9 + POINTS[:5, :2] / 99
    both = lh.compare(lh.Embedding(NAMES[:17], np.r_[ring, clump], metric="euclidean"), 0.6, (0.55, 0.9))
    tables = [frame for title, frame in both.tables().items() if "clusters of" in title]
    assert [frame["with homology"].tolist() for frame in tables] == [["all", "none"]] * 2
    assert "no test of significance" in repr(both)


def test_latex_keeps_words_as_text(command, tmp_path):
    words = lh.Embedding(["[CLS]", "a_b&c", r"\input{x}", "<50%>", "--", "$x^$"], POINTS[:6])
    text = lh.sweep(words, [90]).to_latex()
    for word in (
        "{[}CLS]",
        r"a\_b\&c",
        r"\textbackslash{}input\{x\}",
        r"\textless{}50\%\textgreater{}",
        "-{}-",
    ):
        assert f"\n{word} & " in text
    for name in "sweep", "compare", "stability":
        assert (
            command(
                name, "sample:bank", "--out", tmp_path / "t.tex", *["--noise", 1] * (name == "stability")
            )[0]
            == 0
        )
        assert r"\toprule" in (written := (tmp_path / "t.tex").read_text()) and "ε" not in written
