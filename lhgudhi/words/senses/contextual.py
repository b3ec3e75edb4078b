"""The senses of a word in the user's own text, from a language model's vector for each use."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.types import Auto, FilePath
from lhgudhi.data.cloud import check_width
from lhgudhi.data.rows import Rows
from lhgudhi.geometry.principal import principal_coordinates
from lhgudhi.results.base import Result
from lhgudhi.words.senses import editing, naming, reading
from lhgudhi.words.senses.encoder import Encoder, load_encoder
from lhgudhi.words.senses.induction import LEAST_PIECE, Features, SenseTree, own_scale, text_scale
from lhgudhi.words.senses.language import known_language, language_code
from lhgudhi.words.senses.shifts import Shift, group_codes, shift_of
from lhgudhi.words.senses.uses import Sentences, Spans, Uses, Word, as_texts, find_uses, uses_at

FEWEST_USES = 2 * LEAST_PIECE
_EXAMPLES, _EXCERPT = 5, 150  # characters on either side of an example
_NAMED_FROM = 2000  # uses
_FEW = 12  # uses, among which a second sense can hardly show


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
        Higher gives fewer senses. "auto" follows from how alike the uses of one piece are, and from their number.
    language : str, default="en"
        A two-letter ISO 639 code, for the word's inflections and for stop words; "und" does without them.
    n_jobs : int, optional
    verbose : bool, default=False
    device : str, default="auto"
        As in torch: "cpu", "cuda:1", "mps". "auto" is a GPU if torch has one.
    dtype : "auto", "float32", "bfloat16" or "float16", default="auto"
        "auto" is float32. The others are faster on some hardware, and can change the senses.

    Attributes
    ----------
    labels_ : int array
        For each sentence, the sense of its first use, or -1 if it lacks the word. For vectors, that of each.
    use_labels_ : int array
        The sense of every use. `to_frame` tells where each stands.
    senses_ : list of ContextSense
        Largest first.
    n_senses_ : int
    unsure_ : bool
        Whether the sentences are too few to tell the number of senses. Then `fit` also warns.
    word_ : str or None
        With `spans` alone, the commonest form.
    forms_ : list of str or None
        The exact forms, if `word` was a list. `word_` is then the first.
    scale_ : float
    bars_ : array of shape (pieces, 2)
    vectors_ : array of shape (uses, width)
        Unit vectors: the model's states, without the direction that the whole text shares.
    positions_ : array of shape (uses, 2)
        The uses' first two principal coordinates.
    shares_ : DataFrame
        With `groups`: each sense's share of each group's uses.
    shift_ : float
        With `groups`: the cosine distance between their mean `vectors_`, or its mean over pairs of groups.
        Chance adds to it, the more the fewer the uses. NaN if only one group uses the word.
    shift_interval_ : (float, float)
        A 95% interval for the shift that endless uses would show, widened to hold `shift_`.
    shift_p_value_ : float
        How often groups that are drawn at random shift as far, in 999 permutations of the sentences.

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
    device: str = "auto"
    dtype: str = "auto"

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
        """
        checks.auto_or_number("scale", self.scale)
        known_language(self.language)
        work = self._work()
        if isinstance(y, str):
            raise TypeError(f"give the word by keyword: fit(sentences, word={y!r})")
        if reading.is_vectors(X) and spans is not None:
            raise ValueError("spans are for sentences; a row of vectors is one use already")
        uses, vectors = (
            reading.as_uses(X) if reading.is_vectors(X) else (self._located(as_texts(X), word, spans), None)
        )
        if len(uses.rows) < FEWEST_USES:
            raise ValueError(too_few({_base(word): len(uses.rows)}))
        codes = None if groups is None else group_codes(groups, len(uses.texts))
        if vectors is None:
            return self._fit_texts(uses, reading.commonest_form(uses) if word is None else word, codes, work)
        self._groups = codes
        self._space: reading.Space | None = None
        self.vectors_, self.unsure_ = vectors, False
        _, firsts, copies = np.unique(vectors, axis=0, return_index=True, return_inverse=True)
        originals = _enough(firsts[copies.ravel()])
        tree = SenseTree.of(vectors[np.unique(originals)])
        self._fit(uses, word, vectors, originals, tree, own_scale(tree))
        return self._named([[] for _ in range(self.n_senses_)])

    def _work(self) -> Work:
        return Work(n_jobs=self.n_jobs, verbose=bool(self.verbose))

    def _encoder(self) -> Encoder:
        return load_encoder(self.model, self.device, self.dtype)

    def _located(self, texts: list[str], word: Word | None, spans: Spans | None) -> Uses:
        if spans is not None:
            return uses_at(texts, spans)
        if word is None:
            raise ValueError("say which word to look for with word=, or where it stands with spans=")
        return find_uses(texts, word, self.language)

    def _fit_texts(self, uses: Uses, word: Word, groups: tuple[Array, list[str]] | None, work: Work) -> Self:
        read, encoder = reading.as_read(uses, _base(word)), self._encoder()
        encoded = reading.encode(encoder, read, work)
        originals = reading.originals(read)
        count, originals = len(set(originals)), _enough(originals)
        kept = np.unique(originals)
        self._groups, self._space = groups, reading.Space.of(encoded, kept)
        self.vectors_ = self._space.states(encoded)
        features = self._space.features(encoded)
        tree = SenseTree.of(features[kept], doubt=2)  # a few uses may share a set phrase
        whole = reading.whole_share(encoder, [read[use] for use in kept])
        self._fit(uses, word, features, originals, tree, text_scale(tree, len(kept), whole))
        at_length = self._numbered(text_scale(tree, np.inf, whole)).max() + 1
        is_few = count < (_FEW if self.n_senses_ == 1 else FEWEST_USES)
        self.unsure_ = checks.is_auto(self.scale) and bool(is_few or at_length != self.n_senses_)
        if self.unsure_:
            message = (
                f"{count} different uses of {self.word_!r} are too few to be sure of its number of senses"
            )
            warnings.warn(message, stacklevel=3)

        labels = self.use_labels_
        some = np.union1d(kept[:: len(kept) // _NAMED_FROM + 1], np.unique(labels, return_index=True)[1])
        if len(self._space.tokens):
            tokens = np.unique(encoded.predictions[some]).tolist()
            spelt = dict(zip(tokens, map(encoder.pieces.word, tokens)))
            lists = [[spelt[token] for token in listed] for listed in encoded.predictions[some].tolist()]
        else:
            lists = [naming.context_words(read[use][0], read[use][2]) for use in some]
        texts = ["".join(read[use]) for use in some]
        own = {uses.texts[row][start:end] for row, (start, end) in zip(uses.rows, uses.spans)} | {read[0][1]}
        return self._named(
            naming.telling_words(lists, labels[some], texts, own, language_code(self.language))
        )

    def _fit(
        self, uses: Uses, word: Word | None, features: Features, originals: Array, tree: SenseTree, cut: float
    ) -> None:
        """A repeated use counts once in the tree, and once for each group in the shift."""
        self._word = word if word is None or isinstance(word, str) else list(word)
        self._tree, self._products = tree, features @ tree.sums.T
        self.scale_ = cut if isinstance(self.scale, str) else float(self.scale)
        self._senses_of = self._numbered(self.scale_)
        # Only the texts with a use are kept, as a corpus may be far larger.
        used = set(uses.rows.tolist())
        self._uses = uses._replace(texts=[text * (row in used) for row, text in enumerate(uses.texts)])
        self._rows = Rows(np.arange(len(uses.texts)))
        self.positions_ = principal_coordinates(self.vectors_, 2)
        self._shift = Shift()
        if self._groups is not None:
            groups = self._groups[0][uses.rows]
            kept = np.unique(np.column_stack([originals, groups]), axis=0, return_index=True)[1]
            self._shift = shift_of(self.vectors_[kept], uses.rows[kept], groups[kept])

    def _named(self, words: list[list[str]]) -> Self:
        self._words, self._names = (
            words,
            [", ".join(own[:3]) or str(number) for number, own in enumerate(words)],
        )
        return self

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
        return _by_text(self.use_labels_, self._uses)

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
            excerpts = map(self.excerpt, own[np.argsort(-typical[own], kind="stable")[: 10 * _EXAMPLES]])
            examples = list(filter(None, dict.fromkeys(map("".join, excerpts))))[:_EXAMPLES]
            bar = 0.0, float(deaths[of_pieces == number].max())
            senses.append(ContextSense(name, len(own), len(own) / len(labels), examples, bar, list(words)))
        return senses

    def excerpt(self, use: int) -> tuple[str, str, str]:
        """The text before, at and after a use, which is numbered as in `use_labels_`."""
        texts, rows, spans = self._uses
        text, (start, end) = texts[rows[use]], spans[use].tolist()
        before = "…" * (start > _EXCERPT) + text[max(0, start - _EXCERPT) : start]
        return before, text[start:end], text[end : end + _EXCERPT] + "…" * (end + _EXCERPT < len(text))

    def _check_groups(self) -> tuple[Array, list[str]]:
        if (groups := getattr(self, "_groups", None)) is None:
            raise AttributeError("shares_ and shift_ belong to a model that was fitted with groups=")
        return groups

    @property
    def shares_(self) -> pd.DataFrame:
        codes, names = self._check_groups()
        counts = np.zeros((len(names) + 1, self.n_senses_), int)
        np.add.at(counts, (codes[self._uses.rows], self.use_labels_), 1)
        table = pd.DataFrame(counts[:-1], pd.Index(names, name="group"), self._names)
        return table.div(table.sum(axis=1), axis=0)

    @property
    def shift_(self) -> float:
        self._check_groups()
        return self._shift.distance

    @property
    def shift_interval_(self) -> tuple[float, float]:
        self._check_groups()
        return self._shift.low, self._shift.high

    @property
    def shift_p_value_(self) -> float:
        self._check_groups()
        return self._shift.p_value

    def labels_at(self, scale: float) -> Array:
        """`labels_` at another cut of the same tree, at next to no cost. Merges by hand do not apply."""
        self._check_ready()
        scale = checks.number("scale", scale)
        return _by_text(self._labelled(self._products, scale, self._numbered(scale))[0], self._uses)

    def predict(self, X: Sentences | Array, *, spans: Spans | None = None) -> Array:
        """For each new sentence the sense of its first use, or -1. A model of vectors takes vectors."""
        return _by_text(*self._predicted(X, spans))

    def predict_uses(self, X: Sentences | Array, *, spans: Spans | None = None) -> pd.DataFrame:
        """A row for every use in new sentences, with the columns sentence, start, end and label."""
        labels, (_, rows, spans) = self._predicted(X, spans)
        return pd.DataFrame({"sentence": rows, "start": spans[:, 0], "end": spans[:, 1], "label": labels})

    def _predicted(self, X: Sentences | Array, spans: Spans | None) -> tuple[Array, Uses]:
        self._check_ready()
        if reading.is_vectors(X) != (self._space is None):
            kind = "vectors" if self._space is None else "sentences"
            raise ValueError(f"this model was fitted on {kind}, and takes only those")
        features: Features
        if self._space is None:
            uses, features = reading.as_uses(X)
            check_width(features.shape[1], self._tree.sums.shape[1], type(self).__name__)
        else:
            uses = self._located(as_texts(X), self._word, spans)
            if not len(uses.rows):
                return np.empty(0, np.int64), uses
            encoded = reading.encode(self._encoder(), reading.as_read(uses, self.word_), self._work())
            check_width(encoded.states.shape[1], len(self._space.origin), type(self).__name__)
            features = self._space.features(encoded)
        return self._labelled(features @ self._tree.sums.T, self.scale_, self._senses_of)[0], uses

    def rename(self, sense: int | str, name: str) -> Self:
        """Give one sense, known by its index or its name, a name of your own."""
        self._check_ready()
        self._names[editing.place_to_rename(self._names, sense, name)] = name
        return self

    def merge(self, senses: Iterable[int | str]) -> Self:
        """Make several senses one, which keeps the place and name of the earliest. Later ones move up."""
        self._check_ready()
        first, *others = editing.places_to_merge(self._names, senses)
        kept = [place for place in range(self.n_senses_) if place not in others]
        places = [kept.index(first if place in others else place) for place in range(self.n_senses_)]
        self._senses_of = np.array([*places, -1])[self._senses_of]
        self._names = editing.renumbered([self._names[place] for place in kept])
        self._words = [self._words[place] for place in kept]
        return self

    def to_frame(self) -> pd.DataFrame:
        """A row for each use, with its text, and one with the label -1 for each sentence that lacks the word."""
        labels, (texts, rows, spans) = self.use_labels_, self._uses
        columns: dict[str, Any] = {"label": labels, "sense": np.array(self._names, object)[labels]}
        if self._space is not None:
            excerpts = ["".join(self.excerpt(use)) for use in range(len(rows))]
            columns |= {"start": spans[:, 0], "end": spans[:, 1], "text": excerpts}
        frame, lacking = pd.DataFrame(columns, rows), np.setdiff1d(np.arange(len(texts)), rows)
        if len(lacking):
            blanks = {name: "" if name in ("sense", "text") else -1 for name in columns}
            frame = pd.concat([frame, pd.DataFrame(blanks, lacking)]).sort_index(kind="stable")
        if self._groups is not None:
            frame["group"] = np.array([*self._groups[1], ""], object)[self._groups[0][frame.index]]
        return frame.rename_axis("sentence")

    def tables(self) -> dict[str, pd.DataFrame]:
        rows = [(s.name, s.size, s.share, s.bar[1], "".join(s.examples[:1])) for s in self.senses_]
        senses = pd.DataFrame(rows, columns=["name", "uses", "share", "bar", "example"]).rename_axis("sense")
        return {"Senses": senses} | ({} if self._groups is None else {"Shares by group": self.shares_})

    def _parameters(self) -> dict[str, Any]:
        return options_of(self) | {"word": self._word, "scale_": self.scale_}

    def _record(self, row: int) -> dict[str, Any]:
        label = int(self.labels_[row])
        return {"label": label, "sense": self._names[label] if label >= 0 else None}

    def headline(self) -> str:
        of = "" if self.word_ is None else f" of {self.word_!r}"
        listed = "; ".join(f"{sense.name} ({sense.share:.0%})" for sense in self.senses_)
        return f"{counted(self)} in {len(self._products):,} uses{of}: {listed}"


def options_of(model: ContextualSenses) -> dict[str, Any]:
    return model.get_params() | {name: str(getattr(model, name)) for name in ("model", "device", "dtype")}


def counted(model: ContextualSenses) -> str:
    return f"{model.n_senses_} sense{'s' * (model.n_senses_ > 1)}" + " (unsure: few uses)" * model.unsure_


def _base(word: Word | None) -> str | None:
    return word if word is None or isinstance(word, str) else next(iter(word))


def _by_text(labels: Array, uses: Uses) -> Array:
    found = np.full(len(uses.texts), -1)
    rows, firsts = np.unique(uses.rows, return_index=True)
    found[rows] = labels[firsts]
    return found


def too_few(counts: Mapping[Any, int]) -> str:
    listed = ", ".join(f"{count}" + f" of {word!r}" * (word is not None) for word, count in counts.items())
    return f"senses need at least {FEWEST_USES} uses, and dozens to be reliable, but there are {listed}"


def _enough(originals: Array) -> Array:
    """Repeats count after all, where too few uses would be left."""
    return originals if len(set(originals)) >= FEWEST_USES else np.arange(len(originals))
