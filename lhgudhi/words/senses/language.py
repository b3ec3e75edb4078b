"""What depends on the language: the forms of a word, its stop words, and where a word ends."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache

import regex

# Scripts that put no space between words.
UNSPACED = (
    "".join(rf"\p{{{name}}}" for name in ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"])
    + "ー"
)
# The codes of ISO 639-1 for which simplemma has another.
_DICTIONARIES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_ENOUGH = 25  # stop words that tell a language
_KNOWN = 0.7  # the share of the frequent words that its dictionary must hold


def language_code(language: object) -> str:
    """The language without its region: "de" for "DE" or "de-AT"."""
    found = isinstance(language, str) and regex.fullmatch(r"([a-z]{2,3})([-_]\w+)*", language.lower())
    if not found:
        raise ValueError(f"language must be an ISO 639 code such as 'en', 'de' or 'hi', not {language!r}")
    return found[1]


def is_known(code: str) -> bool:
    return bool(stop_words(code) or _lemmas(code))


def known_language(language: object) -> str:
    """As `language_code`, but only a code with a dictionary or stop words, or "und" for neither."""
    code = language_code(language)
    if code != "und" and not is_known(code):
        raise ValueError(
            f"language={language!r} is not known: give its two-letter code, such as 'de', "
            "or 'und' to do without inflections and stop words"
        )
    return code


def _key(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()


@lru_cache(maxsize=2)
def _lemmas(language: str) -> Mapping[str, str]:
    """simplemma's dictionary, from forms to lemmas; empty if it has none for the language."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(_DICTIONARIES.get(language, language))
    except ValueError:
        return {}


@lru_cache(maxsize=2)
def _inflections(language: str) -> dict[str, list[str]]:
    inflections = defaultdict(list)
    for form, head in _lemmas(language).items():
        # It also lists abbreviations, such as SPG for spring, and contractions, such as can’t for can.
        if not form.isupper() and not form.endswith(("n’t", "n't")):
            inflections[_key(head)].append(form)
    return dict(inflections)


def forms(word: str, language: str = "en") -> set[str]:
    """The word and its inflections, in lower case. A term of several words is inflected in its last."""
    word, inflections = _key(word), _inflections(language)
    last = regex.split(r"[\s_-]", word)[-1]
    start = word.removesuffix(last)
    endings = inflections.get(last, [])
    # The dictionary lacks the plurals of rare and new words.
    if language == "en" and len(endings) < 2 and last[2:].isalpha() and last + "s" not in _lemmas(language):
        endings = [*endings, last + "s"]
    return {word, *map(_key, inflections.get(word, [])), *(start + _key(form) for form in endings)}


def lemma(word: str, language: str) -> str:
    lemmas = _lemmas(language)
    spellings = (spelt for spelt in (word, word.lower(), word.title()) if spelt.isprintable())
    return next((lemmas[spelt] for spelt in spellings if spelt in lemmas), word)


def is_listed(word: str, language: str) -> bool:
    return word.isprintable() and (word in _lemmas(language) or word.title() in _lemmas(language))


def paradigm(word: str, language: str) -> set[str]:
    """As `forms`, but "mice" also has those of "mouse". A word with forms of its own, as "saw", has only those."""
    head = _key(word if _key(word) in _inflections(language) else lemma(word, language))
    found = {_key(word)} | forms(head, language)
    # The dictionary lists some participles, such as "banking", only as nouns. Not every word has one: car, caring.
    is_verb = language == "en" and found - {head, head + "s", head + "es", head + "'s"}
    if is_verb and not any(form.endswith("ing") for form in found):
        found.add(head.removesuffix("e") + "ing")
    return found


@cache
def stop_words(language: str) -> frozenset[str]:
    import stopwordsiso
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    # The English list of stopwordsiso holds words that tell senses apart, such as "computer" and "home".
    if language == "en":
        return ENGLISH_STOP_WORDS
    return frozenset(map(_key, stopwordsiso.stopwords("no" if language in ("nb", "nn") else language)))


def likely_language(words: list[str]) -> str:
    """The language with most stop words among the most frequent words of a vocabulary.

    If none has many: English for words in ASCII, and else "und", the code for an unknown language.
    """
    import stopwordsiso

    # Short strings of Latin letters are stop words in too many languages.
    telling = {_key(word) for word in words if len(word) > 2 or not word.isascii()}
    counts = {code: len(telling & stop_words(code)) for code in sorted(stopwordsiso.langs())}
    best, *others = sorted(counts, key=counts.__getitem__, reverse=True)[:4]
    if counts[best] >= _ENOUGH:
        if best == "en" or not _lemmas(best):
            return best
        # The lists differ in length, so Ukrainian has more Russian stop words than Ukrainian ones.
        for code in best, *others:
            if sum(is_listed(word, code) for word in telling) >= _KNOWN * len(telling):
                return code
        return "und"
    return "en" if sum(map(str.isascii, words)) >= 0.9 * len(words) else "und"
