"""What a trial sets beside the clean cloud: a disturbed copy of it, or a second embedding or sample."""

from collections.abc import Callable
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.matrices import as_matrix
from lhgudhi.data.cloud import Cloud
from lhgudhi.data.objects import embedding_of
from lhgudhi.data.points import PointCloud
from lhgudhi.data.reading import table_metric
from lhgudhi.data.types import Data
from lhgudhi.experiments.matching import match_words
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import DIRECTIONAL, MatrixSpace, Space

KINDS = "move", "rescaled", "gaussian", "drop"
Kind: TypeAlias = str | Callable[[Array, float, np.random.Generator], ArrayLike]
_FEWEST = 8


def largest_level(kind: Kind, metric: str) -> float:
    if kind in ("move", "rescaled") and metric in DIRECTIONAL:
        return 180.0 if metric == "angular" else 2.0
    return np.nextafter(1.0, 0) if kind == "drop" else np.inf


def angle_of(distance: float, metric: str) -> float:
    """In radians, for a metric of directions."""
    return float(np.radians(distance) if metric == "angular" else np.arccos(max(1 - distance, -1)))


def disturb(
    space: Space, metric: str, kind: Kind, level: float, rng: np.random.Generator
) -> tuple[Space, Array]:
    everyone = np.arange(len(space))
    if kind == "drop":
        kept = np.sort(rng.permutation(everyone)[: max(1, round((1 - level) * len(space)))])
        return space.subspace(kept), kept
    if metric == "precomputed":
        return _disturbed_matrix(space.block(everyone, space, everyone), kind, level, rng), everyone
    clean = space.given[space.rows].astype(float)
    if callable(kind):
        moved = as_matrix(kind(clean, level, rng), "what the noise function returns").astype(float)
        if moved.shape != clean.shape:
            raise ValueError(
                f"the noise function must keep the shape {clean.shape}, but returned {moved.shape}"
            )
    elif level == 0:
        moved = clean
    elif kind == "gaussian":
        moved = clean + rng.normal(scale=level, size=clean.shape)
    elif metric in DIRECTIONAL:
        moved = turned(clean, angle_of(level, metric), rng, centred=metric == "correlation")
    else:
        moved = _stepped(space, clean, metric, level, rng)
    return space.guests(moved), everyone


def same_ranks(scales: Array, clean: Cloud, other: Cloud, work: Work) -> Array:
    """The scales at which a point of the other cloud has, on average, as many neighbours as a clean one at these."""

    def ladder(cloud: Cloud, pairs_each: float) -> tuple[Array, Array]:
        lengths = np.sort(cloud.shortest_pairs([int(pairs_each * len(cloud)) + 1], work)[1].edges()[1])
        return np.r_[0, lengths], np.arange(len(lengths) + 1) / len(cloud)

    most = clean.graph_within(scales.max(), work).sizes.mean() / 2
    ranks = np.interp(scales, *ladder(clean, most))
    lengths, steps = ladder(other, most)
    # A smaller cloud may have too few pairs for that.
    found = np.interp(ranks * min(1, steps[-1] / (ranks.max() or 1)), steps, lengths)
    return found if found[1] < found[2] else scales


def turned(vectors: Array, angle: float, rng: np.random.Generator, centred: bool = False) -> Array:
    """Each direction turned by exactly `angle` radians, in a random plane; `centred` as correlation sees it."""
    if vectors.shape[1] < 2 + centred:
        raise ValueError("these vectors have too few dimensions to be turned")
    unit, sideways = (
        rows - centred * rows.mean(axis=1, keepdims=True)
        for rows in (vectors, rng.normal(size=vectors.shape))
    )
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    sideways -= unit * np.einsum("ij,ij->i", sideways, unit)[:, None]
    return np.cos(angle) * unit + np.sin(angle) * sideways / np.linalg.norm(sideways, axis=1, keepdims=True)


