"""What depends on the language: the forms of a word, and where a word ends."""

import unicodedata
from collections import defaultdict
from functools import lru_cache

import regex

# Scripts that put no space between words.
UNSPACED = (
    "".join(rf"\p{{{name}}}" for name in ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"])
    + "ー"
)
# The codes of ISO 639-1 for which simplemma has another.
_DICTIONARIES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
# Normalising would turn these into letters or digits, and join them to the word before.
_RAISED = regex.compile(r"[™℠\p{No}]")


def language_code(language: object) -> str:
    """The language without its region: "de" for "DE" or "de-AT"."""
    found = isinstance(language, str) and regex.fullmatch(r"([a-z]{2,3})([-_]\w+)*", language.lower())
    if not found:
        raise ValueError(f"language must be an ISO 639 code such as 'en', 'de' or 'hi', not {language!r}")
    return found[1]


def folded(text: str) -> str:
    """One spelling for all letter cases and Unicode forms. Its length is the sum of those of the characters."""
    if text.isascii():
        return text.lower()
    text = _RAISED.sub(" ", text).replace("’", "'").replace("İ", "i")
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())


def _key(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()


@lru_cache(maxsize=2)
def _inflections(language: str) -> dict[str, list[str]]:
    """simplemma's dictionary, from lemmas to forms; empty if it has none for the language."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        lemmas = DefaultDictionaryFactory().get_dictionary(_DICTIONARIES.get(language, language))
    except ValueError:
        return {}
    inflections = defaultdict(list)
    for form, lemma in lemmas.items():
        # It also lists abbreviations, such as SPG for spring.
        if not form.isupper():
            inflections[_key(lemma)].append(form)
    return dict(inflections)


def forms(word: str, language: str = "en") -> set[str]:
    """The word and its inflections, in lower case. A term of several words is inflected in its last."""
    word, inflections = _key(word), _inflections(language)
    last = regex.split(r"[\s_-]", word)[-1]
    start = word.removesuffix(last)
    endings = inflections.get(last, [last + "s"] if language == "en" and last[2:].isalpha() else [])
    return {word, *map(_key, inflections.get(word, [])), *(start + _key(form) for form in endings)}
