"""Running text of any size, as sentences or short passages with the numbers of their lines."""

from collections.abc import Iterator
from pathlib import Path

import regex

from lhgudhi.readers.cells import UNDECODED, not_text
from lhgudhi.readers.registry import open_file
from lhgudhi.readers.text import decoded

_CHUNK, _LONGEST = 2**18, 600  # characters
_SHORTEST = 30  # a shorter sentence says too little, and stays with the next
_WIDEST_WRAP = 130
_CLOSE = r"""["'”’»)\]」]*"""
# No sentence ends at "Dr." or before a small letter, unless the stop stands alone, as in tokenized text.
_STOP = regex.compile(
    rf"(?:[.!?…؟।](?<!\b\p{{Lu}}\p{{Ll}}{{0,2}}\.){_CLOSE}(?=\s+[^\s\p{{Ll}}])|[.!?](?<=\s.)(?=\s)|[。！？]{_CLOSE})"
)
_FINAL_STOP = regex.compile(rf"(?r)[.!?…؟।。！？]{_CLOSE}$")
_LAST_GAP = regex.compile(r"(?r)[\s,;，、]")
_LINE_END, _PARAGRAPH_END = regex.compile("\n"), regex.compile(r"\n[^\S\n]*\n")


def is_wrapped(text: str) -> bool:
    """Whether lines end where they are full, and not where a sentence or a record does."""
    lines = list(filter(None, map(str.rstrip, text.split("\n"))))
    if len(lines) < 2:
        return False
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    full = sum(0.75 * width <= len(line) and not _FINAL_STOP.search(line) for line in lines)
    return width <= _WIDEST_WRAP and full >= 0.4 * len(lines) and _STOP.search(text) is not None


def _end(text: str, start: int, breaks: "regex.Pattern[str]") -> int:
    end = start + _LONGEST
    if broken := breaks.search(text, start, end):
        end = broken.end()
    if stop := _STOP.search(text, min(start + _SHORTEST, end), end):
        return stop.end()
    if broken or end >= len(text):
        return min(end, len(text))
    gap = _LAST_GAP.search(text, start + _SHORTEST, end)
    return gap.end() if gap else end


def cut(text: str, breaks: "regex.Pattern[str]" = _PARAGRAPH_END, spare: int = 0) -> Iterator[str]:
    """Passages that add up to the text, until at most `spare` characters are left."""
    start = 0
    while start < len(text) - spare:
        end = _end(text, start, breaks)
        yield text[start:end]
        start = end


def cut_if_long(text: str) -> Iterator[str]:
    return cut(text) if len(text) > _LONGEST else iter([text])


def read_passages(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Each passage, with its line breaks, after the number of the line on which it begins."""
    with open_file(path, path) as file, decoded(file.stream, encoding, "surrogateescape") as stream:
        line, rest, breaks = 1, "", None
        while True:
            try:
                chunk = stream.read(_CHUNK)
            except UnicodeError:
                raise not_text(encoding) from None
            if "\0" in chunk:
                raise not_text(encoding)
            text, done = rest + chunk, 0
            if fault := UNDECODED.search(text):
                raise not_text(encoding, f"line {line + text.count(chr(10), 0, fault.start())}")
            breaks = breaks or (_PARAGRAPH_END if is_wrapped(text) else _LINE_END)
            for passage in cut(text, breaks, _LONGEST if chunk else 0):
                yield line, passage
                line, done = line + passage.count("\n"), done + len(passage)
            if not chunk:
                return
            rest = text[done:]
