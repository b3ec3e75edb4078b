from itertools import combinations, permutations

import gudhi
import numpy as np
import oracles
import pytest
from hypothesis import strategies as st
from properties import SEEDS, for_all
from scipy.sparse import csr_matrix

import lhgudhi as lh
from lhgudhi.topology.loops import shortest_loops


def rank(columns, prime):
    return sum(pivot is not None for pivot in oracles.pivots([dict(c) for c in columns], prime))


def chain(loop, size):
    """A loop as signed edges, which are numbered by their ends."""
    steps = zip(loop, [*loop[1:], loop[0]])
    return {min(u, w) * size + max(u, w): 1 if u < w else -1 for u, w in steps}


def triangles(joined):
    corners = combinations(range(len(joined)), 3)
    return [chain(c, len(joined)) for c in corners if all(joined[pair] for pair in combinations(c, 2))]


def assert_basis(loops, joined, prime):
    """Simple cycles of the graph, independent even with all boundaries, and enough to span every cycle."""
    size, filled = len(joined), triangles(joined)
    for loop in loops:
        assert len(set(loop)) == len(loop) > 3 and joined[loop, np.roll(loop, 1)].all()
    edges = np.argwhere(np.triu(joined, 1))
    cycles = len(edges) - size + len(set(oracles.component_labels(size, edges)))
    assert rank(filled + [chain(loop, size) for loop in loops], prime) == cycles
    assert rank(filled, prime) + len(loops) == cycles


def random_times(seed, size, density):
    rng = np.random.default_rng(seed)
    times = np.triu(rng.random((size, size)) * (rng.random((size, size)) < density), 1)
    return np.where(times + times.T > 0, times + times.T, np.inf)


def test_the_known_facts_about_bank(paper_clouds):
    skipgram, glove = paper_clouds["skipgram"], paper_clouds["glove"]
    lone = ["deposit", "branch", "institution", "treasury", "depository", "thrift"]
    assert sorted(lh.explain(skipgram, "bank", 66).components) == sorted([word] for word in lone)
    for cloud, epsilon, words, ends in [
        (skipgram, 78, {"river", "levee", "shore"}, (77.571, 79.236)),
        (glove, 69, {"river", "shore"}, (65.134, 69.550)),
    ]:
        link = lh.explain(cloud, "bank", epsilon)
        (bar,) = (bar for bar in link.bars if bar.degree == 1 and bar.birth <= epsilon < bar.death)
        assert set(link.components[1]) == words and bar.begins[0] in words
        assert bar[1:3] == pytest.approx(ends, abs=1e-3)
    link = lh.explain(glove, "bank", 62)
    assert [set(loop) for loop in link.cycles] == [{"depository", "treasury", "fund", "institution"}]
    assert (2, 61.361, 67.473) in [(b.degree, round(b.birth, 3), round(b.death, 3)) for b in link.bars]


@pytest.mark.parametrize("prime", [2, 3, 46337])
def test_loops_are_cycles_independent_and_not_boundaries(prime):
    points, found = oracles.cloud(1, 70, 12), 0
    D = oracles.distances(points)
    epsilon = oracles.scale_for(D, 12)
    for point in range(70):
        link = lh.explain(points, point, epsilon, homology_coeff_field=prime)
        near = [u for u in range(70) if u != point and D[point, u] <= epsilon]
        loops = [[near.index(u) for u in loop] for loop in link.cycles]
        if near:
            assert_basis(loops, D[np.ix_(near, near)] <= epsilon, prime)
        assert len(loops) == link.betti[2]
        found += len(loops)
    assert found > 10


@pytest.mark.parametrize("prime", [2, 3, 5])
@for_all(6, seed=SEEDS, percent=st.integers(10, 40))
def test_loops_span_graphs_with_many_holes(prime, seed, percent):
    times = random_times(seed, 24, percent / 100)
    assert_basis(shortest_loops(times, prime), np.isfinite(times), prime)


def test_a_link_with_hundreds_of_loops():
    link = lh.explain(oracles.cloud(0, 1500, 300), 0, 85, metric="angular")
    assert len(link.cycles) == link.betti[2] > 100


@pytest.mark.parametrize("prime", [2, 3])
def test_no_basis_has_shorter_loops(prime):
    candidates = [p for n in range(4, 9) for p in permutations(range(8), n) if p[0] == min(p)]
    lengths = set()

    @for_all(25, seed=SEEDS)
    def check(seed):
        times = random_times(seed, 8, 0.36)
        joined, best = np.isfinite(times), []
        spanned = triangles(joined)
        for loop in candidates:
            closed = all(joined[loop[i - 1], loop[i]] for i in range(len(loop)))
            if closed and rank([*spanned, chain(loop, 8)], prime) > rank(spanned, prime):
                spanned.append(chain(loop, 8))
                best.append(len(loop))
        assert list(map(len, shortest_loops(times, prime))) == best
        lengths.update(best)

    check()
    assert len(lengths) > 1


