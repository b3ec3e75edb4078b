"""The 8-bit sieve loses no pair, whatever the data."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lhgudhi._runtime import byte_products
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.search.sieve import Sieve
from lhgudhi.geometry.spaces import VectorSpace

pytestmark = pytest.mark.skipif(not byte_products.available(), reason="the processor has no AVX-512 VNNI")
rng = np.random.default_rng(0)
PLAIN = rng.normal(size=(4201, 37))
CLOUDS = {
    "plain": PLAIN,
    "one loud coordinate, far from the origin": PLAIN * np.r_[30, np.ones(36)] + 100,
    "lengths of every size": PLAIN * rng.lognormal(0, 2, (4201, 1)),
    "tight clusters": PLAIN[rng.integers(40, size=4201)] + PLAIN * 1e-3,
    "ties": np.sign(PLAIN),
    "a fill value": np.r_[PLAIN[1:], np.full((1, 37), 1e20)],
}


@pytest.mark.parametrize("name", CLOUDS)
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_neighbours_equal_brute_force(name, metric):
    points, work = CLOUDS[name], Work(n_jobs=1)
    space, some = VectorSpace(points, metric), np.arange(0, 4200, 7)
    ascending = np.sort(cdist(points[some], points, metric), axis=1)
    horizons = search.nearest(space, space, 9, np.arange(4201), work)[1]
    np.testing.assert_allclose(horizons[some], ascending[:, 9], rtol=1e-6)
    radius = np.quantile(horizons, 0.2) * 1.0001
    sizes = search.radius_graph(space, radius, work).sizes
    assert sizes[some].tolist() == ((ascending <= radius).sum(axis=1) - 1).tolist()


def test_it_passes_all_that_the_product_passes_and_few_others():
    space, rows, columns = VectorSpace(PLAIN, "angular"), slice(3, 700), slice(1001, 1900)
    tile, a, b = space.screen(rows, space, columns)
    wanted = a[:, None] + b - tile <= 0.6
    sieve = Sieve.of(space, rows, space, columns)
    down, across, _ = sieve.passing(slice(0, 697), slice(0, 899), np.full(697, 0.6), -np.inf)
    assert wanted[down, across].sum() == wanted.sum() > 0.7 * len(down)
