import numpy as np
import pytest

import lhgudhi as lh
from lhgudhi.experiments.comparison import fit_both
from lhgudhi.experiments.within_window import at_scales_beside, betti_changed

GRID = np.mgrid[:7, :7].reshape(2, -1).T * 0.1  # its distances tie with the scales, up to rounding
CASES = {
    "words": (
        lambda: lh.load_embedding("sample:words").take(slice(2000, 2600)),
        (55, 66),
        [50, 55, 58, 62, 65.9, 66],
    ),
    "ties and twins": (lambda: np.r_[GRID, GRID[:3]], (0.1, 0.31), [0.1, 0.02**0.5, 0.2, 0.05**0.5, 0.3]),
    "sphere": (lambda: lh.make_sphere(150), (0.01, 0.9), [0.01, 0.3, 0.5, 0.7]),
}


@pytest.mark.parametrize("degree", [1, 3, None])
@pytest.mark.parametrize("case", CASES)
def test_it_equals_a_fit_at_each_scale(case, degree):
    make, window, scales = CASES[case]
    X, persistent = make(), lh.PersistentLocalClustering(window, max_degree=degree, link="rips")
    with persistent.links(X, True) as link:
        link = fit_both(lh.LocalHomology(scales[0], degree, link="rips"), persistent, link)
        found = at_scales_beside(persistent, link, np.array(scales))
    for scale, (betti, labels) in zip(scales, found, strict=True):
        fixed = lh.LocalHomology(scale, degree, link="rips").fit(X)
        assert not betti_changed(betti, fixed.betti_).any()
        assert labels.tolist() == fixed.labels_.tolist()
