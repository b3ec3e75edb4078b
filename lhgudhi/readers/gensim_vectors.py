"""What gensim reads for us: binary word2vec, fastText models, its own pickles, and its downloads."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lhgudhi.readers.objects import keyed_table, table_of
from lhgudhi.readers.table import Reading, Table


@contextlib.contextmanager
def _damaged(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as fault:  # gensim reports damage by assertions, struct errors and more
        raise ValueError(
            f"the {what} is damaged or cut short ({str(fault) or type(fault).__name__})"
        ) from None


def read_word2vec(path: Path, count: int, dimension: int, reading: Reading) -> Iterator[Table]:
    from gensim.models import KeyedVectors

    reading.check_header(count, dimension)
    # gensim cannot resume, so on the rare occasion that more rows are needed it starts again.
    asked, given = reading.limit or count, 0
    options = {"binary": True, "encoding": reading.encoding, "unicode_errors": "replace"}
    while True:
        reading.check_bytes(4 * min(asked, count) * dimension, "the vectors that gensim reads at once")
        with _damaged(f"binary word2vec file, whose header promises {count} words,"):
            table = keyed_table(KeyedVectors.load_word2vec_format(path.absolute(), limit=asked, **options))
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


def read_fasttext(path: Path, reading: Reading) -> Table:
    from gensim.models.fasttext import load_facebook_vectors

    reading.check_bytes(path.stat().st_size, "the fastText model, which gensim reads whole,")
    with _damaged("fastText model, unless it is a supervised or quantized one, which gensim cannot read,"):
        return keyed_table(load_facebook_vectors(str(path.absolute()), reading.encoding))


def read_pickle(path: Path) -> Table:
    from gensim import utils

    with _damaged("pickle"):
        try:
            content: Any = utils.SaveLoad.load(str(path.absolute()))
        except AttributeError:  # not one of gensim's classes
            content = utils.unpickle(str(path.absolute()))
    return table_of(content)


def download(name: str) -> Path:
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
