import numpy as np
import pytest

import lhgudhi as lh
from lhgudhi.words import explainer


@pytest.mark.parametrize("count", [1, 7, 30, 10_000])
def test_measuring_every_point_gives_the_link_of_a_search(count, monkeypatch):
    words = lh.load_embedding("sample:bank")
    grid = np.mgrid[:6, :6].reshape(2, -1).T * 0.1  # with ties up to rounding
    cases = [(words, "bank", "auto"), (words, "river", 69), (np.r_[grid[:2], grid], 16, 0.2), (grid, 0, 0.3)]

    def links():
        found = [lh.explain(*case, n_neighbors=count) for case in cases]
        return [(link.neighbors, link.distances.tolist(), link.horizon, link.bars) for link in found]

    searched = links()
    monkeypatch.setattr(explainer, "_MOST_SCREENED", 0)
    assert links() == searched
