"""Seeded comparisons with the chain complex of the star, and with Hera."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import strategies as st
from oracles import (
    PROJECTIVE_PLANE,
    assert_same_barcode,
    assert_same_barcodes,
    betti_at,
    cells_of,
    closure,
    cloud,
    cross_polytope,
    distances,
    edge_weights,
    edges_within,
    fixed_clustering,
    lattice,
    merge_heights,
    open_star,
    random_complex,
    rips_barcode,
    rips_betti,
    rips_star,
    rips_tree,
    scale_for,
    single_linkage,
    star_barcode,
    star_betti,
    tree_of,
    trimmed,
)
from properties import SEEDS, for_all

import lhgudhi as lh

kinds = pytest.mark.parametrize(
    "kind", ["plane", "gaussian", "directions", "lattice", "hypercube", "tied non-metric"]
)
PRIMES = [2, 3, 5, 11]
FIELDS = st.sampled_from(PRIMES)


def space(kind, seed):
    """An input, its metric, its distances and a window; with ties, the window's ends are distances."""
    if kind == "lattice":
        X, metric, window = lattice(seed), "euclidean", (1.0, [math.sqrt(2), math.sqrt(3), 2.0][seed % 3])
    elif kind == "hypercube":
        X, metric, window = lattice(seed, side=2, dimension=5), "cityblock", (1.0, 2.0)
    elif kind == "tied non-metric":
        upper = np.triu(np.random.default_rng(seed).integers(1, 9, size=(20, 20)), 1).astype(float)
        return upper + upper.T, "precomputed", upper + upper.T, (2.0, 5.0)
    else:
        X = cloud(seed, n=26, dimension=2 if kind == "plane" else 8)
        metric = "angular" if kind == "directions" else "euclidean"
        window = tuple(scale_for(distances(X, metric), k) for k in (4, 10))
    return X, metric, distances(X, metric), window


def cone_over_projective_plane():
    return closure([(*triangle, 6) for triangle in PROJECTIVE_PLANE])


def flag_cone_over_projective_plane():
    """Distances whose Rips complex at 1 is the cone, with apex 0, over a barycentric subdivision."""
    faces = [set(), *map(set, closure(PROJECTIVE_PLANE))]
    return np.array([[0.0 if a == b else 1.0 if a < b or b < a else 2.0 for b in faces] for a in faces])


def test_oracle_knows_the_local_homology_of_textbook_spaces():
    sphere, book = closure(combinations(range(4), 3)), closure([(0, 1, 2), (0, 1, 3), (0, 1, 4)])
    assert star_betti(open_star(sphere, [0]), 3, prime=3) == [0, 0, 1, 0]
    assert star_betti(open_star(book, [0, 1]), 2) == [0, 0, 2]
    assert star_betti(open_star(book, [2]), 2) == [0, 0, 0]
    on_a_line = rips_barcode(distances([[0], [-1], [2]]), [0], 5, 1)
    assert [diagram.tolist() for diagram in on_a_line] == [[[0, 1]], [[2, 3]]]


@kinds
@for_all(4, seed=SEEDS, prime=FIELDS)
def test_fixed_scale_pipeline_matches_the_star(kind, seed, prime):
    X, metric, D, window = space(kind, seed)
    for epsilon in window:
        est = lh.LocalHomology(epsilon=epsilon, metric=metric, homology_coeff_field=prime).fit(X)
        edges = edges_within(D, epsilon)
        at_vertex, at_edge, labels = fixed_clustering(
            len(D), edges, lambda simplex, epsilon=epsilon: rips_betti(D, simplex, epsilon, 3, prime)
        )
        assert est.edges_.tolist() == edges
        assert est.betti_.tolist() == at_vertex
        assert est.edge_betti_.tolist() == at_edge
        assert est.labels_.tolist() == labels


@kinds
@for_all(4, seed=SEEDS, prime=FIELDS)
def test_barcodes_match_the_filtered_star(kind, seed, prime):
    X, metric, D, (_, high) = space(kind, seed)
    est = lh.PersistentLocalHomology(
        max_epsilon=high, max_degree=3, metric=metric, homology_coeff_field=prime
    )
    assert_same_barcodes(est.fit(X).barcodes_, [rips_barcode(D, [v], high, 3, prime) for v in range(len(D))])


