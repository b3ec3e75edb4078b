"""What gensim reads for us: binary word2vec, fastText models, its own pickles, and its downloads."""

import contextlib
import re
import struct
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lhgudhi.readers.objects import keyed_table, table_of
from lhgudhi.readers.table import File, Reading, Table


@contextlib.contextmanager
def _damaged(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as fault:  # gensim reports damage by assertions, struct errors and more
        raise ValueError(
            f"the {what} is damaged or cut short ({str(fault) or type(fault).__name__})"
        ) from None


def is_fasttext(head: bytes) -> bool:
    first, window, epochs = struct.unpack("<3i", head[:12].ljust(12, b"\xff"))
    # Old models have no magic number, and begin with their dimension, window and epochs.
    return first == 793712314 or (0 < first < 2**14 and 0 < window < 2**10 and 0 < epochs < 2**14)


def word2vec_header(head: bytes) -> tuple[int, int] | None:
    """The count and dimension of a word2vec file whose first vector is bytes, not digits."""
    found = re.match(rb"(\d{1,30}) (\d{1,30})\n([^ \n]* )", head)
    if not found:
        return None
    # gensim reads any bytes as floats, so text must not pass for binary, even with a few bad lines.
    lines = head[found.start(3) :].strip().split(b"\n")
    if 2 * sum(bool(re.search(rb"[ \t][-+.,\deE]+\s*$", line)) for line in lines) >= len(lines):
        return None
    vector = head[found.end() :][: 4 * int(found[2])]
    is_text = vector.isascii() and not re.search(rb"[\0-\x08\x0e-\x1f]", head)
    return None if is_text else (int(found[1]), int(found[2]))


def is_pickle(head: bytes) -> bool:
    return re.match(rb"\x80[\x02-\x05]", head) is not None


def read_word2vec(file: File, reading: Reading) -> Iterator[Table]:
    from gensim.models import KeyedVectors

    header = word2vec_header(file.head)
    assert header is not None
    count, dimension = header
    reading.check_header(count, dimension)
    # gensim cannot resume, so on the rare occasion that more rows are needed it starts again.
    asked, given = reading.limit or count, 0
    options = {"binary": True, "encoding": reading.encoding, "unicode_errors": "replace"}
    while True:
        reading.check_bytes(4 * min(asked, count) * dimension, "the vectors that gensim reads at once")
        with _damaged(f"binary word2vec file, whose header promises {count} words,"):
            table = keyed_table(
                KeyedVectors.load_word2vec_format(file.path.absolute(), limit=asked, **options)
            )
        if repeats := min(asked, count) - len(table):
            warnings.warn(
                f"{repeats:,} repeated words were left out; the first of each is kept", stacklevel=2
            )
        if any("\ufffd" in word for word in table.words or []):
            warnings.warn(
                f"bytes that are not {reading.encoding} were kept as \ufffd in some words", stacklevel=2
            )
        yield from table.pieces(np.arange(given, len(table)))
        if asked >= count:
            return
        asked, given = 4 * asked, len(table)


def read_fasttext(file: File, reading: Reading) -> Table:
    from gensim.models.fasttext import load_facebook_vectors

    reading.check_bytes(file.path.stat().st_size, "the fastText model, which gensim reads whole,")
    with _damaged("fastText model, unless it is a supervised or quantized one, which gensim cannot read,"):
        return keyed_table(load_facebook_vectors(str(file.path.absolute()), reading.encoding))


def read_pickle(file: File, reading: Reading) -> Table:
    if not reading.allow_pickle:
        raise ValueError("the file is a pickle, which can run code: if you trust it, say allow_pickle=True")
    from gensim import utils

    with _damaged("pickle"):
        try:
            content: Any = utils.SaveLoad.load(str(file.path.absolute()))
        except AttributeError:  # not one of gensim's classes
            content = utils.unpickle(str(file.path.absolute()))
    return table_of(content)


def download(name: str, reading: Reading) -> Path:
    from gensim import downloader

    try:
        models = downloader.info()["models"]
        if name in models:
            # Only the file is taken: gensim's own loader would run a script that it downloads.
            return Path(downloader.load(name, return_path=True))
    except (OSError, ValueError) as fault:
        raise OSError(
            f"gensim could not fetch {name!r} ({fault}); when online, run: python -m gensim.downloader --download {name}"
        ) from None
    raise ValueError(f"gensim has no model {name!r}; it has {', '.join(n for n in models if n[0] != '_')}")
