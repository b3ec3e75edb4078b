"""The senses of a word in the user's own text, from a language model's vector for each use."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, FilePath
from lhgudhi.data.rows import Rows
from lhgudhi.geometry.principal import principal_coordinates
from lhgudhi.results.base import Result
from lhgudhi.words.senses import editing, naming
from lhgudhi.words.senses.calibration import calibration_of
from lhgudhi.words.senses.encoder import Encoded, load_encoder
from lhgudhi.words.senses.induction import LEAST_PIECE, Features, SenseTree, own_scale
from lhgudhi.words.senses.language import forms, language_code, stop_words
from lhgudhi.words.senses.reading import as_uses, is_vectors, read
from lhgudhi.words.senses.shifts import group_codes, shift_of
from lhgudhi.words.senses.uses import Sentences, Spans, Uses, Word, as_texts, find_uses, is_list, uses_at

if TYPE_CHECKING:
    import pandas as pd

FEWEST_USES = 2 * LEAST_PIECE
_EXAMPLES, _EXCERPT = 5, 150  # characters on either side of an example
_NAMED_FROM = 2000  # uses


class ContextSense(NamedTuple):
    """One sense of a word in a text.

    Attributes
    ----------
    name : str
        Its most telling words, or else its index, until it is renamed.
    size, share : int, float
        Of the word's uses.
    examples : list of str
        Its most typical sentences, cut around the word if they are long.
    bar : (float, float)
        From 0 to the scale at which it joins a larger sense.
    words : list of str
        What the model would put in the word's place here, and not in the other senses.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3).senses_[1].bar
    (0.0, 1.0)
    """

    name: str
    size: int
    share: float
    examples: list[str]
    bar: tuple[float, float]
    words: list[str]


@dataclass(repr=False, eq=False)
class ContextualSenses(Result, BaseEstimator):
    """Finds the senses of a word in sentences, with their number and names.

    A language model gives each use a vector. The uses fall into a dozen pieces, which merge as the scale grows,
    and the senses are the bars that are alive at `scale`. Memory grows with the uses.

    Parameters
    ----------
    model : str or path, default="google-bert/bert-base-uncased"
        A masked language model on the Hugging Face hub, or a folder. Its own code is never run.
    scale : float or "auto", default="auto"
        Higher gives fewer senses. "auto" is calibrated on the model, or for vectors on those.
    language : str, default="en"
        An ISO 639 code, for the word's inflections and for stop words.
    n_jobs : int, optional
    verbose : bool, default=False

    Attributes
    ----------
    labels_ : int array
        For each sentence, the sense of its first use, or -1 if it lacks the word. For vectors, that of each.
    use_labels_ : int array
        The sense of every use. `to_frame` tells where each stands.
    senses_ : list of ContextSense
        Largest first.
    n_senses_ : int
    word_ : str or None
    forms_ : list of str or None
        The exact forms, if `word` was a list. `word_` is then the first.
    scale_ : float
    bars_ : array of shape (pieces, 2)
    positions_ : array of shape (uses, 2)
        The uses' first two principal coordinates.
    shares_ : DataFrame
        With `groups`: each sense's share of each group's uses.
    shift_ : float
        With `groups`: from 0, if the shares differ only by chance, to 1, if no two groups share a sense.

    Examples
    --------
    >>> import lhgudhi as lh
    >>> lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3).labels_.tolist()
    [0, 0, 0, 0, 1, 1, 1]
    """

    model: FilePath = "google-bert/bert-base-uncased"
    scale: float | Auto = "auto"
    language: str = "en"
    n_jobs: int | None = None
    verbose: bool = False

    def fit(
        self,
        X: Sentences | Array,
        y: object = None,
        *,
        word: Word | None = None,
        spans: Spans | None = None,
        groups: Iterable[object] | None = None,
    ) -> Self:
        """Find the senses in sentences, or in a vector for each use.

        `word` is found with its inflections; a list gives its exact forms. Or `spans` holds for each sentence the
        character offsets (start, end) of a use, a list of those, or None. `groups` holds each sentence's period,
        author or corpus.

        Returns
        -------
        self

        Examples
        --------
        >>> import lhgudhi as lh
        >>> model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
        >>> model.n_senses_
        2
        """
        work = self._work()
        if is_vectors(X):
            if spans is not None:
                raise ValueError("spans are for sentences; a row of vectors is one use already")
            return self._fit(*as_uses(X), word, groups, False)
        if isinstance(y, str):
            raise TypeError(f"give the word by keyword: fit(sentences, word={y!r})")
        uses = self._uses(as_texts(X), word, spans)
        _check_count(len(uses.rows), word)  # before the model is loaded
        groups = _checked_groups(groups, len(uses.texts))
        [encoded] = read(load_encoder(self.model), [uses], [_base(word)], work)
        return self._fit(uses, encoded, word, groups, True)

    def fit_uses(self, uses: dict[str, Uses], groups: Iterable[object] | None = None) -> dict[str, Self]:
        """A fitted copy for each word. Each text is encoded once for all.

        `uses` maps a word to its `Uses`, all in one list of texts. `senses_in_text` finds those and calls this.

        Returns
        -------
        dict
            A `ContextualSenses` for each word. This model stays unfitted.

        Examples
        --------
        >>> import lhgudhi as lh
        >>> from lhgudhi.words.senses.uses import find_uses
        >>> texts = ["The mole dug into the bank.", "A bank hired the mole."] * 3
        >>> uses = {word: find_uses(texts, word) for word in ["bank", "mole"]}
        >>> list(lh.ContextualSenses().fit_uses(uses))  # doctest: +SKIP
        ['bank', 'mole']
        """
        work = self._work()
        for word, found in uses.items():
            _check_count(len(found.rows), word)
            groups = _checked_groups(groups, len(found.texts))
        encoded = read(load_encoder(self.model), list(uses.values()), list(uses), work) if uses else []
        return {
            word: clone(self)._fit(uses[word], own, word, groups, True) for word, own in zip(uses, encoded)
        }

    def _work(self) -> Work:
        checks.auto_or_number("scale", self.scale)
        language_code(self.language)
        return Work(n_jobs=self.n_jobs, verbose=bool(self.verbose))

    def _uses(self, texts: list[str], word: Word | None, spans: Spans | None) -> Uses:
        if spans is not None:
            return uses_at(texts, spans)
        if word is None:
            raise ValueError("say which word to look for with word=, or where it stands with spans=")
        return find_uses(texts, word, self.language)

    def _fit(
        self, uses: Uses, encoded: Encoded, word: Word | None, groups: Iterable[object] | None, read: bool
    ) -> Self:
        _check_count(len(uses.rows), word)
        self._groups = None if groups is None else group_codes(groups, len(uses.texts))
        self._calibration = calibration_of(load_encoder(self.model)) if read else None
        self._tokens = np.unique(encoded.predictions)
        self._word = word if word is None or isinstance(word, str) else list(word)
        features = self._features(encoded)
        self._tree = SenseTree.of(features)
        self._products = features @ self._tree.sums.T
        self.scale_ = self._chosen_scale()
        # Only the texts with a use are kept, as a corpus may be far larger.
        used = set(uses.rows.tolist())
        texts = [text if row in used else "" for row, text in enumerate(uses.texts)]
        self._uses_in = uses._replace(texts=texts)
        self._rows = Rows(np.arange(len(texts)))
        self.positions_ = principal_coordinates(encoded.states, 2)
        self._senses_of = self._numbered(self.scale_)
        self._words = self._telling_words(encoded) if read else [[] for _ in range(self.n_senses_)]
        self._names = [naming.name_of(words, number) for number, words in enumerate(self._words)]
        return self

    def _chosen_scale(self) -> float:
        if not isinstance(self.scale, str):
            return float(self.scale)
        return own_scale(self._tree) if self._calibration is None else self._calibration.scale(self._tree)

    def _features(self, encoded: Encoded) -> Features:
        if self._calibration is None:
            return encoded.states
        return self._calibration.features(encoded, self._tokens)

    def _numbered(self, scale: float) -> Array:
        """For each group of pieces at a scale, its number by falling size, or -1 if it draws no use."""
        groups = self._tree.groups(scale)
        nearest = self._tree.nearness(self._products, groups).argmax(axis=1)
        sizes = np.bincount(nearest, minlength=groups.max() + 1)
        return np.where(sizes > 0, np.argsort(np.argsort(-sizes, kind="stable")), -1)

    def _labelled(self, products: Array, scale: float, senses_of: Array) -> tuple[Array, Array]:
        """The sense of each use, and by how much it beats the other senses."""
        nearness = self._tree.nearness(products, self._tree.groups(scale))
        nearness[:, senses_of < 0] = -1
        labels = senses_of[nearness.argmax(axis=1)]
        rivals = np.where(labels[:, None] == senses_of, 0, nearness).max(axis=1)
        return labels, nearness.max(axis=1) - rivals / 2

    def _telling_words(self, encoded: Encoded) -> list[list[str]]:
        labels, (texts, rows, spans) = self.use_labels_, self._uses_in
        spread = np.arange(0, len(labels), len(labels) // _NAMED_FROM + 1)
        one_of_each = np.unique(labels, return_index=True)[1]
        some = np.union1d(spread, one_of_each)
        if len(self._tokens):
            spelt = dict(zip(self._tokens.tolist(), load_encoder(self.model).words(self._tokens)))
            lists = [[spelt[token] for token in listed] for listed in encoded.predictions[some].tolist()]
        else:
            lists = [naming.context_words(texts[rows[use]], *spans[use]) for use in some]
        language = language_code(self.language)
        own = {texts[row][start:end].lower() for row, (start, end) in zip(rows, spans)}
        dull = stop_words(language) | own | {form for word in own for form in forms(word, language)}
        return naming.telling_words(lists, labels[some], dull.__contains__)

    @property
    def word_(self) -> str | None:
        self._check_ready()
        return _base(self._word)

    @property
    def forms_(self) -> list[str] | None:
        self._check_ready()
        return None if self._word is None or isinstance(self._word, str) else list(self._word)

    @property
    def n_senses_(self) -> int:
        return int(self._senses_of.max()) + 1

    @property
    def use_labels_(self) -> Array:
        self._check_ready()
        return self._labelled(self._products, self.scale_, self._senses_of)[0]

    @property
    def labels_(self) -> Array:
        return _by_text(self.use_labels_, self._uses_in)

    @property
    def bars_(self) -> Array:
        self._check_ready()
        deaths = np.sort(self._tree.deaths())[::-1]
        return np.column_stack([np.zeros(len(deaths)), deaths])

    @property
    def senses_(self) -> list[ContextSense]:
        self._check_ready()
        labels, typical = self._labelled(self._products, self.scale_, self._senses_of)
        of_pieces = self._senses_of[self._tree.groups(self.scale_)]
        deaths, senses = self._tree.deaths(), []
        for number, (name, words) in enumerate(zip(self._names, self._words)):
            own = np.flatnonzero(labels == number)
            excerpts = map(self._excerpt, own[np.argsort(-typical[own], kind="stable")[: 10 * _EXAMPLES]])
            examples = list(filter(None, dict.fromkeys(excerpts)))[:_EXAMPLES]
            bar = 0.0, float(deaths[of_pieces == number].max())
            senses.append(ContextSense(name, len(own), len(own) / len(labels), examples, bar, list(words)))
        return senses

    def _excerpt(self, use: int) -> str:
        texts, rows, spans = self._uses_in
        text, start, end = texts[rows[use]], max(0, spans[use, 0] - _EXCERPT), spans[use, 1] + _EXCERPT
        return "…" * int(start > 0) + text[start:end] + "…" * int(end < len(text))

    def _counts(self) -> tuple[Array, list[str]]:
        if getattr(self, "_groups", None) is None:
            raise AttributeError("shares_ and shift_ belong to a model that was fitted with groups=")
        assert self._groups is not None
        codes, names = self._groups
        counts = np.zeros((len(names) + 1, self.n_senses_), int)
        np.add.at(counts, (codes[self._uses_in.rows], self.use_labels_), 1)
        return counts[:-1], list(names)

    @property
    def shares_(self) -> "pd.DataFrame":
        import pandas as pd

        counts, names = self._counts()
        table = pd.DataFrame(counts, pd.Index(names, name="group"), self._names)
        return table.div(table.sum(axis=1), axis=0)

    @property
    def shift_(self) -> float:
        return shift_of(self._counts()[0])

    def labels_at(self, scale: float) -> Array:
        """`labels_` at another cut of the same tree, at next to no cost. Merges by hand do not apply.

        Returns
        -------
        int array

        Examples
        --------
        >>> import lhgudhi as lh
        >>> model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
        >>> model.labels_at(1.5).tolist()
        [0, 0, 0, 0, 0, 0, 0]
        """
        self._check_ready()
        scale = checks.number("scale", scale)
        return _by_text(self._labelled(self._products, scale, self._numbered(scale))[0], self._uses_in)

    def predict(self, X: Sentences | Array, *, spans: Spans | None = None) -> Array:
        """For each new sentence the sense of its first use, or -1. A model of vectors takes vectors.

        Returns
        -------
        int array

        Examples
        --------
        >>> import lhgudhi as lh
        >>> model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
        >>> model.predict([[0.1, 0.9]]).tolist()
        [1]
        """
        return _by_text(*self._predicted(X, spans))

    def predict_uses(self, X: Sentences | Array, *, spans: Spans | None = None) -> "pd.DataFrame":
        """The sense of every use in new sentences.

        Returns
        -------
        pandas.DataFrame
            With the columns sentence, start, end and label.

        Examples
        --------
        >>> import lhgudhi as lh
        >>> model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
        >>> model.predict_uses([[0.1, 0.9]])["label"].tolist()
        [1]
        """
        import pandas as pd

        labels, (_, rows, spans) = self._predicted(X, spans)
        return pd.DataFrame({"sentence": rows, "start": spans[:, 0], "end": spans[:, 1], "label": labels})

    def _predicted(self, X: Sentences | Array, spans: Spans | None) -> tuple[Array, Uses]:
        self._check_ready()
        if is_vectors(X) != (self._calibration is None):
            raise ValueError(
                f"this model was fitted on {'sentences' if self._calibration else 'vectors'}, and takes only those"
            )
        if self._calibration is None:
            uses, encoded = as_uses(X)
        else:
            uses = self._uses(as_texts(X), self._word, spans)
            if not len(uses.rows):
                return np.empty(0, np.int64), uses
            [encoded] = read(load_encoder(self.model), [uses], [self.word_], self._work())
        if encoded.states.shape[1] != (width := self._tree.sums.shape[1] - len(self._tokens)):
            raise ValueError(
                f"these vectors have {encoded.states.shape[1]} numbers, but the fitted ones had {width}"
            )
        products = self._features(encoded) @ self._tree.sums.T
        return self._labelled(products, self.scale_, self._senses_of)[0], uses

    def rename(self, sense: int | str, name: str) -> Self:
        """Give one sense, known by its index or its name, a name of your own.

        Returns
        -------
        self

        Examples
        --------
        >>> import lhgudhi as lh
        >>> model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
        >>> model.rename(1, "river").senses_[1].name
        'river'
        """
        self._check_ready()
        self._names[editing.place_to_rename(self._names, sense, name)] = name
        return self

    def merge(self, senses: Iterable[int | str]) -> Self:
        """Make several senses one, which keeps the place and name of the earliest. Later ones move up.

        Returns
        -------
        self

        Examples
        --------
        >>> import lhgudhi as lh
        >>> model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
        >>> model.merge([0, 1]).n_senses_
        1
        """
        self._check_ready()
        first, *others = editing.places_to_merge(self._names, senses)
        kept = [place for place in range(self.n_senses_) if place not in others]
        places = [kept.index(first if place in others else place) for place in range(self.n_senses_)]
        self._senses_of = np.array([*places, -1])[self._senses_of]
        self._names = editing.renumbered([self._names[place] for place in kept])
        self._words = [self._words[place] for place in kept]
        return self

    def to_frame(self) -> "pd.DataFrame":
        """A row for each use, with its text, and one with the label -1 for each sentence that lacks the word.

        Returns
        -------
        pandas.DataFrame
            Indexed by sentence.

        Examples
        --------
        >>> import lhgudhi as lh
        >>> model = lh.ContextualSenses().fit([[1, 0]] * 4 + [[0, 1]] * 3)
        >>> list(model.to_frame())
        ['label', 'sense']
        """
        import pandas as pd

        labels, (texts, rows, spans) = self.use_labels_, self._uses_in
        columns: dict[str, Any] = {"label": labels, "sense": np.array(self._names, object)[labels]}
        if self._calibration is not None:
            columns |= {
                "start": spans[:, 0],
                "end": spans[:, 1],
                "text": list(map(self._excerpt, range(len(rows)))),
            }
        frame, lacking = pd.DataFrame(columns, rows), np.setdiff1d(np.arange(len(texts)), rows)
        if len(lacking):
            blanks = {name: "" if name in ("sense", "text") else -1 for name in columns}
            frame = pd.concat([frame, pd.DataFrame(blanks, lacking)]).sort_index(kind="stable")
        if self._groups is not None:
            frame["group"] = np.array([*self._groups[1], ""], object)[self._groups[0][frame.index]]
        return frame.rename_axis("sentence")

    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd

        rows = [(s.name, s.size, s.share, s.bar[1], "".join(s.examples[:1])) for s in self.senses_]
        senses = pd.DataFrame(rows, columns=["name", "uses", "share", "bar", "example"]).rename_axis("sense")
        return {"Senses": senses} | ({} if self._groups is None else {"Shares by group": self.shares_})

    def _check_ready(self) -> None:
        check_is_fitted(self, "scale_")

    def _parameters(self) -> dict[str, Any]:
        return self.get_params() | {"model": os.fspath(self.model), "word": self._word, "scale_": self.scale_}

    def _record(self, row: int) -> dict[str, Any]:
        label = int(self.labels_[row])
        return {"label": label, "sense": self._names[label] if label >= 0 else None}

    def headline(self) -> str:
        of = "" if self.word_ is None else f" of {self.word_!r}"
        listed = "; ".join(f"{sense.name} ({sense.share:.0%})" for sense in self.senses_)
        return f"{self.n_senses_} sense{'s' * (self.n_senses_ > 1)} in {len(self._products):,} uses{of}: {listed}"


def _base(word: Word | None) -> str | None:
    return word if word is None or isinstance(word, str) else next(iter(word))


def _by_text(labels: Array, uses: Uses) -> Array:
    found = np.full(len(uses.texts), -1)
    rows, firsts = np.unique(uses.rows, return_index=True)
    found[rows] = labels[firsts]
    return found


def _check_count(count: int, word: Word | None) -> None:
    if count < FEWEST_USES:
        of = "" if word is None else f" of {_base(word)!r}"
        raise ValueError(
            f"senses need at least {FEWEST_USES} uses, and dozens to be reliable, but there are {count}{of}"
        )


def _checked_groups(groups: Iterable[object] | None, count: int) -> list[object] | None:
    """Refused before the long encoding, if they are to be refused."""
    if groups is None:
        return None
    listed = list(groups) if is_list(groups) else groups
    group_codes(listed, count)
    return list(listed)
