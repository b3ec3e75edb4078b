"""Where a word is used in texts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
import regex

from lhgudhi._runtime.arrays import Array
from lhgudhi.words.senses.language import UNSPACED, forms, language_code
from lhgudhi.words.senses.spelling import folded, original_spans, searchable

if TYPE_CHECKING:
    from spacy.tokens import Token

Sentence: TypeAlias = str | Iterable[str] | Iterable["Token"]
Sentences: TypeAlias = Sentence | Iterable[Sentence]
Word: TypeAlias = str | Sequence[str]
Spans: TypeAlias = Iterable[Sequence[int] | Sequence[Sequence[int]] | None]

_LETTER = rf"[^\W{UNSPACED}]"
_RUN = regex.compile(_LETTER + "+")
_OPEN_END = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")  # Korean joins its particles to the word
_ASCII_RUNS = bytes(ord(chr(code).lower()) if _RUN.match(chr(code)) else 32 for code in range(128)).ljust(256)


class Uses(NamedTuple):
    """Texts, the text of each use (ascending), and the offsets of its first character and past its last."""

    texts: list[str]
    rows: Array
    spans: Array


def is_list(value: object) -> TypeGuard[Iterable[object]]:
    # Iterating over a mapping or a DataFrame gives its keys, not its content.
    return np.iterable(value) and not (isinstance(value, str | bytes | Mapping) or hasattr(value, "columns"))


def is_spacy_token(value: object) -> bool:
    return hasattr(value, "orth")


def listed(sentences: object) -> list[object]:
    """One sentence or many, as a list of sentences."""
    if isinstance(sentences, str) or hasattr(sentences, "vocab"):
        return [sentences]
    if not is_list(sentences):
        kind = type(sentences).__name__
        hint = ": give one column" * hasattr(sentences, "columns")
        raise TypeError(
            f"sentences must be text, a list of tokens, a spaCy Doc, or a list of those, not {kind}{hint}"
        )
    items = list(sentences)
    return [items] if items and is_spacy_token(items[0]) else items


def text_or_tokens(sentence: object, number: int) -> str | list[str]:
    """A missing value is an empty text."""
    if isinstance(sentence, str):
        return str(sentence)
    if is_list(sentence):
        tokens = list(sentence)
        if all(isinstance(item, str) or is_spacy_token(item) for item in tokens):
            return list(map(str, tokens))
    elif pd.isna(sentence) is True:
        return ""
    raise TypeError(f"sentence {number} is neither text nor a list of tokens: {sentence!r:.80}")


def as_texts(sentences: Sentences) -> list[str]:
    """A string for each sentence. Tokens are joined by spaces, and a spaCy `Doc` or `Span` gives its own text."""
    texts = []
    for number, sentence in enumerate(listed(sentences)):
        text = str(sentence) if hasattr(sentence, "vocab") else text_or_tokens(sentence, number)
        texts.append(text if isinstance(text, str) else " ".join(text))
    return texts


def spellings_of(word: Word, language: str) -> set[str]:
    """The folded forms that count as a use of the word."""
    language = language_code(language)
    given = list(word) if is_list(word) else [word]
    names = [name.strip() for name in given if isinstance(name, str) and searchable(name).strip()]
    if not names or len(names) < len(given):
        raise ValueError(f"a word must be text that is not empty, or a list of its forms, not {word!r:.80}")
    if not isinstance(word, str):
        return set(map(searchable, names))
    # A possessive is found by the word before its apostrophe.
    inflected = {form for form in map(folded, forms(names[0], language)) if not form.endswith("'s")}
    return inflected | {searchable(names[0])}


@lru_cache(maxsize=4096)
def whole_word(form: str) -> str:
    """The pattern of a form that is no part of a longer word, with any white space between its own words."""
    before = rf"(?<!{_LETTER})" if _RUN.match(form[0]) else ""
    after = rf"(?!{_LETTER}|(?<=n)'t\b)" if _RUN.match(form[-1]) and not _OPEN_END.match(form[-1]) else ""
    return before + r"\s+".join(map(regex.escape, form.split())) + after + r"(?!\p{M})"


class Finder:
    """Finds the uses of some words. Each is a string, which stands for its inflections too, or a list of forms."""

    def __init__(self, words: Iterable[Word], language: str = "en") -> None:
        self._patterns: list[regex.Pattern[str]] = []
        # A word's pattern runs only on a text with one of its clues: a run of letters, or else any string.
        self._runs: dict[bytes, set[int]] = defaultdict(set)
        self._strings: dict[str, set[int]] = defaultdict(set)
        for index, word in enumerate([words] if isinstance(words, str) else words):
            spellings = sorted(spellings_of(word, language), key=lambda form: (-len(form), form))
            self._patterns.append(regex.compile("|".join(map(whole_word, spellings))))
            for form in spellings:
                if form.isascii() and (runs := _ascii_runs(form)):
                    self._runs[max(runs, key=len)].add(index)
                else:
                    self._strings[max(form.split(), key=len)].add(index)

    def find(self, text: str) -> list[tuple[int, int, int]]:
        """The index of the word, the start and the end of each use, in the order of the text."""
        plain = searchable(text)
        likely = [self._runs[run] for run in self._runs.keys() & _ascii_runs(plain)]
        likely += [indices for clue, indices in self._strings.items() if clue in plain]
        if not likely:
            return []
        found = sorted(
            (match.span(), index)
            for index in set().union(*likely)
            for match in self._patterns[index].finditer(plain)
        )
        spans = original_spans(text, [span for span, _ in found]) if found else []
        return [(index, *span) for span, (_, index) in zip(spans, found) if span]


def _ascii_runs(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_ASCII_RUNS).split()


def _uses(texts: list[str], found: list[tuple[int, int, int]]) -> Uses:
    table = np.array(found, np.int64).reshape(-1, 3)
    return Uses(texts, table[:, 0].copy(), table[:, 1:].copy())


def find_uses(texts: list[str], word: Word, language: str = "en") -> Uses:
    """Every use of a word and its inflections, or of exactly the forms in a list."""
    find = Finder([word], language).find
    return _uses(texts, [(row, start, end) for row, text in enumerate(texts) for _, start, end in find(text)])


def _pairs(entry: object, row: int) -> list[tuple[int, int]]:
    if not is_list(entry) and pd.isna(entry) is True:
        return []
    items = list(entry) if is_list(entry) else [entry]
    pairs = []
    for pair in items if all(map(is_list, items)) else [items]:
        match list(pair) if is_list(pair) else None:
            case [Integral() as start, Integral() as end]:
                pairs.append((int(start), int(end)))
            case _:
                raise TypeError(
                    f"the span of text {row} must be two integers (start, end), a list of such pairs, or None, "
                    f"not {entry!r:.80}"
                )
    return pairs


def uses_at(texts: list[str], spans: Spans) -> Uses:
    """The uses at character offsets: for each text a (start, end), a list of those, or None."""
    if not is_list(spans):
        raise TypeError(f"spans must be a list with an entry for each text, not {type(spans).__name__}")
    entries: list[object] = list(spans)
    if len(texts) == 1 and len(entries) == 2 and all(isinstance(entry, Integral) for entry in entries):
        entries = [entries]
    if len(entries) != len(texts):
        raise ValueError(f"spans needs an entry for each of the {len(texts)} texts, but has {len(entries)}")
    found = [(row, *pair) for row, entry in enumerate(entries) for pair in _pairs(entry, row)]
    for row, start, end in found:
        if not 0 <= start < end <= len(texts[row]):
            raise ValueError(
                f"the span ({start}, {end}) is empty or outside text {row}, which has {len(texts[row])} characters"
            )
        if texts[row][start:end].isspace():
            raise ValueError(f"the span ({start}, {end}) of text {row} holds only white space")
    return _uses(texts, found)
