"""Agreement on real word vectors with the reference recipes on public libraries."""

import numpy as np
import pytest
from oracles import assert_same_barcodes, by_first_row, component_labels, scale_for, single_linkage
from scipy.cluster.hierarchy import cophenet

import lhgudhi as lh


@pytest.fixture(scope="module", params=["skipgram", "glove", "5,000 words"])
def words(request, baselines):
    """An embedding and a window of scales, kept small on the large cloud, where the recipes are slow."""
    if request.param == "5,000 words":
        emb, neighbors = request.getfixturevalue("real_words"), (0.5, 2)
        assert len(emb.words) == 5000
    else:
        emb, neighbors = request.getfixturevalue("paper_clouds")[request.param], (6, 18)
    D = baselines.angles(emb.vectors)
    return emb, tuple(scale_for(D, k) for k in neighbors)


def test_betti_numbers_and_clusters_equal_the_baseline(words, baselines):
    emb, (_, epsilon) = words
    at_vertex, edges, at_edge, labels = baselines.fixed_epsilon(emb.vectors, epsilon, 3)
    est = lh.LocalHomology(epsilon=epsilon).fit(emb)
    assert at_vertex.any(axis=0)[1:].all()
    np.testing.assert_array_equal(est.betti_, at_vertex)
    np.testing.assert_array_equal(est.edges_, edges)
    np.testing.assert_array_equal(est.edge_betti_, at_edge)
    assert est.labels_.tolist() == by_first_row(labels)


def test_barcodes_equal_the_baseline(words, baselines):
    emb, _ = words
    n_neighbors, max_degree = (25, 2) if len(emb.words) > 1000 else (50, 3)
    est = lh.PersistentLocalHomology(n_neighbors=n_neighbors, max_degree=max_degree).fit(emb)
    assert_same_barcodes(est.barcodes_, baselines.persistent(emb.vectors, n_neighbors, max_degree))


def test_persistent_clusters_equal_the_baseline(words, baselines):
    emb, window = words
    n = len(emb.words)
    edges, weights = baselines.persistent_edge_weights(emb.vectors, window, 3)
    est = lh.PersistentLocalClustering(window=window).fit(emb)
    assert np.abs(cophenet(est.linkage_) - cophenet(single_linkage(n, edges, weights, window))).max() <= 1e-8
    for tolerance in (window[1] - window[0]) * np.array([0.03, 0.1, 0.2, 0.4]):
        assert est.labels_at(tolerance).tolist() == component_labels(n, edges[weights <= tolerance])
