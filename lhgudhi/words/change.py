"""Two embeddings of the same words, compared by their neighbourhoods."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, components, keep_values, owners_of, slices, starts_of, take_rows
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Point
from lhgudhi.data.embedding import Embedding, Vocabulary
from lhgudhi.data.objects import as_embedding
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Vectors
from lhgudhi.experiments.matching import match_words
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.results.base import Findings

ROLES = "kept", "lost", "gained", "scattered"
_ROUNDING = 1e-5  # of a cosine: a neighbour that is only so far beyond a horizon has not left
_WIDEST = 0.1  # the least cosine of a horizon that is divided by
_LEAST_SPREAD = 0.5  # degrees
_FLOOR = 0.01  # added to the neighbours' loss, so that a trifle among still words scores next to nothing


class Moves(NamedTuple):
    """For each point, its neighbours in either space, their angles in both, and their places in `ROLES`."""

    starts: Array
    members: Array
    angles: Array
    roles: Array


class Scores(NamedTuple):
    """A row for each point. `sides` has the scores of the lost side and of the gained one."""

    overlap: Array
    sides: Array
    horizons: Array
    moves: Moves


def _score_changes(a: VectorSpace, b: VectorSpace, k: int, work: Work) -> Scores:
    """Point i is the same word in both spaces, which measure angles."""
    count = len(a)
    found = [search.nearest(space, space, k, np.arange(count), work) for space in (a, b)]
    horizons = np.column_stack([horizon for _, horizon in found])
    keys = [owners_of(around.starts).astype(np.int64) * count + around.members for around, _ in found]
    centres, members = np.divmod(np.unique(np.concatenate(keys)), count)
    angles = np.column_stack([space.between(centres, space, members) for space in (a, b)])

    rims = np.cos(np.radians(horizons))[centres]
    beyond = rims - np.cos(np.radians(angles))
    inside = beyond <= _ROUNDING
    kept = inside.all(axis=1)
    together = csr_array((np.ones(kept.sum(), bool), (centres[kept], members[kept])), (count, count))
    sizes = np.column_stack([np.bincount(centres, column, count) for column in inside.T])
    overlap = np.bincount(centres, kept, count) / sizes.mean(axis=1)

    roles = np.where(kept, ROLES.index("kept"), ROLES.index("scattered")).astype(np.int8)
    losses, usual = np.zeros((2, count, 2))
    for here, role in enumerate(["lost", "gained"]):
        near = inside[:, here]
        gone = np.flatnonzero(near & ~kept)
        # Cosines have less far to fall from a wide horizon. Dividing by its own makes up for that.
        squares = beyond[gone, 1 - here] ** 2 / np.maximum(rims[gone, 1 - here], _WIDEST)
        side = _heaviest(centres[gone], _groups(centres[gone], members[gone], together), squares)
        roles[gone[side]] = ROLES.index(role)
        pairs = centres[gone[side]], members[gone[side]]
        shares = csr_array((squares[side] / sizes[pairs[0], here], pairs), (count, count))
        totals = shares.sum(axis=1)
        losses[:, here] = np.sqrt(totals)
        # Where words are sparse or badly trained, every neighbourhood loses something. The neighbours' loss
        # of the word itself is left out, or a word that moved away would make its own move look usual.
        others = totals[members[near]] - shares[members[near], centres[near]]
        usual[:, here] = np.bincount(centres[near], np.sqrt(others.clip(0)), count) / sizes[:, here]
    usual += _FLOOR
    usual *= _trend(((losses + _FLOOR) / usual).max(axis=1), horizons)[:, None]
    sides = losses / (losses + usual)
    starts = starts_of(np.bincount(centres, minlength=count))
    moves = Moves(starts, members.astype(np.int32), angles.astype(np.float32), roles)
    return Scores(overlap, sides, horizons, moves)


def _trend(ratios: Array, horizons: Array) -> Array:
    """The factor in each ratio that its point's two horizons predict, by least squares on the logarithms."""
    offsets = horizons - horizons.mean(axis=0)
    # Horizons that differ by rounding alone, from point to point or between the spaces, predict nothing.
    ridge = len(ratios) * _LEAST_SPREAD**2 * np.eye(2)
    slopes = np.linalg.solve(offsets.T @ offsets + ridge, offsets.T @ np.log(ratios))
    return np.exp(offsets @ slopes)


