"""Binary word2vec, and what gensim reads for us: fastText models, its own pickles, and its downloads."""

import itertools
import re
import struct
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lhgudhi.readers.objects import keyed_table, table_of
from lhgudhi.readers.table import File, Reading, Table, damaged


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
    """gensim's reader needs a path, cannot resume, and ignores the rows beyond the header's count."""
    count, dimension = word2vec_header(file.head) or (0, 0)
    reading.check_header(count, dimension)
    file.stream.readline()
    rows, total = _binary_rows(file, 4 * dimension), 0
    size = max(1, min(2**18 // dimension, reading.limit or count))
    while batch := list(itertools.islice(rows, size)):
        if (total := total + len(batch)) > count:
            break
        words = [word.decode(reading.encoding, "replace") for word, _ in batch]
        if any("\ufffd" in word for word in words):
            warnings.warn(
                f"bytes that are not {reading.encoding} were kept as \ufffd in some words", stacklevel=2
            )
        vectors = np.frombuffer(bytearray().join(vector for _, vector in batch), "<f4")
        yield Table(words, vectors.reshape(len(batch), dimension))
    if total != count:
        found = "more; correct its first line" if total > count else f"{total}: it is cut short"
        raise ValueError(f"the header promises {count} words and the file has {found}")


def _binary_rows(file: File, width: int) -> Iterator[tuple[bytes, bytes]]:
    """Each word, and the `width` bytes after its space."""
    rest = b""
    while chunk := file.stream.read(2**20):
        data, start = rest + chunk, 0
        while 0 <= (space := data.find(b" ", start)) < len(data) - width:
            yield data[start:space].lstrip(b"\n"), data[space + 1 : space + 1 + width]
            start = space + 1 + width
        rest = data[start:]
        if len(rest) > width + 2**20:
            break
    if rest.strip():
        raise ValueError("the binary word2vec file is damaged or cut short (it ends within a row)")


def read_fasttext(file: File, reading: Reading) -> Table:
    from gensim.models.fasttext import load_facebook_vectors

    reading.refuse_columns()
    what = "the fastText model, which gensim reads whole,"
    with file.on_disk(reading, what) as path:  # or gensim takes packed bytes for the numbers
        reading.check_bytes(path.stat().st_size, what)
        with damaged("fastText model, unless it is a supervised or quantized one, which gensim cannot read,"):
            return keyed_table(load_facebook_vectors(str(path), reading.encoding))


def read_pickle(file: File, reading: Reading) -> Table:
    if not reading.allow_pickle:
        raise ValueError("the file is a pickle, which can run code: if you trust it, say allow_pickle=True")
    from gensim import utils

    # gensim finds a model's large arrays beside it, so only a file from an archive is copied.
    unpacked = replace(file, compressed=not file.path.exists())
    with unpacked.on_disk(reading, "the pickle,") as path, damaged("pickle"):
        try:
            content: Any = utils.SaveLoad.load(str(path))
        except AttributeError:  # not one of gensim's classes
            content = utils.unpickle(str(path))
    return table_of(content, reading)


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
