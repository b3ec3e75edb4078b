"""Sentences as tokens, and the forms of an English word."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

if TYPE_CHECKING:
    from spacy.tokens import Token

Sentence: TypeAlias = str | Iterable[str] | Iterable["Token"]
Sentences: TypeAlias = Sentence | Iterable[Sentence]


def forms(word: str) -> set[str]:
    """The word and its regular inflections, in lower case."""
    word = word.lower()
    stems = {word, word.removesuffix("e"), word + word[-1:]}
    inflected = {stem + ending for stem in stems for ending in ("ed", "ing")}
    inflected |= {word + ending for ending in ("s", "es", "'s")}
    if word.endswith("y"):
        inflected |= {word[:-1] + "ies", word[:-1] + "ied"}
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        inflected.add(word[:-3] + "y" if word.endswith("ies") else word[:-1])
    return {word} | inflected


def token_lists(sentences: Sentences, own: set[str]) -> list[list[str]]:
    """One sentence or many, each a string, a list of tokens, or a spaCy `Doc` or `Span`.

    A list of strings is one tokenised sentence if none of them has a space and one is a form in `own`.
    """
    if isinstance(sentences, str) or hasattr(sentences, "vocab"):
        items: list[object] = [sentences]
    elif _is_list(sentences):
        items = list(sentences)
    else:
        kind = type(sentences).__name__
        raise TypeError(
            f"sentences must be text, a list of tokens, a spaCy Doc, or a list of those, not {kind}"
        )
    words = [item.lower() for item in items if isinstance(item, str) and len(item.split()) < 2]
    tokenised = len(words) == len(items) and not own.isdisjoint(words)
    if tokenised or any(map(_is_spacy_token, items[:1])):
        items = [items]
    # A word such as "e-mail" or "c++" stays whole, or its parts would count as its context.
    whole = sorted((form for form in own if not re.fullmatch(r"\w*('s)?", form)), key=len, reverse=True)
    token = re.compile("".join(rf"(?i:{re.escape(form)})(?!\w)|" for form in whole) + r"\w+")
    return [_tokens(sentence, number, token) for number, sentence in enumerate(items)]


def _is_list(value: object) -> TypeGuard[Iterable[object]]:
    # Iterating over a mapping or a DataFrame gives its keys, not its content.
    return hasattr(value, "__iter__") and not (
        isinstance(value, bytes | Mapping) or hasattr(value, "columns")
    )


def _is_spacy_token(value: object) -> bool:
    return hasattr(value, "orth")


def _tokens(sentence: object, number: int, token: re.Pattern[str]) -> list[str]:
    if isinstance(sentence, str):
        # An accent that is written apart from its letter would cut the word in two.
        return token.findall(unicodedata.normalize("NFC", sentence))
    if _is_list(sentence):
        tokens = list(sentence)
        if all(isinstance(item, str) or _is_spacy_token(item) for item in tokens):
            return list(map(str, tokens))
    raise TypeError(f"sentence {number} is neither text nor a list of tokens: {sentence!r:.80}")
