"""Any table in text: decodes it, and hands it to the reader of its format."""

import codecs
import contextlib
import io
import itertools
from collections.abc import Iterable, Iterator
from typing import IO

from lhgudhi.readers import json_tables, word_vectors
from lhgudhi.readers.cells import UNDECODED, not_text
from lhgudhi.readers.delimited import read_delimited
from lhgudhi.readers.headers import numbers_columns
from lhgudhi.readers.meaning import SAMPLE, begins_square
from lhgudhi.readers.records import SPACE, Line, between_spaces, is_blank, is_comment, separator_of
from lhgudhi.readers.table import Content, Reading, Table

_LONGEST_LINE = 2**24


def decoded(file: IO[bytes], encoding: str, errors: str = "strict") -> IO[str]:
    try:
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        # Excel's "Unicode Text" declares itself.
        if (
            is_utf8
            and hasattr(file, "peek")
            and file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        ):
            return io.TextIOWrapper(file, "utf-16")
        return io.TextIOWrapper(file, "utf-8-sig" if is_utf8 else encoding, errors if is_utf8 else "strict")
    except (LookupError, TypeError):
        raise ValueError(f"encoding={encoding!r} is not a text encoding") from None


def read_text(file: IO[bytes], reading: Reading) -> Content:
    """A whole table or, for word2vec and GloVe, batches of rows that are read as they are asked for."""
    with contextlib.ExitStack() as stack:
        text = stack.enter_context(decoded(file, reading.encoding, "surrogateescape"))
        plain = isinstance(getattr(file, "raw", None), io.FileIO) and file.seekable()
        path = str(file.name) if plain and getattr(text, "encoding", "") == "utf-8-sig" else None
        content = _read(_lines(text, reading.encoding), reading, path)
        return content if isinstance(content, Table) else _closing(content, stack.pop_all())


def _closing(batches: Iterator[Table], stack: contextlib.ExitStack) -> Iterator[Table]:
    with stack:
        yield from batches


def _read(lines: Iterator[Line], reading: Reading, path: str | None) -> Content:
    lines = itertools.dropwhile(lambda line: is_blank(line[1]) or is_comment(line[1]), lines)
    head = list(itertools.islice(lines, 10 * SAMPLE))  # a cell may have many lines
    if not head:
        raise ValueError("the file is empty")
    lines = itertools.chain(head, lines)
    if json_tables.START.match(head[0][1]):
        return json_tables.read_json("".join(line for _, line in _checked(lines, reading)), reading)
    first = [line for _, line in head if not is_blank(line)][:SAMPLE]
    filled = (line for line in lines if not is_blank(line[1]))
    as_words = reading.labelled is not False and reading.metric != "precomputed"
    if as_words and (shape := word_vectors.declared_shape(first)):
        if reading.columns is not None:
            raise ValueError("columns= chooses among the columns of a table, and this is a word2vec file")
        reading.check_header(*shape)
        return word_vectors.read_vectors(itertools.islice(filled, 1, None), shape[1], shape[0], reading)
    separator = separator_of(head)
    if (
        as_words
        and separator == SPACE
        and reading.columns is None
        and (width := _glove_width(first, reading))
    ):
        return word_vectors.read_vectors(filled, width, None, reading)
    return read_delimited(_checked(lines, reading), separator, reading, path)


def _glove_width(lines: list[str], reading: Reading) -> int | None:
    """The width of the vectors, unless the lines have a header or hold distances."""
    rows = [between_spaces(line) for line in lines]
    width = word_vectors.glove_width(lines)
    if width is None or (reading.metric == "auto" and begins_square([row[1:] for row in rows])):
        return None
    return None if numbers_columns(rows, SPACE) else width


def _lines(text: IO[str], encoding: str) -> Iterator[Line]:
    try:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
            if number < 4 and "\0" in line:
                raise not_text(encoding, "not a table of vectors: the file")
            if len(line) < _LONGEST_LINE:
                yield number, line
            elif json_tables.START.match(line):
                yield number, line + text.readline()
            else:
                raise ValueError(
                    f"not a table of vectors: line {number} has over {_LONGEST_LINE:,} characters"
                )
    except UnicodeError:
        raise not_text(encoding) from None


def _checked(lines: Iterable[Line], reading: Reading) -> Iterator[Line]:
    for number, line in lines:
        if not line.isascii() and UNDECODED.search(line):
            raise not_text(reading.encoding, f"line {number}")
        yield number, line
