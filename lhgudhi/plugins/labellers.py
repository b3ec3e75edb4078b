"""The senses of the words in spaCy documents, by either kind of model."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import regex
from sklearn.utils.validation import check_is_fitted
from spacy.tokens import Doc, Span

import lhgudhi as lh
from lhgudhi.words.senses.sentences import Lexicon
from lhgudhi.words.senses.uses import Finder, spellings_of

Contextual: TypeAlias = (
    "lh.ContextualSenses | Sequence[lh.ContextualSenses] | Mapping[str, lh.ContextualSenses]"
)
Models: TypeAlias = "lh.WordSenses | Contextual"
Labels: TypeAlias = tuple[list[Span], list[int], list[str]]  # the uses of a word, their senses, and its names

_REACH = 30  # tokens on each side, where the pipeline marks no sentences
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


def _contexts(uses: list[Span]) -> list[Span]:
    marked = {doc: doc.has_annotation("SENT_START") for doc in {use.doc for use in uses}}
    return [
        use.doc[use[0].sent.start : use[-1].sent.end]
        if marked[use.doc]
        else use.doc[max(use.start - _REACH, 0) : use.end + _REACH]
        for use in uses
    ]


def _found(docs: list[Doc], finder: Finder, words: list[str]) -> dict[str, list[Span]]:
    """The uses of each word. A token goes to the longest term, and to a word as written before an inflected one."""
    uses = defaultdict(list)
    for doc in docs:
        text, ranked = doc.text, []
        for index, start, end in finder.find(text):
            inflected = text[start:end].lower() != words[index].lower()
            ranked.append((start - end, inflected, start, end, index))
        taken: set[int] = set()
        for *_, start, end, index in sorted(ranked):
            use = doc.char_span(start, end, alignment_mode="expand")
            if use is not None and taken.isdisjoint(range(use.start, use.end)):
                taken.update(range(use.start, use.end))
                uses[words[index]].append(use)
    return uses


def _check_known(words: list[str], known: "lh.WordSenses | Mapping[str, object]", name: str) -> None:
    """An unknown word is refused now, not when some document first holds it."""
    for word in words:
        # Not a KeyError, which spaCy would report as a missing `initialize()`.
        if word not in known:
            raise ValueError(f"{name} cannot tag {word!r}: it is not among the model's words")


class StaticLabeller:
    def __init__(self, model: "lh.WordSenses", words: list[str] | None, name: str) -> None:
        check_is_fitted(model)
        _check_known(words or [], model, name)
        assert model.embedding_.vocabulary is not None
        self.models, self.words = model, words
        self.lexicon = Lexicon(model.embedding_.vocabulary, model.language_)
        self.finder = Finder(map(self.lexicon.bare, words or []), model.language_)

    def _known(self, docs: list[Doc]) -> dict[str, list[Span]]:
        uses = defaultdict(list)
        for token in (token for doc in docs for token in doc):
            if (
                _LETTERS.fullmatch(token.text)
                and not token.is_stop
                and (row := self.lexicon.row(token.text)) >= 0
            ):
                uses[self.lexicon.vocabulary.words[row]].append(token.doc[token.i : token.i + 1])
        return uses

    def labels(self, docs: list[Doc]) -> Iterator[Labels]:
        found = self._known(docs) if self.words is None else _found(docs, self.finder, self.words)
        for word, uses in found.items():
            senses = self.models.disambiguate(word, _contexts(uses))
            yield uses, list(map(int, senses)), [sense.name for sense in self.models.senses(word)]


class ContextualLabeller:
    def __init__(self, models: Contextual, words: list[str] | None, name: str) -> None:
        self.by_word = _by_word(models)
        self.models = models if isinstance(models, lh.ContextualSenses) else self.by_word
        self.words = list(self.by_word) if words is None else words
        _check_known(self.words, self.by_word, name)
        self.finder = Finder(_spellings(word, self.by_word[word]) for word in self.words)

    def labels(self, docs: list[Doc]) -> Iterator[Labels]:
        for word, uses in _found(docs, self.finder, self.words).items():
            model, contexts = self.by_word[word], _contexts(uses)
            spans = [(u.start_char - c.start_char, u.end_char - c.start_char) for u, c in zip(uses, contexts)]
            senses = model.predict([context.text for context in contexts], spans=spans)
            yield uses, senses.tolist(), [sense.name for sense in model.senses_]


def _spellings(word: str, model: "lh.ContextualSenses") -> list[str]:
    """A mapping may lend a model to another word, for which the model's own forms do not stand."""
    forms = model.forms_ or []
    return list(spellings_of(forms if word in forms else word, model.language))


def _by_word(models: object) -> "dict[str, lh.ContextualSenses]":
    listed = list(models) if isinstance(models, list | tuple) else [models]
    pairs = list(models.items()) if isinstance(models, Mapping) else [(None, model) for model in listed]
    by_word = {}
    for word, model in pairs:
        if not isinstance(model, lh.ContextualSenses):
            raise TypeError(
                "the model must be a fitted WordSenses or ContextualSenses, or a list or mapping of "
                f"ContextualSenses, not {type(model).__name__}"
            )
        check_is_fitted(model, "scale_")
        word = model.word_ if word is None else word
        if not isinstance(word, str):
            raise ValueError(
                "a model that was not fitted for one word needs one: give a mapping {word: model}"
            )
        if word in by_word:
            raise ValueError(f"there are two models for {word!r}")
        by_word[word] = model
    if not by_word:
        raise ValueError("the list or mapping of models is empty")
    return by_word
