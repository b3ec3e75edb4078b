import json
import multiprocessing
import sys

import matplotlib
import networkx as nx
import numpy as np
import pytest
from kepler import kepler_graph, own_graph
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans

import lhgudhi as lh
from lhgudhi.mapper.layout import centroid_layout
from lhgudhi.mapper.nerve import edge_costs

matplotlib.use("agg")


@pytest.fixture(scope="module")
def words():
    return lh.load_embedding("sample:words", limit=1500)


@pytest.fixture(scope="module")
def model(words):
    return lh.WordMapper().fit(words)


def counted(words):
    return lh.Embedding(words.words, words.vectors, (1e6 / np.arange(3, len(words) + 3)).astype(int))


def assert_every_word_is_in_two_nodes(model, count):
    assert np.array_equal(np.bincount(np.concatenate(model.nodes_)), np.full(count, 2))
    assert model.positions_.shape == (len(model.nodes_), 2) and np.isfinite(model.positions_).all()


def test_the_graph_equals_keplermappers(words, model):
    assert own_graph(model) == kepler_graph(words.vectors, model.bands_)
    clusterer = AgglomerativeClustering(9, linkage="complete")
    other = lh.WordMapper(clusterer=clusterer, n_blocks=6).fit(words)
    assert own_graph(other) == kepler_graph(words.vectors, other.bands_, clusterer)


def test_bands_are_pairs_of_equal_blocks_of_the_lens(words):
    lens = np.random.default_rng(0).permutation(300)
    bands = lh.WordMapper(lens=lens, n_blocks=3).fit(words.take(slice(300))).bands_
    assert [(lens[band].min(), lens[band].max()) for band in bands] == [
        (0, 99),
        (0, 199),
        (100, 299),
        (200, 299),
    ]
    rising = lh.Embedding(words.words[:300], words.vectors[:300], np.arange(300))
    assert lh.WordMapper(n_blocks=3).fit(rising).bands_[0].tolist() == list(range(200, 300))


def test_power_law_bands_are_about_equal_and_need_counts(words):
    bands = lh.WordMapper(cover="power_law", n_blocks=5).fit(counted(words)).bands_
    assert all(500 < len(band) < 700 for band in bands[1:-1]) and len(bands) == 6
    with pytest.raises(ValueError, match="real counts"):
        lh.WordMapper(cover="power_law").fit(words)


@pytest.mark.parametrize(
    "clusterer", ["average", "single", DBSCAN(0.8, min_samples=3), KMeans(500, n_init=1)]
)
def test_no_word_is_dropped(words, clusterer):
    assert_every_word_is_in_two_nodes(lh.WordMapper(clusterer=clusterer).fit(words.take(slice(200))), 200)


@pytest.mark.parametrize("count", [1, 2, 3, 40, 130])
def test_tiny_vocabularies_get_a_map(words, count):
    model = lh.WordMapper().fit(words.take(slice(count)))
    assert_every_word_is_in_two_nodes(model, count)
    assert "the" in model.to_html()


def test_edges_count_shared_words_and_agree_with_the_nerve_and_networkx(model, tmp_path):
    for (a, b), weight in zip(model.edges_, model.weights_):
        assert len(np.intersect1d(model.nodes_[a], model.nodes_[b])) == weight
    nerve, pieces = model.nerve(), model.components_.max() + 1
    nerve.compute_persistence(2)
    assert nerve.num_simplices() == len(model.nodes_) + len(model.edges_) and nerve.betti_numbers() == [
        pieces
    ]
    model.to_graphml(tmp_path / "map.graphml")
    graph = nx.read_graphml(tmp_path / "map.graphml", node_type=int)
    assert nx.number_connected_components(graph) == pieces and graph.size("weight") == 1500
    assert json.loads(graph.nodes[5]["words"]) == model.node_words(5)


def test_queries_by_word_and_by_vector(words, model):
    assert all("money" in model.node_words(node) for node in model.nodes_of("Money"))
    assert model.nearest_nodes(3 * model.centroids_[7])[0] == 7
    costs = edge_costs(model.centroids_, model.edges_)
    graph = nx.Graph([(a, b, {"weight": cost}) for (a, b), cost in zip(model.edges_, costs)])
    path = model.path("money", "music")
    assert path[0] in model.nodes_of("money") and path[-1] in model.nodes_of("music")
    best = nx.multi_source_dijkstra_path_length(graph, model.nodes_of("money"))
    assert nx.path_weight(graph, path, "weight") == min(best[node] for node in model.nodes_of("music"))
    assert model.path_words("money", "music")[:: len(model.path_words("money", "music")) - 1] == [
        "money",
        "music",
    ]


def test_a_map_is_the_same_for_any_n_jobs_and_after_saving(words, model, tmp_path):
    lh.WordMapper(n_jobs=1).fit(words).save(tmp_path / "map.lhg")
    loaded = lh.load(tmp_path / "map.lhg")
    assert loaded.nodes_frame().equals(model.nodes_frame()) and loaded.to_frame().equals(model.to_frame())


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"lens": [1, 2]}, "lens"),
        ({"clusterer": "best"}, "ward"),
        ({"n_blocks": 0}, "n_blocks"),
        ({"max_band": 9}, "max_band"),
    ],
)
def test_bad_options_are_named(words, options, cause):
    with pytest.raises(ValueError, match=cause):
        lh.WordMapper(**options).fit(words)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_threads_neither_move_the_layout_nor_hang_a_forked_child():
    centroids = np.random.default_rng(0).normal(size=(520, 4))
    expected = centroid_layout(centroids, 0, 1)
    assert np.array_equal(centroid_layout(centroids, 0, 2), expected)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(centroid_layout, (centroids, 0, 2)).get(120), expected)