@pytest.mark.parametrize("prime, count", [(2, 1), (3, 0)])
def test_loops_follow_the_field(prime, count):
    faces = [set(face) for face in oracles.closure(oracles.PROJECTIVE_PLANE)]
    joined = np.array([[a < b or b < a for a in faces] for b in faces])
    loops = shortest_loops(np.where(joined, 1.0, np.inf), prime)
    assert len(loops) == count
    assert_basis(loops, joined, prime)


def barcode_of(link, width):
    return [np.array([b[1:3] for b in link.bars if b.degree == d]).reshape(-1, 2) for d in range(width)]


@pytest.mark.parametrize(
    "points, metric",
    [
        (oracles.cloud(0), "angular"),
        (oracles.cloud(1), "cityblock"),
        (oracles.lattice(0), "euclidean"),
        (oracles.cloud(2, 30)[np.arange(40) % 30], "euclidean"),
        (oracles.distances(oracles.cloud(3)), "precomputed"),
        (csr_matrix((D := oracles.distances(oracles.cloud(4))) * (D < 3)), "precomputed"),
        (gudhi.RipsComplex(points=oracles.cloud(5), max_edge_length=3), "auto"),
    ],
)
def test_bars_are_those_of_the_estimator(points, metric):
    model = lh.PersistentLocalHomology(n_neighbors=15, max_degree=3, metric=metric).fit(points)
    for point in range(0, len(model.horizons_), 3):
        link = lh.explain(points, point, max_degree=3, n_neighbors=15, metric=metric)
        assert link.horizon == model.horizons_[point]
        oracles.assert_same_barcode(barcode_of(link, 4), model.barcodes_[point])
        assert link.betti.tolist() == model.betti(link.epsilon, [point])[0].tolist()
        assert len(link.components) == link.betti[1] + 1 - link.betti[0]


@pytest.mark.parametrize("points", [oracles.cloud(6, 40, 10), oracles.lattice(1)])
def test_a_cause_arrives_exactly_when_its_bar_begins_or_ends(points):
    D, sizes = oracles.distances(points), set()
    for point in range(12):
        link = lh.explain(points, point, max_degree=3, n_neighbors=18)
        for bar in link.bars:
            for scale, cause in (bar.birth, bar.begins), (bar.death, bar.ends):
                assert bool(cause) == (0 < scale < np.inf)
                if cause:
                    assert scale == pytest.approx(D[cause if len(cause) == 2 else (point, *cause)])
                    assert D[point, list(cause)].max() <= scale + 1e-9
                    sizes.add(len(cause))
            if bar.degree == 1:
                assert bar.begins[0] in [words[0] for words in link.at(bar.birth).components[1:]]
    assert 1 in sizes


def test_a_word_enters_at_its_distance_even_beyond_the_horizon():
    points = oracles.cloud(7)
    D, link = oracles.distances(points), lh.explain(points, 0, n_neighbors=3)
    for place, u in enumerate(order := np.argsort(D[0])[1:].tolist()):
        entry = link.enters(u)
        assert entry.epsilon == pytest.approx(D[0, u]) and entry.rank == place + 1
        assert entry.meets == sorted((w for w in order[:place] if D[u, w] <= D[0, u]), key=D[u].__getitem__)


def test_a_scale_beyond_the_neighbours_moves_the_horizon():
    points = oracles.cloud(8, 100)
    link = lh.explain(points, 0, 3.0, n_neighbors=2)
    assert link.horizon > 3 and link.betti.tolist() == lh.LocalHomology(3.0, 2).fit(points).betti_[0].tolist()
    with pytest.raises(ValueError, match="horizon"):
        link.at(link.horizon + 1)


@pytest.mark.parametrize("count, betti", [(1, [1, 0, 0]), (2, [0, 0, 0]), (3, [0, 1, 0])])
def test_tiny_clouds(count, betti):
    link = lh.explain([[0.0], [1.0], [-1.0]][:count], 0)
    assert link.betti.tolist() == betti and link.cycles == [] and "Bars" in repr(link)


def test_a_complex_with_negative_values():
    tree = oracles.tree_of({(0,): -9, (1,): -9, (2,): -9, (0, 1): -8, (0, 2): -7})
    assert lh.explain(tree, 0, n_neighbors=1).components == [[1]]
    assert lh.explain(tree, 0, -7).components == [[1], [2]]


def test_mistakes_are_named():
    words = lh.Embedding(["a", "twin", "b"], [[1, 0], [2, 0], [0, 1]])
    with pytest.raises(ValueError, match="twin"):
        lh.explain(words, "a").enters("twin")
    with pytest.raises(KeyError, match="nothing"):
        lh.explain(words, "nothing")
    with pytest.raises(ValueError, match="epsilon"):
        lh.explain(words, "a", -1)
    with pytest.raises(ValueError, match="flag=True"):
        lh.explain(oracles.tree_of(oracles.closure(oracles.PROJECTIVE_PLANE)), 0)
