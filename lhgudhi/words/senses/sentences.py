"""Sentences as tokens, rows of a vocabulary and vectors, and their likeness to senses."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import regex
from scipy.sparse import csr_matrix

from lhgudhi._runtime import checks
from lhgudhi._runtime.arrays import Array, owners_of, starts_of
from lhgudhi.data.embedding import Embedding, Vocabulary, folded
from lhgudhi.words.senses import language
from lhgudhi.words.senses.language import UNSPACED
from lhgudhi.words.senses.uses import Sentences, listed, text_or_tokens, whole_word

_TAG = r"[_|/][A-Z][A-Z_$]*"
_TAGGED = regex.compile(rf"(.+?){_TAG}")
_UNSPACED_RUN = regex.compile(f"[{UNSPACED}]+")
_LONGEST = 12  # characters in a word of a script without spaces
_RARE = 3e-4  # a word of this probability has half the weight of a rare one
_OWN = -2
_ALIKE = 0.6
_ROUNDS = 10
_FADING = 0.3  # the power by which a context word fades with its distance from the word
_PRIOR = 0.03  # the weight of the log share of a sense against a cosine


def _untagged(key: str) -> str:
    found = _TAGGED.fullmatch(key)
    return found[1] if found else key


def _has_tags(keys: Sequence[str]) -> bool:
    """Only if most keys have one, as Washington_DC has none."""
    sample = keys[:: 1 + len(keys) // 1000]
    return 2 * sum(_untagged(key) != key for key in sample) > len(sample)


def chosen_language(given: object, words: Embedding) -> str:
    if not checks.is_auto(given):
        return language.known_language(given)
    keys = [words.words[row] for row in np.argsort(words.ranks)[:300]] if words.is_ranked else words.words
    return language.likely_language(list(map(_untagged, keys)) if _has_tags(keys) else keys)


class Lexicon:
    """A vocabulary read as words of a language. Its keys may carry tags, as bank_NOUN and bank|NOUN do."""

    def __init__(self, vocabulary: Vocabulary, code: str) -> None:
        self.vocabulary, self.language, self.tagged = vocabulary, code, _has_tags(vocabulary.words)

    def bare(self, key: str) -> str:
        return _untagged(key) if self.tagged else key

    @cached_property
    def _tagged_rows(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, key in enumerate(self.vocabulary.words if self.tagged else ()):
            rows[folded(_untagged(key))].append(row)
        return dict(rows)

    def forms(self, key: str) -> set[str]:
        """The spellings, in lower case, that are the word itself and not its context."""
        found = language.paradigm(self.bare(key), self.language)
        return found | {form.replace("_", " ") for form in found if form.strip("_") == form}

    def own_rows(self, key: str) -> list[int]:
        own, known = self.forms(key), self.vocabulary.rows
        spellings = (spelt for form in own for spelt in (form, form.title(), form.upper()))
        tagged = [row for form in own for row in self._tagged_rows.get(folded(form), ())]
        return [known[word] for word in spellings if word in known] + tagged

    def row(self, token: str) -> int:
        """The row of a token or else of its lemma, or -1. Of several tags, the first in the vocabulary."""
        rows = self._rows(token)
        # Tagged keys are mostly lemmas. Plain English ones have all the forms that are common enough to help.
        if not rows and (self.tagged or self.language != "en"):
            rows = self._rows(language.lemma(self.bare(token), self.language))
        # A name of several rows has no one vector.
        return rows[0] if len(rows) == 1 else -1

    def _rows(self, token: str) -> list[int]:
        return self.vocabulary.all_rows(token) or self._tagged_rows.get(folded(token), [])[:1]

    def is_telling(self, key: str) -> bool:
        word = self.bare(key)
        return word.lower() not in language.stop_words(self.language) and any(map(str.isalpha, word))

    def token_lists(self, sentences: Sentences, own: set[str]) -> list[list[str]]:
        """One sentence or many, each a string, a list of tokens, or a spaCy `Doc` or `Span`.

        A list of strings is one tokenised sentence if none of them has a space and one is a form in `own`.
        """
        items = listed(sentences)
        words = [item for item in items if isinstance(item, str) and len(item.split()) < 2]
        if len(words) == len(items) and any(self.bare(word).lower() in own for word in words):
            items = [items]
        # A word such as "e-mail" or "c++" stays whole, or its parts would count as its context.
        whole = [form for form in own if form.strip() and not regex.fullmatch(r"\w*('s)?", form)]
        choices = [f"(?i:{whole_word(form)})" for form in sorted(whole, key=len, reverse=True)]
        choices += [rf"[^\W{UNSPACED}]+", _UNSPACED_RUN.pattern]
        token = regex.compile(f"(?:{'|'.join(choices)})" + rf"(?:{_TAG}\b)?" * self.tagged)
        given = [text_or_tokens(sentence, number) for number, sentence in enumerate(items)]
        return [list(self._tokens(item, token)) if isinstance(item, str) else item for item in given]

    def _tokens(self, text: str, token: regex.Pattern[str]) -> Iterator[str]:
        for run in token.findall(unicodedata.normalize("NFC", text)):
            if run.isascii() or not _UNSPACED_RUN.fullmatch(run):
                yield run
                continue
            # Without spaces, the longest known word is taken each time.
            start = 0
            while start < len(run):
                ends = range(min(start + _LONGEST, len(run)), start + 1, -1)
                end = next((end for end in ends if self._rows(run[start:end])), start + 1)
                yield run[start:end]
                start = end


def unit_rows(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def word_weights(words: Embedding, lexicon: Lexicon) -> Array:
    """Less for common words, and 0 for stop words and for what has no letter.

    Without counts, Zipf's law stands in for the probabilities; without ranks, all words are equally likely.
    """
    shares = 1 / (words.ranks + 2.7) if words.is_ranked else np.ones(len(words))
    if words.counts is not None and words.counts.any():
        shares = words.counts.astype(float)
    telling = list(map(lexicon.is_telling, words.words))
    return np.array(telling) * _RARE / (_RARE + shares / shares.sum())


def sentence_vectors(
    texts: Sentences, own: set[str], centre: Array, words: Embedding, weights: Array, lexicon: Lexicon
) -> Array:
    """Unit vectors of the context around the forms in `own`; zero where none of it is known.

    A context word counts more if it is rare, stands near the word, and is related to its vector `centre`.
    """
    sentences = lexicon.token_lists(texts, own)
    tokens = [token for sentence in sentences for token in sentence]
    known = {
        token: _OWN if lexicon.bare(token).lower() in own else lexicon.row(token) for token in set(tokens)
    }
    rows = np.array([known[token] for token in tokens], int)
    starts = starts_of(np.array(list(map(len, sentences)), int))
    used, columns = np.unique(np.maximum(rows, 0), return_inverse=True)
    unit = unit_rows(words.vectors[used])
    telling = weights[used] * np.sqrt(np.maximum(unit @ centre, 0) + 0.05)
    factors = (rows >= 0) * telling[columns] * (1.0 + _steps(rows == _OWN, starts)) ** -_FADING
    mixture = csr_matrix((factors.astype(unit.dtype), columns, starts), (len(sentences), len(used)))
    return unit_rows(mixture @ unit)


def _steps(marked: Array, starts: Array) -> Array:
    """For each token, how far the nearest marked one of its sentence is; the same for all if there is none."""
    far = len(marked) + 1
    places = np.arange(len(marked)) + 2 * far * owners_of(starts).astype(np.int64)
    marks = np.r_[-2 * far, places[marked], places[-1:] + 2 * far]
    after = np.searchsorted(marks, places)
    return np.minimum(np.minimum(marks[after] - places, places - marks[after - 1]), far)


def sense_scores(sentences: Array, senses: Array, centre: Array, refine: bool) -> Array:
    """The score of each sentence for each sense, or NaN. What all senses share with the word itself is left out."""
    known, scores = sentences.any(axis=1), np.full((len(sentences), len(senses)), np.nan)
    places, centres = np.arange(len(senses)), unit_rows(senses - np.outer(senses @ centre, centre))
    found = sentences[known] @ centres.T
    if refine and found.size:
        places, found = _refined(sentences[known], found.argmax(axis=1))
    scores[np.ix_(known, places)] = found
    return scores


def _refined(sentences: Array, labels: Array) -> tuple[Array, Array]:
    """Spherical k-means from first labels: the senses that are left, and the scores for them."""
    for _ in range(_ROUNDS):
        while True:
            places, sizes = np.unique(labels, return_counts=True)
            centres = unit_rows((labels == places[:, None]).astype(sentences.dtype) @ sentences)
            likeness = np.triu(centres @ centres.T, 1)
            if likeness.max() < _ALIKE:
                break
            first, second = places[list(np.unravel_index(likeness.argmax(), likeness.shape))]
            labels[labels == second] = first
        # Without the shares, k-means would halve a dominant sense.
        scores = sentences @ centres.T + _PRIOR * np.log(sizes / len(labels))
        labels = places[scores.argmax(axis=1)]
    return places, scores
