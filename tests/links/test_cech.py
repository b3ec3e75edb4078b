"""Čech links against smallest balls found by brute force, in a whole complex that GUDHI holds."""

from itertools import combinations

import gudhi
import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist

import lhgudhi as lh


def smallest_ball(points):
    """Every subset proposes the centre of its sphere, and the centre that is nearest to all points wins."""
    best = np.inf
    for size in range(1, len(points) + 1):
        for first, *rest in combinations(points, size):
            sides = np.reshape(rest, (-1, len(first))) - first
            centre = first + np.linalg.pinv(sides) @ (sides**2).sum(axis=1) / 2
            best = min(best, 2 * np.linalg.norm(points - centre, axis=1).max())
    return best


def smallest_cap(points):
    points, best = points / np.linalg.norm(points, axis=1, keepdims=True), 180
    for size in range(1, len(points) + 1):
        for subset in combinations(points, size):
            pole = np.linalg.pinv(np.array(subset)) @ np.ones(size)
            chord = np.linalg.norm(points - pole / np.linalg.norm(pole), axis=1).max()
            best = min(best, 4 * np.degrees(np.arcsin(min(chord / 2, 1))))
    return best


def link_bars(complex_, centre, degrees):
    """Local bars by degree, from the link as a plain simplex tree."""
    tree, shift = gudhi.SimplexTree(), len(centre)
    for simplex, value in complex_.items():
        if set(centre) < set(simplex):
            tree.insert(sorted(set(simplex) - set(centre)), value)
    tree.make_filtration_non_decreasing()
    tree.compute_persistence(2, persistence_dim_max=True)
    bars = [tree.persistence_intervals_in_dimension(d).reshape(-1, 2) for d in range(degrees - shift)]
    oldest = np.isinf(bars[0][:, 1])
    empty = np.array([[complex_[centre], bars[0][oldest, 0].item()]])
    bars = [np.empty((0, 2))] * (shift - 1) + [empty, bars[0][~oldest], *bars[1:]]
    return [np.array(sorted(b[b[:, 1] - b[:, 0] > 1e-7].round(9).tolist())).reshape(-1, 2) for b in bars]


def betti(bars, scale):
    return [int(((b[:, 0] <= scale + 1e-8) & (scale + 1e-8 < b[:, 1])).sum()) for b in bars]


RNG = np.random.default_rng(3)
CLOUDS = {
    "plane": (RNG.normal(size=(8, 2)), "euclidean"),
    "high": (RNG.normal(size=(8, 30)), "euclidean"),
    "cube": (np.array(list(np.ndindex(2, 2, 2)), float), "euclidean"),
    "sphere": (RNG.normal(size=(8, 3)), "angular"),
    "words": (RNG.normal(size=(8, 20)) + 0.5, "angular"),
}


@pytest.fixture(scope="module", params=CLOUDS)
def case(request):
    points, metric = CLOUDS[request.param]
    measure = smallest_ball if metric == "euclidean" else smallest_cap
    simplices = [s for size in range(1, 6) for s in combinations(range(len(points)), size)]
    return points, {"metric": metric, "link": "cech"}, {s: measure(points[list(s)]) for s in simplices}