def _groups(centres: Array, members: Array, together: csr_array) -> Array:
    """The components that `together` makes of each centre's members. The pairs come sorted."""
    count = together.shape[0]
    labels = np.empty(len(centres), np.int64)
    for band in slices(count, 512):
        first, last = np.searchsorted(centres, [band.start, band.stop])
        if first == last:
            continue
        keys = centres[first:last] * count + members[first:last]
        tails, friends = together[members[first:last]].nonzero()
        wanted = centres[first:last][tails] * count + friends
        heads = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        joined = keys[heads] == wanted
        labels[first:last] = first + components(len(keys), tails[joined].astype(np.int64), heads[joined])
    return labels


def _heaviest(centres: Array, labels: Array, weights: Array) -> Array:
    """Whether each item is in the heaviest group of its centre."""
    order = np.lexsort((-np.bincount(labels, weights)[labels], centres))
    leaders = order[np.unique(centres[order], return_index=True)[1]]
    return np.isin(labels, labels[leaders])


@dataclass(repr=False, eq=False)
class EmbeddingChange(Findings):
    """How the neighbourhood of each shared word differs between two embeddings; see `compare_embeddings`.

    Attributes
    ----------
    words : list of str
        The shared words, in the order and spelling of `a`. The arrays have a row for each.
    overlap : ndarray
        The share of a word's neighbours that it has in both embeddings.
    change : ndarray
        From 0 to 1: the weight of the side that it lost or gained, against what is usual among its neighbours.
        About 0.5 is usual between independent models.
    horizons : ndarray of shape (n, 2)
        The angle to its last neighbour in `a` and in `b`, in degrees.
    matched : dict of str to int
        The rows `in_a` and `in_b`; the words paired `as_written`, `by_alias` and `by_case`; and the
        `ambiguous` ones, which were left out.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> words = lh.load_embedding("sample:words", limit=300)
    >>> list(lh.compare_embeddings(words, words, 10).to_frame())
    ['change', 'side', 'overlap', 'horizon_a', 'horizon_b']
    """

    _rows: Rows
    _scores: Scores
    matched: dict[str, int]
    parameters: dict[str, Any]
    metric_ = "angular"

    def __post_init__(self) -> None:
        points = self._rows.points
        self.words, self.change = self._rows.words, self._scores.sides.max(axis=1)[points]
        self.overlap, self.horizons = self._scores.overlap[points], self._scores.horizons[points]

    def neighbors(self, word: Point) -> pd.DataFrame:
        """A word's neighbours in either embedding, nearest first, with `angle_a`, `angle_b` and `role`.

        A role is "kept", "lost", "gained", or "scattered": a neighbour in one embedding only, but no part of a side.
        """
        moves: Moves = self._scores.moves
        point = self._rows.points[self._rows.index(word)]
        places = np.arange(*moves.starts[point : point + 2])
        places = places[np.argsort(moves.angles[places].min(axis=1), kind="stable")]
        columns = dict(zip(["angle_a", "angle_b"], moves.angles[places].T))
        columns["role"] = np.array(ROLES)[moves.roles[places]]
        return self._rows.frame(columns, self._rows.distinct[moves.members[places]])

    def sides(self, word: Point) -> dict[str, list[str]]:
        """A word's neighbours, nearest first: the side "lost" from `a`, the one "gained" in `b`, and those "kept".

        `result[word]["side"]` tells which of the first two gives the word its `change`.
        """
        roles = self.neighbors(word)["role"]
        return {role: roles.index[roles == role].tolist() for role in ("lost", "gained", "kept")}

    def top(self, count: int = 20, n_words: int = 4) -> pd.DataFrame:
        """The words that changed most, with the first `n_words` of each side. Twins and unchanged words are left out."""
        count, n_words = checks.integer("count", count, 0), checks.integer("n_words", n_words, 1)
        change, distinct = self.change, self._rows.distinct
        changed = distinct[change[distinct] > 0]
        rows = changed[np.argsort(-change[changed], kind="stable")[:count]]
        columns = self._columns()
        frame = self._rows.frame({name: columns[name][rows] for name in ("change", "overlap", "side")}, rows)
        sides = [self.sides(row) for row in rows]
        for role in "lost", "gained", "kept":
            frame[role] = [", ".join(side[role][:n_words]) for side in sides]
        return frame

    def headline(self) -> str:
        found = self.matched
        notes = {"by_alias": "by an alias", "by_case": "in another case", "ambiguous": "more are ambiguous"}
        how = "".join(f"; {found[kind]:,} {note}" for kind, note in notes.items() if found[kind])
        return (
            f"{len(self.words):,} words matched (of {found['in_a']:,} and {found['in_b']:,}{how}), "
            f"which keep {self.overlap.mean():.0%} of their {self.parameters['n_neighbors']} neighbours"
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        top = self.top().round(3)
        return {"The words that changed most": top} if len(top) else {}

    def _columns(self) -> dict[str, Array]:
        lost, gained = self._scores.sides[self._rows.points].T
        side = np.select([gained > lost, lost > 0], ["gained", "lost"], "none")
        horizons = dict(zip(["horizon_a", "horizon_b"], self.horizons.T))
        return {"change": self.change, "side": side, "overlap": self.overlap} | horizons

    def _record(self, row: int) -> dict[str, Any]:
        return {name: column[row].item() for name, column in self._columns().items()} | self.sides(row)


def side_rows(found: EmbeddingChange) -> dict[str, tuple[Array, Array]]:
    """The "lost", "gained" and "kept" of every word, stored flat: where each word's rows begin, and the rows."""
    moves, rows, sides = found._scores.moves, found.rows, {}
    order = np.lexsort((moves.angles.min(axis=1), owners_of(moves.starts)))
    for role in "lost", "gained", "kept":
        here = moves.roles[order] == ROLES.index(role)
        starts, places = take_rows(keep_values(moves.starts, here), rows.points)
        sides[role] = starts, rows.distinct[moves.members[order][here][places]]
    return sides


def compare_embeddings(
    a: Vectors,
    b: Vectors,
    n_neighbors: int = 50,
    *,
    center: bool = True,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> EmbeddingChange:
    """Find the words whose neighbourhoods lose or gain a whole side from `a` to `b`.

    Only the shared words are used, and only angles within each embedding, so the two may differ in their
    axes and dimensions.

    Parameters
    ----------
    a, b : Embedding, or any vectors with words
        Two models, or two periods of a corpus.
    n_neighbors : int, default=50
        The size of a neighbourhood. There must be more than twice as many shared words.
    center : bool, default=True
        Apply `Embedding.centered` to the shared words of each.
    n_jobs : int, optional
        Threads for the search; -1 is every core.
    verbose : bool, default=False
        Show progress bars.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> a = lh.load_embedding("sample:words", limit=300)
    >>> mirrored = lh.Embedding(a.words, a.vectors[:, ::-1])
    >>> float(lh.compare_embeddings(a, mirrored, 10).change.max())
    0.0
    """
    k, work = checks.integer("n_neighbors", n_neighbors, 1), Work(n_jobs=n_jobs, verbose=verbose)
    checks.choice("center", center, (True, False))
    first, second = _with_words("a", a), _with_words("b", b)
    matching = match_words(first, second)
    _check_enough(len(matching.words), "words", k, first, second)
    shared = [
        Embedding(matching.words, whole.vectors[rows], copy=False)
        for whole, rows in [(first, matching.a), (second, matching.b)]
    ]
    metadata = None if first.metadata is None else first.metadata.iloc[matching.a].reset_index(drop=True)
    rows = Rows(_common_twins(shared), Vocabulary(matching.words), metadata=metadata)
    _check_enough(len(rows.distinct), "distinct vectors", k, first, second)
    vectors = [words.vectors[rows.distinct] for words in shared]
    if center:  # in single precision, the principal axes of a rotated copy would differ by more than rounding
        names = [matching.words[row] for row in rows.distinct]
        vectors = [
            Embedding(names, own.astype(float), copy=False).centered().vectors.astype("f") for own in vectors
        ]
    space_a, space_b = (VectorSpace(own, "angular") for own in vectors)
    scores = _score_changes(space_a, space_b, k, work)
    return EmbeddingChange(rows, scores, matching.counts, {"n_neighbors": k, "center": center})


def _with_words(name: str, X: Vectors) -> Embedding:
    if isinstance(X, str):
        raise TypeError(f"{name} must be an embedding, not text: read it with load_embedding({X!r})")
    embedding = as_embedding(X)
    if embedding.words is None:
        raise ValueError(
            f"{name} has no words, by which rows are matched; name them with Embedding(words, vectors)"
        )
    return embedding


def _check_enough(count: int, what: str, k: int, a: Embedding, b: Embedding) -> None:
    if count <= 2 * k:
        advice = "lower n_neighbors" if count > 2 else f"one begins {a.words[:3]}, the other {b.words[:3]}"
        raise ValueError(
            f"the embeddings share {count:,} {what}, but {k} neighbours need more than {2 * k:,}: {advice}"
        )


def _common_twins(embeddings: list[Embedding]) -> Array:
    """For each word, the first that is its twin in both. Twins in only one have moved apart, and both count."""
    twins = np.column_stack([read_cloud(words, "angular").rows.representatives for words in embeddings])
    _, first, groups = np.unique(twins, axis=0, return_index=True, return_inverse=True)
    return first[groups.ravel()]
