"""Candidates for a word's senses, read off the components of its neighbourhood, and sentences tagged with them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lhgudhi._runtime import checks, cluster
from lhgudhi._runtime.archive import storable
from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work, one_blas_thread
from lhgudhi.data.embedding import Embedding, UnknownWord
from lhgudhi.data.objects import embedding_of
from lhgudhi.data.reading import read_cloud
from lhgudhi.results.base import Result
from lhgudhi.words.senses import contexts
from lhgudhi.words.senses.graph import Candidate, SenseGraph, centred_directions
from lhgudhi.words.senses.sentences import forms, token_lists

if TYPE_CHECKING:
    import pandas as pd

_SMALL = 2000  # words below which a vocabulary has no stable mean, components or neighbour graph


@storable("Sense")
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


@storable("WordSenses")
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

    Attributes
    ----------
    embedding_ : Embedding
        The words in use, with their preprocessed vectors.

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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Prepare an embedding, whose words come most frequent first unless it has counts."""
        work, most = self._work(), checks.integer("n_words", self.n_words, 2)
        checks.integer("n_senses", self.n_senses, 1, 1000)
        words = embedding_of(X)
        if words is None or words.words is None:
            raise TypeError("senses need words: give an Embedding, gensim vectors, a mapping or a DataFrame")
        words = words.take(np.sort(np.argsort(words.ranks)[:most])) if len(words) > most else words
        preprocess = checks.choice("preprocess", self.preprocess, ("auto", True, False))
        preprocess = len(words) >= _SMALL if preprocess == "auto" else preprocess
        filtration = checks.choice("filtration", self.filtration, ("auto", "mutual", "link"))
        filtration = ("mutual" if preprocess else "link") if filtration == "auto" else filtration
        cloud = read_cloud(words, "angular")
        if preprocess:
            vectors = centred_directions(cloud)[cloud.rows.points]
            words = Embedding(words.words, vectors, words.counts, words.aliases, copy=False)
            cloud = read_cloud(words, "angular")
        if len(cloud) < 2:
            raise ValueError("senses need at least two distinct vectors")
        usual = 200 if filtration == "link" else int(np.clip(len(cloud) // 20, 50, 500))
        k = usual if checks.is_auto(self.n_neighbors) else self.n_neighbors
        k = min(checks.integer("n_neighbors", k, 1, 4000), len(cloud) - 1)
        with cluster.one_shipment():
            self._graph = SenseGraph.build(cloud, filtration == "mutual", k, self.n_senses, work)
        # Set last, so that a refused fit leaves the model as it was.
        self.preprocess_, self.filtration_, self.n_neighbors_ = preprocess, filtration, k
        self.embedding_, self._rows = words, cloud.rows
        self._weights = contexts.word_weights(words)
        self._edited: dict[int, list[Sense]] = {}
        self._found: dict[int, list[Sense]] = {}
        return self

    def _work(self) -> Work:
        return Work(n_jobs=self.n_jobs, verbose=bool(self.verbose))

    def __contains__(self, word: object) -> bool:
        self._check_ready()
        vocabulary = self.embedding_.vocabulary
        return isinstance(word, str) and vocabulary is not None and vocabulary.get(word) is not None

    def _row(self, word: str | int) -> int:
        self._check_ready()
        try:
            return self._rows.index(word)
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
        return contexts.unit_rows(weights @ contexts.unit_rows(self.embedding_.vectors[rows])).astype(
            np.float32
        )

    def disambiguate(
        self, word: str, sentences: Any, refine: bool = False, *, return_scores: bool = False
    ) -> Any:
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
        senses, name = self.senses(word), self._rows.name(self._row(word))
        own = forms(name) | forms(word if isinstance(word, str) else name)
        centre = contexts.unit_rows(self.embedding_.vectors[self._row(word)])
        vectors = contexts.sentence_vectors(
            token_lists(sentences, own), own, centre, self.embedding_, self._weights
        )
        scores = contexts.sense_scores(
            vectors, np.reshape([s.vector for s in senses], (-1, len(centre))), centre, refine
        )
        labels = np.nan_to_num(np.column_stack([np.full(len(scores), -2), scores]), nan=-3).argmax(axis=1) - 1
        return (labels, scores) if return_scores else labels

    def _place(self, senses: list[Sense], sense: int | str) -> int:
        names = [candidate.name for candidate in senses]
        if not names:
            raise ValueError("the word has no senses: all its neighbours are forms of itself")
        if isinstance(sense, str):
            return names.index(checks.choice("the sense", sense, tuple(names)))
        return checks.integer("the sense", sense, 0, len(senses) - 1)

    def rename(self, word: str, sense: int | str, name: str) -> Self:
        """Give one sense, known by its index or its name, a name of your own."""
        senses = self.senses(word)
        place = self._place(senses, sense)
        if (
            not isinstance(name, str)
            or not name.strip()
            or name.isdecimal()
            or any(s.name == name for s in senses[:place] + senses[place + 1 :])
        ):
            raise ValueError(
                f"a sense's name must be text that is no number and that no other sense of the word has, not {name!r}"
            )
        senses[place] = senses[place]._replace(name=name)
        self._edited[self._row(word)] = senses
        return self

    def merge(self, word: str, senses: Any) -> Self:
        """Make several senses one, which keeps the place, name and bar of the earliest. Later ones move up."""
        found = self.senses(word)
        listed = np.iterable(senses) and not isinstance(senses, str)
        places = sorted({self._place(found, sense) for sense in senses}) if listed else []
        if len(places) < 2:
            raise ValueError(f"merging needs a list of at least two different senses, not {senses!r}")
        parts, vectors = [found[place] for place in places], self.embedding_.vectors
        rows, weights = (
            self._rows.indices([w for s in parts for w in s.words]),
            np.concatenate([s.weights for s in parts]),
        )
        order = np.argsort(-(contexts.unit_rows(vectors[rows]) @ vectors[self._row(word)]), kind="stable")
        words, core = [self._rows.name(row) for row in rows[order]], [w for s in parts for w in s.core]
        found[places[0]] = parts[0]._replace(
            words=words, vector=self._direction(rows, weights), core=core, weights=weights[order]
        )
        kept = [sense for place, sense in enumerate(found) if place not in places[1:]]
        self._edited[self._row(word)] = [
            s._replace(name=str(n)) if s.name.isdecimal() else s for n, s in enumerate(kept)
        ]
        return self

    def _chosen(self, words: Any) -> list[tuple[str, Sense]]:
        self._check_ready()
        rows = np.array(list(dict.fromkeys(self._rows.indices(words).tolist())), int)
        found = (senses for part in slices(len(rows), 256) for senses in self._graph.candidates(rows[part]))
        return [
            (self._rows.name(row), s)
            for row, c in zip(rows, found)
            for s in self._edited.get(row) or self._named(c)
        ]

    def to_keyed_vectors(self, words: Any = None) -> Any:
        """The senses of some words, or of all, as gensim `KeyedVectors` with keys such as "mole#0"."""
        from gensim.models import KeyedVectors

        chosen = self._chosen(words)
        keyed = KeyedVectors(self.embedding_.vectors.shape[1])
        if chosen:
            keyed.add_vectors(
                [f"{word}#{sense.name}" for word, sense in chosen], [sense.vector for _, sense in chosen]
            )
        return keyed

    def to_frame(self, words: Any = None) -> "pd.DataFrame":
        """A row for each sense of some words, or of all."""
        import pandas as pd

        rows = [
            (w, s.name, *s.bar, " – ".join(s.edge or ()), len(s.words), ", ".join(s.words))
            for w, s in self._chosen(words)
        ]
        return pd.DataFrame(
            rows, columns=["word", "sense", "birth", "death", "ended_by", "size", "words"]
        ).set_index("word")

    def _leading_rows(self, count: int) -> Array:
        """For every word and sense, the rows of its nearest words, padded with -1. Edits are not applied."""
        blocks = [(band, count) for band in slices(len(self._rows), 256)]
        found = self._work().map("Finding senses", SenseGraph.leading_rows, self._graph, blocks, len(blocks))
        return np.concatenate(list(found))

    def _check_ready(self) -> None:
        check_is_fitted(self)

    def _parameters(self) -> dict[str, Any]:
        return self.get_params()

    def _state(self) -> dict[str, Any]:
        return vars(self) | {"_found": {}}

    def _record(self, row: int) -> dict[str, Any]:
        return {sense.name: sense for sense in self.senses(row)}

    def headline(self) -> str:
        method = f"the {self.filtration_} filtration on {self.n_neighbors_} neighbours"
        return f"up to {self.n_senses} senses for {len(self._rows):,} words, by {method}"