def assert_same(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(np.reshape(sorted(ours.round(9).tolist()), (-1, 2)), theirs, atol=1e-6)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_barcodes_of_fitted_chosen_and_new_points(case, degree):
    points, options, complex_ = case
    model = lh.PersistentLocalHomology(max_epsilon=np.inf, max_degree=degree, **options)
    for point, bars in enumerate(model.fit(points).barcodes_):
        assert_same(bars, link_bars(complex_, (point,), degree + 1))
    assert_same(model.fit(points, points=[5]).barcodes_[0], link_bars(complex_, (5,), degree + 1))
    model.set_params(max_epsilon=200).fit(points[1:])
    assert_same(model.transform(points[:1])[0], link_bars(complex_, (0,), degree + 1))


def test_betti_numbers_of_points_and_edges(case):
    points, options, complex_ = case
    bars = {centre: link_bars(complex_, centre, 4) for centre in complex_ if len(centre) < 3}
    scales = np.quantile(list(complex_.values()), [0.1, 0.2, 0.35, 0.6, 0.8], method="lower") + 1e-9
    swept = lh.sweep(points, np.unique(scales), max_degree=3, **options)
    for scale, row in zip(np.unique(scales), swept.betti):
        model = lh.LocalHomology(scale, 3, **options).fit(points)
        assert model.betti_.tolist() == row.tolist() == [betti(bars[p,], scale) for p in range(len(points))]
        assert model.edge_betti_.tolist() == [betti(bars[tuple(edge)], scale) for edge in model.edges_]


def test_merge_heights_follow_the_definition(case):
    points, options, complex_ = case
    low, high = np.quantile(list(complex_.values()), [0.08, 0.7]) + [0, 1e-3]
    bars = {centre: link_bars(complex_, centre, 3) for centre in complex_ if len(centre) < 3}

    def apart(x, y, start):
        pairs = zip(*([np.clip(b, start, high) for b in bars[z]] for z in (x, y)))
        return max(gudhi.bottleneck_distance(*(b[b[:, 1] > b[:, 0]] for b in pair), 0) for pair in pairs)

    weights = []
    for u, v in combinations(range(len(points)), 2):
        start = np.clip(complex_[u, v], low, high)
        ends = apart((u,), (v,), low), apart((u,), (u, v), start), apart((v,), (u, v), start)
        weights.append(max(*ends, (start - low) / 2))
    model = lh.PersistentLocalClustering((low, high), **options).fit(points)
    np.testing.assert_allclose(model.linkage_[:, 2], linkage(weights)[:, 2], atol=1e-6)


def test_a_ball_that_ties_with_the_scale_is_in():
    # A square's diagonal is the diameter of its ball, so on a grid the two complexes agree at that scale.
    grid = np.array(list(np.ndindex(5, 5))) * 0.1 + 7
    cech, rips = (lh.LocalHomology(0.1 * 2**0.5, 2, link=link).fit(grid) for link in ("cech", "rips"))
    assert cech.betti_[12].tolist() == [0, 0, 1]
    assert (cech.betti_ == rips.betti_).all() and (cech.edge_betti_ == rips.edge_betti_).all()


def test_every_degree_and_an_infinite_scale():
    # Just before a regular simplex is filled it is a sphere.
    hollow = lh.LocalHomology(1.8, None, link="cech", metric="euclidean").fit(np.eye(6))
    assert hollow.betti_.tolist() == [[0, 0, 0, 0, 1]] * 6
    assert not lh.LocalHomology(np.inf, link="cech", metric="euclidean").fit(np.eye(6)).betti_.any()
    assert lh.LocalHomology(0.1, link="cech").fit(np.eye(6)).betti_[:, 0].all()


def test_experiments_and_saving(tmp_path):
    points = np.random.default_rng(0).normal(size=(60, 4))
    both = lh.compare(points, link="cech")
    assert both.fixed.link_ == both.persistent.link_ == "cech"
    trials = lh.stability(points, n_trials=1, link="cech")
    assert trials.trials["t"].isna().all() and "bounds" not in trials.headline()
    with pytest.raises(ValueError, match="no stability bound"):
        both.persistent.certify(0.1)
    model = lh.PersistentLocalHomology(link="cech", n_neighbors=15, block_size=7).fit(points)
    model.save(tmp_path / "model.lhg")
    assert_same(lh.load(tmp_path / "model.lhg").transform(points[:1])[0], model.fit_transform(points)[0])


def test_refusals():
    points = np.random.default_rng(0).normal(size=(300, 3))
    tree = gudhi.RipsComplex(points=points[:9]).create_simplex_tree(1)
    for data in cdist(points, points), tree:
        with pytest.raises(ValueError, match="needs coordinates"):
            lh.LocalHomology(1, link="cech").fit(data)
    with pytest.raises(ValueError, match="not 'cityblock'"):
        lh.LocalHomology(1, link="cech", metric="cityblock").fit(points)
    with pytest.raises(ValueError, match="Čech"):
        lh.explain(points, 0, link="cech")
    with pytest.raises(lh.BudgetError, match="max_simplices=500"):
        lh.LocalHomology(2, link="cech", max_simplices=500).fit(points)
    with pytest.raises(lh.BudgetError, match="max_seconds"):
        lh.LocalHomology(2, link="cech", max_seconds=1e-3).fit(points)


def test_a_link_far_over_the_budget_is_refused_before_any_is_listed(monkeypatch):
    monkeypatch.setattr("lhgudhi.topology.cech.cech_cells", None)
    with pytest.raises(lh.BudgetError, match="max_simplices"):
        lh.PersistentLocalHomology(link="cech", n_neighbors=900).fit(lh.make_sphere(1000))
    monkeypatch.setattr("lhgudhi.geometry.search.radius_graph", None)
    with pytest.raises(lh.BudgetError, match="max_simplices"):
        lh.LocalHomology(1.0, link="cech").fit(lh.make_sphere(20_000))
