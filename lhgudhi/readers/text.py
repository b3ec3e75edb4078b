"""Any table in text: decodes it, and hands it to the reader of its format."""

import codecs
import contextlib
import io
import itertools
from typing import IO

from lhgudhi.readers import json_tables, word_vectors
from lhgudhi.readers.cells import SPACE, UNDECODED, between_spaces, not_text
from lhgudhi.readers.delimited import (
    Sheet,
    is_comment,
    numbers_columns,
    read_delimited,
    read_ragged,
    separator_of,
)
from lhgudhi.readers.meaning import SAMPLE, begins_square
from lhgudhi.readers.table import Content, File, Reading


def decoded(file: IO[bytes], encoding: str, errors: str = "strict") -> io.TextIOWrapper:
    try:
        if codecs.lookup(encoding).name != "utf-8":
            return io.TextIOWrapper(file, encoding)
    except (LookupError, TypeError):
        raise ValueError(f"encoding={encoding!r} is not a text encoding") from None
    # Excel's "Unicode Text" declares itself.
    if hasattr(file, "peek") and file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return io.TextIOWrapper(file, "utf-16")
    return io.TextIOWrapper(file, "utf-8-sig", errors)


def whole_text(file: IO[bytes], encoding: str, errors: str = "strict", where: str = "the file") -> str:
    with decoded(file, encoding, errors) as stream, contextlib.suppress(UnicodeError):
        if "\0" not in (text := stream.read()):
            return text
    raise not_text(encoding, where)


def read_text(file: File, reading: Reading) -> Content:
    """A whole table or, for word2vec and GloVe, batches of rows that are read as they are asked for."""
    rest = file.text = decoded(file.stream, reading.encoding, "surrogateescape")
    head = rest.readlines(2**21)
    if "\0" in "".join(head[:3]):
        raise not_text(reading.encoding, "not a table of vectors: the file")
    filled = ((number, line) for number, line in enumerate(head, 1) if line.strip(' \t\n,;"'))
    opening = list(itertools.islice(itertools.dropwhile(lambda line: is_comment(line[1]), filled), SAMPLE))
    if not opening:
        raise ValueError("the file is empty")
    first = [line for _, line in opening]
    if json_tables.START.match(first[0]):
        if UNDECODED.search(text := "".join(head) + rest.read()):
            raise not_text(reading.encoding)
        return json_tables.read_json(text, reading)
    onward = itertools.islice(enumerate(itertools.chain(head, rest), 1), opening[0][0] - 1, None)
    lines = (line for line in onward if line[1].strip(" \t\n"))
    as_words = reading.labelled is not False and reading.metric != "precomputed" and reading.header == "auto"
    if as_words and (shape := word_vectors.declared_shape(first)):
        reading.check_header(*shape)
        return word_vectors.read_vectors(itertools.islice(lines, 1, None), shape[1], shape[0], reading)
    separator = reading.sep or separator_of(head)
    as_words = as_words and separator == SPACE and reading.columns is None
    if as_words and (width := _glove_width(first, reading)):
        return word_vectors.read_vectors(lines, width, None, reading)
    if reading.metric == "precomputed" and (table := read_ragged(head, rest, separator, reading)):
        return table
    sheet = Sheet(head, rest, separator, reading)
    table = read_delimited(sheet, reading)
    is_glove = as_words and table.words and table.metadata is None and not sheet.headed
    if is_glove and (reading.metric, table.metric) == ("auto", "euclidean"):
        table.metric = "angular"  # GloVe under a title
    return table


def _glove_width(lines: list[str], reading: Reading) -> int | None:
    """The width of the vectors, unless the lines have a header or hold distances."""
    rows = [between_spaces(line) for line in lines]
    width = word_vectors.glove_width(lines)
    if width is None or (reading.metric == "auto" and begins_square([row[1:] for row in rows])):
        return None
    return None if numbers_columns(rows, SPACE) else width
