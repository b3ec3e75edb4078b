"""Sentences as tokens, and the forms of an English word."""

import re
from typing import Any

_TOKEN = re.compile(r"\w+")


def forms(word: str) -> set[str]:
    """The word and its regular inflections, in lower case."""
    word = word.lower()
    stems = {word, word.removesuffix("e"), word + word[-1:]}
    inflected = {stem + ending for stem in stems for ending in ("ed", "ing")} | {
        word + "s",
        word + "es",
        word + "'s",
    }
    if word.endswith("y"):
        inflected |= {word[:-1] + "ies", word[:-1] + "ied"}
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        inflected.add(word[:-3] + "y" if word.endswith("ies") else word[:-1])
    return {word} | inflected


def token_lists(sentences: Any, own: set[str]) -> list[list[str]]:
    """One sentence or many, each a string, a list of tokens, or a spaCy `Doc` or `Span`.

    A list of strings is one tokenised sentence if none of them has a space and one is a form in `own`.
    """
    if isinstance(sentences, str) or hasattr(sentences, "vocab"):
        sentences = [sentences]
    elif isinstance(sentences, bytes) or not hasattr(sentences, "__iter__"):
        raise TypeError(
            f"sentences must be text, a list of tokens or a spaCy Doc, or a list of those, not {sentences!r}"
        )
    sentences = list(sentences)
    words = all(isinstance(item, str) and len(item.split()) < 2 for item in sentences)
    if (words and any(item.lower() in own for item in sentences)) or (
        sentences and hasattr(sentences[0], "orth")
    ):
        sentences = [sentences]
    return [_tokens(sentence, number) for number, sentence in enumerate(sentences)]


def _tokens(sentence: Any, number: int) -> list[str]:
    if isinstance(sentence, str):
        return _TOKEN.findall(sentence)
    if isinstance(sentence, bytes) or not hasattr(sentence, "__iter__"):
        raise TypeError(f"sentence {number} is neither text nor a list of tokens: {sentence!r}")
    return [str(token) for token in sentence]
