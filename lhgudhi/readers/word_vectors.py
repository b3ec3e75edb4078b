"""The text formats of word2vec, GloVe and fastText: a word and its numbers on each line, read as a stream."""

import codecs
import itertools
import re
import statistics
import warnings
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from lhgudhi.readers.cells import (
    SPACE,
    UNDECODED,
    as_floats,
    between_spaces,
    decimal_mark,
    is_number,
    is_numeric,
    most,
    not_text,
)
from lhgudhi.readers.table import Reading, Table

Line = tuple[int, str]  # with its number
_HEADER = re.compile(r' *"?([0-9]{1,30})"?[ \t]+"?([0-9]{1,30})"?\s*')


def declared_shape(lines: list[str]) -> tuple[int, int] | None:
    """The words and the width that word2vec's header promises."""
    if not (header := _HEADER.fullmatch(lines[0])):
        return None
    rows = [between_spaces(line) for line in lines[1:]]
    # In a table of two columns, two whole numbers are a row like any other.
    if most([len(row) == 2 and is_numeric(row[0]) for row in rows]):
        return None
    return int(header[1]), int(header[2])


def glove_width(lines: list[str]) -> int | None:
    """The usual count of numbers after a word, if the lines are words and numbers from the first on."""
    rows = [between_spaces(line) for line in lines]
    ends = [len(list(itertools.takewhile(is_numeric, row[:0:-1]))) for row in rows]
    worded = [not is_numeric(row[0]) and end > 0 for row, end in zip(rows, ends)]
    phrases = all(len(row) - end > 1 for row, end in zip(rows, ends))  # rather several columns of names
    if not ends[0] or phrases or not most(worded) or all(re.match(r'".*"\s', line) for line in lines):
        return None
    if most([re.search(r"[,;][-+]?\d*\.\d+$", row[0]) is not None for row in rows]):
        raise ValueError(f"the separators are mixed in {lines[-1].strip()[:40]!r}")
    return max(statistics.multimode(end for end, fits in zip(ends, worded) if fits))


def read_vectors(
    lines: Iterator[Line], width: int, promised: int | None, reading: Reading
) -> Iterator[Table]:
    """Batches of rows, read only as they are asked for."""
    single = width > 16  # as they were trained; a few coordinates can need every digit
    size, total, decimal = max(1, 2**17 // width), 0, reading.decimal
    while batch := list(itertools.islice(lines, min(size, reading.limit or size))):
        total += len(batch)
        words, cells = _plain(batch, width) or _careful(batch, width, promised is not None, reading)
        decimal = decimal or decimal_mark(map(str, cells[:1000]), SPACE)
        vectors = as_floats(cells, decimal, lambda at: batch[at // width][0], single).reshape(-1, width)
        yield Table(words, vectors)
    if promised not in (None, total):
        raise ValueError(f"the header promises {promised} words and the file has {total}")


def _plain(batch: list[Line], width: int) -> tuple[list[str], pa.Array] | None:
    """All rows at once, unless one is out of the ordinary."""
    try:
        rows = pc.split_pattern(pa.array([line.rstrip(" \n") for _, line in batch], pa.string()), SPACE)
    except UnicodeError:
        return None
    if pc.list_value_length(rows).unique().to_pylist() != [width + 1]:
        return None
    words = pc.list_element(rows, 0).to_pylist()
    return (words, pc.list_slice(rows, 1).flatten()) if all(words) and "\t" not in "".join(words) else None


def _careful(batch: list[Line], width: int, declared: bool, reading: Reading) -> tuple[list[str], list[str]]:
    words, numbers = [], []
    for number, line in batch:
        cells = between_spaces(line)
        if line.startswith("  ") and len(cells) == width and is_number(cells[0]):
            cells.insert(0, SPACE)  # the space is a token in character models
        phrase, vector = cells[:-width], cells[-width:]
        inner = sum(map(is_number, phrase[1:]))
        # A phrase may hold a number, but the line may as well be too long, or two lines run together.
        if declared:
            is_phrase = inner < max(width, 2) and not any(
                re.fullmatch(r"-?\d*\.\d{2,}", s) for s in phrase[1:]
            )
        else:
            is_phrase = inner <= (width > 2) and not any(map(is_number, phrase[-1:]))
        if not (phrase and is_phrase) and len(cells) != width + 1:
            found = len(cells) - 1
            many = "many" if found > width else "few"
            raise ValueError(f"line {number}: too {many} numbers: {found} where {width} are expected")
        if UNDECODED.search("".join(vector)):
            raise not_text(reading.encoding, f"line {number}")
        words.append(_mended(SPACE.join(phrase), number, reading))
        numbers += vector
    return words, numbers


def _mended(word: str, number: int, reading: Reading) -> str:
    """The word2vec tool cuts long words mid-character. Any other stray byte means another encoding."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        whole = decoder.decode(word.encode("utf-8", "surrogateescape"))
    except UnicodeError:
        raise not_text(reading.encoding, f"line {number}") from None
    if not decoder.getstate()[0]:
        return whole
    message = (
        "some words end in a broken character, kept as \ufffd; if the file is not UTF-8, give its encoding"
    )
    warnings.warn(message, stacklevel=2)
    return whole + "\ufffd"
