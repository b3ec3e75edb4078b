"""Inputs that users bring first: alpha complexes, pruned models, small vocabularies, cosine matrices."""

import gudhi
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import lhgudhi as lh

POINTS = np.random.default_rng(0).random((200, 2))


def test_questions_about_one_point_of_a_complex_take_its_vertex_id():
    tree = gudhi.SimplexTree()
    for edge in [1, 2], [2, 3], [2, 4], [4, 9]:
        tree.insert(edge, 1.0)
    model = lh.LocalHomology(max_degree=1).fit(tree)
    assert model.vertices_.tolist() == [1, 2, 3, 4, 9]
    assert all(np.array_equal(model[v]["betti"], lh.local_betti(tree, [v])) for v in model.vertices_)
    assert lh.explain(tree, 2, 1.0).components == [[1], [3], [4]]
    assert lh.PersistentLocalHomology().fit(tree, points=[4]).betti(1.0, [4]).tolist() == [[0, 1, 0]]
    with pytest.raises(IndexError, match="no vertex 0"):
        model[0]


def test_an_alpha_complex_gets_an_automatic_window_among_its_edges():
    tree = gudhi.AlphaComplex(points=POINTS).create_simplex_tree()
    values = np.array([value for simplex, value in tree.get_skeleton(1) if len(simplex) == 2])
    window = lh.PersistentLocalClustering().fit(tree).window_
    assert [(values < end).mean() for end in window] == pytest.approx([0.3, 0.9], abs=0.01)


def test_a_small_literal_complex_is_followed_past_the_last_neighbour():
    tree = gudhi.SimplexTree()
    for simplex, value in ([0, 1], 1), ([0, 2], 1), ([1, 2], 1.5), ([0, 1, 2], 2):
        tree.insert(simplex, value)
    assert lh.PersistentLocalHomology().fit(tree).barcodes_[0][1].tolist() == [[1, 2]]


def test_twins_in_a_word_list_are_told():
    with pytest.warns(UserWarning, match="cat = dog"):
        words = lh.load_embedding({"cat": [1, 0], "dog": [1, 0], "oak": [0, 1]}, words=["cat", "oak", "dog"])
    model = lh.LocalHomology().fit(words)
    assert "(2 distinct)" in str(model) and model.to_frame()["twin_of"].tolist() == ["cat", "oak", "cat"]


@pytest.mark.parametrize("count", [157, 999])
def test_a_small_vocabulary_gets_a_map_that_is_more_than_pairs(count):
    model = lh.WordMapper().fit(lh.load_embedding("sample:words", limit=count))
    assert (model.components_ == 0).mean() > 0.5


def test_rounding_on_the_diagonal_of_cosine_distances_is_forgiven():
    unit = POINTS / np.linalg.norm(POINTS, axis=1, keepdims=True)
    distances = 1 - unit[:30] @ unit[:30].T
    assert distances.diagonal().min() < 0
    edges = lh.LocalHomology(0.01, metric="precomputed").fit(distances).edges_
    assert np.array_equal(edges, lh.LocalHomology(0.01, metric="cosine").fit(POINTS[:30]).edges_)


def test_ties_count_against_the_edge_budget():
    with pytest.raises(lh.BudgetError, match="max_edges"):
        lh.PersistentLocalHomology(n_neighbors=5, max_edges=10_000).fit(np.eye(200))


@pytest.fixture
def two_threads():
    """A worker has one thread, where a limit that was left behind would not show."""
    lh.LocalHomology(1.0).fit(POINTS)  # loads the libraries
    with threadpool_limits(2):
        yield


def test_a_refusal_gives_the_threads_back(two_threads, recwarn):
    cloud = np.random.default_rng(0).normal(size=(2000, 20))
    before = {library["filepath"]: library["num_threads"] for library in threadpool_info()}
    with pytest.raises(lh.BudgetError) as kept:
        lh.LocalHomology(6.0, max_edges=10**5, n_jobs=2).fit(cloud)
    after = {library["filepath"]: library["num_threads"] for library in threadpool_info()}
    assert kept.value and before.items() <= after.items() and not recwarn
