import numpy as np
import pytest
from scipy.spatial.distance import cdist

import lhgudhi as lh
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.reading import read_cloud
from lhgudhi.geometry import search

CLOUDS = {
    "lattice": np.mgrid[:9, :9].reshape(2, -1).T.astype(float),
    "uneven": np.random.default_rng(0).normal(size=(200, 12)) ** 3,
}


@pytest.mark.parametrize("share", [0.001, 0.02, 0.06, 0.1, 0.5])
@pytest.mark.parametrize("name", CLOUDS)
def test_a_radius_graph_follows_from_the_nearest_neighbours(name, share):
    distances = cdist(CLOUDS[name], CLOUDS[name])
    radius = np.quantile(distances[distances > 0], share)
    edges, lengths = read_cloud(CLOUDS[name]).with_nearest(10, Work()).graph_within(radius, Work()).edges()
    assert edges.tolist() == np.argwhere(np.triu(distances <= radius * (1 + 1e-12), 1)).tolist()
    assert lengths == pytest.approx(distances[tuple(edges.T)])


def test_analyze_searches_the_vocabulary_once_and_answers_as_compare_does(command, monkeypatch, tmp_path):
    expected, searches = lh.compare(lh.load_embedding("sample:words", limit=600), n_scales=0), []
    for name in "nearest", "radius_graph":
        real = getattr(search, name)
        monkeypatch.setattr(search, name, lambda *given, real=real: searches.append(real) or real(*given))
    assert command("analyze", "sample:words", "--limit", 600, "--out", tmp_path / "both.lhg")[0] == 0
    assert len(searches) == 1 and lh.load(tmp_path / "both.lhg").to_frame().equals(expected.to_frame())
