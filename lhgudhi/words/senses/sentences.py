"""Sentences as tokens, and tokens as rows of a vocabulary."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import regex

from lhgudhi._runtime import checks
from lhgudhi.data.embedding import Embedding, Vocabulary, folded
from lhgudhi.words.senses import language
from lhgudhi.words.senses.language import UNSPACED
from lhgudhi.words.senses.uses import Sentences, listed, text_or_tokens, whole_word

_TAG = r"[_|/][A-Z][A-Z_$]*"
_TAGGED = regex.compile(rf"(.+?){_TAG}")
_UNSPACED_RUN = regex.compile(f"[{UNSPACED}]+")
_LONGEST = 12  # characters in a word of a script without spaces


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
