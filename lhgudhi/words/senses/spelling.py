"""One spelling for a text, however it was typeset: for the model to read, and for searching."""

import re
import unicodedata

import regex

# A hyphen that breaks a word at the end of a line.
BROKEN = regex.compile(r"[-\u2010\u00ad](?<=[\p{L}\p{M}].)[^\S\n]*\n\s*(?=\p{Ll})")
# Also invisible characters within words, and the underscores that stand for italics.
_DROPPED = regex.compile(rf"{BROKEN.pattern}|[\u00ad\u2060\ufeff]|\b_+|_+\b")
_MAY_DROP = re.compile(r"_|-\s*\n|[\u2010\u00ad\u2060\ufeff]")  # far quicker
_UNIT = regex.compile(rf"(?:{_DROPPED.pattern})|(\X)")
# Normalising would turn these signs into letters or digits, and join them to the word before.
_SPACES = regex.compile(r"[™℠\p{No}\u200b]")


def normalised(text: str) -> str:
    """Without ligatures, soft hyphens, broken words or italics, and with single spaces."""
    text = _SPACES.sub(" ", _DROPPED.sub("", text)).replace("’", "'")
    return re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text))


def folded(text: str) -> str:
    """One spelling for all letter cases and Unicode forms. Its length is the sum of those of the characters."""
    if text.isascii():
        return text.lower()
    text = _SPACES.sub(" ", text).replace("’", "'").replace("İ", "i")
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())


def searchable(text: str) -> str:
    return folded(_DROPPED.sub("", text) if _MAY_DROP.search(text) else text)


def original_spans(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int] | None]:
    """Spans in `searchable(text)` as spans in the text, or None for one that would cut a character."""
    if text.isascii() and not _MAY_DROP.search(text):
        return list(spans)
    starts, ends, place = {}, {}, 0
    for unit in _UNIT.finditer(text):
        if unit[1]:
            starts[place] = unit.start()
            place += len(folded(unit[1]))
            ends[place] = unit.end()
    return [(starts[start], ends[end]) if start in starts and end in ends else None for start, end in spans]
