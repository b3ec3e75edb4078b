"""What a map tells about each word beyond its nodes: its local barcode and its sense candidates."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime import cluster
from lhgudhi._runtime.arrays import Array, owners_of, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.embedding import Embedding
from lhgudhi.data.reading import read_cloud
from lhgudhi.estimators.persistent import PersistentLocalHomology
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.topology.barcodes import Barcodes
from lhgudhi.words.senses.static import WordSenses
from lhgudhi.words.sides import (
    best_blend,
    in_telling_order,
    leading_members,
    leanings,
    nearest_places,
    seen_from_word,
)
from lhgudhi.words.split import FEWEST_WORDS, directions_of
from lhgudhi.words.split_signs import Directions

_NEIGHBOURS = 40
_DEGREE = 2
_WORDS_PER_SENSE = 5


class WordDetails(NamedTuple):
    """For every word: its bars of positive degree, its horizon, and the two sides of its neighbours.

    A side is stored flat: where each word's rows begin, and the rows. A tiny vocabulary has no sides.
    """

    n_neighbors: int | None
    bars: Barcodes
    horizons: Array
    sides: list[tuple[Array, Array]]

    def lengths(self) -> Array:
        """The total length of each word's bars, up to its horizon."""
        owners = owners_of(self.bars.starts)
        births, deaths = self.bars.ends.T
        return np.bincount(owners, np.minimum(deaths, self.horizons[owners]) - births, len(self.horizons))


def word_details(words: Embedding, work: Work) -> WordDetails:
    """One search for neighbours serves both the barcodes and the sides."""
    cloud = read_cloud(words, "angular")
    k, points = cloud.neighbour_limit(_NEIGHBOURS), cloud.rows.points
    with cluster.one_shipment():
        found = cloud.neighbourhoods(None, k, np.inf, work)
        bars = cloud.simplex_barcodes(np.arange(len(cloud))[:, None], cloud.births, found, _DEGREE, work)
        sides = _sides(cloud, found.around, k, work) if k and len(cloud) >= FEWEST_WORDS else []
    return WordDetails(k, bars.where(bars.degrees > 0).take(points), found.horizons[points], sides)


def _sides(cloud: Cloud, around: Neighbours, k: int, work: Work) -> list[tuple[Array, Array]]:
    parts = [np.arange(part.start, part.stop) for part in slices(len(cloud), 256)]
    blocks = ((points, around.take(points)) for points in parts)
    found = work.map("Splitting neighbourhoods", _block_sides, (directions_of(cloud), k), blocks, len(parts))
    members, first = (np.concatenate(column)[cloud.rows.points] for column in zip(*found))
    return leading_members(cloud.rows.distinct[members], first, _WORDS_PER_SENSE)


def _block_sides(shared: tuple[Directions, int], block: tuple[Array, Neighbours]) -> tuple[Array, Array]:
    """Each point's neighbours, most telling first, and which of them are on the side of the nearest."""
    (directions, k), (points, around) = shared, block
    members = around.members[nearest_places(around, k)]
    star = np.column_stack([points, members])
    vectors = directions.space.coarse[0][star]
    cosines = directions.centre(vectors @ vectors.transpose(0, 2, 1), star[:, :, None], star[:, None])
    among, toward = cosines[:, 1:, 1:], cosines[:, 0, 1:].clip(-1, 1)
    weights = best_blend(among, toward)[1]
    leaning = leanings(seen_from_word(among, toward), weights)
    return in_telling_order(members, toward, leaning)


def local_barcodes(words: Embedding, n_jobs: int | None, verbose: bool) -> PersistentLocalHomology:
    model = PersistentLocalHomology(n_neighbors=_NEIGHBOURS, metric="angular", n_jobs=n_jobs, verbose=verbose)
    return model.fit(words)


def sense_rows(words: Embedding, distinct: int, n_jobs: int | None, verbose: bool) -> Array:
    """For every word and sense, the rows of its nearest words. `distinct` counts the distinct vectors."""
    if words.words is None or distinct < 2:
        return np.zeros((len(words), 0, _WORDS_PER_SENSE), int)
    model = WordSenses(n_words=len(words), n_jobs=n_jobs, verbose=verbose)
    return model.fit(words).leading_rows(_WORDS_PER_SENSE)