@kinds
@for_all(4, seed=SEEDS)
def test_barcodes_up_to_a_neighbour_match_the_filtered_star(kind, seed):
    X, metric, D, _ = space(kind, seed)
    est = lh.PersistentLocalHomology(n_neighbors=9, metric=metric).fit(X)
    horizons = np.sort(D, axis=1)[:, 9]
    np.testing.assert_allclose(est.horizons_, horizons, rtol=0, atol=1e-8)
    assert_same_barcodes(est.barcodes_, [rips_barcode(D, [v], horizons[v], 2) for v in range(len(D))])


@kinds
@for_all(4, seed=SEEDS, prime=FIELDS, max_degree=st.sampled_from([3, 2, 1]))
def test_merge_tree_matches_weights_from_the_star_and_hera(kind, seed, prime, max_degree):
    X, metric, D, window = space(kind, seed)
    est = lh.PersistentLocalClustering(
        window=window, max_degree=max_degree, metric=metric, homology_coeff_field=prime
    ).fit(X)
    edges, weights = edge_weights(D, window, lambda s: rips_barcode(D, s, window[1], max_degree, prime))
    expected = merge_heights(single_linkage(len(D), edges, weights, window))
    np.testing.assert_allclose(merge_heights(est.linkage_), expected, rtol=0, atol=1e-8)


@pytest.mark.parametrize("flag", [True, False])
@kinds
@for_all(4, seed=SEEDS, prime=FIELDS)
def test_simplices_of_every_dimension_in_a_rips_tree_match_the_star(kind, seed, prime, flag):
    _, _, D, (low, high) = space(kind, seed)
    whole = rips_tree(D, high, 5)
    tree = rips_tree(D, high, 1) if flag else whole
    options = {"max_degree": 4, "flag": flag, "homology_coeff_field": prime}
    cells, rng = cells_of(whole), np.random.default_rng(seed)
    for size in (1, 2) if flag else (1, 2, 3, 4):
        for simplex in rng.permutation([cell for cell in cells if len(cell) == size])[:3].tolist():
            star = rips_star(D, simplex, high, 5)
            epsilon = max(low, cells[tuple(simplex)])
            expected = star_betti(open_star(star, simplex, epsilon), 4, prime)
            assert lh.local_betti(tree, simplex, epsilon=epsilon, **options).tolist() == expected
            assert_same_barcode(lh.local_persistence(tree, simplex, **options), star_barcode(star, 4, prime))


@pytest.mark.parametrize("prime", PRIMES)
@for_all(2, seed=SEEDS)
def test_every_simplex_of_a_non_flag_complex_matches_the_star(seed, prime):
    cells = random_complex(seed)
    tree = tree_of(cells)
    for simplex, born in cells.items():
        star = open_star(cells, simplex)
        barcode = lh.local_persistence(tree, simplex, max_degree=4, homology_coeff_field=prime)
        assert_same_barcode(barcode, star_barcode(star, 4, prime))
        for epsilon in (born, born + 1, math.inf):
            betti = lh.local_betti(tree, simplex, epsilon=epsilon, homology_coeff_field=prime)
            assert trimmed(betti) == trimmed(star_betti(open_star(star, simplex, epsilon), 4, prime))


@pytest.mark.parametrize("prime", PRIMES)
@for_all(2, seed=SEEDS)
def test_estimators_on_a_non_flag_complex_match_the_star(seed, prime):
    cells = random_complex(seed)
    tree, n, options = tree_of(cells), 8, {"max_degree": 3, "homology_coeff_field": prime}
    D = np.array([[cells.get((min(u, v), max(u, v)), math.inf) for v in range(n)] for u in range(n)])

    fixed = lh.LocalHomology(epsilon=3, **options).fit(tree)
    expected = fixed_clustering(n, edges_within(D, 3), lambda s: star_betti(open_star(cells, s, 3), 3, prime))
    assert (fixed.betti_.tolist(), fixed.edge_betti_.tolist(), fixed.labels_.tolist()) == expected

    def barcode_of(simplex):
        return star_barcode(open_star(cells, simplex, 5), 3, prime)

    persistent = lh.PersistentLocalHomology(max_epsilon=5, **options).fit(tree)
    assert_same_barcodes(persistent.barcodes_, [barcode_of([v]) for v in range(n)])

    clusters = lh.PersistentLocalClustering(window=(1, 5), **options).fit(tree)
    expected = single_linkage(n, *edge_weights(D, (1, 5), barcode_of), (1, 5))
    np.testing.assert_allclose(merge_heights(clusters.linkage_), merge_heights(expected), atol=1e-12)


