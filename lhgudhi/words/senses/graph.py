"""The filtration around a word from which its sense candidates are read."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.blocks import Work
from lhgudhi.data.cloud import Cloud
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.topology.branches import main_branches
from lhgudhi.topology.collapse.edges import collapse_edges
from lhgudhi.words.senses.sentences import Lexicon, unit_rows

_MUTUAL = 20
_SMOOTHING = 5
_GROWTH = 0.4  # the share of the neighbours that count as near
_ROUNDS = 5
_FAR = 1e-4  # far words would blur a sense's direction, so they decide it only where it has no near ones
_TIE = 1e-8  # degrees; edges that enter together are put in order of length within this


class Candidate(NamedTuple):
    """A sense in rows: its words, nearest first, their weights, which are in its branch, its bar and last edge."""

    rows: Array
    weights: Array
    core: Array
    bar: tuple[float, float]
    edge: Array | None


@dataclass
class SenseGraph:
    """With `mutual`, the vocabulary's mutual neighbour graph and each point's `nearest`; without, the Rips link."""

    cloud: Cloud
    n_neighbors: int
    n_senses: int
    language: str
    mutual: Neighbours | None = None
    nearest: Array | None = None

    @classmethod
    def build(
        cls, cloud: Cloud, mutual: bool, n_neighbors: int, n_senses: int, language: str, work: Work
    ) -> "SenseGraph":
        if not mutual:
            return cls(cloud, n_neighbors, n_senses, language)
        around = cloud.neighbourhoods(None, min(_MUTUAL, len(cloud) - 1), np.inf, work)[0]
        tails, heads = owners_of(around.starts).astype(np.int64), around.members.astype(np.int64)
        both = (tails < heads) & np.isin(heads * len(cloud) + tails, tails * len(cloud) + heads)
        closest = around.members[np.lexsort((heads, around.distances, tails))]
        nearest = closest[around.starts[:-1, None] + np.arange(min(_SMOOTHING, len(cloud) - 1))]
        graph = Neighbours.graph(len(cloud), tails[both], heads[both], around.distances[both])
        return cls(cloud, n_neighbors, n_senses, language, graph, nearest)

    @cached_property
    def lexicon(self) -> Lexicon:
        assert self.cloud.rows.vocabulary is not None
        return Lexicon(self.cloud.rows.vocabulary, self.language)

    def filtrations(self, rows: Array) -> tuple[Neighbours, Array, Filtrations]:
        """For some words: their neighbours but for their own forms, their horizons, and the filtrations."""
        cloud, points = self.cloud, self.cloud.rows.points[rows]
        around, horizons, _ = cloud.neighbourhoods(points, self.n_neighbors, np.inf, Work(n_jobs=1))
        own = [
            cloud.rows.points[[row, *self.lexicon.own_rows(cloud.rows.words[row])]].tolist() for row in rows
        ]
        keys = owners_of(around.starts).astype(np.int64) * len(cloud)
        barred = [link * len(cloud) + point for link, forms_of in enumerate(own) for point in forms_of]
        around = around.where(~np.isin(keys + around.members, barred))
        births = around.distances if self.nearest is None else self._smoothed(around, horizons, own)
        at_once = around._replace(distances=np.zeros(len(births)))
        if self.mutual is None:
            links = cloud.source.induced(at_once, horizons)
        else:
            links = self.mutual.induced(at_once, np.full(len(rows), np.inf))
        firsts = np.repeat(links.vertex_starts[:-1], np.diff(links.edge_starts))
        values = np.maximum(births[firsts + links.tails], births[firsts + links.heads])
        if self.mutual is None:
            values = np.maximum(values, links.values)
        values = values + _TIE / 180 * links.values
        return around, horizons, collapse_edges(links._replace(births=births, values=values), 0)[0]

    def _smoothed(self, around: Neighbours, horizons: Array, own: list[list[int]]) -> Array:
        """The mean angle to each neighbour and to its own nearest words, so that a stray word enters late."""
        assert self.nearest is not None
        angles, births = np.full(len(self.cloud), np.inf), around.distances.copy()
        for first, last, horizon, forms_of in zip(around.starts, around.starts[1:], horizons, own):
            members, distances = around.members[first:last], around.distances[first:last]
            angles[members], angles[forms_of] = distances, np.nan
            others = np.minimum(angles[self.nearest[members]], horizon)
            counted = ~np.isnan(others)
            births[first:last] = (distances + others.sum(axis=1, where=counted)) / (1 + counted.sum(axis=1))
            angles[members] = angles[forms_of] = np.inf
        return births

    def candidates(self, rows: Array) -> Iterator[list[Candidate]]:
        """The senses of each of some words."""
        around, horizons, links = self.filtrations(rows)
        founders, killers, ranks = main_branches(links, horizons, self.n_senses, 2 * _TIE)
        names = self.cloud.rows.distinct[around.members]
        for link, (first, last) in enumerate(zip(around.starts, around.starts[1:])):
            places = first + np.lexsort((around.members[first:last], around.distances[first:last]))
            groups, weights = ranks[places], horizons[link] - around.distances[places] + 1e-6
            if self.mutual is not None and last > first:
                groups, weights = self._grown(rows[link], around.members[places], groups, weights)
            found = []
            for rank, (founder, edge) in enumerate(zip(founders[link][founders[link] >= 0], killers[link])):
                death = np.inf if edge < 0 else round(float(links.values[edge]), 7)
                bar = float(links.births[founder]), death
                ends = None if edge < 0 else names[[first + links.tails[edge], first + links.heads[edge]]]
                chosen = places[groups == rank]
                found.append(
                    Candidate(names[chosen], weights[groups == rank], ranks[chosen] == rank, bar, ends)
                )
            yield found

    def _grown(self, row: int, members: Array, groups: Array, weights: Array) -> tuple[Array, Array]:
        """Near neighbours outside every branch join the most similar one, by k-means with the branches held fixed."""
        assert isinstance(self.cloud.source, VectorSpace)
        directions = self.cloud.source.coarse[0]
        near = min(len(members), math.ceil(_GROWTH * self.n_neighbors))
        unit, word = directions[members[:near]], directions[self.cloud.rows.points[row]]
        held = groups == np.arange(groups.max() + 1)[:, None]
        seeds = (held * weights).astype(np.float32) @ directions[members]
        free, sums, groups = groups[:near] < 0, seeds, groups.copy()
        for _ in range(_ROUNDS):
            centres = unit_rows(sums - np.outer(sums @ word, word))
            groups[:near][free] = (unit @ centres.T).argmax(axis=1)[free]
            sums = (groups[:near] == np.arange(len(held))[:, None]).astype(np.float32) @ unit + _FAR * seeds
        weights = _FAR * weights
        weights[:near] += 1
        return groups, weights

    def edges_among(self, row: int, shown: Array) -> Array:
        """The edges of one word's filtration between some rows, as pairs of places in `shown`."""
        around, _, link = self.filtrations(np.array([row]))
        place_of = {point: place for place, point in enumerate(self.cloud.rows.points[shown])}
        places = np.array([place_of.get(point, -1) for point in around.members], int)
        edges = places[np.column_stack([link.tails, link.heads])]
        return edges[(edges >= 0).all(axis=1)]