def _stepped(space: Space, clean: Array, metric: str, level: float, rng: np.random.Generator) -> Array:
    """Each point moved by `level` in a random direction, as the metric measures it."""
    points, steps = np.arange(len(clean)), rng.normal(size=clean.shape) * (np.ptp(clean) or 1)

    def lengths() -> Array:
        return space.guests(clean + steps).between(points, space, points)

    steps *= (level / lengths()[:, None]) ** (0.5 if metric == "sqeuclidean" else 1)
    if not np.allclose(lengths(), level, rtol=1e-3, atol=0):
        raise ValueError(
            f"a point cannot be moved by exactly {level:g} in this metric: use kind='gaussian' or a function"
        )
    return clean + steps


def _disturbed_matrix(distances: Array, kind: Kind, level: float, rng: np.random.Generator) -> Space:
    if callable(kind):
        raise ValueError("a noise function needs coordinates, not a distance matrix")
    changes = (
        rng.normal(size=distances.shape) if kind == "gaussian" else rng.choice([-1.0, 1.0], distances.shape)
    )
    upper = np.triu(np.abs(distances + level * changes), 1)
    return MatrixSpace(upper + upper.T)


class Second(NamedTuple):
    """Point `ours[i]` of the first cloud is point `theirs[i]` of `space` or, without `theirs`, the nearest one."""

    space: Space
    ours: Array
    theirs: Array | None

    @classmethod
    def of(cls, inputs: tuple[Data, Data], first: PointCloud, second: PointCloud, match: str) -> Self:
        if first.metric != second.metric:
            raise ValueError(
                f"the inputs are measured as {first.metric} and as {second.metric}: give metric="
            )
        match = _matching(first, second, match)
        ours = theirs = np.arange(len(first.rows))
        if match == "words":
            a, b = (embedding_of(data, table_metric(first.metric)) for data in inputs)
            assert a is not None and b is not None
            _, ours, theirs, _ = match_words(a, b)
        ours, places = np.unique(first.rows.points[ours], return_index=True)
        if (count := min(len(ours), len(second))) < _FEWEST:
            raise ValueError(
                f"against= needs {_FEWEST} distinct points in both inputs, but they share {count}"
            )
        if match == "nearest":
            return cls(
                first.space.guests(second.given[second.rows.distinct].astype(first.given.dtype)), ours, None
            )
        return cls(second.space, ours, second.rows.points[theirs[places]])

    def halves(self, first: Space, rng: np.random.Generator, work: Work) -> tuple[Array, Space, Array]:
        """A random half of the first cloud's points, half of the second cloud, and the former's partners in it."""
        chosen = _half(len(self.ours), rng)
        kept = self.ours[chosen]
        if self.theirs is not None:
            points, partners = np.unique(self.theirs[chosen], return_inverse=True)
            return kept, self.space.subspace(points), partners
        half = self.space.subspace(_half(len(self.space), rng))
        around = search.surroundings(first.subspace(kept), half, 1, np.inf, np.full(len(kept), -1), work)[0]
        return kept, half, around.members[around.starts[:-1]]


def _half(count: int, rng: np.random.Generator) -> Array:
    return np.sort(rng.permutation(count)[: count // 2])


def _matching(first: PointCloud, second: PointCloud, match: str) -> str:
    """The way of pairing that was asked for, or else the only one that fits."""
    fitting = {
        "words": first.rows.words is not None and second.rows.words is not None,
        "rows": len(first.rows) == len(second.rows),
        "nearest": first.n_features == second.n_features and first.coordinates is not None,
    }
    if checks.choice("match", match, ("auto", *fitting)) == "auto":
        ways = [way for way, fits in fitting.items() if fits]
        if ways == ["rows", "nearest"]:
            raise ValueError(
                "the inputs have the same shape, and not both have words: give match='rows' if each row is the same "
                "item in both, or match='nearest' if they are two samples of one space"
            )
        match = ways[0] if ways else match
    if not fitting.get(match):
        raise ValueError(
            f"match={match!r} cannot pair these inputs: 'words' needs words in both, 'rows' equally many rows, "
            "and 'nearest' the same coordinates"
        )
    return match
