"""Candidates for a word's senses, read off the components of its neighbourhood, and sentences tagged with them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from lhgudhi._runtime import checks, cluster
from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work, one_blas_thread
from lhgudhi._runtime.types import Points
from lhgudhi.data.embedding import Embedding, UnknownWord
from lhgudhi.data.objects import as_embedding
from lhgudhi.data.reading import read_cloud
from lhgudhi.data.rows import Rows
from lhgudhi.data.types import Vectors
from lhgudhi.results.base import Result
from lhgudhi.words.senses import editing
from lhgudhi.words.senses.graph import Candidate, SenseGraph
from lhgudhi.words.senses.sentences import (
    chosen_language,
    sense_scores,
    sentence_vectors,
    unit_rows,
    word_weights,
)
from lhgudhi.words.senses.uses import Sentences

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_SMALL = 2000  # words below which a vocabulary has no stable mean, components or neighbour graph


class Sense(NamedTuple):
    """One candidate for a sense of a word.

    Attributes
    ----------
    name : str
        Its index, until it is renamed.
    words : list of str
        Nearest first.
    vector : array
        Their weighted mean direction, in the space of `WordSenses.embedding_`.
    bar : (float, float)
        The birth and death of its component, in degrees. Death is inf if it never joins an older one.
    edge : (str, str) or None
        The edge that ended the bar.
    core : list of str
        The words of the component itself. In the mutual filtration, the other near neighbours then join it.
    weights : array
        The weight of each word in the vector.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> model = lh.WordSenses(n_senses=2).fit(lh.load_embedding("sample:bank"))
    >>> model.senses("bank")[1].words[:2]
    ['river', 'shore']
    """

    name: str
    words: list[str]
    vector: Array
    bar: tuple[float, float]
    edge: tuple[str, str] | None
    core: list[str]
    weights: Array

    def __repr__(self) -> str:
        more = f", … ({len(self.words)} words)" if len(self.words) > 6 else ""
        return f"Sense({self.name!r}, [{self.bar[0]:.1f}°, {self.bar[1]:.1f}°): {', '.join(self.words[:6])}{more})"


@dataclass(repr=False, eq=False)
class WordSenses(Result, BaseEstimator):
    """Lists candidates for the senses of words, and tags sentences with them.

    The neighbours of a word enter a filtration, nearest first. Its oldest component, and those that hold the
    most words for longest, are the candidates. Their number is a setting, not a finding: a word with one
    meaning gets several facets of it. Memory grows with the vocabulary.

    Parameters
    ----------
    n_senses : int, default=4
        The most candidates for a word.
    preprocess : bool or "auto", default="auto"
        Centre the unit vectors and remove their first three principal components. "auto" does so from 2,000
        words on.
    filtration : "mutual", "link" or "auto", default="auto"
        "link" is the Rips link of the paper. "mutual" is not a link: it joins words that are among each
        other's nearest in the vocabulary, and lets each enter at the mean angle of itself and its nearest.
        "auto" is "mutual" with preprocessing and "link" without.
    n_neighbors : int or "auto", default="auto"
        "auto" is 200 for "link" and 500 for "mutual", or a twentieth of a smaller vocabulary (at least 50).
    n_words : int, default=50,000
        Only the most frequent words are used.
    n_jobs : int, optional
        Threads, as for `Estimator`.
    verbose : bool, default=False
    language : str, default="auto"
        An ISO 639 code, for stop words and inflections. "auto" reads it off the stop words among the most
        frequent words. For a language without a dictionary, only the word as written is a form of it.

    Attributes
    ----------
    embedding_ : Embedding
        The words in use, with their preprocessed vectors.
    language_ : str
        The language in use; "und" if it is unknown.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> model = lh.WordSenses(n_senses=2).fit(lh.load_embedding("sample:bank"))
    >>> model.senses("bank")[1].words[:3]
    ['river', 'shore', 'creek']
    >>> model.disambiguate("bank", ["a loan from the bank", "the bank of the creek"]).tolist()
    [0, 1]
    """

    n_senses: int = 4
    preprocess: bool | str = "auto"
    filtration: str = "auto"
    n_neighbors: int | str = "auto"
    n_words: int = 50_000
    n_jobs: int | None = None
    verbose: bool = False
    language: str = "auto"

    def fit(self, X: Vectors, y: object = None) -> Self:
        """Prepare an embedding, whose words come most frequent first unless it has counts."""
        work = Work(n_jobs=self.n_jobs, verbose=bool(self.verbose))
        most = checks.integer("n_words", self.n_words, 2)
        checks.integer("n_senses", self.n_senses, 1, 1000)
        words = as_embedding(X)
        if words.words is None:
            raise TypeError("senses need words: give an Embedding, gensim vectors, a mapping or a DataFrame")
        words = words.take(np.sort(np.argsort(words.ranks)[:most])) if len(words) > most else words
        language = chosen_language(self.language, words)
        preprocess = checks.choice("preprocess", self.preprocess, ("auto", True, False))
        preprocess = len(words) >= _SMALL if preprocess == "auto" else preprocess
        filtration = checks.choice("filtration", self.filtration, ("auto", "mutual", "link"))
        filtration = ("mutual" if preprocess else "link") if filtration == "auto" else filtration
        cloud = read_cloud(words, "angular")
        if preprocess:
            vectors = _centred(words, cloud.rows)
            words = Embedding(words.words, vectors, words.counts, words.aliases, copy=False)
            cloud = read_cloud(words, "angular")
        if len(cloud) < 2:
            raise ValueError("senses need at least two distinct vectors")
        usual = 200 if filtration == "link" else int(np.clip(len(cloud) // 20, 50, 500))
        k = usual if checks.is_auto(self.n_neighbors) else self.n_neighbors
        k = min(checks.integer("n_neighbors", k, 1, 4000), len(cloud) - 1)
        with cluster.one_shipment():
            self._graph = SenseGraph.build(cloud, filtration == "mutual", k, self.n_senses, language, work)
        # Set last, so that a refused fit leaves the model as it was.
        self.preprocess_, self.filtration_, self.n_neighbors_ = preprocess, filtration, k
        self.embedding_, self._rows, self.language_ = words, cloud.rows, language
        self._weights = word_weights(words, self._graph.lexicon)
        self._edited: dict[int, list[Sense]] = {}
        self._found: dict[int, list[Sense]] = {}
        return self

    def __contains__(self, word: object) -> bool:
        vocabulary = self.rows.vocabulary
        return isinstance(word, str) and vocabulary is not None and bool(vocabulary.all_rows(word))

    def _row(self, word: str | int) -> int:
        try:
            return self.rows.index(word)
        except UnknownWord as fault:
            cut = " (only the first n_words are used)" * (len(self._rows) == self.n_words)
            raise UnknownWord(f"{fault}{cut}") from None

    def senses(self, word: str | int) -> list[Sense]:
        """The candidates: first the oldest component, then the others by their area."""
        row = self._row(word)
        if row not in self._edited and row not in self._found:
            if len(self._found) > 20_000:
                self._found.clear()
            with one_blas_thread():
                self._found[row] = self._named(next(self._graph.candidates(np.array([row]))))
        return list(self._edited.get(row) or self._found[row])

    def _named(self, candidates: list[Candidate]) -> list[Sense]:
        words, senses = self.embedding_.words, []
        for number, (rows, weights, core, bar, edge) in enumerate(candidates):
            members, branch = ([words[row] for row in part.tolist()] for part in (rows, rows[core]))
            ends = None if edge is None else (words[edge[0]], words[edge[1]])
            senses.append(
                Sense(str(number), members, self._direction(rows, weights), bar, ends, branch, weights)
            )
        return senses

    def _direction(self, rows: Array, weights: Array) -> Array:
        total = weights @ unit_rows(self.embedding_.vectors[rows])
        return unit_rows(total).astype(np.float32)

    def disambiguate(
        self, word: str, sentences: Sentences, refine: bool = False, *, return_scores: bool = False
    ) -> Array | tuple[Array, Array]:
        """The index of the word's sense in each sentence, or -1 where no context word is known.

        Parameters
        ----------
        sentences : str, list of tokens, spaCy Doc or Span, or a list of those
            A list of strings is one sentence if none has a space and one is a form of the word.
        refine : bool, default=False
            Adapt the senses to these sentences by spherical k-means, merging those that become alike. It
            needs dozens of sentences, and changes nothing in the model.
        return_scores : bool, default=False
            Also return each sentence's score for each sense, a cosine (plus, when refining, a small
            term for the sense's share): NaN without context, or for a sense that refining dropped.
        """
        senses, row = self.senses(word), self._row(word)
        name, lexicon = self.embedding_.words[row], self._graph.lexicon
        own = lexicon.forms(name) | lexicon.forms(word if isinstance(word, str) else name)
        centre = unit_rows(self.embedding_.vectors[row])
        vectors = sentence_vectors(sentences, own, centre, self.embedding_, self._weights, lexicon)
        directions = np.reshape([sense.vector for sense in senses], (-1, len(centre)))
        scores = sense_scores(vectors, directions, centre, refine)
        # A first column stands for "no sense": it loses to every score, and beats only NaN.
        choices = np.column_stack([np.full(len(scores), -2), scores])
        labels = np.nan_to_num(choices, nan=-3).argmax(axis=1) - 1
        return (labels, scores) if return_scores else labels

    def rename(self, word: str, sense: int | str, name: str) -> Self:
        """Give one sense, known by its index or its name, a name of your own."""
        senses = self.senses(word)
        place = editing.place_to_rename([other.name for other in senses], sense, name)
        senses[place] = senses[place]._replace(name=name)
        self._edited[self._row(word)] = senses
        return self

    def merge(self, word: str, senses: Iterable[int | str]) -> Self:
        """Make several senses one, which keeps the place, name and bar of the earliest. Later ones move up."""
        found = self.senses(word)
        places = editing.places_to_merge([sense.name for sense in found], senses)
        parts, vectors = [found[place] for place in places], self.embedding_.vectors
        rows = self._rows.indices([member for part in parts for member in part.words])
        weights = np.concatenate([part.weights for part in parts])
        likeness = unit_rows(vectors[rows]) @ vectors[self._row(word)]
        order = np.argsort(-likeness, kind="stable")
        words = [self.embedding_.words[row] for row in rows[order]]
        core = [member for part in parts for member in part.core]
        found[places[0]] = parts[0]._replace(
            words=words, vector=self._direction(rows, weights), core=core, weights=weights[order]
        )
        kept = [sense for place, sense in enumerate(found) if place not in places[1:]]
        names = editing.renumbered([sense.name for sense in kept])
        self._edited[self._row(word)] = [sense._replace(name=name) for sense, name in zip(kept, names)]
        return self

    def _chosen(self, words: Points | None) -> list[tuple[str, Sense]]:
        rows = np.array(list(dict.fromkeys(self.rows.indices(words).tolist())), int)
        found = (senses for part in slices(len(rows), 256) for senses in self._graph.candidates(rows[part]))
        return [
            (self.embedding_.words[row], sense)
            for row, candidates in zip(rows, found)
            for sense in self._edited.get(row) or self._named(candidates)
        ]

    def neighborhood(self, word: str, n_words: int = 12) -> tuple[list[str], Array, Array]:
        """The nearest `n_words` of each sense, taken in turns; the sense of each; and their edges, as pairs of places."""
        senses, count = self.senses(word), checks.integer("n_words", n_words, 1, 100)
        ranked = sorted(
            (place, number, name)
            for number, sense in enumerate(senses)
            for place, name in enumerate(sense.words[:count])
        )
        names = [name for _, _, name in ranked]
        labels = np.array([number for _, number, _ in ranked], int)
        return names, labels, self._graph.edges_among(self._row(word), self._rows.indices(names))

    def to_keyed_vectors(self, words: Points | None = None) -> "KeyedVectors":
        """The senses of some words, or of all, as gensim `KeyedVectors` with keys such as "mole#0"."""
        from gensim.models import KeyedVectors

        chosen = self._chosen(words)
        keyed = KeyedVectors(self.embedding_.vectors.shape[1])
        if chosen:
            keyed.add_vectors(
                [f"{word}#{sense.name}" for word, sense in chosen], [sense.vector for _, sense in chosen]
            )
        return keyed

    def to_frame(self, words: Points | None = None) -> pd.DataFrame:
        """A row for each sense of some words, or of all, indexed by word."""
        rows = [
            (w, s.name, *s.bar, " – ".join(s.edge or ()), len(s.words), ", ".join(s.words))
            for w, s in self._chosen(words)
        ]
        return pd.DataFrame(
            rows, columns=["word", "sense", "birth", "death", "ended_by", "size", "words"]
        ).set_index("word")

    def _record(self, row: int) -> dict[str, Sense]:
        return {sense.name: sense for sense in self.senses(row)}

    def headline(self) -> str:
        method = f"the {self.filtration_} filtration on {self.n_neighbors_} neighbours"
        return f"up to {self.n_senses} senses for {len(self._rows):,} words, by {method}"


def _centred(words: Embedding, rows: Rows) -> Array:
    """Twins count once, and stay exactly equal."""
    try:
        return words.take(rows.distinct).centered().vectors.astype(np.float32, copy=False)[rows.points]
    except ValueError as fault:
        raise ValueError(f"{fault}; say preprocess=False") from None