@pytest.mark.parametrize("n_neighbors", [63, 64, 65, 129, 270])
def test_large_links_match_plain_gudhi(n_neighbors):
    """Sizes on either side of a machine word, and with more edges than 15 bits can rank."""
    D = distances(cloud(n_neighbors, n=n_neighbors + 1, dimension=12))
    D[0, 1:] = D[1:, 0] = 0.5 * D[0, 1:]
    horizon = np.quantile(D, 0.95) if n_neighbors < 100 else np.quantile(D, 0.3)
    horizon = max(horizon, D[0].max())
    link = rips_tree(np.maximum(D[1:, 1:], np.maximum.outer(D[0, 1:], D[0, 1:])), horizon, 1)
    for vertex, entry in enumerate(D[0, 1:]):
        link.assign_filtration([vertex], entry)
    link.expansion(2)
    link.compute_persistence(homology_coeff_field=2)
    pieces, loops = (link.persistence_intervals_in_dimension(degree) for degree in (0, 1))
    expected = [np.array([[0, D[0, 1:].min()]]), pieces[pieces[:, 0] > pieces[:, 0].min()], loops]
    graph = rips_tree(D, horizon, 1)
    assert_same_barcode(lh.local_persistence(graph, [0], max_degree=2, flag=True), expected)
    for epsilon in np.linspace(D[0, 1:].min(), horizon, 5):
        found = lh.local_betti(graph, [0], epsilon=epsilon, max_degree=2, flag=True)
        assert found.tolist() == betti_at(expected, epsilon)


@pytest.mark.parametrize("dimension", [2, 3, 6])
def test_every_degree_finds_the_sphere_of_a_cross_polytope(dimension):
    X, sphere = cross_polytope(dimension), [0] * (dimension - 1) + [1]
    fixed = lh.LocalHomology(epsilon=1.5, max_degree=None).fit(X)
    persistent = lh.PersistentLocalHomology(max_epsilon=1.5, max_degree=None).fit(X)
    for betti in (*fixed.betti_, *fixed.edge_betti_, *persistent.betti(1.5)):
        assert trimmed(betti) == sphere
    assert set(fixed.labels_) == {0}


@pytest.mark.parametrize(("prime", "expected"), [(2, [0, 0, 1, 1]), (3, [0, 0, 0, 0])])
def test_cone_over_the_projective_plane_depends_on_the_field(prime, expected):
    cells, options = cone_over_projective_plane(), {"max_degree": 3, "homology_coeff_field": prime}
    assert star_betti(open_star(cells, [6]), 3, prime) == expected
    assert lh.local_betti(tree_of(cells), [6], **options).tolist() == expected
    assert betti_at(lh.local_persistence(tree_of(cells), [6], **options), 0) == expected
    assert lh.LocalHomology(**options).fit(tree_of(cells)).betti_[6].tolist() == expected

    D, options = flag_cone_over_projective_plane(), {"metric": "precomputed", **options}
    assert lh.LocalHomology(epsilon=1, **options).fit(D).betti_[0].tolist() == expected
    assert lh.sweep(D, [1], **options).betti[0, 0].tolist() == expected
    assert lh.PersistentLocalHomology(max_epsilon=1.5, **options).fit(D).betti(1)[0].tolist() == expected


def test_default_field_is_z2():
    assert trimmed(lh.local_betti(tree_of(cone_over_projective_plane()), [6])) == [0, 0, 1, 1]
    est = lh.LocalHomology(epsilon=1, metric="precomputed").fit(flag_cone_over_projective_plane())
    assert est.betti_[0].tolist() == [0, 0, 1, 1]
